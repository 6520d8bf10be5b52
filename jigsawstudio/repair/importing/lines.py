"""A drawing's lines on their way to being seams, and joining them end to end."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arrays import Boxes, Floats, HalfEdges, Indices, Starts
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.errors import InputError
from jigsawstudio.repair.importing.segments import find_close_pairs

ROUNDING = 0.002
"""In mm. Ends that a drawing program meant to be one differ by no more, once it has rounded them."""
_LEAST_CURVE = 1e-6
_NO_EDGE = -1


@dataclass(frozen=True, eq=False)
class Lines:
    """Chains, each with the SeamKind that the name of its layer hints at.

    Their order is their rank: where two must be brought together, the earlier one stays and the later one moves.
    """

    chains: Chains
    hints: Indices

    def __len__(self) -> int:
        return len(self.hints)

    def take(self, which: ArrayLike) -> "Lines":
        """The lines chosen by index or mask."""
        index = np.arange(len(self))[np.asarray(which)]
        return Lines(self.chains.take(index), self.hints[index])

    def without(self, indices: ArrayLike) -> "Lines":
        return self.take(np.delete(np.arange(len(self)), np.asarray(indices, np.int64)))


def join_fragments(fragments: Lines) -> Lines:
    """Join fragments that meet end to end into whole strokes, ranked widest first so that an outline never moves."""
    fragments = _remove_empty_curves(fragments)
    if not len(fragments):
        raise InputError("it has no lines to cut")
    points, ends = halfedge.junctions_of(fragments.chains)
    snapped = points[label_components(len(points), find_close_pairs(points, ROUNDING))]
    fragments = Lines(fragments.chains.with_ends(snapped[ends], copy=False), fragments.hints)
    strokes = join_lines(fragments, across_hints=False)
    return strokes.take(np.argsort(-_measure_diagonals(strokes.chains.boxes), kind="stable"))


def join_lines(lines: Lines, across_hints: bool = True) -> Lines:
    """Join lines wherever exactly two ends meet. Each has the rank of its first part, and the hint of its widest."""
    if not len(lines):
        return lines
    edges, starts = _follow_runs(_pair_half_edges(lines, across_hints))
    ranks = np.minimum.reduceat(halfedge.seam_of(edges), starts[:-1])
    index, starts = ragged.gather(starts, np.argsort(ranks))
    edges = edges[index]
    parts = halfedge.seam_of(edges)
    by_width = np.lexsort((_measure_diagonals(lines.chains.boxes[parts]), ragged.owners(starts)))
    widest = parts[by_width[starts[1:] - 1]]
    return Lines(halfedge.ring_chains(lines.chains, edges, starts), lines.hints[widest])


def _measure_diagonals(boxes: Boxes) -> Floats:
    return bezier.norms(boxes[:, 2:] - boxes[:, :2])


def _remove_empty_curves(lines: Lines) -> Lines:
    curves = lines.chains.curves
    has_length = (np.abs(curves[:, 1:] - curves[:, :1]) > _LEAST_CURVE).any(axis=(1, 2))
    counts = ragged.sums(has_length, lines.chains.starts).astype(np.int64)
    return Lines(Chains(curves[has_length], ragged.starts_of(counts[counts > 0])), lines.hints[counts > 0])


def _pair_half_edges(lines: Lines, across_hints: bool) -> HalfEdges:
    """For each half-edge, the only other one that leaves its origin, or _NO_EDGE."""
    origins = halfedge.junctions_of(lines.chains)[1].ravel()
    by_origin = np.argsort(origins, kind="stable")
    first, second = by_origin[np.bincount(origins)[origins[by_origin]] == 2].reshape(-1, 2).T
    if not across_hints:
        alike = lines.hints[halfedge.seam_of(first)] == lines.hints[halfedge.seam_of(second)]
        first, second = first[alike], second[alike]
    partners = np.full(len(origins), _NO_EDGE)
    partners[first], partners[second] = second, first
    return partners


def _follow_runs(partners: HalfEdges) -> tuple[HalfEdges, Starts]:
    """Runs of half-edges that use each line once: first those with free ends, then the closed ones."""
    every = np.arange(len(partners))
    following, line_of = partners[halfedge.twin(every)].tolist(), halfedge.seam_of(every).tolist()
    used = [False] * (len(partners) // 2)
    edges, starts = [], [0]
    for edge in [*np.flatnonzero(partners == _NO_EDGE).tolist(), *every[::2].tolist()]:
        while edge != _NO_EDGE and not used[line_of[edge]]:
            used[line_of[edge]] = True
            edges.append(edge)
            edge = following[edge]
        if len(edges) > starts[-1]:
            starts.append(len(edges))
    return np.array(edges), np.array(starts)

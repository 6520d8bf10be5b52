"""Holding bridges: short stretches left uncut, so that the pieces stay in the sheet."""

import numpy as np

from jigsawstudio.cam.toolpath.ordering import ToolPath
from jigsawstudio.cam.toolpath.tour import SHEET
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Curves, Floats, HalfEdges, Indices, Parameters
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.halfedge import seam_of, twin
from jigsawstudio.geometry.splitting import split_curves

LEAST_BRIDGES = 2
"""A piece that hangs on one bridge can swing."""

_POSITION = 0.15
"""How far along a seam its bridge sits: clear of the junction, and not on the tab, where a stub would spoil the fit."""
_LONGEST_SHARE = 0.2
"""A bridge takes at most this share of its seam or loop."""
_OUTLINE_PITCH = 100.0
"""mm; a longer seam of the outline gets more than one."""
_BISECTIONS = 16


def count_bridges(path: ToolPath) -> Indices:
    """How many bridges each seam gets, so that every face hangs on the sheet, and on at least two.

    The first bridges are a breadth-first spanning tree of the faces, from the sheet inward. Long seams are preferred.
    """
    faces, lengths = path.faces, path.chains.lengths
    edges = np.arange(len(faces))
    beyond = faces[twin(edges)]
    edges = edges[np.argsort(-lengths[seam_of(edges)], kind="stable")]
    edges = edges[faces[edges] != beyond[edges]]
    counts = np.zeros(len(lengths), np.int64)

    def bridge_each_face(candidates: HalfEdges) -> Indices:
        """Bridge the first of each face's candidates, and return those faces."""
        bridged, first = np.unique(faces[candidates], return_index=True)
        counts[seam_of(candidates[first])] += 1
        return bridged

    held = np.arange(faces.max() + 1) == SHEET
    while len(frontier := edges[~held[faces[edges]] & held[beyond[edges]]]):
        held[bridge_each_face(frontier)] = True

    # A second bridge goes on another seam if the face has one, and else on the same.
    for other_seams_only in (True, False):
        can_swing = np.bincount(faces, np.repeat(counts, 2)) == 1
        candidates = edges[can_swing[faces[edges]]]
        bridge_each_face(candidates[counts[seam_of(candidates)] == 0] if other_seams_only else candidates)

    holds_to_sheet = (counts > 0) & (faces.reshape(-1, 2) == SHEET).any(axis=1)
    return np.where(holds_to_sheet, np.maximum(counts, (lengths // _OUTLINE_PITCH).astype(np.int64)), counts)


def open_bridges(paths: Chains, lengths: Floats, counts: Indices, width: float) -> Chains:
    """Leave `counts[i]` gaps of `width` in stretch `i`. The stretches have these `lengths` and cover the paths."""
    starts = ragged.starts_of(counts)
    if not starts[-1]:
        return paths
    stretch = ragged.owners(starts)
    pitch = lengths[stretch] / counts[stretch]
    centres = (np.cumsum(lengths) - lengths)[stretch] + pitch * (ragged.ranks(starts) + _POSITION)
    half_widths = np.minimum(width, _LONGEST_SHARE * pitch) / 2
    distances = np.stack([centres - half_widths, centres + half_widths], axis=1).ravel()
    return _leave_out(paths, _locate_distances(paths.curves, distances))


def _locate_distances(curves: Curves, distances: Floats) -> Parameters:
    """Where each distance along all the curves in turn is reached, by bisection."""
    lengths = bezier.lengths(curves)
    before = np.cumsum(lengths) - lengths
    index = np.searchsorted(before, distances, side="right") - 1
    t, step = np.full(len(index), 0.5), 0.25
    for _ in range(_BISECTIONS):
        reached = bezier.lengths(bezier.portions(curves[index], np.zeros_like(t), t))
        t += np.where(reached < distances - before[index], step, -step)
        step /= 2
    return index + t


def _leave_out(paths: Chains, gap_ends: Parameters) -> Chains:
    """The paths without what lies between the first and second of the rising `gap_ends`, the third and fourth, etc."""
    curves, starts = split_curves(paths.curves, gap_ends)
    kept = np.searchsorted(gap_ends, starts, side="right") % 2 == 0
    begins_path = np.isin(starts[kept], gap_ends) | np.isin(starts[kept], paths.starts)
    return Chains(curves[kept], np.append(np.flatnonzero(begins_path), kept.sum()))

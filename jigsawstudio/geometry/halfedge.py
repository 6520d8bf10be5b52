"""The half-edge structure (doubly connected edge list) of chains that meet only at their ends.

Each chain, which in a cut is a seam, has two half-edges: `2 * i` runs forward along chain `i`, and `2 * i + 1` runs
backward. A half-edge has its face on its left and starts at its origin, and a ring is the cycle of them round a face.

                   left face
              ──── forward(i) ───►
    start  ●━━━━━━━━ seam i ━━━━━━━━●  end
              ◄─── backward(i) ───
                   right face

So an array with a row for each seam and the columns (start, end) or (left, right) gives, when raveled, the origin or
the face of each half-edge. The accessors take one number or an array of them, and kernels may call them too.
"""

from typing import TypeVar

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Curves, Floats, HalfEdges, IndexPairs, Indices, Points, Starts
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.inline import inline

Numbers = TypeVar("Numbers", int, Indices)

NO_RING = -1
_PROBE = 0.01
"""Chains are told apart this far (mm) from a junction, so that two that leave it side by side still sort correctly."""
LEAST_AREA = 1e-9
"""In mm². A ring with less runs out and back along the same chains, and encloses nothing."""
_NESTING_FLATNESS = 0.002
"""In mm: how closely a ring is followed to see whether an island lies in it."""


@inline
def forward(seam: Numbers) -> Numbers:
    """The half-edge that runs from the seam's start to its end, and has the seam's left face."""
    return 2 * seam


@inline
def backward(seam: Numbers) -> Numbers:
    """The half-edge that runs from the seam's end to its start, and has the seam's right face."""
    return 2 * seam + 1


@inline
def twin(edge: Numbers) -> Numbers:
    """The half-edge that runs the other way along the same seam."""
    return edge ^ 1


@inline
def seam_of(edge: Numbers) -> Numbers:
    """The seam, or other chain, that the half-edge runs along."""
    return edge >> 1


@inline
def side_of(edge: Numbers) -> Numbers:
    """0 for a forward half-edge and 1 for a backward one: its column in (start, end) and in (left, right)."""
    return edge & 1


@inline
def direction_of(edge: Numbers) -> Numbers:
    """1 for a forward half-edge and -1 for a backward one."""
    return 1 - 2 * (edge & 1)


def junctions_of(chains: Chains) -> tuple[Points, IndexPairs]:
    """The distinct end points, and for each chain the indices of its two. Ends meet only if exactly equal."""
    junctions, index = np.unique(chains.ends.reshape(-1, 2).view(complex), return_inverse=True)
    return np.stack([junctions.real, junctions.imag], axis=1), index.reshape(-1, 2)


def first_curves(chains: Chains, edges: HalfEdges) -> Curves:
    """The cubic with which each of the half-edges leaves its origin."""
    is_backward = side_of(edges) == 1
    curves = chains.curves[chains.starts[seam_of(edges) + is_backward] - is_backward]
    curves[is_backward] = curves[is_backward, ::-1]
    return curves


def headings(chains: Chains) -> Floats:
    """The angle, in radians, at which each half-edge leaves its origin."""
    return headings_of(first_curves(chains, np.arange(2 * len(chains))))


def headings_of(curves: Curves) -> Floats:
    """The angle, in radians, at which each cubic leaves its start."""
    leaving = curves - curves[:, :1]
    size = bezier.norms(np.diff(leaving, axis=1)).sum(axis=1)
    probe = bezier.evaluate(leaving, _PROBE / np.maximum(size, 2 * _PROBE))
    return np.arctan2(probe[:, 1], probe[:, 0])


def next_in_ring(chains: Chains, ends: IndexPairs) -> HalfEdges:
    """For each half-edge, the one that follows it round its face: the next clockwise from its twin."""
    origins = ends.ravel()
    fans = np.lexsort((headings(chains), origins))
    fan_starts = ragged.starts_of(np.bincount(origins))
    clockwise = np.arange(len(fans)) - 1
    clockwise[fan_starts[:-1]] = fan_starts[1:] - 1
    following = np.empty(len(fans), np.int64)
    following[twin(fans)] = fans[clockwise]
    return following


def trace_rings(chains: Chains, ends: IndexPairs) -> tuple[HalfEdges, Starts]:
    """Every ring, as a ragged array of half-edges. `ends` are the chains' junctions, from `junctions_of`."""
    visited = -1
    following, edges, starts = next_in_ring(chains, ends).tolist(), [], [0]
    for edge in range(len(following)):
        if following[edge] == visited:
            continue
        while following[edge] != visited:
            edges.append(edge)
            following[edge], edge = visited, following[edge]
        starts.append(len(edges))
    return np.array(edges, np.int64), np.array(starts)


def rings_of_edges(edges: HalfEdges, starts: Starts) -> Indices:
    """The ring that each half-edge is in."""
    rings = np.empty(len(edges), np.int64)
    rings[edges] = ragged.owners(starts)
    return rings


def ring_chains(chains: Chains, edges: HalfEdges, starts: Starts) -> Chains:
    """Join half-edges end to end: one chain for each run of them."""
    parts = chains.take(seam_of(edges), backward=side_of(edges) == 1)
    return Chains(parts.curves, parts.starts[starts])


def ring_areas(chains: Chains, edges: HalfEdges, starts: Starts) -> Floats:
    """The signed area of each ring: positive round the outside of a face, negative round an island in one."""
    return ragged.sums(chains.swept_areas[seam_of(edges)] * direction_of(edges), starts)


def enclosing_rings(chains: Chains, edges: HalfEdges, starts: Starts) -> Indices:
    """For each ring, the ring that is the outside of its face: itself, the one around an island, or NO_RING."""
    areas = ring_areas(chains, edges, starts)
    shells = np.where(areas > LEAST_AREA, np.arange(len(areas)), NO_RING)
    islands = np.flatnonzero(shells == NO_RING)
    if len(islands) < 2:
        return shells

    boxes = chains.boxes[seam_of(edges)]
    low, high = np.minimum.reduceat(boxes[:, :2], starts[:-1]), np.maximum.reduceat(boxes[:, 2:], starts[:-1])
    probes = chains.ends[seam_of(edges[starts[islands]]), 0]
    island, ring = shapely.STRtree(shapely.box(*low.T, *high.T)).query(shapely.points(probes))
    # Only a ring that is larger, by more than rounding, can lie around the island; its own inside is not.
    larger = areas[ring] > 1e-6 - areas[islands[island]] * (1 + 1e-9)
    island, ring = island[larger], ring[larger]
    if len(ring):
        candidates, candidate = np.unique(ring, return_inverse=True)
        index, candidate_starts = ragged.gather(starts, candidates)
        polygons = shapely.polygons(
            ring_chains(chains, edges[index], candidate_starts).flatten(_NESTING_FLATNESS).rings()
        )
        inside = np.flatnonzero(shapely.contains_xy(polygons[candidate], *probes[island].T))
        inside = inside[np.argsort(-areas[ring[inside]], kind="stable")]  # the smallest is written last
        shells[islands[island[inside]]] = ring[inside]
    return shells

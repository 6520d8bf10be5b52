"""The tour of the inner seams: long paths, little travel, and never on loose material.

The order is found backwards. Start from the finished job and undo the outline: the faces along it are now held by
the sheet. Any seam of a held face may be undone next, which holds the face beyond it too. The walk is Fleury's Euler
tour of the seams and hops, under that rule. Fleury's method avoids an isthmus, an edge without which the graph falls
in two. In a planar graph there is always a next edge that is both held and no isthmus, and an edge is an isthmus just
when the same region is on both its sides, so each step takes constant time.
"""

from typing import NamedTuple

import numpy as np

from jigsawstudio.cam.toolpath.travel import find_shortest_hops, sort_fans
from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import HalfEdges, IndexPairs, Indices, Mask, Points, Starts
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.components import find_root, label_components
from jigsawstudio.geometry.halfedge import seam_of, twin
from jigsawstudio.geometry.kernel import kernel

SHEET = 0
"""The face around everything."""
_NONE = -1

# The walk takes the way with the best score. Going straight on scores 1 and turning back -1.
_ONE_TOUR = 100.0
"""An isthmus penalty that outweighs all else, so that the walk is never stranded."""
_STRAIGHT_RUNS = 0.005
"""An isthmus penalty that only breaks ties, so that each line is run to its end."""
_NEXT_HOP = 5.0
"""Hops in a row merge into one travel, so a hop that follows a hop always wins."""
_BEST_HOP, _HOP_PENALTY = 0.9, 0.01
"""Any other hop loses to a seam that goes straight on, or that turns as much as it does."""
_LOOSE_PENALTY = 1e12
"""In mm²: more than the square of any distance."""

_CORNER_COST = 1.0
"""The travel (mm) that it is worth to spare the head one corner."""
_CORNER_COSINE = 0.7
"""A turn of over 45° is a corner."""
_MOSTLY_ODD, _MANY_JUNCTIONS = 0.7, 100


class _Graph(NamedTuple):
    """The seams, and from `seam_count` on the hops. `origins` to `regions` have an entry for each half-edge.

    `faces` are the material's. `regions` are the faces of this graph, in which a hop fences off a strip of a face.
    `headings` are unit vectors for seams.
    """

    junctions: Points
    fans: HalfEdges
    fan_starts: Starts
    origins: Indices
    headings: Points
    faces: Indices
    regions: Indices
    seam_count: int


def plan_tour(
    chains: Chains, junctions: Points, ends: IndexPairs, sides: IndexPairs, is_first: Mask, is_last: Mask
) -> HalfEdges:
    """The half-edges to cut, in order, for all seams but those that are cut first and last. `sides` are their faces."""
    left_out = is_first | is_last
    is_odd = np.bincount(ends[~left_out].ravel(), minlength=len(junctions)) % 2 == 1
    spans = bezier.norms(junctions[ends[:, 0]] - junctions[ends[:, 1]])
    hops = np.flatnonzero(find_shortest_hops(ends, spans, is_odd))
    graph = _build_graph(chains, junctions, ends, sides, left_out, hops)

    face_count = sides.max() + 1
    held = np.zeros(face_count, bool)
    held[SHEET] = held[sides[is_last]] = True
    done = np.append(left_out, np.zeros(len(hops), bool))
    region_parents = label_components(face_count + len(hops), graph.regions.reshape(-1, 2)[done])

    def walk(isthmus_penalty: float) -> HalfEdges:
        backwards = np.empty(int((~left_out).sum()), np.int64)
        _walk_backwards(graph, isthmus_penalty, held.copy(), done.copy(), region_parents.copy(), backwards)
        return twin(backwards[::-1])

    # On a grid, keeping to one tour can take a staircase of corners. Running each line to its end and then jumping
    # to the next is no further. Where most junctions are odd it would strand many seams, so it is not tried.
    if is_odd.mean() > _MOSTLY_ODD and len(is_odd) > _MANY_JUNCTIONS:
        return walk(_ONE_TOUR)
    return min(walk(_ONE_TOUR), walk(_STRAIGHT_RUNS), key=lambda order: _measure_cost(graph, order))


def _build_graph(
    chains: Chains, junctions: Points, ends: IndexPairs, sides: IndexPairs, left_out: Mask, hops: Indices
) -> _Graph:
    # A hop runs through the face on the left of its seam, and a strip of that face lies between the two.
    hop_faces = sides[hops, 0]
    strips = sides.max() + 1 + np.arange(len(hops))
    regions = np.concatenate([sides, np.column_stack([hop_faces, strips])])
    regions[hops, 0] = strips
    faces = np.concatenate([sides, np.column_stack([hop_faces, hop_faces])])
    origins = np.concatenate([ends, ends[hops]]).ravel()

    # A hop heads the way that balances the junction's seams: it is straight on for the stem of a T, and for no bar.
    angles = halfedge.headings(chains)
    headings = np.column_stack([np.cos(angles), np.sin(angles)]) * np.repeat(~left_out, 2)[:, None]
    balance = np.column_stack([-np.bincount(ends.ravel(), axis) for axis in headings.T])
    headings = np.concatenate([headings, balance[ends[hops].ravel()]])
    return _Graph(junctions, *sort_fans(origins), origins, headings, faces.ravel(), regions.ravel(), len(chains))


def _measure_cost(graph: _Graph, order: HalfEdges) -> float:
    """The travel in mm, plus a little for each corner."""
    leaving, arrived = order[1:], twin(order[:-1])
    travels = bezier.norms(graph.junctions[graph.origins[leaving]] - graph.junctions[graph.origins[arrived]])
    straightness = -(graph.headings[leaving] * graph.headings[arrived]).sum(axis=1)
    corners = (travels == 0) & (straightness < _CORNER_COSINE)
    return float(travels.sum() + _CORNER_COST * corners.sum())


@kernel
def _walk_backwards(
    graph: _Graph, isthmus_penalty: float, held: Mask, done: Mask, region_parents: Indices, order: HalfEdges
) -> None:
    """Fill `order` with the seams' half-edges, last cut first. `back` is the half-edge that leads whence we came."""
    filled, here, back = 0, _NONE, _NONE
    x = y = 0.0
    while filled < len(order):
        edge = _NONE if here == _NONE else _choose_way(graph, here, back, isthmus_penalty, held, done, region_parents)
        if edge == _NONE:
            here, back = _find_nearest_start(graph, x, y, held, done), _NONE
            continue
        back = twin(edge)
        here = graph.origins[back]
        done[seam_of(edge)] = held[graph.faces[edge]] = held[graph.faces[back]] = True
        region_parents[find_root(region_parents, graph.regions[edge])] = find_root(region_parents, graph.regions[back])
        if seam_of(edge) < graph.seam_count:
            order[filled] = edge
            filled += 1
            x, y = graph.junctions[here, 0], graph.junctions[here, 1]


@kernel
def _choose_way(
    graph: _Graph, here: int, back: int, isthmus_penalty: float, held: Mask, done: Mask, region_parents: Indices
) -> int:
    """The best half-edge out of junction `here` that is still to do and lies beside a held face, or _NONE."""
    best, best_score = _NONE, -np.inf
    for index in range(graph.fan_starts[here], graph.fan_starts[here + 1]):
        way = graph.fans[index]
        if done[seam_of(way)] or not (held[graph.faces[way]] or held[graph.faces[twin(way)]]):
            continue
        score = 0.0
        if back != _NONE:
            score = -graph.headings[back, 0] * graph.headings[way, 0] - graph.headings[back, 1] * graph.headings[way, 1]
        if seam_of(way) >= graph.seam_count:
            score = _NEXT_HOP if seam_of(back) >= graph.seam_count else min(score, _BEST_HOP) - _HOP_PENALTY
        if find_root(region_parents, graph.regions[way]) == find_root(region_parents, graph.regions[twin(way)]):
            score -= isthmus_penalty
        if score > best_score:
            best, best_score = way, score
    return best


@kernel
def _find_nearest_start(graph: _Graph, x: float, y: float, held: Mask, done: Mask) -> int:
    """The nearest junction with a held seam to do. Only crossing seams can leave none, and then any seam will do."""
    nearest, least = _NONE, np.inf
    for edge in range(2 * graph.seam_count):
        if done[seam_of(edge)]:
            continue
        junction = graph.origins[edge]
        cost = (graph.junctions[junction, 0] - x) ** 2 + (graph.junctions[junction, 1] - y) ** 2
        if not (held[graph.faces[edge]] or held[graph.faces[twin(edge)]]):
            cost += _LOOSE_PENALTY
        if cost < least:
            nearest, least = junction, cost
    return nearest

"""Where the head must travel: the shortest set of hops that leaves every junction with an even number of ways out.

A hop joins the two ends of a seam, so that the graph with its hops is still planar, which the safe order needs.
This is a minimum T-join, found approximately. Each odd junction takes the cheapest path to another, on which undoing
a hop counts as a gain; then each hop is taken out in turn, in search of something shorter.
"""

from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import Floats, HalfEdges, IndexPairs, Indices, Mask, Starts
from jigsawstudio.geometry.halfedge import seam_of, twin
from jigsawstudio.geometry.kernel import kernel

_NONE = -1
_IMPROVING_PASSES = 2
_MOST_SETTLED = 48
"""A search that has an answer stops after this many junctions, which keeps the work linear."""
_LEAST_COST = 1e-6
"""mm; every hop costs something, and a change must gain something, or the search could go round in circles."""


class _Search(NamedTuple):
    """The graph, and the arrays that one search after another uses without clearing them.

    A seam's cost is negative while it has a hop. `seen` and `settled` hold the number of the last search to see or
    settle each junction, which it reached for `distances` along the half-edge `via`.
    """

    origins: Indices
    fans: HalfEdges
    fan_starts: Starts
    costs: Floats
    unpaired: Mask
    distances: Floats
    seen: Indices
    settled: Indices
    via: HalfEdges
    frontier: Indices


def sort_fans(origins: Indices) -> tuple[HalfEdges, Starts]:
    """The half-edges that leave each junction, as a ragged array."""
    return np.argsort(origins, kind="stable"), ragged.starts_of(np.bincount(origins))


def find_shortest_hops(ends: IndexPairs, spans: Floats, is_odd: Mask) -> Mask:
    """Which seams get a hop. `spans` are the distances between their `ends`; `is_odd` marks the junctions to pair."""
    origins = np.ascontiguousarray(ends).ravel()
    seen, settled, via, frontier = np.full((4, len(is_odd)), _NONE)
    fans, fan_starts = sort_fans(origins)
    costs, distances = spans + _LEAST_COST, np.zeros(len(is_odd))
    _pair_junctions(_Search(origins, fans, fan_starts, costs, is_odd.copy(), distances, seen, settled, via, frontier))
    return costs < 0


@kernel
def _pair_junctions(search: _Search) -> None:
    number = 0
    for source in range(len(search.unpaired)):
        if search.unpaired[source]:
            number += 1
            search.unpaired[source] = False
            target = _find_partner(search, number, source, _NONE, np.inf)
            if target != _NONE:
                search.unpaired[target] = False
                _toggle_hops(search, source, target)

    for _ in range(_IMPROVING_PASSES):
        for edge in range(len(search.origins)):
            cost = search.costs[seam_of(edge)]
            if cost < 0:
                number += 1
                source, target = search.origins[edge], search.origins[twin(edge)]
                search.unpaired[target] = True
                if _find_partner(search, number, source, edge, -cost - _LEAST_COST) != _NONE:
                    search.costs[seam_of(edge)] = -cost
                    _toggle_hops(search, source, target)
                search.unpaired[target] = False


@kernel
def _find_partner(search: _Search, number: int, source: int, barred: int, limit: float) -> int:
    """Dijkstra's search for the nearest unpaired junction under `limit`, not leaving by `barred`; or _NONE."""
    distances, frontier = search.distances, search.frontier
    search.seen[source], distances[source], frontier[0] = number, 0.0, source
    partner, best = _NONE, limit
    waiting, settled_count = 1, 0
    while waiting and (settled_count < _MOST_SETTLED or best == np.inf):
        nearest = 0
        for index in range(1, waiting):
            if distances[frontier[index]] < distances[frontier[nearest]]:
                nearest = index
        here = frontier[nearest]
        waiting -= 1
        frontier[nearest] = frontier[waiting]
        search.settled[here] = number
        settled_count += 1

        for index in range(search.fan_starts[here], search.fan_starts[here + 1]):
            edge = search.fans[index]
            there, distance = search.origins[twin(edge)], distances[here] + search.costs[seam_of(edge)]
            if edge == barred or search.settled[there] == number or distance >= limit:
                continue
            if search.seen[there] != number:
                search.seen[there], frontier[waiting] = number, there
                waiting += 1
            elif distance >= distances[there]:
                continue
            distances[there], search.via[there] = distance, edge
            if search.unpaired[there] and distance < best:
                partner, best = there, distance
    return partner


@kernel
def _toggle_hops(search: _Search, source: int, target: int) -> None:
    """Along the path that the last search found, add the hops that are missing and remove those that are there."""
    while target != source:
        edge = search.via[target]
        search.costs[seam_of(edge)] *= -1
        target = search.origins[edge]

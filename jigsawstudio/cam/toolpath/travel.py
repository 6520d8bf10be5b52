"""Where the head must travel: the shortest set of hops that leaves every junction with an even number of ways out.

A hop joins the two ends of a seam, so that the graph with its hops is still planar, which the safe order needs.
This is a minimum T-join. Each odd junction takes the cheapest path to another, on which undoing a hop counts as a
gain; then each hop is taken out in turn, in search of something shorter.
"""

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.kernel import kernel

_PASSES = 2
_REACH = 48
"""A search that has an answer stops after this many junctions, which keeps the work linear."""


def fans_of(origins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The half-edges sorted by the junction that they leave, and where each junction's start."""
    return np.argsort(origins, kind="stable"), ragged.starts_of(np.bincount(origins))


def find_shortest_hops(ends: np.ndarray, spans: np.ndarray, odd: np.ndarray) -> np.ndarray:
    """Which seams get a hop. `spans` are the distances between their `ends`; `odd` marks the junctions to pair."""
    origins = np.ascontiguousarray(ends).ravel()
    costs = spans + 1e-6
    _pair(origins, *fans_of(origins), costs, odd.copy(), np.zeros(len(odd)), np.full((4, len(odd)), -1))
    return costs < 0


@kernel
def _pair(
    origins: np.ndarray,
    fan: np.ndarray,
    starts: np.ndarray,
    costs: np.ndarray,
    unpaired: np.ndarray,
    label: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """A seam's cost is negative while it has a hop."""
    seen, settled, via, frontier = scratch[0], scratch[1], scratch[2], scratch[3]
    for search in range(len(unpaired) + _PASSES * len(origins)):
        best, target, dropped = np.inf, -1, -1
        if search < len(unpaired):
            source = search
            if not unpaired[source]:
                continue
        else:
            edge = (search - len(unpaired)) % len(origins)
            if costs[edge >> 1] > 0:
                continue
            source, dropped = origins[edge], edge
            best = -costs[edge >> 1] - 1e-6
            unpaired[origins[edge ^ 1]] = True
        limit = best
        unpaired[source] = False
        seen[source], label[source], frontier[0] = search, 0.0, source
        waiting, visited = 1, 0
        while waiting and (visited < _REACH or best == np.inf):
            pick = 0
            for index in range(1, waiting):
                if label[frontier[index]] < label[frontier[pick]]:
                    pick = index
            here = frontier[pick]
            waiting -= 1
            frontier[pick] = frontier[waiting]
            settled[here] = search
            visited += 1
            for index in range(starts[here], starts[here + 1]):
                edge = fan[index]
                there, total = origins[edge ^ 1], label[here] + costs[edge >> 1]
                if edge == dropped or settled[there] == search or total >= limit:
                    continue
                if seen[there] != search:
                    seen[there], frontier[waiting] = search, there
                    waiting += 1
                elif total >= label[there]:
                    continue
                label[there], via[there] = total, edge
                if unpaired[there] and total < best:
                    best, target = total, there
        if dropped >= 0:
            unpaired[origins[dropped ^ 1]] = False
            if target >= 0:
                costs[dropped >> 1] *= -1
        if target >= 0:
            unpaired[target] = False
            while target != source:
                costs[via[target] >> 1] *= -1
                target = origins[via[target]]

"""The order in which to cut shared seams: long strokes, little travel, and never on loose material.

The order is found backwards. Start from the finished job and heal the outline: the faces along it are now held by
the sheet. Any seam of a held face may be healed next, which holds the face beyond it too. The walk is Fleury's Euler
tour of the seams and hops, under that rule. In a planar graph there is always a next edge that is both held and not
a bridge, and an edge is a bridge just when the same face is on both its sides, so each step takes constant time.
"""

from dataclasses import dataclass

import numpy as np

from jigsawstudio.cam.operations import Role
from jigsawstudio.cam.toolpath.travel import fans_of, find_shortest_hops
from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.model.seams import SeamKind, Seams

SHEET = 0
"""The face around everything."""
_CORNER = 1.0
"""The travel (mm) that it is worth to spare the head one corner."""


@dataclass(frozen=True, eq=False)
class ToolPath:
    """The half-edges of each layer, in cutting order. `faces` has the face on each half-edge's left."""

    chains: Chains
    origins: np.ndarray
    faces: np.ndarray
    stages: dict[Role, np.ndarray]

    def strokes(self, edges: np.ndarray) -> Chains:
        """The half-edges, joined wherever one starts at the end of the last."""
        lifts = np.flatnonzero(self.origins[edges] != np.append(-1, self.origins[edges[:-1] ^ 1]))
        return halfedge.ring_chains(self.chains, edges, np.append(lifts, len(edges)))


def plan_toolpath(seams: Seams) -> ToolPath:
    """Holes and whimsies are cut first and the outline last, each as a whole loop. The tour is in between."""
    chains = seams.chains
    places, ends = halfedge.junctions_of(chains)
    origins = ends.ravel()
    edges, starts = halfedge.trace_rings(chains, ends)
    rings = halfedge.rings_of_edges(edges, starts)
    faces = halfedge.enclosing_rings(chains, edges, starts)[rings] + 1
    beyond = faces[np.arange(len(faces)) ^ 1]

    def behind(kind: SeamKind) -> np.ndarray:
        return np.outer(seams.records["kind"] == kind, (False, True)).ravel() & (faces != beyond) & (beyond != SHEET)

    def loops(chosen: np.ndarray, start: np.ndarray) -> np.ndarray:
        return _loops_from(start, edges[chosen[edges]], rings, places[origins])

    def end_of(order: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        return places[origins[order[-1] ^ 1]] if len(order) else otherwise

    rim = (faces == SHEET) & (beyond != SHEET)
    tray = behind(SeamKind.FRAME) & np.isin(faces, beyond[rim])
    holes, whimsies = behind(SeamKind.HOLE), behind(SeamKind.WHIMSY)
    # A loop can go first only if it frees nothing else: it is empty, and touches no other such loop.
    alone = np.bincount(origins, holes | whimsies | rim | tray)[origins] == 1
    plain = alone & (faces == rings + 1)
    holes, whimsies = (np.bincount(faces, ~(found & plain))[faces] == 0 for found in (holes, whimsies))

    first, last = ((a | b).reshape(-1, 2).any(axis=1) for a, b in ((holes, whimsies), (tray, rim)))
    inner = _inner_order(chains, places, ends, faces.reshape(-1, 2), first, last)
    walls = loops(tray, end_of(inner, np.zeros(2)))
    outline = loops(rim, end_of(np.append(inner, walls), np.zeros(2)))
    # What goes before the tour is ordered backwards from its start.
    figures = loops(whimsies, end_of(inner[:1] ^ 1, np.zeros(2)))
    openings = loops(holes, end_of(np.append(inner[:1] ^ 1, figures), np.zeros(2)))
    stages = {
        Role.HOLES: openings[::-1] ^ 1,
        Role.WHIMSIES: figures[::-1] ^ 1,
        Role.SEAMS: inner,
        Role.TRAY: walls,
        Role.OUTLINE: outline,
    }
    return ToolPath(chains, origins, faces, stages)


def _loops_from(here: np.ndarray, edges: np.ndarray, rings: np.ndarray, tails: np.ndarray) -> np.ndarray:
    """The half-edges ring by ring, always going on to the nearest junction of a ring that is still to cut."""
    order = [edges[:0]]
    while len(edges):
        nearest = int(bezier.norms(tails[edges] - here).argmin())
        same = rings[edges] == rings[edges[nearest]]
        order.append(np.roll(edges[same], int(same.argmax()) - nearest))
        here, edges = tails[edges[nearest]], edges[~same]
    return np.concatenate(order)


def _inner_order(
    chains: Chains, places: np.ndarray, ends: np.ndarray, sides: np.ndarray, first: np.ndarray, last: np.ndarray
) -> np.ndarray:
    """The tour of all seams but those that are cut `first` and `last`."""
    looped = first | last
    count, face_count = len(chains), sides.max() + 1
    odd = np.bincount(ends[~looped].ravel(), minlength=len(places)) % 2 == 1
    hops = np.flatnonzero(find_shortest_hops(ends, bezier.norms(places[ends[:, 0]] - places[ends[:, 1]]), odd))

    # A hop runs through the face on the left of its seam, and fences off a strip of that face.
    strips = face_count + np.arange(len(hops))
    regions = np.concatenate([sides, np.stack([sides[hops, 0], strips], axis=1)])
    regions[hops, 0] = strips
    faces = np.concatenate([sides, sides[hops][:, [0, 0]]])
    origins = np.concatenate([ends, ends[hops]]).ravel()

    # A hop heads the way that balances the junction's seams: it is straight on for the stem of a T, and for no bar.
    angles = halfedge.headings(chains)
    headings = np.stack([np.cos(angles), np.sin(angles)], axis=1) * np.repeat(~looped, 2)[:, None]
    balance = np.stack([-np.bincount(ends.ravel(), axis) for axis in headings.T], axis=1)
    headings = np.concatenate([headings, balance[ends[hops].ravel()]])

    held = np.zeros(face_count, bool)
    held[SHEET] = held[sides[last]] = True
    done = np.append(looped, np.zeros(len(hops), bool))
    merged = halfedge.components(face_count + len(hops), regions[:count][looped])
    graph = (places, origins, *fans_of(origins), headings, faces.ravel(), regions.ravel(), count)

    def tour(dread: float) -> np.ndarray:
        order = np.empty(count - int(looped.sum()), np.int64)
        _walk(*graph, dread, held.copy(), done.copy(), merged.copy(), order)
        return order[::-1] ^ 1

    def cost(order: np.ndarray) -> float:
        jumps = bezier.norms(places[origins[order[1:]]] - places[origins[order[:-1] ^ 1]])
        corners = (jumps == 0) & ((headings[order[1:]] * headings[order[:-1] ^ 1]).sum(axis=1) > -0.7)
        return float(jumps.sum() + _CORNER * corners.sum())

    # On a grid, keeping to one tour can take a staircase of corners. Running each line to its end and then jumping
    # to the next is no further. Where most junctions are odd it would strand many seams, so it is not tried.
    if odd.mean() > 0.7 and len(odd) > 100:
        return tour(100.0)
    return min(tour(100.0), tour(0.005), key=cost)


@kernel
def _root(merged: np.ndarray, region: int) -> int:
    while merged[region] != region:
        merged[region] = merged[merged[region]]
        region = merged[region]
    return region


@kernel
def _walk(
    places: np.ndarray,
    origins: np.ndarray,
    fan: np.ndarray,
    starts: np.ndarray,
    headings: np.ndarray,
    faces: np.ndarray,
    regions: np.ndarray,
    seams: int,
    dread: float,
    held: np.ndarray,
    done: np.ndarray,
    merged: np.ndarray,
    order: np.ndarray,
) -> None:
    """Fill `order` with the seams' half-edges, last cut first. Edges from `seams` on are hops.

    Going straight on scores 1 and turning back -1; crossing a bridge costs `dread`.
    """
    filled, here, back = 0, -1, -1
    x = y = 0.0
    while filled < len(order):
        edge, best = -1, -np.inf
        if here >= 0:
            for index in range(starts[here], starts[here + 1]):
                way = fan[index]
                if done[way >> 1] or not (held[faces[way]] or held[faces[way ^ 1]]):
                    continue
                score = 0.0
                if back >= 0:
                    score = -headings[back, 0] * headings[way, 0] - headings[back, 1] * headings[way, 1]
                if way >> 1 >= seams:
                    score = 5.0 if back >> 1 >= seams else min(score, 0.9) - 0.01
                if _root(merged, regions[way]) == _root(merged, regions[way ^ 1]):
                    score -= dread
                if score > best:
                    edge, best = way, score
        if edge < 0:
            # A new tour starts at the nearest held seam. Only crossing seams can leave none, and then any will do.
            for way in range(2 * seams):
                if not done[way >> 1]:
                    score = -((places[origins[way], 0] - x) ** 2) - (places[origins[way], 1] - y) ** 2
                    score -= 0.0 if held[faces[way]] or held[faces[way ^ 1]] else 1e12
                    if score > best:
                        edge, best = way, score
            here, back = origins[edge], -1
            continue
        done[edge >> 1] = held[faces[edge]] = held[faces[edge ^ 1]] = True
        merged[_root(merged, regions[edge])] = _root(merged, regions[edge ^ 1])
        back = edge ^ 1
        here = origins[back]
        if edge >> 1 < seams:
            order[filled] = edge
            filled += 1
            x, y = places[here, 0], places[here, 1]

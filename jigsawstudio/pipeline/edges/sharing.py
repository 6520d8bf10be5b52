"""Sharing out the outline among more pieces, so that each has little of it.

The outline's length is given, so the only way to shorten each piece's straight side is to bring more pieces to it.
In a plain cut, an edge piece and the piece behind it are made one, and divided again by a seam from the outline.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.geometry.arrays import ComplexPoints, Curves, Floats, Indices, Mask
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.model.assembly import assemble, split
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.pipeline.plan.noding import node_ends

_NARROWEST_PITCHES, _NARROWEST_NECKS = 0.3, 3.2
"""A piece's side on the outline is at least both of these long, which leaves room beside a neighbour's tab."""
_FEET = np.array([0.38, 0.5, 0.62])
"""Where on the edge piece's side a new seam may start."""
_LEANS = np.radians([-18, 0, 18])
"""From square to the outline."""
_HANDLES = np.array([(0.35, 0.35), (0.55, 0.35), (0.75, 0.3)])
"""As shares of the chord, at the outline and at the far end."""
_LEAST_ANGLE = np.radians(110)
"""A corner that is to be halved must be this wide, or its halves would look like daggers."""
_LANDINGS = np.array([0.0, 0.34, 0.66])
"""Where on a seam of the two pieces a new one may end: in its junction, or where that leaves room for a tab."""
_PART_PITCHES = 0.85
"""A new seam is divided into parts about this long, so that each takes a tab."""
_LEAST_SLOPE = 0.5
"""How quickly a new seam must draw away from the lines at its ends."""
_LEAST_SHARE = 0.28
"""Of the two pieces' area, for the smaller of the new ones."""
_UNEVEN_COST, _LENGTH_COST = 0.8, 0.06
"""Beside a miss in the share of area: for an uneven split of the side, and for each pitch of the new seam."""
_MOST_PARTNERS = 3
_PROBES = np.linspace(0.06, 0.94, 9)
_FLATNESS = 0.1


def are_on_edge(cut: Cut) -> Mask:
    """Which seams are the puzzle's edge: the outline, or in a tray the inside of the frame."""
    return cut.seams.kinds == (SeamKind.FRAME if cut.is_frame.any() else SeamKind.OUTLINE)


def measure_edge_lengths(cut: Cut) -> Floats:
    """How much of the edge each piece has."""
    return cut.sum_by_piece(np.outer(cut.chains.lengths * are_on_edge(cut), (1, 0)))


def share_edge(cut: Cut, seams: Indices, pitch: float, neck: float, obstacles: shapely.Geometry) -> tuple[Cut, Indices]:
    """The cut with more pieces on its edge and as many in all, and the seams that now stand for the given ones.

    Only those are removed, and no new seam enters an obstacle.
    """
    is_given = np.isin(np.arange(len(cut.seams)), seams)
    narrowest = max(_NARROWEST_PITCHES * pitch, _NARROWEST_NECKS * neck)
    may_divide = is_given & (cut.chains.lengths >= 2 * narrowest)
    divider = _Divider(cut, halfedge.headings(cut.chains), may_divide, pitch, narrowest)
    is_inside = measure_edge_lengths(cut) == 0
    is_taken = ~cut.is_plain | (False if obstacles.is_empty else shapely.intersects(obstacles, cut.polygons()))
    sides = np.flatnonzero(are_on_edge(cut) & (cut.chains.lengths >= 2 * narrowest))
    removed, added = np.zeros(len(cut.seams), bool), []
    for side in sides[np.argsort(-cut.chains.lengths[sides])].tolist():
        piece = int(cut.sides[side, 0])
        own = np.flatnonzero((cut.sides == piece).any(axis=1) & cut.seams.inner)
        across = cut.sides[own].sum(axis=1) - piece
        partners = across[np.argsort(-cut.chains.lengths[own])]
        partners = np.setdiff1d(
            partners[is_inside[partners] & ~is_taken[partners]][:_MOST_PARTNERS], across[~is_given[own]]
        )
        offers = [
            (*found, int(p)) for p in partners if not is_taken[piece] and (found := divider.divide(side, piece, p))
        ]
        if offers:
            _, curve, landing_seam, partner = min(offers, key=lambda offer: offer[0])
            may_divide[landing_seam] = False
            is_taken[[piece, partner]] = removed[own[across == partner]] = True
            added.append(curve)
    if not added:
        return cut, seams
    noded = node_ends(cut.seams.take(~removed), Seams.of(added), np.ones((len(added), 2), bool))
    new = np.arange(len(noded) - len(added), len(noded))
    counts = np.maximum(np.rint(noded.chains.lengths[new] / (_PART_PITCHES * pitch)), 1).astype(np.int64)
    rows, ranks = ragged.owners(ragged.starts_of(counts - 1)), ragged.ranks(ragged.starts_of(counts - 1))
    divided = assemble(split(noded, new[rows], (ranks + 1) / counts[rows])[0], cut)
    return divided, np.flatnonzero(divided.seams.inner & ~np.isin(divided.seams.ids, cut.seams.ids[~is_given]))


class _Targets(NamedTuple):
    """Where a new seam may end on a ring: on which of its half-edges, and the area that this sweeps up to there."""

    slots: Indices
    places: ComplexPoints
    inward: ComplexPoints
    swept: Floats


@dataclass(frozen=True, eq=False)
class _Divider:
    cut: Cut
    headings: Floats
    may_divide: Mask
    pitch: float
    narrowest: float

    def divide(self, side: int, piece: int, partner: int) -> tuple[float, Curves, int] | None:
        """The cost of the best cubic across the two pieces from the first one's `side`, it, and the seam at its end."""
        ring = self._trace_union(piece, partner, int(halfedge.forward(np.array(side))))
        if ring is None:
            return None
        cut, chain = self.cut, self.cut.chains[side]
        targets = self._list_targets(ring)
        table, along = arclength_table(chain)
        shares = _FEET[np.minimum(_FEET, 1 - _FEET) * along[-1] >= self.narrowest]
        if not len(targets.places) or not len(shares):
            return None

        parameters = np.interp(shares * along[-1], along, table)
        feet = as_complex(bezier.point_at(chain, parameters))
        normals = 1j * np.exp(1j * np.angle(as_complex(bezier.point_at(chain, parameters + 1e-4)) - feet))
        foot, target, lean, handle = np.indices((len(feet), len(targets.places), len(_LEANS), len(_HANDLES))).reshape(
            4, -1
        )
        starts, ends = feet[foot], targets.places[target]
        arms = _HANDLES[handle].T * np.abs(ends - starts)
        leaving = normals[foot] * np.exp(1j * _LEANS[lean])
        curves = np.stack([starts, starts + arms[0] * leaving, ends + arms[1] * targets.inward[target], ends], axis=1)

        # The new piece that starts at the foot and runs on round the ring, by the areas that its lines sweep.
        swept = cut.chains.swept_areas[halfedge.seam_of(ring)] * halfedge.direction_of(ring)
        rest_of_side = np.array([bezier.swept_areas(bezier.between(chain, at, len(chain))).sum() for at in parameters])
        areas = rest_of_side[foot] + ((np.cumsum(swept) - swept - swept[0])[targets.slots] + targets.swept)[target]
        misses = np.abs((areas - bezier.swept_areas(as_pairs(curves))) / swept.sum() - 0.5)
        costs = misses + _UNEVEN_COST * np.abs(shares[foot] - 0.5) + _LENGTH_COST * np.abs(ends - starts) / self.pitch
        fair = np.flatnonzero(misses <= 0.5 - _LEAST_SHARE)
        outline = halfedge.ring_chains(cut.chains, ring, np.array([0, len(ring)]))
        union = shapely.Polygon(outline.flatten(_FLATNESS).points)
        fair = fair[self._have_room(curves[fair], union)]
        if not len(fair):
            return None
        best = fair[costs[fair].argmin()]
        return (
            float(costs[best]),
            as_pairs(curves[best, None]),
            int(halfedge.seam_of(ring[targets.slots[target[best]]])),
        )

    def _list_targets(self, ring: Indices) -> _Targets:
        cut, chains = self.cut, self.cut.chains.take(halfedge.seam_of(ring), backward=halfedge.side_of(ring) == 1)
        angles = (self.headings[halfedge.twin(np.roll(ring, 1))] - self.headings[ring]) % (2 * np.pi)
        is_off_edge = ~np.isin(cut.origins[ring], cut.ends[are_on_edge(cut)])
        is_open = np.outer(self.may_divide[halfedge.seam_of(ring)] & (np.diff(chains.starts) == 1), _LANDINGS > 0)
        is_open[:, 0] = (angles >= _LEAST_ANGLE) & is_off_edge
        slots, landings = np.nonzero(is_open)
        curves, t = chains.curves[chains.starts[slots]], _LANDINGS[landings]
        square = np.angle(as_complex(bezier.derivative(curves, t))) + np.pi / 2
        inward = np.exp(1j * np.where(t > 0, square, (self.headings[ring] + angles / 2)[slots]))
        swept = bezier.swept_areas(bezier.portions(curves, np.zeros(len(t)), t))
        return _Targets(slots, as_complex(bezier.evaluate(curves, t)), inward, swept)

    def _trace_union(self, piece: int, partner: int, first: int) -> Indices | None:
        """The half-edges round the two pieces together, from `first` on; None unless they make one simple ring."""
        cut = self.cut
        edges = np.flatnonzero((cut.faces == piece) | (cut.faces == partner))
        edges = edges[~np.isin(cut.faces[halfedge.twin(edges)], (piece, partner))]
        onward = dict(zip(cut.origins[edges].tolist(), edges.tolist(), strict=True))
        ring = [first]
        while (
            len(ring) <= len(edges)
            and (edge := onward.get(int(cut.origins[halfedge.twin(ring[-1])]), NOTHING)) != first
        ):
            ring.append(edge)
        return np.array(ring) if len(ring) == len(edges) == len(onward) else None

    def _have_room(self, curves: ComplexPoints, union: shapely.Polygon) -> Mask:
        probes = bezier.evaluate(as_pairs(curves)[:, None], _PROBES)
        from_ends = np.abs(as_complex(probes)[..., None] - curves[:, None, [0, 3]]).min(axis=2)
        needed = np.minimum(_LEAST_SLOPE * from_ends, 0.85 * self.narrowest)
        is_inside = shapely.contains_xy(union, probes[..., 0], probes[..., 1])
        return np.asarray(
            (is_inside & (shapely.distance(union.boundary, shapely.points(probes)) >= needed)).all(axis=1)
        )

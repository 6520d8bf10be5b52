"""Clipping a lattice to a region so that the pieces along the walls are sound.

Edges are clipped to an inset of the region, so that none runs close beside a wall. Each clipped end is then extended
to the wall: straight on if that meets it steeply enough, and more steeply if not.
"""

import math

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import ComplexPoints, Floats, HalfEdges, Indices, Mask, Points
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.components import label_components
from jigsawstudio.geometry.halfedge import seam_of, side_of, twin
from jigsawstudio.geometry.sides import Sides
from jigsawstudio.model.region import Region
from jigsawstudio.styles.common.edges import ENDS, Cubics, Edges, chords, directions, junctions
from jigsawstudio.styles.common.merging import SHARPEST_CORNER
from jigsawstudio.styles.tabs.shapes import hermite, straight

_LEAST_INCIDENCE = math.radians(55)
"""An edge that meets a wall at a flatter angle leaves a weak point on one side."""
_MOST_LEAVING_TURN, _MOST_ARRIVING_TURN = 0.8, 0.5
"""In radians from its chord: how far an extended edge may bend at its root and at the wall."""
_SQUARING = 0.35
"""The share of the way to a right angle by which a flowing edge turns as it meets the wall."""
_MOST_JOINED_BEND, _MOST_JOINED_SLANT = math.radians(75), math.radians(48)
"""An edge is joined to its stub only if the two bend by less, and the result is within this of square to the wall."""
_FLATTENING = np.linspace(0, 1, 7)
_PROBES = np.array([0, 0.04, 0.15, 0.32, 0.5, 0.68, 0.85, 0.96, 1])
"""Values of t at which an edge is tested against the walls: closest near the ends, where it comes nearest."""
_END_GAP = 0.05
"""In mm: how far short of its ends an edge is tested, since there it is meant to touch."""


class BoundaryClipper:
    """The walls of a region, and its `inset`: what lies more than `margin` from them."""

    def __init__(self, region: Region, margin: float, run_on: float = math.inf) -> None:
        """A clipped end runs straight on for at most `run_on` margins before it turns to the wall."""
        self.area, self.walls, self.margin, self.run_on = region.area, region.wall_sides, margin, run_on
        self.inset, self._inset_sides = region.derive(_find_inset, margin)

    def clip(self, curves: Cubics, flowing: bool) -> Edges:
        """The edges within the region, none crossing another. Those of a `flowing` lattice may curve to a wall.

        An edge that cannot be extended goes to the wall nearest its clipped end, or nearest its root, or is left out.
        """
        clipped = self._clip_to_inset(curves)
        extended = clipped.curves.copy()
        for end, towards_end in enumerate((slice(None, None, -1), slice(None))):
            rows = np.flatnonzero(clipped.landing[:, end])
            extended[rows, towards_end] = self._extend_to_wall(extended[rows, towards_end], flowing)
        edges = self._gather_close_ends(Edges(extended, clipped.landing))

        ends = clipped.curves[:, ENDS]
        roots = np.where(clipped.landing[:, ::-1], ends, ends[:, ::-1])
        clear = self._are_clear_of_walls(edges)
        unchanged = _index_probes(_probe(edges.curves[~edges.landing.any(axis=1)]))
        sound = _are_sound(edges, clear, unchanged)
        for sources in (ends, roots):
            if not sound.all():
                edges.curves[~sound] = self._draw_straight_to_wall(clipped.take(~sound), sources[~sound])
                clear[~sound] = self._are_clear_of_walls(edges.take(~sound))
                sound = _are_sound(edges, clear, unchanged)
        return edges.take(sound)

    def join_stubs(self, edges: Edges, longest_stub: float, flowing: bool) -> Edges:
        """Where merging has left an edge that only leads on to a stub at a wall, make one edge of the two."""
        origins = junctions(edges.curves)[1].ravel()
        pairs = _find_stub_pairs(edges, origins, longest_stub)
        far_ends = twin(pairs)
        landing = edges.landing.ravel()[far_ends]

        curves = edges.curves[seam_of(pairs)]
        outward = np.where(side_of(pairs)[..., None] == 0, curves, curves[..., ::-1])
        main, stub = outward[:, 0, ::-1], outward[:, 1]
        chord = stub[:, 3] - main[:, 0]
        leaving, arriving = directions(main[:, 1] - main[:, 0]), directions(stub[:, 3] - stub[:, 2])
        if not flowing:
            leaving = arriving = directions(chord)
        joined = hermite(main[:, 0], leaving * np.abs(chord) / 3, arriving * np.abs(chord) / 3, stub[:, 3])

        good = self._are_clear_of_walls(Edges(joined, landing))
        good &= np.abs(np.angle(chords(stub) / chords(main))) < _MOST_JOINED_BEND
        good &= np.abs(np.angle(self._find_wall_normals(joined) / arriving)) < _MOST_JOINED_SLANT
        good &= _corners_stay_blunt(edges.curves, origins, far_ends, np.stack([leaving, -arriving], axis=1))
        others = np.delete(edges.curves, seam_of(pairs), axis=0)
        good &= _are_uncrossed(joined, _index_probes(_probe(others)))

        untouched = edges.take(np.delete(np.arange(len(edges.curves)), seam_of(pairs[good])))
        return Edges(
            np.concatenate([untouched.curves, joined[good]]), np.concatenate([untouched.landing, landing[good]])
        )

    def _project_to_walls(self, points: ComplexPoints) -> ComplexPoints:
        return as_complex(self.walls.project(as_pairs(points)))

    def _find_wall_normals(self, curves: Cubics) -> ComplexPoints:
        """The direction that is square to the wall where each curve's last end lands."""
        near_end = as_complex(bezier.evaluate(as_pairs(curves), 0.85))
        return directions(self._project_to_walls(near_end) - near_end)

    def _clip_to_inset(self, curves: Cubics) -> Edges:
        crossing, crossing_t, _ = self._inset_sides.find_crossings(_sample(curves, _FLATTENING))
        every = np.arange(len(curves))
        edge = np.concatenate([every, crossing, every])
        t = np.concatenate([np.zeros(len(every)), crossing_t.clip(1e-6, 1 - 1e-6), np.ones(len(every))])
        order = np.lexsort((t, edge))
        edge, t = edge[order], t[order]
        spans = np.flatnonzero((np.diff(edge) == 0) & (np.diff(t) > 0))
        middles = bezier.evaluate(as_pairs(curves[edge[spans]]), (t[spans] + t[spans + 1]) / 2)
        spans = spans[shapely.contains_xy(self.inset, *middles.T)]
        start, stop = t[spans], t[spans + 1]
        parts = as_complex(bezier.portions(as_pairs(curves[edge[spans]]), start, stop))
        return Edges(parts, np.stack([start > 0, stop < 1], axis=1))

    def _extend_to_wall(self, curves: Cubics, flowing: bool) -> Cubics:
        """Each curve drawn anew from its start to the wall beyond its end."""
        start, end = curves[:, 0], curves[:, 3]
        leaving, heading = directions(curves[:, 1] - start), directions(end - curves[:, 2])
        length, to_wall = np.abs(end - start), self._project_to_walls(end) - end
        incidence = (directions(to_wall) / heading).conj()
        sine, cosine = np.maximum(incidence.real, 0.05), np.maximum(np.abs(incidence.imag), 1e-6)
        straight_run = np.minimum(np.abs(to_wall) / sine, self.run_on * self.margin)
        root_depth = np.abs(to_wall) + length * sine
        steep_run = root_depth / math.tan(_LEAST_INCIDENCE) / cosine - length
        foot = self._project_to_walls(end + heading * np.clip(steep_run, -length / 2, straight_run))
        if not flowing:
            return straight(start, foot)
        chord = foot - start
        turn = np.angle(chord / leaving).clip(-_MOST_LEAVING_TURN, _MOST_LEAVING_TURN)
        to_square = np.angle(self._find_wall_normals(straight(start, foot)) / directions(chord))
        arriving = np.clip(turn / 2 + _SQUARING * to_square, -_MOST_ARRIVING_TURN, _MOST_ARRIVING_TURN)
        return hermite(start, chord * np.exp(-1j * turn) / 3, chord * np.exp(1j * arriving) / 3, foot)

    def _draw_straight_to_wall(self, edges: Edges, sources: ComplexPoints) -> Cubics:
        """Straight edges whose landing ends are the points of the walls nearest to `sources`."""
        ends = edges.curves[:, ENDS].copy()
        ends[edges.landing] = self._project_to_walls(sources[edges.landing])
        return straight(*ends.T)

    def _gather_close_ends(self, edges: Edges) -> Edges:
        """Ends that land close together share one junction, unless a slit lies between them."""
        rows, ends = np.nonzero(edges.landing)
        feet = edges.curves[rows, 3 * ends]
        points = shapely.points(as_pairs(feet))
        close = shapely.STRtree(points).query(points, predicate="dwithin", distance=self.margin / 4).T
        near_feet = _sample(edges.curves[rows], np.where(ends, 0.9, 0.1)[:, None])[:, 0]
        close = close[close[:, 0] < close[:, 1]]
        close = close[shapely.contains(self.area, shapely.linestrings(near_feet[close]))]
        shared = feet[label_components(len(feet), close)]
        curves = edges.curves.copy()
        curves[rows, 3 * ends] = shared
        curves[rows, 1 + ends] += shared - feet
        return Edges(curves, edges.landing)

    def _are_clear_of_walls(self, edges: Edges) -> Mask:
        """Which edges stay in the region, and draw away from the wall at 30° or more as they leave it."""
        rows = np.flatnonzero(edges.landing.any(axis=1))
        curves = edges.curves[rows]
        probes = _probe(curves)
        from_ends = np.abs(as_complex(probes)[..., None] - curves[:, None, ENDS])
        from_foot = np.where(edges.landing[rows, None], from_ends, np.inf).min(axis=2)
        clearance = np.minimum(from_foot, 1.5 * self.margin) / 2
        clear: Mask = np.ones(len(edges.curves), bool)
        clear[rows] = (
            ~self.walls.are_within(probes, clearance).any(axis=1)
            & shapely.contains_xy(self.area, *probes[:, len(_PROBES) // 2].T)
            & (np.abs(chords(curves)) > self.margin / 2)
        )
        clear[rows[self.walls.find_crossings(probes).lines]] = False
        return clear


def _find_inset(region: Region, margin: float) -> tuple[shapely.Geometry, Sides]:
    inset = shapely.simplify(region.area, margin / 20).buffer(-margin, quad_segs=4)
    shapely.prepare(inset)
    return inset, Sides.of_area(inset)


def _are_sound(edges: Edges, clear: Mask, unchanged: Sides) -> Mask:
    """Which of the edges that are `clear` of the walls need not give way to another."""
    sound, rows = clear.copy(), np.flatnonzero(clear & edges.landing.any(axis=1))
    sound[rows] = _are_uncrossed(edges.curves[rows], unchanged)
    return sound


def _sample(curves: Cubics, t: Floats) -> Points:
    return bezier.evaluate(as_pairs(curves)[:, None], t)


def _probe(curves: Cubics) -> Points:
    """Points along each curve that stop just short of its ends."""
    gap = _END_GAP / np.maximum(np.abs(chords(curves)), 4 * _END_GAP)[:, None]
    return _sample(curves, _PROBES.clip(gap, 1 - gap))


def _find_stub_pairs(edges: Edges, origins: Indices, longest_stub: float) -> HalfEdges:
    """For each junction of only an edge and a stub: the half-edges that leave it, in that order. No edge is in two."""
    halves = np.flatnonzero((np.bincount(origins)[origins] == 2) & ~edges.landing.ravel())
    pairs = halves[np.argsort(origins[halves], kind="stable")].reshape(-1, 2)
    lengths = np.abs(chords(edges.curves))
    stub_lengths = np.where(edges.landing.ravel()[twin(pairs)], lengths[seam_of(pairs)], np.inf)
    stub_first = stub_lengths[:, 0] < stub_lengths[:, 1]
    pairs = np.where(stub_first[:, None], pairs[:, ::-1], pairs)[stub_lengths.min(axis=1) < longest_stub]
    first_pair_of_edge = np.unique(seam_of(pairs.ravel()), return_index=True)[1] // 2
    return pairs[np.bincount(first_pair_of_edge, minlength=len(pairs)) == 2]


def _index_probes(probes: Points) -> Sides:
    return Sides(Polylines(probes.reshape(-1, 2), len(_PROBES) * np.arange(len(probes) + 1)))


def _are_uncrossed(curves: Cubics, unchanged: Sides) -> Mask:
    """Which of some changed curves may stay: each gives way to any that it crosses which is unchanged or longer."""
    probes, ranks = _probe(curves), np.argsort(np.argsort(np.abs(chords(curves)), kind="stable"))
    asker, _, other = _index_probes(probes).find_crossings(probes)
    giving_way = np.concatenate([asker[ranks[asker] < ranks[other]], unchanged.find_crossings(probes).lines])
    return np.bincount(giving_way, minlength=len(curves)) == 0


def _corners_stay_blunt(curves: Cubics, origins: Indices, halves: HalfEdges, headings: ComplexPoints) -> Mask:
    """For each row of half-edges: whether, given new headings, they keep their distance from those beside them."""
    others = np.flatnonzero(np.isin(origins, origins[halves]))
    beside = (origins[halves][..., None] == origins[others]) & (halves[..., None] != others)
    other_headings = (curves[:, 1:3] - curves[:, ENDS]).ravel()[others]
    angles = np.abs(np.angle(other_headings / headings[..., None]))
    return ~(beside & (angles < SHARPEST_CORNER)).any(axis=(1, 2))

"""Clipping a lattice to a region so that the pieces along the walls are sound.

Edges are cut off a margin short of the walls, so none runs close beside one. Each cut end is then led on to the wall:
straight on if that meets it at a healthy angle, and more steeply if not.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import Seams
from jigsawstudio.styles.common.merging import SHARPEST_CORNER
from jigsawstudio.styles.lattices.lattice import chords, junctions
from jigsawstudio.styles.tabs.shapes import hermite, straight

_HEALTHY = math.radians(55)
_STEPS = np.linspace(0, 1, 7)
_INSIDE = np.array([0, 0.04, 0.15, 0.32, 0.5, 0.68, 0.85, 0.96, 1])
_TRIM = 0.05  # mm


@dataclass(frozen=True, eq=False)
class Edges:
    """Cubics in complex numbers, shape (n, 4), and which of their ends lie on a wall, shape (n, 2)."""

    curves: np.ndarray
    landing: np.ndarray

    def take(self, which: np.ndarray) -> "Edges":
        return Edges(self.curves[which], self.landing[which])

    def divide(self, region: Region) -> Cut:
        """The plain cut. Its inner seams are these edges, in order."""
        return region.divide(Seams.of(Chains.singly(as_pairs(self.curves))), self.landing)

    def divide_safely(self, region: Region) -> tuple["Edges", Cut]:
        """The edges less any that joined a hairline slit from the wrong side, and the cut that those make."""
        cut = self.divide(region)
        astray = self.landing.any(axis=1) & cut.misplaced_seams[cut.seams.inner]
        return self.take(~astray).divide_safely(region) if astray.any() else (self, cut)


def _points(curves: np.ndarray, t: np.ndarray) -> np.ndarray:
    return bezier.evaluate(as_pairs(curves)[:, None], t)


def _trimmed(curves: np.ndarray) -> np.ndarray:
    """Points along each curve that stop just short of its ends."""
    trim = _TRIM / np.maximum(np.abs(chords(curves)), 4 * _TRIM)[:, None]
    return _points(curves, _INSIDE.clip(trim, 1 - trim))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.exp(1j * np.angle(vectors))


class BoundaryClipper:
    """The walls of a region, and the land that is more than `margin` from them."""

    def __init__(self, region: Region, margin: float, run_on: float = math.inf) -> None:
        """A cut end runs straight on for at most `run_on` margins before it turns to the wall."""
        self.area, self.margin, self.run_on = region.area, margin, run_on
        self.walls = region.area.boundary
        self.inland = shapely.simplify(region.area, margin / 20).buffer(-margin, quad_segs=4)
        self.tideline = self.inland.boundary
        shapely.prepare([self.walls, self.inland, self.tideline])

    def nearest(self, points: np.ndarray) -> np.ndarray:
        lines = shapely.shortest_line(self.walls, shapely.points(as_pairs(points)))
        return as_complex(shapely.get_coordinates(lines)[::2])

    def clip(self, curves: np.ndarray, flowing: bool) -> Edges:
        """An edge that cannot be led on goes to the wall nearest its cut end, or nearest its root, or is left out."""
        inland = self._inland_parts(curves)
        landed = inland.curves.copy()
        for end, way in enumerate((slice(None, None, -1), slice(None))):
            rows = np.flatnonzero(inland.landing[:, end])
            landed[rows, way] = self._landed(landed[rows, way], flowing)
        edges = self._gathered(Edges(landed, inland.landing))
        ends = inland.curves[:, ::3]
        sound = self._sound(edges)
        for sources in (ends, np.where(inland.landing[:, ::-1], ends, ends[:, ::-1])):
            if not sound.all():
                edges.curves[~sound] = self._straight_ashore(inland.take(~sound), sources[~sound])
                sound = self._sound(edges)
        return edges.take(sound)

    def _straight_ashore(self, edges: Edges, sources: np.ndarray) -> np.ndarray:
        """Straight edges whose landing ends are the points of the walls nearest to `sources`."""
        ends = edges.curves[:, ::3].copy()
        ends[edges.landing] = self.nearest(sources[edges.landing])
        return straight(*ends.T)

    def _sound(self, edges: Edges) -> np.ndarray:
        sound = self._clear_of_walls(edges)
        sound[sound] = _uncrossed(edges.curves[sound], edges.landing[sound].any(axis=1))
        return sound

    def _inland_parts(self, curves: np.ndarray) -> Edges:
        lines = shapely.linestrings(_points(curves, _STEPS))
        crossing = np.flatnonzero(shapely.intersects(self.tideline, lines))
        spots, owner = shapely.get_coordinates(shapely.intersection(lines[crossing], self.tideline), return_index=True)
        t = shapely.line_locate_point(lines[crossing[owner]], shapely.points(spots), normalized=True)
        every = np.arange(len(curves))
        edge = np.concatenate([every, crossing[owner], every])
        t = np.concatenate([np.zeros(len(every)), t.clip(1e-6, 1 - 1e-6), np.ones(len(every))])
        order = np.lexsort((t, edge))
        edge, t = edge[order], t[order]
        first = np.flatnonzero((np.diff(edge) == 0) & (np.diff(t) > 0))
        middles = bezier.evaluate(as_pairs(curves[edge[first]]), (t[first] + t[first + 1]) / 2)
        first = first[shapely.contains_xy(self.inland, *middles.T)]
        parts = as_complex(bezier.portions(as_pairs(curves[edge[first]]), t[first], t[first + 1]))
        return Edges(parts, np.stack([t[first] > 0, t[first + 1] < 1], axis=1))

    def _landed(self, curves: np.ndarray, flowing: bool) -> np.ndarray:
        """Lead the last end of each curve on to the wall."""
        start, end = curves[:, 0], curves[:, 3]
        leaving, heading = _unit(curves[:, 1] - start), _unit(end - curves[:, 2])
        length, shoreward = np.abs(end - start), self.nearest(end) - end
        incidence = (_unit(shoreward) / heading).conj()
        sine, cosine = np.maximum(incidence.real, 0.05), np.maximum(np.abs(incidence.imag), 1e-6)
        straight_on = np.minimum(np.abs(shoreward) / sine, self.run_on * self.margin)
        steep = (np.abs(shoreward) + length * sine) / math.tan(_HEALTHY) / cosine - length
        foot = self.nearest(end + heading * np.clip(steep, -0.5 * length, straight_on))
        if not flowing:
            return straight(start, foot)
        chord = foot - start
        turn = np.angle(chord / leaving).clip(-0.8, 0.8)
        to_square = np.angle(self._shoreward(straight(start, foot)) / _unit(chord))
        arriving = np.clip(0.5 * turn + 0.35 * to_square, -0.5, 0.5)
        return hermite(start, chord * np.exp(-1j * turn) / 3, chord * np.exp(1j * arriving) / 3, foot)

    def _shoreward(self, curves: np.ndarray) -> np.ndarray:
        """The direction that is square to the wall where each curve's last end lands."""
        inshore = as_complex(bezier.evaluate(as_pairs(curves), 0.85))
        return _unit(self.nearest(inshore) - inshore)

    def _gathered(self, edges: Edges) -> Edges:
        """Ends that land close together share one junction, unless a slit lies between them."""
        rows, ends = np.nonzero(edges.landing)
        feet = edges.curves[rows, 3 * ends]
        spots = shapely.points(as_pairs(feet))
        close = shapely.STRtree(spots).query(spots, predicate="dwithin", distance=self.margin / 4).T
        inshore = _points(edges.curves[rows], np.where(ends, 0.9, 0.1)[:, None])[:, 0]
        close = close[close[:, 0] < close[:, 1]]
        close = close[shapely.contains(self.area, shapely.linestrings(inshore[close]))]
        shared = feet[halfedge.components(len(feet), close)]
        curves = edges.curves.copy()
        curves[rows, 3 * ends] = shared
        curves[rows, 1 + ends] += shared - feet
        return Edges(curves, edges.landing)

    def _clear_of_walls(self, edges: Edges) -> np.ndarray:
        """Which edges stay in the region, and draw away from the wall as they leave it."""
        rows = np.flatnonzero(edges.landing.any(axis=1))
        curves = edges.curves[rows]
        points = _trimmed(curves)
        from_wall = np.where(
            edges.landing[rows, None], np.abs(as_complex(points)[..., None] - curves[:, None, ::3]), np.inf
        )
        needed = 0.5 * np.minimum(from_wall.min(axis=2), 1.5 * self.margin)
        clear: np.ndarray = np.ones(len(edges.curves), bool)
        clear[rows] = (
            ~shapely.dwithin(self.walls, shapely.points(points), needed).any(axis=1)
            & shapely.contains(self.area, shapely.linestrings(points))
            & (np.abs(chords(curves)) > self.margin / 2)
        )
        return clear

    def healed(self, edges: Edges, longest_stub: float, flowing: bool) -> Edges:
        """Where merging has left an edge that only leads on to a stub at a wall, make one edge of the two."""
        ends = junctions(edges.curves)[1].ravel()
        halves = np.flatnonzero((np.bincount(ends)[ends] == 2) & ~edges.landing.ravel())
        pairs = halves[np.argsort(ends[halves], kind="stable")].reshape(-1, 2)
        lengths = np.abs(chords(edges.curves))
        as_stub = np.where(edges.landing.ravel()[pairs ^ 1], lengths[pairs >> 1], np.inf)
        pairs = np.where((as_stub[:, 0] < as_stub[:, 1])[:, None], pairs[:, ::-1], pairs)
        pairs = pairs[as_stub.min(axis=1) < longest_stub]
        first_use = np.unique(pairs.ravel() >> 1, return_index=True)[1]
        pairs = pairs[np.bincount(first_use >> 1, minlength=len(pairs)) == 2]

        outward = np.where((pairs & 1)[..., None] == 0, edges.curves[pairs >> 1], edges.curves[pairs >> 1, ::-1])
        main, stub = outward[:, 0, ::-1], outward[:, 1]
        chord = stub[:, 3] - main[:, 0]
        leaving, arriving = _unit(main[:, 1] - main[:, 0]), _unit(stub[:, 3] - stub[:, 2])
        if not flowing:
            leaving = arriving = _unit(chord)
        joined = hermite(main[:, 0], leaving * np.abs(chord) / 3, arriving * np.abs(chord) / 3, stub[:, 3])
        good = self._clear_of_walls(Edges(joined, edges.landing.ravel()[pairs ^ 1]))
        good &= np.abs(np.angle(chords(stub) / chords(main))) < math.radians(75)
        good &= np.abs(np.angle(self._shoreward(joined) / arriving)) < math.radians(48)
        good &= _corners_stay_blunt(edges.curves, ends, pairs ^ 1, np.stack([leaving, -arriving], axis=1))
        good &= _uncrossed(*_with_joined(edges.curves, pairs, joined))[len(edges.curves) - pairs.size :]

        pairs = pairs[good]
        landing = np.concatenate([np.delete(edges.landing, pairs >> 1, axis=0), edges.landing.ravel()[pairs ^ 1]])
        return Edges(_with_joined(edges.curves, pairs, joined[good])[0], landing)


def _with_joined(curves: np.ndarray, pairs: np.ndarray, joined: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The curves with each pair of half-edges replaced by its joined curve, at the end, and which are new."""
    curves = np.concatenate([np.delete(curves, pairs >> 1, axis=0), joined])
    return curves, np.arange(len(curves)) >= len(curves) - len(joined)


def _uncrossed(curves: np.ndarray, changed: np.ndarray) -> np.ndarray:
    """Which curves may stay: a changed one gives way to any that it crosses which is unchanged or longer."""
    lines, rows = shapely.linestrings(_trimmed(curves)), np.flatnonzero(changed)
    asker, other = shapely.STRtree(lines).query(lines[rows], predicate="intersects")
    rank = np.argsort(np.lexsort((np.abs(chords(curves)), ~changed)))
    return ~np.isin(np.arange(len(curves)), rows[asker[rank[rows[asker]] < rank[other]]])


def _corners_stay_blunt(curves: np.ndarray, ends: np.ndarray, halves: np.ndarray, headings: np.ndarray) -> np.ndarray:
    """For each row of half-edges: whether, given new headings, they keep their distance from those beside them."""
    others = np.flatnonzero(np.isin(ends, ends[halves]))
    beside = (ends[halves][..., None] == ends[others]) & (halves[..., None] != others)
    apart = np.abs(np.angle((curves[:, 1:3] - curves[:, ::3]).ravel()[others] / headings[..., None]))
    return ~(beside & (apart < SHARPEST_CORNER)).any(axis=(1, 2))

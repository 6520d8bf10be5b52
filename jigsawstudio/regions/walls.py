"""From polygons back to curves.

Areas are united and subtracted as fine polygons. Each side of the result is then traced to the curve that it came
from, so that the walls are portions of the very curves that the user drew.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.bezier import Curves
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.region import FLATNESS
from jigsawstudio.readers import areas

_STRAIGHT = -1
_SHORTEST = 0.001
_NOTCH = 0.0075
_CORNER = np.radians(20)


@dataclass(frozen=True, eq=False)
class Shape:
    """`parts` are polygons made from `curves` as flattened to `tolerance`."""

    parts: np.ndarray
    curves: Curves
    tolerance: float

    @cached_property
    def size(self) -> np.ndarray:
        return np.ptp(shapely.total_bounds(self.parts).reshape(2, 2), axis=0)

    def loops(self, scale: float) -> Chains:
        """Closed loops with the material on their left, `scale` times as large, that neither cross nor touch."""
        parts, grid = self.parts, self.tolerance / 2
        for attempt in range(8):
            loops = scale_chains(self._traced(parts, _SHORTEST / scale), scale)
            pinches = _pinches(loops, grid * scale / 4)
            if not len(pinches):
                return loops
            # Rounding to a grid closes cracks and drops hairs of no width. What still touches is parted by a notch.
            area = shapely.multipolygons(parts)
            if attempt:
                notches = shapely.buffer(shapely.points(pinches / scale), _NOTCH * 2**attempt / scale, quad_segs=1)
                area -= shapely.union_all(notches)
            parts = areas.polygons_in(shapely.set_precision(shapely.set_precision(area, grid), 0))
        raise InputError("two lines of the outline run on top of each other: unite or part them")

    def having(self, parts: np.ndarray) -> "Shape":
        return replace(self, parts=parts)

    def _traced(self, parts: np.ndarray, shortest: float) -> Chains:
        contours = shapely.get_rings(shapely.orient_polygons(parts))
        rings = areas.polylines_of(contours[shapely.area(shapely.polygons(contours)) > 100 * shortest**2])
        if not len(rings):
            raise InputError("the drawing's shape is no more than a hairline: draw it wider")
        sides, starts = areas.steps_of(rings), rings.starts - np.arange(len(rings) + 1)
        source, t = self._sources(sides)
        begins = np.ones(len(sides), bool)
        begins[1:] = (source[1:] != source[:-1]) | (source[1:] == _STRAIGHT) | (np.abs(t[1:, 0] - t[:-1, 1]) > 1e-3)
        begins[starts[:-1]] = True
        first = np.flatnonzero(begins)
        last = np.append(first[1:], len(sides)) - 1
        curves = bezier.lines(sides[first, 0], sides[last, 1])
        bent = source[first] != _STRAIGHT
        curves[bent] = bezier.portions(self.curves[source[first[bent]]], t[first[bent], 0], t[last[bent], 1])
        curves[:, 0] = sides[first, 0]

        ring = ragged.owners(starts)[first]
        kept = bezier.norms(np.diff(curves, axis=1)).sum(axis=1) > shortest
        curves, counts = curves[kept], np.bincount(ring[kept])
        starts = ragged.starts_of(counts[counts > 0])
        following = np.arange(1, len(curves) + 1)
        following[starts[1:] - 1] = starts[:-1]
        curves[:, 3] = curves[following, 0]
        return Chains(curves, starts)

    def _sources(self, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each side, the curve that it lies on and the t of its two ends."""
        source, t = np.full(len(sides), _STRAIGHT), np.zeros((len(sides), 2))
        counts = bezier.steps_for(self.curves, self.tolerance)
        bent = np.flatnonzero(counts > 1)
        if not len(bent):
            return source, t
        steps = areas.steps_of(Chains.singly(self.curves[bent]).flatten(self.tolerance))
        starts = ragged.starts_of(counts[bent])
        owner, rank = bent[ragged.owners(starts)], ragged.ranks(starts)

        # Most sides are whole steps, known by their middle. The rest were cut short where shapes cross.
        middles, wanted = (bezier.as_complex(np.sum(ends, axis=1)) for ends in (steps, sides))
        order = np.argsort(middles, kind="stable")
        step = order[np.searchsorted(middles[order], wanted).clip(max=len(order) - 1)]
        step[middles[step] != wanted] = _STRAIGHT
        rest = np.flatnonzero(step == _STRAIGHT)
        if len(rest):
            lines, reach = shapely.linestrings(steps), self.tolerance
            side, near = shapely.STRtree(lines).query(shapely.points(sides[rest].mean(axis=1)), "dwithin", reach)
            on = shapely.dwithin(lines[near, None], shapely.points(sides[rest[side]]), reach).all(axis=1)
            step[rest[side[on]]] = near[on]

        found = step != _STRAIGHT
        step = step[found]
        origin, along = steps[step, :1], steps[step, 1:] - steps[step, :1]
        share = ((sides[found] - origin) * along).sum(axis=2) / np.maximum((along * along).sum(axis=2), 1e-300)
        source[found] = owner[step]
        t[found] = (rank[step, None] + share.clip(0, 1)) / counts[owner[step], None]
        return source, t


def _pinches(loops: Chains, near: float) -> np.ndarray:
    """The points where loops meet each other or themselves, or miss by less than `near`."""
    flat = loops.flatten(FLATNESS)
    lines = shapely.multilinestrings(flat.linestrings())
    if lines.is_simple and shapely.minimum_clearance(lines) > near:
        return np.empty((0, 2))
    ends = areas.steps_of(flat)
    steps, starts = shapely.linestrings(ends), flat.starts - np.arange(len(flat) + 1)
    first, second = shapely.STRtree(steps).query(steps, "dwithin", near)
    first, second = first[first < second], second[first < second]
    loop, along = ragged.owners(starts), np.concatenate([[0], np.cumsum(shapely.length(steps))])
    around = np.diff(along[starts])[loop[first]] - (along[second + 1] - along[first])
    apart = (loop[first] != loop[second]) | (np.minimum(along[second] - along[first + 1], around) > 4 * near)
    return shapely.get_coordinates(shapely.shortest_line(steps[first[apart]], steps[second[apart]]))[::2]


def fit_walls(area: shapely.Geometry, tolerance: float) -> Chains:
    """Curves around an area that was not made from any, such as an offset. Corners and long straights are kept."""
    loops = []
    for ring in shapely.get_rings(shapely.orient_polygons(areas.polygons_in(area))):
        points = shapely.get_coordinates(shapely.simplify(ring, tolerance / 20))[:-1]
        ahead = np.roll(points, -1, axis=0) - points
        heading, lengths = bezier.as_complex(ahead), bezier.norms(ahead)
        long = lengths > 8 * np.median(lengths)
        breaks = np.flatnonzero((np.abs(np.angle(heading / np.roll(heading, 1))) > _CORNER) | long | np.roll(long, 1))
        breaks = breaks if len(breaks) else np.zeros(1, int)
        stops = np.append(breaks[1:], breaks[0] + len(points))
        runs = [points[np.arange(start, stop + 1) % len(points)] for start, stop in zip(breaks, stops, strict=True)]
        loops.append(np.concatenate([_fitted_run(run, tolerance) for run in runs]))
    return Chains.of(loops)


def _fitted_run(points: np.ndarray, tolerance: float) -> Curves:
    if len(points) <= 3:
        return bezier.polyline(points)
    spacing = np.quantile(bezier.norms(np.diff(points, axis=0)), 0.25)
    return fit_lines(Polylines.of([points]).resampled(spacing, least=4), tolerance, longest=512).curves

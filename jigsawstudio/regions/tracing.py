"""From polygons back to the curves that they were flattened from.

Areas are united and subtracted as fine polygons. Each side of the result is then traced to the curve that it came
from, so that the walls are portions of the very curves that the user drew.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.arrays import Curves, Floats, Geometries, Indices, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.polygons import polygons_in, polylines_of, steps_of
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.region import FLATNESS

_STRAIGHT = -1
"""In place of the index of a source: the side is a straight line."""
_SHORTEST_CURVE = 0.001
"""In mm. Shorter ones are left by rounding."""
_SMALLEST_RING = 100
"""In squares of the shortest curve."""
_SAME_PARAMETER = 1e-3
_NOTCH_RADIUS = 0.0075
"""In mm, doubled at each attempt: far less than any kerf."""
_ATTEMPTS = 8


@dataclass(frozen=True, eq=False)
class CurvedArea:
    """`parts` are polygons made from `curves` as flattened to `tolerance`."""

    parts: Geometries
    curves: Curves
    tolerance: float

    @cached_property
    def size(self) -> Floats:
        """The width and height of the box around the parts."""
        return np.ptp(shapely.total_bounds(self.parts).reshape(2, 2), axis=0)

    def with_parts(self, parts: Geometries) -> "CurvedArea":
        return replace(self, parts=parts)

    def trace_loops(self, scale: float) -> Chains:
        """Closed loops with the material on their left, `scale` times as large, that neither cross nor touch."""
        parts, grid = self.parts, self.tolerance / 2
        for attempt in range(_ATTEMPTS):
            loops = scale_chains(self._trace(parts, _SHORTEST_CURVE / scale), scale)
            pinches = _find_pinches(loops, grid * scale / 4)
            if not len(pinches):
                return loops
            # Rounding to a grid closes cracks and drops hairs of no width. What still touches is parted by a notch.
            area = shapely.multipolygons(parts)
            if attempt:
                radius = _NOTCH_RADIUS * 2**attempt / scale
                area -= shapely.union_all(shapely.buffer(shapely.points(pinches / scale), radius, quad_segs=1))
            parts = polygons_in(shapely.set_precision(shapely.set_precision(area, grid), 0))
        raise InputError("two lines of the outline run on top of each other: unite or part them")

    def _trace(self, parts: Geometries, shortest: float) -> Chains:
        rings = shapely.get_rings(shapely.orient_polygons(parts))
        lines = polylines_of(rings[shapely.area(shapely.polygons(rings)) > _SMALLEST_RING * shortest**2])
        if not len(lines):
            raise InputError("the drawing's shape is no more than a hairline: draw it wider")
        sides, ring_starts = steps_of(lines), lines.starts - np.arange(len(lines) + 1)
        source, t = self._find_sources(sides)
        t_start, t_end = t.T

        # Sides that follow each other along one source become one portion of it.
        same_source = (source[1:] == source[:-1]) & (source[1:] != _STRAIGHT)
        carries_on = np.append(False, same_source & (np.abs(t_start[1:] - t_end[:-1]) <= _SAME_PARAMETER))
        carries_on[ring_starts[:-1]] = False
        first = np.flatnonzero(~carries_on)
        last = np.append(first[1:], len(sides)) - 1
        curves = bezier.lines(sides[first, 0], sides[last, 1])
        bent = source[first] != _STRAIGHT
        curves[bent] = bezier.portions(self.curves[source[first[bent]]], t_start[first[bent]], t_end[last[bent]])
        curves[:, 0] = sides[first, 0]

        is_long = bezier.norms(np.diff(curves, axis=1)).sum(axis=1) > shortest
        return _close_loops(curves[is_long], ragged.owners(ring_starts)[first][is_long])

    def _find_sources(self, sides: Floats) -> tuple[Indices, Floats]:
        """For each side, the curve that it lies on or _STRAIGHT, and the t of its two ends on that curve."""
        source, t = np.full(len(sides), _STRAIGHT), np.zeros((len(sides), 2))
        step_counts = bezier.steps_for(self.curves, self.tolerance)
        bent = np.flatnonzero(step_counts > 1)
        if not len(bent):
            return source, t
        steps = steps_of(Chains.of_single_curves(self.curves[bent]).flatten(self.tolerance))
        step_starts = ragged.starts_of(step_counts[bent])
        curve_of_step, rank_of_step = bent[ragged.owners(step_starts)], ragged.ranks(step_starts)

        step = _match_steps(sides, steps, self.tolerance)
        found = step != _STRAIGHT
        step = step[found]
        origin, along = steps[step, :1], steps[step, 1:] - steps[step, :1]
        share = ((sides[found] - origin) * along).sum(axis=2) / np.maximum((along * along).sum(axis=2), 1e-300)
        source[found] = curve_of_step[step]
        t[found] = (rank_of_step[step, None] + share.clip(0, 1)) / step_counts[curve_of_step[step], None]
        return source, t


def _match_steps(sides: Floats, steps: Floats, tolerance: float) -> Indices:
    """The step that each side lies on, or _STRAIGHT. Both have the shape (n, 2, 2)."""
    # Most sides are whole steps, known by their middle. The rest were cut short where shapes cross.
    step_middles, side_middles = (bezier.as_complex(np.sum(ends, axis=1)) for ends in (steps, sides))
    order = np.argsort(step_middles, kind="stable")
    step = order[np.searchsorted(step_middles[order], side_middles).clip(max=len(order) - 1)]
    step[step_middles[step] != side_middles] = _STRAIGHT
    rest = np.flatnonzero(step == _STRAIGHT)
    if len(rest):
        lines = shapely.linestrings(steps)
        side, near = shapely.STRtree(lines).query(shapely.points(sides[rest].mean(axis=1)), "dwithin", tolerance)
        lies_on = shapely.dwithin(lines[near, None], shapely.points(sides[rest[side]]), tolerance).all(axis=1)
        step[rest[side[lies_on]]] = near[lies_on]
    return step


def _close_loops(curves: Curves, loop_of_curve: Indices) -> Chains:
    """Each curve is made to end exactly where the next of its loop starts."""
    counts = np.bincount(loop_of_curve)
    starts = ragged.starts_of(counts[counts > 0])
    following = np.arange(1, len(curves) + 1)
    following[starts[1:] - 1] = starts[:-1]
    curves[:, 3] = curves[following, 0]
    return Chains(curves, starts)


def _find_pinches(loops: Chains, near: float) -> Points:
    """The points where loops meet each other or themselves, or miss by less than `near`."""
    flat = loops.flatten(FLATNESS)
    lines = shapely.multilinestrings(flat.linestrings())
    if lines.is_simple and shapely.minimum_clearance(lines) > near:
        return np.empty((0, 2))
    steps, starts = shapely.linestrings(steps_of(flat)), flat.starts - np.arange(len(flat) + 1)
    first, second = shapely.STRtree(steps).query(steps, "dwithin", near)
    first, second = first[first < second], second[first < second]

    # Steps that are close only because they follow each other on a loop are no pinch.
    loop, along = ragged.owners(starts), np.concatenate([[0], np.cumsum(shapely.length(steps))])
    one_way = along[second] - along[first + 1]
    other_way = np.diff(along[starts])[loop[first]] - (along[second + 1] - along[first])
    is_pinch = (loop[first] != loop[second]) | (np.minimum(one_way, other_way) > 4 * near)
    return shapely.get_coordinates(shapely.shortest_line(steps[first[is_pinch]], steps[second[is_pinch]]))[::2]

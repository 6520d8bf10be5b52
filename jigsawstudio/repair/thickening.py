"""Strengthening weak arms by a smooth warp of the plane, which pushes the two sides of each weak throat apart.

The lines beside an arm give way with it, so the width that it gains is taken from several neighbours and not from one.
"""

from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.analysis.boundaries import FlatSeams
from jigsawstudio.analysis.throats import WeakThroats, list_weak_throats
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Floats, Indices, Mask, Points
from jigsawstudio.geometry.bezier import smoothstep
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.limits import Limits
from jigsawstudio.repair.stretches import find_seams_within, redraw_stretches, take_stretches

_OVERSHOOT = 1.06
"""Of the force asked for. The warp is smoothed, and so falls a little short."""
_REACH = 2.0
"""In throat widths: how far from its end of a throat a push is felt."""
_LONGEST_PUSH = 0.2
"""In throat widths. With its reach, this keeps the warp from folding, so that no lines come to cross."""
_HELD_BACK = 0.6
"""In throat widths. Nearer than this to what must stay still, the warp fades away."""
_POINTS_PER_WIDTH = 5
_FIT_TOLERANCE = 1 / 200
"""In throat widths."""


class _Pushes(NamedTuple):
    """Each end of a weak throat is pushed `distance` mm in the outward unit `direction`."""

    places: Points
    directions: Points
    distances: Floats
    widths: Floats


def thicken_arms(
    cut: Cut, movable: Mask, pieces: Indices, limits: Limits, force: float, keep_out: shapely.Geometry | None
) -> Cut:
    """Widen the throats of `pieces` towards bearing `force`. Only `movable` seams move, and the graph stays the same.

    One call widens a throat by two fifths at most, and may weaken a neighbour. If nothing can move, `cut` comes back.
    """
    force *= _OVERSHOOT
    throats = list_weak_throats(FlatSeams.of(cut, limits.coarse_flatness, pieces), pieces, limits, force)
    if not len(throats.levers):
        return cut
    pushes = _find_pushes(throats, limits, force)
    width, reach = float(np.median(pushes.widths)), _REACH * pushes.widths.max()
    near = find_seams_within(cut, pushes.places, reach + _HELD_BACK * width)
    warp = _Warp(pushes, _collect_still(cut, near[~movable[near]], keep_out, width), _HELD_BACK * width)
    stretches = take_stretches(cut, near[movable[near]], warp.reaches, width / _POINTS_PER_WIDTH)
    if not stretches:
        return cut
    lines = Polylines.of([stretch.points for stretch in stretches])
    moved = lines.points + warp.find_shifts(lines.points)
    if np.array_equal(moved, lines.points):
        return cut
    return redraw_stretches(cut, stretches, Polylines(moved, lines.starts), _FIT_TOLERANCE * width)


def _find_pushes(throats: WeakThroats, limits: Limits, force: float) -> _Pushes:
    across = throats.ends[:, 1] - throats.ends[:, 0]
    wanted = limits.find_least_width(throats.levers, force)
    widths = np.maximum(wanted, limits.neck)
    distances = np.minimum((wanted - bezier.norms(across)) / 2, _LONGEST_PUSH * widths)
    directions = np.stack([-bezier.units(across), bezier.units(across)], axis=1)
    return _Pushes(throats.ends.reshape(-1, 2), directions.reshape(-1, 2), distances.repeat(2), widths.repeat(2))


def _collect_still(cut: Cut, seams: Indices, keep_out: shapely.Geometry | None, width: float) -> list[shapely.Geometry]:
    still = [] if keep_out is None else [keep_out]
    if len(seams):
        still.append(shapely.multilinestrings(cut.chains.take(seams).flatten(_FIT_TOLERANCE * width).linestrings()))
    return still


class _Warp:
    """A displacement for every point of the plane. Seams that meet in a junction therefore still meet."""

    def __init__(self, pushes: _Pushes, still: list[shapely.Geometry], held_back: float) -> None:
        from scipy.spatial import KDTree

        self._pushes, self._still, self._held_back = pushes, still, held_back
        self._tree, self._reach = KDTree(pushes.places), _REACH * pushes.widths.max()

    def reaches(self, points: Points) -> Mask:
        return self._tree.query(points)[0] < self._reach

    def find_shifts(self, points: Points) -> Points:
        """A weighted mean of the pushes near each point, in which the strongest count most (Shepard's method)."""
        from scipy.spatial import KDTree

        places, directions, distances, widths = self._pushes
        # Each junction is worked out once, so that the ends which meet there stay equal to the last bit.
        points, copies = np.unique(points, axis=0, return_inverse=True)
        pairs = KDTree(points).sparse_distance_matrix(self._tree, self._reach, output_type="ndarray")
        point, push = pairs["i"], pairs["j"]
        falloff = (1 - (pairs["v"] / (_REACH * widths[push])) ** 2).clip(min=0) ** 2
        outward = ((points[point] - places[push]) * directions[push]).sum(axis=1) / widths[push]
        felt = distances[push] * falloff * smoothstep(1 + 2 * outward)  # nothing beyond the middle of the throat
        weights = felt**2
        sums = [ragged.sum_by_label(point, weights * felt * axis, len(points)) for axis in directions[push].T]
        shifts = np.stack(sums, axis=1) / (ragged.sum_by_label(point, weights, len(points))[:, None] + 1e-12)
        for shape in self._still:
            clearance = shapely.distance(shape, shapely.points(points)) / self._held_back
            shifts *= smoothstep(clearance - 2 * _FIT_TOLERANCE / _HELD_BACK)[:, None]
        return shifts[copies.ravel()]

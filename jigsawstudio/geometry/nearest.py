"""The nearest point of a cubic, and the nearest of many cubics."""

import numpy as np

from jigsawstudio.geometry.arrays import ComplexPoints, Curves, Floats, Indices, Points
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.geometry.kernel import kernel

_PARTS = 8
"""Each eighth of a curve is searched by itself, since a hairpin passes a point twice."""
_ROUGH_T, _FINE_T = 1e-3, 1e-9
"""How closely t is found for each part, and then for the best of them."""


def find_nearest_curves(curves: Curves, points: Points) -> tuple[Indices, Floats, Floats]:
    """For each point: the nearest curve, the first if several are; its t there; and the distance."""
    # Neighbours in a chain lie together, so one box round each run of curves rules most of them out.
    run = max(1, int(np.sqrt(len(curves))))
    nearest, t, squares = _search_runs(np.array(as_complex(curves)), np.array(as_complex(points)), run)
    return nearest, t, np.sqrt(squares)


def find_closest_t(curves: Curves, points: Points) -> Floats:
    """For each curve, the t at which it comes nearest to its point."""
    return _search_each(np.array(as_complex(curves)), np.array(as_complex(points)))


@kernel
def _search_each(curves: ComplexPoints, points: ComplexPoints) -> Floats:
    found = np.empty(len(curves))
    for index in range(len(curves)):
        found[index] = _search_curve(curves[index], points[index])
    return found


@kernel
def _search_runs(curves: ComplexPoints, points: ComplexPoints, run: int) -> tuple[Indices, Floats, Floats]:
    boxes, run_boxes = _box_runs(curves, 1), _box_runs(curves, run)
    nearest, ts, squares = np.zeros(len(points), np.int64), np.zeros(len(points)), np.full(len(points), np.inf)
    gaps = np.empty(len(run_boxes))
    for index in range(len(points)):
        point, first = points[index], 0
        # Any point of any curve bounds the distance. Those of the run with the nearest box do so closely.
        for near in range(len(gaps)):
            gaps[near] = _square_gap(run_boxes[near], point)
            first = near if gaps[near] < gaps[first] else first
        bound = np.inf
        for curve in range(first * run, min((first + 1) * run, len(curves))):
            bound = min(bound, _square_miss(curves[curve], 0.5, point))
        for near in range(len(gaps)):
            if gaps[near] > bound:
                continue
            for curve in range(near * run, min((near + 1) * run, len(curves))):
                if _square_gap(boxes[curve], point) <= bound:
                    t = _search_curve(curves[curve], point)
                    square = _square_miss(curves[curve], t, point)
                    if square < squares[index]:
                        nearest[index], ts[index], squares[index] = curve, t, square
                        bound = min(bound, square)
    return nearest, ts, squares


@kernel
def _box_runs(curves: ComplexPoints, run: int) -> Floats:
    """The box round the control points of each run of curves, a hair larger so that rounding excludes nothing."""
    boxes = np.empty((-(-len(curves) // run), 4))
    for index in range(len(boxes)):
        left, top, right, bottom = np.inf, np.inf, -np.inf, -np.inf
        for control in range(4 * index * run, 4 * min((index + 1) * run, len(curves))):
            z = curves[control // 4, control % 4]
            left, top, right, bottom = min(left, z.real), min(top, z.imag), max(right, z.real), max(bottom, z.imag)
        boxes[index, 0], boxes[index, 1] = left - 1e-9, top - 1e-9
        boxes[index, 2], boxes[index, 3] = right + 1e-9, bottom + 1e-9
    return boxes


@kernel
def _square_gap(box: Floats, point: complex) -> float:
    across = max(box[0] - point.real, 0.0, point.real - box[2])
    down = max(box[1] - point.imag, 0.0, point.imag - box[3])
    return across * across + down * down


@kernel
def _square_miss(z: ComplexPoints, t: float, point: complex) -> float:
    s = 1 - t
    a, b, c, d = s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t
    across = a * z[0].real + b * z[1].real + c * z[2].real + d * z[3].real - point.real
    down = a * z[0].imag + b * z[1].imag + c * z[2].imag + d * z[3].imag - point.imag
    return across * across + down * down


@kernel
def _search_curve(z: ComplexPoints, point: complex) -> float:
    best, least = 0.0, np.inf
    for part in range(_PARTS):
        t, square = _narrow_bracket(z, point, (part + 0.5) / _PARTS, 0.5 / _PARTS, _ROUGH_T)
        if square < least:
            best, least = t, square
    return _narrow_bracket(z, point, best, 2 * _ROUGH_T, _FINE_T)[0]


@kernel
def _narrow_bracket(z: ComplexPoints, point: complex, t: float, reach: float, accuracy: float) -> tuple[float, float]:
    """Pattern search from `t`, which halves its step when neither way is better. Returns t and the squared distance."""
    least = _square_miss(z, t, point)
    while reach > accuracy:
        before, after = max(t - reach, 0.0), min(t + reach, 1.0)
        at_before, at_after = _square_miss(z, before, point), _square_miss(z, after, point)
        if at_before < min(least, at_after):
            t, least = before, at_before
        elif at_after < least:
            t, least = after, at_after
        else:
            reach /= 2
    return t, least

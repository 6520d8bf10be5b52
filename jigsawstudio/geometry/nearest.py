"""The nearest point of a cubic, and the nearest of many cubics."""

import math

import numpy as np

from jigsawstudio.geometry.arrays import ComplexPoints, Curves, Floats, Indices, Points, Starts
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.geometry.inline import measure_length
from jigsawstudio.geometry.kernel import kernel

Cubic = tuple[complex, complex, complex, complex]

_PARTS = 8
"""Each eighth of a bent curve is searched by itself, since a hairpin passes a point twice."""
_NEARLY_STRAIGHT = 0.05
"""In chords. A curve with no more bulge passes no near point twice."""
_ROUGH_T, _FINE_T = 1e-3, 1e-9
"""How closely t is found for each part, and then for the best of them."""
_ROUNDING = 1e-9


class CurveIndex:
    """Neighbours in a chain lie together, so one circle round each run of curves rules most of them out."""

    def __init__(self, curves: Curves) -> None:
        self._controls = controls = as_complex(curves)
        starts = _divide_into_runs(controls)
        centres = (controls[starts[:-1], 0] + controls[starts[1:] - 1, 3]) / 2
        reaches = np.abs(controls - centres.repeat(np.diff(starts))[:, None]).ravel()
        self._bounds = _measure_bulges(controls), centres, np.maximum.reduceat(reaches, 4 * starts[:-1]), starts

    def find_nearest(self, points: Points) -> tuple[Indices, Floats, Floats]:
        """For each point: the nearest curve, the first if several are; its t there; and the distance."""
        return _search_runs(np.array(self._controls), *self._bounds, np.array(as_complex(points)))


def find_closest_t(curves: Curves, points: Points) -> Floats:
    """For each curve, the t at which it comes nearest to its point."""
    return _search_each(np.array(as_complex(curves)), np.array(as_complex(points)))


def _divide_into_runs(controls: ComplexPoints) -> Starts:
    """No run goes on from one chain into another, which may lie far off."""
    begins_run = np.append(controls[:, 0] != np.roll(controls[:, 3], 1), True)
    begins_run[:: max(1, math.isqrt(len(controls)) // 2)] = True
    return np.flatnonzero(begins_run)


def _measure_bulges(controls: ComplexPoints) -> Floats:
    """A bound on how far each curve strays from its chord: three quarters of how far a handle does."""
    start, leaving, arriving, end = controls.T
    return np.maximum(np.abs(3 * leaving - 2 * start - end), np.abs(3 * arriving - start - 2 * end)) / 4 + _ROUNDING


@kernel
def _search_each(curves: ComplexPoints, points: ComplexPoints) -> Floats:
    found = np.empty(len(curves))
    for row in range(len(curves)):
        cubic = curves[row, 0], curves[row, 1], curves[row, 2], curves[row, 3]
        found[row] = _search_curve(cubic, points[row], _PARTS)[0]
    return found


@kernel
def _search_runs(
    curves: ComplexPoints, bulges: Floats, centres: ComplexPoints, radii: Floats, starts: Starts, points: ComplexPoints
) -> tuple[Indices, Floats, Floats]:
    nearest, ts, distances = np.zeros(len(points), np.int64), np.zeros(len(points)), np.full(len(points), np.inf)
    gaps, candidates, lower_bounds = np.empty(len(centres)), np.empty(len(curves), np.int64), np.empty(len(curves))
    for index in range(len(points)):
        point, upper_bound, count = points[index], np.inf, 0
        for near in range(len(centres)):
            to_centre = measure_length(point - centres[near])
            gaps[near], upper_bound = to_centre - radii[near], min(upper_bound, to_centre + radii[near] + _ROUNDING)
        for near in range(len(centres)):
            if gaps[near] <= upper_bound:
                for curve in range(starts[near], starts[near + 1]):
                    to_chord = _measure_to_chord(curves[curve, 0], curves[curve, 3], point)
                    upper_bound = min(upper_bound, to_chord + bulges[curve])
                    if to_chord - bulges[curve] <= upper_bound:
                        candidates[count], lower_bounds[count] = curve, to_chord - bulges[curve]
                        count += 1
        for rank in range(count):
            if lower_bounds[rank] <= upper_bound:
                curve = candidates[rank]
                cubic = curves[curve, 0], curves[curve, 1], curves[curve, 2], curves[curve, 3]
                is_straight = bulges[curve] < _NEARLY_STRAIGHT * measure_length(cubic[3] - cubic[0])
                t, square = _search_curve(cubic, point, 1 if is_straight else _PARTS)
                if math.sqrt(square) < distances[index]:
                    nearest[index], ts[index], distances[index] = curve, t, math.sqrt(square)
                    upper_bound = min(upper_bound, distances[index])
    return nearest, ts, distances


@kernel
def _measure_to_chord(start: complex, end: complex, point: complex) -> float:
    chord, offset = end - start, point - start
    along = (chord.real * offset.real + chord.imag * offset.imag) / (chord.real**2 + chord.imag**2 + 1e-300)
    return measure_length(offset - min(max(along, 0.0), 1.0) * chord)


@kernel
def _square_miss(z: Cubic, t: float, point: complex) -> float:
    s = 1 - t
    a, b, c, d = s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t
    across = a * z[0].real + b * z[1].real + c * z[2].real + d * z[3].real - point.real
    down = a * z[0].imag + b * z[1].imag + c * z[2].imag + d * z[3].imag - point.imag
    return across * across + down * down


@kernel
def _search_curve(z: Cubic, point: complex, parts: int) -> tuple[float, float]:
    best, least = 0.0, np.inf
    for part in range(parts):
        t, square = _narrow_bracket(z, point, (part + 0.5) / parts, 0.5 / parts, _ROUGH_T)
        if square < least:
            best, least = t, square
    return _narrow_bracket(z, point, best, 2 * _ROUGH_T, _FINE_T)


@kernel
def _narrow_bracket(z: Cubic, point: complex, t: float, reach: float, accuracy: float) -> tuple[float, float]:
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

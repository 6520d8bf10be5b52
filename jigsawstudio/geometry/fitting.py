"""Smooth cubics through points, by Hermite interpolation between knots that are added where the error asks."""

import numpy as np

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import (
    ComplexPoints,
    Curves,
    Floats,
    Indices,
    Points,
    Starts,
)
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Chains, Polylines

_SLIDE_WEIGHT = 0.25
"""An error along the line changes its shape less than one across it, and counts for this much."""
_HAIRPIN = np.radians(120)
_LONGEST_HANDLE = 0.7
"""Of the chord. That of a half circle is two thirds."""


def fit_lines(lines: Polylines, tolerance: float, longest: int = 4) -> Chains:
    """Tangent-continuous cubics with each line's exact ends, within `tolerance` of all its points.

    The points should be about evenly spaced. A cubic spans at most `longest` steps, and is halved until it fits.
    """
    points = as_complex(lines.points)
    slopes = _estimate_slopes(points, lines.starts)

    # The first knots divide each line evenly.
    steps = np.diff(lines.starts) - 1
    spans = (steps + longest - 1) // longest
    starts = ragged.starts_of(spans + 1)
    line = ragged.owners(starts)
    is_knot = np.zeros(len(points), bool)
    is_knot[lines.starts[line] + ragged.ranks(starts) * steps[line] // spans[line]] = True
    is_last = np.zeros(len(points), bool)
    is_last[lines.starts[1:] - 1] = True

    knots = np.flatnonzero(is_knot)
    begins_span = ~is_last[knots[:-1]]
    first, last = knots[:-1][begins_span], knots[1:][begins_span]
    done_first, done_curves = [], []
    while len(first):
        curves, error = _fit_spans(points, slopes, first, last)
        good = error <= tolerance
        done_first.append(first[good])
        done_curves.append(curves[good])
        middle = (first + last)[~good] // 2
        first, last = np.concatenate([first[~good], middle]), np.concatenate([middle, last[~good]])
    first = np.concatenate(done_first)
    order = np.argsort(first, kind="stable")
    fitted = np.concatenate(done_curves).take(order, axis=0)
    return Chains(as_pairs(fitted), np.searchsorted(first[order], lines.starts))


def fit_curves(points: Points, tolerance: float) -> Curves:
    """`fit_lines` for one line of any spacing."""
    line = Polylines.of([np.asarray(points, float)])
    spacing = max(float(np.median(bezier.norms(np.diff(line.points, axis=0)))), 4 * tolerance)
    return fit_lines(line.resample(spacing), tolerance, longest=32).curves


def _estimate_slopes(points: ComplexPoints, starts: Starts) -> ComplexPoints:
    """The velocity at each point, in distance per step. A closed line is smooth across its start."""
    first, last = starts[:-1], starts[1:] - 1
    slopes = np.gradient(points)
    slopes[first], slopes[last] = points[first + 1] - points[first], points[last] - points[last - 1]
    closed = points[first] == points[last]
    slopes[first[closed]] = slopes[last[closed]] = (slopes[first[closed]] + slopes[last[closed]]) / 2
    # Central differences cut corners; taking off a sixth of the third difference gives round ends their due.
    correction = np.zeros_like(slopes)
    correction[1:-1] = np.diff(slopes, 2) / 6
    correction[first] = correction[last] = 0
    return slopes - correction


def _fit_spans(
    points: ComplexPoints, slopes: ComplexPoints, first: Indices, last: Indices
) -> tuple[ComplexPoints, Floats]:
    """Each span's cubic, with the handle lengths of a circular arc, and its worst distance from the points."""
    a, b = points[first], points[last]
    steps = last - first
    turn = np.abs(np.angle(slopes[last] * slopes[first].conj()))
    stretch = steps / 3 * (1 + turn**2 / 48)  # the series of an arc's handle, 4/3 tan(turn / 4), over its length
    leaving, arriving = stretch * slopes[first], stretch * slopes[last]
    if (is_hairpin := (turn > _HAIRPIN) & (a != b)).any():  # long handles would cross there, and make a loop
        for handles in (leaving, arriving):
            room = _LONGEST_HANDLE * np.abs(b - a)[is_hairpin]
            handles[is_hairpin] *= room / np.maximum(np.abs(handles[is_hairpin]), room)
    curves = np.stack([a, a + leaving, b - arriving, b], axis=1)

    starts = ragged.starts_of(steps - 1)
    span, rank = ragged.owners(starts), ragged.ranks(starts) + 1
    at = first[span] + rank
    miss = as_complex(bezier.evaluate(as_pairs(curves.take(span, axis=0)), rank / steps[span]))
    miss -= points[at]
    across = np.abs((miss * slopes[at].conj()).imag) / np.maximum(np.abs(slopes[at]), 1e-12)
    error = np.zeros(len(first))
    np.maximum.at(error, span, np.maximum(across, _SLIDE_WEIGHT * np.abs(miss)))
    return curves, error

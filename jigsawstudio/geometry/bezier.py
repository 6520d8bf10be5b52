"""Cubic Béziers in arrays of shape (n, 4, 2). A chain is such an array in which each starts where the last ended.

"Left" and "positive area" are meant as in mathematics and shapely, whichever way y is drawn.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import (
    Box,
    ComplexPoints,
    Curves,
    Floats,
    Indices,
    Points,
)

NO_CURVES: Curves = np.empty((0, 4, 2))
BATCH = 2048
"""So many curves stay in the processor's cache while they are worked on."""
_GAUSS_T, _GAUSS_WEIGHT = np.polynomial.legendre.leggauss(7)
"""Gauss-Legendre quadrature over -1 to 1, which is exact for polynomials up to degree 13."""
_GAUSS_VELOCITY = 0.75 * np.stack([(1 - _GAUSS_T) ** 2, 2 * (1 - _GAUSS_T**2), (1 + _GAUSS_T) ** 2], axis=1)
"""From the three legs of a cubic's control polygon to its velocity at each of those points."""
_MOMENT_WEIGHTS = (
    np.array([[105, 45, 15, 3], [30, 30, 18, 6], [5, 9, 9, 5], [15, 27, 27, 15], [6, 18, 30, 30], [3, 15, 45, 105]])
    / 840
)
"""For Bernstein polynomials B, the integral of (Bi Bj' − Bj Bi') Bk / 3: a row for each i < j, a column for each k."""


def norms(vectors: Points) -> Floats:
    """The length of each vector."""
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


def units(vectors: Points) -> Points:
    """Each vector at length 1. A zero vector stays zero."""
    return vectors / np.maximum(norms(vectors), 1e-300)[..., None]


def cross(a: Points, b: Points) -> Floats:
    """The cross product: positive where `b` points to the left of `a`."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def to_left(vectors: Points) -> Points:
    """Each vector turned a quarter to the left."""
    return np.stack([-vectors[..., 1], vectors[..., 0]], axis=-1)


def lines(starts: ArrayLike, ends: ArrayLike) -> Curves:
    """One straight cubic from each start to its end."""
    a, b = np.asarray(starts, float).reshape(-1, 2), np.asarray(ends, float).reshape(-1, 2)
    return np.stack([a, a + (b - a) / 3, b - (b - a) / 3, b], axis=1)


def polyline(points: ArrayLike) -> Curves:
    """A chain of straight cubics through the points."""
    corners = np.asarray(points, float)
    return lines(corners[:-1], corners[1:])


def arc(centre: ArrayLike, radius: float, start: float, sweep: float) -> Curves:
    """A circular arc as cubics of at most 45°. Angles are in radians; a full turn closes exactly."""
    count = max(1, math.ceil(abs(sweep) / (math.pi / 4) - 1e-9))
    angles = start + np.linspace(0, sweep, count + 1)
    spokes = radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    if math.isclose(abs(sweep), math.tau):
        spokes[-1] = spokes[0]
    points = np.asarray(centre, float) + spokes
    handles = to_left(spokes) * (4 / 3 * math.tan(sweep / count / 4))
    return np.stack([points[:-1], points[:-1] + handles[:-1], points[1:] - handles[1:], points[1:]], axis=1)


def reverse(chain: Curves) -> Curves:
    """The chain from its end to its start, as a view."""
    return chain[::-1, ::-1]


def is_closed(chain: Curves) -> bool:
    """Whether the chain ends exactly where it starts."""
    return bool((chain[0, 0] == chain[-1, 3]).all())


def as_complex(points: Points) -> ComplexPoints:
    """Points as complex numbers, which numpy combines several times faster than pairs. It may share their memory."""
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


def as_pairs(points: ComplexPoints) -> Points:
    """The inverse of `as_complex`."""
    return np.ascontiguousarray(points[..., None], complex).view(float)


def evaluate(curves: Curves, t: ArrayLike) -> Points:
    """The point of each curve at its `t`; exactly the end points at 0 and 1."""
    z, t = as_complex(curves), np.asarray(t, float)
    s = 1 - t
    return as_pairs(s * s * (s * z[..., 0] + 3 * t * z[..., 1]) + t * t * (3 * s * z[..., 2] + t * z[..., 3]))


def derivative(curves: Curves, t: ArrayLike) -> Points:
    """The velocity of each curve at its `t`."""
    d, t = np.diff(as_complex(curves), axis=-1), np.asarray(t, float)
    s = 1 - t
    return as_pairs(3 * (s * s * d[..., 0] + 2 * s * t * d[..., 1] + t * t * d[..., 2]))


def portions(curves: Curves, start: ArrayLike, stop: ArrayLike) -> Curves:
    """The exact part of each curve between two values of t."""
    third = ((np.asarray(stop, float) - np.asarray(start, float)) / 3)[..., None]
    a, b = evaluate(curves, start), evaluate(curves, stop)
    return np.stack([a, a + third * derivative(curves, start), b - third * derivative(curves, stop), b], axis=-2)


def point_at(chain: Curves, parameters: ArrayLike) -> Points:
    """The chain's point at each parameter, which is the index of a curve plus its t."""
    index = np.minimum(np.asarray(parameters).astype(int), len(chain) - 1)
    return evaluate(chain[index], np.asarray(parameters) - index)


def between(chain: Curves, start: float, stop: float) -> Curves:
    """The part of a chain between two parameters. Whole curves are kept bit for bit."""
    index = np.arange(int(start), math.ceil(stop) if stop > start else 0)
    first, last = np.maximum(start - index, 0), np.minimum(stop - index, 1)
    part = chain[index]
    partial = (first > 0) | (last < 1)
    part[partial] = portions(part[partial], first[partial], last[partial])
    return part


def swept_moments(curves: Curves) -> Points:
    """Each curve's exact share of the first moment of area of a closed chain: its centroid times its area."""
    a, b, c, d = as_complex(curves).T
    crosses = np.stack([(p.conj() * q).imag for p, q in ((a, b), (a, c), (a, d), (b, c), (b, d), (c, d))], axis=1)
    return as_pairs(((crosses @ _MOMENT_WEIGHTS) * as_complex(curves)).sum(axis=1))


def lengths(curves: Curves) -> Floats:
    """Each curve's length, by Gauss quadrature: within 0.1% unless it has a cusp."""
    found = np.empty(len(curves))
    for first in range(0, len(curves), BATCH):
        x, y = _GAUSS_VELOCITY @ np.diff(curves[first : first + BATCH].transpose(2, 1, 0), axis=1)
        found[first : first + BATCH] = _GAUSS_WEIGHT @ np.sqrt(x * x + y * y) / 2
    return found


def swept_areas(curves: Curves) -> Floats:
    """Each curve's exact share of the signed area of a closed chain."""
    a, b, c, d = curves.transpose(1, 0, 2)
    return (cross(a, 6 * b + 3 * c + d) + 3 * cross(b, c + d) + 6 * cross(c, d)) / 20


def steps_for(curves: Curves, tolerance: float) -> Indices:
    """How many even steps in t keep a polyline within `tolerance` of each curve (Wang's bound)."""
    z = as_complex(curves)
    legs = z[:, 1:] - z[:, :-1]
    bends = norms(as_pairs(legs[:, 1:] - legs[:, :-1]))
    steps = np.ceil(np.sqrt(np.maximum(bends[:, 0], bends[:, 1]) * (0.75 / tolerance)))
    return np.maximum(steps, 1).astype(np.int64)


def sample_evenly(curves: Curves, steps: Indices, counts: Indices) -> Points:
    """The first `counts` points of each curve in so many even `steps` of t, by Horner's rule."""
    a, b, c, d = as_complex(curves).T
    t = (ragged.ranks(ragged.starts_of(counts)) / steps.repeat(counts)).astype(complex)
    points = (d - a + 3 * (b - c)).repeat(counts)
    for coefficient in (3 * (a - b + c - b), 3 * (b - a), a):
        points *= t
        points += coefficient.repeat(counts)
    return as_pairs(points)


def flatten(chain: Curves, tolerance: float) -> Points:
    """A polyline within `tolerance` of the chain, with both its ends."""
    steps = steps_for(chain, tolerance)
    return np.concatenate([sample_evenly(chain, steps, steps), chain[-1:, 3]])


def bounds(curves: Curves) -> Box:
    """The exact box around the curves: left, top, right, bottom."""
    ends = curves[:, ::3]
    low = np.array([ends[..., 0].min(), ends[..., 1].min()])
    high = np.array([ends[..., 0].max(), ends[..., 1].max()])
    # Only a curve with a handle beyond the box of the ends can bulge out of it. Each has eight coordinates.
    bulging = curves[np.flatnonzero((curves < low) | (curves > high)) // 8]
    # It turns where its derivative, a t² + 2 b t + c, is zero. This form of the roots loses no precision.
    d = np.diff(bulging, axis=1)
    a, b, c = d[:, 0] - 2 * d[:, 1] + d[:, 2], d[:, 1] - d[:, 0], d[:, 0]
    with np.errstate(all="ignore"):
        q = -(b + np.copysign(np.sqrt(b * b - a * c), b))
        turns = np.nan_to_num(np.concatenate([q / a, c / q], axis=1)).clip(0, 1)
    points = np.concatenate([evaluate(bulging[:, None], turns).reshape(-1, 2), [low, high]])
    return (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def smoothstep(t: Floats) -> Floats:
    """The cubic that eases from 0 at t = 0 to 1 at t = 1, and stays level beyond."""
    t = t.clip(0, 1)
    return t * t * (3 - 2 * t)

"""The strokes that our own figures are drawn with: splines through points, and tapered limbs."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.regions.whimsies.cuttable import find_largest_shell

_STEPS = np.linspace(0, 1, 8, endpoint=False)
"""Where each span of a spline is sampled."""

_HANDLE = 0.35
"""In chords: between the third of a straight line and the 0.39 of a quarter circle."""


def draw_spline(points: ArrayLike, corners: Sequence[int] = (), closed: bool = False) -> Curves:
    """Cubics through the points, smooth except at the indices in `corners`.

    The tangent at a point bisects its two chords, and handles are about a third of their chord, so no span overshoots.
    """
    knots = np.asarray(points, float)
    before, after = knots - np.roll(knots, 1, axis=0), np.roll(knots, -1, axis=0) - knots
    tangents = bezier.units(bezier.units(before) + bezier.units(after))
    is_corner = np.isin(np.arange(len(knots)), [*corners, *(() if closed else (0, len(knots) - 1))])
    next_tangents, next_is_corner = np.roll(tangents, -1, axis=0), np.roll(is_corner, -1)
    chords = bezier.units(after)

    def mirror_in_chord(directions: Points) -> Points:
        return 2 * (directions * chords).sum(axis=1, keepdims=True) * chords - directions

    # A span with one corner is a circular arc, and one with two is straight.
    is_straight = (is_corner & next_is_corner)[:, None]
    leaving = np.where(is_straight, chords, np.where(is_corner[:, None], mirror_in_chord(next_tangents), tangents))
    arriving = np.where(
        is_straight, chords, np.where(next_is_corner[:, None], mirror_in_chord(tangents), next_tangents)
    )
    reach = bezier.norms(after)[:, None] * _HANDLE
    curves = np.stack([knots, knots + reach * leaving, knots + after - reach * arriving, knots + after], axis=1)
    curves[:, 3] = np.roll(knots, -1, axis=0)
    return curves if closed else curves[:-1]


def draw_patch(points: ArrayLike, corners: Sequence[int] = ()) -> shapely.Geometry:
    """The area inside a closed spline."""
    ring = _sample(draw_spline(points, corners, closed=True))
    return shapely.make_valid(shapely.Polygon(ring), method="structure")


def draw_limb(joints: ArrayLike, corners: Sequence[int] = ()) -> shapely.Geometry:
    """What a disc sweeps along a spline. Each joint is x, y and the disc's radius there; one joint gives a disc."""
    table = np.asarray(joints, float)
    if len(table) == 1:
        return shapely.Point(table[0, :2]).buffer(table[0, 2], quad_segs=16)
    centres = _sample(draw_spline(table[:, :2], corners))
    radii = np.interp(np.linspace(0, len(table) - 1, len(centres)), np.arange(len(table)), table[:, 2])
    circle = bezier.as_pairs(np.exp(2j * np.pi * np.arange(32) / 32))
    discs = centres[:, None] + radii[:, None, None] * circle
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(np.concatenate([discs[:-1], discs[1:]], axis=1))))


def unite_strokes(strokes: Iterable[shapely.Geometry], fillet: float) -> shapely.Polygon:
    """The largest part of their union, without holes, and with its inner corners rounded to the radius `fillet`."""
    return find_largest_shell(shapely.union_all(list(strokes)).buffer(fillet).buffer(-fillet))


def _sample(curves: Curves) -> Points:
    points = bezier.evaluate(np.repeat(curves, len(_STEPS), axis=0), np.tile(_STEPS, len(curves)))
    return np.concatenate([points, curves[-1:, 3]])

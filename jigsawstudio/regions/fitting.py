"""Curves around an area that was not made from any, such as an offset."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.geometry.polygons import polygons_in

_CORNER = np.radians(20)
"""A sharper turn between two sides is kept as a corner."""
_LONG_SIDE = 8
"""A side this many times as long as the median is a straight line, and no part of a curve."""
_SIMPLIFY_SHARE = 1 / 20
"""Of the tolerance."""


def fit_walls(area: shapely.Geometry, tolerance: float) -> Chains:
    """Loops within `tolerance` of the area's edge, with the area on their left. Corners and long straights are kept."""
    rings = shapely.get_rings(shapely.orient_polygons(polygons_in(area)))
    corners = (shapely.get_coordinates(shapely.simplify(ring, _SIMPLIFY_SHARE * tolerance))[:-1] for ring in rings)
    return Chains.of([np.concatenate([_fit_run(run, tolerance) for run in _split_ring(ring)]) for ring in corners])


def _split_ring(points: Points) -> list[Points]:
    """The smooth runs of a ring, each with both its ends."""
    sides = np.roll(points, -1, axis=0) - points
    headings, lengths = bezier.as_complex(sides), bezier.norms(sides)
    is_corner = np.abs(np.angle(headings / np.roll(headings, 1))) > _CORNER
    is_long = lengths > _LONG_SIDE * np.median(lengths)
    starts = np.flatnonzero(is_corner | is_long | np.roll(is_long, 1)).tolist() or [0]
    stops = [*starts[1:], starts[0] + len(points)]
    return [points[np.arange(start, stop + 1) % len(points)] for start, stop in zip(starts, stops, strict=True)]


def _fit_run(points: Points, tolerance: float) -> Curves:
    if len(points) <= 3:
        return bezier.polyline(points)
    spacing = np.quantile(bezier.norms(np.diff(points, axis=0)), 0.25)
    return fit_lines(Polylines.of([points]).resample(spacing, least=4), tolerance, longest=512).curves

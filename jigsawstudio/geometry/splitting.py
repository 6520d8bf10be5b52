"""Splitting cubics where they cross lines, and keeping the portions that lie in an area."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Curves, Geometries, Indices, Parameters
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.nearest import find_closest_t

OUTSIDE = -1


def divide_among(paths: Chains, polygons: Geometries, flatness: float) -> tuple[Chains, Indices]:
    """The paths, broken where they pass from one polygon to another, and the polygon of each part, or OUTSIDE.

    Order and direction are kept. A path along a polygon's boundary lies in it, though both are flattened.
    """
    curves, starts = split_curves(paths.curves, _find_crossings(paths.curves, shapely.boundary(polygons), flatness))
    middles = shapely.points(bezier.evaluate(curves, 0.5))
    curve, polygon = shapely.STRtree(polygons).query_nearest(middles, 4 * flatness, all_matches=False)
    polygon_of_curve = np.full(len(curves), OUTSIDE)
    polygon_of_curve[curve] = polygon

    begins_path = np.isin(starts, paths.starts)
    enters_polygon = np.append(True, polygon_of_curve[1:] != polygon_of_curve[:-1])
    firsts = np.flatnonzero(begins_path | enters_polygon)
    return Chains(curves, np.append(firsts, len(curves))), polygon_of_curve[firsts]


def _find_crossings(curves: Curves, boundaries: Geometries, flatness: float) -> Parameters:
    """Where the curves meet any of the shapely lines `boundaries`."""
    steps = bezier.steps_for(curves, flatness)
    starts = ragged.starts_of(steps)
    curve, step = ragged.owners(starts), ragged.ranks(starts)
    tails = bezier.evaluate(curves[curve], step / steps[curve])
    heads = bezier.evaluate(curves[curve], (step + 1) / steps[curve])
    chords = shapely.linestrings(np.stack([tails, heads], axis=1))

    boundary, crossing = shapely.STRtree(chords).query(boundaries, "intersects")
    points, pair = shapely.get_coordinates(
        shapely.intersection(chords[crossing], boundaries[boundary]), return_index=True
    )
    crossed = curve[crossing[pair]]
    # Two polygons give each crossing of their shared boundary, and rounding makes the two one.
    return np.unique(np.round(crossed + find_closest_t(curves[crossed], points), 6)) if len(points) else np.empty(0)


def split_curves(curves: Curves, places: Parameters) -> tuple[Curves, Parameters]:
    """The curves split at `places`, and the place at which each portion starts. Whole curves are kept bit for bit."""
    stops = np.union1d(places, np.arange(len(curves) + 1))
    starts, ends = stops[:-1], stops[1:]
    index = starts.astype(np.int64)
    portions = curves[index]
    partial = ends - starts < 1
    portions[partial] = bezier.portions(portions[partial], (starts - index)[partial], (ends - index)[partial])
    return portions, starts

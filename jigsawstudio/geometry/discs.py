"""Where a disc fits in a polygon, by an inward offset (erosion)."""

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Geometries, Mask

RADIUS_SHARE = 0.496
"""The radius tried, of the diameter: a hair under a half, so that a passage of exactly that width lets the disc by."""
_SIMPLIFY_SHARE = 1 / 200
"""Of the radius. It drops the many points of a traced drawing, and stays within the hair."""


def find_core(area: shapely.Geometry, diameter: float) -> shapely.Geometry:
    """Everywhere that the centre of a disc can be, with the disc inside `area`. It has a part for each chamber."""
    return shapely.buffer(area, -RADIUS_SHARE * diameter, quad_segs=6)


def holds_disc(polygons: Geometries, diameter: float) -> Mask:
    """Whether a disc fits somewhere in each polygon."""
    areas, radius = shapely.area(polygons), RADIUS_SHARE * diameter
    # Discs along the boundary cannot cover more than this, so most polygons need no offset.
    holds = areas > shapely.length(polygons) * diameter
    unsure = ~holds & (areas > np.pi * radius**2)
    holds[unsure] = ~shapely.is_empty(find_core(shapely.simplify(polygons[unsure], _SIMPLIFY_SHARE * radius), diameter))
    return holds

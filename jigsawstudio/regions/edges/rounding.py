"""Rounding an area's corners by morphological opening, without losing its limbs or parting it."""

import numpy as np
import shapely

from jigsawstudio.geometry.polygons import polygons_in

_ARC_STEPS = 24
_HAIR = 0.004
"""In radii. The opening grows back this much farther than it shrank, so that straight sides leave no offcut."""
_MOST_REACH = 0.55
"""In radii: how far an offcut may stand out. That of a right angle stands out by 0.41."""
_RADIUS_SHARES = (1, 0.55, 0.3)
"""A point too sharp for the whole radius gets a smaller one."""


def round_points(area: shapely.Geometry, radius: float, untouched: shapely.Geometry) -> shapely.Geometry:
    """The area with its convex corners rounded, except beside `untouched`. Its parts and holes stay as many."""
    for share in _RADIUS_SHARES:
        hair = _HAIR * radius
        opened = area.buffer(-share * radius, _ARC_STEPS).buffer(share * radius + hair, _ARC_STEPS)
        offcuts = polygons_in(area.difference(opened))
        is_short = shapely.covers(opened.buffer(_MOST_REACH * radius), offcuts)
        offcuts = offcuts[is_short & ~shapely.dwithin(untouched, offcuts, hair)]
        contacts = shapely.intersection(shapely.buffer(offcuts, hair, quad_segs=1), opened)
        is_bridge = np.asarray(shapely.get_num_geometries(contacts)) > 1
        # Grown by a hair, an offcut leaves no thread of the old corner behind.
        area = area.difference(shapely.union_all(shapely.buffer(offcuts[~is_bridge], hair / 4, quad_segs=1)))
    return area

"""Whether what is left of a figure, or of the material beside it, can be a sound piece."""

from itertools import combinations

import shapely

from jigsawstudio.geometry.polygons import polygons_in

_NECK_MARGIN = 1.1
_LONGEST_TIP = 0.85
"""In necks: how far a tip may stick out of the part that a disc of a neck's width can reach. A wedge of 45° may."""
_NEAR, _SCRAP_RADIUS, _HAIRLINE_RADIUS, _LONGEST_HAIRLINE = 0.05, 0.15, 0.06, 1.0
"""In necks."""
_MEETING = 0.08
"""In mm: a little more than the distance at which noding takes a point to lie on a line."""


def is_sound_near(area: shapely.Geometry, zone: shapely.Geometry, neck: float, least_area: float) -> bool:
    """Whether `area` has no thin neck, sharp wedge or part under `least_area` in `zone`, by a morphological opening."""
    parts = polygons_in(area)
    parts = parts[shapely.intersects(parts, zone)]
    if (shapely.area(parts) < least_area).any():
        return False
    radius = _NECK_MARGIN * neck / 2
    local = shapely.multipolygons(parts).intersection(zone.buffer(4 * neck, quad_segs=2))
    chambers = shapely.buffer(polygons_in(local.buffer(-radius, quad_segs=5)), radius + _NEAR * neck, quad_segs=5)
    # The discs on the two sides of a short neck overlap, and leave nothing of it to be found below.
    if any(one.intersection(other).intersects(zone) for one, other in combinations(chambers, 2)):
        return False
    opened = shapely.union_all(chambers)
    thin = polygons_in(local.difference(opened))
    for part in thin[shapely.intersects(thin, zone)]:
        is_neck = len(polygons_in(part.buffer(_NEAR * neck, quad_segs=1).intersection(opened))) != 1
        corners = shapely.points(shapely.get_coordinates(part))
        if is_neck or not shapely.dwithin(opened, corners, _LONGEST_TIP * neck).all():
            return False
    return True


def has_scrap(area: shapely.Geometry, zone: shapely.Geometry, neck: float) -> bool:
    """Whether a part of `area` in `zone` hangs on a passage so narrow that a kerf or a clearance would free it."""
    local = area.intersection(zone.buffer(4 * neck, quad_segs=2))
    return any(len(polygons_in(part.buffer(-_SCRAP_RADIUS * neck))) > 1 for part in polygons_in(local))


def has_hairline(area: shapely.Geometry, zone: shapely.Geometry, neck: float) -> bool:
    """Whether `area` has a long part in `zone` that is about as narrow as a kerf, so that its two sides burn as one."""
    local, radius = area.intersection(zone.buffer(4 * neck, quad_segs=2)), _HAIRLINE_RADIUS * neck
    thin = polygons_in(local.difference(local.buffer(-radius, quad_segs=2).buffer(2 * radius, quad_segs=2)))
    return bool((shapely.length(thin[shapely.intersects(thin, zone)]) > 2 * _LONGEST_HAIRLINE * neck).any())


def grazes(shape: shapely.Polygon, walls: shapely.Geometry) -> bool:
    """Whether the shape's contour meets the walls anywhere but in one clear crossing, so that noding could go wrong."""
    contour = shape.boundary
    nearby = shapely.clip_by_rect(walls, *shape.envelope.buffer(2 * _MEETING).bounds)
    meetings = shapely.get_parts(shapely.line_merge(contour.intersection(nearby.buffer(_MEETING, quad_segs=2))))
    crossings = shapely.points(shapely.get_coordinates(contour.intersection(nearby)))
    return bool((shapely.dwithin(meetings[:, None], crossings, _MEETING / 100).sum(axis=1) != 1).any())

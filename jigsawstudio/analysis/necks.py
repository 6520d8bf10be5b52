"""Thin necks and spikes, measured by where a disc of one minimum neck fits in a piece."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from jigsawstudio.model.fault import FaultKind

_DISC = 0.496
"""The disc's radius in necks: a hair under a half, so that a neck of exactly the minimum passes."""
_SPIKE_REACH = 1.5


@dataclass(frozen=True, eq=False)
class WeakSpot:
    """`drawn` if no inner seam has a part in it, so that it would be as thin with all of them removed."""

    kind: FaultKind
    place: shapely.Point
    drawn: bool


@lru_cache(4096)  # repair and the last check look again at pieces that have not changed
def find_weak_spots(piece: shapely.Geometry, inner_seams: shapely.Geometry, neck: float) -> tuple[WeakSpot, ...]:
    from scipy.spatial import KDTree

    radius = _DISC * neck
    if not piece.is_valid:
        piece = shapely.make_valid(piece, method="structure", keep_collapsed=False)
    if piece.is_empty:
        return ()
    core = shapely.buffer(piece, -radius, quad_segs=6)
    cores = [part for part in shapely.get_parts(core) if part.area > 1e-4]
    if not cores:
        return (WeakSpot(FaultKind.THIN_NECK, piece.point_on_surface(), inner_seams.is_empty),)

    core = shapely.multipolygons(cores)
    reach = radius + _SPIKE_REACH * neck
    corners, solid = (shapely.get_coordinates(shapely.segmentize(shape, neck)) for shape in (piece, core))
    far = shapely.points(corners[KDTree(solid).query(corners)[0] > reach])
    far = far[~shapely.dwithin(core, far, reach)]
    necks, spots = _necks(cores), []
    placed = not len(far) and shapely.contains(piece, necks).all()
    thin = () if placed else shapely.get_parts(piece.difference(core.buffer(radius + 0.02 * neck)))
    for place in necks:
        if len(thin) and not piece.contains(place):
            place = thin[np.argmin(shapely.distance(thin, place))].point_on_surface()
        spots.append(WeakSpot(FaultKind.THIN_NECK, place, not shapely.dwithin(inner_seams, place, 0.6 * neck)))
    for part in thin if len(far) else ():
        tips = far[shapely.dwithin(part, far, 1e-6)]
        if len(tips):
            tip = tips[np.argmax(shapely.distance(core, tips))]
            spots.append(WeakSpot(FaultKind.SPIKE, tip, not shapely.dwithin(inner_seams, part, 1e-3)))
    return tuple(spots)


def falls_apart_at(piece: shapely.Geometry, width: float) -> bool:
    """Whether the piece falls apart when everything thinner than `width` is taken away."""
    return bool(shapely.get_num_geometries(shapely.buffer(piece, -width / 2)) > 1)


def _necks(cores: list[shapely.Polygon]) -> list[shapely.Point]:
    """The middles of the shortest links that join all the cores."""
    joined, others, places = cores[:1], cores[1:], []
    while others:
        links = shapely.shortest_line(others, shapely.multipolygons(joined))
        nearest = int(np.argmin(shapely.length(links)))
        places.append(links[nearest].centroid)
        joined.append(others.pop(nearest))
    return places

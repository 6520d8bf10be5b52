"""Thin necks and spikes, by morphological opening with a disc of one minimum neck.

The *core* of a piece is where the disc's centre can be. A thin neck divides the core, and a spike lies far from it.
"""

import heapq
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Geometries
from jigsawstudio.geometry.discs import RADIUS_SHARE, find_core
from jigsawstudio.geometry.sides import Sides
from jigsawstudio.model.fault import FaultKind
from jigsawstudio.model.limits import SPIKE_NECKS

_LEAST_CORE = 1e-4
"""In mm². A smaller part of the core comes of rounding."""
_OPENING_SLACK = 0.02
"""In necks. The disc is grown by this, so that it leaves no film along the boundary that it rolls on."""
_NECK_SIDE = 0.6
"""In necks. The lines that make a thin neck are within this of its middle."""
_REMEMBERED = 128
"""A style, the check and each round of repair test the same few pieces again."""


@dataclass(frozen=True, eq=False)
class WeakSpot:
    """`drawn` if no inner seam has a part in it, so that it would be as thin with all of them removed."""

    kind: FaultKind
    point: shapely.Point
    drawn: bool


@lru_cache(_REMEMBERED)
def find_weak_spots(piece: shapely.Geometry, inner_seams: shapely.Geometry, neck: float) -> tuple[WeakSpot, ...]:
    """The thin necks and spikes of a polygon. `inner_seams` are the parts of its boundary that are not walls."""
    if not piece.is_valid:
        piece = shapely.make_valid(piece, method="structure", keep_collapsed=False)
    if piece.is_empty:
        return ()
    chambers = [part for part in shapely.get_parts(find_core(piece, neck)) if part.area > _LEAST_CORE]
    if not chambers:
        return (WeakSpot(FaultKind.THIN_NECK, piece.point_on_surface(), inner_seams.is_empty),)

    core, radius = shapely.multipolygons(chambers), RADIUS_SHARE * neck
    necks = _link_chambers(chambers)
    far_points = _find_far_points(piece, core, radius + SPIKE_NECKS * neck, neck)
    thin_parts = np.empty(0, object)
    if len(far_points) or not shapely.contains(piece, necks).all():
        thin_parts = shapely.get_parts(piece.difference(core.buffer(radius + _OPENING_SLACK * neck)))

    spots = []
    for point in necks:
        if len(thin_parts) and not piece.contains(point):  # the neck is bent
            point = thin_parts[np.argmin(shapely.distance(thin_parts, point))].point_on_surface()
        spots.append(WeakSpot(FaultKind.THIN_NECK, point, not shapely.dwithin(inner_seams, point, _NECK_SIDE * neck)))
    for part in thin_parts if len(far_points) else ():
        tips = far_points[shapely.dwithin(part, far_points, 1e-6)]
        if len(tips):
            tip = tips[np.argmax(shapely.distance(core, tips))]
            spots.append(WeakSpot(FaultKind.SPIKE, tip, not shapely.dwithin(inner_seams, part, 1e-3)))
    return tuple(spots)


def falls_apart_at(piece: shapely.Geometry, width: float) -> bool:
    """Whether the piece falls apart when everything thinner than `width` is taken away."""
    return bool(shapely.get_num_geometries(shapely.buffer(piece, -width / 2)) > 1)


def _find_far_points(piece: shapely.Geometry, core: shapely.Geometry, reach: float, spacing: float) -> Geometries:
    """The points of the piece's boundary, taken at most `spacing` apart, that are beyond `reach` of the core."""
    boundary = shapely.get_coordinates(shapely.segmentize(piece, spacing))
    return shapely.points(boundary[~Sides.of_area(core).are_within(boundary, reach)])


def _link_chambers(chambers: list[shapely.Polygon]) -> list[shapely.Point]:
    """The middles of the links of a minimum spanning tree over the parts of the core, by Prim's method.

    A link is queued by the distance between two bounding boxes, and measured only if that comes first.
    """
    boxes = shapely.bounds(chambers)
    low, high = boxes[:, :2], boxes[:, 2:]
    waiting = np.ones(len(chambers), bool)
    queue: list[tuple[float, bool, int, int]] = []  # length, whether measured, to, from

    def join(chamber: int) -> None:
        waiting[chamber] = False
        others = np.flatnonzero(waiting)
        box_gaps = np.maximum(low[others] - high[chamber], low[chamber] - high[others]).clip(min=0)
        for gap, other in zip(np.hypot(*box_gaps.T).tolist(), others.tolist(), strict=True):
            heapq.heappush(queue, (gap, False, other, chamber))

    join(0)
    middles: list[shapely.Point] = []
    while len(middles) < len(chambers) - 1:
        _, measured, other, joined = heapq.heappop(queue)
        if waiting[other] and measured:
            middles.append(shapely.shortest_line(chambers[other], chambers[joined]).centroid)
            join(other)
        elif waiting[other]:
            heapq.heappush(queue, (shapely.distance(chambers[other], chambers[joined]), True, other, joined))
    return middles

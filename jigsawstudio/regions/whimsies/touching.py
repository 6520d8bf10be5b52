"""Figures that lie against another figure or the edge, and figures that stand on the edge and shape the outline.

Where two contours cross at a flat angle they leave a wedge too thin to cut. So such a figure takes the nearest place
at which all its crossings are sound.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.polygons import polygons_in
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.motifs import polygon_of
from jigsawstudio.regions.whimsies.room import LEAST_GAP, Room
from jigsawstudio.regions.whimsies.soundness import grazes, has_hairline, has_scrap, is_sound_near

_LEAST_PIECES = 0.35
"""The least area of material that two contours may close off between them."""
_GRAZE_NECKS = 0.05
"""More than the polygons of a figure and of the room stray from their curves."""
_LEAST_SHOWN = 0.5
"""Of a figure's area."""
_NUDGES, _NUDGE_NECKS = 80, 0.6
"""The places that are tried lie on a sunflower spiral, about this far apart."""
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_DIRECTIONS = np.exp(1j * np.radians([0, 180, 20, 160, -20, 200, 45, 135, -45, 225, 90, -90]))
"""From the figure that one is laid against: side by side is best."""
_MOST_PARTNERS = 3
_OVERLAP_NECKS = (2.0, 3.0, 1.2, 4.0)
_BAY_DEPTHS = (1.3, 1.45, 1.15, 1.6, 1.0, 0.85, 0.7, 0.55, 0.4, 0.3, 0.2, 0.12)
"""What is tried, in distances from the edge to the figure's centre."""
_BAY_HALF_WIDTH = 1.1
"""In lengths of the figure."""
_CLOSING_LINES = 3
"""A bay starts with so many straight lines, which close it. They must lie off the material."""
_EDGE_SHIFTS = (0, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5, 1, -1, 1.5, -1.5)
"""In lengths of the figure: where along the edge it is tried."""
_OTHER_SIDES = np.array([8, 4, 12, 7, 9, 1, 15, 3, 5, 11, 13]) / 16
"""In shares of the way round."""
_PULLS, _PULL_NECKS = np.exp(2j * np.pi * np.arange(72) / 72), np.array([1.0, 2.0, 4.0])
"""The directions in which an edge figure is pulled, and how far."""
_PIVOTS, _REMEMBERED_POINTS = 24, 30
_GRIP_NECKS = 0.8
"""How far the material must then stand in its way."""
_FLATNESS = 0.01
_SAME_PLACE = 0.3
"""In mm: a figure that is this near to where it belongs on the edge stays as it is."""


def place_touching(whimsy: Whimsy, others: Sequence[shapely.Polygon], room: Room) -> Whimsy | None:
    """A sized whimsy at or near its centre; with no centre, against one of the last `others`, or else the edge."""
    taken = shapely.union_all(others)
    free = room.area.difference(taken)
    tries = _list_nudges(whimsy, room) if whimsy.centre else _list_all_contacts(whimsy, others, room)
    return next((each for each in tries if _crosses_soundly(polygon_of(each), free, room)), None)


def _list_nudges(whimsy: Whimsy, room: Room) -> Iterator[Whimsy]:
    yield whimsy
    for rank in range(1, _NUDGES):
        shift = _NUDGE_NECKS * room.neck * math.sqrt(rank) * np.exp(1j * _GOLDEN_ANGLE * rank)
        yield _move_to(whimsy, complex(*whimsy.centre or ()) + shift)


def _list_all_contacts(whimsy: Whimsy, others: Sequence[shapely.Polygon], room: Room) -> Iterator[Whimsy]:
    for partner in list(dict.fromkeys(reversed(others)))[:_MOST_PARTNERS]:
        contacts = _list_contacts(whimsy, partner, room)
        yield from (each for each in contacts if room.fits(replace(each, touches=False), []))  # the edge takes none
    yield from _list_contacts(whimsy, None, room)


def _list_contacts(whimsy: Whimsy, figure: shapely.Polygon | None, room: Room) -> Iterator[Whimsy]:
    """Slide the whimsy up to a figure, or else to the edge, from each direction, and then a little into it."""
    partner = figure or room.material.boundary
    middle = complex(*figure.envelope.centroid.coords[0]) if figure else complex(*room.middle)
    span = (whimsy.size or 0) + math.dist(partner.bounds[:2], partner.bounds[2:]) / 2
    for direction in _DIRECTIONS:
        start, heading = (middle + span * direction, -direction) if figure else (middle, direction)
        travel = 0.0
        while travel < span:
            gap = partner.distance(polygon_of(_move_to(whimsy, start + travel * heading)))
            if gap < 0.1 * room.neck:
                for overlap in _OVERLAP_NECKS:
                    yield _move_to(whimsy, start + (travel + overlap * room.neck) * heading)
                break
            travel += gap


def _move_to(whimsy: Whimsy, centre: complex) -> Whimsy:
    return replace(whimsy, centre=(round(float(centre.real), 2), round(float(centre.imag), 2)))


def _crosses_soundly(figure: shapely.Polygon, free: shapely.Geometry, room: Room) -> bool:
    """Whether the figure less what it overlaps, and the material round it, are sound wherever it nears another wall."""
    shown = polygons_in(figure.intersection(free))
    if len(shown) != 1 or shown[0].area < _LEAST_SHOWN * figure.area or shown[0].interiors:
        return False
    contact = free.boundary.intersection(figure.buffer(LEAST_GAP * room.neck, quad_segs=3))
    if contact.is_empty:
        return True
    rest, edge = free.difference(figure), room.material.boundary
    parts_before, parts_after = (shapely.dwithin(polygons_in(area), edge, room.neck / 2).sum() for area in (free, rest))
    if parts_after > parts_before:  # a piece between the figure and the edge would have nothing to hold it
        return False
    smaller, larger = (free.difference(figure.buffer(way * _GRAZE_NECKS * room.neck, quad_segs=2)) for way in (-1, 1))
    if len(polygons_in(smaller)) != len(polygons_in(larger)):  # the true curves may leave a hairline there
        return False
    zone, least_area = contact.buffer(room.neck, quad_segs=2), _LEAST_PIECES * room.pitch**2
    return all(is_sound_near(area, zone, room.neck, least_area) for area in (shown[0], rest))


def place_on_edge(whimsy: Whimsy, share: float, others: Sequence[shapely.Polygon], room: Room) -> Whimsy | None:
    """A sized whimsy on the edge nearest to its centre; with no centre, `share` of the way round from the top middle.

    It stands out as far as the puzzle's box allows, so the puzzle keeps its size.
    """
    edge = _find_edge(room.material)
    left, top, right, _ = edge.bounds
    start = edge.project(shapely.Point(whimsy.centre or ((left + right) / 2, top)))
    start += 0 if whimsy.centre else share * edge.length
    # An upright figure may be held on one side of the puzzle and not on another.
    shifts = [*np.multiply(_EDGE_SHIFTS, whimsy.size or 0), *_OTHER_SIDES * edge.length]
    tries = [_stand_at(whimsy, edge, start + shift) for shift in shifts]
    if whimsy.centre and _is_standing(whimsy, edge):
        tries.insert(0, whimsy)
    for each in tries:
        figure = polygon_of(each)
        is_in_box = edge.envelope.buffer(_FLATNESS).covers(figure)
        if is_in_box and (bay := find_bay(each, room)) is not None:
            claimed = figure.union(flatten_bay(bay)) if len(bay) else figure
            is_off_kept = not claimed.intersects(room.kept_whole)
            if is_off_kept and not shapely.dwithin(claimed, others, LEAST_GAP * room.neck).any():
                return each
    return None


def _find_edge(material: shapely.Geometry) -> shapely.LinearRing:
    parts = polygons_in(material)
    return shapely.orient_polygons(parts[shapely.area(parts).argmax()]).exterior


def _is_standing(whimsy: Whimsy, edge: shapely.LinearRing) -> bool:
    """Whether it is where `_stand_at` could have put it: centred on the edge, or against the edge's box."""
    to_box = np.abs(np.subtract(polygon_of(whimsy).bounds, edge.bounds)).min()
    return bool(min(to_box, edge.distance(shapely.Point(whimsy.centre))) < _SAME_PLACE)


def _stand_at(whimsy: Whimsy, edge: shapely.LinearRing, along: float) -> Whimsy:
    """The whimsy with its centre on a point of the edge, then moved into the edge's box."""
    point = shapely.get_coordinates(edge.interpolate(along % edge.length))[0]
    low, high = np.reshape(edge.bounds, (2, 2)) - np.reshape(polygon_of(replace(whimsy, centre=None)).bounds, (2, 2))
    return _move_to(whimsy, complex(*np.minimum(np.maximum(point, low + _FLATNESS), high - _FLATNESS)))


def find_bay(whimsy: Whimsy, room: Room) -> Curves | None:
    """The closed curve that takes a shallow bite out of the material, so that an edge figure stands half clear of it.

    It has no curves if the figure stands clear without one. None means that no depth leaves sound pieces.
    """
    edge, figure, size = _find_edge(room.material), polygon_of(whimsy), whimsy.size or 0
    centre = complex(*whimsy.centre or ())
    foot = complex(*edge.interpolate(edge.project(shapely.Point(whimsy.centre))).coords[0])
    depth = abs(centre - foot)
    stands_clear = figure.difference(room.material).area > figure.area / 4
    bays = [np.empty((0, 4, 2))] if stands_clear else []
    if depth > _SAME_PLACE:
        inward = (centre - foot) / depth
        bays += [_draw_bay(foot, inward, _BAY_HALF_WIDTH * size, share * depth) for share in _BAY_DEPTHS]
    return next((bay for bay in bays if _stands_soundly(figure, bay, room)), None)


def _stands_soundly(figure: shapely.Polygon, bay: Curves, room: Room) -> bool:
    """Whether the figure and its bay meet no wall but the edge, and leave material that is sound and holds it."""
    if len(bay) and room.material.intersects(shapely.LineString(bezier.flatten(bay[:_CLOSING_LINES], _FLATNESS))):
        return False
    bitten = flatten_bay(bay) if len(bay) else shapely.Polygon()
    claimed, gap = figure.union(bitten), LEAST_GAP * room.neck
    if shapely.dwithin(claimed, shapely.get_rings(polygons_in(room.material)), gap).sum() != 1:
        return False
    body = room.material.difference(bitten)
    rest = body.difference(figure)
    is_joined = len(polygons_in(rest)) == len(polygons_in(room.material)) and body.intersects(figure)
    leaves_no_hole = _count_holes(body.union(figure)) == _count_holes(room.material)
    if not (is_joined and leaves_no_hole and _is_held(figure, rest, room.neck)):
        return False
    if grazes(figure, body.boundary) or (len(bay) and grazes(bitten, room.material.boundary)):
        return False
    zone = body.boundary.intersection(claimed.buffer(gap, quad_segs=4)).buffer(room.neck, quad_segs=2)
    outside = zone.buffer(room.size, quad_segs=1).difference(body.union(figure))
    if has_hairline(outside, zone, room.neck) or (room.has_frame and has_scrap(outside, zone, room.neck)):
        return False
    return is_sound_near(rest, zone, room.neck, 0.0)


def _is_held(figure: shapely.Polygon, material: shapely.Geometry, neck: float) -> bool:
    """Whether the material stands in the way of every straight pull on the figure, and of a turn about its edge."""
    points = bezier.as_complex(shapely.get_coordinates(figure.buffer(-_GRIP_NECKS * neck).segmentize(neck)))
    shapely.prepare(material)
    points, travels = points[:, None], neck * _PULL_NECKS
    turns, pivots = np.exp(1j * travels / math.sqrt(figure.area)), points[:: max(len(points) // _PIVOTS, 1)]
    pulled = (points + direction * travels for direction in _PULLS)
    turned = (pivot + (points - pivot) * turns**way for pivot in pivots for way in (1, -1))
    blocked = np.empty(0, np.int64)
    for moved in map(np.ravel, chain(pulled, turned)):
        # What stopped the last move nearly always stops this one too, which saves testing every point.
        if not shapely.contains_xy(material, moved[blocked].real, moved[blocked].imag).any():
            blocked = np.flatnonzero(shapely.contains_xy(material, moved.real, moved.imag))
            if not len(blocked):
                return False
            blocked = blocked[:: len(blocked) // _REMEMBERED_POINTS + 1]
    return True


def _count_holes(area: shapely.Geometry) -> int:
    return int(shapely.get_num_interior_rings(polygons_in(area)).sum())


def _draw_bay(foot: complex, inward: complex, half_width: float, depth: float) -> Curves:
    """A bowl with a level floor, closed by straight lines outside the edge."""
    across = np.array([[-1.15, -0.9, -0.8, -0.3], [-0.3, -0.1, 0.1, 0.3], [0.3, 0.8, 0.9, 1.15]]) * half_width
    down = np.array([[-0.4, 0.1, 1, 1], [1, 1, 1, 1], [1, 1, 0.1, -0.4]]) * depth
    bowl = bezier.as_pairs(foot + inward * (down + 1j * across))
    rim = bowl[[-1, 0], [3, 0]]
    beyond = rim - bezier.as_pairs(np.array(inward * 2 * half_width))
    loop = np.concatenate([bowl, bezier.polyline([rim[0], *beyond, rim[1]])])
    return bezier.reverse(loop)  # so that the material is on its left


def flatten_bay(bay: Curves) -> shapely.Polygon:
    return shapely.Polygon(bezier.flatten(bay, _FLATNESS))

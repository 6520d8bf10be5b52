"""Figures of several pieces: how large they are, and the seams that their own inner lines give."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.geometry.polygons import polygons_in
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.whimsy import ALONG_LINES, Whimsy
from jigsawstudio.regions.whimsies.figure import keep_inside
from jigsawstudio.regions.whimsies.motifs import drawn_motif_of, engravings_of, polygon_of, title_of
from jigsawstudio.regions.whimsies.room import Room
from jigsawstudio.regions.whimsies.soundness import is_sound_near

_USUAL_PIECES = 9
_MOST_SPAN = 0.7
"""Of the shorter side of the material's box."""
_LEAST_PIECE_NECKS = 5.0
"""An inner line cuts off nothing smaller than a square of this side."""
_SHORTEST_LINE_NECKS = 2.0
_LONGEST_EXTENSION = 0.3
"""Of the figure's length: how far an inner line is carried on, at each end, to reach a seam."""
_TURNS = np.radians(np.arange(-60, 61, 5))
"""The directions in which it may be carried on."""
_LEAST_SINE = 0.8
"""Of the angle at which it then meets another line."""
_FLATNESS, _OVERSHOOT, _GRID, _FIT_SPACING = 0.02, 0.01, 1e-4, 1.0
"""In mm."""


def choose_divided_size(whimsy: Whimsy, room: Room) -> float:
    """The size at which a figure's pieces are about as large as the puzzle's own."""
    motif = drawn_motif_of(whimsy)
    size = room.pitch * math.sqrt((whimsy.pieces or _USUAL_PIECES) / motif.polygon.area)
    shorter_side = float(np.ptp(np.reshape(room.material.bounds, (2, 2)), axis=0).min())
    return round(max(min(size, _MOST_SPAN * shorter_side), room.least_size(motif)), 1)


def count_pieces(whimsy: Whimsy, pitch: float) -> int:
    """How many pieces a placed whimsy is to have."""
    if whimsy.divide == ALONG_LINES:
        return divide_along_lines(whimsy).piece_count
    return (whimsy.pieces or max(2, round(polygon_of(whimsy).area / pitch**2))) if whimsy.is_divided else 1


class Division(NamedTuple):
    """`seams` meet only at their ends, and part the figure into pieces. `engravings` are the unused lines."""

    seams: Chains
    engravings: Chains
    piece_count: int


def divide_along_lines(whimsy: Whimsy) -> Division:
    """The pieces that a placed whimsy's inner lines give. Raises InputError if they part no two sound pieces.

    Each open line is carried on to the contour or to another line. A face that would be unsound joins a neighbour.
    """
    figure, lines, neck = polygon_of(whimsy), engravings_of(whimsy), whimsy.neck or 0
    strings = list(lines.flatten(_FLATNESS).linestrings()) if len(lines) else []
    strings = sorted((line for line in strings if line.length > _SHORTEST_LINE_NECKS * neck), key=lambda s: -s.length)
    for index, line in enumerate(strings):
        if not line.is_closed:
            targets = shapely.multilinestrings([figure.exterior, *strings[:index], *strings[index + 1 :]])
            strings[index] = _extend_line(line, targets, _LONGEST_EXTENSION * (whimsy.size or 0), neck)
    regions = polygons_in(shapely.polygonize([shapely.union_all([figure.exterior, *strings], grid_size=_GRID)]))
    faces = _merge_unsound_faces(list(regions[shapely.contains(figure, shapely.point_on_surface(regions))]), neck)
    if len(faces) < 2:
        raise InputError(
            f"no inner line of {title_of(whimsy)} parts it into sound pieces: make it larger, or divide it by a style",
            whimsy.centre,
        )
    borders = shapely.union_all(shapely.boundary(faces)).difference(shapely.union_all(faces).boundary)
    runs = Polylines.of([shapely.get_coordinates(run) for run in shapely.get_parts(shapely.line_merge(borders))])
    seams = fit_lines(runs.resample(_FIT_SPACING, least=4), 2 * _FLATNESS, longest=24)
    return Division(seams, keep_inside(lines, figure.difference(borders.buffer(neck / 10)), neck / 10), len(faces))


def _extend_line(line: shapely.LineString, targets: shapely.Geometry, reach: float, neck: float) -> shapely.LineString:
    """The line carried on, at each end that has a way, to just past one of the targets."""
    points = shapely.get_coordinates(shapely.remove_repeated_points(line))
    for _ in range(2):
        tip = shapely.Point(points[-1])
        heading = complex(*(points[-1] - points[-2]))
        ways = bezier.as_pairs(heading / abs(heading) * np.exp(1j * _TURNS))
        rays = shapely.linestrings(np.stack([np.broadcast_to(points[-1], ways.shape), points[-1] + reach * ways], 1))
        lengths = np.nan_to_num(shapely.distance(tip, shapely.intersection(rays, targets)), nan=2 * reach)
        # A ray that is still near the targets a little before its end meets them at a flat angle.
        room = shapely.distance(shapely.points(points[-1] + (lengths - neck)[:, None] * ways), targets)
        costs = np.where(room > _LEAST_SINE * neck, lengths * (1 + np.abs(_TURNS)), np.inf)
        if lengths[best := costs.argmin()] <= reach and not tip.intersects(targets):
            points = np.concatenate([points, [points[-1] + (lengths[best] + _OVERSHOOT) * ways[best]]])
        points = points[::-1]
    return shapely.LineString(points)


def _merge_unsound_faces(faces: list[shapely.Polygon], neck: float) -> list[shapely.Polygon]:
    """Smallest first, join each face that is too small or too thin at a seam to the one that it borders most."""
    sound: list[shapely.Polygon] = []
    while faces and len(faces) + len(sound) > 1:
        face = faces.pop(int(shapely.area(faces).argmin()))
        others = [*faces, *sound]
        borders = shapely.intersection(face.boundary, shapely.boundary(others))
        zone = shapely.union_all(borders).simplify(_FLATNESS).buffer(2 * neck, quad_segs=2)
        if is_sound_near(face, zone, neck, (_LEAST_PIECE_NECKS * neck) ** 2):
            sound.append(face)
        else:
            neighbour = others[shapely.length(borders).argmax()]
            faces, sound = ([each for each in group if each is not neighbour] for group in (faces, sound))
            faces.append(face.union(neighbour))
    return [*faces, *sound]

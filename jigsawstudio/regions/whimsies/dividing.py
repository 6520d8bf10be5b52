"""Figures of several pieces: how large they are, and the seams that their own inner lines give."""

import math

import numpy as np
import shapely
from shapely.ops import split

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.geometry.polygons import polygons_in
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.whimsy import ALONG_LINES, Whimsy
from jigsawstudio.regions.whimsies.motifs import drawn_motif_of, engravings_of, polygon_of, title_of
from jigsawstudio.regions.whimsies.room import Room
from jigsawstudio.regions.whimsies.soundness import is_sound_near

_USUAL_PIECES = 9
_MOST_SPAN = 0.7
"""Of the shorter side of the material's box."""
_LEAST_PIECE_NECKS = 5.0
"""An inner line cuts off nothing smaller than a square of this side."""
_LONGEST_EXTENSION = 0.2
"""Of the figure's length: how far an inner line is carried on, at each end, to reach a seam."""
_TURNS = np.radians([0, 20, -20, 40, -40])
"""The directions in which it is carried on, in order of preference."""
_FLATNESS, _OVERSHOOT, _FIT_SPACING = 0.02, 1e-4, 1.0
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
        return 1 + len(divide_along_lines(whimsy)[0])
    return (whimsy.pieces or max(2, round(polygon_of(whimsy).area / pitch**2))) if whimsy.is_divided else 1


def divide_along_lines(whimsy: Whimsy) -> tuple[Chains, Chains]:
    """The seams that a placed whimsy's inner lines give, and the lines that are left to engrave.

    Longest first, each open line is carried on to the figure's contour or to an earlier seam, and is used if it parts
    two sound pieces. Raises InputError if none does.
    """
    lines, faces = engravings_of(whimsy), [polygon_of(whimsy)]
    chords: dict[int, Points] = {}
    flat = lines.flatten(_FLATNESS) if len(lines) else []
    for index in np.argsort(-lines.lengths, kind="stable").tolist() if len(lines) else []:
        middle = shapely.LineString(flat[index]).interpolate(0.5, normalized=True)
        around = np.flatnonzero(shapely.contains(faces, middle))
        if lines.closed[index] or not len(around):
            continue
        if found := _part_face(
            faces[around[0]], flat[index], _LONGEST_EXTENSION * (whimsy.size or 0), whimsy.neck or 0
        ):
            chords[index], faces[around[0] : around[0] + 1] = found
    if not chords:
        raise InputError(
            f"no inner line of {title_of(whimsy)} parts it into sound pieces: make it larger, or divide it by a style",
            whimsy.centre,
        )
    seams = fit_lines(Polylines.of(list(chords.values())).resampled(_FIT_SPACING, least=4), 2 * _FLATNESS, longest=24)
    return seams, lines.take(np.setdiff1d(np.arange(len(lines)), list(chords)))


def _part_face(
    face: shapely.Polygon, line: Points, reach: float, neck: float
) -> tuple[Points, list[shapely.Polygon]] | None:
    """The line carried on to the face's boundary both ways, and the two sound faces that it makes."""
    inside = shapely.get_parts(shapely.LineString(line).intersection(face.buffer(-neck)))
    if not shapely.length(inside).any():
        return None
    line = shapely.get_coordinates(inside[shapely.length(inside).argmax()])
    starts, ends = (_list_extensions(face, points[-1], points[-2], reach) for points in (line[::-1], line))
    for start in starts:
        for end in ends:
            chord = shapely.LineString([start, *line, end])
            halves = polygons_in(split(face, chord)) if chord.is_simple else []
            zone = chord.buffer(2 * neck, quad_segs=2)
            least_area = (_LEAST_PIECE_NECKS * neck) ** 2
            if len(halves) == 2 and all(is_sound_near(half, zone, neck, least_area) for half in halves):
                return shapely.get_coordinates(chord), list(halves)
    return None


def _list_extensions(face: shapely.Polygon, tip: Points, before: Points, reach: float) -> list[Points]:
    """The points just past the face's boundary that a line's end can be carried on to."""
    heading = complex(*(tip - before))
    ways = bezier.as_pairs(heading / abs(heading) * np.exp(1j * _TURNS))
    rays = shapely.linestrings(np.stack([np.broadcast_to(tip, ways.shape), tip + reach * ways], axis=1))
    lengths = shapely.distance(shapely.Point(tip), shapely.intersection(rays, face.exterior))
    return [tip + (length + _OVERSHOOT) * way for length, way in zip(lengths, ways, strict=True) if length >= 0]

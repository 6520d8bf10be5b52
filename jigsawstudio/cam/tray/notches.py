"""Finger notches: a round bite out of the frame beside each opening, which falls out as waste.

A notch moves no seam, so it is no part of the design's cut. It is added to a copy, as a hole, when that is written.
"""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import assemble, attach
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Note
from jigsawstudio.model.material import Material
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams

_FLATNESS = 0.01
_LEFT_NECKS = 2.5
"""The width of frame that a notch leaves, in minimum necks."""
_DEPTHS = (0.5, 0.4, 0.3, 0.22)
"""Of the notch's width, from a half circle down to the shallowest that a fingertip still enters."""
_PLACES = 96
"""How many places are tried around each opening."""
_SPAN_SLACK = 0.2
"""Of the width. Where the wall under a notch is so much longer or shorter, it turns a corner."""
_LANDING, _LEAST_LANDING_SINE = 1.0, 0.3
"""So many mm from each end, a notch has left the wall at this angle at least. One that grazes it would cut it twice."""


def add_notches(puzzle: Puzzle) -> tuple[Puzzle, list[Note]]:
    """The puzzle as it is made, with its notches as holes in the frame. Its pieces keep their order."""
    arcs, notes = find_notches(puzzle.cut, puzzle.design.tray.notch, puzzle.design.material)
    return puzzle.with_cut(_open_holes(puzzle.cut, arcs)) if len(arcs) else puzzle, notes


def find_notches(cut: Cut, width: float, material: Material) -> tuple[Chains, list[Note]]:
    """An arc in the frame for each opening that has room for one, as near to the middle of its right side as can be."""
    if not width or not cut.is_frame.any():
        return Chains.of([]), []
    frame = cut.polygons(np.flatnonzero(cut.is_frame)[:1], _FLATNESS)[0]
    arcs, notes = [], []
    at_frame = cut.pieces_of(cut.seams_of(np.flatnonzero(cut.is_frame)))
    figures = at_frame[cut.is_whimsy[at_frame]]  # a notch would change the shape of the hollow that each lies in
    others = [*shapely.get_rings(frame), *(cut.polygons(figures) if len(figures) else ())]
    for opening in frame.interiors:
        keep_off = shapely.union_all([ring for ring in others if not ring.equals_exact(opening, 0)])
        arc = _find_arc(opening, keep_off, width, _LEFT_NECKS * material.min_neck)
        if arc is None:
            text = f"The frame has no room for a finger notch {width:g} mm wide: widen the frame, or narrow the notch"
            notes.append(Note(text, code="notch"))
        else:
            arcs.append(arc)
            others.append(shapely.LineString(bezier.flatten(arc, _FLATNESS)))
    return Chains.of(arcs), notes[:1]


def _find_arc(opening: shapely.LinearRing, keep_off: shapely.Geometry, width: float, left: float) -> Curves | None:
    """It has the frame on its left, as the wall of a hole does. `left` mm of frame stay all round it."""
    inside = shapely.orient_polygons(shapely.Polygon(opening))
    ring = inside.exterior
    _, top, right, bottom = inside.bounds
    first = ring.project(shapely.Point(right, (top + bottom) / 2))
    steps = np.arange(_PLACES) - _PLACES // 2
    middles = first + steps[np.argsort(np.abs(steps), kind="stable")] * ring.length / _PLACES
    starts, ends = (
        shapely.get_coordinates(shapely.line_interpolate_point(ring, (middles + way * width / 2) % ring.length))
        for way in (1, -1)
    )
    is_straight = bezier.norms(ends - starts) > (1 - _SPAN_SLACK / 4) * width
    for depth in _DEPTHS:
        for start, end in zip(starts[is_straight], ends[is_straight], strict=True):
            arc = _draw_arc(start, end, depth * width)
            points = bezier.flatten(arc, 10 * _FLATNESS)
            line = shapely.LineString(points)
            if line.distance(keep_off) >= left and _is_clear_of_own_wall(points, inside, width, left):
                return arc
    return None


def _draw_arc(start: np.ndarray, end: np.ndarray, depth: float) -> Curves:
    """The circular arc between two points that bulges `depth` to the left of its chord."""
    half = float(bezier.norms(end - start)) / 2
    depth = min(depth, half)
    radius = (half**2 + depth**2) / (2 * depth)
    centre = (start + end) / 2 + bezier.to_left(bezier.units(end - start)) * (depth - radius)
    towards_start = start - centre
    return bezier.arc(centre, radius, np.arctan2(towards_start[1], towards_start[0]), -4 * np.arctan(depth / half))


def _is_clear_of_own_wall(arc: np.ndarray, inside: shapely.Polygon, width: float, left: float) -> bool:
    """Whether the notch meets its opening at one place only, and is not in a bay, where it would leave thin horns."""
    bite = shapely.Polygon(arc)
    line = shapely.LineString(arc)
    near_ends = shapely.line_interpolate_point(line, (_LANDING, -_LANDING))
    is_grazing = shapely.dwithin(inside, near_ends, _LEAST_LANDING_SINE * _LANDING).any()
    first, last = shapely.get_coordinates(shapely.line_interpolate_point(line, (2 * _FLATNESS, -2 * _FLATNESS)))
    if is_grazing or inside.intersects(shapely.LineString([first, *arc[1:-1], last])):  # as it may behind a sharp tip
        return False
    near_wall = inside.boundary.intersection(bite.buffer(left))
    is_one_stretch = shapely.get_num_geometries(shapely.line_merge(near_wall)) == 1
    return is_one_stretch and near_wall.length < (1 + _SPAN_SLACK) * width + 2 * left


def _open_holes(cut: Cut, arcs: Chains) -> Cut:
    """Land the arcs on the frame's inner edge, and make what each cuts off a hole."""
    is_wall = cut.seams.kinds == SeamKind.FRAME
    frame_id = cut.piece_ids[cut.is_frame][0]
    new = Seams.of(arcs, kind=SeamKind.HOLE, left=frame_id)
    seams = attach(cut.seams, new, np.ones((len(arcs), 2), bool), np.flatnonzero(is_wall))
    # The face behind a hole's wall is empty, so the stretch of the frame's edge under an arc now has nothing beyond it.
    notched = assemble(seams, cut)
    is_bared = (notched.seams.kinds == SeamKind.FRAME) & (notched.sides[:, 1] == NOTHING)
    return notched.with_seams(notched.seams.set_fields(is_bared, kind=SeamKind.HOLE))

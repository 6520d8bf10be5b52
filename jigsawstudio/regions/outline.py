"""The outline as a Region that has its parts, holes and frame, but no placed whimsies yet."""

from dataclasses import dataclass

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry.affine import translate_chains
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.region import FLATNESS, Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.readers.shapes import corner_and_size
from jigsawstudio.regions.contours import draw_contours
from jigsawstudio.regions.edges.shaping import shape_edge
from jigsawstudio.regions.frame import draw_frame
from jigsawstudio.regions.sizing import Sizing, check_size, note_size


@dataclass(frozen=True, eq=False)
class Border:
    """`contours` are the inner contours as polygons, by the numbers that `Outline.whimsy_holes` uses."""

    region: Region
    contours: dict[int, shapely.Polygon]


def build_border(outline: Outline, sizing: Sizing, min_neck: float) -> Border:
    """The outline at its size, with the top left of all of it at (0, 0).

    Raises InputError for an outline that cannot be read, or is too small, too large or too thin.
    """
    if 0 < outline.frame < min_neck:
        raise InputError(f"a frame of {outline.frame:g} mm would break: make it at least {min_neck:g} mm, or 0")
    if outline.edge == "wrap":
        _check_can_wrap(outline)
    contours = draw_contours(outline, sizing, min_neck)
    check_size(corner_and_size(contours.loops)[1], contours.size_reason)
    loops, contours = shape_edge(contours, outline, sizing, min_neck)
    size = corner_and_size(loops)[1]

    insides = shapely.polygons(loops.flatten(FLATNESS).rings())
    kinds = np.where(loops.swept_areas > 0, SeamKind.OUTLINE, SeamKind.HOLE)
    holes = contours.number_holes()
    whimsies = [holes[number] for number in outline.whimsy_holes if number in holes]
    kinds[whimsies] = SeamKind.WHIMSY
    outer, inner = shapely.STRtree(insides).query(insides, "contains_properly") if holes else np.empty((2, 0), int)
    # A whimsy is one piece, so the contours inside it are engraved.
    is_engraved = np.isin(np.arange(len(loops)), inner[np.isin(outer, whimsies)])

    frame = NO_CHAINS
    if outline.frame:
        is_outermost = ~np.isin(np.arange(len(loops)), inner)
        kinds[is_outermost] = SeamKind.FRAME
        frame = draw_frame(contours.loops.take(is_outermost), outline)

    corner, whole_size = corner_and_size(frame if len(frame) else loops)
    size_notes = note_size(size, contours.size_reason, whole_size if len(frame) else None)
    region = Region(
        Seams.of(translate_chains(loops, -corner), kind=kinds).take(~is_engraved),
        translate_chains(frame, -corner),
        translate_chains(Chains.concatenate([contours.engravings, loops.take(is_engraved)]), -corner),
        (*size_notes, *(_move_note(note, -corner) for note in contours.notes)),
    )
    insides = shapely.transform(insides, lambda points: points - corner)
    return Border(region, {number: insides[loop] for number, loop in holes.items() if not is_engraved[loop]})


def _check_can_wrap(outline: Outline) -> None:
    if outline.file or outline.shape != "rectangle":
        shape = outline.file.name if outline.file else f"the {outline.shape}"
        raise InputError(f"only a rectangle can wrap, since opposite sides must fit: {shape} needs another edge")
    if outline.corner_radius:
        raise InputError("a puzzle that wraps has no corners to round: set the corner radius to 0")
    if outline.frame:
        raise InputError("a puzzle that wraps has no edge for a frame to hold: set the frame to 0")


def _move_note(note: Note, shift: Points) -> Note:
    return note if note.x is None else replace(note, x=float(note.x + shift[0]), y=float(note.y + shift[1]))

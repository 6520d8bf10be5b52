"""What is scored on the pieces: details, the design's text and line art, and piece numbers."""

from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.cam.arrangement import snake_order
from jigsawstudio.cam.batches import map_batches
from jigsawstudio.cam.clipping import NO_ENGRAVINGS, Engravings, clip_to_pieces, join_touching
from jigsawstudio.cam.digits import draw_numbers, find_inscribed_discs
from jigsawstudio.cam.lettering.placing import Inscription, place_engravings
from jigsawstudio.cam.sides import SIDES, Side, details_side, engraving_side
from jigsawstudio.cam.transforms import Transform, Transforms, reflection_matrix
from jigsawstudio.cam.tray.notches import add_notches
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply, transform_chains
from jigsawstudio.geometry.arrays import Floats, Indices
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Note
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE, find_whimsy_pieces
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.model.whimsy import Whimsy

_FLATNESS = 0.05
"""mm; fine enough to find room for a number."""
_NUMBER_CLEARANCE = 0.3
"""mm kept between a number's disc and an engraved line."""
_WHOLE = 0.999
"""The share of a drawing's length that must stay on its piece for the drawing to count as fitting."""


@dataclass(frozen=True, eq=False)
class Scores:
    """All that is to be scored but the numbers, divided among the pieces, and what the user should know of it."""

    details: dict[Side, Engravings]
    text: dict[Side, Engravings]
    notes: list[Note]


def plan_scores(puzzle: Puzzle, progress: Progress = silent) -> Scores:
    """The details and the design's engravings, for the front and for the back. The cut has its notch already."""
    design = puzzle.design
    details, notes = plan_details(puzzle)
    inscriptions, more_notes = place_engravings(design, puzzle.cut, progress)
    notes += more_notes
    text = {side: clip_to_pieces(_join_side(inscriptions, side), puzzle.cut) for side in SIDES}
    if design.picture and design.machine.text_side == "auto" and any(e.side == "auto" for e in design.engravings):
        notes.append(Note("Text is engraved on the back, off the picture; set its side to front to have it there"))
    if design.machine.base and puzzle.cut.is_frame[text["back"].pieces].any():
        notes.append(Note("The base will hide what is engraved on the back of the frame"))
    return Scores({side: details if side == details_side(design) else NO_ENGRAVINGS for side in SIDES}, text, notes)


def front_engravings(puzzle: Puzzle) -> Chains:
    """The details, text and line art that show on the front of the finished puzzle, in the Cut's coordinates."""
    details = puzzle.cut.engravings if details_side(puzzle.design) == "front" else NO_CHAINS
    if not any(engraving_side(engraving, puzzle.design) == "front" for engraving in puzzle.design.engravings):
        return details
    inscriptions, _ = place_engravings(puzzle.design, add_notches(puzzle)[0].cut)
    return Chains.concatenate([details, _join_side(inscriptions, "front")])


def _join_side(inscriptions: list[Inscription], side: Side) -> Chains:
    return Chains.concatenate([NO_CHAINS, *(each.paths for each in inscriptions if each.side == side)])


def plan_details(puzzle: Puzzle) -> tuple[Engravings, list[Note]]:
    """The details that are to be scored, clipped to their pieces, and what the user should know of them."""
    side = details_side(puzzle.design)
    if side == "none":
        left_off = puzzle.design.machine.details == "auto" and len(puzzle.cut.engravings)
        note = Note("Engraved details are left off the picture; set the details to front or back to have them")
        return NO_ENGRAVINGS, [note] if left_off else []
    details = clip_to_pieces(puzzle.cut.engravings, puzzle.cut)
    return _keep_readable_from_behind(details, puzzle) if side == "back" and len(details.paths) else (details, [])


def _keep_readable_from_behind(details: Engravings, puzzle: Puzzle) -> tuple[Engravings, list[Note]]:
    """Reflect each of the user's drawings where it lies, so that it reads the right way once the board is turned over.

    Any of them may be lettering. The library's figures have none, and their details turn over with their shapes.
    """
    cut = puzzle.cut
    # A whimsy's details are one drawing, and all that lies on other pieces is another.
    drawing_of_piece = np.where(find_whimsy_pieces(cut), _find_first_of_figure(cut), NOTHING)
    drawings, notes = [], []
    for number in np.unique(drawing_of_piece[details.pieces]).tolist():
        drawing = details.take(drawing_of_piece[details.pieces] == number)
        whimsy = None if number == NOTHING else _find_whimsy(puzzle, number)
        if whimsy is None or whimsy.file:
            reflected = clip_to_pieces(_reflect_in_place(drawing.paths, whimsy.angle if whimsy else 0.0), cut)
            reflected = reflected.take(drawing_of_piece[reflected.pieces] == number)
            if reflected.paths.lengths.sum() >= _WHOLE * drawing.paths.lengths.sum():
                drawing = reflected
            else:
                text = "An engraving fits the back only in mirror image; if it must be read, put the details in front"
                notes.append(Note(text, *drawing.paths.curves[0, 0].tolist()))
        drawings.append(drawing)
    return Engravings.concatenate(*drawings), notes


def _find_first_of_figure(cut: Cut) -> Indices:
    """For each piece of a divided whimsy, the first of its pieces. Any other piece is its own."""
    _, first, zone = np.unique(cut.piece_zones, return_index=True, return_inverse=True)
    return np.where(cut.piece_zones >= FIRST_WHIMSY_ZONE, first[zone], np.arange(len(cut.pieces)))


def _find_whimsy(puzzle: Puzzle, piece: int) -> Whimsy | None:
    """The design's whimsy that became a piece. A figure that was drawn as part of the outline has none."""
    if 0 <= (index := int(puzzle.cut.piece_zones[piece]) - FIRST_WHIMSY_ZONE) < len(puzzle.design.whimsies):
        return puzzle.design.whimsies[index]
    low, high = puzzle.cut.piece_boxes[piece]  # a file of format 1 has no zones
    inside = [w for w in puzzle.design.whimsies if w.centre and (low <= w.centre).all() and (high >= w.centre).all()]
    return min(inside, key=lambda whimsy: float(bezier.norms((low + high) / 2 - whimsy.centre)), default=None)


def _reflect_in_place(paths: Chains, angle: float) -> Chains:
    """Swap left and right of a drawing that is turned by `angle` degrees. It takes the same room as before."""
    baseline = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    along = paths.flatten(_FLATNESS).points @ baseline
    return transform_chains(paths, reflection_matrix(baseline, (along.min() + along.max()) / 2))


def place_details(details: Engravings, pieces: Indices, transforms: Transforms, view: Transform) -> Chains:
    """The details of a sheet's `pieces`, each moved as its piece is, and seen through `view`."""
    here = details.take(np.isin(details.pieces, pieces))
    order = np.argsort(pieces)
    moves = transforms[order[np.searchsorted(pieces[order], here.pieces)]]
    # Where neighbours have not moved apart, a line across their seam is one path again.
    return join_touching(transform_chains(transform_chains(here.paths, moves), view))


def place_numbers(
    cut: Cut, pieces: Indices, transforms: Transforms, view: Transform, avoided: Engravings, progress: Progress
) -> Chains:
    """The numbers of a sheet's `pieces`, each in its piece's roomiest spot that is clear of the `avoided` lines.

    They are drawn after `view` is applied, so they read the right way from the side that is scored.
    """
    numbered = np.flatnonzero(~cut.is_frame[pieces])
    if not len(numbered):
        return NO_CHAINS

    def find_discs(batch: Indices) -> Floats:
        rooms = cut.polygons(batch, _FLATNESS)
        for index in np.flatnonzero(np.isin(batch, avoided.pieces)):
            lines = avoided.paths.take(avoided.pieces == batch[index]).flatten(_FLATNESS).linestrings()
            clear = rooms[index].buffer(0) - shapely.multilinestrings(lines).buffer(_NUMBER_CLEARANCE)
            rooms[index] = rooms[index] if clear.is_empty else clear
        return np.column_stack(find_inscribed_discs(rooms))

    discs = map_batches(find_discs, pieces[numbered], "Numbering", progress)
    centres, radii = apply(view, apply(transforms[numbered], discs[:, :2])), discs[:, 2]
    order = snake_order(centres)
    return draw_numbers(pieces[numbered][order] + 1, centres[order], radii[order])

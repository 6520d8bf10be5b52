"""From a puzzle to the MachineJob that makes it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from jigsawstudio.cam.arrangement import Arrangement
from jigsawstudio.cam.beams import apply_beams
from jigsawstudio.cam.beds import bed_of
from jigsawstudio.cam.clipping import Engravings
from jigsawstudio.cam.engraving import Scores, place_details, place_numbers, plan_scores
from jigsawstudio.cam.job import MachineJob, Part, PartKind, Sheet
from jigsawstudio.cam.nesting.spaced import arrange_spaced, note_loose_fit
from jigsawstudio.cam.operations import COARSE, Kind, Operation, Role
from jigsawstudio.cam.registration import Margins, draw_jig, draw_marks, draw_trim_lines, note_flip
from jigsawstudio.cam.shared_seams import arrange_shared
from jigsawstudio.cam.sides import Side, numbers_side
from jigsawstudio.cam.transforms import UNMOVED, Transform, Transforms, mirror_matrix, translation_matrices
from jigsawstudio.cam.tray.base import make_base, trace_base_lines
from jigsawstudio.cam.tray.notches import add_notches
from jigsawstudio.geometry.affine import transform_chains, translate_chains
from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.machine import Machine, change_machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.settings import check_ranges
from jigsawstudio.storage.beds import Size

MOST_SHEETS = 2_000

Arrange = Callable[[Indices, Size | None], Iterable[Arrangement]]
"""Puts some pieces on sheets that have so much room, or no limit."""


def lay_out(
    puzzle: Puzzle, piece: int | None = None, progress: Progress = silent, arrange: Arrange | None = None
) -> MachineJob:
    """The job that makes the puzzle on `design.machine`, or only the piece numbered `piece`, counting from 1.

    Every path lies on its sheet, scores come before cuts, and nothing is cut in loose material. Each operation has
    the user's speed and power, where they are known. `arrange` takes the place of the machine's layout.
    """
    check_ranges(puzzle.design.machine)
    machine, material = change_machine(puzzle.design.machine), puzzle.design.material
    puzzle = replace(puzzle, design=puzzle.design.but(machine=machine))
    pieces = _choose_pieces(puzzle, piece)
    cut_width = machine.tool or material.kerf
    # The beam or bit eats into a bridge from both ends.
    bridge = machine.bridges + cut_width if machine.bridges else 0.0

    progress("Laying out", 0)
    notched, notes = add_notches(puzzle)
    scores = plan_scores(notched, progress)
    notes += scores.notes
    bed = bed_of(machine)
    margins = Margins.of(puzzle.design, bed, is_flipped=not arrange and _scores_underside(puzzle.design, scores))
    room = _room_inside(bed, margins)

    def arrange_cut(subject: Puzzle, chosen: Indices) -> Iterable[Arrangement]:
        if machine.layout == "spaced":
            return arrange_spaced(subject, chosen, room, bridge, progress)
        return arrange_shared(subject.cut, chosen, room, bridge)

    if machine.layout == "spaced" and not arrange:
        notes += note_loose_fit(puzzle)
    pages = _Pages(notched, margins, scores, progress)
    sheets = pages.draw_sheets(arrange(pieces, room) if arrange else arrange_cut(notched, pieces), len(pieces))
    undersides = tuple(map(pages.draw_underside, sheets))
    if len(sheets) > 1:
        notes.append(Note(f"The pieces take {len(sheets)} sheets"))
    if not arrange and any(sheet.operations for sheet in undersides):
        notes.append(note_flip(sheets[0], margins, machine))

    bases: tuple[Sheet, ...] = ()
    if machine.base and not puzzle.cut.is_frame.any():
        notes.append(Note("There is no base, since the puzzle has no frame", code="base"))
    elif machine.base and piece is None:
        (board,) = arrange_cut(puzzle.with_cut(make_base(puzzle.cut)), np.array([0]))
        bases = (_draw_base(board, trace_base_lines(puzzle.cut) if machine.base_lines else NO_CHAINS, margins),)

    parts = (
        Part(PartKind.JIG, (draw_jig(sheets[0], margins, cut_width),) if machine.jig else ()),
        Part(PartKind.FRONT if machine.mirror else PartKind.BACK, undersides),
        Part(PartKind.PUZZLE, sheets),
        Part(PartKind.BASE, bases),
        Part(PartKind.MARKS, tuple(map(_draw_guide, sheets))),
    )
    needed = tuple(part for part in parts if any(sheet.operations for sheet in part.sheets))
    return apply_beams(MachineJob(needed, material, tuple(notes)), machine)


def job_as_drawn(cuts: Chains, size: Size, material: Material) -> MachineJob:
    """The job of following another program's paths in their own order, for its lengths and its time."""
    sheet = Sheet(*size, (Operation(Kind.CUT, Role.SEAMS, cuts),))
    return apply_beams(MachineJob((Part(PartKind.PUZZLE, (sheet,)),), material), Machine())


def _choose_pieces(puzzle: Puzzle, number: int | None) -> Indices:
    count = len(puzzle.cut.pieces)
    if number is None:
        return np.arange(count)
    if not 1 <= number <= count:
        raise InputError(f"there is no piece {number}: they are numbered from 1 to {count}")
    return np.array([number - 1])


def _scores_underside(design: Design, scores: Scores) -> bool:
    side: Side = "front" if design.machine.mirror else "back"
    return numbers_side(design) == side or len(scores.details[side].paths) + len(scores.text[side].paths) > 0


def _room_inside(bed: Size | None, margins: Margins) -> Size | None:
    if bed is None:
        return None
    if min(bed) <= 2 * margins.total:
        raise InputError(f"the marks need {margins.total:g} mm on each side, which fills the bed: choose a larger one")
    return bed[0] - 2 * margins.total, bed[1] - 2 * margins.total


@dataclass(frozen=True, eq=False)
class _Pages:
    """Puts arrangements on pages."""

    puzzle: Puzzle
    margins: Margins
    scores: Scores
    progress: Progress

    def draw_sheets(self, arrangements: Iterable[Arrangement], piece_count: int) -> tuple[Sheet, ...]:
        found: list[Arrangement] = []
        placed = 0
        for arrangement in arrangements:
            if len(found) == MOST_SHEETS:
                raise InputError(f"this would take more than {MOST_SHEETS:,} sheets: choose a larger bed")
            found.append(arrangement)
            placed += len(arrangement.pieces)
            self.progress("Laying out", placed / piece_count)
        if self._scores_underside:
            # The flip is about the middle of the page. With one size of page, one jig and one size of board serve all.
            width, height = np.max([arrangement.size for arrangement in found], axis=0).tolist()
            found = [replace(arrangement, size=(width, height)) for arrangement in found]
        return tuple(map(self._draw_sheet, found))

    def _draw_sheet(self, arrangement: Arrangement) -> Sheet:
        """Add margins, marks and engraving, and turn the page over if it is cut from behind."""
        machine, margin, pieces = self.puzzle.design.machine, self.margins.total, arrangement.pieces
        width, height = (side + 2 * margin for side in arrangement.size)
        transforms = translation_matrices(arrangement.transforms, margin)
        view = _view_of(width, machine.mirror)

        operations = self._score_side(pieces, transforms, width, face_down=machine.mirror)
        for cut in arrangement.cuts:
            paths = translate_chains(cut.paths, margin) if margin else cut.paths
            operations.append(replace(cut, paths=transform_chains(paths, view) if machine.mirror else paths))

        marks = draw_marks(width, height, self.margins)
        if machine.jig:
            both_sides = self._scores_underside
            marks = Chains.concatenate(
                [marks, draw_trim_lines(width, height, self.margins, machine.mirror, both_sides)]
            )
        spaced = machine.layout == "spaced"
        return Sheet(width, height, _drop_empty(operations), pieces, transforms, marks, spaced, machine.mirror)

    def draw_underside(self, sheet: Sheet) -> Sheet:
        """What is scored on the other side of `sheet`, with the board turned over left for right."""
        operations = self._score_side(sheet.pieces, sheet.transforms, sheet.width, face_down=not sheet.mirrored)
        return replace(sheet, operations=_drop_empty(operations), mirrored=not sheet.mirrored)

    @property
    def _scores_underside(self) -> bool:
        return _scores_underside(self.puzzle.design, self.scores)

    def _score_side(self, pieces: Indices, transforms: Transforms, width: float, face_down: bool) -> list[Operation]:
        """What is scored on the side that is up when the board lies `face_down`, or face up."""
        side: Side = "back" if face_down else "front"
        view = _view_of(width, face_down)
        lines = {Role.DETAILS: self.scores.details[side], Role.TEXT: self.scores.text[side]}
        scores = {role: place_details(each, pieces, transforms, view) for role, each in lines.items()}
        if numbers_side(self.puzzle.design) == side:
            avoided = Engravings.concatenate(*lines.values())
            scores[Role.NUMBERS] = place_numbers(self.puzzle.cut, pieces, transforms, view, avoided, self.progress)
        return [Operation(Kind.SCORE, role, paths, COARSE) for role, paths in scores.items()]


def _draw_base(board: Arrangement, lines: Chains, margins: Margins) -> Sheet:
    """The base lies face up, with the same margins as the puzzle, so that it can be cut in the same jig."""
    margin = margins.total
    (transform,) = translation_matrices(board.transforms, margin)
    score = Operation(Kind.SCORE, Role.DETAILS, transform_chains(lines, transform), COARSE)
    cuts = (replace(cut, paths=translate_chains(cut.paths, margin)) for cut in board.cuts)
    width, height = (side + 2 * margin for side in board.size)
    return Sheet(width, height, _drop_empty([score, *(replace(cut, role=Role.OUTLINE) for cut in cuts)]))


def _draw_guide(sheet: Sheet) -> Sheet:
    """The marks of `sheet`, where the machine sees them."""
    paths = transform_chains(sheet.marks, _view_of(sheet.width, sheet.mirrored))
    return replace(sheet, operations=_drop_empty([Operation(Kind.GUIDE, Role.MARKS, paths)]))


def _view_of(width: float, face_down: bool) -> Transform:
    """From the print's coordinates to the machine's."""
    return mirror_matrix(width) if face_down else UNMOVED


def _drop_empty(operations: Iterable[Operation]) -> tuple[Operation, ...]:
    return tuple(operation for operation in operations if len(operation.paths))

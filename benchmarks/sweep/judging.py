"""Taking one case from its design to its files, and telling a failure from a true refusal."""

import time
import traceback
import warnings
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

import jigsawstudio as studio
from jigsawstudio import Design, FaultsRemain, InputError, OwnMachine, PieceImages, Puzzle
from jigsawstudio.pipeline.capacity import TooManyPieces
from jigsawstudio.regions.whimsies.placement import TooManyWhimsies
from jigsawstudio.storage.beds import parse_bed

from . import puzzles
from .cases import Case, Step
from .exports import Export
from .findings import Failure, Refusal, require
from .steps import CHANGES, DEMANDING_CHANGES, EDITS

MOST_SECONDS = 60
"""Of processor time for a case. The usual one takes under a hundredth of that."""
_BED_MARGINS = 60.0
"""mm; more than the marks, the bleed, the jig and the spacing take on both sides of a piece together."""
_LASER = "Sweep"


class Outcome(msgspec.Struct, frozen=True):
    """`verdict` is "sound", "refused" or "failed". `stage` is the last thing that was done: a step, or a format."""

    verdict: str
    is_ordinary: bool
    stage: str
    kind: str = ""
    detail: str = ""
    seconds: float = 0.0


def judge(case: Case, folder: Path) -> Outcome:
    """Files go in `folder`. It adds a laser to the user's machines for a moment, so give it its own user folder."""
    trial, started = _Trial(case, folder), time.process_time()
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            trial.run()
        require(time.process_time() - started < MOST_SECONDS, "it takes too long")
        verdict, kind, detail = "sound", "", ""
    except Refusal as refusal:
        verdict, kind, detail = "refused", "", str(refusal)
    except Failure as failure:
        verdict, kind, detail = "failed", failure.kind, failure.detail
    except Exception as error:
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" not in frame.filename]
        verdict, kind = "failed", f"{type(error).__name__} in {Path(ours[-1].filename).name}, {ours[-1].name}"
        detail = "".join(traceback.format_exception(error, limit=-6))
    is_ordinary = not (case.demands or trial.has_demanding_export)
    return Outcome(verdict, is_ordinary, trial.stage, kind, detail, round(time.process_time() - started, 3))


class _Trial:
    def __init__(self, case: Case, folder: Path) -> None:
        self.case, self.folder = case, folder
        self.stage = "generate"
        self.may_refuse, self.has_demanding_export = bool(case.demands), False

    def run(self) -> None:
        puzzle = self._generate(self.case.design)
        self._inspect_made(puzzle)
        self._inspect_count(puzzle)
        for step in self.case.steps:
            self.stage = step.kind
            take = self._edit if step.kind in EDITS else self._change if step.kind in CHANGES else self._reopen
            puzzle = take(puzzle, step)
        if self.case.steps:
            puzzles.inspect_verdict(puzzle)
        self._export(puzzle)

    def _generate(self, design: Design) -> Puzzle:
        """A refusal that names a count is true only if that count works. The case goes on with it."""
        try:
            return studio.generate(design)
        except (FaultsRemain, InputError) as refusal:
            require(self.may_refuse, "an ordinary design is refused", refusal)
            if isinstance(refusal, TooManyPieces):
                smaller = design.but(pieces=refusal.most, grid=None, piece_size=None)
            elif isinstance(refusal, TooManyWhimsies):
                smaller = design.but(packing=replace(design.packing, count=refusal.most))
            else:
                if isinstance(refusal, FaultsRemain) and refusal.puzzle:
                    require(studio.check(refusal.puzzle).faults, "the refused cut has no fault", refusal)
                raise Refusal(refusal) from None
            named = type(refusal)
        try:
            return studio.generate(smaller)
        except (FaultsRemain, InputError) as again:
            require(not isinstance(again, named), "the count that a refusal names is refused too", again)
            raise Refusal(again) from None

    def _inspect_made(self, puzzle: Puzzle) -> None:
        puzzles.inspect_geometry(puzzle)
        puzzles.inspect_promises(puzzle)
        puzzles.inspect_kept_areas(puzzle)

    def _inspect_count(self, puzzle: Puzzle) -> None:
        """Only a demanding design may miss its exact count, and the user must be told."""
        wanted, made = puzzles.find_exact_count(puzzle.design), puzzle.cut.piece_count
        if wanted not in (None, made):
            is_told = any(note.code == "count" for note in puzzle.notes)
            require(self.may_refuse, "an exact count is missed", f"{made} for {wanted}")
            require(is_told, "an exact count is missed without a word", f"{made} for {wanted}")

    def _edit(self, puzzle: Puzzle, step: Step) -> Puzzle:
        """A hand edit may be declined, or leave faults. The user then has them repaired, or else takes it back."""
        try:
            edited = EDITS[step.kind](puzzle, step)
        except InputError:
            return puzzle
        if edited.faults:
            edited = studio.check(edited, repair=True)
        if edited.faults:
            return puzzle
        puzzles.inspect_geometry(edited)
        return edited

    def _change(self, puzzle: Puzzle, step: Step) -> Puzzle:
        """A change that is truly refused, or leaves faults, is taken back."""
        is_demanding, is_fixed = self.may_refuse or step.kind in DEMANDING_CHANGES, False
        try:
            changed = studio.update(puzzle, CHANGES[step.kind](puzzle, step))
        except (FaultsRemain, InputError) as refusal:
            require(is_demanding, "an ordinary change is refused", refusal)
            return puzzle
        if step.kind == "seed":
            puzzles.inspect_pins(puzzle, changed)
        if step.kind in ("seed", "enlarge", "shrink", "frame") and not puzzle.design.piece_size:
            counts = puzzle.cut.piece_count, changed.cut.piece_count
            is_told = any(note.code == "count" for note in changed.notes)
            require(2 * counts[1] > counts[0] or is_told, "most pieces are lost", "{} to {}".format(*counts))
        if changed.faults and puzzle.cut.seams.pinned.any():  # only the user's own Fix may move a hand edit
            changed, is_fixed = studio.check(changed, repair=True), True
        if changed.faults:
            require(is_demanding, "an ordinary change leaves a fault", changed.faults[0])
            return puzzle
        self.may_refuse = is_demanding
        self._inspect_made(changed)
        had_count = puzzles.find_exact_count(puzzle.design) in (None, puzzle.cut.piece_count)
        if had_count and changed.cut is not puzzle.cut and not is_fixed:  # a Fix lists what it merged
            self._inspect_count(changed)
        return changed

    def _reopen(self, puzzle: Puzzle, step: Step) -> Puzzle:
        path = self.folder / "saved.jigsaw"
        studio.save(puzzle, path)
        opened = studio.load(path)
        puzzles.inspect_reopened(puzzle, opened)
        return opened

    def _export(self, puzzle: Puzzle) -> None:
        case = self.case
        self.stage = " ".join(case.formats)
        paths = [self.folder / ("images" if name == "images" else f"puzzle{name}") for name in case.formats]
        targets = [path if path.suffix else PieceImages(path) for path in paths]
        piece = None if case.lost_piece is None else 1 + int(case.lost_piece * (len(puzzle.cut.pieces) - 1))
        has_laser = case.origin != OwnMachine().origin and puzzle.design.machine.speed
        if has_laser:
            studio.save_machine(OwnMachine(name=_LASER, bed="3000x3000", origin=case.origin))
        self.has_demanding_export = self._may_refuse_export(puzzle)
        try:
            exported = studio.export(puzzle, *targets, piece=piece)
        except InputError as refusal:
            require(self.has_demanding_export, "an ordinary export is refused", refusal)
            require(not any(path.exists() for path in paths), "a refused export leaves a file")
            raise Refusal(refusal) from None
        finally:
            if has_laser:
                studio.remove_machine(_LASER)
        export = Export(puzzle, exported.layout, exported.paths, case.origin, piece)
        for self.stage, path in zip(case.formats, paths, strict=True):
            export.inspect(path)

    def _may_refuse_export(self, puzzle: Puzzle) -> bool:
        """A bit or a clearance may not suit the tabs, a bed may not hold a piece, and a laser does not print.

        A printed piece is shrunk. In a demanding design that may part it at a hairline which the user was told of, or
        loosen tabs that were made for a laser's narrower gap.
        """
        machine, cut = puzzle.design.machine, puzzle.cut
        bed = parse_bed(machine.bed)
        is_bed_small = bed and (np.ptp(cut.piece_boxes, axis=1) + _BED_MARGINS > bed).any()
        is_for_printer = machine.speed and puzzle.design.material.is_filament
        lacks_room = self.may_refuse and puzzle.design.engravings
        lacks_frame = not cut.is_frame.any() and any(each.on == "frame" for each in puzzle.design.engravings)
        is_drawn_thin = any(note.code in ("thin neck", "spike") for note in puzzle.notes)
        is_printed = self.may_refuse and {".stl", ".3mf"} & {*self.case.formats}
        is_unfit_to_print = is_printed and (is_drawn_thin or not puzzle.design.material.is_filament)
        may_fall_apart = machine.tool or machine.clearance or is_unfit_to_print
        return bool(may_fall_apart or is_bed_small or is_for_printer or lacks_room or lacks_frame)

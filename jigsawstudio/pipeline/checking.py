"""Checking a cut against its design, and repairing one that is fresh from a style."""

from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.analysis.rules import Rules
from jigsawstudio.analysis.small_parts import note_small_parts
from jigsawstudio.model.assembly import remove_slits
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Fault, FaultKind, Note
from jigsawstudio.model.progress import Progress, offer_draft, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.units import number_of
from jigsawstudio.pictures.placement import picture_bounds, print_warnings
from jigsawstudio.pipeline.edges.joins import repair_with_joins
from jigsawstudio.pipeline.edges.planning import fill_to_edge
from jigsawstudio.pipeline.normalising import find_idle_settings
from jigsawstudio.pipeline.plan.filling import release_exact_lines
from jigsawstudio.pipeline.plan.noding import TOUCHING
from jigsawstudio.pipeline.plan.zones import Plan, label_zones
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.pipeline.sections import has_sections, inspect_sections, repair_sections
from jigsawstudio.repair.mending import spare_sound_pieces
from jigsawstudio.styles.registry import find_style


def ensure_checked(puzzle: Puzzle) -> Puzzle:
    """The puzzle itself if its findings still hold, and otherwise a copy with fresh ones."""
    return puzzle if puzzle.is_checked else checked(puzzle.design, puzzle.cut, puzzle.resolved)


def checked(design: Design, cut: Cut, earlier: object = None) -> Puzzle:
    """The puzzle of this design and cut, with its faults and notes found afresh.

    `earlier` is the `resolved` of a puzzle with a like design, which saves reading the outline again.
    """
    resolved = ResolvedDesign(design, earlier)
    return _make_puzzle(resolved, cut, *inspect_sections(cut, resolved, resolved.rules))


def recheck(puzzle: Puzzle, cut: Cut, resolved: ResolvedDesign) -> Puzzle:
    """A puzzle that has just been made, with a change to its cut. The notes on placing whimsies still hold."""
    placed = ResolvedDesign(puzzle.design, resolved)
    rules = spare_sound_pieces(placed.rules, puzzle.cut, puzzle.faults, puzzle.notes, cut)
    fresh = _make_puzzle(placed, cut, *inspect_sections(cut, placed, rules))
    of_placing = [note for note in puzzle.notes if note.code == "covered pins" or note in resolved.region.notes]
    return replace(fresh, notes=(*fresh.notes, *(note for note in of_placing if note not in fresh.notes)))


def check_and_repair(design: Design, cut: Cut, progress: Progress = silent, earlier: object = None) -> Puzzle:
    """Check a cut fresh from a style and repair it, leaving pinned seams alone. `earlier` is as for `checked`."""
    resolved = ResolvedDesign(design, earlier)
    return _check_and_repair(resolved, cut, resolved.rules, progress)


def complete_plan(resolved: ResolvedDesign, plan: Plan, progress: Progress = silent) -> Puzzle:
    """Fill a Plan, and check and repair its cut.

    Pinned seams stay as they are, unless a whimsy has left too little of a pinned piece for it to be sound.
    """
    rules = resolved.rules
    puzzle = _check_and_repair(resolved, fill_to_edge(plan, resolved), rules, progress)
    if plan.covered_pins:
        puzzle = _mend_covered_pins(puzzle, resolved, plan, rules, progress)
    if puzzle.cut is not (whole := remove_slits(puzzle.cut)):  # repair has merged round the end of a pin
        puzzle = recheck(puzzle, whole, resolved)
    cut = release_exact_lines(puzzle.cut, plan)
    if len(plan.exact_lines) and (faults := _find_faults_that_lines_give_way_to(puzzle)):
        cut = repair_sections(cut, resolved, rules.with_margins(), faults, spare_pins=True, progress=progress).cut
        return recheck(puzzle.with_design(resolved.design), _link_whimsies(cut, resolved), resolved)
    return Puzzle.with_findings(resolved.design, cut, puzzle.faults, puzzle.notes, resolved)


def _mend_covered_pins(
    puzzle: Puzzle, resolved: ResolvedDesign, plan: Plan, rules: Rules, progress: Progress
) -> Puzzle:
    text = f"{number_of(plan.covered_pins, 'pinned seam')} lost the part that a whimsy now covers"
    if faults := _find_faults_at_cover(puzzle, plan):
        cut = repair_sections(puzzle.cut, resolved, rules.with_margins(), faults, progress=progress).cut
        puzzle = _make_puzzle(resolved, cut, *inspect_sections(cut, resolved, rules))
        text += ", and what was too weak beside it is mended"
    return replace(puzzle, notes=(*puzzle.notes, Note(text, code="covered pins", measure=plan.covered_pins)))


def _check_and_repair(resolved: ResolvedDesign, cut: Cut, rules: Rules, progress: Progress) -> Puzzle:
    progress("Checking", 0)
    offer_draft(progress, cut)
    material = resolved.asked.material
    faults, notes = inspect_sections(cut, resolved, rules.with_margins())
    if faults:
        before = cut
        if has_sections(resolved):
            cut = repair_sections(cut, resolved, rules.with_margins(), spare_pins=True, progress=progress).cut
        else:
            cut = repair_with_joins(cut, material, rules.with_margins(), faults, progress)
        cut = _link_whimsies(cut, resolved)
        faults, notes = inspect_sections(cut, resolved, spare_sound_pieces(rules, before, faults, notes, cut))
    return _make_puzzle(resolved, cut, faults, notes)


def _link_whimsies(cut: Cut, resolved: ResolvedDesign) -> Cut:
    """A repaired cut with each whimsy's zone, which is lost if its face was traced while a seam crossed it."""
    is_linked = np.isin([inlay.id for inlay in resolved.inlays], cut.piece_zones).all()
    return cut if is_linked else label_zones(cut, resolved.all_inlays)


def _find_faults_at_cover(puzzle: Puzzle, plan: Plan) -> list[Fault]:
    """The faults of the pieces that touch the Plan's cover."""
    cut = puzzle.cut
    faulty = np.flatnonzero(np.isin(cut.piece_ids, [fault.piece for fault in puzzle.faults]))
    beside = faulty[shapely.dwithin(plan.cover, cut.polygons(faulty), TOUCHING)] if len(faulty) else faulty
    return [fault for fault in puzzle.faults if fault.piece in cut.piece_ids[beside]]


def _find_faults_that_lines_give_way_to(puzzle: Puzzle) -> list[Fault]:
    """An exact line may neither cut off a sliver nor leave too little beside a whimsy."""
    cut = puzzle.cut
    at_whimsies = cut.piece_ids[cut.pieces_of(cut.seams_of(np.flatnonzero(cut.is_whimsy)))]
    return [fault for fault in puzzle.faults if fault.piece in at_whimsies or fault.kind == FaultKind.SLIVER]


def _make_puzzle(resolved: ResolvedDesign, cut: Cut, faults: tuple[Fault, ...], notes: tuple[Note, ...]) -> Puzzle:
    """The checked puzzle, with the notes on its design before those on its cut."""
    design = resolved.asked
    of_design: list[Note] = []
    if style := find_style(design.style):
        of_design += resolved.region.notes
        of_design += style.advise(resolved.job) if style.advise else ()
        of_design += [
            Note(f"The setting {name} has no effect: {reason}", code="idle setting")
            for name, reason in find_idle_settings(design).items()
        ]
    if design.tray.small_parts:
        of_design.append(note_small_parts(cut, design.material.kerf))
    if design.picture:
        of_design += map(Note, print_warnings(design.picture, picture_bounds(cut)))
    return Puzzle.with_findings(design, cut, faults, (*of_design, *notes), resolved)

"""Checking a cut against its design, and repairing it."""

from collections.abc import Sequence

from jigsawstudio.analysis.faults import inspect
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Fault, Note
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.placement import picture_bounds, print_warnings
from jigsawstudio.pipeline.jobs import rules_for
from jigsawstudio.regions.building import build_region
from jigsawstudio.repair.mending import repair
from jigsawstudio.styles.registry import find_style


def ensure_checked(puzzle: Puzzle) -> Puzzle:
    """The puzzle itself if its findings still hold, and otherwise a copy with fresh ones."""
    return puzzle if puzzle.is_checked else checked(puzzle.design, puzzle.cut)


def checked(design: Design, cut: Cut) -> Puzzle:
    """The puzzle of this design and cut, with its faults and notes found afresh."""
    faults, notes = inspect(cut, design.material, rules_for(design))
    return Puzzle.with_findings(design, cut, faults, _design_notes(design, cut) + notes)


def repair_puzzle(puzzle: Puzzle, only: Sequence[Fault] | None = None, progress: Progress = silent) -> Puzzle:
    """Repair every fault, or `only` some, moving pinned seams too if need be."""
    design = puzzle.design
    rules = rules_for(design) if only else rules_for(design).with_margins()
    return checked(design, repair(puzzle.cut, design.material, rules, only, progress=progress))


def check_and_repair(design: Design, cut: Cut, progress: Progress) -> Puzzle:
    """Check a cut fresh from a style and repair it, leaving pinned seams alone."""
    progress("Checking", 0)
    rules = rules_for(design).with_margins()
    faults, notes = inspect(cut, design.material, rules)
    if not faults:
        return Puzzle.with_findings(design, cut, (), _design_notes(design, cut) + notes)
    return checked(design, repair(cut, design.material, rules, spare_pins=True, progress=progress, faults=faults))


def _design_notes(design: Design, cut: Cut) -> tuple[Note, ...]:
    notes = () if find_style(design.style) is None else build_region(design)[0].notes
    return notes + tuple(map(Note, print_warnings(design.picture, picture_bounds(cut)) if design.picture else ()))

"""Repairing a puzzle at the user's request, and saying what changed and what could not."""

from collections.abc import Sequence
from dataclasses import replace

from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.model.units import number_of
from jigsawstudio.pipeline.checking import checked, ensure_checked
from jigsawstudio.pipeline.edges.joins import repair_joins
from jigsawstudio.pipeline.importing import IMPORT_NOTES
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.pipeline.sections import has_sections, repair_sections

_MOST_PASSES = 3
"""Mending one piece can tip a neighbour that only just passed over the limit, which another pass then mends."""


def repair_puzzle(puzzle: Puzzle, only: Sequence[Fault] | None = None, progress: Progress = silent) -> Puzzle:
    """Repair every fault, or `only` some, moving pinned seams too if need be. The result is checked.

    Its `changes` list what was done, and its `faults` what could not be. A cut with no fault comes back as it is.
    """
    puzzle = ensure_checked(puzzle)
    design, resolved = puzzle.design, ResolvedDesign.of(puzzle)
    rules = resolved.rules
    # While an import still lists faults that it has already mended, what it did is part of this repair.
    changes = puzzle.changes if any(fault.piece == NOTHING for fault in puzzle.faults) else ()
    if only:
        repair = repair_sections(puzzle.cut, resolved, rules, only, progress=progress)
        repaired, changes = checked(design, repair.cut, puzzle.resolved), changes + repair.changes
    else:
        repaired = checked(design, puzzle.cut, puzzle.resolved) if changes else puzzle
        for _ in range(_MOST_PASSES):
            if not (faults := repaired.faults):
                break
            repair = repair_sections(repaired.cut, resolved, rules.with_margins(), faults, progress=progress)
            repaired, changes = checked(design, repair.cut, puzzle.resolved), changes + repair.changes
            if {fault.piece for fault in repaired.faults} <= {fault.piece for fault in faults}:
                break
    if repaired.faults and repaired.cut.repeat and not has_sections(resolved):
        cut = repair_joins(repaired.cut, design.material, rules.with_margins(), spare_pins=False, progress=progress)
        repaired = checked(design, cut, puzzle.resolved)
    about_file = [note for note in puzzle.notes if note.code in IMPORT_NOTES]
    notes = tuple(dict.fromkeys((*about_file, *repaired.notes)))
    return replace(repaired, notes=notes, changes=changes, source=puzzle.source)


def explain_remaining_faults(puzzle: Puzzle) -> str:
    """Why repair left the puzzle's faults, where the first is, and what would help. It must have one."""
    first, others = puzzle.faults[0], len(puzzle.faults) - 1
    more = f" (and {number_of(others, 'more fault')})" if others else ""
    if first.kind == FaultKind.UNLOCKED:
        where = f"the unlocked piece at {first.x:.1f}, {first.y:.1f} mm{more}"
        return f"no tab fits {where}, so only merging would mend it: make the puzzle larger, or say that it is a tray"
    return (
        f"only merging pieces or redrawing tabs would mend the {first}{more}: edit it there, make the puzzle larger, "
        f"or use a material that bears necks under {puzzle.design.material.min_neck:g} mm"
    )

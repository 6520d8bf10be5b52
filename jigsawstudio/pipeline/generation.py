"""From a Design to a checked puzzle."""

from collections import Counter
from dataclasses import replace

import numpy as np

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import FaultsRemain, Puzzle
from jigsawstudio.pipeline.checking import check_and_repair, checked
from jigsawstudio.pipeline.growing import divide
from jigsawstudio.pipeline.jobs import job_for, most_pieces, refuse_crowding
from jigsawstudio.pipeline.patches import redo_pieces
from jigsawstudio.regions.building import build_region
from jigsawstudio.styles.contract import Count, Job
from jigsawstudio.styles.registry import style_named

_COUNT_TOLERANCE = 0.1
_LEAST_SHARE = 0.5
_FORCED_CROWDING = 1.5


def generate(design: Design, progress: Progress = silent, force: bool = False, keep: Cut | None = None) -> Puzzle:
    """Raises `FaultsRemain` for a cut that would not come out right, unless `force`.

    `keep` is an edited cut of the same region, whose pinned seams stay while the rest is made again.
    """
    job = job_for(design, progress)
    crowding = (job.count + job.region.whimsy_count) / most_pieces(design, job)
    if not force or crowding > _FORCED_CROWDING:
        refuse_crowding(design, job)
    style = style_named(design.style)
    design = build_region(design)[1].but(style=style.name, locks=style.locks)
    if keep is not None:
        puzzle = redo_pieces(Puzzle(design, keep), np.arange(len(keep.pieces)), design.seed, progress)
    elif crowding > 1:
        puzzle = checked(design, divide(design, job))  # repair would only merge the pieces that were insisted on
    else:
        puzzle = _counted(check_and_repair(design, divide(design, job), progress), job, force)
    if puzzle.faults and not force:
        raise FaultsRemain(_verdict(puzzle), puzzle)
    return puzzle


def _counted(puzzle: Puzzle, job: Job, force: bool) -> Puzzle:
    """Say so if the count is off, and refuse if most pieces had to be merged away."""
    asked, made = job.count + job.region.whimsy_count, puzzle.cut.piece_count
    if not isinstance(job.amount, Count) or abs(made - asked) <= _COUNT_TOLERANCE * asked:
        return puzzle
    if made < _LEAST_SHARE * asked and not force and not puzzle.design.guides.keep_whole:
        raise FaultsRemain(
            f"the outline is too narrow for pieces that lock in {job.material.title}: only {made:,} of {asked:,} "
            "came out sound, so make it larger"
        )
    note = Note(f"The piece count is {made:,}, not {asked:,}: that is what this outline and style allow")
    return replace(puzzle, notes=(*puzzle.notes, note))


def _verdict(puzzle: Puzzle) -> str:
    tally = ", ".join(f"{count} × {kind}" for kind, count in Counter(fault.kind for fault in puzzle.faults).items())
    return (
        f"faults remain in {puzzle.design.material.title} ({tally}), the first: {puzzle.faults[0]}: "
        "try fewer pieces, a larger size or another seed"
    )

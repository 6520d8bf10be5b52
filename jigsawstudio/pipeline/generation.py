"""From a Design to a checked puzzle."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from msgspec import structs
from numpy.typing import ArrayLike

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.chains import NO_CHAINS
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import FaultsRemain, Puzzle
from jigsawstudio.pipeline.capacity import count_asked, count_most, lower_cover, refuse_crowding
from jigsawstudio.pipeline.checking import checked
from jigsawstudio.pipeline.count import complete_to_count
from jigsawstudio.pipeline.edges.planning import fill_to_edge
from jigsawstudio.pipeline.normalising import normalise
from jigsawstudio.pipeline.photos import study_photo
from jigsawstudio.pipeline.plan.filling import release_exact_lines
from jigsawstudio.pipeline.plan.noding import are_on_lines, find_middles, flatten_to_lines
from jigsawstudio.pipeline.plan.planning import plan_puzzle
from jigsawstudio.pipeline.plan.zones import Plan
from jigsawstudio.pipeline.resolving import ResolvedDesign

_COUNT_TOLERANCE = 0.1
"""A count that is off by more than this share is noted, as is any miss of an exact count."""
_LEAST_SHARE = 0.5
"""Of the count. With fewer sound pieces, the design is refused."""
_MOST_FORCED_CROWDING = 1.5
"""Even `force` gives no more than this many times the pieces that fit."""
_MOST_REFILLS, _FEW_FLAWS, _MOST_FLAWS = 3, 5, 20
"""With more faulty and missing pieces than a few and a tenth of all, or the most, another seed would not help."""
_FEW_PIECES = 60
"""So small a puzzle is quick to fill again, and one bad seam can cost it most of its pieces."""
_FAR_SHORT = 0.3
"""Of the count. Two fillings that both lack so many, and more than a few, show that the design holds no more."""
_MOST_REPACKINGS = 3
_MOST_ATTEMPTS = 3
"""Around pins: with no old piece, with those near a fault, and with those beside every pin."""


def generate(
    design: Design, progress: Progress = silent, force: bool = False, keep: Cut | None = None, earlier: object = None
) -> Puzzle:
    """The checked puzzle of a design. Raises `FaultsRemain` for a cut that would not come out right, unless `force`.

    The pinned seams of `keep` stay, and the rest is made around them. `earlier` is the `resolved` of another puzzle,
    which saves working out again what the two designs share.
    """
    pins = NO_CHAINS if keep is None else keep.chains.take(keep.seams.inner & keep.seams.pinned)
    resolved = lower_cover(ResolvedDesign(study_photo(normalise(design), progress), earlier, pins), pins)
    crowding = count_asked(resolved) / count_most(resolved)
    if not force or crowding > _MOST_FORCED_CROWDING:
        refuse_crowding(resolved)
    if crowding > 1:
        # Repair would only merge the pieces that were insisted on.
        plan = plan_puzzle(resolved, progress, keep)
        puzzle = checked(resolved.design, release_exact_lines(fill_to_edge(plan, resolved), plan), resolved)
    elif keep is not None and len(pins):
        puzzle = _review_count(_generate_around_pins(resolved, keep, progress), resolved, may_refuse=False)
    else:
        puzzle, _ = _complete(resolved, progress)
        puzzle = _review_count(_pack_fewer_figures(puzzle, resolved, progress), resolved, may_refuse=not force)
    if puzzle.faults and not force:
        raise FaultsRemain(_describe_faults(puzzle), puzzle)
    return _note_lowered_cover(puzzle, design.packing.cover, resolved.asked.packing.cover)


def generate_anyway(design: Design, progress: Progress, keep: Cut | None, earlier: object) -> Puzzle:
    """As `generate`, but a cut with faults is returned. A design that gives no cut at all is still refused."""
    try:
        return generate(design, progress, keep=keep, earlier=earlier)
    except FaultsRemain as error:
        if error.puzzle is None:
            raise
        return error.puzzle


def _complete(
    resolved: ResolvedDesign, progress: Progress, keep: Cut | None = None, held: ArrayLike = ()
) -> tuple[Puzzle, Plan]:
    """The best of a few fillings. One that is nearly right is made again, from a seed that follows from its own."""
    count = count_asked(resolved) if resolved.is_exact else None

    def make_plan(refill: int, extra: int) -> Plan:
        plan = plan_puzzle(resolved, progress, keep, held=held, extra=extra)
        return plan.with_seed(rng.subseed(resolved.asked.seed, "refill", refill)) if refill else plan

    attempts = []
    for refill in range(_MOST_REFILLS + 1):
        puzzle, plan = complete_to_count(resolved, partial(make_plan, refill), count, progress)
        made = puzzle.cut.piece_count
        flaws = len({fault.piece for fault in puzzle.faults}), abs(made - (count or made))
        attempts.append((flaws, puzzle, plan))
        is_nearly_right = sum(flaws) <= min(_FEW_FLAWS + _COUNT_TOLERANCE * made, _MOST_FLAWS)
        least_missing = min(missing for (_, missing), _, _ in attempts)
        is_full = refill > 0 and least_missing > max(_FEW_FLAWS, _FAR_SHORT * (count or 0))
        is_hopeful = is_nearly_right or (max(made, count or 0) <= _FEW_PIECES and not is_full)
        if not (sum(flaws) and is_hopeful and any(zone.job for zone in plan.zones)):
            break
    return min(attempts, key=lambda attempt: attempt[0])[1:]


def _pack_fewer_figures(puzzle: Puzzle, resolved: ResolvedDesign, progress: Progress) -> Puzzle:
    """The puzzle, or one with fewer figures if the studio chose so many that an exact count is exceeded.

    The material between figures falls into more pieces the more of them there are, and joined it would snap.
    """
    design, packing = resolved.asked, resolved.asked.packing
    if packing.count is not None or not resolved.is_exact or puzzle.cut.piece_count <= design.stated_count:
        return puzzle
    added = len(puzzle.design.whimsies) - len(design.whimsies)
    for count in range(added - 1, 0, -1)[:_MOST_REPACKINGS]:
        with suppress(InputError):
            other, _ = _complete(
                ResolvedDesign(design.but(packing=structs.replace(packing, count=count)), resolved), progress
            )
            if other.cut.piece_count == design.stated_count and not other.faults:
                return other
    return puzzle


def _generate_around_pins(resolved: ResolvedDesign, keep: Cut, progress: Progress) -> Puzzle:
    """The puzzle with the pinned seams of `keep`.

    Where no sound pieces come out around a pin, the two pieces that it had in `keep` stay with it.
    """
    pinned = np.flatnonzero(keep.seams.inner & keep.seams.pinned)
    lines = flatten_to_lines(keep.chains.take(pinned))
    troubled = np.zeros(len(pinned), bool)
    attempts = []
    for attempt in range(_MOST_ATTEMPTS):
        puzzle, plan = _complete(resolved, progress, keep, held=keep.pieces_of(pinned[troubled]))
        lost = ~are_on_lines(find_middles(plan.pins), puzzle.cut.chains.take(puzzle.cut.seams.pinned))
        places = [(fault.x, fault.y) for fault in puzzle.faults] + find_middles(plan.pins)[lost].tolist()
        is_far_short = puzzle.cut.piece_count < _LEAST_SHARE * count_asked(resolved)
        attempts.append((is_far_short, len(places), attempt, puzzle))
        near = shapely.dwithin(shapely.multipoints(np.reshape(places, (-1, 2))), lines, resolved.pitch)
        more = ~troubled & (near if attempt == 0 else bool(places))
        if not more.any():
            break
        troubled |= more
    return min(attempts)[-1]


def _review_count(puzzle: Puzzle, resolved: ResolvedDesign, may_refuse: bool) -> Puzzle:
    """Say so if the count is off, and refuse if most pieces had to be merged away."""
    design, made = puzzle.design, puzzle.cut.piece_count
    if design.outline.whole_parts:
        return puzzle
    asked = design.stated_count if resolved.is_exact else max(design.stated_count, count_asked(resolved))
    tolerance = 0 if resolved.is_exact else _COUNT_TOLERANCE
    if ((design.grid or design.piece_size) and not resolved.is_exact) or abs(made - asked) <= tolerance * asked:
        return puzzle
    if made < _LEAST_SHARE * asked and may_refuse and resolved.obstacles.is_empty:
        raise FaultsRemain(
            f"the outline is too narrow for pieces that lock in {design.material.title}: only {made:,} of {asked:,} "
            "came out sound, so make it larger"
        )
    text = f"The piece count is {made:,}, not {asked:,}: that is what this outline and style allow"
    return replace(puzzle, notes=(*puzzle.notes, Note(text, code="count", measure=made)))


def _note_lowered_cover(puzzle: Puzzle, asked: float, lowered: float) -> Puzzle:
    if lowered >= asked:
        return puzzle
    text = f"The whimsy cover is lowered from {asked:.0%} to {lowered:.0%}, to leave room for so many pieces"
    return replace(puzzle, notes=(*puzzle.notes, Note(text, code="cover", measure=lowered)))


def _describe_faults(puzzle: Puzzle) -> str:
    tally = ", ".join(f"{count} × {kind}" for kind, count in Counter(fault.kind for fault in puzzle.faults).items())
    return (
        f"faults remain in {puzzle.design.material.title} ({tally}), the first: {puzzle.faults[0]}: "
        "try fewer pieces, a larger size or another seed"
    )

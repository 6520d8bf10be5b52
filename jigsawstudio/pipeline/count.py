"""Giving exactly the count that was asked for, although repair merges pieces and some patterns come in steps.

A cut with too few pieces is divided across its channels, or else made again with more. One with too many has its
smallest neighbours joined.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.geometry.arrays import Floats, Indices, Mask
from jigsawstudio.model.assembly import remove_seams
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import FaultKind
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE, measure_cover
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.pipeline.capacity import count_asked
from jigsawstudio.pipeline.channels import cross_channels, has_weak_channel, list_beside_whimsies
from jigsawstudio.pipeline.checking import complete_plan, recheck
from jigsawstudio.pipeline.plan.skeleton import find_seams_along
from jigsawstudio.pipeline.plan.zones import Plan
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.pipeline.sections import has_sections
from jigsawstudio.styles.contract import Count

_MOST_FILLINGS, _MOST_FILLINGS_FOR_STRENGTH = 6, 3
_HOPELESS_SHARE = 0.5
"""Of the count. Where repair leaves fewer, smaller pieces would only be merged the more."""
_FEW_MISSING, _LEAST_PROGRESS = 20, 0.9
"""Where more are missing than the first, and than that share of the last time, repair merges all that is added."""
_MOST_VAIN_EXTRA = 0.5
"""Of the count. Where aiming for this many more gives fewer than before, still more would give fewer again."""
_MOST_RETRIED_SURPLUS = 2
"""So many pieces that cannot be joined may be chance. More come from the design's own lines or figures."""
_LOST_AT_COLOUR_EDGES = 0.012
"""Of the count."""
_MOST_JOINING_ROUNDS = 12
_MOSAIC_COVER = 0.3
"""Among so many whimsies a lattice has no rows to keep even, and dividing leaves it with too many pieces."""
_LAST_RESORT = 100.0
"""A factor on the cost of joining across a colour edge, or within a divided figure."""
_LEAST_JOINED_FIGURE = 4
"""In pieces. A round may join them all in pairs, and the figure must stay divided."""


def complete_to_count(
    resolved: ResolvedDesign, make_plan: Callable[[int], Plan], count: int | None, progress: Progress
) -> tuple[Puzzle, Plan]:
    """The checked puzzle with `count` pieces, or with the nearest count that comes out sound; and its Plan.

    `make_plan` is given how many pieces to aim for beyond the usual. With no `count`, any will do.
    """
    extra, last_missing, attempts = _count_likely_losses(resolved, count), 0, []
    for filling in range(_MOST_FILLINGS):
        plan = make_plan(extra)
        puzzle = _divide_and_join(complete_plan(resolved, plan, progress), resolved, plan, count)
        if count is None:
            return puzzle, plan
        missing = count - puzzle.cut.piece_count
        weak = _count_weak_channels(puzzle, plan)
        attempts.append(((len(puzzle.faults), abs(missing), weak), puzzle, plan))
        if missing == 0 and weak and filling < _MOST_FILLINGS_FOR_STRENGTH - 1:
            extra += 1  # so that the next filling differs
            continue
        if -_MOST_RETRIED_SURPLUS <= missing < 0 and any(zone.job for zone in plan.zones):
            extra += missing
            continue
        if missing <= 0 or missing > _HOPELESS_SHARE * count or not any(zone.job for zone in plan.zones):
            break
        if filling and missing > max(_FEW_MISSING, _LEAST_PROGRESS * last_missing):
            break
        if extra > _MOST_VAIN_EXTRA * count and missing > max(last_missing, math.sqrt(count)):
            break
        last_missing = missing
        # The next filling will lose a different number, so each aims a little higher than the last one suggests.
        extra += missing + math.ceil(math.sqrt(missing) * filling / 2) + (missing > 2)
    _, puzzle, plan = min(attempts, key=lambda attempt: attempt[0])
    return puzzle, plan


def _count_likely_losses(resolved: ResolvedDesign, count: int | None) -> int:
    """Repair merges a few grown pieces along colour edges. Joining a surplus is far quicker than filling again."""
    return round(_LOST_AT_COLOUR_EDGES * count) if count and resolved.follows_picture and resolved.style.grow else 0


def _count_weak_channels(puzzle: Puzzle, plan: Plan) -> int:
    job, cut = plan.zones[0].job, puzzle.cut
    if not job or not any(note.code == FaultKind.WEAK_ARM.value for note in puzzle.notes):
        return 0
    return int(has_weak_channel(cut, list_beside_whimsies(cut, job), Limits.of(job.material), margin=0).sum())


def _divide_and_join(puzzle: Puzzle, resolved: ResolvedDesign, plan: Plan, count: int | None) -> Puzzle:
    job = plan.zones[0].job
    cut = cross_channels(puzzle.cut, job, resolved.rules, count) if job else puzzle.cut
    is_divided = cut is not puzzle.cut
    if count is not None:
        cut = _join_surplus(cut, resolved, plan, count)
    elif job and isinstance(job.amount, Count) and measure_cover(cut) > _MOSAIC_COVER:
        cut = _join_surplus(cut, resolved, plan, count_asked(resolved))
    if cut is puzzle.cut:
        return puzzle
    changed = recheck(puzzle, cut, resolved)
    if is_divided and len(changed.faults) > len(puzzle.faults):  # a group of pieces can come loose as a whole
        return puzzle if count is None else recheck(puzzle, _join_surplus(puzzle.cut, resolved, plan, count), resolved)
    return changed


def _join_surplus(cut: Cut, resolved: ResolvedDesign, plan: Plan, count: int) -> Cut:
    """Join pairs of the Plan's new pieces until there are `count`, but no pair that would be faulty."""
    # A joined piece is as well locked as its two parts were, but at the edge it may have room to turn.
    may_turn = resolved.rules.locks and not has_sections(resolved)
    rules = replace(resolved.rules.with_margins(), locks=may_turn)
    refused_ids: set[int] = set()
    for _ in range(_MOST_JOINING_ROUNDS):
        seams = _choose_joins(cut, resolved, plan, cut.piece_count - count, refused_ids)
        if not len(seams):
            break
        joined = remove_seams(cut, seams)
        survivors = joined.piece_index(cut.piece_ids[cut.sides[seams]]).max(axis=1)
        if (survivors == NOTHING).any():  # the two touched at a junction too, and their union is no single face
            refused_ids.update(cut.seams.ids[seams[survivors == NOTHING]].tolist())
            continue
        faults = find_faults(joined, resolved.asked.material, rules, survivors)
        is_sound = ~np.isin(joined.piece_ids[survivors], [fault.piece for fault in faults])
        is_sound &= ~_surround_others(joined)[survivors]
        if cut.is_whimsy.any():
            is_sound &= ~has_weak_channel(joined, survivors, Limits.of(resolved.asked.material))
        refused_ids.update(cut.seams.ids[seams[~is_sound]].tolist())
        if is_sound.any():
            cut = joined if is_sound.all() else remove_seams(cut, seams[is_sound])
    return cut


def _choose_joins(cut: Cut, resolved: ResolvedDesign, plan: Plan, wanted: int, refused_ids: set[int]) -> Indices:
    """Up to `wanted` seams whose removal gives the smallest and most compact pieces, no two of them on one piece."""
    if wanted <= 0:
        return np.empty(0, np.int64)
    pairs = cut.sides.min(axis=1) * len(cut.pieces) + cut.sides.max(axis=1)
    must_stay = ~cut.seams.free | np.isin(cut.seams.ids, list(refused_ids)) | plan.find_kept_seams(cut)
    must_stay |= resolved.drawn_lines.find_seams(cut)
    left_zone, right_zone = cut.on_sides(cut.piece_zones, -1).T
    in_figure = left_zone >= FIRST_WHIMSY_ZONE
    must_stay |= in_figure & (np.bincount(cut.piece_zones)[left_zone] < _LEAST_JOINED_FIGURE)
    seams = np.flatnonzero(~np.isin(pairs, pairs[must_stay]) & (left_zone == right_zone))
    costs = _measure_join_costs(cut, seams, pairs[seams], resolved)
    costs[np.isin(pairs[seams], pairs[find_seams_along(cut, plan.tab_lines)]) | in_figure[seams]] *= _LAST_RESORT

    chosen: list[int] = []
    is_taken = np.zeros(len(cut.pieces), bool)
    for seam in seams[np.argsort(costs, kind="stable")].tolist():
        if len(chosen) < wanted and not is_taken[cut.sides[seam]].any():
            chosen.append(seam)
            is_taken[cut.sides[seam]] = True
    return np.array(chosen, np.int64)


def _measure_join_costs(cut: Cut, seams: Indices, pairs: Indices, resolved: ResolvedDesign) -> Floats:
    """The size of each joined piece against the size wanted there, raised where the two share only a short border."""
    pair = np.unique(pairs, return_inverse=True)[1]
    shared = np.bincount(pair, cut.chains.lengths[seams])[pair]
    sides = cut.sides[seams]
    sizes = cut.areas[sides].sum(axis=1) / resolved.piece_area(cut.chains.ends[seams].mean(axis=1))
    return sizes * (cut.perimeters[sides].min(axis=1) / shared) ** 0.25


def _surround_others(cut: Cut) -> Mask:
    """Which pieces have a hole, or touch themselves at a junction."""
    passes_twice = cut.sum_by_piece(cut.find_pinches()) > 0
    return passes_twice | (np.diff(cut.rings.of_piece) > 1)

"""Drawing the two joins of a puzzle that wraps, as its style draws a seam.

The rectangle is filled as usual, and its opposite sides are glued. A style with tabs has the joins bent like its other
lines, and tabs them with the rest. Any other style makes the pieces on both sides of each join again, across it.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import Box, Indices, Mask
from jigsawstudio.geometry.chains import NO_CHAINS
from jigsawstudio.geometry.polygons import polygons_in
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Phase
from jigsawstudio.model.progress import withhold_drafts
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import NOTHING, SeamKind
from jigsawstudio.pipeline.edges.bending import bend_joins
from jigsawstudio.pipeline.edges.joins import tile_area
from jigsawstudio.pipeline.edges.torus import change_rolled, forget_join_tabs, glue, period_of, roll
from jigsawstudio.pipeline.plan.filling import fill_plan
from jigsawstudio.pipeline.plan.noding import flatten_to_lines
from jigsawstudio.pipeline.plan.skeleton import build_skeleton, find_seams_along
from jigsawstudio.pipeline.plan.zones import MAIN_ZONE, Plan
from jigsawstudio.styles.contract import Count, Job, Style

_TABBING_ROLLS = ((0.5, 0.5), (0.0, 0.0), (0.5, 0.0), (0.0, 0.5), (0.25, 0.25))
"""Every seam is an inner one in at least one of these."""
_FILLING_ROLLS = ((0.5, 0.0), (0.5, 0.5), (0.15, 0.5))
"""For one join, for the other, and for what the second roll left of it on the outside."""
_ON_SIDE = 0.01
"""In mm."""


def has_straight_sides(cut: Cut, repeat: Box) -> bool:
    """Whether the outline is still the bare rectangle."""
    length = cut.chains.lengths[cut.seams.kinds == SeamKind.OUTLINE].sum()
    return math.isclose(length, 2 * period_of(repeat).sum(), rel_tol=1e-7)


def add_tabs_across_joins(style: Style, plan: Plan, repeat: Box, cut: Cut, seams: Indices, job: Job) -> Cut:
    """`style.add_tabs` for a plain cut of the rectangle, whose sides become joins and get tabs too."""
    assert style.add_tabs
    if not has_straight_sides(cut, repeat):
        return style.add_tabs(cut, seams, job)
    is_fixed = ~(cut.seams.free | (cut.seams.kinds == SeamKind.OUTLINE)) | find_seams_along(cut, plan.tab_lines)
    fixed = shapely.geometrycollections([*flatten_to_lines(cut.chains.take(is_fixed)), job.obstacles])
    torus = glue(replace(cut, repeat=repeat))
    torus = bend_joins(torus, tile_area(fixed, repeat), job.pitch, job.seed)
    of_other_zones = np.setdiff1d(cut.seams.ids[cut.seams.inner], cut.seams.ids[seams])
    waiting = np.setdiff1d(torus.seams.ids[torus.seams.free], of_other_zones)

    cut, job = torus.lay_out(np.zeros((len(cut.pieces), 2), np.int64)), _repeat_job(job, repeat)

    def add_tabs(plain: Cut, seams: Indices) -> Cut:
        return style.add_tabs(plain, seams, job) if style.add_tabs else plain

    for shares in _TABBING_ROLLS:
        if len(waiting):
            cut = roll(cut, shares)
            ready = np.flatnonzero(cut.seams.free & np.isin(cut.seams.ids, waiting))
            waiting = np.setdiff1d(waiting, cut.seams.ids[ready])
            if len(ready):
                cut = change_rolled(cut, partial(add_tabs, seams=ready))
    return forget_join_tabs(roll(cut, (0, 0)))


def fill_across_joins(cut: Cut, plan: Plan, repeat: Box, phases: Sequence[Phase]) -> Cut:
    """The cut of the rectangle with the pieces along its sides made again, across one join and then the other."""
    cut, job = replace(cut, repeat=repeat), plan.zones[0].job
    if job is None:
        return cut
    job, count = _repeat_job(job, repeat), int(cut.is_plain.sum())
    for turn, shares in enumerate(_FILLING_ROLLS):
        cut = roll(cut, shares)
        cleared = cut.piece_mask(cut.pieces_of(_find_straight_seams(cut, repeat, job))) & _are_replaceable(cut, job)
        if cleared.any():
            job = replace(job, seed=rng.subseed(job.seed, "join", turn))
            cut = _fill_again(cut, cleared, count, plan, job, phases)
    return forget_join_tabs(roll(cut, (0, 0)))


def _find_straight_seams(cut: Cut, repeat: Box, job: Job) -> Indices:
    """The inner seams of a rolled cut that are still a part of the rectangle's right or bottom side."""
    misses = np.abs(cut.chains.boxes.reshape(-1, 2, 2) - repeat[2:]).max(axis=1)
    return np.flatnonzero(
        cut.seams.free & (misses < _ON_SIDE).any(axis=1) & (cut.chains.lengths > job.material.min_neck)
    )


def _repeat_job(job: Job, repeat: Box) -> Job:
    """The job for a rolled cut: its obstacles and piece sizes come again beyond each side."""
    corner, period, size_field = np.array(repeat[:2]), period_of(repeat), job.size_field
    job = replace(job, progress=withhold_drafts(job.progress))
    if size_field:
        job = replace(job, size_field=lambda points: size_field(corner + (points - corner) % period))
    return job if job.obstacles.is_empty else replace(job, obstacles=tile_area(job.obstacles, repeat))


def _are_replaceable(cut: Cut, job: Job) -> Mask:
    """Which pieces are the main zone's own, with no pin, and hold no obstacle."""
    replaceable = cut.is_plain & (cut.piece_zones == MAIN_ZONE)
    replaceable[cut.pieces_of(np.flatnonzero(cut.seams.pinned))] = False
    return replaceable if job.obstacles.is_empty else replaceable & ~shapely.intersects(job.obstacles, cut.polygons())


def _fill_again(cut: Cut, cleared: Mask, total: int, plan: Plan, job: Job, phases: Sequence[Phase]) -> Cut:
    """The cut with new pieces in place of the cleared ones, which bring its plain pieces to `total`."""
    stays = ~(cut.on_sides(cleared, False).all(axis=1) & cut.seams.free)
    walls, kept = cut.seams.take(stays & ~cut.seams.inner), cut.seams.take(stays & cut.seams.inner)
    skeleton = build_skeleton(walls, kept, cut, cut.engravings, job.pitch)
    region = skeleton.build_region(skeleton.is_open & skeleton.cut.is_plain)
    if not len(region.walls):
        return cut
    count = max(total - int((skeleton.cut.is_plain & ~skeleton.is_open).sum()), 1)
    # The pattern runs on under the pieces that stay and past the outline, and stops only at whimsies and holes.
    walled = flatten_to_lines(cut.chains.take(~cut.seams.inner & (cut.seams.kinds != SeamKind.OUTLINE)))
    gaps = shapely.build_area(shapely.multilinestrings(walled)) if len(walled) else shapely.Polygon()
    whole = Region.of_polygons(polygons_in(region.area.envelope.buffer(job.pitch, join_style="mitre") - gaps))
    frame = replace(job.frame, bounds=whole.bounds, region=whole)
    job = replace(job, region=region, amount=Count(count), frame=frame, obstacles=shapely.Polygon())
    zone = replace(plan.zones[0], job=job)
    filled = fill_plan(Plan(skeleton.cut, (zone,), (), NO_CHAINS, kept.chains.take(kept.pinned)), phases)
    old = cut.piece_index(filled.piece_ids)
    return filled.with_piece_fields(old != NOTHING, zone=cut.piece_zones[old[old != NOTHING]])

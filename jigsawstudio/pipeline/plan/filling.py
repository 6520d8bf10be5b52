"""Filling a Plan: each zone by its style, then stitching, then the tabs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Floats, Mask, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import remove_slits
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Phase
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.settings import change_settings
from jigsawstudio.pipeline.channels import divide_winding_pieces
from jigsawstudio.pipeline.plan.noding import are_on_lines, find_middles, flatten_to_lines
from jigsawstudio.pipeline.plan.skeleton import find_seams_along
from jigsawstudio.pipeline.plan.stitching import merge_across, stitch
from jigsawstudio.pipeline.plan.tab_bases import lay_tab_bases
from jigsawstudio.pipeline.plan.zones import Plan, Zone, label_zones
from jigsawstudio.styles.contract import Growth, Job
from jigsawstudio.styles.lattices.tabbing import add_tabs
from jigsawstudio.styles.tabs.settings import TabSettings

_PLAIN_TABS = TabSettings(tab="round")
"""For the fixed seams of a locking style that has no connectors of its own."""
_LEAST_OWN_SHARE = 0.4
"""Of a piece's perimeter."""


class Filling:
    """A Plan on its way to a cut. If the style of the main zone grows, `growth` can be stepped and watched."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._main, *others = plan.zones
        job, grow = self._main.job, self._main.style.grow
        self.growth: Growth | None = grow(job) if grow and job else None
        self._other_cuts = [_fill_zone(zone, zone.job) for zone in others if zone.job]

    def grow(self, phases: Sequence[Phase], progress: Progress | None = None) -> None:
        """Take the steps of the phases, or with none the style's usual course."""
        if self.growth and self._main.job:
            job = replace(self._main.job, progress=progress or self._main.job.progress)
            _take_steps(self.growth, self._main, job, phases)

    def cut(self, settings: Any = None) -> Cut:
        """The whole cut as it stands, not yet checked. `settings` replace the main zone's for a growth."""
        plan, main = self.plan, self._main
        cuts = list(self._other_cuts)
        if main.job:
            cuts.insert(
                0, self.growth.cut(settings or main.job.settings) if self.growth else _fill_zone(main, main.job)
            )
        is_whole = main.job and not plan.skeleton.seams.inner.any() and _has_own_walls(main.job, plan.skeleton)
        jobs = [zone.job for zone in plan.zones if zone.job]
        pitch = min((job.pitch for job in jobs), default=float(np.sqrt(plan.skeleton.usual_area)))
        cut = label_zones(cuts[0] if is_whole and len(cuts) == 1 else stitch(plan, cuts, pitch), plan.inlays)
        for job in jobs[:1]:
            cut = _clear_obstacles(cut, job.obstacles)
        if main.job and main.style.locks:
            cut = divide_winding_pieces(cut, main.job)
        if len(plan.drawn_lines) and not len(plan.pins):  # one from the outline to a hole may part nothing
            cut = remove_slits(cut)
        return _keep_pins_on(_add_all_tabs(cut, plan), Chains.concatenate([plan.pins, plan.exact_lines]))


def fill_plan(plan: Plan, phases: Sequence[Phase] = ()) -> Cut:
    """The cut of a Plan, not yet checked. A main zone that grows takes the `phases`, or else its usual course."""
    filling = Filling(plan)
    filling.grow(phases)
    return filling.cut()


def release_exact_lines(cut: Cut, plan: Plan) -> Cut:
    """The cut with only the user's own pins, so that a line leaves no seam behind when it is moved."""
    return _keep_pins_on(cut, plan.pins) if len(plan.exact_lines) else cut


def _has_own_walls(job: Job, skeleton: Cut) -> bool:
    """Whether the job's region has the skeleton's very walls, so that its cut needs no stitching."""
    walls = job.region.walls.chains.curves
    return np.array_equal(walls, skeleton.chains.curves[len(job.region.frame.curves) :])


def _fill_zone(zone: Zone, job: Job) -> Cut:
    if zone.style.fill:
        return zone.style.fill(job)
    assert zone.style.grow
    growth = zone.style.grow(job)
    _take_steps(growth, zone, job, ())
    return growth.cut(job.settings)


def _take_steps(growth: Growth, zone: Zone, job: Job, phases: Sequence[Phase]) -> None:
    course = [(phase.steps, change_settings(zone.style.defaults, phase.settings)) for phase in phases]
    steps = [each for count, each in course or [(growth.usual_steps(job.settings), job.settings)] for _ in range(count)]
    for done, settings in enumerate(steps):
        job.progress("Growing", done / len(steps))
        growth.step(settings)


def _clear_obstacles(cut: Cut, obstacles: shapely.Geometry) -> Cut:
    """Merge across each free seam that a style has let into an obstacle."""
    while not obstacles.is_empty:
        near = np.unique(np.concatenate([cut.seams_near(*box) for box in shapely.bounds(shapely.get_parts(obstacles))]))
        near = near[cut.seams.free[near]]
        merged = merge_across(
            cut, near[shapely.intersects(obstacles, flatten_to_lines(cut.chains.take(near)))].tolist()
        )
        if merged is cut:
            break
        cut = merged
    return cut


def _add_all_tabs(cut: Cut, plan: Plan) -> Cut:
    """Tabs for each zone's own seams, and for the fixed seams that may take them."""
    for zone in plan.zones:
        if zone.job is None or not (zone.style.add_tabs or len(plan.tab_lines)):
            continue
        own = _find_own_seams(cut, zone, plan)
        fixed = own & find_seams_along(cut, plan.tab_lines)
        if not zone.style.add_tabs:
            is_asked = find_seams_along(cut, plan.drawn_lines)
            fixed &= is_asked | (_are_beside_armless_pieces(cut, fixed) & zone.style.locks)
        style_ids = cut.seams.ids[own & ~fixed]
        pitches = _find_pitches(zone.job, find_middles(cut.chains)[fixed], cut)
        cut, base_ids = lay_tab_bases(cut, np.flatnonzero(fixed), pitches)
        if zone.style.add_tabs:
            cut = zone.style.add_tabs(cut, cut.seam_index(np.concatenate([style_ids, base_ids])), zone.job)
        else:
            cut = add_tabs(cut, cut.seam_index(base_ids), replace(zone.job, settings=_PLAIN_TABS))
    return cut


def _find_own_seams(cut: Cut, zone: Zone, plan: Plan) -> Mask:
    """The free seams in a zone, and those round it that are its to tab.

    Between two zones that are both filled, that is the one with connectors of its own, or else the later.
    """
    filled = sorted((other for other in plan.zones if other.job), key=lambda other: other.style.draws_tabs)
    ranks = np.full(len(cut.pieces), -1)
    for rank, other in enumerate(filled):
        ranks[cut.piece_zones == other.id] = rank
    owners = cut.on_sides(ranks, -1).max(axis=1).clip(min=0)
    return cut.seams.free & (owners == filled.index(zone))


def _are_beside_armless_pieces(cut: Cut, fixed: Mask) -> Mask:
    """Which seams bound a piece that has little of its style's own winding seams to hold it."""
    own_lengths = cut.sum_by_piece(np.repeat(cut.chains.lengths * (cut.seams.inner & ~fixed), 2))
    left, right = cut.on_sides(own_lengths < _LEAST_OWN_SHARE * cut.perimeters, False).T
    return left | right


def _find_pitches(job: Job, points: Points, cut: Cut) -> Floats:
    if job.size_field is None or not len(points):
        return np.full(len(points), job.pitch)
    return job.pitch * job.size_field(points) / np.sqrt(np.mean(job.size_field(cut.centroids) ** 2))


def _keep_pins_on(cut: Cut, lines: Chains) -> Cut:
    """Of the seams that were marked as pinned for the filling, leave that mark on those along some lines."""
    exact = np.flatnonzero(cut.seams.pinned)
    if not len(exact):
        return cut
    pinned = are_on_lines(find_middles(cut.chains)[exact], lines)
    return cut.with_seams(cut.seams.set_fields(exact, pinned=pinned))

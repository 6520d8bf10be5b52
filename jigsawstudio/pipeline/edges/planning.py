"""Where a design's edge enters its Plan."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Indices, Mask
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.pipeline.edges.corners import draw_corner_lines
from jigsawstudio.pipeline.edges.crowding import crowd_sites
from jigsawstudio.pipeline.edges.handing_over import hand_over_edge
from jigsawstudio.pipeline.edges.sharing import are_on_edge, share_edge
from jigsawstudio.pipeline.edges.torus import period_of
from jigsawstudio.pipeline.edges.wrapping import add_tabs_across_joins, fill_across_joins, has_straight_sides
from jigsawstudio.pipeline.plan.filling import fill_plan
from jigsawstudio.pipeline.plan.noding import are_on_lines, find_middles, flatten_to_lines, join_runs
from jigsawstudio.pipeline.plan.skeleton import find_seams_along
from jigsawstudio.pipeline.plan.zones import DrawnLine, Plan, Zone
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.styles.contract import Job, Sites, Style

_LEAST_PIECES_ACROSS = 2.5
"""With fewer, a piece of a puzzle that wraps could meet itself."""
_JOIN_REACH = 0.75
"""In pitches: how far from the rectangle's sides the joins may run."""


def draw_edge_lines(resolved: ResolvedDesign) -> list[DrawnLine]:
    """The fixed seams that the edge needs."""
    if resolved.asked.outline.edge != "disguised" or resolved.asked.outline.whole_parts:
        return []
    lines = draw_corner_lines(resolved.border.region, resolved.pitch, resolved.style.draws_tabs)
    paths = flatten_to_lines(Chains.of([line.chain for line in lines]))
    return list(compress(lines, ~shapely.dwithin(resolved.obstacles, paths, resolved.asked.material.min_neck)))


def plan_edge(plan: Plan, resolved: ResolvedDesign) -> Plan:
    """The Plan with its main zone set up to give the design's edge. Raises `InputError` if that cannot be."""
    edge, (main, *others) = resolved.asked.outline.edge, plan.zones
    if edge == "wrap":
        repeat = resolved.border.region.bounds
        if period_of(repeat).min() < _LEAST_PIECES_ACROSS * resolved.pitch:
            raise InputError("a puzzle that wraps needs at least three pieces each way: ask for more pieces")
        _refuse_broken_sides(resolved)
        if main.job:
            main = replace(main, job=replace(main.job, frame=replace(main.job.frame, repeat=repeat)))
        if main.style.add_tabs:
            main = replace(
                main, style=replace(main.style, add_tabs=partial(add_tabs_across_joins, main.style, plan, repeat))
            )
    elif edge == "disguised":
        skeleton, lines = plan.skeleton, Chains.of([line.chain for line in draw_edge_lines(resolved)])
        to_corners = find_seams_along(skeleton, lines)
        main = _disguise(main, skeleton, skeleton.chains.take(to_corners))
        # Marked as exact until the tabs go on, the seams into the corners are not merged away with the offcuts.
        plan = replace(plan, skeleton=skeleton.with_seams(skeleton.seams.set_fields(to_corners, pinned=True)))
    return replace(plan, zones=(main, *others))


def _refuse_broken_sides(resolved: ResolvedDesign) -> None:
    """A side that has lost a part no longer fits the opposite one."""
    holes = [inlay.polygon for inlay in resolved.drawn_lines.inlays if inlay.is_wall]
    if shapely.intersects(resolved.border.region.area.boundary, holes).any():
        raise InputError("a hole crosses the side of a puzzle that wraps: move it in, or choose another edge")
    if any(whimsy.on_edge for whimsy in resolved.asked.whimsies):
        raise InputError("a puzzle that wraps has no edge for a whimsy to stand on: move it in, or choose another edge")


def fill_to_edge(plan: Plan, resolved: ResolvedDesign) -> Cut:
    """The cut of a Plan, not yet checked, with its joins drawn if it wraps."""
    cut, repeat = fill_plan(plan, resolved.asked.growth), resolved.border.region.bounds
    edge, main = resolved.asked.outline.edge, plan.zones[0]
    if edge == "disguised" and main.job and not main.style.locks:
        cut = hand_over_edge(cut, main.job)
    if edge != "wrap":
        return replace(cut, repeat=None) if cut.repeat else cut
    return fill_across_joins(cut, plan, repeat, resolved.asked.growth) if has_straight_sides(cut, repeat) else cut


def choose_border(resolved: ResolvedDesign, keep: Cut | None, held: ArrayLike) -> tuple[Region, ArrayLike]:
    """The material that a new Plan divides, and the pieces of `keep` that are to stay, the `held` ones among them.

    That is the design's own border, unless it wraps and new joins could disturb a pin. Then the joins stay, with the
    pieces along them. Raises `InputError` for a whimsy that would cross such a join.
    """
    bare = resolved.border.region
    if keep is None or not keep.repeat or resolved.asked.outline.edge != "wrap":
        return bare, held
    margins = (keep.chains.boxes[keep.seams.inner & keep.seams.pinned] - keep.repeat) * (1, 1, -1, -1)
    if not np.allclose(keep.repeat, bare.bounds) or not (margins < _JOIN_REACH * resolved.pitch).any():
        return bare, held
    figures = [inlay.polygon for inlay in resolved.inlays if inlay.is_wall]
    if would_cross_join(keep, figures, resolved.asked.material.min_neck / 2):
        raise InputError("a whimsy would cross a join that pinned seams hold in place: move it in, or unpin them")
    on_outline = keep.seams.kinds == SeamKind.OUTLINE
    outline = keep.seams.take(on_outline)
    loops = join_runs(outline, np.ones(len(outline), bool)).chains
    touching = keep.pieces_of(np.flatnonzero(np.isin(keep.ends, keep.ends[on_outline]).any(axis=1)))
    return Region(Seams.of(loops, kind=SeamKind.OUTLINE)), np.union1d(touching[keep.is_plain[touching]], held).astype(
        int
    )


def would_cross_join(cut: Cut, figures: Sequence[shapely.Polygon], margin: float) -> bool:
    """Whether the cut wraps, and any of the figures is not inside its outline by `margin`."""
    if not cut.repeat or not len(figures):
        return False
    inside = shapely.build_area(
        shapely.multilinestrings(flatten_to_lines(cut.chains.take(cut.seams.kinds == SeamKind.OUTLINE)))
    )
    return not shapely.contains(inside.buffer(-margin), figures).all()


def _disguise(zone: Zone, skeleton: Cut, corner_lines: Chains) -> Zone:
    style, job = zone.style, zone.job
    if job is None:
        return zone
    if style.add_tabs:
        return replace(zone, style=replace(style, add_tabs=partial(_share_edge_and_add_tabs, style, corner_lines)))
    if not style.grow:
        return zone
    edge = skeleton.chains.take(are_on_edge(skeleton))
    return replace(
        zone, job=replace(job, amount=Sites(crowd_sites(job, edge, style.least_pitch(job.settings, job.material))))
    )


def _share_edge_and_add_tabs(style: Style, corner_lines: Chains, cut: Cut, seams: Indices, job: Job) -> Cut:
    assert style.add_tabs
    cut, seams = share_edge(cut, seams, job.pitch, job.material.min_neck, job.obstacles)
    to_corners = np.flatnonzero(cut.seams.inner & are_on_lines(find_middles(cut.chains), corner_lines))
    # Stitching may have left such a straight seam in several cubics, and a tab stands on one.
    bare = to_corners[~cut.seams.has_base[to_corners] & _are_straight(cut.chains.take(to_corners))].tolist()
    cut = cut.redraw({seam: bezier.lines(*cut.chains.ends[seam]) for seam in bare})
    cut = cut.with_seams(cut.seams.set_fields(to_corners, pinned=False))
    return style.add_tabs(cut, np.union1d(seams, to_corners), job)


def _are_straight(chains: Chains) -> Mask:
    return np.isclose(chains.lengths, bezier.norms(np.diff(chains.ends, axis=1)[:, 0]), rtol=1e-3)

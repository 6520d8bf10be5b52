"""Drawing up the Plan of a new puzzle, or of a patch of an existing one."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.geometry.arrays import Box, Indices, Mask
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.limits import LARGEST_FOREIGN_SLIVER
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.pictures.segmentation.edges import LEAST_AREA, LEAST_HALF_WIDTH
from jigsawstudio.pipeline.edges.planning import choose_border, draw_edge_lines, plan_edge
from jigsawstudio.pipeline.plan.allotting import COUNT_TOLERANCE, make_zones
from jigsawstudio.pipeline.plan.noding import are_on_lines, find_middles, flatten_to_lines, join_runs
from jigsawstudio.pipeline.plan.skeleton import Skeleton, build_skeleton, lay_inlay_walls, uncover_seams
from jigsawstudio.pipeline.plan.whimsies import lay_figure_walls
from jigsawstudio.pipeline.plan.zones import MAIN_ZONE, Inlay, Plan, Role, label_zones, sort_by_priority
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.regions.frame import widen_frame
from jigsawstudio.regions.whimsies.motifs import polygon_of
from jigsawstudio.styles.contract import Amount, Count, Grid, Job, Sites

_MARGIN_NECKS = 1.25
"""No fixed seam runs along nearer than this to a wall or to another."""
_LARGEST_SCRAP = 1.05 * LARGEST_FOREIGN_SLIVER
"""In mm², with a margin for rounding in a file."""
_SAME_CONTOUR = 0.1
"""In mm: a whimsy whose contour is this near to one of an earlier cut has not moved."""
_GRID_TOLERANCE = 0.3
"""In pitches: how far the median piece may lie from the middle of its row and column. Bricks are staggered by 0.25."""


def plan_puzzle(
    resolved: ResolvedDesign,
    progress: Progress = silent,
    keep: Cut | None = None,
    inlays: Sequence[Inlay] = (),
    held: ArrayLike = (),
    extra: int = 0,
) -> Plan:
    """The Plan of a whole puzzle, with any `inlays` besides the design's own.

    Of `keep`, only the pinned seams are used, and the inner seams of any `held` pieces, so its outline need not be the
    design's. A piece that they enclose stays. The styles aim for `extra` pieces more than the design's count.
    """
    bare, held = choose_border(resolved, keep, held)
    inlays = (*resolved.all_inlays, *inlays)
    figures = [inlay for inlay in inlays if inlay.is_wall]
    walls = lay_walls(resolved, bare, figures)
    if keep is None or not keep.seams.pinned.any():
        return _plan_around(resolved, progress, walls, Seams.of([]), None, (), inlays, extra, draws_lines=True)

    of_held = np.isin(np.arange(len(keep.seams)), keep.seams_of(held))
    of_held[of_held] = ~shapely.intersects(resolved.obstacles, flatten_to_lines(keep.chains.take(of_held)))
    pins = keep.seams.take(keep.seams.inner & (keep.seams.pinned | of_held))
    pins = pins.take(shapely.contains_xy(bare.area, *find_middles(pins.chains).T))
    is_off = _leave_material(pins, walls, resolved)
    pins, lost = pins.take(~is_off), pins.take(is_off & pins.pinned)
    moved = _find_arriving(figures, keep)
    arriving = [figure for figure in figures if figure in moved or (len(pins) and _is_entered(figure, pins))]
    plan = _plan_around(resolved, progress, walls, pins, keep, arriving, inlays, extra, draws_lines=True)
    if len(lost):
        cover = shapely.geometrycollections([plan.cover, *flatten_to_lines(lost.chains)])
        plan = replace(plan, covered_pins=plan.covered_pins + len(lost), cover=cover)
    grid = _recover_grid(keep, resolved.border.region.bounds, resolved.pitch)
    return _change_main_job(plan, lambda job: replace(job, frame=replace(job.frame, grid=grid)))


def lay_walls(resolved: ResolvedDesign, bare: Region, figures: Sequence[Inlay]) -> Seams:
    """All the walls of a puzzle: its frame, the `bare` material's outline, and the figures and holes in that."""
    whimsies = resolved.design.whimsies
    on_edge = [polygon_of(whimsy) for whimsy in whimsies if whimsy.on_edge]
    frame = Seams.of(widen_frame(bare.frame, on_edge, resolved.asked.outline.frame), kind=SeamKind.OUTLINE)
    return Seams.concatenate(frame, lay_figure_walls(bare, figures, whimsies, resolved.room))


def plan_patch(
    resolved: ResolvedDesign, cut: Cut, cleared: Mask, seed: int, progress: Progress = silent, extra: int = 0
) -> Plan:
    """The Plan that makes the `cleared` pieces of a cut again, and keeps every other seam, pin and drawn line.

    A cleared whimsy goes. Each whimsy of the design that the rest of the cut lacks comes. `extra` is as for
    `plan_puzzle`.
    """
    left, right = cut.on_sides(cleared, False).T
    free = cut.seams.free & ~resolved.drawn_lines.find_seams(cut)
    stays = ~((left & right & free) | (right & (cut.seams.kinds == SeamKind.WHIMSY)))
    walls, kept = cut.seams.take(stays & ~cut.seams.inner), cut.seams.take(stays & cut.seams.inner)
    # A figure that meets another wall never comes in a patch, and shows only a part of its contour in the cut.
    whimsies = resolved.design.whimsies
    apart = [inlay for inlay in resolved.inlays if not whimsies[inlay.id - FIRST_WHIMSY_ZONE].meets_walls]
    arriving = _find_arriving(apart, cut, ~cleared)
    walls = lay_inlay_walls(walls, resolved.border.region.area, arriving)
    plan = _plan_around(resolved, progress, walls, kept, cut, arriving, resolved.all_inlays, extra, draws_lines=False)
    # The patch continues the pattern around it, unless other lines than the pattern's own divide it.
    continues = not (resolved.follows_picture or plan.covered_pins or resolved.asked.lines)

    def fit_to_surroundings(job: Job) -> Job:
        frame = replace(job.frame, region=resolved.region) if continues else job.frame
        return replace(job, frame=frame, amount=_match_amount(job, cut, cleared & cut.is_plain, continues))

    return _change_main_job(plan.with_seed(seed), fit_to_surroundings)


def _change_main_job(plan: Plan, change: Callable[[Job], Job]) -> Plan:
    main, *others = plan.zones
    return replace(plan, zones=(replace(main, job=change(main.job)), *others)) if main.job else plan


def _plan_around(
    resolved: ResolvedDesign,
    progress: Progress,
    walls: Seams,
    kept: Seams,
    before: Cut | None,
    arriving: Sequence[Inlay],
    inlays: Sequence[Inlay],
    extra: int,
    draws_lines: bool,
) -> Plan:
    """Fix the kept seams, then the user's lines if it `draws_lines`, then the picture's edges; and make zones."""
    margin, pitch = _MARGIN_NECKS * resolved.design.material.min_neck, resolved.pitch
    kept, covered_pins = uncover_seams(kept, arriving, margin)
    loops = [inlay for inlay in inlays if draws_lines and not inlay.is_wall]
    lines = [*(resolved.drawn_lines.seams if draws_lines else ()), *draw_edge_lines(resolved)]
    if resolved.follows_picture:
        progress("Finding the colour edges", 0)

    def lay_fixed_seams(*_: object) -> Skeleton:
        skeleton = build_skeleton(walls, kept, before, resolved.region.engravings, pitch)
        skeleton = _lay_loops(skeleton, loops, margin)
        for line in lines:
            skeleton = skeleton.lay_lines(Seams.of([line.chain], pinned=not line.takes_tabs), margin)
        if len(resolved.drawn_lines.chains) and draws_lines:
            skeleton = _merge_scraps(skeleton, resolved.drawn_lines.chains, kept.chains)
        if resolved.follows_picture:
            skeleton = _lay_colour_edges(skeleton, resolved, max(margin, LEAST_HALF_WIDTH * pitch))
        if skeleton.cut.seams.free.any():
            skeleton = skeleton.with_seams(join_runs(skeleton.cut.seams, skeleton.cut.seams.free))
        return replace(skeleton, cut=label_zones(skeleton.cut, inlays))

    if before is None and resolved.follows_picture:
        inputs = resolved.region, resolved.colour_edges, tuple(inlays), lines
        skeleton = resolved.reuse("skeleton", lay_fixed_seams, *inputs)
    else:
        skeleton = lay_fixed_seams()
    zones = make_zones(resolved, skeleton, inlays, progress, extra)
    free = skeleton.cut.seams.free
    tab_lines = (
        skeleton.cut.chains.take(free) if lines or resolved.asked.lines or resolved.follows_picture else NO_CHAINS
    )
    pins, drawn = kept.chains.take(kept.pinned), resolved.drawn_lines
    cover = shapely.union_all([figure.polygon for figure in arriving]) if covered_pins else None
    plan = Plan(
        skeleton.cut, zones, tuple(inlays), tab_lines, pins, covered_pins, cover, drawn.exact_chains, drawn.chains
    )
    return plan_edge(plan, resolved)


def _lay_loops(skeleton: Skeleton, loops: Sequence[Inlay], margin: float) -> Skeleton:
    """Lay the contours of single pieces, which are then finished, and of areas. None enters one that has priority."""
    laid: list[Inlay] = []
    for loop in sort_by_priority(loops):
        outside = label_zones(skeleton.cut, laid).piece_zones == MAIN_ZONE if laid else None
        skeleton = skeleton.lay_lines(Seams.of([loop.contour], pinned=not loop.takes_tabs), margin, outside)
        laid.append(loop)
        if loop.role is Role.ONE_PIECE:
            cut = label_zones(skeleton.cut, [loop])
            skeleton = replace(
                skeleton, finished=np.union1d(skeleton.finished, cut.piece_ids[cut.piece_zones == loop.id])
            )
    return skeleton


def _find_arriving(figures: Sequence[Inlay], cut: Cut, pieces: Mask | None = None) -> list[Inlay]:
    """The figures whose contours are not those of any of the pieces (default: all) or holes of the cut."""
    walls = ~cut.seams.inner & (True if pieces is None else cut.on_sides(pieces, True)[:, 1])
    if not figures:
        return []
    joints = [figure.contour[:, 0] for figure in figures]
    known = are_on_lines(np.concatenate(joints), cut.chains.take(walls), _SAME_CONTOUR)
    of_figure = np.split(known, np.cumsum([len(points) for points in joints])[:-1])
    return [figure for figure, on_wall in zip(figures, of_figure, strict=True) if not on_wall.all()]


def _leave_material(pins: Seams, walls: Seams, resolved: ResolvedDesign) -> Mask:
    """Which pins cross the outline, as they may once a resize has changed the bay round a figure on the edge."""
    if not len(pins) or not any(whimsy.on_edge for whimsy in resolved.design.whimsies):
        return np.zeros(len(pins), bool)
    cut = assemble(walls)
    left, right = cut.on_sides(~cut.is_frame, False).T
    material = shapely.build_area(shapely.multilinestrings(flatten_to_lines(cut.chains.take(left != right))))
    return ~shapely.contains(material.buffer(_SAME_CONTOUR), flatten_to_lines(pins.chains))


def _is_entered(figure: Inlay, pins: Seams) -> bool:
    """Whether a pin runs into a figure of one piece, as it may once a resize has moved the two differently."""
    near = pins.chains.take(shapely.intersects(figure.polygon.envelope, shapely.box(*pins.chains.boxes.T)))
    if figure.role is Role.PIECES or not len(near):
        return False
    return bool(shapely.intersects(figure.polygon.buffer(-_SAME_CONTOUR), flatten_to_lines(near)).any())


def _merge_scraps(skeleton: Skeleton, lines: Chains, kept: Chains) -> Skeleton:
    """Drop a side of each face that the user's lines close off, and that is too small to pick up."""
    while True:
        cut = skeleton.cut
        scraps = np.flatnonzero(skeleton.is_open & cut.is_plain & (cut.areas < _LARGEST_SCRAP))
        if not len(scraps):
            return skeleton
        middles = find_middles(cut.chains)
        optional = cut.seams.inner & cut.between_pieces & are_on_lines(middles, lines) & ~are_on_lines(middles, kept)
        optional &= cut.on_sides(skeleton.is_open, False).all(axis=1)
        if not (dropped := _choose_borders(cut, scraps, optional)).any():
            return skeleton
        skeleton = skeleton.with_seams(cut.seams.take(~dropped))


def _lay_colour_edges(skeleton: Skeleton, resolved: ResolvedDesign, margin: float) -> Skeleton:
    """Lay the picture's edges, less those that close off nothing, or too little for a piece."""
    earlier = skeleton.cut.chains.take(skeleton.cut.seams.free)
    skeleton = skeleton.lay_lines(Seams.of(resolved.colour_edges), margin)
    while True:
        cut = skeleton.cut
        optional = cut.seams.free & ~are_on_lines(find_middles(cut.chains), earlier)
        idle = optional & (cut.sides[:, 0] == cut.sides[:, 1])
        if not idle.any():
            small = np.flatnonzero(skeleton.is_open & (cut.areas < LEAST_AREA * resolved.piece_area(cut.centroids)))
            idle = _choose_borders(cut, small, optional)
        if not idle.any():
            return skeleton
        skeleton = skeleton.with_seams(cut.seams.take(~idle))


def _choose_borders(cut: Cut, faces: Indices, optional: Mask) -> Mask:
    """For each face, smallest first, its longest optional seam; but no two that would merge the same face."""
    chosen, merged = np.zeros(len(cut.seams), bool), np.zeros(len(cut.pieces), bool)
    for face in faces[np.argsort(cut.areas[faces])]:
        seams = np.flatnonzero(optional & (cut.sides == face).any(axis=1))
        if len(seams) and not merged[face]:
            longest = seams[cut.chains.lengths[seams].argmax()]
            chosen[longest] = merged[cut.sides[longest]] = True
    return chosen


def _match_amount(job: Job, cut: Cut, cleared: Mask, keeps_sites: bool) -> Amount:
    """The amount for a patch that gives pieces like those that it replaces, in the same rows or the same places."""
    old = np.flatnonzero(cleared)
    count = job.count
    if grid := _recover_grid(cut, job.frame.bounds, job.frame.pitch):
        return Grid(*grid, count)
    if keeps_sites and not job.obstacles.intersects(job.region.area):
        middles = cut.centroids[old]
        middles = middles[shapely.contains_xy(job.region.area, *middles.T)]
        parts = shapely.get_parts(job.region.area)
        in_every_part = shapely.intersects(parts, shapely.multipoints(middles)).all()
        if in_every_part and abs(len(middles) - count) <= (0 if job.exact else COUNT_TOLERANCE * count):
            return Sites(middles)
    return job.amount if isinstance(job.amount, Sites) else Count(count)


def _recover_grid(cut: Cut, bounds: Box, pitch: float) -> tuple[int, int] | None:
    """The columns and rows of the lattice that the pieces' addresses describe, by a line fitted to each axis."""
    known = cut.pieces["row"] != NOTHING
    counts = []
    extents = np.subtract(bounds[2:], bounds[:2])
    for name, places, start, extent in zip(("column", "row"), cut.centroids[known].T, bounds, extents, strict=False):
        middles = cut.pieces[name][known] + 0.5
        if not len(middles):
            return None
        cell = (places - start) @ middles / (middles @ middles)
        if np.median(np.abs(start + cell * middles - places)) > _GRID_TOLERANCE * max(cell, pitch):
            return None
        counts.append(max(round(extent / cell), int(middles.max()) + 1))
    return counts[0], counts[1]

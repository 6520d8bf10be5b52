"""Making some pieces again and leaving the rest untouched."""

from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import Geometries, Indices, Mask
from jigsawstudio.model.cut import Cut, look_up
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pipeline.checking import check_and_repair, checked
from jigsawstudio.pipeline.count import complete_to_count
from jigsawstudio.pipeline.edges.planning import would_cross_join
from jigsawstudio.pipeline.generation import generate_anyway
from jigsawstudio.pipeline.plan.noding import flatten_to_lines
from jigsawstudio.pipeline.plan.planning import plan_patch
from jigsawstudio.pipeline.plan.whimsies import can_patch, is_among, make_whimsy_inlays
from jigsawstudio.pipeline.plan.zones import MAIN_ZONE, label_zones
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.styles.registry import find_style

_CLEARING = 0.3
"""Pieces that come this near to a whimsy, in pitches, are made again when it arrives or leaves."""
_MERGED_GROWTH = 1.1
"""A piece that repair has made so many times as large has taken in another."""
_MOST_ATTEMPTS = 3
_MOST_WIDENINGS = 1
"""How often a patch that cannot keep an exact count takes in its neighbours, before all is made again."""


def redo_pieces(puzzle: Puzzle, pieces: ArrayLike, seed: int, progress: Progress = silent) -> Puzzle:
    """Make the seams among some pieces again; for pieces that share none, their own. Pinned seams stay.

    A style that draws tabs keeps the junctions, and draws new tabs between them. In another, the pieces beside a
    pinned seam stay as they are.
    """
    if find_style(puzzle.design.style) is None:
        raise InputError("this cut has no style to make pieces in: edit its seams instead")
    resolved, cut = ResolvedDesign.of(puzzle), puzzle.cut
    seams = np.flatnonzero(cut.on_sides(cut.piece_mask(pieces), False).all(axis=1))
    if not len(seams):
        seams = cut.seams_of(pieces)
    seams = seams[cut.seams.free[seams]]
    zones = cut.on_sides(cut.piece_zones, MAIN_ZONE)[seams].max(axis=1)
    is_tabbed = np.zeros(len(seams), bool)
    for zone in np.unique(zones).tolist():
        style, settings = resolved.find_area_style(zone)
        if style.add_tabs:
            is_tabbed |= zones == zone
            job = replace(resolved.job, settings=settings, seed=seed, progress=progress)
            cut = style.add_tabs(cut, seams[(zones == zone) & cut.seams.has_base[seams]], job)
    if is_tabbed.all():
        return check_and_repair(puzzle.design, cut, progress, resolved)
    cleared = (
        cut.piece_mask(cut.pieces_of(seams[~is_tabbed])) & cut.is_plain & np.isin(cut.piece_zones, zones[~is_tabbed])
    )
    cleared &= ~cut.piece_mask(cut.pieces_of(np.flatnonzero(cut.seams.inner & cut.seams.pinned)))
    return _fill_patch(resolved, puzzle, cut, cleared, seed, progress)


def move_whimsies(puzzle: Puzzle, design: Design, progress: Progress = silent) -> Puzzle:
    """The puzzle with the whimsies of `design`, and new pieces only around those that came, went or moved.

    A pinned seam loses only what a whimsy covers, and a note says so. A whimsy with no place yet keeps off the pins
    if there is room elsewhere.
    """
    cut, old = puzzle.cut, puzzle.design.whimsies
    resolved = ResolvedDesign(design, puzzle.resolved, cut.chains.take(cut.seams.inner & cut.seams.pinned))
    new = resolved.design.whimsies
    if not can_patch(old, new):
        return generate_anyway(resolved.design, progress, cut, resolved)
    if np.count_nonzero(cut.piece_zones >= FIRST_WHIMSY_ZONE) < len(old):
        cut = label_zones(cut, make_whimsy_inlays(old, resolved.pitch))  # a file of format 1 has no zones
    leaving_ids = [FIRST_WHIMSY_ZONE + index for index, whimsy in enumerate(old) if not is_among(whimsy, new)]
    leaving = np.flatnonzero(np.isin(cut.piece_zones, leaving_ids))
    arriving = [inlay.polygon for inlay in resolved.inlays if not is_among(new[inlay.id - FIRST_WHIMSY_ZONE], old)]
    if not len(leaving) and not arriving:
        return checked(resolved.design, label_zones(cut, resolved.all_inlays), resolved)

    departed = cut.polygons(leaving) if len(leaving) else np.empty(0, object)
    uncovers_line = shapely.dwithin(
        shapely.multilinestrings(flatten_to_lines(resolved.drawn_lines.chains)), departed, 2 * design.material.min_neck
    ).any()
    if uncovers_line or would_cross_join(cut, arriving, design.material.min_neck):
        return generate_anyway(resolved.design, progress, cut, resolved)

    figures = np.array([*departed, *arriving], object)
    cleared = _find_pieces_near(cut, figures, _CLEARING * resolved.pitch) | cut.piece_mask(leaving)
    for _ in range(_MOST_WIDENINGS + 1):
        cleared = _close_pinches(cut, cleared)
        patched = _fill_patch(resolved, puzzle, cut, cleared, design.seed, progress)
        if not resolved.is_exact or patched.cut.piece_count == cut.piece_count:
            return patched
        cleared = cleared | (cut.piece_mask(cut.pieces_of(cut.seams_of(np.flatnonzero(cleared)))) & cut.is_plain)
    is_edited = cut.seams.pinned.any()
    return patched if is_edited else generate_anyway(resolved.design, progress, None, resolved)


def restore_count(repaired: Puzzle, carried: Puzzle, progress: Progress = silent) -> Puzzle:
    """A `carried` puzzle whose repair has merged pieces, with those made again if it is to keep an exact count."""
    resolved, cut = ResolvedDesign.of(repaired), repaired.cut
    if cut.piece_count >= carried.cut.piece_count or not resolved.is_exact:
        return repaired
    old_areas = look_up(carried.cut.areas, carried.cut.piece_index(cut.piece_ids), 0.0)
    merged = np.flatnonzero(cut.areas > _MERGED_GROWTH * old_areas)
    cleared = cut.piece_mask(cut.pieces_of(cut.seams_of(merged))) & cut.is_plain
    cleared &= ~cut.piece_mask(cut.pieces_of(np.flatnonzero(cut.seams.inner & cut.seams.pinned)))
    if not cleared.any():
        return repaired
    patched = _fill_patch(resolved, carried, cut, _close_pinches(cut, cleared), carried.design.seed, progress)
    is_better = patched.cut.piece_count == carried.cut.piece_count and len(patched.faults) <= len(repaired.faults)
    return patched if is_better else repaired


def _fill_patch(
    resolved: ResolvedDesign, old: Puzzle, cut: Cut, cleared: Mask, seed: int, progress: Progress
) -> Puzzle:
    """The first filling of the patch that brings no new fault, or else the one with the fewest.

    A puzzle with an exact count keeps the count that it has, as far as the patch allows.
    """
    count = old.cut.piece_count if resolved.is_exact else None
    attempts = []
    for attempt in range(_MOST_ATTEMPTS):
        own_seed = rng.subseed(seed, "patch", attempt) if attempt else seed
        make_plan = partial(plan_patch, resolved, cut, cleared, own_seed, progress)
        attempts.append(complete_to_count(resolved, make_plan, count, progress)[0])
        if len(attempts[-1].faults) <= len(old.faults):
            break
    return min(attempts, key=lambda puzzle: len(puzzle.faults))


def _find_pieces_near(cut: Cut, figures: Geometries, reach: float) -> Mask:
    """Which plain pieces come within `reach` of any of the polygons."""
    boxes = shapely.box(*cut.piece_boxes.reshape(-1, 4).T)
    near: Indices = np.unique(shapely.STRtree(boxes).query(figures, "dwithin", reach)[1])
    near = near[cut.is_plain[near]]
    return cut.piece_mask(near[shapely.dwithin(shapely.multipolygons(figures), cut.polygons(near), reach)])


def _close_pinches(cut: Cut, chosen: Mask) -> Mask:
    """The patch with the plain pieces round each junction at which it touches itself."""
    while True:
        left, right = cut.on_sides(chosen, False).T
        pinches = np.flatnonzero(np.bincount(cut.ends[left != right].ravel()) > 2)
        more = cut.piece_mask(cut.sides[np.isin(cut.ends, pinches).any(axis=1)]) & cut.is_plain & ~chosen
        if not more.any():
            return chosen
        chosen = chosen | more

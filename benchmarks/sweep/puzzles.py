"""What must hold of a puzzle, whatever made it."""

import math

import numpy as np
import shapely

import jigsawstudio as studio
from jigsawstudio import STYLES, Design, Puzzle
from jigsawstudio.model.packing import FIRST_WHIMSY_ZONE
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.pictures.faces.areas import find_kept_areas
from jigsawstudio.pictures.placement import picture_bounds
from jigsawstudio.pipeline.plan.zones import MAIN_ZONE
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.regions.whimsies.dividing import count_pieces
from jigsawstudio.regions.whimsies.motifs import polygon_of

from .findings import require

FLATNESS = 0.005
_SIZE_TOLERANCE = 0.1
_SURELY_DIVIDED = 4
"""Repair may rightly merge fewer pieces of a figure into one."""
_KEPT_TOLERANCE = 0.3
"""mm that a seam may graze an area which is kept whole."""


def inspect_geometry(puzzle: Puzzle) -> None:
    """The pieces are simple polygons, which fill the outline with no gap or overlap."""
    cut = puzzle.cut
    require(shapely.is_valid(cut.polygons(tolerance=FLATNESS)).all(), "a piece is not a simple polygon")
    is_bare = cut.sides[:, 0] == NOTHING  # where a hole runs over a wall
    swept, on_boundary = cut.chains.swept_areas, cut.seams.on_boundary
    outline_area = swept[on_boundary & ~is_bare].sum() - swept[~cut.seams.inner & ~on_boundary & is_bare].sum()
    is_filled = (cut.areas > 0).all() and math.isclose(cut.areas.sum(), outline_area, rel_tol=1e-9)
    require(is_filled, "the pieces do not add up to the outline")


def inspect_verdict(puzzle: Puzzle) -> None:
    """A fresh check, which shares nothing with the work that made the puzzle, finds no fault either."""
    faults = studio.check(puzzle).faults
    require(not faults, "a fresh check finds a fault", faults[:1])


def find_exact_count(design: Design) -> int | None:
    """The count that the design must have, if it asks for one."""
    if design.outline.whole_parts or (design.piece_size and not design.grid):
        return None
    is_exact = design.exact or STYLES[design.style].exact_count
    return (math.prod(design.grid) if design.grid else design.pieces) if is_exact else None


def inspect_promises(puzzle: Puzzle) -> None:
    """The puzzle has the size and the whimsies of its design."""
    design, cut = puzzle.design, puzzle.cut
    is_of_whole_pieces = design.piece_size and design.outline.shape == "rectangle" and not design.outline.file
    if not is_of_whole_pieces and not any(whimsy.on_edge for whimsy in design.whimsies):
        left, top, right, bottom = picture_bounds(cut)
        spare = np.subtract(design.size, (right - left, bottom - top))
        require(abs(spare.min()) <= _SIZE_TOLERANCE, "the size is wrong", f"by {spare.min():.2f} mm")
    known_zones = {MAIN_ZONE, *(inlay.id for inlay in ResolvedDesign.of(puzzle).all_inlays)}
    require(known_zones.issuperset(cut.piece_zones.tolist()), "a piece is of a zone that the design lacks")
    missing = set(range(len(design.whimsies))) - set((cut.piece_zones - FIRST_WHIMSY_ZONE).tolist())
    require(not missing, "a whimsy has no piece", missing)
    for zone, whimsy in enumerate(design.whimsies, FIRST_WHIMSY_ZONE):
        is_in_place = shapely.intersects(polygon_of(whimsy), cut.polygons(np.flatnonzero(cut.piece_zones == zone)))
        require(is_in_place.all(), "a whimsy is not where its design has it", whimsy.name)
        is_divided = len(is_in_place) > 1 or count_pieces(whimsy, ResolvedDesign.of(puzzle).pitch) < _SURELY_DIVIDED
        require(is_divided, "a divided whimsy is one piece", whimsy.name)


def inspect_kept_areas(puzzle: Puzzle) -> None:
    """No seam of a style enters a face or a brushed area. The user's own lines and pins may."""
    design, cut = puzzle.design, puzzle.cut
    if design.lines or not (design.guides.keep_whole or design.guides.faces):
        return
    pitch = ResolvedDesign.of(puzzle).pitch
    kept = find_kept_areas(design.guides, design.picture, picture_bounds(cut), pitch).obstacles
    seams = cut.chains.take(cut.seams.free).flatten(FLATNESS).linestrings()
    require(not shapely.intersects(kept.buffer(-_KEPT_TOLERANCE), seams).any(), "a seam enters a kept area")


def inspect_pins(before: Puzzle, after: Puzzle) -> None:
    """Every pinned seam is still cut where it was."""
    pins = before.cut.chains.take(before.cut.seams.inner & before.cut.seams.pinned)
    if len(pins):
        lines = shapely.multilinestrings(after.cut.chains.flatten(FLATNESS).linestrings())
        shapely.prepare(lines)
        is_kept = shapely.dwithin(lines, shapely.points(pins.curves[:, 0]), 4 * FLATNESS)
        require(is_kept.all(), "a pinned seam is lost", pins.curves[~is_kept, 0][:1])


def inspect_reopened(saved: Puzzle, opened: Puzzle) -> None:
    require(opened.design == saved.design, "the design opens changed", list(opened.design.differences(saved.design)))
    old, new = saved.cut, opened.cut
    is_same = np.array_equal(old.chains.curves, new.chains.curves) and np.array_equal(old.pieces, new.pieces)
    is_same &= np.array_equal(old.seams.records, new.seams.records) and old.repeat == new.repeat
    require(is_same and np.array_equal(old.engravings.curves, new.engravings.curves), "the cut opens changed")

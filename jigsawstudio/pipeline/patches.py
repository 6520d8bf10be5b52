"""Making some pieces again and leaving the rest untouched."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.bezier import Points
from jigsawstudio.model.assembly import assemble, attach
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import NOTHING, Seams
from jigsawstudio.pipeline.checking import check_and_repair, checked
from jigsawstudio.pipeline.growing import divide
from jigsawstudio.pipeline.jobs import job_for
from jigsawstudio.pipeline.zones import is_zoned, region_of
from jigsawstudio.regions.building import build_region
from jigsawstudio.styles.common.sites import spread_sites
from jigsawstudio.styles.contract import Count, Job, Sites
from jigsawstudio.styles.registry import find_style, style_named

_CLEARING = 0.3
"""Pieces that come this near to a whimsy, in pitches, are made again when it arrives or leaves."""


def redo_pieces(puzzle: Puzzle, pieces: ArrayLike, seed: int, progress: Progress = silent) -> Puzzle:
    """Grow or roll the seams among some pieces again; for a single piece, its own. Pinned seams stay."""
    design, cut = puzzle.design, puzzle.cut
    if find_style(design.style) is None:
        raise InputError("this cut has no style to make pieces in: edit its seams instead")
    job, reroll = replace(job_for(design, progress), seed=seed), style_named(design.style).add_tabs
    chosen = _mask(cut, pieces)
    if not _among(cut, chosen).any():
        own = cut.seams_of(pieces)
        seams, chosen = own[cut.seams.free[own]], _mask(cut, cut.pieces_of(own))
    else:
        seams = np.flatnonzero(_among(cut, chosen) & cut.seams.free)
    if reroll:
        cut = reroll(cut, seams[cut.seams.records["base"][seams].any(axis=(1, 2))], job)
    else:
        chosen[:-1] &= cut.pieces["kind"] == PieceKind.PIECE
        chosen[cut.sides[cut.seams.inner & cut.seams.records["pinned"]]] = False
        if _among(cut, chosen).any():
            cut = _refilled(design, job, cut, chosen, Seams.of([]))
    return check_and_repair(design, cut, progress)


def move_whimsies(puzzle: Puzzle, design: Design, progress: Progress = silent) -> Puzzle:
    """The puzzle with the whimsies of `design`, and new pieces only around those that came, went or moved."""
    job, cut = job_for(design, progress), puzzle.cut
    design = build_region(design)[1]
    gone = _whimsy_walls(puzzle.design, design)
    come = _whimsy_walls(design, puzzle.design)
    if not len(gone) and not len(come):
        return checked(design, cut)

    leaving, arriving = _shapes(gone), _shapes(come)
    clearing = shapely.buffer(np.concatenate([leaving, arriving]), _CLEARING * job.pitch)
    near = cut.pieces_of(np.concatenate([cut.seams_near(*box) for box in shapely.bounds(clearing)]))
    near = np.union1d(near, [cut.piece_at(*shape.point_on_surface().coords[0]) for shape in arriving]).astype(np.int64)
    polygons, kinds = cut.polygons(near), cut.pieces["kind"][near]
    touched = (kinds == PieceKind.PIECE) & shapely.intersects(polygons, shapely.union_all(clearing))
    pinned = np.isin(near, cut.sides[cut.seams.inner & cut.seams.records["pinned"]])
    overlap = shapely.union_all(shapely.buffer(np.concatenate([leaving, arriving]), job.material.min_neck))
    touched &= ~pinned | shapely.intersects(polygons, overlap)
    left = (kinds == PieceKind.WHIMSY) & shapely.within(shapely.point_on_surface(polygons), shapely.union_all(leaving))
    cut = _refilled(design, job, cut, _unpinched(cut, _mask(cut, near[touched | left])), come)
    return check_and_repair(design, replace(cut, engravings=job.region.engravings), progress)


def _whimsy_walls(design: Design, other: Design) -> Seams:
    """The contours of the whimsies that `design` has and `other` has not."""
    walls = build_region(design)[0].walls
    first = len(walls) - len(design.whimsies)
    return walls.take([first + i for i, whimsy in enumerate(design.whimsies) if whimsy not in other.whimsies])


def _shapes(loops: Seams) -> np.ndarray:
    return np.array([shapely.Polygon(bezier.flatten(loop, 0.02)) for loop in loops.chains], object)


def _mask(cut: Cut, pieces: ArrayLike) -> np.ndarray:
    """One flag for each piece, and a last one, never set, that NOTHING indexes."""
    chosen = np.zeros(len(cut.pieces) + 1, bool)
    chosen[np.asarray(pieces, np.int64)] = True
    chosen[NOTHING] = False
    return chosen


def _among(cut: Cut, chosen: np.ndarray) -> np.ndarray:
    return chosen[cut.sides[:, 0]] & chosen[cut.sides[:, 1]]


def _unpinched(cut: Cut, chosen: np.ndarray) -> np.ndarray:
    """Add the pieces round each junction at which the patch touches itself."""
    plain = _mask(cut, np.flatnonzero(cut.pieces["kind"] == PieceKind.PIECE))
    while True:
        rim = chosen[cut.sides[:, 0]] != chosen[cut.sides[:, 1]]
        pinches = np.flatnonzero(np.bincount(cut.ends[rim].ravel()) > 2)
        more = _mask(cut, cut.sides[np.isin(cut.ends, pinches).any(axis=1)]) & plain & ~chosen
        if not more.any():
            return chosen
        chosen = chosen | more


def _refilled(design: Design, job: Job, cut: Cut, chosen: np.ndarray, whimsies: Seams) -> Cut:
    """Clear the chosen pieces, put the whimsies in, and let the style fill what is left."""
    old = np.flatnonzero(chosen)
    polygons = cut.polygons(old, 0.1)
    centroids = shapely.centroid(polygons)
    middles = shapely.get_coordinates(
        np.where(shapely.contains(polygons, centroids), centroids, shapely.point_on_surface(polygons))
    )
    cleared = assemble(Seams.joined(cut.seams.take(~_among(cut, chosen)), whimsies), cut)
    kept = np.isin(cleared.pieces["id"], cut.pieces["id"][~chosen[:-1]])
    region = region_of(cleared, np.flatnonzero(~kept & (cleared.pieces["kind"] == PieceKind.PIECE)))

    usual = cut.areas[old[cut.pieces["kind"][old] == PieceKind.PIECE]].mean()
    patch = replace(job, region=region, amount=Count(max(1, round(region.area.area / usual))))
    sites = _sites(patch, _grid_centres(cut, patch.pitch), middles)
    filled = divide(design, patch if is_zoned(design) else replace(patch, amount=Sites(sites)))
    inner = filled.seams.inner
    new = filled.seams.take(inner).set_fields(slice(None), id=NOTHING, left=NOTHING, right=NOTHING)
    return assemble(attach(cleared.seams, new, np.isin(filled.ends[inner], filled.ends[~inner])), cut)


def _grid_centres(cut: Cut, pitch: float) -> Points:
    """The middle of every cell of the grid that the pieces' rows and columns describe; none if they form no grid."""
    corners = cut.chains.ends.reshape(-1, 2)
    owner = cut.sides.ravel() + 1
    known = np.flatnonzero(cut.pieces["row"] >= 0)
    cells = np.stack([cut.pieces["column"][known], cut.pieces["row"][known]], axis=1)
    if len(known) < 4 or not np.ptp(cells, axis=0).all():
        return np.empty((0, 2))
    axes = []
    for index, place in zip(cells.T, corners.T, strict=True):
        middles = np.bincount(owner, place)[known + 1] / np.bincount(owner)[known + 1]
        line = np.polyfit(index, middles, 1)
        if np.median(np.abs(np.polyval(line, index) - middles)) > 0.12 * pitch:
            return np.empty((0, 2))
        axes.append(np.polyval(line, np.arange(-1, index.max() + 4)))
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)


def _sites(patch: Job, *choices: Points) -> Points:
    """The first of the choices that has about the right number of points in the patch, or else fresh ones."""
    for points in choices:
        fitting = points[shapely.contains_xy(patch.region.area, *points.T)]
        if len(fitting) and abs(len(fitting) - patch.count) <= 0.2 * patch.count:
            return fitting
    return spread_sites(patch)

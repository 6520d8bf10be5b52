"""A region as a raster of cells, shared out among colonies, each of which becomes a piece."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import Floats, IndexPairs, Indices, Labels, Mask, Points
from jigsawstudio.geometry.cells import rasterize
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.geometry.labels import label_connected_cells
from jigsawstudio.geometry.lloyd import find_nearest
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.region import Region
from jigsawstudio.styles.common.sites import deal, spread_sites
from jigsawstudio.styles.contract import Job, Sites

OUTSIDE = -1
_UNCLAIMED = -2
MOST_CELLS = 40_000_000
_INSET = 0.25
"""In cells. The cells keep this far from straight walls, which would otherwise close a whole row of them."""
_LEAST_SHARE = 0.3
"""A pocket of cells smaller than this share of a piece gets no colony, and stays with the piece that it hangs on."""
_SAMPLES_PER_PITCH = 4
"""Homes are chosen among cells about this far apart, which is ample and much quicker than among all."""
_STAGGER = 0.7
"""In half pitches. Staggered rows give each piece six neighbours, and leave no trace of a square grid."""
_OBSTACLE_MARGIN = 1.5
"""In cells: room for a border to lose its staircase without touching the obstacle."""
_FLOOD_STEP = 0.7
"""In cells: less than one, so that no colony gets a whole cell ahead of another."""


@dataclass(frozen=True, eq=False)
class World:
    grid: Raster
    labels: NDArray[np.int32]
    """Each cell's colony, in shape (rows, columns), with a border of OUTSIDE."""
    homes: IndexPairs
    """The cell that each colony started from, as column and row."""
    held: Mask
    """The cells under an obstacle, which never change colony."""
    held_reach: Floats
    """For each colony: how many cells from its home its farthest held cell is."""


def seed_colonies(job: Job, cell: float, noise: float) -> World:
    """Give each piece a home, moved by up to `noise` half pitches, and let the colonies flood the world.

    `cell` is the side of a cell in mm. Each obstacle belongs to one colony from the start.
    """
    grid = Raster.over(job.region.bounds, cell, inset=_INSET)
    if grid.rows * grid.columns > MOST_CELLS:
        raise InputError(f"the world would have more than {MOST_CELLS:,} cells: use larger cells or fewer pieces")
    open_cells = job.region.derive(_find_open_cells, grid, cell)
    held = np.zeros_like(open_cells)
    if not job.obstacles.is_empty:
        held = open_cells & rasterize(grid, job.obstacles.buffer(_OBSTACLE_MARGIN * cell))

    homes = _choose_homes(job, grid, open_cells, held, noise) if open_cells.any() else np.empty(0, np.int64)
    homes, held_cells, holders = _settle_obstacles(homes, grid, open_cells, held)
    labels = np.where(open_cells, np.int32(_UNCLAIMED), np.int32(OUTSIDE))
    labels.flat[homes], labels.flat[held_cells] = np.arange(len(homes)), holders

    home_points, held_reach = _to_pairs(homes, grid), np.zeros(len(homes))
    np.maximum.at(held_reach, holders, np.hypot(*(_to_pairs(held_cells, grid) - home_points[holders]).T))
    _flood(labels.ravel(), grid.columns, np.union1d(homes, held_cells))
    return World(grid, labels.clip(min=OUTSIDE), home_points, held, held_reach)


def _to_pairs(cells: Indices, grid: Raster) -> IndexPairs:
    return np.stack([cells % grid.columns, cells // grid.columns], axis=1)


def _to_centres(cells: Indices, grid: Raster) -> Points:
    return _to_pairs(cells, grid).astype(np.float64) + 0.5


def _find_nearest_cells(chosen: Mask, grid: Raster, points: Points) -> Indices:
    """The chosen cell nearest to each point, which is given in cells. Most points lie in one, and need no search."""
    nearest = points.astype(np.int64).clip(0, (grid.columns - 1, grid.rows - 1)) @ (1, grid.columns)
    if (is_off := ~chosen.flat[nearest]).any():
        is_surrounded = np.all([np.roll(chosen, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
        rim = np.flatnonzero(chosen & ~is_surrounded)
        nearest[is_off] = rim[find_nearest(_to_centres(rim, grid), points[is_off])]
    return nearest


def _find_open_cells(region: Region, grid: Raster, cell: float) -> Mask:
    """The cells of the region that no wall passes through."""
    walls = region.walls.chains.flatten(cell / 50)
    open_cells = grid.inside(walls)
    columns, rows = grid.to_cells(walls.resample(cell / 8).points).astype(np.int64).T
    open_cells[rows, columns] = False
    return open_cells


def _choose_homes(job: Job, grid: Raster, open_cells: Mask, held: Mask, noise: float) -> Indices:
    """Distinct open cells, as sorted flat indices."""
    if isinstance(job.amount, Sites) or job.size_field is not None:
        return np.unique(_find_nearest_cells(open_cells, grid, grid.to_cells(spread_sites(job))))

    cells = np.flatnonzero(open_cells)
    pockets = label_connected_cells(open_cells).ravel()
    pitch = job.pitch / grid.cell_width
    stride = max(1, int(pitch / _SAMPLES_PER_PITCH))
    sparse = cells[(cells % grid.columns % stride == 0) & (cells // grid.columns % stride == 0)]
    cells = sparse if len(sparse) > _SAMPLES_PER_PITCH * job.count else cells
    homes = cells[deal(grid.from_cells(_to_pairs(cells, grid)), pockets[cells], job, _LEAST_SHARE)]

    moved = _jitter(_to_pairs(homes, grid), grid, pitch, noise, job.seed)
    unshared = np.bincount(np.concatenate([moved, homes]))[moved] == 1
    may_move = unshared & (pockets[moved] == pockets[homes]) & ~held.flat[moved] & ~held.flat[homes]
    return np.unique(np.where(may_move, moved, homes))


def _jitter(homes: IndexPairs, grid: Raster, pitch: float, noise: float, seed: int) -> Indices:
    """The homes staggered by row and moved at random, as flat indices. `pitch` is in cells."""
    random = rng.signed(seed, "noise", np.arange(len(homes))[:, None], np.arange(2))
    row_count = max(1, round((grid.rows - 2) / pitch))
    stagger = np.outer(homes[:, 1] * row_count // grid.rows % 2 - 0.5, (_STAGGER, 0))
    moved = np.rint(homes + (random * noise + stagger) * pitch / 2).astype(np.int64)
    return moved.clip(0, (grid.columns - 1, grid.rows - 1)) @ (1, grid.columns)


def _settle_obstacles(homes: Indices, grid: Raster, open_cells: Mask, held: Mask) -> tuple[Indices, Indices, Labels]:
    """The homes with exactly one in each connected area of held cells; those cells; and the colony of each."""
    cells = np.flatnonzero(held)
    if not len(cells):
        return homes, cells, cells
    area_of = label_connected_cells(held).ravel()
    areas, points = area_of[cells], _to_pairs(cells, grid)
    middles = np.stack([np.bincount(areas, axis) / np.bincount(areas) for axis in points.T], axis=1)
    from_middle = np.lexsort((np.hypot(*(points - middles[areas]).T), areas))
    central = cells[from_middle[np.unique(areas[from_middle], return_index=True)[1]]]

    # The deepest home in each area makes way for its central cell, and any others move out.
    within, kept = homes[held.flat[homes]], homes[~held.flat[homes]]
    within = within[np.argsort(np.hypot(*(_to_pairs(within, grid) - middles[area_of[within]]).T), kind="stable")]
    surplus = np.delete(within, np.unique(area_of[within], return_index=True)[1])
    is_vacant = open_cells & ~held
    is_vacant.flat[kept] = False
    if len(surplus) and is_vacant.any():
        kept = np.union1d(kept, _find_nearest_cells(is_vacant, grid, _to_centres(surplus, grid)))
    homes = np.union1d(kept, central)
    return homes, cells, np.searchsorted(homes, central)[areas]


@kernel
def _flood(labels: NDArray[np.int32], width: int, sources: Indices) -> None:
    """Colonies spread as circles round the `sources`, which are labelled already, all at one speed."""
    # A ring buffer of the cells that may still spread, each with the source that it came from.
    front, origins = np.empty(len(labels), np.int32), np.empty(len(labels), np.int32)
    for slot, source in enumerate(sources):
        front[slot] = origins[slot] = source
    taken, queued, radius = 0, len(sources), 0.0
    while taken < queued:
        radius += _FLOOD_STEP
        for _ in range(queued - taken):
            cell, origin, waiting = front[taken % len(front)], origins[taken % len(front)], False
            taken += 1
            for other in (cell + 1, cell + width, cell - 1, cell - width):
                if labels[other] == _UNCLAIMED:
                    dx, dy = other % width - origin % width, other // width - origin // width
                    if dx * dx + dy * dy > radius * radius:
                        waiting = True
                    else:
                        labels[other] = labels[cell]
                        front[queued % len(front)], origins[queued % len(front)] = other, origin
                        queued += 1
            if waiting:
                front[queued % len(front)], origins[queued % len(front)] = cell, origin
                queued += 1

"""A region as a grid of cells, shared out among colonies."""

from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import halfedge, rng
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.errors import InputError
from jigsawstudio.styles.common.sites import deal, spread_sites
from jigsawstudio.styles.contract import Job

OUTSIDE = -1
_UNCLAIMED = -2
MOST_CELLS = 40_000_000
_LEAST_SHARE = 0.3
"""A pocket of cells smaller than this share of a piece gets no colony, and stays with the piece that it hangs on."""


@dataclass(frozen=True, eq=False)
class World:
    """`labels` holds each cell's colony, and has a border of OUTSIDE. `homes` are the seeds, as column and row."""

    grid: Raster
    labels: np.ndarray
    homes: np.ndarray


def seed_colonies(job: Job, cell: float, noise: float) -> World:
    """Plant a seed for each piece, moved by up to `noise` half pieces, and let the colonies flood the world."""
    grid = Raster.over(job.region.bounds, cell, rim=0.25)
    if grid.rows * grid.columns > MOST_CELLS:
        raise InputError(f"the world would have more than {MOST_CELLS:,} cells: use larger cells or fewer pieces")
    walls = job.region.walls.chains.flatten(cell / 50)
    open_cells = grid.inside(walls)
    columns, rows = grid.to_cells(walls.resampled(cell / 8).points).astype(np.int64).T
    open_cells[rows, columns] = False
    labels = np.where(open_cells, np.int32(_UNCLAIMED), np.int32(OUTSIDE))

    homes = _seeds(job, grid, open_cells, noise) if open_cells.any() else np.empty(0, np.int64)
    labels.flat[homes] = np.arange(len(homes))
    front = np.empty(labels.size, np.int32)
    front[: len(homes)] = homes
    homes = np.stack([homes % grid.columns, homes // grid.columns], axis=1)
    _flood(labels.ravel(), grid.columns, homes, front)
    return World(grid, labels.clip(min=OUTSIDE), homes)


def _seeds(job: Job, grid: Raster, open_cells: np.ndarray, noise: float) -> np.ndarray:
    """Distinct open cells, as flat indices."""
    cells = np.flatnonzero(open_cells)
    if job.sites is not None or job.size_field is not None:
        from scipy.spatial import KDTree

        centres = np.stack([cells % grid.columns, cells // grid.columns], axis=1) + 0.5
        return np.unique(cells[KDTree(centres, balanced_tree=False).query(grid.to_cells(spread_sites(job)))[1]])

    pockets = _pockets(open_cells)
    block = job.pitch / grid.cell_width
    stride = max(1, int(block / 4))
    sparse = cells[(cells % grid.columns % stride == 0) & (cells // grid.columns % stride == 0)]
    cells = sparse if len(sparse) > 4 * job.count else cells
    places = np.stack([cells % grid.columns, cells // grid.columns], axis=1)
    homes = places[deal(grid.from_cells(places), pockets[cells], job, _LEAST_SHARE)]

    shake = rng.signed(job.seed, "noise", np.arange(len(homes))[:, None], np.arange(2))
    # Staggered rows give each piece six neighbours, and leave no trace of a square grid.
    row = homes[:, 1] * max(1, round((grid.rows - 2) / block)) // grid.rows
    stagger = np.outer(row % 2 - 0.5, (0.7, 0))
    moved = (
        np.rint(homes + (shake * noise + stagger) * block / 2)
        .astype(np.int64)
        .clip(0, (grid.columns - 1, grid.rows - 1))
    )
    homes, moved = homes @ (1, grid.columns), moved @ (1, grid.columns)
    alone = np.bincount(np.concatenate([moved, homes]))[moved] == 1
    return np.unique(np.where(alone & (pockets[moved] == pockets[homes]), moved, homes))


def _pockets(open_cells: np.ndarray) -> np.ndarray:
    """For each cell, flat: a number that it shares with the open cells that it connects to, or -1."""
    flat, width = open_cells.ravel(), open_cells.shape[1]
    run = np.cumsum(flat & ~np.roll(flat, 1)) - 1
    stacked = flat[:-width] & flat[width:]
    meeting = np.flatnonzero(stacked & ~np.roll(stacked, 1))
    lowest = halfedge.components(run[-1] + 1, np.stack([run[meeting], run[meeting + width]], axis=1))
    return np.where(flat, np.unique(lowest, return_inverse=True)[1][run], -1)


@kernel
def _flood(labels: np.ndarray, width: int, homes: np.ndarray, front: np.ndarray) -> None:
    """Colonies spread as circles, all at one speed. `front` is a ring buffer of the cells that may still spread."""
    taken, queued, radius = 0, len(homes), 0.0
    while taken < queued:
        radius += 0.7
        for _ in range(queued - taken):
            cell, waiting = front[taken % len(front)], False
            taken += 1
            for other in (cell + 1, cell + width, cell - 1, cell - width):
                if labels[other] == _UNCLAIMED:
                    dx, dy = other % width - homes[labels[cell], 0], other // width - homes[labels[cell], 1]
                    if dx * dx + dy * dy > radius * radius:
                        waiting = True
                    else:
                        labels[other], front[queued % len(front)] = labels[cell], other
                        queued += 1
            if waiting:
                front[queued % len(front)] = cell
                queued += 1

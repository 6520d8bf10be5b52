"""Lattices laid in rows that fit the bounds of the lattice frame: grid, brick, hexagon and triangle."""

import math

import numpy as np

from jigsawstudio.geometry.arrays import Box, ComplexPoints, Floats, Indices
from jigsawstudio.model.region import Region
from jigsawstudio.styles.contract import Grid, Job, PieceSize
from jigsawstudio.styles.lattices.lattice import Address, Lattice, roughen, snap_values
from jigsawstudio.styles.tabs.shapes import straight

_COUNT_TOLERANCE = 0.05
_PINNED_GRID_TOLERANCE = 0.2
"""It is wide, since the search for the count will have changed the pitch of that grid too."""
_MOST_STRETCH = 1.4
"""How far a cell's proportions may be from the lattice's own."""
_MISS_COST = 5
"""In choosing a grid, missing the count by 1% is as bad as stretching the cells by 5%."""
_BRICK_ASPECT = 1.55
_STAGGER = 0.25
"""In cells: rows shift by this to the left and to the right in turn."""
_SNAP = 0.2
"""In cells: an upright this near to one in the row above lines up with it."""
_HEXAGON_ZIGZAG = 1 / 6
"""In rows: it makes regular hexagons of staggered cells."""


def lay_grid(job: Job, pitch: float) -> Lattice:
    columns = _count_columns(job, pitch, aspect=1)
    return roughen(_lay_upright_rows(job, columns, stagger=0, flowing=True), job, reach=0.07)


def lay_bricks(job: Job, pitch: float) -> Lattice:
    columns = _count_columns(job, pitch, _BRICK_ASPECT)
    return roughen(_lay_upright_rows(job, columns, _STAGGER, flowing=True), job, reach=0.07)


def lay_hexagons(job: Job, pitch: float) -> Lattice:
    """Bricks whose rows zigzag."""
    columns = _count_columns(job, pitch, aspect=2 / math.sqrt(3))
    return roughen(_lay_upright_rows(job, columns, _STAGGER, flowing=False, zigzag=_HEXAGON_ZIGZAG), job, reach=0.08)


def lay_triangles(job: Job, pitch: float) -> Lattice:
    """Each row ends in a trapezium, since half a triangle would have a weak point."""
    columns = _count_columns(job, pitch, aspect=1 / math.sqrt(3))
    columns[:] = columns.max()
    steps = np.arange(1, columns[0])
    slants = [0.5 - (steps + row) % 2 for row in range(len(columns))]
    tops = [(steps + slant) / columns[0] for slant in slants]
    bottoms = [(steps - slant) / columns[0] for slant in slants]
    return roughen(_lay_rows(job.frame.bounds, columns, tops, bottoms, flowing=False), job, reach=0.05)


def fills_bounds(region: Region, bounds: Box) -> bool:
    """Whether the region is the whole rectangle of the bounds."""
    left, top, right, bottom = bounds
    return math.isclose(region.walls.chains.swept_areas.sum(), (right - left) * (bottom - top), rel_tol=1e-9)


def _count_columns(job: Job, pitch: float, aspect: float) -> Indices:
    """How many cells each row has. Rows differ only if no even grid comes near the count in a rectangle."""
    if isinstance(job.amount, Grid):
        return np.full(job.amount.rows, job.amount.columns)
    left, top, right, bottom = job.frame.bounds
    across, down = (right - left) / pitch / math.sqrt(aspect), (bottom - top) / pitch * math.sqrt(aspect)
    if isinstance(job.amount, PieceSize):
        return np.full(max(round(down), 1), max(round(across), 1))

    cells = max(round(across * down), 1)
    if job.frame.grid and abs(math.prod(job.frame.grid) / cells - 1) <= _PINNED_GRID_TOLERANCE:
        return np.full(job.frame.grid[1], job.frame.grid[0])
    rows = np.repeat(np.arange(1, math.ceil(down * _MOST_STRETCH) + 1), 2)
    columns = np.maximum(cells // rows + np.arange(len(rows)) % 2, 1)  # rounded down, and up, for each count of rows
    miss, stretch = np.abs(rows * columns / cells - 1), np.abs(np.log(across / columns * rows / down))
    fitting = (miss <= _COUNT_TOLERANCE) & (stretch <= math.log(_MOST_STRETCH))
    if job.exact and fills_bounds(job.region, job.frame.bounds):
        fitting &= rows * columns == cells
    if fitting.any() or not fills_bounds(job.region, job.frame.bounds):
        best = (_MISS_COST * miss + stretch + ~fitting).argmin()
        return np.full(rows[best], columns[best])
    row_count = min(max(round(down), 1), cells)
    return np.diff(np.rint(np.linspace(0, cells, row_count + 1))).astype(np.int64)


def _lay_upright_rows(job: Job, columns: Indices, stagger: float, flowing: bool, zigzag: float = 0) -> Lattice:
    uprights, above = [], np.empty(0)
    for row, count in enumerate(columns):
        shift = stagger * (-1) ** row if len(columns) > 1 else 0
        above = snap_values((np.arange(1, count) + shift) / count, above, _SNAP / count)
        uprights.append(above)
    return _lay_rows(job.frame.bounds, columns, uprights, uprights, flowing, zigzag)


def _lay_rows(
    bounds: Box, columns: Indices, tops: list[Floats], bottoms: list[Floats], flowing: bool, zigzag: float = 0
) -> Lattice:
    """Row `r` is divided by edges from `tops[r]` to `bottoms[r]`, as shares of the width.

    Each of those edges pulls the lines between the rows towards itself, by `zigzag` rows.
    """
    left, top, right, bottom = bounds
    levels = np.concatenate([[0], np.cumsum(columns)]) / columns.sum()
    pull = zigzag / len(columns)
    starts, ends, upper_ends = [], [], tops[0] + 0j
    for row in range(1, len(columns)):
        across = np.unique(np.concatenate([[0, 1], bottoms[row - 1], tops[row]]))
        from_above, from_below = np.searchsorted(across, bottoms[row - 1]), np.searchsorted(across, tops[row])
        line = across + 1j * levels[row]
        line[from_above] -= 1j * pull
        line[from_below] += 1j * pull
        starts += [upper_ends, line[:-1]]
        ends += [line[from_above], line[1:]]
        upper_ends = line[from_below]
    shares = np.stack([np.concatenate([*starts, upper_ends]), np.concatenate([*ends, bottoms[-1] + 1j])])
    points = np.interp(shares.real, (0, 1), (left, right)) + 1j * np.interp(shares.imag, (0, 1), (top, bottom))
    pitch = math.sqrt((right - left) * (bottom - top) / columns.sum())
    return Lattice(straight(*points), pitch, flowing, fitted=True, address=_make_address(bounds, levels, columns))


def _make_address(bounds: Box, levels: Floats, columns: Indices) -> Address:
    left, top, right, bottom = bounds

    def address(points: ComplexPoints) -> tuple[Indices, Indices]:
        row = np.searchsorted(levels[1:-1], (points.imag - top) / (bottom - top))
        column = (points.real - left) / (right - left) * columns[row]
        return row, column.astype(np.int64).clip(0, columns[row] - 1)

    return address

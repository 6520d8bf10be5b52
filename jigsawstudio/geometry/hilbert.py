"""The Hilbert curve: a path through a square of cells that keeps neighbours together at every scale."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from jigsawstudio.geometry.arrays import IndexPairs, Indices, Points

_FINE_SIDE, _COARSE_SIDE = 1 << 12, 1 << 6
"""In cells."""


def measure_along_curve(points: Points) -> Indices:
    """A sort key for each point: how far along the curve it lies."""
    return _count_cells_before(_find_cells(points, _FINE_SIDE), _FINE_SIDE)


def sort_roughly(points: Points) -> Indices:
    """The order of the points along a coarse curve, which is much quicker. Those in one cell keep their order."""
    columns, rows = _find_cells(points, _COARSE_SIDE).T
    return np.argsort(_tabulate_coarse_curve()[rows * _COARSE_SIDE + columns], kind="stable")


@cache
def _tabulate_coarse_curve() -> NDArray[np.uint16]:
    """Numpy sorts 16-bit keys in linear time."""
    rows, columns = np.divmod(np.arange(_COARSE_SIDE**2), _COARSE_SIDE)
    return _count_cells_before(np.column_stack([columns, rows]), _COARSE_SIDE).astype(np.uint16)


def _find_cells(points: Points, side: int) -> IndexPairs:
    offsets = points - [axis.min(initial=np.inf) for axis in points.T]
    return (offsets / (offsets.max(initial=0) + 1e-9) * (side - 1)).astype(np.int64)


def _count_cells_before(cells: IndexPairs, side: int) -> Indices:
    x, y = cells.T
    count = np.zeros(len(x), np.int64)
    while side := side // 2:
        right, up = (x & side) > 0, (y & side) > 0
        count += side * side * ((3 * right) ^ up)
        flip = right & ~up
        x, y = np.where(flip, ~x, x), np.where(flip, ~y, y)
        x, y = np.where(up, x, y), np.where(up, y, x)
    return count

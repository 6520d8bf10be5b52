"""Labels on a raster: connected areas, and their borders traced along the sides of the cells (crack following)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jigsawstudio.geometry.arrays import IndexPairs, Indices, Labels, Mask, Points, Starts
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.components import label_components
from jigsawstudio.geometry.kernel import kernel

_EAST, _SOUTH, _WEST, _NORTH = range(4)


class Borders(NamedTuple):
    """Points are cell corners, as column and row: cell (0, 0) spans from (0, 0) to (1, 1)."""

    lines: Polylines
    """Staircases with a point at every corner, from junction to junction."""
    ends: IndexPairs
    """The junctions of each line."""
    junctions: Points
    at_edge: Mask
    """Which junctions touch the edge of the raster, or a cell with a negative label."""


def label_connected_cells(cells: Mask) -> Labels:
    """Number the areas of set cells that connect side to side, from 0 in reading order. Other cells get -1.

    The first and last column must be clear. `scipy.ndimage.label` does the same, but is slow to import.
    """
    flat, width = cells.ravel(), cells.shape[1]
    run = np.cumsum(flat & ~np.roll(flat, 1)) - 1
    if run[-1] < 0:
        return np.full(cells.shape, -1)
    stacked = flat[:-width] & flat[width:]
    meeting = np.flatnonzero(stacked & ~np.roll(stacked, 1))
    lowest = label_components(run[-1] + 1, np.stack([run[meeting], run[meeting + width]], axis=1))
    return np.where(flat, np.unique(lowest, return_inverse=True)[1][run], -1).reshape(cells.shape)


def trace_borders(labels: NDArray[np.integer], loops: bool = True) -> Borders:
    """The lines between cells of different labels. A negative label is outside: it has no border, and lines end at it.

    A border that meets no other is a closed line with one junction, or is left out if `loops` is false.
    """
    padded = np.pad(labels, 1, constant_values=-1)
    inside, width = padded >= 0, padded.shape[1]
    level = (padded[:-1] != padded[1:]) & inside[:-1] & inside[1:]
    upright = (padded[:, :-1] != padded[:, 1:]) & inside[:, :-1] & inside[:, 1:]
    # One bit for each border that leaves a cell's top left corner.
    exits = np.zeros(padded.shape, np.uint8)
    exits[1:] |= level * np.uint8(1 << _EAST)
    exits[:, 1:] |= upright * np.uint8(1 << _SOUTH)
    exits[1:, 1:] |= level[:, :-1] * np.uint8(1 << _WEST) | upright[:-1] * np.uint8(1 << _NORTH)
    at_edge = np.zeros(padded.shape, bool)
    at_edge[1:, 1:] = ~(inside[1:, 1:] & inside[:-1, :-1] & inside[1:, :-1] & inside[:-1, 1:])
    stops = (np.bitwise_count(exits) > 2) | (at_edge & (exits > 0))

    origins = np.flatnonzero(stops)
    if loops:
        origins = np.concatenate([origins, np.flatnonzero(exits)])
    steps = int(level.sum() + upright.sum())
    corners, starts = np.empty(2 * steps, np.int64), np.zeros(steps + 1, np.int64)
    starts = starts[: _follow_borders(exits.ravel(), stops.ravel(), origins, width, corners, starts) + 1]
    corners = corners[: starts[-1]]
    junctions, ends = np.unique(corners[np.stack([starts[:-1], starts[1:] - 1], axis=1)], return_inverse=True)

    def to_points(flat: Indices) -> Points:
        return np.stack([flat % width, flat // width], axis=1) - 1.0

    lines = Polylines(to_points(corners), starts)
    return Borders(lines, ends.reshape(-1, 2), to_points(junctions), at_edge.ravel()[junctions])


@kernel
def _follow_borders(
    exits: NDArray[np.uint8], stops: Mask, origins: Indices, width: int, corners: Indices, starts: Starts
) -> int:
    """Follow every border from each origin to a stop or back, using up `exits`. Returns the number of lines."""
    offsets = (1, width, -1, -width)
    lines, filled = 0, 0
    for origin in origins:
        while exits[origin]:
            corner = corners[filled] = origin
            filled += 1
            while True:
                way = _EAST
                while not exits[corner] & (1 << way):
                    way += 1
                way_back = (way + 2) % 4
                exits[corner] ^= 1 << way
                corner += offsets[way]
                exits[corner] ^= 1 << way_back
                corners[filled] = corner
                filled += 1
                if stops[corner] or corner == origin:
                    break
            lines += 1
            starts[lines] = filled
    return lines

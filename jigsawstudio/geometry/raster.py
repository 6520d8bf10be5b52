"""Cells or pixels in rows and columns, laid over an area."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import (
    Box,
    Floats,
    Mask,
    Points,
)
from jigsawstudio.geometry.chains import Polylines


@dataclass(frozen=True)
class Raster:
    """`size` cells across and down, over `box` in mm."""

    box: Box
    size: tuple[int, int]

    @staticmethod
    def over(bounds: Box, cell: float, inset: float = 0) -> "Raster":
        """Nearly square cells that fill `bounds` but for `inset` cells along each side, with one more all round."""
        left, top, right, bottom = bounds
        columns, rows = (max(1, math.floor(side / cell - 2 * inset + 0.5)) for side in (right - left, bottom - top))
        across = (1 - inset) * (right - left) / (columns + 2 * inset)
        down = (1 - inset) * (bottom - top) / (rows + 2 * inset)
        return Raster((left - across, top - down, right + across, bottom + down), (columns + 2, rows + 2))

    @staticmethod
    def around(box: Box, per_mm: float, origin: tuple[float, float] = (0, 0)) -> "Raster":
        """The square cells that cover `box`, from rows and columns that have a corner at `origin`."""
        corners = (np.reshape(box, (2, 2)) - origin) * per_mm
        first = np.floor(corners[0] + 1e-6)
        last = np.maximum(np.ceil(corners[1] - 1e-6), first + 1)
        left, top, right, bottom = (np.array([first, last]) / per_mm + origin).ravel().tolist()
        return Raster((left, top, right, bottom), (int(last[0] - first[0]), int(last[1] - first[1])))

    @property
    def columns(self) -> int:
        return self.size[0]

    @property
    def rows(self) -> int:
        return self.size[1]

    @property
    def cell_width(self) -> float:
        return (self.box[2] - self.box[0]) / self.columns

    @property
    def cell_height(self) -> float:
        return (self.box[3] - self.box[1]) / self.rows

    @property
    def scale(self) -> Floats:
        """Cells per mm, across and down."""
        return np.divide(self.size, np.subtract(self.box[2:], self.box[:2]))

    def to_cells(self, points: Points) -> Points:
        """Points in mm as columns and rows. Cell (0, 0) spans from (0, 0) to (1, 1)."""
        return (points - self.box[:2]) * self.scale

    def from_cells(self, cells: ArrayLike) -> Points:
        """The inverse of `to_cells`."""
        return np.asarray(cells) / self.scale + self.box[:2]

    def window(self, box: Box) -> tuple[tuple[int, int, int, int], Box]:
        """The cells that cover `box`, and their own box in mm."""
        low, high = self.to_cells(np.reshape(box, (2, 2)))
        corners = np.array([np.floor(low), np.ceil(high)]).clip(0, self.size).astype(int)
        first_column, first_row, end_column, end_row = corners.ravel().tolist()
        left, top, right, bottom = self.from_cells(corners).ravel().tolist()
        return (first_column, first_row, end_column, end_row), (left, top, right, bottom)

    def paint(self, lines: Polylines, steps: NDArray[np.integer]) -> NDArray[np.int32]:
        """A value for each cell's centre, which starts at 0 outside and rises by `steps[i]` to the left of line i.

        This is a scanline fill: each crossing of a row is marked, and the marks are summed along the row.
        """
        x, y = (self.to_cells(lines.points) - 0.5).T
        heads = lines.heads
        rows = np.ceil(y).astype(np.int64).clip(0, self.rows)
        starts = ragged.starts_of(np.abs(rows[heads + 1] - rows[heads]))
        head = heads[ragged.owners(starts)]
        row = np.minimum(rows[head], rows[head + 1]) + ragged.ranks(starts)
        rise = y[head + 1] - y[head]
        column = np.ceil(x[head] + (row - y[head]) / rise * (x[head + 1] - x[head])).astype(np.int64)
        changes = np.zeros((self.rows, self.columns + 1), np.int32)
        step = steps[ragged.owners(lines.starts)[head]]
        np.add.at(changes, (row, column.clip(0, self.columns)), np.where(rise < 0, step, -step).astype(np.int32))
        return np.cumsum(changes[:, :-1], axis=1, dtype=np.int32)

    def inside(self, loops: Polylines) -> Mask:
        """The cells whose centres lie to the left of the loops."""
        return self.paint(loops, np.ones(len(loops), np.int32)) > 0

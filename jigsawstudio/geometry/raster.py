"""Areas as grids of cells."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.curves import Points


@dataclass(frozen=True)
class Grid:
    left: float
    top: float
    cell_width: float
    cell_height: float
    columns: int
    rows: int

    @staticmethod
    def over(bounds: tuple[float, float, float, float], cell: float, rim: float = 0) -> "Grid":
        """Nearly square cells that fill `bounds` but for `rim` cells along each side, with one more all round."""
        left, top, right, bottom = bounds
        columns, rows = (max(1, math.floor(side / cell - 2 * rim + 0.5)) for side in (right - left, bottom - top))
        width, height = (right - left) / (columns + 2 * rim), (bottom - top) / (rows + 2 * rim)
        return Grid(left + (rim - 1) * width, top + (rim - 1) * height, width, height, columns + 2, rows + 2)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.left + self.columns * self.cell_width, self.top + self.rows * self.cell_height

    def to_cells(self, points: Points) -> Points:
        return (points - (self.left, self.top)) / (self.cell_width, self.cell_height)

    def from_cells(self, cells: Points) -> Points:
        return cells * (self.cell_width, self.cell_height) + (self.left, self.top)

    def paint(self, lines: Polylines, steps: np.ndarray) -> np.ndarray:
        """A value for each cell's centre, which starts at 0 outside and rises by `steps[i]` to the left of line i."""
        x, y = (self.to_cells(lines.points) - 0.5).T
        heads = np.delete(np.arange(len(x)), lines.starts[1:] - 1)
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

    def inside(self, loops: Polylines) -> np.ndarray:
        """The cells whose centres lie to the left of the loops."""
        return self.paint(loops, np.ones(len(loops), np.int32)) > 0

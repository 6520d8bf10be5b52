"""The cells that a shape takes on the nesting grid: its Minkowski sum with a disc, scan-converted into runs."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.cam.transforms import Transform, translation_matrices
from jigsawstudio.geometry.arrays import Indices, Points, Starts
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import kernel

Runs = Indices
"""Shape (n, 3): unbroken stretches of cells along a row."""
ROW, FIRST, LAST = range(3)

_HALF_DIAGONAL = math.sqrt(0.5)
"""In cells: no point is further from a cell's centre."""
_CURVE_ERROR = 0.01
"""mm by which the path that is cut may stray from the polygon."""


@dataclass(frozen=True, eq=False)
class Footprint:
    """`transform` turns the shape and puts it on a grid of `rows` and `columns`. The longest `runs` come first."""

    transform: Transform
    runs: Runs
    rows: int
    columns: int


def find_footprint(rings: Polylines, turn: Transform, gap: float, cell: float) -> Footprint:
    """The footprint of a polygon, which lies to the left of its `rings`.

    Shapes whose footprints share no cell are at least `gap` apart, and each is `gap / 2` inside its grid.
    """
    reach = (gap / 2 + _CURVE_ERROR) / cell + _HALF_DIAGONAL
    # The disc is stamped at points up to one cell apart, and must still cover `reach` half way between them.
    radius = math.hypot(reach, 0.5)
    x, y = turn[:, :2] @ rings.points.T / cell
    left, top = x.min() - radius, y.min() - radius
    columns, rows = math.ceil(x.max() + radius - left), math.ceil(y.max() + radius - top)
    # From here on, cells have their centres at whole numbers.
    points = np.column_stack([x - left - 0.5, y - top - 0.5])
    runs = _scan_runs(points, rings.starts, radius, np.zeros((rows, columns + 1), np.int32))
    # Long runs collide soonest. Small integers are sorted by radix, which is several times as fast.
    longest_first = (runs[:, FIRST] - runs[:, LAST]).astype(np.int16).argsort(kind="stable")
    return Footprint(
        translation_matrices(turn, (-left * cell, -top * cell)), runs.take(longest_first, axis=0), rows, columns
    )


@kernel
def _scan_runs(points: Points, starts: Starts, radius: float, changes: np.ndarray) -> Runs:
    """`changes` starts at zero. Summed along a row, it comes to count the polygon and the discs that cover a cell."""
    for ring in range(len(starts) - 1):
        to_next_disc = 0.0
        for index in range(starts[ring], starts[ring + 1] - 1):
            x, y = points[index, 0], points[index, 1]
            dx, dy = points[index + 1, 0] - x, points[index + 1, 1] - y
            for row in range(math.ceil(min(y, points[index + 1, 1])), math.ceil(max(y, points[index + 1, 1]))):
                changes[row, math.ceil(x + (row - y) / dy * dx)] += 1 if dy < 0 else -1
            length = math.sqrt(dx * dx + dy * dy)
            while to_next_disc < length:
                _stamp_disc(x + dx * to_next_disc / length, y + dy * to_next_disc / length, radius, changes)
                to_next_disc += 1
            to_next_disc -= length
    return _collect_runs(changes)


@kernel
def _stamp_disc(x: float, y: float, radius: float, changes: np.ndarray) -> None:
    for row in range(math.ceil(y - radius), math.floor(y + radius) + 1):
        half_chord = math.sqrt(max(radius * radius - (row - y) ** 2, 0.0))
        changes[row, math.ceil(x - half_chord)] += 1
        changes[row, math.floor(x + half_chord) + 1] -= 1


@kernel
def _collect_runs(changes: np.ndarray) -> Runs:
    runs = np.empty((changes.size // 2, 3), np.int64)
    count = 0
    for row in range(len(changes)):
        cover = 0
        for column in range(changes.shape[1]):
            if changes[row, column] == 0:
                continue
            was_covered = cover > 0
            cover += changes[row, column]
            if cover > 0 and not was_covered:
                runs[count, ROW], runs[count, FIRST] = row, column
            elif was_covered and cover <= 0:
                runs[count, LAST] = column - 1
                count += 1
    return runs[:count]

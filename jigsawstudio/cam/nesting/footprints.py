"""The cells that a shape takes on the nesting grid: its Minkowski sum with a disc, scan-converted into runs."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from jigsawstudio.cam.batches import run_on_every_core
from jigsawstudio.cam.transforms import Transforms, translation_matrices
from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import Geometries, IndexPairs, Indices, Points, Starts
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.model.progress import Progress

Runs = NDArray[np.int16]
"""Shape (n, 3): unbroken stretches of cells along a row."""
ROW, FIRST, LAST = range(3)

_HALF_DIAGONAL = math.sqrt(0.5)
"""In cells: no point is further from a cell's centre."""
_CURVE_ERROR = 0.01
"""mm by which the path that is cut may stray from the polygon."""


class Footprints(NamedTuple):
    """Footprint `i` lies on a grid of `sizes[i]` rows and columns. Its runs begin at `starts[i]`, longest first.

    Shapes whose footprints share no cell are at least the gap apart, and each is half the gap inside its grid.
    """

    sizes: IndexPairs
    runs: Runs
    starts: Starts


def place_on_grids(shapes: Geometries, turns: Transforms, gap: float, cell: float) -> tuple[Transforms, IndexPairs]:
    """For each shape in each of the quarter `turns`: what puts it on a grid of its own, and that grid's size."""
    corners = np.einsum("tij,scj->stci", turns[..., :2], shapely.bounds(shapes).reshape(-1, 2, 2)) / cell
    radius = _choose_radius(gap, cell)
    low, high = corners.min(axis=2) - radius, corners.max(axis=2) + radius
    transforms = translation_matrices(np.tile(turns, (len(shapes), 1, 1, 1)), -low * cell)
    return transforms, np.ceil(high - low)[..., ::-1].astype(np.int64)


def find_footprints(
    shapes: Geometries, transforms: Transforms, sizes: IndexPairs, gap: float, cell: float, progress: Progress
) -> Footprints:
    """The footprints of each polygon in turn, on the grids that `place_on_grids` gave it."""
    radius, in_cells = _choose_radius(gap, cell), translation_matrices(transforms / cell, -0.5)

    def scan(batch: Indices) -> tuple[Runs, Indices]:
        polygons = shapely.orient_polygons(shapes[batch]).repeat(sizes.shape[1])
        matrices, grids = in_cells[batch].reshape(-1, 2, 3), sizes[batch].reshape(-1, 2)
        rings, owners = shapely.get_rings(polygons, return_index=True)
        ring_starts = ragged.starts_of(shapely.get_num_coordinates(rings))
        outlines = shapely.get_coordinates(rings), ring_starts, ragged.starts_of(np.bincount(owners))
        runs, counts = np.empty((grids.prod(axis=1).sum(), 3), np.int16), np.empty(len(grids), np.int64)
        _scan_shapes(*outlines, matrices, grids, radius, runs, counts)
        runs = runs[: counts.sum()]
        # Long runs collide soonest. Small integers are sorted by radix, which is several times as fast.
        longest_first = np.lexsort(
            (runs[:, FIRST] - runs[:, LAST], np.arange(len(grids), dtype=np.int16).repeat(counts))
        )
        return runs.take(longest_first, axis=0), counts

    runs, counts = zip(*run_on_every_core(scan, np.arange(len(shapes)), "Tracing footprints", progress), strict=True)
    return Footprints(sizes.reshape(-1, 2), np.concatenate(runs), ragged.starts_of(np.concatenate(counts)))


def _choose_radius(gap: float, cell: float) -> float:
    """Of the disc, in cells. It is stamped at points up to one cell apart, and must still reach far enough between."""
    return math.hypot((gap / 2 + _CURVE_ERROR) / cell + _HALF_DIAGONAL, 0.5)


@kernel
def _scan_shapes(
    points: Points,
    ring_starts: Starts,
    first_rings: Starts,
    transforms: Transforms,
    sizes: IndexPairs,
    radius: float,
    runs: Runs,
    counts: Indices,
) -> None:
    """Fills `runs` and `counts`. The `transforms` put cell centres at whole numbers. They are applied to `points`."""
    done = 0
    for shape in range(len(sizes)):
        starts, matrix = ring_starts[first_rings[shape] : first_rings[shape + 1] + 1], transforms[shape]
        for index in range(starts[0], starts[-1]):
            x, y = points[index, 0], points[index, 1]
            for axis in range(2):
                points[index, axis] = matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2]
        changes = np.zeros((sizes[shape, 0], sizes[shape, 1] + 1), np.int32)
        _scan_rings(points, starts, radius, changes)
        counts[shape] = _collect_runs(changes, runs[done:])
        done += counts[shape]


@kernel
def _scan_rings(points: Points, starts: Starts, radius: float, changes: np.ndarray) -> None:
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


@kernel
def _stamp_disc(x: float, y: float, radius: float, changes: np.ndarray) -> None:
    for row in range(math.ceil(y - radius), math.floor(y + radius) + 1):
        half_chord = math.sqrt(max(radius * radius - (row - y) ** 2, 0.0))
        changes[row, math.ceil(x - half_chord)] += 1
        changes[row, math.floor(x + half_chord) + 1] -= 1


@kernel
def _collect_runs(changes: np.ndarray, runs: Runs) -> int:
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
    return count

"""Lattices laid in rows that fit the region's bounds: grid, brick, hexagon and triangle."""

import math
from collections.abc import Callable

import numpy as np

from jigsawstudio.model.region import Region
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.lattice import Lattice, jitter_junctions, snap_values, warp_lattice
from jigsawstudio.styles.tabs.shapes import straight

_COUNT_TOLERANCE = 0.05
_MOST_STRETCH = 1.4


def grid(job: Job, pitch: float) -> Lattice:
    return warp_lattice(
        jitter_junctions(_upright(job, _columns(job, pitch, 1), stagger=0, flowing=True), job, 0.07), job
    )


def brick(job: Job, pitch: float) -> Lattice:
    return warp_lattice(
        jitter_junctions(_upright(job, _columns(job, pitch, 1.55), stagger=0.25, flowing=True), job, 0.07), job
    )


def hexagons(job: Job, pitch: float) -> Lattice:
    """Bricks whose courses zigzag."""
    columns = _columns(job, pitch, 2 / math.sqrt(3))
    return warp_lattice(
        jitter_junctions(_upright(job, columns, stagger=0.25, flowing=False, zigzag=1 / 6), job, 0.08), job
    )


def triangles(job: Job, pitch: float) -> Lattice:
    """Each row ends in a trapezium, since half a triangle would have a weak point."""
    columns = _columns(job, pitch, 1 / math.sqrt(3))
    columns[:] = columns.max()
    steps = np.arange(1, columns[0])
    slants = [1 - 2 * ((steps + row) % 2) for row in range(len(columns))]
    tops, bottoms = ([(2 * steps + sign * slant) / (2 * columns[0]) for slant in slants] for sign in (1, -1))
    return warp_lattice(jitter_junctions(_courses(job, columns, tops, bottoms, flowing=False), job, 0.05), job)


def is_rectangle(region: Region) -> bool:
    left, top, right, bottom = region.bounds
    return math.isclose(region.walls.chains.swept_areas.sum(), (right - left) * (bottom - top), rel_tol=1e-9)


def _columns(job: Job, pitch: float, aspect: float) -> np.ndarray:
    """How many cells each row has. Rows differ only if no even grid comes near the count in a rectangle."""
    if job.grid:
        return np.full(job.grid[1], job.grid[0])
    left, top, right, bottom = job.region.bounds
    across, down = (right - left) / pitch / math.sqrt(aspect), (bottom - top) / pitch * math.sqrt(aspect)
    if job.piece_size:
        return np.full(max(round(down), 1), max(round(across), 1))
    cells = max(round(across * down), 1)
    rows = np.repeat(np.arange(1, math.ceil(down * _MOST_STRETCH) + 1), 2)
    columns = np.maximum(cells // rows + np.arange(len(rows)) % 2, 1)
    miss, stretch = np.abs(rows * columns / cells - 1), np.abs(np.log(across / columns * rows / down))
    fitting = (miss <= _COUNT_TOLERANCE) & (stretch <= math.log(_MOST_STRETCH))
    if fitting.any() or not is_rectangle(job.region):
        best = (5 * miss + stretch + ~fitting).argmin()
        return np.full(rows[best], columns[best])
    count = min(max(round(down), 1), cells)
    return np.diff(np.rint(np.linspace(0, cells, count + 1))).astype(np.int64)


def _upright(job: Job, columns: np.ndarray, stagger: float, flowing: bool, zigzag: float = 0) -> Lattice:
    cuts = [np.empty(0)]
    for row, count in enumerate(columns):
        shift = stagger * (-1) ** row * (len(columns) > 1)
        cuts.append(snap_values((np.arange(1, count) + shift) / count, cuts[-1], 0.2 / count))
    return _courses(job, columns, cuts[1:], cuts[1:], flowing, zigzag)


def _courses(
    job: Job, columns: np.ndarray, tops: list[np.ndarray], bottoms: list[np.ndarray], flowing: bool, zigzag: float = 0
) -> Lattice:
    """Row `r` is cut from `tops[r]` to `bottoms[r]`, as shares of the width. A cut pulls its ends in by `zigzag`."""
    left, top, right, bottom = job.region.bounds
    levels = np.concatenate([[0], np.cumsum(columns)]) / columns.sum()
    pull = zigzag / len(columns)
    starts, ends, upper = [], [], tops[0] + 0j
    for row in range(1, len(columns)):
        across = np.unique(np.concatenate([[0, 1], bottoms[row - 1], tops[row]]))
        above, below = np.searchsorted(across, bottoms[row - 1]), np.searchsorted(across, tops[row])
        line = across + 1j * levels[row]
        line[above] -= 1j * pull
        line[below] += 1j * pull
        starts += [upper, line[:-1]]
        ends += [line[above], line[1:]]
        upper = line[below]
    shares = np.stack([np.concatenate([*starts, upper]), np.concatenate([*ends, bottoms[-1] + 1j])])
    points = np.interp(shares.real, (0, 1), (left, right)) + 1j * np.interp(shares.imag, (0, 1), (top, bottom))
    pitch = math.sqrt((right - left) * (bottom - top) / columns.sum())
    return Lattice(straight(*points), pitch, flowing, fitted=True, address=_address(job, levels, columns))


def _address(
    job: Job, levels: np.ndarray, columns: np.ndarray
) -> Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]:
    left, top, right, bottom = job.region.bounds

    def address(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        row = np.searchsorted(levels[1:-1], (points.imag - top) / (bottom - top))
        return row, ((points.real - left) / (right - left) * columns[row]).astype(np.int64).clip(0, columns[row] - 1)

    return address

"""Packing shapes onto sheets, on a fine grid: of the shapes that are waiting, the one that fits highest goes next."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from jigsawstudio.cam.beds import Size
from jigsawstudio.cam.transforms import QUARTER_TURNS, translation_matrices
from jigsawstudio.geometry.affine import apply
from jigsawstudio.geometry.cells import rasterize
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.progress import Progress

_CELLS_PER_PIECE = 96
_MOST_CELLS = 4e7
_MOST_COLUMNS = 30_000
_WAITING = 32
_LARGE = 2.0
"""A shape this many times the usual width, such as a frame, is placed before the others, which can fill it."""


class DoesNotFit(Exception):
    def __init__(self, shape: int) -> None:
        self.shape = shape


@dataclass(eq=False)
class _Option:
    """One way up of a shape. `runs` are its `cells`, as row, first column and last column; `y`, `x` its best place."""

    shape: int
    transform: np.ndarray
    cells: np.ndarray
    runs: np.ndarray
    rows: int
    columns: int
    y: int = 0
    x: int = 0


def pack(shapes: np.ndarray, gap: float, room: Size, rotate: bool, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The sheet and transform of each polygon: `gap` apart, and half that inside `room`, which may be endless."""
    boxes = shapely.bounds(shapes)
    sides = boxes[:, 2:] - boxes[:, :2] + gap
    widths = np.sqrt(sides.prod(axis=1))
    depth = min(room[1], 2 * (widths**2).sum() / room[0] + 2 * sides.max())
    cell = max(
        float(np.median(np.sqrt(shapely.area(shapes)))) / _CELLS_PER_PIECE,
        np.sqrt(room[0] * depth / _MOST_CELLS),
        room[0] / _MOST_COLUMNS,
    )
    large = widths > _LARGE * np.median(widths)
    coming = np.argsort(-widths * large, kind="stable").tolist()[::-1]
    look_back = int(np.median(widths) / cell / 2)

    sheets, transforms = np.empty(len(shapes), np.int64), np.empty((len(shapes), 2, 3))
    # For each cell, the nearest taken column at or before it in its row.
    taken = np.full((int(depth / cell), int(room[0] / cell)), -1, np.int16)
    waiting: list[_Option] = []
    sheet = front = placed = 0
    while placed < len(shapes):
        progress("Packing", placed / len(shapes))
        while coming and len(shapes) - len(coming) - placed < _WAITING:
            shape = coming.pop()
            options = _options(shape, shapes[shape], gap, cell, rotate)
            options = [o for o in options if o.rows <= len(taken) and o.columns <= taken.shape[1]]
            if not options:
                raise DoesNotFit(shape)
            for option in options:
                option.y = max(front - look_back, 0)
            waiting += options
        for option in waiting:
            option.y, option.x = _first_fit(taken, option.runs, option.rows, option.columns, option.y, option.x)
        fitting = [option for option in waiting if option.y + option.rows <= len(taken)]
        if fitting:
            best = min(fitting, key=lambda o: (not large[o.shape], o.y, o.x))
            _take(taken, best)
            sheets[best.shape], transforms[best.shape] = (
                sheet,
                translation_matrices(best.transform, (best.x * cell, best.y * cell)),
            )
            waiting = [option for option in waiting if option.shape != best.shape]
            front, placed = 0 if large[best.shape] else best.y, placed + 1
        elif (spare := int(min(room[1] / cell - len(taken), len(taken)))) > 0:
            taken = np.concatenate([taken, np.full_like(taken[:spare], -1)])
        else:
            sheet, front, taken[:] = sheet + 1, 0, -1
            for option in waiting:
                option.y = option.x = 0
    return sheets, transforms


def _options(shape: int, polygon: shapely.Polygon, gap: float, cell: float, rotate: bool) -> list[_Option]:
    """The cells whose centres lie in the shape, grown so far that two shapes too near each other must share one."""
    rough = cell / 8
    grown = shapely.buffer(
        polygon.simplify(rough, preserve_topology=False) or polygon, (gap / 2 + cell * 0.71 + rough) * 1.02, quad_segs=6
    )
    options = []
    for turn in QUARTER_TURNS[: 4 if rotate else 1]:
        turned = shapely.transform(grown, partial(apply, turn))
        corner, far = np.reshape(turned.bounds, (2, 2))
        columns, rows = np.ceil((far - corner) / cell).astype(int).tolist()
        cells = rasterize(Raster((*corner, *(corner + cell * np.array([columns, rows]))), (columns, rows)), turned)
        options.append(_Option(shape, translation_matrices(turn, -corner), cells, _runs(cells), rows, columns))
    return options


def _runs(cells: np.ndarray) -> np.ndarray:
    """The longest runs, which collide soonest, come first."""
    row, column = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
    runs = np.stack([row[::2], column[::2], column[1::2] - 1], axis=1)
    return runs[np.argsort(runs[:, 1] - runs[:, 2], kind="stable")]


def _take(taken: np.ndarray, option: _Option) -> None:
    columns = np.arange(option.x, option.x + option.columns, dtype=taken.dtype)
    block = np.maximum.accumulate(np.where(option.cells, columns, -1), axis=1)
    band = taken[option.y : option.y + option.rows, option.x :]
    for part, values in ((band[:, : option.columns], block), (band[:, option.columns :], block[:, -1:])):
        np.maximum(part, values, out=part)


@kernel
def _first_fit(taken: np.ndarray, runs: np.ndarray, rows: int, columns: int, y: int, x: int) -> tuple[int, int]:
    """The first free place from (y, x) on, in reading order; or the first row at which the shape is off the sheet."""
    while y + rows <= len(taken):
        run = 0
        while x + columns <= taken.shape[1]:
            if run == len(runs):
                return y, x
            blocker = taken[y + runs[run, 0], x + runs[run, 2]]
            if blocker >= x + runs[run, 1]:
                x, run = blocker - runs[run, 1] + 1, 0
            else:
                run += 1
        y, x = y + 1, 0
    return y, x

"""Packing shapes onto sheets: each is dropped onto those before it, wherever it comes to rest soonest."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view

from jigsawstudio.export.placing import QUARTER_TURNS, apply, shifted
from jigsawstudio.export.profiles import Size
from jigsawstudio.model.progress import Progress

_COLUMNS_PER_PIECE = 48
_MOST_COLUMNS = 20_000
_LOOK_AHEAD = 6
"""How many of the waiting shapes compete for each place."""
_VALLEY = 3
"""Places are sought within this many shapes' widths of the lowest ground."""


class DoesNotFit(Exception):
    def __init__(self, shape: int) -> None:
        self.shape = shape


@dataclass(frozen=True)
class _Silhouette:
    """A shape under `transform`, with its box at (0, 0): its least and greatest y in each column."""

    transform: np.ndarray
    near: np.ndarray
    far: np.ndarray
    height: float


def pack(shapes: np.ndarray, room: Size, rotate: bool, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The sheet and the transform of each polygon, so that none overlap and all lie within `room`."""
    cell = max(float(np.median(np.sqrt(shapely.area(shapes)))) / _COLUMNS_PER_PIECE, room[0] / _MOST_COLUMNS)
    columns = int(np.ceil(room[0] / cell))
    cell = room[0] / columns
    rims = shapely.segmentize(shapely.get_exterior_ring(shapes), cell)
    boxes = shapely.bounds(shapes)
    # Tall shapes go first, as small ones can fill in around them. Those of about one height keep their order.
    heights = boxes[:, 3] - boxes[:, 1]
    coming = np.argsort(-np.floor(np.log(heights / np.median(heights)) * 2 + 0.5), kind="stable").tolist()[::-1]

    sheets, transforms = np.empty(len(shapes), np.int64), np.empty((len(shapes), 2, 3))
    sheet, ground = 0, np.zeros(columns)
    waiting: dict[int, list[_Silhouette]] = {}
    while coming or waiting:
        if len(coming) % 50 == 0:
            progress("Packing", 1 - len(coming) / len(shapes))
        while coming and len(waiting) < _LOOK_AHEAD:
            shape = coming.pop()
            points = shapely.get_coordinates(rims[shape])
            turns = [_silhouette(points, turn, cell) for turn in QUARTER_TURNS[: 4 if rotate else 1]]
            waiting[shape] = [turn for turn in turns if len(turn.near) <= columns and turn.height <= room[1]]
            if not waiting[shape]:
                raise DoesNotFit(shape)
        rests = [(*_rest(ground, turn, room[1]), shape, turn) for shape, turns in waiting.items() for turn in turns]
        score, column, y, shape, turn = min(rests, key=lambda rest: rest[0])
        if score == np.inf:
            sheet, ground = sheet + 1, np.zeros(columns)
            continue
        ground[column : column + len(turn.far)] = y + turn.far
        sheets[shape], transforms[shape] = sheet, shifted(turn.transform, (column * cell, y))
        del waiting[shape]
    return sheets, transforms


def _silhouette(points: np.ndarray, turn: np.ndarray, cell: float) -> _Silhouette:
    """No side is longer than a column is wide, so each lies within the columns of its two ends."""
    turned = apply(turn, points)
    corner = turned.min(axis=0)
    x, y = (turned - corner).T
    column = (x / cell * (1 - 1e-12)).astype(np.int64)
    near, far = np.full(column.max() + 1, np.inf), np.zeros(column.max() + 1)
    for ends in (column[:-1], column[1:]):
        np.minimum.at(near, ends, np.minimum(y[:-1], y[1:]))
        np.maximum.at(far, ends, np.maximum(y[:-1], y[1:]))
    return _Silhouette(shifted(turn, -corner), near, far, float(y.max()))


def _rest(ground: np.ndarray, shape: _Silhouette, limit: float) -> tuple[float, int, float]:
    """The score, column and y of the best place. It is low, and wastes little room under the shape."""
    width = len(shape.near)
    under = sliding_window_view(ground, width)
    y = np.maximum((under - shape.near).max(axis=1), 0)
    level = np.cumsum(np.append(0, ground))
    waste = y + shape.near.mean() - (level[width:] - level[:-width]) / width
    score = np.where(y + shape.height <= limit, y + shape.near.mean() + waste, np.inf)
    column = int(score.argmin())
    return float(score[column]), column, float(y[column])

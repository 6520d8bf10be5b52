"""Nesting by bottom-left fill on a raster: of the shapes that are waiting, the one that fits highest goes next."""

import numpy as np
import shapely

from jigsawstudio.cam.nesting.footprints import FIRST, LAST, ROW, Footprints, Runs, find_footprints, place_on_grids
from jigsawstudio.cam.transforms import QUARTER_TURNS, Transforms, translation_matrices
from jigsawstudio.geometry.arrays import Floats, Geometries, IndexPairs, Indices, Mask
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.model.progress import Progress
from jigsawstudio.storage.beds import Size

Blockers = np.ndarray
"""The sheet's grid. For each cell: the last column of the nearest taken run that starts at or before it in its row."""
_FREE = -1

_CELLS_PER_PIECE = 96
"""Across a usual piece. Each cell costs about 1% of the material."""
_MOST_CELLS = 4e7
_MOST_COLUMNS = 30_000
"""A column number, and a row number within a footprint, must fit in 16 bits."""
_NONE = -1
_WAITING = 48
"""How many shapes compete for each place. More would fit a little better, and take longer."""
_ROW_STEP = 4
"""Places are sought in every fourth row. The shape that wins is then tried in the rows that were skipped."""
_LARGE = 2.0
"""A shape this many times the usual width, such as a frame, is placed before the others, which can fill it."""


class DoesNotFit(Exception):
    def __init__(self, shape: int) -> None:
        self.shape = shape


def pack(shapes: Geometries, gap: float, room: Size, rotate: bool, progress: Progress) -> tuple[Indices, Transforms]:
    """The sheet and transform of each polygon: `gap` apart, and half that inside `room`, whose height may be inf."""
    boxes = shapely.bounds(shapes)
    sides = boxes[:, 2:] - boxes[:, :2] + gap
    widths = np.sqrt(sides.prod(axis=1))
    cell, blockers = _make_grid(shapes, sides, room)
    is_large = widths > _LARGE * np.median(widths)
    queue = np.argsort(-widths * is_large, kind="stable")
    # A newcomer does not search the full rows far above the last shape placed.
    look_back = int(np.median(widths) / cell / 2)
    longest_run = int((sides.max() + 1) / cell) + 4  # generously, what a footprint adds to its shape

    # A candidate is a shape one way up. Those of the shape at place `i` in the queue are `candidates[i]`.
    turns = QUARTER_TURNS if rotate else QUARTER_TURNS[:1]
    onto_grids, sizes = place_on_grids(shapes[queue], turns, gap, cell)
    fits = np.asarray((sizes <= blockers.shape).all(axis=2))
    if not fits.any(axis=1).all():
        raise DoesNotFit(int(queue[fits.any(axis=1).argmin()]))
    footprints = find_footprints(shapes[queue], onto_grids, sizes, gap, cell, progress)
    candidates = np.arange(fits.size).reshape(fits.shape)
    can_wait = ~is_large[queue].repeat(len(turns))
    places = np.zeros((fits.size, 2), np.int64)  # the row and column that the search for each has got to

    sheets, chosen = np.empty((2, len(shapes)), np.int64)
    waiting = np.empty(0, np.int64)
    sheet = front = placed = admitted = 0
    while placed < len(shapes):
        progress("Packing", placed / len(shapes))
        while admitted < min(placed + _WAITING, len(shapes)):
            newcomers = candidates[admitted, fits[admitted]]
            places[newcomers, 0] = max(front - look_back, 0)
            waiting, admitted = np.concatenate([waiting, newcomers]), admitted + 1

        ranked = waiting[np.lexsort((places[waiting, 1], places[waiting, 0], can_wait[waiting]))]
        if (best := _place_best(blockers, footprints, ranked, can_wait, places, longest_run)) != _NONE:
            shape = queue[best // len(turns)]
            sheets[shape], chosen[shape] = sheet, best
            waiting = waiting[waiting // len(turns) != best // len(turns)]
            front = places[best, 0] if can_wait[best] else 0
            placed += 1
        elif (spare_rows := int(min(room[1] / cell - len(blockers), len(blockers)))) > 0:
            blockers = np.concatenate([blockers, np.full_like(blockers[:spare_rows], _FREE)])
        else:
            sheet, front = sheet + 1, 0
            blockers.fill(_FREE)
            places[waiting] = 0
    return sheets, translation_matrices(onto_grids.reshape(-1, 2, 3)[chosen], places[chosen, ::-1] * cell)


def _make_grid(shapes: Geometries, sides: Floats, room: Size) -> tuple[float, Blockers]:
    """The cell size in mm, and an empty grid that is no deeper than the shapes are likely to need."""
    depth = min(room[1], 2 * sides.prod(axis=1).sum() / room[0] + 2 * sides.max())
    cell = max(
        float(np.median(np.sqrt(shapely.area(shapes)))) / _CELLS_PER_PIECE,
        np.sqrt(room[0] * depth / _MOST_CELLS),
        max(room[0], sides.max()) / _MOST_COLUMNS,
    )
    return cell, np.full((int(depth / cell), int(room[0] / cell)), _FREE, np.int16)


@kernel
def _place_best(
    blockers: Blockers, footprints: Footprints, ranked: Indices, can_wait: Mask, places: IndexPairs, longest_run: int
) -> int:
    """Place the candidate with the highest free place, and return it; or _NONE if none has a place on this sheet."""
    best = _NONE
    for candidate in ranked:
        if best != _NONE and not _ranks_before(candidate, best, can_wait, places):
            break  # places only ever move down, so the rest cannot win
        has_place = _advance(blockers, footprints, candidate, places, _ROW_STEP)
        if has_place and (best == _NONE or _ranks_before(candidate, best, can_wait, places)):
            best = candidate
    if best != _NONE:
        places[best, 0], places[best, 1] = max(places[best, 0] - _ROW_STEP + 1, 0), 0
        _advance(blockers, footprints, best, places, 1)
        runs = footprints.runs[footprints.starts[best] : footprints.starts[best + 1]]
        _take_cells(blockers, runs, places[best, 0], places[best, 1], longest_run)
    return best


@kernel
def _ranks_before(one: int, other: int, can_wait: Mask, places: IndexPairs) -> bool:
    return (can_wait[one], places[one, 0], places[one, 1]) < (can_wait[other], places[other, 0], places[other, 1])


@kernel
def _advance(blockers: Blockers, footprints: Footprints, candidate: int, places: IndexPairs, row_step: int) -> bool:
    """Move the candidate on to its first free place. Returns whether the sheet has one."""
    runs = footprints.runs[footprints.starts[candidate] : footprints.starts[candidate + 1]]
    rows, columns, place = footprints.sizes[candidate, 0], footprints.sizes[candidate, 1], places[candidate]
    place[0], place[1] = _find_place(blockers, runs, rows, columns, place[0], place[1], row_step)
    return place[0] + rows <= len(blockers)


@kernel
def _find_place(
    blockers: Blockers, runs: Runs, rows: int, columns: int, row: int, column: int, row_step: int
) -> tuple[int, int]:
    """The first free place from (row, column) on, in reading order; or a row at which the shape is off the sheet."""
    last_row = len(blockers) - rows
    while row <= last_row:
        while column + columns <= blockers.shape[1]:
            for run in range(len(runs)):
                # Unsigned indices spare the test for counting from the end.
                blocker = blockers[np.uint64(row + runs[run, ROW]), np.uint64(column + runs[run, LAST])]
                if blocker >= column + runs[run, FIRST]:
                    column = blocker + 1 - runs[run, FIRST]
                    break
            else:
                return row, column
        row, column = max(min(row + row_step, last_row), row + 1), 0  # the last row is never skipped
    return row, column


@kernel
def _take_cells(blockers: Blockers, runs: Runs, row: int, column: int, longest_run: int) -> None:
    """Record a placed shape. No probe looks further back along a row than `longest_run`."""
    for run in range(len(runs)):
        first, last = column + runs[run, FIRST], np.int16(column + runs[run, LAST])
        cells = blockers[row + runs[run, ROW], first : last + longest_run]
        for index in range(len(cells)):
            cells[index] = max(cells[index], last)

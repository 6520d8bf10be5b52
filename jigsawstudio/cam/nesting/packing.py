"""Nesting by bottom-left fill on a raster: of the shapes that are waiting, the one that fits highest goes next."""

from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import shapely

from jigsawstudio.cam.nesting.footprints import FIRST, LAST, ROW, Footprint, Runs, find_footprint
from jigsawstudio.cam.transforms import QUARTER_TURNS, Transforms, translation_matrices
from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import Floats, Geometries, Indices
from jigsawstudio.geometry.chains import Polylines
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
"""A column number must fit in 16 bits."""
_WAITING = 48
"""How many shapes compete for each place. More would fit a little better, and take longer."""
_ROW_STEP = 4
"""Places are sought in every fourth row. The shape that wins is then tried in the rows that were skipped."""
_LARGE = 2.0
"""A shape this many times the usual width, such as a frame, is placed before the others, which can fill it."""


class DoesNotFit(Exception):
    def __init__(self, shape: int) -> None:
        self.shape = shape


@dataclass(eq=False)
class _Candidate:
    """A shape one way up. The search for its place has got as far as `row`, `column`."""

    shape: int
    can_wait: bool
    """False for a large shape."""
    footprint: Footprint
    row: int
    column: int = 0

    def advance(self, blockers: Blockers, row_step: int) -> bool:
        """Move on to the first free place. Returns whether the sheet has one."""
        footprint = self.footprint
        self.row, self.column = _find_place(
            blockers, footprint.runs, footprint.rows, footprint.columns, self.row, self.column, row_step
        )
        return self.row + footprint.rows <= len(blockers)


_rank_of = attrgetter("can_wait", "row", "column")


def pack(shapes: Geometries, gap: float, room: Size, rotate: bool, progress: Progress) -> tuple[Indices, Transforms]:
    """The sheet and transform of each polygon: `gap` apart, and half that inside `room`, whose height may be inf."""
    boxes = shapely.bounds(shapes)
    sides = boxes[:, 2:] - boxes[:, :2] + gap
    widths = np.sqrt(sides.prod(axis=1))
    cell, blockers = _make_grid(shapes, sides, room)
    is_large = widths > _LARGE * np.median(widths)
    queue = np.argsort(-widths * is_large, kind="stable").tolist()[::-1]
    # A newcomer does not search the full rows far above the last shape placed.
    look_back = int(np.median(widths) / cell / 2)

    sheets, transforms = np.empty(len(shapes), np.int64), np.empty((len(shapes), 2, 3))
    turns = QUARTER_TURNS if rotate else QUARTER_TURNS[:1]
    rings = _trace_rings(shapes)
    longest_run = int((sides.max() + 1) / cell) + 4  # generously, what a footprint adds to its shape
    waiting: list[_Candidate] = []
    sheet = front = placed = 0
    while placed < len(shapes):
        progress("Packing", placed / len(shapes))
        while queue and len(shapes) - len(queue) - placed < _WAITING:
            shape = queue.pop()
            footprints = (find_footprint(rings[shape], turn, gap, cell) for turn in turns)
            fitting = [f for f in footprints if f.rows <= len(blockers) and f.columns <= blockers.shape[1]]
            if not fitting:
                raise DoesNotFit(shape)
            waiting += [_Candidate(shape, not is_large[shape], f, max(front - look_back, 0)) for f in fitting]

        if best := _choose_best(waiting, blockers):
            _take_cells(blockers, best.footprint.runs, best.row, best.column, longest_run)
            sheets[best.shape] = sheet
            transforms[best.shape] = translation_matrices(
                best.footprint.transform, (best.column * cell, best.row * cell)
            )
            waiting = [candidate for candidate in waiting if candidate.shape != best.shape]
            front = best.row if best.can_wait else 0
            placed += 1
        elif (spare_rows := int(min(room[1] / cell - len(blockers), len(blockers)))) > 0:
            blockers = np.concatenate([blockers, np.full_like(blockers[:spare_rows], _FREE)])
        else:
            sheet, front = sheet + 1, 0
            blockers.fill(_FREE)
            for candidate in waiting:
                candidate.row = candidate.column = 0
    return sheets, transforms


def _make_grid(shapes: Geometries, sides: Floats, room: Size) -> tuple[float, Blockers]:
    """The cell size in mm, and an empty grid that is no deeper than the shapes are likely to need."""
    depth = min(room[1], 2 * sides.prod(axis=1).sum() / room[0] + 2 * sides.max())
    cell = max(
        float(np.median(np.sqrt(shapely.area(shapes)))) / _CELLS_PER_PIECE,
        np.sqrt(room[0] * depth / _MOST_CELLS),
        room[0] / _MOST_COLUMNS,
    )
    return cell, np.full((int(depth / cell), int(room[0] / cell)), _FREE, np.int16)


def _trace_rings(shapes: Geometries) -> list[Polylines]:
    """Each polygon's rings, with its inside on their left."""
    rings, shape_of_ring = shapely.get_rings(shapely.orient_polygons(shapes), return_index=True)
    points = shapely.get_coordinates(rings)
    ring_starts = ragged.starts_of(shapely.get_num_coordinates(rings))
    first_rings = ragged.starts_of(np.bincount(shape_of_ring))
    starts_by_shape = (ring_starts[first_rings[shape] : first_rings[shape + 1] + 1] for shape in range(len(shapes)))
    return [Polylines(points[starts[0] : starts[-1]], starts - starts[0]) for starts in starts_by_shape]


def _choose_best(waiting: list[_Candidate], blockers: Blockers) -> _Candidate | None:
    """The candidate with the highest free place, or None if none has a place on this sheet."""
    best = None
    for candidate in sorted(waiting, key=_rank_of):
        if best and _rank_of(candidate) >= _rank_of(best):
            break  # places only ever move down, so the rest cannot win
        if candidate.advance(blockers, _ROW_STEP) and (best is None or _rank_of(candidate) < _rank_of(best)):
            best = candidate
    if best:
        best.row, best.column = max(best.row - _ROW_STEP + 1, 0), 0
        best.advance(blockers, 1)
    return best


@kernel
def _find_place(
    blockers: Blockers, runs: Runs, rows: int, columns: int, row: int, column: int, row_step: int
) -> tuple[int, int]:
    """The first free place from (row, column) on, in reading order; or a row at which the shape is off the sheet."""
    last_row = len(blockers) - rows
    while row <= last_row:
        run = 0
        while column + columns <= blockers.shape[1]:
            if run == len(runs):
                return row, column
            blocker = blockers[row + runs[run, ROW], column + runs[run, LAST]]
            if blocker >= column + runs[run, FIRST]:
                column, run = blocker + 1 - runs[run, FIRST], 0
            else:
                run += 1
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

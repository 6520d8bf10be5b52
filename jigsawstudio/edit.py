"""Hand edits for programs. Each takes a puzzle and returns a new one that is checked, with what it touched pinned.

A piece is named by its number, counted from 1, as on the solution sheet and in `export(piece=...)`. A seam is named by
the two pieces that it parts. Lengths are in mm. An edit that would make lines cross raises `InputError`.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from jigsawstudio.editing import junctions, pieces, pins, points, tabs
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.pipeline import patches
from jigsawstudio.pipeline.checking import checked

__all__ = [
    "find_neighbours",
    "find_piece",
    "flip_tab",
    "merge_pieces",
    "move_junction",
    "pin_pieces",
    "pull_seam",
    "redo_pieces",
    "reroll_tab",
    "resize_tab",
    "slide_tab",
    "split_pieces",
    "swap_tab",
]

Point = tuple[float, float]


def find_piece(puzzle: Puzzle, where: Point | Fault) -> int | None:
    """The number of the piece at a point, or of the piece that has a fault. None if there is none."""
    cut = puzzle.cut
    index = int(cut.piece_index(where.piece)) if isinstance(where, Fault) else cut.piece_at(*where)
    return None if index == NOTHING else index + 1


def find_neighbours(puzzle: Puzzle, piece: int) -> list[int]:
    """The numbers of the pieces that share a seam with this one."""
    cut, own = puzzle.cut, _to_indices(puzzle, [piece])
    return (np.setdiff1d(cut.pieces_of(cut.seams_of(own)), own) + 1).tolist()


def merge_pieces(puzzle: Puzzle, *numbers: int) -> Puzzle:
    """Make one piece of two or more that touch."""
    return _finish(puzzle, pieces.merge_pieces(puzzle.cut, _find_seams(puzzle, numbers)))


def split_pieces(puzzle: Puzzle, line: Sequence[Point]) -> Puzzle:
    """Divide the pieces that a smooth line through these points runs right across. The new seams have no tabs."""
    if len(set(map(tuple, line))) < 2:
        raise InputError("a line needs two different points")
    return _finish(puzzle, pieces.split_pieces(puzzle.cut, pieces.stroke_curves(line, tremor=0)))


def pin_pieces(puzzle: Puzzle, *numbers: int, pinned: bool = True) -> Puzzle:
    """Keep the pieces' seams through every new variation, or let them go again."""
    return _finish(puzzle, pins.pin_pieces(puzzle.cut, _to_indices(puzzle, numbers), pinned))


def redo_pieces(puzzle: Puzzle, *numbers: int, seed: int) -> Puzzle:
    """Have the style make some pieces again from another seed. Pinned seams stay."""
    return replace(patches.redo_pieces(puzzle, _to_indices(puzzle, numbers), seed), source=puzzle.source)


def pull_seam(puzzle: Puzzle, at: Point, by: Point, reach: float = 10.0) -> Puzzle:
    """Drag the seam nearest to a point. The pull fades out over `reach` along the seam."""
    (seam,), (parameter,), _ = puzzle.cut.chains.nearest(np.array([at], float))
    return _finish(puzzle, points.pull_seam(puzzle.cut, int(seam), float(parameter), by, reach))


def move_junction(puzzle: Puzzle, at: Point, by: Point) -> Puzzle:
    """Move the junction nearest to a point. Its seams follow, and one on the outline slides along it."""
    junction = bezier.norms(puzzle.cut.junctions - at).argmin()
    return _finish(puzzle, junctions.move_junctions(puzzle.cut, [junction], by))


def flip_tab(puzzle: Puzzle, piece: int, other: int) -> Puzzle:
    """Turn the tab between two pieces the other way."""
    seam, context = _find_seam(puzzle, piece, other), tabs.tab_context(puzzle.design)
    return _finish(puzzle, tabs.flip_tab(puzzle.cut, seam, context))


def slide_tab(puzzle: Puzzle, piece: int, other: int, distance: float) -> Puzzle:
    """Slide the tab between two pieces along its seam: clockwise round the first piece, for a positive distance."""
    seam, context = _find_seam(puzzle, piece, other), tabs.tab_context(puzzle.design)
    runs_clockwise = puzzle.cut.sides[seam, 0] == piece - 1
    return _finish(puzzle, tabs.slide_tab(puzzle.cut, seam, distance if runs_clockwise else -distance, context))


def resize_tab(puzzle: Puzzle, piece: int, other: int, factor: float) -> Puzzle:
    """Scale the tab between two pieces, by a factor from 0.3 to 3."""
    seam, context = _find_seam(puzzle, piece, other), tabs.tab_context(puzzle.design)
    return _finish(puzzle, tabs.resize_tab(puzzle.cut, seam, factor, context))


def swap_tab(puzzle: Puzzle, piece: int, other: int, shape: str) -> Puzzle:
    """Give the seam between two pieces a tab of the named shape. An empty name makes it plain."""
    seam, context = _find_seam(puzzle, piece, other), tabs.tab_context(puzzle.design)
    return _finish(puzzle, tabs.swap_tab(puzzle.cut, seam, shape, context))


def reroll_tab(puzzle: Puzzle, piece: int, other: int) -> Puzzle:
    """Draw the tab between two pieces again, a little differently."""
    seam, context = _find_seam(puzzle, piece, other), tabs.tab_context(puzzle.design)
    return _finish(puzzle, tabs.reroll_tab(puzzle.cut, seam, context))


def _to_indices(puzzle: Puzzle, numbers: Sequence[int]) -> Indices:
    count = len(puzzle.cut.pieces)
    for number in numbers:
        if not 1 <= number <= count:
            raise InputError(f"there is no piece {number}: they are numbered from 1 to {count:,}")
    return np.array(numbers, np.int64) - 1


def _find_seams(puzzle: Puzzle, numbers: Sequence[int]) -> Indices:
    seams = pieces.seams_between(puzzle.cut, _to_indices(puzzle, numbers))
    if not len(seams):
        raise InputError(f"no seam that can be edited lies between the pieces {', '.join(map(str, numbers))}")
    return seams


def _find_seam(puzzle: Puzzle, piece: int, other: int) -> int:
    """The longest, where two pieces meet more than once."""
    seams = _find_seams(puzzle, (piece, other))
    return int(seams[puzzle.cut.chains.lengths[seams].argmax()])


def _finish(puzzle: Puzzle, cut: Cut) -> Puzzle:
    return replace(checked(puzzle.design, cut, puzzle.resolved), source=puzzle.source)

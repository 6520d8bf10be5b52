"""What dragging each kind of target does to the cut."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jigsawstudio.editing.junctions import move_junctions
from jigsawstudio.editing.points import anchor_of, move_anchors, move_point, pull_seam
from jigsawstudio.editing.tab_finding import find_tab
from jigsawstudio.editing.tabs import resize_tab, slide_tab, tab_context
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.gui.features.edit.selection import Selection
from jigsawstudio.gui.features.edit.targets import Target, TargetKind
from jigsawstudio.gui.widgets.wording import name_some
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.puzzle import Puzzle

_MOST_MOVED = 250
"""A selection of more seams than this stays put: dragging on it draws a marquee, and the arrows pan."""


@dataclass(frozen=True, eq=False)
class Move:
    """`edit(cut, seams, offset)` is given a patch of the cut and the indices of `seams` in it."""

    name: str
    seams: np.ndarray
    edit: Callable[[Cut, np.ndarray, Points], Cut]


def move_of_selection(cut: Cut, selection: Selection, keep_smooth: bool = True) -> Move | None:
    """What the arrow keys do, and a drag on anything that is selected."""
    points, seams = selection.points, selection.lines
    if len(points) == 1:
        on_seam = 0 < points[0] < 3 * len(cut.chains[seams[0]])
        name = "handle" if anchor_of(points[0]) != points[0] else "point" if on_seam else "junction"
        return Move(f"Move {name}", seams, lambda cut, on, by: move_point(cut, on[0], points[0], by, keep_smooth))
    if points:
        return Move("Move points", seams, lambda cut, on, by: move_anchors(cut, on[0], points, by))
    if not 0 < len(seams) <= _MOST_MOVED or (cut.piece_kinds[selection.pieces] != PieceKind.PIECE).any():
        return None
    name = name_some("piece", selection.pieces) if len(selection.pieces) else name_some("seam", seams)
    return Move(f"Move {name}", seams, lambda cut, on, by: move_junctions(cut, cut.ends[on], by))


def move_of_seam(puzzle: Puzzle, target: Target, reach: float) -> Move:
    """A drag on the curve itself, or on one of its tab's grips."""
    seams, tab = np.array([target.index]), find_tab(puzzle.cut, target.index)
    if target.kind is TargetKind.SEAM or tab is None:
        return Move("Pull seam", seams, lambda cut, on, by: pull_seam(cut, on[0], target.place, by, reach))
    context, along, rise = tab_context(puzzle.design), tab.along, tab.tip - tab.foot
    if target.kind is TargetKind.TAB_SLIDE:
        return Move("Slide tab", seams, lambda cut, on, by: slide_tab(cut, on[0], float(by @ along), context))
    return Move(
        "Resize tab", seams, lambda cut, on, by: resize_tab(cut, on[0], float(1 + by @ rise / (rise @ rise)), context)
    )

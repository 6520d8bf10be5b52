"""The tool that moves the outline's own points."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from jigsawstudio.geometry import anchors, bezier
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.gui.canvas.tool import Pointer
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.pen.point_tool import Changes, PointTool
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress
from jigsawstudio.pipeline.outline_points import OutlineLoops, find_outline_loops, redraw_outline

_SAME_POINT = 0.01
"""In mm."""


class OutlineTool(PointTool):
    """Its loops are those of the puzzle on screen. They are found on a worker, since a file may have to be read."""

    name, title, icon, shortcut = "outline-points", "Outline points", "outline-points", "O"
    hint = "Drag a point of the outline, or its handles. Drag the outline between points to add one."
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, document: Document, canvas: Canvas, tasks: Tasks, notifier: Notifier) -> None:
        super().__init__(document, canvas)
        self._notifier, self._queue = notifier, tasks.new_queue()
        self.chains, self.chosen = NO_CHAINS, ()
        self._found: tuple[Design, OutlineLoops] | None = None
        document.changed.connect(self._look_around)

    def activate(self) -> None:
        self.chains, self.chosen, self._found = NO_CHAINS, (), None
        self._look_around()

    def press(self, pointer: Pointer) -> bool:
        if not self._found or self._document.pending:
            return False
        if self._take_grip(pointer):
            return True
        self._anchor, found = None, self._find_chain(pointer)
        if found:
            self._choose(found[0])
            if not self._take_grip(pointer):
                chain, self._anchor = anchors.insert_anchor(self.chains[found[0]], found[1])
                self._add_anchor(found[0], chain)
                self._take_anchor(pointer, chain, self._anchor)
        self.redraw()
        return found is not None

    def _choose(self, index: int) -> None:
        self.chosen = (index,)

    def _add_anchor(self, index: int, chain: Curves) -> None:
        """The outline is the same until the point moves, so this is no undo step."""
        self.chains = self.chains.replace_chains({index: chain})

    def _commit(self, step: str, changes: Changes, gesture: object = None) -> None:
        if not self._found:
            return
        (design, old), loops = self._found, self.chains.replace_chains(changes)
        try:
            redrawn = redraw_outline(design, old, loops)
        except InputError as error:
            self._notifier.complain(error)
            return
        self._document.change_design(f"{step} of the outline", redrawn, gesture)
        if self._document.pending:
            self.chains = loops

    def _look_around(self) -> None:
        design = self._document.puzzle.design
        if self._canvas.tool is self and self._document.style is not None:
            self._found = self._drag = None
            self._queue.submit(partial(_survey, design), self._take_survey, self._notifier.complain)

    def _take_survey(self, found: tuple[Design, OutlineLoops]) -> None:
        """The chosen point stays chosen, although the loops have shifted and may start elsewhere."""
        loops, anchor = found[1].loops, self.anchor
        place = None if anchor is None else self.chains[self.chosen[0]][anchor, 0] - _find_corner(self.chains)
        self._found, self.chains, self._anchor = found, loops, None
        self._choose(int(loops.swept_areas.argmax()))
        if place is not None:
            distances = bezier.norms(loops.curves[:, 0] - _find_corner(loops) - place)
            if distances.min() < _SAME_POINT:
                self._choose(int(np.searchsorted(loops.starts, distances.argmin(), side="right")) - 1)
                self._anchor = int(distances.argmin() - loops.starts[self.chosen[0]])
        self.redraw()


def _survey(design: Design, progress: Progress) -> tuple[Design, OutlineLoops]:
    return design, find_outline_loops(design)


def _find_corner(loops: Chains) -> tuple[float, float]:
    return bezier.bounds(loops.curves)[:2]

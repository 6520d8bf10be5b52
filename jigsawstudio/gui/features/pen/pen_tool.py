"""The pen: drawing lines point by point, and choosing, moving and reshaping those that are there."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from jigsawstudio.geometry import anchors, bezier
from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.annotation import Mark, MarkShape, StyledPath, cased_line
from jigsawstudio.gui.canvas.tool import Pointer
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import Cause, PuzzleChange
from jigsawstudio.gui.features.pen.lines import OwnLines
from jigsawstudio.gui.features.pen.point_tool import Changes, Drag, PointTool, draw_handles
from jigsawstudio.gui.widgets.keys import ARROWS, DELETE, ENTER
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.model.lines import Line, points_of

_LEAST_SCALE = 0.05


class _Draft:
    """A line that is being drawn. `pulls` are the offsets of the handles, and a loop's last place is its first."""

    def __init__(self) -> None:
        self.places: list[Points] = []
        self.pulls: list[Points] = []
        self.is_closed = False

    def can_close(self, pointer: Pointer) -> bool:
        """Two corners would enclose nothing."""
        encloses = len(self.places) > 2 or (len(self.places) == 2 and np.any(self.pulls))
        return bool(encloses and bezier.norms(pointer.point - self.places[0]) <= pointer.reach)

    def add(self, pointer: Pointer) -> None:
        self.is_closed = self.can_close(pointer)
        self.places.append(self.places[0] if self.is_closed else pointer.point)
        self.pulls.append(self.pulls[0] if self.is_closed else np.zeros(2))

    def pull(self, pointer: Pointer) -> None:
        offset = pointer.point - self.places[-1]
        if bezier.norms(offset) > pointer.reach:
            for index in (0, -1) if self.is_closed else (-1,):
                self.pulls[index] = offset

    def take_back(self) -> None:
        del self.places[-1:], self.pulls[-1:]
        self.is_closed = False

    def draw(self, *onward: Points) -> Curves:
        """The chain so far, led on through more corners."""
        pulls = [*self.pulls, *np.zeros((len(onward), 2))]
        return anchors.draw_through(np.array([*self.places, *onward]), np.array(pulls))


class PenTool(PointTool):
    name, title, icon, shortcut = "pen", "Pen", "pen", "D"
    hint = (
        "Click for a corner, drag for a curve. Click the first point to close a loop, or press Enter to end the line."
    )
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, document: Document, canvas: Canvas, lines: OwnLines) -> None:
        super().__init__(document, canvas)
        self._lines = lines
        self._draft = _Draft()
        self._pointer: Pointer | None = None
        self.chains, self.chosen = lines.chains, lines.chosen
        lines.changed.connect(self._follow)
        lines.added.connect(lambda: canvas.set_tool(self))
        document.changed.connect(self._drop_draft_of_another_puzzle)

    def deactivate(self) -> None:
        self._finish()
        self._lines.choose()

    def hover(self, pointer: Pointer) -> None:
        if not self._draft.places:
            super().hover(pointer)
            return
        self._pointer = pointer
        self._canvas.viewport().setCursor(self.cursor)
        self.redraw()

    def leave(self) -> None:
        self._pointer = None
        self.redraw()

    def press(self, pointer: Pointer) -> bool:
        draft, self._pointer = self._draft, None
        if draft.places and bezier.norms(pointer.point - draft.places[-1]) <= pointer.reach / 2:
            self._finish()
            return True
        if not (draft.places or pointer.control) and self._take_line(pointer):
            return True
        draft.add(pointer)
        self._lines.choose()
        return True

    def drag(self, pointer: Pointer) -> None:
        if self._draft.places:
            self._draft.pull(pointer)
            self.redraw()
        super().drag(pointer)

    def release(self, pointer: Pointer) -> None:
        super().release(pointer)
        if self._draft.is_closed:
            self._finish()

    def abort(self) -> None:
        self._draft.take_back()
        super().abort()

    def double_click(self, pointer: Pointer) -> None:
        if self._draft.places:
            self._finish()
        else:
            super().double_click(pointer)

    def key(self, event: QKeyEvent) -> bool:
        key = Qt.Key(event.key())
        if self._canvas.dragging:
            return True
        if self._draft.places:
            return self._key_while_drawing(key)
        if super().key(event):
            return True
        if key in ENTER and len(self.chains):
            self._choose((self.chosen[-1] + 1) % len(self.chains) if self.chosen else 0)
        elif self.chosen and key in ARROWS:
            self._commit("Move line", self._shift_chosen(self._find_nudge(event)), self._keying)
        elif self.chosen and key in DELETE:
            self._lines.delete_chosen()
        elif self.chosen and key == Qt.Key.Key_Escape:
            self._lines.choose()
        else:
            return False
        return True

    def context_menu(self, menu: QMenu, pointer: Pointer) -> None:
        self._finish()
        if found := self._find_chain(pointer):
            if found[0] not in self.chosen:
                self._choose(found[0])
            menu.addAction("Add a point").triggered.connect(lambda: self.double_click(pointer))
            menu.addAction("Delete").triggered.connect(self._lines.delete_chosen)

    def _key_while_drawing(self, key: Qt.Key) -> bool:
        if key in ENTER:
            self._finish()
        elif key in DELETE:
            self._draft.take_back()
        elif key == Qt.Key.Key_Escape:
            self._draft = _Draft()
        else:
            return False
        self.redraw()
        return True

    def _finish(self) -> None:
        draft, self._draft = self._draft, _Draft()
        if len(draft.places) > 1:
            self._lines.add("Draw loop" if draft.is_closed else "Draw line", [Line(points=points_of(draft.draw()))])
        self.redraw()

    def _take_line(self, pointer: Pointer) -> bool:
        """Choose what is under the pointer, and begin to drag it. Shift adds to the choice, or on a point, scales."""
        found = self._find_chain(pointer)
        if pointer.shift and self._find_grip(pointer):
            self._drag = Drag("Resize line", pointer, lambda _, now: self._scale_chosen(pointer.point, now.point))
        elif self._take_grip(pointer):
            pass
        elif not found:
            return False
        elif pointer.shift:
            self._lines.choose(*sorted({*self.chosen} ^ {found[0]}))
        else:
            self._anchor = None
            if found[0] not in self.chosen:
                self._choose(found[0])
            if not self._take_grip(pointer):
                self._drag = Drag("Move line", pointer, lambda shift, _: self._shift_chosen(shift))
        self.redraw()
        return True

    def _shift_chosen(self, shift: Points) -> Changes:
        return {index: self.chains[index] + shift for index in self.chosen}

    def _scale_chosen(self, start: Points, end: Points) -> Changes:
        """About the middle, by as much as takes `start` as far from it as `end` is."""
        middle = np.reshape(bezier.bounds(self.chains.take(list(self.chosen)).curves), (2, 2)).mean(axis=0)
        scale = max(math.dist(end, middle) / max(math.dist(start, middle), 1.0), _LEAST_SCALE)
        return {index: middle + scale * (self.chains[index] - middle) for index in self.chosen}

    def _choose(self, index: int) -> None:
        self._lines.choose(index)

    def _commit(self, step: str, changes: Changes, gesture: object = None) -> None:
        self._lines.reshape(step, changes, gesture)

    def _follow(self) -> None:
        if self.chosen != self._lines.chosen:
            self._anchor = None
        if self.chains is not self._lines.chains:
            self._drag = None
        self.chains, self.chosen = self._lines.chains, self._lines.chosen
        self.redraw()

    def _drop_draft_of_another_puzzle(self, change: PuzzleChange) -> None:
        if change.cause is Cause.OPEN:
            self._draft = _Draft()

    def _build_overlay(self) -> tuple[list[StyledPath], list[Mark]]:
        (strokes, marks), draft, pointer = super()._build_overlay(), self._draft, self._pointer
        if not draft.places:
            return strokes, marks
        closes = bool(pointer and draft.can_close(pointer))
        chain = draft.draw(draft.places[0] if closes else pointer.point) if pointer else draft.draw()
        if len(chain):
            strokes += cased_line(Chains.of([chain]), 2.4)
        if (pull := draft.pulls[-1]).any():
            arms, marks = draw_handles(draft.places[-1], [draft.places[-1] - pull, draft.places[-1] + pull])
            strokes += arms
        marks += [Mark(tuple(place), MarkShape.SQUARE, 4, colors().accent) for place in draft.places]
        return strokes, marks + [Mark(tuple(draft.places[0]), MarkShape.DOT, 7, colors().accent, True)] * closes

"""Moving and resizing engravings on the canvas."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainterPath, QTransform
from PySide6.QtWidgets import QMenu

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.gui.canvas.annotation import Annotation, Mark, MarkShape, StyledPath
from jigsawstudio.gui.canvas.paths import pen, polyline_path
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.features.engraving.choice import EngravingChoice
from jigsawstudio.gui.features.engraving.overlay import EngravingOverlay, Shown
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.keys import ARROWS, DELETE, with_shift
from jigsawstudio.gui.widgets.theme import colors

_PADDING = 7
"""In pixels, between the artwork and its box."""
_LEAST_HEIGHT = 1.0


@dataclass(frozen=True)
class _Drag:
    shown: Shown
    start: Pointer
    resizes: bool

    def follow(self, now: Pointer) -> tuple[Points, float]:
        """The centre and the height. With Shift, a move keeps to one axis."""
        centre, height = self.shown.centre, self.shown.height
        if self.resizes:
            factor = float(bezier.norms(now.point - centre) / bezier.norms(self.start.point - centre))
            return centre, max(height * factor, _LEAST_HEIGHT)
        shift = now.point - self.start.point
        if now.shift:
            shift[np.abs(shift).argmin()] = 0
        return centre + shift, height


class EngravingTool(Tool):
    name, title, icon, shortcut = "engraving", "Engraving", "engrave", "E"
    hint = "Drag an engraving to move it, or a corner to resize it. Blue ones are on the back."
    has_button = False
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(
        self, canvas: Canvas, workspace: Workspace, choice: EngravingChoice, overlay: EngravingOverlay
    ) -> None:
        super().__init__(choice)
        self._canvas, self._workspace, self._choice, self._overlay = canvas, workspace, choice, overlay
        self._drag: _Drag | None = None
        self._keying = object()
        self._box = canvas.add(Annotation(), CanvasLayer.TOOL)
        for signal in (choice.changed, overlay.changed, canvas.view_changed, canvas.restyled, canvas.tool_changed):
            signal.connect(self._redraw)

    @property
    def _movable(self) -> Shown | None:
        """The chosen engraving, unless it is a list, whose names keep to their pieces."""
        engraving = self._choice.engraving
        if self._canvas.tool is not self or not engraving or engraving.on == "each":
            return None
        return next((shown for shown in self._overlay.placed.shown if shown.source == self._choice.index), None)

    def activate(self) -> None:
        self._workspace.open_section("engraving")

    def hover(self, pointer: Pointer) -> None:
        shapes, under = Qt.CursorShape, self._overlay.find_at(pointer.point, pointer.reach)
        idle = shapes.PointingHandCursor if under else self.cursor
        over_body = shapes.SizeAllCursor if under and under is self._movable else idle
        self._canvas.viewport().setCursor(shapes.SizeFDiagCursor if self._is_on_corner(pointer) else over_body)

    def press(self, pointer: Pointer) -> bool:
        self._keying, resizes = object(), self._is_on_corner(pointer)
        if not (resizes or self._choose_at(pointer)):
            return False
        self._drag = _Drag(shown, pointer, resizes) if (shown := self._movable) else None
        return self._drag is not None

    def drag(self, pointer: Pointer) -> None:
        if drag := self._drag:
            centre, height = drag.follow(pointer)
            factor = height / drag.shown.height
            move = QTransform(factor, 0, 0, factor, *(centre - factor * drag.shown.centre).tolist())
            corners = centre + factor * (self._corners(drag.shown) - drag.shown.centre)
            self._draw(corners, move.map(drag.shown.path))

    def release(self, pointer: Pointer) -> None:
        drag, self._drag = self._drag, None
        if drag and bezier.norms(pointer.point - drag.start.point) > pointer.reach / 4:
            centre, height = drag.follow(pointer)
            if drag.resizes:
                self._choice.change("Resize engraving", centre=_rounded(centre), height=round(height, 1))
            else:
                self._choice.change("Move engraving", centre=_rounded(centre))
        self._redraw()

    def abort(self) -> None:
        self._drag = None
        self._redraw()

    def key(self, event: QKeyEvent) -> bool:
        key, shown, engraving = Qt.Key(event.key()), self._movable, self._choice.engraving
        if self._drag:
            return True
        if engraving and key in DELETE:
            self._choice.remove()
        elif engraving and shown and key in ARROWS:
            centre = np.add(engraving.centre or shown.centre, np.multiply(ARROWS[key], 5 if with_shift(event) else 1))
            self._choice.change("Move engraving", self._keying, centre=_rounded(centre))
        else:
            return False
        return True

    def context_menu(self, menu: QMenu, pointer: Pointer) -> None:
        if self._choose_at(pointer) and (engraving := self._choice.engraving):
            if engraving.centre:
                step = "Place automatically"
                menu.addAction(step).triggered.connect(lambda: self._choice.change(step, centre=None))
            menu.addAction("Remove engraving").triggered.connect(self._choice.remove)

    def _choose_at(self, pointer: Pointer) -> bool:
        if under := self._overlay.find_at(pointer.point, pointer.reach):
            self._choice.choose(under.source)
            self._workspace.open_section("engraving")
        return under is not None

    def _corners(self, shown: Shown) -> Points:
        padding = _PADDING * self._canvas.mm_per_pixel
        left, top, right, bottom = np.add(shown.bounds, (-padding, -padding, padding, padding))
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def _is_on_corner(self, pointer: Pointer) -> bool:
        shown = self._movable
        return shown is not None and bool(bezier.norms(self._corners(shown) - pointer.point).min() <= pointer.reach)

    def _redraw(self) -> None:
        if self._drag:
            return
        if shown := self._movable:
            self._draw(self._corners(shown), QPainterPath())
        else:
            self._box.clear()

    def _draw(self, corners: Points, artwork: QPainterPath) -> None:
        accent = colors().accent
        strokes = [StyledPath(path, pen(accent)) for path in (polyline_path([*corners, corners[0]]), artwork)]
        knobs = [Mark(tuple(corner), MarkShape.SQUARE, 3.5, accent) for corner in corners]
        self._box.draw(self._canvas.mm_per_pixel, strokes, knobs)


def _rounded(point: Points) -> tuple[float, ...]:
    return tuple(point.round(2).tolist())

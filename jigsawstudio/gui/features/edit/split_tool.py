"""The tool that splits pieces along a drawn line."""

import numpy as np
from PySide6.QtCore import Qt

from jigsawstudio.editing.pieces import split_pieces, stroke_curves
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.annotation import Annotation, Mark, MarkShape, StyledPath
from jigsawstudio.gui.canvas.paths import path_of, pen
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.edit.reshaping import rebuild
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.widgets.theme import colors


class SplitTool(Tool):
    name = "split"
    title = "Split a piece"
    icon = "split"
    shortcut = "K"
    hint = "Draw a line right across a piece to split it. Hold Shift for a straight line."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, document: Document, canvas: Canvas, notifier: Notifier) -> None:
        super().__init__(document)
        self._document, self._canvas, self._notifier = document, canvas, notifier
        self._annotation = self._canvas.add(Annotation(), CanvasLayer.TOOL)
        self._points: list[tuple[float, float]] = []

    def press(self, pointer: Pointer) -> bool:
        self._points = [(pointer.x, pointer.y)]
        return self._canvas.shows(CanvasLayer.CUT) and self._document.editable

    def drag(self, pointer: Pointer) -> None:
        self._points.append((pointer.x, pointer.y))
        line, accent = self._line(pointer), colors().accent
        ends = [Mark(tuple(end), MarkShape.DOT, 3.5, accent) for end in (line[0, 0], line[-1, 3])]
        self._annotation.draw(self._canvas.mm_per_pixel, [StyledPath(path_of(Chains.of([line])), pen(accent, 2))], ends)

    def release(self, pointer: Pointer) -> None:
        self._points.append((pointer.x, pointer.y))
        line = self._line(pointer)
        self.abort()
        if np.ptp(line, axis=(0, 1)).max() > pointer.reach / 2:
            self._notifier.attempt(
                rebuild, self._document, "Split piece", lambda cut: split_pieces(cut, line, pointer.reach)
            )

    def abort(self) -> None:
        self._points = []
        self._annotation.clear()

    def _line(self, pointer: Pointer) -> Curves:
        return stroke_curves([self._points[0], self._points[-1]] if pointer.shift else self._points, pointer.reach / 4)

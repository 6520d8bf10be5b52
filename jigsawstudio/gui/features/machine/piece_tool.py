"""Click a piece to cut it again."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from jigsawstudio.gui.canvas.paths import pen, pieces_path
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.widgets.theme import colors, tinted
from jigsawstudio.model.seams import NOTHING


class PieceTool(Tool):
    name = "export-piece"
    title = "Export one piece"
    icon = "piece-export"
    shortcut = ""
    hint = "Click the piece to cut again, to replace a lost one."
    has_button = False
    cursor = Qt.CursorShape.PointingHandCursor

    def __init__(self, document: Document, canvas: Canvas, export: Callable[[int], None]) -> None:
        super().__init__(document)
        self._document, self._canvas = document, canvas
        self._export = export
        self._pressed = NOTHING
        self.highlight = self._canvas.add(QGraphicsPathItem(), CanvasLayer.TOOL)

    def deactivate(self) -> None:
        self.leave()

    def leave(self) -> None:
        self.highlight.setPath(QPainterPath())

    def hover(self, pointer: Pointer) -> None:
        piece = self._under(pointer)
        self.highlight.setBrush(tinted(colors().accent, 0.25))
        self.highlight.setPen(pen(colors().accent, 2))
        self.highlight.setPath(QPainterPath() if piece == NOTHING else pieces_path(self._document.puzzle.cut, [piece]))

    def press(self, pointer: Pointer) -> bool:
        self._pressed = self._under(pointer)
        return self._pressed != NOTHING

    def release(self, pointer: Pointer) -> None:
        if self._under(pointer) == self._pressed:
            self._canvas.set_tool(None)
            self._export(self._pressed + 1)

    def _under(self, pointer: Pointer) -> int:
        return self._document.puzzle.cut.piece_at(pointer.x, pointer.y)

"""Click a piece to cut it again."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from jigsawstudio.gui.canvas.paths import pen, pieces_path
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Layer
from jigsawstudio.gui.theme import colors
from jigsawstudio.gui.window import MainWindow
from jigsawstudio.model.seams import NOTHING


class OneJobTool(Tool):
    """A tool that Escape leaves."""

    def key(self, event: QKeyEvent) -> bool:
        leaving = event.key() == Qt.Key.Key_Escape
        if leaving:
            self.canvas.set_tool(None)
        return leaving


class PieceTool(OneJobTool):
    name = "export-piece"
    title = "Export one piece"
    icon = "piece-export"
    shortcut = ""
    hint = "Click the piece to cut again, to replace a lost one."
    cursor = Qt.CursorShape.PointingHandCursor

    def __init__(self, window: MainWindow, export: Callable[[int], None]) -> None:
        super().__init__(window)
        self._export = export
        self._pressed = NOTHING
        self.highlight = self.canvas.add(QGraphicsPathItem(), Layer.TOOL)

    def deactivate(self) -> None:
        self.leave()

    def leave(self) -> None:
        self.highlight.setPath(QPainterPath())

    def hover(self, pointer: Pointer) -> None:
        piece = self._under(pointer)
        wash = QColor(colors().accent)
        wash.setAlphaF(0.25)
        self.highlight.setBrush(wash)
        self.highlight.setPen(pen(colors().accent, 2))
        self.highlight.setPath(QPainterPath() if piece == NOTHING else pieces_path(self.document.puzzle.cut, [piece]))

    def press(self, pointer: Pointer) -> bool:
        self._pressed = self._under(pointer)
        return self._pressed != NOTHING

    def release(self, pointer: Pointer) -> None:
        if self._under(pointer) == self._pressed:
            self.canvas.set_tool(None)
            self._export(self._pressed + 1)

    def _under(self, pointer: Pointer) -> int:
        return self.document.puzzle.cut.piece_at(pointer.x, pointer.y)

"""The middle of the window: the canvas, with tools above it and bars below."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from jigsawstudio.gui.canvas.rulers import with_rulers
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.shell.preferences import Preferences


class Stage(QWidget):
    def __init__(self, canvas: Canvas, preferences: Preferences) -> None:
        super().__init__()
        above = QFrame()
        above.setObjectName("above")
        self.tools, self.view_controls = QHBoxLayout(), QHBoxLayout()
        line = QHBoxLayout(above)
        line.setContentsMargins(6, 3, 6, 4)
        line.setSpacing(2)
        line.addLayout(self.tools)
        line.addStretch(1)
        line.addLayout(self.view_controls)
        self._stack = QVBoxLayout(self)
        self._stack.setContentsMargins(0, 0, 0, 0)
        self._stack.setSpacing(0)
        self._stack.addWidget(above)
        self._stack.addWidget(with_rulers(canvas, preferences), 1)

    def add_bar(self, bar: QWidget) -> None:
        bar.setObjectName("below")
        bar.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if layout := bar.layout():
            layout.setContentsMargins(10, 6, 10, 5)
        self._stack.addWidget(bar)

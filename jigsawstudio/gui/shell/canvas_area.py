"""The middle of the window: the canvas with its rulers, the tools above it and the bars along its bottom."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QSizePolicy, QToolBar, QWidget

from jigsawstudio.gui.canvas.rulers import CanvasRuler
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.controls import ICON_SIZE, stack


class CanvasArea(QWidget):
    def __init__(self, canvas: Canvas, units: Units) -> None:
        super().__init__()
        self._tools = QToolBar()  # it folds away the buttons that a narrow window has no room for
        self._tools.setObjectName("tools")
        self._tools.setIconSize(ICON_SIZE)
        self.view_controls = QHBoxLayout()
        above = QFrame()
        above.setObjectName("above")
        line = QHBoxLayout(above)
        line.setContentsMargins(6, 3, 6, 4)
        line.setSpacing(2)
        line.addWidget(self._tools, 1)
        line.addLayout(self.view_controls)

        # Bars lie over the canvas, so that it keeps its size and its view when one comes or goes.
        bars = QWidget()
        bars.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._bars = stack(bars, spacing=0)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(above, 0, 0, 1, 2)
        grid.addWidget(CanvasRuler(canvas, units, upright=False), 1, 1)
        grid.addWidget(CanvasRuler(canvas, units, upright=True), 2, 0)
        grid.addWidget(canvas, 2, 1)
        grid.addWidget(bars, 2, 0, 1, 2, Qt.AlignmentFlag.AlignBottom)
        grid.setRowStretch(2, 1)

    def add_tool(self, action: QAction, first: bool) -> None:
        if first and self._tools.actions():
            self._tools.insertAction(self._tools.actions()[0], action)
        else:
            self._tools.addAction(action)
        self._tools.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_tool(self, action: QAction, is_shown: bool) -> None:
        if is_shown:
            self.add_tool(action, first=False)
        else:
            self._tools.removeAction(action)

    def add_bar(self, bar: QWidget) -> None:
        bar.setObjectName("below")
        bar.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if layout := bar.layout():
            layout.setContentsMargins(10, 6, 10, 5)
        self._bars.addWidget(bar)

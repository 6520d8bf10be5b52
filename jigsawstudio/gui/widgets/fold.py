"""Rows that stay out of sight until they are asked for."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from jigsawstudio.gui.widgets.controls import ICON_SIZE, row, stack
from jigsawstudio.gui.widgets.icons import icon


class Fold(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.button = QToolButton()
        self.button.setObjectName("fold")
        self.button.setText(title)
        self.button.setToolTip("Settings that most puzzles do not need")
        self.button.setCheckable(True)
        self.button.setIconSize(ICON_SIZE * 0.7)
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.toggled.connect(self._set_open)
        self._body = QWidget()
        self.rows = stack(self._body, spacing=5)
        stack(self, row(self.button, None), self._body, spacing=3)
        self._set_open(False)

    def _set_open(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        self.button.setIcon(icon("chevron-down" if is_open else "chevron-right", "muted"))

"""The panel on the right: the figures, and the verdict of the checks."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from jigsawstudio.gui.features.report.faults import FaultsPanel
from jigsawstudio.gui.features.report.summary import Figures
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import label

_WIDTH = 248


class Report(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.setMinimumWidth(_WIDTH)
        rule = QFrame()
        rule.setObjectName("rule")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 11, 14, 10)
        layout.setSpacing(12)
        for widget in (label("Figures", "title"), Figures(window), rule):
            layout.addWidget(widget)
        layout.addWidget(FaultsPanel(window), 1)

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 400)


def install(window: MainWindow) -> None:
    window.add_panel("Figures and faults", Report(window), Qt.DockWidgetArea.RightDockWidgetArea)

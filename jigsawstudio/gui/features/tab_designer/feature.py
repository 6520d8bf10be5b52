"""Adds the tab designer to the window."""

from PySide6.QtWidgets import QDockWidget, QScrollArea

from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.window import MainWindow


def install(window: MainWindow) -> None:
    frame = QScrollArea()
    frame.setWidgetResizable(True)
    frame.setMinimumWidth(340)
    dock = window.add_dock("Tab designer", frame)
    dock.visibilityChanged.connect(lambda visible: _fill(window, frame) if visible else None)
    tip = "Shape the tabs, and choose which shapes the puzzle draws from"
    window.add_action(Action("tab-designer", "Tools", "&Tab designer", lambda: _open(dock), "T", "tab", tip))


def _open(dock: QDockWidget) -> None:
    dock.show()
    dock.raise_()


def _fill(window: MainWindow, frame: QScrollArea) -> None:
    """The panel is built when it is first seen, so that it costs nothing at launch."""
    from jigsawstudio.gui.features.tab_designer.panel import TabDesigner

    if frame.widget() is None:
        frame.setWidget(TabDesigner(window))

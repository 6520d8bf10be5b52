"""Adds the tab designer to the window."""

from PySide6.QtWidgets import QDockWidget, QScrollArea

from jigsawstudio.gui.services.actions import Action
from jigsawstudio.gui.shell.studio import Studio


def install(studio: Studio) -> None:
    frame = QScrollArea()
    frame.setWidgetResizable(True)
    frame.setMinimumWidth(340)
    dock = studio.workspace.add_dock("tab-designer", "Tab designer", frame)

    def fill(visible: bool) -> None:
        """The panel is built when it is first seen, so that it costs nothing at launch."""
        if visible and frame.widget() is None:
            from jigsawstudio.gui.features.tab_designer.panel import TabDesigner

            frame.setWidget(
                TabDesigner(studio.document, studio.canvas, studio.tasks, studio.notifier, studio.dialogs, studio.units)
            )

    dock.visibilityChanged.connect(fill)
    tip = "Shape the tabs, and choose which shapes the puzzle draws from"
    studio.actions.add(Action("tab-designer", "tools", "&Tab designer", lambda: _open(dock), "T", "tab", tip))


def _open(dock: QDockWidget) -> None:
    dock.show()
    dock.raise_()

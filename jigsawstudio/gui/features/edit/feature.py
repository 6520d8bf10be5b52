"""Adds hand editing to the window."""

from jigsawstudio.gui.features.edit.select_tool import SelectTool
from jigsawstudio.gui.features.edit.split_tool import SplitTool
from jigsawstudio.gui.shell.window import MainWindow


def install(window: MainWindow) -> None:
    window.add_tool(SelectTool(window), default=True)
    window.add_tool(SplitTool(window))

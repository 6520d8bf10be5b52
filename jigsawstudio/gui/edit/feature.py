"""Adds hand editing to the window."""

from jigsawstudio.gui.edit.select_tool import SelectTool
from jigsawstudio.gui.edit.split_tool import SplitTool
from jigsawstudio.gui.window import MainWindow


def install(window: MainWindow) -> None:
    window.add_tool(SelectTool(window), default=True)
    window.add_tool(SplitTool(window))

"""Adds hand editing to the window."""

from jigsawstudio.gui.features.edit.select_tool import SelectTool
from jigsawstudio.gui.features.edit.split_tool import SplitTool
from jigsawstudio.gui.shell.studio import Studio


def install(studio: Studio) -> None:
    studio.workspace.add_tool(
        SelectTool(studio.document, studio.canvas, studio.notifier, studio.units, studio.actions), default=True
    )
    studio.workspace.add_tool(SplitTool(studio.document, studio.canvas, studio.notifier))

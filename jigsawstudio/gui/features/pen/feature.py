"""Adds the pen, the Your lines section, and the tool that moves the outline's points."""

from jigsawstudio.gui.features.pen.lines import OwnLines
from jigsawstudio.gui.features.pen.outline_tool import OutlineTool
from jigsawstudio.gui.features.pen.panel import LinesPanel
from jigsawstudio.gui.features.pen.pen_tool import PenTool
from jigsawstudio.gui.services.actions import Action
from jigsawstudio.gui.shell.studio import Studio


def install(studio: Studio) -> None:
    document, canvas, workspace = studio.document, studio.canvas, studio.workspace
    lines = OwnLines(document, studio.tasks, studio.notifier, studio.dialogs)
    pen, outline = PenTool(document, canvas, lines), OutlineTool(document, canvas, studio.tasks, studio.notifier)
    tip = "Make the lines of a vector drawing seams of the puzzle"
    load = studio.actions.add(Action("load-lines", "file", "Load &lines…", lines.ask_for_file, tip=tip, group="import"))
    for tool in (pen, outline):
        workspace.add_tool(tool)
    LinesPanel(document, canvas, studio.forms, studio.actions, workspace, lines, pen)

    def offer_what_works() -> None:
        """An imported cut has no style to fill with, and a puzzle that wraps has no outline."""
        has_style = document.style is not None
        load.setEnabled(has_style)
        for tool, works in ((pen, has_style), (outline, has_style and document.design.outline.edge != "wrap")):
            studio.actions[f"tool-{tool.name}"].setEnabled(works)
            if canvas.tool is tool and not works:
                canvas.set_tool(None)

    document.design_changed.connect(offer_what_works)
    offer_what_works()

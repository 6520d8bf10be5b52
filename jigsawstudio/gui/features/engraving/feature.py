"""Adds the Engraving section, its tool and the engravings on the canvas."""

from jigsawstudio.gui.features.engraving.choice import EngravingChoice
from jigsawstudio.gui.features.engraving.files import EngravingFiles
from jigsawstudio.gui.features.engraving.overlay import EngravingOverlay
from jigsawstudio.gui.features.engraving.panel import EngravingPanel
from jigsawstudio.gui.features.engraving.tool import EngravingTool
from jigsawstudio.gui.shell.studio import Studio


def install(studio: Studio) -> None:
    choice = EngravingChoice(studio.document)
    overlay = EngravingOverlay(studio.document, studio.canvas, studio.tasks)
    tool = EngravingTool(studio.canvas, studio.workspace, choice, overlay)
    studio.workspace.add_tool(tool)
    choice.added.connect(lambda: studio.canvas.set_tool(tool))
    files = EngravingFiles(studio.document, studio.tasks, studio.notifier, studio.dialogs, choice)
    EngravingPanel(studio.document, studio.forms, studio.workspace, choice, overlay, files)

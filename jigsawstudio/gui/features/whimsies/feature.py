"""Adds the Whimsies section, and the tool that arranges whimsies."""

from functools import partial

from jigsawstudio.gui.features.whimsies.adding import WhimsyAdder
from jigsawstudio.gui.features.whimsies.bar import WhimsyBar
from jigsawstudio.gui.features.whimsies.library import WhimsyLibrary
from jigsawstudio.gui.features.whimsies.packing import Packer
from jigsawstudio.gui.features.whimsies.shelf import WHIMSY_TYPE
from jigsawstudio.gui.features.whimsies.tool import WhimsyTool
from jigsawstudio.gui.services.actions import Action
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.model.whimsy import Whimsy


def install(studio: Studio) -> None:
    tool = WhimsyTool(studio.document, studio.canvas, studio.tasks)
    studio.workspace.add_tool(tool)
    studio.workspace.add_bar(WhimsyBar(studio.canvas, studio.units, studio.forms, tool))
    adder = WhimsyAdder(studio.document, studio.notifier)
    adder.started.connect(tool.take_up)
    packer = Packer(studio.document, studio.canvas)
    packer.started.connect(partial(studio.canvas.set_tool, tool))
    library = WhimsyLibrary(
        studio.document, studio.tasks, studio.notifier, studio.dialogs, studio.workspace, studio.forms, adder, packer
    )
    studio.openers.add_drop(WHIMSY_TYPE, lambda name, place: adder.add(Whimsy(name=name, centre=place)))
    tip = "Add the shape in a vector drawing as a figure piece"
    studio.actions.add(Action("load-whimsy", "file", "Load &whimsy…", library.ask_for_file, tip=tip, group="import"))

"""Adds outlines and whimsies to the window."""

from jigsawstudio.gui.features.outline.choosing import OutlineChooser
from jigsawstudio.gui.features.outline.panel import OutlinePanel
from jigsawstudio.gui.features.whimsies.bar import WhimsyBar
from jigsawstudio.gui.features.whimsies.library import WHIMSY_TYPE, WhimsyLibrary
from jigsawstudio.gui.features.whimsies.tool import WhimsyTool
from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.model.outline import Whimsy
from jigsawstudio.readers.drawing import SUFFIXES


def install(window: MainWindow) -> None:
    chooser, tool = OutlineChooser(window), WhimsyTool(window)
    window.add_tool(tool)
    window.add_bar(WhimsyBar(window, tool))
    OutlinePanel(window, chooser, tool)
    library = WhimsyLibrary(window, tool)
    window.add_opener(SUFFIXES, chooser.load)
    window.add_drop(WHIMSY_TYPE, lambda name, place: tool.add(Whimsy(name=name, centre=place)))
    tip = "Use the shape in an SVG or DXF file as the puzzle's outline"
    window.add_action(Action("load-outline", "File", "Load o&utline…", chooser.ask_for_file, tip=tip, group="import"))
    tip = "Add the shape in an SVG or DXF file as a figure piece"
    window.add_action(Action("load-whimsy", "File", "Load &whimsy…", library.ask_for_file, tip=tip, group="import"))

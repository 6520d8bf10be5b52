"""Adds outlines to the window."""

from jigsawstudio.gui.features.outline.choosing import OutlineChooser
from jigsawstudio.gui.features.outline.panel import OutlinePanel
from jigsawstudio.gui.services.actions import Action
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.readers.drawing import SUFFIXES


def install(studio: Studio) -> None:
    chooser = OutlineChooser(studio.document, studio.tasks, studio.notifier, studio.dialogs, studio.workspace)
    OutlinePanel(studio.document, studio.forms, studio.actions, studio.workspace, chooser)
    studio.openers.add(SUFFIXES, chooser.load)
    tip = "Use the shape in a vector drawing as the puzzle's outline"
    studio.actions.add(Action("load-outline", "file", "Load o&utline…", chooser.ask_for_file, tip=tip, group="import"))

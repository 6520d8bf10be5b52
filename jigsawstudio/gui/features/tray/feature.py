"""Adds a tray's settings to the Outline section, and its notches to the canvas."""

from jigsawstudio.gui.features.tray.notches import NotchOverlay
from jigsawstudio.gui.features.tray.panel import TrayPanel
from jigsawstudio.gui.shell.studio import Studio


def install(studio: Studio) -> None:
    notches = NotchOverlay(studio.document, studio.canvas, studio.tasks)
    TrayPanel(studio.document, studio.forms, studio.workspace, notches)

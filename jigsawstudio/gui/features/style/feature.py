"""Adds the Style section, the growth controls, and the handles that styles declare."""

from jigsawstudio.gui.features.style.growth import GrowthPlayer
from jigsawstudio.gui.features.style.growth_bar import GrowthBar
from jigsawstudio.gui.features.style.handles import StyleHandles
from jigsawstudio.gui.features.style.panel import StylePanel
from jigsawstudio.gui.shell.studio import Studio


def install(studio: Studio) -> None:
    player = GrowthPlayer(studio.document, studio.canvas, studio.tasks, studio.notifier)
    studio.workspace.add_bar(GrowthBar(studio.document, studio.actions, player))
    StylePanel(studio.document, studio.tasks, studio.notifier, studio.units, studio.forms, studio.workspace, player)
    studio.canvas.add_handle(StyleHandles(studio.document, studio.canvas))

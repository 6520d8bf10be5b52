"""Adds the Steering section, its brushes and their overlays."""

from jigsawstudio.gui.features.guides.brushes import KeepWholeBrush, SizeBrush
from jigsawstudio.gui.features.guides.overlays import GuideOverlays
from jigsawstudio.gui.features.guides.panel import SteeringPanel
from jigsawstudio.gui.shell.studio import Studio


def install(studio: Studio) -> None:
    keep_whole, size = (
        KeepWholeBrush(studio.document, studio.canvas, studio.forms, studio.workspace),
        SizeBrush(studio.document, studio.canvas, studio.forms, studio.workspace),
    )
    for brush in (keep_whole, size):
        studio.workspace.add_tool(brush)
    SteeringPanel(studio.document, studio.canvas, studio.forms, studio.actions, studio.workspace, keep_whole, size)
    GuideOverlays(studio.document, studio.canvas, studio.tasks, size)

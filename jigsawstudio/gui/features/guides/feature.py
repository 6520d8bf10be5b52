"""Adds the Steering section, its brushes and their overlays."""

from jigsawstudio.gui.features.guides.brushes import KeepWholeBrush, SizeBrush
from jigsawstudio.gui.features.guides.overlays import Overlays
from jigsawstudio.gui.features.guides.panel import SteeringPanel
from jigsawstudio.gui.shell.window import MainWindow


def install(window: MainWindow) -> None:
    keep_whole, size = KeepWholeBrush(window), SizeBrush(window)
    for brush in (keep_whole, size):
        window.add_tool(brush)
    SteeringPanel(window, keep_whole, size)
    Overlays(window, size)

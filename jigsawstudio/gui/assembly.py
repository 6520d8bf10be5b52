"""Everything that fills the window, in the order in which it is installed."""

from importlib import import_module

from jigsawstudio.gui.shell.menus import restore_layout
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.model.puzzle import Puzzle

FEATURES = (
    "features.filing",
    "shell.menus",
    "features.basics",
    "features.outline.feature",
    "features.style.panel",
    "features.report.panel",
    "shell.status",
    "features.edit.feature",
    "features.style.impact",
    "features.tab_designer.feature",
    "features.picture.feature",
    "features.guides.feature",
    "features.machine.feature",
    "features.play.feature",
)
"""Modules of this package that have `install(window)`."""


def build_window(puzzle: Puzzle) -> MainWindow:
    window = MainWindow(puzzle)
    for name in FEATURES:
        import_module(f"jigsawstudio.gui.{name}").install(window)
    restore_layout(window)
    return window

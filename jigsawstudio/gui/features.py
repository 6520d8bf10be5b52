"""Everything that fills the window, in the order in which it is installed."""

from importlib import import_module

from jigsawstudio.gui.shell import restore_layout
from jigsawstudio.gui.window import MainWindow
from jigsawstudio.model.puzzle import Puzzle

FEATURES = (
    "filing",
    "shell",
    "panels.basics",
    "outline.feature",
    "panels.style",
    "panels.report",
    "panels.status",
    "edit.feature",
    "canvas.impact",
    "tab_designer.feature",
    "picture.feature",
    "guides.feature",
    "machine.feature",
    "play.feature",
)
"""Modules of this package that have `install(window)`."""


def build_window(puzzle: Puzzle) -> MainWindow:
    window = MainWindow(puzzle)
    for name in FEATURES:
        import_module(f"jigsawstudio.gui.{name}").install(window)
    restore_layout(window)
    return window

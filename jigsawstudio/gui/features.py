"""Everything that fills the window, in the order in which it is installed."""

from importlib import import_module

from jigsawstudio.gui.window import MainWindow
from jigsawstudio.model.puzzle import Puzzle

FEATURES: tuple[str, ...] = (
    # Each is a module of this package with `install(window)`, such as "outline.feature".
)


def build_window(puzzle: Puzzle) -> MainWindow:
    window = MainWindow(puzzle)
    for name in FEATURES:
        import_module(f"jigsawstudio.gui.{name}").install(window)
    return window

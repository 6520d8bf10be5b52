"""Everything that fills the window."""

from jigsawstudio.gui.features.basics import feature as basics
from jigsawstudio.gui.features.edit import feature as edit
from jigsawstudio.gui.features.engraving import feature as engraving
from jigsawstudio.gui.features.filing import feature as filing
from jigsawstudio.gui.features.guides import feature as guides
from jigsawstudio.gui.features.machine import feature as machine
from jigsawstudio.gui.features.orders import feature as orders
from jigsawstudio.gui.features.outline import feature as outline
from jigsawstudio.gui.features.pen import feature as pen
from jigsawstudio.gui.features.photo import feature as photo
from jigsawstudio.gui.features.picture import feature as picture
from jigsawstudio.gui.features.play import feature as play
from jigsawstudio.gui.features.report import feature as report
from jigsawstudio.gui.features.style import feature as style
from jigsawstudio.gui.features.tab_designer import feature as tab_designer
from jigsawstudio.gui.features.tray import feature as tray
from jigsawstudio.gui.features.whimsies import feature as whimsies
from jigsawstudio.gui.shell import menus
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.model.puzzle import Puzzle

FEATURES = (
    filing,
    menus,
    basics,
    outline,
    tray,
    whimsies,
    style,
    report,
    edit,
    tab_designer,
    pen,
    picture,
    photo,
    engraving,
    guides,
    machine,
    orders,
    play,
)
"""Each has `install(studio)`. Their order is that of their buttons, menu entries and tabs."""


def build_window(puzzle: Puzzle) -> MainWindow:
    window = MainWindow(puzzle)
    for feature in FEATURES:
        feature.install(window.studio)
    menus.restore_layout(window)
    return window

from gui_aids import type_in
from PySide6.QtCore import Qt

from jigsawstudio.gui.features.basics.feature import Basics


def test_a_style_with_rows_gives_the_very_count_when_asked(window, qtbot, settle):
    basics = window.findChild(Basics)
    type_in(basics.count, "23")
    settle()
    assert window.document.puzzle.cut.piece_count != 23
    qtbot.keyClick(basics.way, Qt.Key.Key_End)
    settle()
    assert window.document.puzzle.cut.piece_count == 23
    type_in(basics.count, "19")
    settle()
    assert window.document.puzzle.cut.piece_count == 19

import pytest
from cut_files import FAULTY, write_svg
from PySide6.QtCore import Qt

from jigsawstudio.gui.document.repairing import repair
from jigsawstudio.gui.features.filing.import_dialog import ImportDialog


def test_a_cut_is_imported_at_the_size_and_in_the_colours_that_are_typed(window, qtbot, settle, choose_file, tmp_path):
    choose_file(write_svg(tmp_path, extra='<path stroke="blue" d="M0 5 H80"/>'))
    window.studio.actions["import-cut-with-options"].trigger()
    dialog = window.findChild(ImportDialog)
    qtbot.keyClicks(dialog.true_size, "4in")
    qtbot.keyClicks(dialog.cut_colours, "reddish")
    qtbot.mouseClick(dialog.import_button, Qt.MouseButton.LeftButton)
    assert dialog.isVisible() and "'reddish' is not a colour" in dialog.message.text()
    dialog.cut_colours.clear()
    qtbot.keyClicks(dialog.cut_colours, "rgb(255, 0, 0), blue")
    qtbot.mouseClick(dialog.import_button, Qt.MouseButton.LeftButton)
    settle()
    cut = window.document.puzzle.cut
    assert (*cut.size, len(cut.pieces), len(cut.engravings)) == pytest.approx((101.6, 101.6, 6, 0))


def test_a_repair_lists_what_it_changed(window, settle, choose_file, tmp_path):
    choose_file(write_svg(tmp_path, FAULTY["loose end"][1]))
    window.studio.actions["import-cut"].trigger()
    settle()
    repair(window.document, "Fix all faults")
    settle()
    puzzle = window.document.puzzle
    assert (puzzle.faults, str(puzzle.notes[0])) == ((), "Changed: gap closed at 40.0, 0.5 mm")

from PySide6.QtCore import Qt

from jigsawstudio import Design, generate
from jigsawstudio.gui.features.style.panel import StylePanel


def test_pieces_too_small_to_branch_are_offered_a_count_that_would(qtbot, open_window):
    window = open_window(generate(Design(style="coral", size=(160, 120), pieces=60)))
    offer, document = window.findChild(StylePanel).fewer_pieces, window.document
    assert not offer.isHidden()
    assert offer.text() == "Use 38 pieces"

    qtbot.mouseClick(offer, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: document.puzzle.cut.piece_count == 38, timeout=60_000)
    assert offer.isHidden()
    assert not any("branch" in note.text for note in document.puzzle.notes)

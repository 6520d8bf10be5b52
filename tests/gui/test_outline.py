from contextlib import suppress

import pytest
from drawings import LINE, svg
from gui_aids import LEFT, SHIFT, drop, type_in
from PySide6.QtCore import QPoint, Qt

from jigsawstudio.gui.features.outline.gap import GapDialog
from jigsawstudio.gui.features.outline.panel import OutlinePanel
from jigsawstudio.gui.features.whimsies.adding import WhimsyAdder
from jigsawstudio.gui.features.whimsies.bar import WhimsyBar
from jigsawstudio.gui.features.whimsies.handles import knobs_of
from jigsawstudio.gui.features.whimsies.library import WhimsyLibrary
from jigsawstudio.gui.features.whimsies.shelf import Shelf
from jigsawstudio.model.cut import PieceKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.puzzle import FaultsRemain
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.pipeline.updating import update

PLATE = '<rect width="180" height="120" rx="10"/><circle fill="white" cx="90" cy="60" r="20"/>'


@pytest.fixture
def panel(window):
    window.studio.workspace.open_section("outline")
    return window.findChild(OutlinePanel)


@pytest.fixture
def library(qtbot, window):
    window.studio.workspace.open_section("whimsies")
    library = window.findChild(WhimsyLibrary)
    qtbot.waitUntil(lambda: library.browser.shelf.count() > 0)
    return library


@pytest.fixture
def file_of(tmp_path):
    def write(body):
        path = tmp_path / "art.svg"
        path.write_bytes(svg(body).data)
        return path

    return write


@pytest.fixture
def frog(window, settle):
    """A chosen whimsy of 40 mm in the middle of the puzzle. Call it for its present state."""
    window.studio.actions["tool-whimsy"].trigger()
    window.findChild(WhimsyAdder).add(Whimsy(name="frog", centre=(80, 60), size=40))
    settle()
    return lambda: window.document.puzzle.design.whimsies[0]


def kind_at(window, x, y):
    cut = window.document.puzzle.cut
    piece = cut.piece_at(x, y)
    return None if piece < 0 else cut.pieces["kind"][piece]


def test_a_thumbnail_changes_the_outline_in_one_undo_step(qtbot, window, panel, settle):
    qtbot.mouseClick(panel.thumbnails["circle"], LEFT)
    settle()
    assert window.document.puzzle.cut.size == pytest.approx((120, 120))
    assert "fitted inside" in panel.size_note.text()
    assert not panel.form.controls["corner_radius"].isVisible()
    window.document.undo()
    assert [name for name, button in panel.thumbnails.items() if button.isChecked()] == ["rectangle"]


def test_the_corner_radius_is_in_view_and_rounds_the_corners(qtbot, window, panel, settle):
    control = panel.form.controls["corner_radius"]
    assert not control.visibleRegion().isEmpty()
    type_in(control.entry, "20")
    settle()
    assert kind_at(window, 2, 2) is None


def test_a_frame_goes_around_and_whimsies_stay_where_they_were(qtbot, window, panel, frog, settle):
    type_in(panel.form.controls["frame"].entry, "10")
    settle()
    assert window.document.puzzle.cut.size == pytest.approx((180, 140))
    assert kind_at(window, 5, 70) == PieceKind.FRAME
    assert frog().centre == (90, 70)


def choose_edge(qtbot, panel, settle, edge):
    combo = panel.form.controls["edge"]
    qtbot.keyClicks(combo, edge[:2])
    settle()
    assert combo.isVisible()


def test_a_scalloped_edge_is_one_undo_step(qtbot, window, panel, settle):
    choose_edge(qtbot, panel, settle, "scalloped")
    assert window.document.puzzle.cut.size == pytest.approx((160, 120))
    assert kind_at(window, 1, 1) is None
    window.document.undo()
    assert panel.form.controls["edge"].currentText() == "Plain"
    assert kind_at(window, 1, 1) == PieceKind.PIECE


def test_a_puzzle_that_wraps_offers_to_blend_its_picture_until_it_gets_another_outline(qtbot, window, panel, settle):
    document, blend = window.document, panel.blend_form.controls["blend"]
    wraps = document.design.but(size=(160, 120), picture=Picture(gallery_asset("koi")))
    document.change_design("Add a picture", wraps)
    settle()
    assert not blend.isVisible()
    combo = panel.form.controls["edge"]
    qtbot.keyClick(combo, Qt.Key.Key_End)
    settle()
    assert document.puzzle.cut.repeat == (0, 0, 160, 120)
    assert not panel.form.controls["frame"].isVisible()
    qtbot.mouseClick(blend, LEFT, pos=QPoint(8, blend.height() // 2))
    settle()
    assert document.puzzle.design.picture.blend
    qtbot.mouseClick(panel.thumbnails["circle"], LEFT)
    settle()
    design = document.puzzle.design
    assert (design.outline.shape, design.outline.edge, design.picture.blend) == ("circle", "plain", False)
    combo.setFocus()
    qtbot.keyClick(combo, Qt.Key.Key_End)
    settle()
    assert combo.currentText() == "Plain"


def test_text_in_a_chosen_font(qtbot, window, panel, settle):
    qtbot.mouseClick(panel.thumbnails["text"], LEFT)
    settle()
    type_in(panel.form.controls["text"], "HI")
    settle()
    assert len(set(window.document.puzzle.cut.parts.tolist())) == 2
    qtbot.keyClick(panel.fonts, Qt.Key.Key_Down)
    settle()
    assert window.document.puzzle.design.outline.font == panel.fonts.itemText(1)


def test_a_file_from_the_menu_keeps_its_size_until_scaled(qtbot, window, panel, choose_file, file_of, settle):
    choose_file(file_of(PLATE))
    window.studio.actions["load-outline"].trigger()
    settle()
    assert window.document.puzzle.cut.size == pytest.approx((180, 120))
    assert "180.00 × 120.00 mm" in panel.size_note.text()
    type_in(panel.form.controls["scale"].entry, "1.5")
    settle()
    assert window.document.puzzle.cut.size == pytest.approx((270, 180))
    qtbot.mouseClick(panel.own_size, LEFT)
    settle()
    assert window.document.puzzle.cut.size == pytest.approx((180, 120))


def test_a_small_file_gets_as_many_pieces_and_whimsies_as_fit(window, frog, file_of, settle):
    window.document.change_design("More", window.document.design.but(grid=None, pieces=60))
    settle()
    window.studio.openers.open_path(file_of('<rect width="100" height="20"/>'))
    settle()
    assert window.document.puzzle.cut.size == pytest.approx((100, 20))
    assert window.document.design.pieces < 60
    assert "room for 0 of the 1" in window.banner.text


def test_a_dropped_files_hole_switches_to_a_whimsy_and_back(qtbot, window, panel, mouse, file_of, settle):
    drop(window, file_of(PLATE), 50, 50)
    settle()
    assert kind_at(window, 90, 60) is None
    qtbot.mouseClick(panel.holes, LEFT)
    for kind in (PieceKind.WHIMSY, None):
        settle()
        mouse.click(90, 60)
        settle()
        assert kind_at(window, 90, 60) == kind


def test_a_gap_is_shown_and_the_design_stays(window, file_of, settle):
    before = window.document.puzzle
    window.studio.openers.open_path(file_of(f'<path {LINE} d="M50 0H100V100H0V0H46"/>'))
    settle()
    dialog = window.findChild(GapDialog)
    assert (dialog.place.x(), dialog.place.y()) == pytest.approx((48, 0))
    picture = dialog.grab().toImage()
    pixels = (picture.pixelColor(x, y) for x in range(0, picture.width(), 2) for y in range(0, picture.height(), 2))
    assert any(pixel.red() > pixel.green() + 100 for pixel in pixels)
    assert "gap of 4.00 mm" in window.banner.text
    assert window.document.puzzle is before


def test_a_click_in_the_library_adds_and_a_drop_places(qtbot, window, library, settle):
    shelf = library.browser.shelf
    item = shelf.item([entry.name for entry in shelf.entries].index("duck"))
    shelf.scrollToItem(item)
    drop(window, shelf.mimeData([item]), 45, 60)
    settle()
    assert window.document.design.whimsies[0].centre == pytest.approx((45, 60), abs=0.5)
    assert kind_at(window, 45, 65) == PieceKind.WHIMSY
    qtbot.mouseClick(shelf.viewport(), LEFT, pos=shelf.visualItemRect(item).center())
    settle()
    assert (window.document.puzzle.cut.pieces["kind"] == PieceKind.WHIMSY).sum() == 2
    assert window.canvas.tool.chosen == window.document.design.whimsies[1]


def test_a_users_file_becomes_a_whimsy(qtbot, window, library, choose_file, file_of, settle):
    choose_file(file_of(PLATE))
    qtbot.mouseClick(library.from_file, LEFT)
    settle()
    assert kind_at(window, *window.document.design.whimsies[0].centre) == PieceKind.WHIMSY
    assert len(window.document.puzzle.cut.engravings) == 1


def test_dragging_moves_resizes_and_turns(window, mouse, frog, settle):
    steps = window.document.history.count()
    mouse.drag((80, 60), (70, 60), (50, 62), modifiers=SHIFT)
    settle()
    assert frog().centre == (50, 60)
    assert (kind_at(window, 50, 60), kind_at(window, 85, 60)) == (PieceKind.WHIMSY, PieceKind.PIECE)
    corner = knobs_of(frog(), window.canvas.mm_per_pixel)[2]
    mouse.drag(corner, (corner - (50, 60)) * 1.25 + (50, 60))
    settle()
    assert frog().size == 50
    mouse.drag(knobs_of(frog(), window.canvas.mm_per_pixel)[4], (90, 62), modifiers=SHIFT)
    settle()
    assert frog().angle == 90
    assert window.document.history.count() == steps + 3


def test_escape_ends_a_drag_with_no_change(qtbot, window, mouse, frog, settle):
    before = window.document.puzzle
    mouse.press(80, 60)
    mouse.move(40, 40)
    qtbot.keyClick(window.canvas, Qt.Key.Key_Escape)
    mouse.release(40, 40)
    settle()
    assert window.document.puzzle is before


def test_one_dragged_off_the_edge_lands_inside(window, mouse, frog, settle):
    mouse.drag((80, 60), (2, 60))
    settle()
    assert 24 <= frog().centre[0] < 60
    assert kind_at(window, *frog().centre) == PieceKind.WHIMSY


def test_keys_and_the_bar_change_mirror_and_delete(qtbot, window, frog, settle):
    bar = window.findChild(WhimsyBar)
    qtbot.keyClick(window.canvas, Qt.Key.Key_Right, SHIFT)
    qtbot.keyClick(window.canvas, Qt.Key.Key_BracketRight)
    bar.menu.aboutToShow.emit()
    next(action for action in bar.menu.actions() if action.text() == "Mirror").trigger()
    type_in(bar.length, "2in")
    settle()
    assert (frog().centre, frog().size, frog().angle, frog().mirrored) == ((85, 60), 50.8, -15, True)
    qtbot.keyClick(window.canvas, Qt.Key.Key_Delete)
    settle()
    assert PieceKind.WHIMSY not in window.document.puzzle.cut.pieces["kind"]
    window.document.undo()
    assert kind_at(window, 85, 60) == PieceKind.WHIMSY


def click_shelf(qtbot, window, count):
    window.studio.workspace.open_section("whimsies")
    shelf = window.findChild(Shelf)
    qtbot.waitUntil(lambda: shelf.count() >= count)
    for index in range(count):
        qtbot.mouseClick(shelf.viewport(), LEFT, pos=shelf.visualItemRect(shelf.item(index)).center())
    return [entry.name for entry in shelf.entries[:count]]


def test_whimsies_clicked_quickly_all_get_their_turn_and_those_left_out_are_counted(qtbot, window, settle):
    slowly = generate(Design(size=(90.0, 60.0), pieces=8))
    window.document.open(slowly)
    names = click_shelf(qtbot, window, 5)
    settle()
    for name in names:
        with suppress(InputError, FaultsRemain):
            slowly = update(slowly, slowly.design.but(whimsies=(*slowly.design.whimsies, Whimsy(name=name))))
    fitting = slowly.design.whimsies
    assert 1 < len(fitting) < 5 and window.document.puzzle.design.whimsies == fitting
    qtbot.waitUntil(lambda: f"room for {len(fitting)} of the 5" in window.banner.text)


def test_undo_takes_back_the_whimsies_that_still_wait(qtbot, window, settle):
    click_shelf(qtbot, window, 3)
    window.studio.actions["undo"].trigger()
    qtbot.wait(50)
    settle()
    assert not window.document.design.whimsies

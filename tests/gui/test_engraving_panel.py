import numpy as np
import pytest
import shapely
from cutting import cut_lines, svg_paths
from gui_aids import CONTROL, LEFT, pick, tick, type_in
from PySide6.QtCore import Qt

from jigsawstudio.gui.features.basics.feature import Basics
from jigsawstudio.gui.features.engraving.overlay import EngravingOverlay
from jigsawstudio.gui.features.engraving.panel import EngravingPanel
from jigsawstudio.gui.features.machine.feature import Cutting
from jigsawstudio.gui.features.outline.panel import OutlinePanel
from jigsawstudio.gui.features.tray.notches import NotchOverlay
from jigsawstudio.gui.features.tray.panel import TrayPanel


@pytest.fixture
def panel(window):
    window.studio.workspace.open_section("engraving")
    return window.findChild(EngravingPanel)


@pytest.fixture
def shown(window, settle):
    def look():
        settle()
        return window.findChild(EngravingOverlay).placed.shown

    return look


@pytest.fixture
def export(qtbot, window, settle, choose_file, tmp_path):
    def write():
        window.studio.actions["export"].trigger()
        settle()
        choose_file(tmp_path / "a.svg")
        qtbot.mouseClick(window.findChild(Cutting).dialog.export, LEFT)
        settle()
        return {path.name: svg_paths(path.read_bytes()) for path in tmp_path.glob("a*.svg")}

    return write


@pytest.fixture
def typed(qtbot, window, panel, shown):
    qtbot.mouseClick(panel.add_text, LEFT)
    qtbot.keyClicks(window.focusWidget(), "Hello Ben")
    return shown()[0]


def test_typed_text_shows_is_one_undo_step_and_leaves_the_cut(qtbot, window, panel, typed, shown, small_puzzle):
    assert [each.text for each in window.document.design.engravings] == ["Hello Ben"]
    assert typed.centre == pytest.approx((80, 60), abs=1) and window.document.puzzle.cut is small_puzzle.cut
    qtbot.keyClick(panel.text, Qt.Key.Key_Z, CONTROL)
    assert panel.text.toPlainText() == "Your text"
    window.document.undo()
    assert not shown()


def test_it_is_exported_where_it_was_dragged_at_the_size_it_was_given(window, typed, shown, mouse, export):
    mouse.drag((80, 60), (70, 40), (70, 30))
    (moved,) = shown()
    assert moved.centre == pytest.approx(typed.centre - (10, 30), abs=0.02)
    corner = np.array(moved.bounds[2:]) + 7 * window.canvas.mm_per_pixel
    mouse.drag(corner, (corner + moved.centre) / 2)
    (small,) = shown()
    assert small.height == pytest.approx(typed.height / 2, abs=0.06)
    points = np.concatenate([points for layer, points in export()["a.svg"] if layer == "score-text"])
    assert shapely.multipoints(points).bounds == pytest.approx(small.bounds, abs=0.05)


def test_keys_move_and_remove_it_and_escape_takes_back_a_drag(qtbot, window, typed, shown, mouse):
    mouse.press(80, 60)
    mouse.move(50, 20)
    qtbot.keyClick(window.canvas, Qt.Key.Key_Escape)
    mouse.release(50, 20)
    for _ in range(3):
        qtbot.keyClick(window.canvas, Qt.Key.Key_Right)
    assert shown()[0].centre == pytest.approx(np.add(typed.centre, (3, 0)), abs=0.02)
    qtbot.keyClick(window.canvas, Qt.Key.Key_Delete)
    assert not shown() and not window.document.design.engravings


def test_the_back_is_shown_readable_and_gets_its_own_file(qtbot, panel, typed, shown, export):
    pick(qtbot, panel.form.controls["side"], "Back")
    (back,) = shown()
    assert back.side == "back" and back.path.elementAt(0).x == pytest.approx(typed.path.elementAt(0).x)
    files = export()
    assert {layer for layer, _ in files["a-back.svg"]} == {"score-text"}
    assert "score-text" not in {layer for layer, _ in files["a.svg"]}


def test_what_cannot_be_placed_is_explained(qtbot, panel, typed, shown):
    pick(qtbot, panel.places, "On the frame")
    assert not shown() and panel.trouble.isVisible() and "add a frame" in panel.trouble.text()
    pick(qtbot, panel.places, "Inside one piece")
    assert len(shown()) == 1 and not panel.trouble.isVisible()


def test_line_art_comes_from_a_file_and_a_bad_file_is_named(qtbot, window, panel, shown, choose_file, tmp_path):
    for name, body in (("empty.svg", ""), ("ring.svg", '<circle cx="9" cy="9" r="8" fill="none" stroke="red"/>')):
        (tmp_path / name).write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20">{body}</svg>')
        choose_file(tmp_path / name)
        qtbot.mouseClick(panel.add_art, LEFT)
        if not shown():
            assert "empty.svg" in window.banner.text and not window.document.design.engravings
    assert shown()[0].bounds == pytest.approx((50, 30, 110, 90), abs=1)


def test_a_list_of_names_makes_a_guest_book(qtbot, window, panel, shown, choose_file, tmp_path):
    (tmp_path / "guests.csv").write_text("Name;Table\n" + "".join(f"Guest {n};1\n" for n in range(17)))
    qtbot.mouseClick(panel.add_names, LEFT)
    choose_file(tmp_path / "guests.csv")
    qtbot.mouseClick(panel.load_names, LEFT)
    names, cut = shown(), window.document.puzzle.cut
    assert sorted(cut.piece_at(*name.centre) for name in names) == list(range(17)) and cut.piece_count == 17

    qtbot.keyClick(panel.text, Qt.Key.Key_End, CONTROL)
    qtbot.keyClick(panel.text, Qt.Key.Key_Return)
    qtbot.keyClicks(panel.text, "Late")
    assert not shown() and "18 names" in panel.trouble.text()
    qtbot.mouseClick(panel.match, LEFT)
    assert len(shown()) == window.document.puzzle.cut.piece_count == 18


def test_a_tray_with_a_base_and_a_notch(qtbot, window, settle, export):
    window.studio.workspace.open_section("outline")
    tray = window.findChild(TrayPanel)
    assert not tray.isVisible()
    type_in(window.findChild(OutlinePanel).form.controls["frame"].entry, "20")
    settle()
    pick(qtbot, tray.shape.controls["frame_shape"], "Rounded rectangle")
    for box in (tray.base.controls["base"], tray.base.controls["base_lines"], tray.has_notch):
        tick(qtbot, box)
    settle()
    arc = window.findChild(NotchOverlay).arcs.path().boundingRect()
    assert (arc.left(), arc.width(), arc.height()) == pytest.approx((180, 10, 20), abs=0.05)
    files = export()
    assert {layer for layer, _ in files["a-base.svg"]} == {"score", "outline"}
    assert shapely.distance(cut_lines(files["a.svg"]), shapely.Point(190, arc.center().y())).min() < 0.05


def test_one_tick_makes_a_name_puzzle_on_a_board(qtbot, window, settle):
    window.studio.workspace.open_section("outline")
    qtbot.mouseClick(window.findChild(OutlinePanel).thumbnails["text"], LEFT)
    settle()
    tick(qtbot, window.findChild(TrayPanel).letters.controls["whole_parts"])
    settle()
    puzzle, count = window.document.puzzle, window.findChild(Basics).count
    assert puzzle.cut.piece_count == len("JOY") and puzzle.cut.is_frame.sum() == 1 and not puzzle.faults
    assert puzzle.design.machine.base and count.text() == "3" and not count.isEnabled()

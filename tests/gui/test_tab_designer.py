from dataclasses import replace

import numpy as np
import pytest
import shapely
from editing_aids import exported_lines, faces_of, sample
from gui_aids import LEFT
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint, QPointF, Qt

from jigsawstudio.editing.pins import pin_pieces
from jigsawstudio.gui.canvas.annotation import MarkShape
from jigsawstudio.gui.features.tab_designer.draft import ControlRole, TabControl
from jigsawstudio.gui.features.tab_designer.panel import TabDesigner
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.storage.archive import load_puzzle, save_puzzle
from jigsawstudio.styles.tabs import library
from jigsawstudio.styles.tabs.shapes import KINDS, measure


@pytest.fixture
def designer(window, qtbot):
    qtbot.keyClick(window.canvas, Qt.Key.Key_T)
    qtbot.waitUntil(lambda: window.findChild(TabDesigner) is not None)
    qtbot.wait(10)
    return window.findChild(TabDesigner)


@pytest.fixture
def pick(designer, qtbot, settle):
    def pick_shape(name):
        while (way := designer.picker.findData(name) - designer.picker.currentIndex()) != 0:
            qtbot.keyClick(designer.picker, Qt.Key.Key_Down if way > 0 else Qt.Key.Key_Up)
        settle()

    return pick_shape


@pytest.fixture
def drag(designer, qtbot, settle):
    def drag_grip(grip, offset, cancel=False):
        edge = designer.edge
        start = edge.draft.place(grip)
        spots = [edge.to_screen().map(QPointF(*(start + np.multiply(offset, t)))).toPoint() for t in (0, 0.5, 1)]
        qtbot.mousePress(edge, LEFT, pos=spots[0])
        for spot in spots[1:]:
            qtbot.mouseMove(edge, spot)
            settle()
        if cancel:
            qtbot.keyClick(edge, Qt.Key.Key_Escape)
        qtbot.mouseRelease(edge, LEFT, pos=spots[-1])
        settle()

    return drag_grip


@pytest.fixture
def tick(designer, qtbot, settle):
    def tick_shape(title):
        item = designer.ticks.item(designer.picker.findText(title))
        designer.ticks.scrollToItem(item)
        box = designer.ticks.visualItemRect(item)
        qtbot.mouseClick(designer.ticks.viewport(), LEFT, pos=QPoint(box.left() + 11, box.center().y()))
        settle()

    return tick_shape


def tabs_in(window):
    cut = window.document.puzzle.cut
    return {shape.decode() for shape in cut.seams.records["tab_shape"][cut.seams.inner]}


def necks_in(window):
    cut = window.document.puzzle.cut
    return np.array([measure(chain)[0] for chain in cut.chains.take(cut.seams.inner)])


def test_a_wider_neck_reaches_the_figures_the_samples_and_the_export(window, designer, drag):
    necks, samples, lines = necks_in(window), designer.samples.samples.curves, exported_lines(window.document.puzzle)
    shown = float(designer.neck.text().split()[1])
    assert shown == pytest.approx(necks.mean(), abs=0.4)
    drag(TabControl(ControlRole.POINT, 1), (-0.02, 0))
    assert float(designer.neck.text().split()[1]) == pytest.approx(shown + 0.04 * 40, abs=0.3)
    assert necks_in(window).mean() == pytest.approx(necks.mean() + 0.04 * 40, abs=0.3)
    assert not np.allclose(designer.samples.samples.curves, samples)
    assert shapely.hausdorff_distance(exported_lines(window.document.puzzle), lines) > 0.6
    assert (window.document.history.count(), window.document.history.undoText()) == (1, "Shape the classic tab")


@pytest.mark.parametrize("name", [*(kind for kind in KINDS if kind != "spline"), "arrow"])
def test_every_kind_is_shaped_and_reset(window, designer, pick, drag, qtbot, settle, name):
    pick(name)
    assert tabs_in(window) == {name}
    before, grips = window.document.puzzle.cut, designer.edge.draft.grips(None)
    drag(grips[len(grips) // 2], (0, 0.03))
    assert abs(window.document.puzzle.cut.length - before.length) > 1
    qtbot.mouseClick(designer.reset, LEFT)
    settle()
    assert np.array_equal(window.document.puzzle.cut.chains.curves, before.chains.curves)


def test_pinned_seams_keep_their_tabs_while_the_rest_follow(window, designer, pick, drag):
    cut = pin_pieces(window.document.puzzle.cut, [5])
    window.document.edit("Pin piece", cut)
    pick("bulb")
    before = window.document.puzzle.cut
    drag(TabControl(ControlRole.POINT, 3), (0, 0.03))
    after, own = window.document.puzzle.cut, cut.seams_of([5])
    assert set(after.seams.records["tab_shape"][after.seams.free]) == {b"bulb"}
    kept = after.seam_index(cut.seams.ids[own])
    assert np.array_equal(after.chains.take(kept).curves, cut.chains.take(own).curves)
    assert after.length > before.length + 1


def test_escape_cancels_a_drag(window, designer, drag):
    points, cut = designer.edge.draft.points, window.document.puzzle.cut
    drag(TabControl(ControlRole.POINT, 3), (0, 0.06), cancel=True)
    assert np.array_equal(designer.edge.draft.points, points)
    assert not window.document.design.tab_shapes and window.document.history.count() == 0
    assert np.array_equal(window.document.puzzle.cut.chains.curves, cut.chains.curves)


def test_a_spline_point_shows_whether_it_is_in_its_region(designer, pick, drag, qtbot):
    pick("spline")
    grip = TabControl(ControlRole.POINT, 1)
    inside = designer.edge.mark_of(grip)
    drag(grip, (-0.1, 0))
    outside = designer.edge.mark_of(grip)
    assert (inside.color, outside.color) == (colors().good, colors().fault)
    assert inside.form is MarkShape.BADGE and inside.text != outside.text
    qtbot.mouseClick(designer.centre, LEFT)
    assert (designer.edge.mark_of(grip).at, designer.edge.mark_of(grip).text) == (outside.at, inside.text)


def test_smaller_regions_make_the_tabs_more_alike(window, designer, pick, drag):
    pick("spline")
    heights = np.ptp([chain[..., 1].max() for chain in designer.samples.samples])
    cut = window.document.puzzle.cut
    drag(TabControl(ControlRole.CORNER, 1, (0, 1)), (0, -0.1))
    drag(TabControl(ControlRole.CORNER, 1, (0, 0)), (0, 0.1))
    assert np.ptp(designer.edge.draft.regions[1:3, :, 1]) == pytest.approx(0.04, abs=0.01)
    assert np.ptp([chain[..., 1].max() for chain in designer.samples.samples]) < heights / 2
    assert not np.array_equal(window.document.puzzle.cut.chains.curves, cut.chains.curves)


def test_points_move_from_the_keyboard(designer, qtbot):
    before = designer.edge.draft.points
    qtbot.keyClick(designer.edge, Qt.Key.Key_Return)
    qtbot.keyClick(designer.edge, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    assert (designer.edge.draft.points - before)[[0, -1]] == pytest.approx(np.array([(0, 0.02)] * 2))


def test_ticked_shapes_are_what_the_puzzle_draws_from(window, tick):
    tick("Heart")
    tick("Arrow")
    assert tabs_in(window) == {"classic", "heart", "arrow"}
    tick("Classic")
    tick("Arrow")
    tick("Heart")
    assert "at least one" in window.banner.text
    assert tabs_in(window) == {"heart"}


def test_a_saved_shape_joins_the_library_and_travels_with_the_design(window, designer, drag, qtbot, settle, tmp_path):
    drag(TabControl(ControlRole.POINT, 3), (0, 0.04))
    qtbot.keyClicks(designer.new_name, "tall & <thin>\r")
    settle()
    assert [shape.name for shape in library.user_shapes()] == ["tall & <thin>"]
    assert tabs_in(window) == {"tall & <thin>"}
    save_puzzle(window.document.puzzle, tmp_path / "a.jigsaw")
    qtbot.mouseClick(designer.delete, LEFT)
    assert not library.user_shapes()
    assert "tall & <thin>" in library.all_shapes(load_puzzle(tmp_path / "a.jigsaw").design.tab_shapes)


def test_a_shape_needs_a_name_of_its_own(window, designer, qtbot):
    qtbot.keyClicks(designer.new_name, "heart\r")
    assert "built-in" in window.banner.text


@pytest.mark.parametrize("suffix", [".svg", ".png"])
def test_a_shape_is_loaded_from_a_file(window, designer, qtbot, settle, choose_file, tmp_path, suffix):
    path = tmp_path / f"heart{suffix}"
    if suffix == ".svg":
        line = '<path fill="none" stroke="black" d="M0 30H42L34 10H66L58 30H100"/>'
        path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 40">{line}</svg>')
    else:
        image = Image.new("L", (200, 200), 255)
        ImageDraw.Draw(image).regular_polygon((100, 100, 90), 6, fill=0)
        image.save(path)
    choose_file(path)
    qtbot.mouseClick(designer.load, LEFT)
    settle()
    assert tabs_in(window) == {"heart 2"}
    assert not window.document.puzzle.faults
    assert len(faces_of(exported_lines(window.document.puzzle))) == 12


@pytest.mark.parametrize("name", ["starfish", "imported"])
def test_a_cut_without_tabs_is_left_alone(window, designer, pick, drag, name):
    puzzle = sample(name)
    window.document.open(replace(puzzle, cut=pin_pieces(puzzle.cut, [0])))
    curves = window.document.puzzle.cut.chains.curves
    pick("bulb")
    drag(TabControl(ControlRole.POINT, 3), (0, 0.03))
    assert "no tabs of its own" in designer.advice.text()
    assert np.array_equal(window.document.puzzle.cut.chains.curves, curves)

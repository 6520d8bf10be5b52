"""The pen and the outline's points, by mouse and keyboard."""

import numpy as np
import pytest
import shapely
from gui_aids import ALT, CONTROL, LEFT, SHIFT, type_in
from PySide6.QtCore import Qt

from jigsawstudio.geometry import bezier
from jigsawstudio.gui.features.pen.panel import LinesPanel
from jigsawstudio.model.design import Design
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.storage.archive import load_puzzle, save_puzzle

Key = Qt.Key
SQUARE = [(70, 50), (130, 50), (130, 110), (70, 110)]


@pytest.fixture(scope="module")
def small_puzzle():
    return generate(Design(style="voronoi", size=(200.0, 160.0), pieces=30))


@pytest.fixture
def press(window, qtbot, settle):
    def press_key(key):
        qtbot.keyClick(window.canvas, key)
        settle()

    return press_key


@pytest.fixture
def panel(window, press):
    press(Key.Key_D)
    return window.findChild(LinesPanel)


@pytest.fixture
def pick(qtbot, settle):
    def pick_item(combo, data):
        while (way := combo.findData(data) - combo.currentIndex()) != 0:
            qtbot.keyClick(combo, Key.Key_Down if way > 0 else Key.Key_Up)
        settle()

    return pick_item


@pytest.fixture
def draw(mouse, panel, press, settle):
    def draw_corners(*places):
        for place in places:
            mouse.click(*place)
        if places[0] != places[-1]:
            press(Key.Key_Return)
        settle()

    return draw_corners


def lines_of(window):
    return window.document.puzzle.design.lines


def anchors_of(line):
    return pytest.approx(np.array(line.points[::3]), abs=1e-4)


def distance_to_cut(puzzle, line):
    """How far the part of the line that is on the puzzle strays from the seams."""
    points = bezier.evaluate(line.chain[:, None], np.linspace(0, 1, 20)).reshape(-1, 2)
    points = points[shapely.contains_xy(shapely.box(*puzzle.cut.bounds), *points.T)]
    return puzzle.cut.chains.nearest(points)[2].max()


def test_a_drawn_curve_is_cut_exactly_through_a_new_seed_a_resize_and_a_save(
    window, panel, mouse, qtbot, settle, tmp_path
):
    mouse.click(-4, 60)
    mouse.drag((100, 90), (115, 90), (130, 90))
    mouse.double_click(204, 60)
    settle()
    (line,) = lines_of(window)
    assert np.array(line.points[2:5]) == pytest.approx(np.array([(70, 90), (100, 90), (130, 90)]))
    assert distance_to_cut(window.document.puzzle, line) > 2  # its tabs

    qtbot.keyClick(panel.form.controls["tabs"], Key.Key_Space)
    for changes in ({}, {"seed": 5}, {"size": (250.0, 200.0)}):
        window.document.change_design("Change", window.document.design.but(**changes))
        settle()
        assert distance_to_cut(window.document.puzzle, lines_of(window)[0]) < 0.05
        assert window.document.puzzle.cut.piece_count == 30 and not window.document.puzzle.faults
    assert lines_of(window)[0].points[3] == pytest.approx((125, 112.5))
    save_puzzle(window.document.puzzle, tmp_path / "lines.jigsaw")
    assert load_puzzle(tmp_path / "lines.jigsaw").design.lines == lines_of(window)


def test_a_loop_becomes_a_piece_a_hole_and_an_area(window, panel, draw, pick, qtbot, settle):
    def areas_inside():
        cut = window.document.puzzle.cut
        return cut.areas[shapely.contains_xy(shapely.Polygon(SQUARE), *cut.centroids.T)]

    draw(*SQUARE, SQUARE[0])
    qtbot.keyClick(panel.form.controls["tabs"], Key.Key_Space)
    pick(panel.form.controls["role"], "piece")
    assert areas_inside() == pytest.approx([3600])
    pick(panel.form.controls["role"], "hole")
    assert window.document.puzzle.cut.areas.sum() == pytest.approx(200 * 160 - 3600)
    pick(panel.form.controls["role"], "area")
    pick(panel.styles, "classic")
    type_in(panel.sizing.controls["piece_size"].entry, "2 cm")
    settle()
    assert len(areas_inside()) == 9 and not window.document.puzzle.faults
    (form,) = (form for form in panel.settings_forms.values() if not form.isHidden())
    pick(form.controls["tab"], "bulb")
    assert lines_of(window)[0].settings == {"tab": "bulb"}


def test_a_circle_is_a_puzzle_of_its_own_and_can_be_resized(window, panel, mouse, qtbot, settle):
    qtbot.mouseClick(panel.circle, LEFT)
    mouse.drag((148, 80), (150, 80), (155, 80), modifiers=SHIFT)
    settle()
    puzzle = window.document.puzzle
    assert bezier.bounds(lines_of(window)[0].chain) == pytest.approx((45, 25, 155, 135))
    assert any("2 sections" in note.text for note in puzzle.notes) and not puzzle.faults


def test_points_handles_and_whole_lines_are_dragged_each_as_one_step(window, draw, mouse, press, settle):
    draw((-4, 40), (100, 40), (204, 40))
    mouse.drag((100, 40), (100, 50), (100, 70))
    settle()
    assert anchors_of(lines_of(window)[0]) == [(-4, 40), (100, 70), (204, 40)]
    handle = lines_of(window)[0].points[4]
    assert handle == pytest.approx((100 + 104 / 3, 60))  # still straight

    mouse.drag(handle, (140, 80), (140, 90), modifiers=ALT)
    settle()
    mouse.drag((48, 55), (48, 60), (48, 75))
    settle()
    assert lines_of(window)[0].points[4] == pytest.approx((140, 110))
    assert window.document.history.count() == 4

    mouse.double_click(48, 75)
    assert len(window.document.design.lines[0].chain) == 3
    press(Key.Key_Delete)
    assert anchors_of(lines_of(window)[0]) == [(-4, 60), (100, 90), (204, 60)]
    press(Key.Key_Delete)
    assert not lines_of(window)
    window.document.undo()
    assert len(lines_of(window)) == 1


def test_a_line_that_is_being_drawn_can_be_taken_back_but_is_not_lost(window, panel, mouse, press):
    for place in SQUARE:
        mouse.click(*place)
    press(Key.Key_Escape)
    assert not lines_of(window) and window.canvas.tool.name == "pen"
    for place in [(60, -4), (60, 164), (90, 90)]:
        mouse.click(*place)
    press(Key.Key_Backspace)
    press(Key.Key_V)
    assert anchors_of(lines_of(window)[0]) == [(60, -4), (60, 164)] and window.canvas.tool.name != "pen"


def test_a_line_may_start_on_another(window, draw, mouse, press):
    draw((-4, 80), (204, 80))
    mouse.click(100, 80, CONTROL)
    mouse.click(100, 164)
    press(Key.Key_Return)
    assert len(lines_of(window)) == 2 and not window.document.puzzle.faults


def test_loaded_lines_are_chosen_together(window, panel, choose_file, pick, qtbot, settle, tmp_path):
    circles = "".join(f'<circle cx="{x}" cy="80" r="16"/>' for x in (60, 140))
    page = 'xmlns="http://www.w3.org/2000/svg" width="200mm" height="160mm" viewBox="0 0 200 160"'
    (tmp_path / "eyes.svg").write_text(f"<svg {page}>{circles}</svg>")
    choose_file(tmp_path / "eyes.svg")
    qtbot.mouseClick(panel.load, LEFT)
    settle()
    pick(panel.form.controls["role"], "hole")
    assert window.document.puzzle.cut.areas.sum() == pytest.approx(200 * 160 - 2 * np.pi * 16**2, rel=1e-3)
    qtbot.mouseClick(panel.delete, LEFT)
    settle()
    assert not lines_of(window) and not (window.document.puzzle.cut.seams.kinds == SeamKind.HOLE).any()


def test_the_outlines_points_are_dragged_and_lines_keep_their_place(window, draw, mouse, press, settle, tmp_path):
    draw(*SQUARE, SQUARE[0])
    press(Key.Key_O)
    mouse.drag((0, 0), (-5, -5), (-10, -6))
    settle()
    puzzle = window.document.puzzle
    assert puzzle.cut.size == pytest.approx((210, 166), abs=0.01) and puzzle.cut.piece_count == 30
    assert lines_of(window)[0].points[0] == pytest.approx((80, 56))
    area = shapely.Polygon([(0, 0), (210, 6), (210, 166), (10, 166)]).area
    assert puzzle.cut.areas.sum() == pytest.approx(area, rel=1e-4) and not puzzle.faults

    mouse.drag((110, 166), (110, 160), (110, 150))
    settle()
    press(Key.Key_Up)
    assert window.document.puzzle.cut.areas.sum() == pytest.approx(area - 100 * 17, rel=1e-4)
    save_puzzle(window.document.puzzle, tmp_path / "own.jigsaw")
    assert load_puzzle(tmp_path / "own.jigsaw").design == window.document.design
    press(Key.Key_Delete)
    assert window.document.puzzle.cut.areas.sum() == pytest.approx(area, rel=1e-4)


def test_an_outline_may_not_cross_itself(window, mouse, press, qtbot, settle):
    press(Key.Key_O)
    with qtbot.waitSignal(window.studio.notifier.told) as told:
        mouse.drag((100, 0), (100, 100), (100, 170))
    settle()
    assert "cross itself" in told.args[0] and window.document.history.count() == 0

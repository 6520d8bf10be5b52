import numpy as np
import pytest
import shapely
from gui_aids import ALT, LEFT
from PySide6.QtCore import QPointF, Qt
from steering_aids import scene, share_followed, steered

from jigsawstudio.gui.features.basics.feature import Basics
from jigsawstudio.gui.features.guides.overlays import GuideOverlays
from jigsawstudio.gui.features.guides.panel import SteeringPanel
from jigsawstudio.model.design import Design
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.pipeline.resolving import ResolvedDesign


@pytest.fixture
def window(open_window):
    window = open_window(generate(Design(style="voronoi", size=(300.0, 200.0), pieces=50)))
    window.studio.workspace.open_section("steering")
    return window


@pytest.fixture
def panel(window):
    return window.findChild(SteeringPanel)


def seams_touch(window, shape):
    cut = window.document.puzzle.cut
    return shapely.intersects(cut.chains.flatten(0.02).linestrings(), shape).any()


def mean_area(window, left, right):
    cut = window.document.puzzle.cut
    x = shapely.get_x(shapely.centroid(cut.polygons()))
    return cut.areas[(left < x) & (x < right)].mean()


def test_the_strength_slider_needs_a_picture_and_draws_seams_onto_it(window, panel, settle, qtbot):
    assert not panel.following.isEnabled()
    window.document.change_design("Add a picture", steered(scene("hills"), "voronoi", 0, (300.0, 200.0), 50))
    settle()
    before = share_followed(window.document.puzzle)
    qtbot.keyClick(panel.following.controls["follow"].slider, Qt.Key.Key_End)
    settle()
    assert share_followed(window.document.puzzle) > 3 * before


def test_a_keep_whole_stroke_clears_its_seams_shows_and_is_one_undo_step(window, panel, settle, mouse, qtbot):
    stroke, before = shapely.LineString([(90, 80), (130, 100), (170, 90)]).buffer(14.5), window.document.puzzle.cut
    assert seams_touch(window, stroke)
    qtbot.keyClick(window.canvas, Qt.Key.Key_B)
    mouse.drag((90, 80), (130, 100), (170, 90))
    settle()
    overlay = window.findChild(GuideOverlays).whole
    assert not seams_touch(window, stroke) and not window.document.puzzle.faults
    assert overlay.isVisible() and overlay.contains(QPointF(130, 100)) and not overlay.contains(QPointF(130, 130))
    window.document.undo()
    assert window.document.puzzle.cut.chains.curves.tobytes() == before.chains.curves.tobytes()
    assert not overlay.isVisible()


def test_a_stroke_keeps_its_place_on_the_puzzle_when_the_size_is_typed_anew(window, settle, mouse, qtbot):
    qtbot.keyClick(window.canvas, Qt.Key.Key_B)
    mouse.click(90, 60)
    settle()
    size = window.findChild(Basics).size
    size.selectAll()
    qtbot.keyClicks(size, "450x300\r")
    settle()
    assert ResolvedDesign.of(window.document.puzzle).obstacles.bounds == pytest.approx(
        (112.5, 67.5, 157.5, 112.5), abs=0.1
    )


def test_alt_rubs_out_escape_cancels_and_clear_clears(window, panel, settle, mouse, qtbot):
    qtbot.keyClick(window.canvas, Qt.Key.Key_B)
    mouse.drag((60, 100), (200, 100))
    qtbot.keyClick(window.canvas, "]")
    mouse.click(200, 100, ALT)
    mouse.press(250, 50)
    qtbot.keyClick(window.canvas, Qt.Key.Key_Escape)
    mouse.release(250, 50)
    settle()
    overlay = window.findChild(GuideOverlays).whole
    assert [overlay.contains(QPointF(*place)) for place in ((80, 100), (183, 100), (250, 50))] == [True, False, False]
    qtbot.mouseClick(panel.clears[window.canvas.tool], LEFT)
    settle()
    assert window.document.puzzle.design.guides.keep_whole == ()


def test_painted_sizes_show_and_steer_the_pieces(window, panel, settle, mouse, qtbot):
    qtbot.keyClick(window.canvas, Qt.Key.Key_B, Qt.KeyboardModifier.ShiftModifier)
    for _ in range(6):
        qtbot.keyClick(window.canvas, "]")
    mouse.drag((50, 0), (50, 200))
    qtbot.mouseClick(window.canvas.tool.buttons.button(1), LEFT)
    mouse.drag((250, 0), (250, 200))
    settle()
    assert mean_area(window, 200, 300) > 2 * mean_area(window, 0, 100)
    seen = window.canvas.viewport().grab().toImage()
    blueness = [
        np.mean(
            [(pixel := seen.pixelColor(window.canvas.mapFromScene(x, y))).blue() - pixel.red() for y in range(50, 150)]
        )
        for x in (50, 250)
    ]
    assert blueness[0] > 30 and blueness[1] < -60


def test_a_size_map_is_chosen_from_the_panel(window, panel, settle, qtbot):
    assert not panel.sizing.controls["size_angle"].isVisible()
    qtbot.keyClick(panel.sizing.controls["size_map"], "l")
    settle()
    assert panel.sizing.controls["size_angle"].isVisible()
    assert mean_area(window, 200, 300) > 1.5 * mean_area(window, 0, 100)


def test_a_style_of_even_pieces_says_which_can_vary(window, panel, settle, qtbot):
    qtbot.keyClick(window.canvas, Qt.Key.Key_B, Qt.KeyboardModifier.ShiftModifier)
    window.document.change_design("Change style", window.document.design.but(style="classic"))
    settle()
    assert not panel.sizing.isEnabled() and "Voronoi" in panel.size_hint.text()
    assert window.canvas.tool is window.canvas.default_tool

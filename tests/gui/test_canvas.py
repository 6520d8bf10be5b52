import numpy as np
import pytest
from gui_aids import NO_KEYS
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QWheelEvent
from PySide6.QtWidgets import QApplication

from jigsawstudio.gui.canvas import tiles
from jigsawstudio.gui.canvas.paths import path_of, polyline_path
from jigsawstudio.gui.canvas.tool import Tool
from jigsawstudio.gui.canvas.view import CanvasLayer
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.model.design import Design
from jigsawstudio.pipeline.generation import generate


class Recorder(Tool):
    name, shortcut = "recorder", ""

    def __init__(self, window):
        super().__init__(window)
        self.document, self.calls = window.document, []

    def press(self, pointer):
        self.calls.append("press")
        return True

    def drag(self, pointer):
        self.calls.append("drag")
        self.document.preview(self.document.puzzle.cut)

    def release(self, pointer):
        self.calls.append(("release", round(pointer.x, 6), round(pointer.y, 6)))

    def abort(self):
        self.calls.append("abort")


@pytest.fixture
def recorder(window):
    window.studio.workspace.add_tool(tool := Recorder(window), default=True)
    return tool


def picture(canvas):
    return canvas.viewport().grab().toImage()


def test_a_path_equals_one_drawn_curve_by_curve(small_puzzle):
    expected = QPainterPath()
    for chain in small_puzzle.cut.chains:
        expected.moveTo(*chain[0, 0].tolist())
        for curve in chain:
            expected.cubicTo(*curve[1:].ravel().tolist())
    assert path_of(small_puzzle.cut.chains) == expected


def test_a_path_of_polylines_equals_one_drawn_point_by_point():
    lines, expected = ([(0, 0), (4, 0), (4, 3), (0, 0)], [(7, 1), (9, 2)]), QPainterPath()
    for line in lines:
        expected.addPolygon([QPointF(*point) for point in line])
    assert polyline_path(*lines) == expected and polyline_path().isEmpty()


def test_the_wheel_zooms_at_the_pointer_and_fit_comes_back(window):
    canvas, position = window.canvas, QPointF(200, 150)
    place, scale = canvas.place_at(position), canvas.mm_per_pixel
    still = (Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(canvas.viewport(), QWheelEvent(position, position, QPoint(), QPoint(0, 480), *still))
    assert canvas.mm_per_pixel < scale / 2
    assert canvas.place_at(position) == pytest.approx(place, abs=canvas.mm_per_pixel)
    window.studio.actions["fit"].trigger()
    assert canvas.mm_per_pixel == pytest.approx(scale)


def test_space_pans_with_any_tool(qtbot, window, mouse, recorder):
    before = window.canvas.place_at(QPointF())
    qtbot.keyPress(window.canvas, Qt.Key.Key_Space)
    mouse.press(40, 40)
    mouse.move(60, 30)
    assert np.subtract(before, window.canvas.place_at(QPointF())) == pytest.approx((20, -10), abs=0.3)
    assert not recorder.calls


def test_a_tool_gets_its_drag_in_millimetres(mouse, recorder):
    mouse.drag((10, 10), (33.5, 21.25))
    assert recorder.calls == ["press", "drag", ("release", 33.5, 21.25)]


@pytest.mark.parametrize("cause", ["escape", "tool", "focus", "cut"])
def test_every_interruption_aborts_a_drag_once(qtbot, window, mouse, recorder, cause):
    mouse.press(10, 10)
    mouse.move(20, 20)
    if cause == "escape":
        qtbot.keyClick(window.canvas, Qt.Key.Key_Escape)
    elif cause == "tool":
        window.studio.actions["tool-pan"].trigger()
    elif cause == "focus":
        window.canvas.clearFocus()
    else:
        window.document.open(generate(window.document.design.but(seed=2)))
    mouse.release(20, 20)
    assert recorder.calls == ["press", "drag", "abort"]
    assert window.document.shown is window.document.puzzle


def test_a_preview_is_drawn_and_leaves_no_trace(window, settle):
    cut = window.document.puzzle.cut
    seam = int(np.flatnonzero(cut.seams.inner)[3])
    chain = cut.chains[seam].copy()
    chain[0, 1:3] += 9
    before = picture(window.canvas)
    window.document.preview(cut.redraw({seam: chain}))
    assert picture(window.canvas) != before
    window.document.end_preview()
    assert picture(window.canvas) == before


def test_a_large_cut_shown_through_tile_images_looks_like_one_drawn_directly(window, settle, monkeypatch):
    def pixels():
        QApplication.processEvents()
        settle()
        image = picture(window.canvas)
        return np.array(image.constBits(), int)

    window.document.open(generate(Design(size=(900.0, 600.0), pieces=1200)))
    window.canvas.zoom_by(1.3)
    monkeypatch.setattr(tiles, "_MOST_DIRECT_CURVES", 0)
    through_images = pixels()
    monkeypatch.setattr(tiles, "_MOST_DIRECT_CURVES", 10**9)
    direct = pixels()
    assert (direct < 128).mean() > 0.02
    assert (np.abs(through_images - direct) > 60).mean() < 0.001


def test_a_layer_stays_hidden_until_everyone_lets_go(window):
    canvas = window.canvas

    def middle_of_a_piece():
        return picture(canvas).pixelColor(canvas.mapFromScene(20, 20))

    shown = middle_of_a_piece()
    for owner in ("one", "other"):
        canvas.hide_layers(owner, CanvasLayer.BOARD, CanvasLayer.ART)
    canvas.hide_layers("one")
    assert middle_of_a_piece() == QColor(colors().canvas) != shown
    canvas.hide_layers("other")
    assert middle_of_a_piece() == shown

import json
from dataclasses import replace

import numpy as np
import pytest
import shapely
from editing_aids import sample
from gui_aids import LEFT, NO_KEYS, drop
from picture_files import asset_of, ramp, ring
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from jigsawstudio.geometry import bezier
from jigsawstudio.gui.features.picture.painting import View
from jigsawstudio.gui.features.picture.panel import PicturePanel
from jigsawstudio.gui.features.picture.sprite_dialog import SpriteDialog
from jigsawstudio.gui.features.picture.views import Views
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pictures.placement import picture_box
from jigsawstudio.pictures.rendering.colouring import PALETTE
from jigsawstudio.storage.materials import material_named

RAMP = asset_of(ramp(1200, 900), "ramp.png")


@pytest.fixture
def panel(window):
    window.studio.workspace.open_section("picture")
    return window.findChild(PicturePanel)


@pytest.fixture
def views(window):
    return window.findChild(Views)


@pytest.fixture
def seen(qtbot, window, views, settle):
    """The colours on the canvas at places in mm, once all is painted."""

    def at(*places):
        settle()
        qtbot.waitUntil(lambda: views.backdrop.current, timeout=60_000)
        image = window.canvas.viewport().grab().toImage()
        return np.array([image.pixelColor(window.canvas.mapFromScene(*place)).getRgb()[:3] for place in places])

    return at


@pytest.fixture
def load(window, tmp_path, choose_file, settle):
    def by_menu(asset):
        (tmp_path / asset.name).write_bytes(asset.data)
        choose_file(tmp_path / asset.name)
        window.studio.actions["load-picture"].trigger()
        settle()

    return by_menu


def centres(window):
    return shapely.get_coordinates(shapely.centroid(window.document.puzzle.cut.polygons()))


def free_size(window):
    puzzle = window.document.puzzle
    window.document.open(replace(puzzle, design=puzzle.design.but(size=160.0)))


def test_a_loaded_picture_shows_under_the_same_cut(window, panel, load, seen):
    cut = window.document.puzzle.cut
    load(RAMP)
    assert window.document.puzzle.cut is cut
    assert seen(*centres(window))[:, :2] == pytest.approx(centres(window) / (160, 120) * 255, abs=3)
    assert panel.resolution.text().startswith("190 dpi")
    assert not panel.warning.isVisible()
    window.document.undo()
    assert window.document.design.picture is None


def test_a_dropped_picture_gives_its_proportions(window, tmp_path, settle):
    free_size(window)
    ramp(400, 200).save(tmp_path / "wide.webp")
    drop(window, tmp_path / "wide.webp")
    settle()
    assert window.document.puzzle.cut.size == pytest.approx((160, 80))


def test_pictures_never_destroy_hand_edits(qtbot, window, panel, settle, answers):
    free_size(window)
    cut = window.document.puzzle.cut
    window.document.edit("Pin", cut.with_seams(cut.seams.set_fields(cut.seams.inner, pinned=True)))
    answers.append("Cancel")
    qtbot.mouseClick(panel.thumbnails["mandala"], LEFT)
    settle()
    assert window.document.puzzle.design.picture.file.name == "mandala.jpg"
    assert panel.thumbnails["mandala"].isChecked()
    window.studio.actions["remove-picture"].trigger()
    settle()
    assert window.document.puzzle.design.picture is None
    assert window.document.puzzle.cut.chains.curves.tobytes() == cut.chains.curves.tobytes()
    assert answers == ["Cancel"]


def test_a_damaged_picture_is_refused_and_changes_nothing(window, load):
    load(RAMP)
    load(Asset("torn.png", RAMP.data[:900]))
    assert "torn.png is damaged" in window.banner.text
    assert window.document.design.picture.file == RAMP


def test_fit_fill_and_taking_the_proportions(qtbot, window, panel, load, seen):
    load(asset_of(ramp(300, 100)))
    assert panel.warning.isVisible() and "too coarse" in panel.warning.text()
    qtbot.mouseClick(panel.fits["fit"], LEFT)
    assert seen((20, 8)).tolist() == [[255, 255, 255]]
    assert "blank" in panel.warning.text()
    qtbot.mouseClick(panel.fits["fill"], LEFT)
    assert seen((20, 8))[0] == pytest.approx((85, 17, 60), abs=3)
    qtbot.mouseClick(panel.proportions, LEFT)
    seen()
    assert window.document.puzzle.cut.size == pytest.approx((160, 160 / 3))
    assert not panel.proportions.isVisible()


def test_a_drag_moves_the_picture_in_one_step(qtbot, window, load, mouse, seen):
    load(RAMP)
    qtbot.keyClick(window.canvas, Qt.Key.Key_M)
    mouse.drag((50, 50), (60, 55), (70, 60))
    assert window.document.design.picture.offset == pytest.approx((20, 10))
    assert seen((60, 60))[0, :2] == pytest.approx((40 / 160 * 255, 50 / 120 * 255), abs=3)
    mouse.press(50, 50)
    mouse.move(90, 90)
    qtbot.keyClick(window.canvas, Qt.Key.Key_Escape)
    assert window.document.design.picture.offset == pytest.approx((20, 10))
    window.document.undo()
    assert window.document.design.picture == Picture(file=RAMP)


def test_wheel_keys_and_double_click_place_the_picture(qtbot, window, load, mouse):
    load(RAMP)
    canvas, scale = window.canvas, window.canvas.mm_per_pixel
    qtbot.keyClick(canvas, Qt.Key.Key_M)
    corner, phase = canvas.viewportTransform().map(QPointF(0, 0)), Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(corner, corner, QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, NO_KEYS, phase, False)
    QApplication.sendEvent(canvas.viewport(), wheel)
    qtbot.keyClick(canvas, Qt.Key.Key_Left)
    assert picture_box(window.document.design.picture, (0, 0, 160, 120)) == pytest.approx(
        (-0.5, 0, 175.9, 132.3), abs=0.01
    )
    assert canvas.mm_per_pixel == scale
    mouse.double_click(50, 50)
    assert window.document.design.picture == Picture(file=RAMP)
    window.studio.actions["remove-picture"].trigger()
    assert canvas.tool is canvas.default_tool


def test_transparency_is_traced_into_the_outline(qtbot, window, panel, load, seen):
    load(RAMP)
    assert not panel.trace.isVisible()
    load(asset_of(ring()))
    qtbot.mouseClick(panel.trace, LEFT)
    inside, hole = seen((2, 53), (80, 53))
    assert window.document.puzzle.cut.size == pytest.approx((160, 106.7), abs=0.2)
    assert inside == pytest.approx((200, 30, 30), abs=60)
    assert tuple(hole) == colors().canvas.getRgb()[:3]


def test_neighbours_get_different_colours(qtbot, window, seen):
    qtbot.keyClick(window.canvas, Qt.Key.Key_2)
    shown, cut = seen(*centres(window)), window.document.puzzle.cut
    assert {QColor(*colour).name() for colour in shown.tolist()} <= set(PALETTE)
    assert np.diff(shown[cut.sides[cut.between_pieces]], axis=1).any(axis=2).all()
    qtbot.keyClick(window.canvas, Qt.Key.Key_1)
    assert tuple(seen(centres(window)[0])[0]) == colors().board.getRgb()[:3]


def test_colours_follow_a_drag_its_end_and_its_undo(qtbot, window, seen):
    qtbot.keyClick(window.canvas, Qt.Key.Key_2)
    document, cut = window.document, window.document.puzzle.cut
    seam = int(np.flatnonzero(cut.seams.inner)[0])
    flat = cut.redraw({seam: bezier.lines(*cut.chains.ends[seam])})
    giver, taker = sorted(cut.sides[seam], key=lambda piece: flat.areas[piece] - cut.areas[piece])
    head = shapely.maximum_inscribed_circle(cut.polygons([giver])[0] - flat.polygons([giver])[0]).coords[0]
    before, after = seen(*centres(window)[[giver, taker]]).tolist()
    assert seen(head).tolist() == [before]
    document.preview(flat)
    assert window.canvas.viewport().grab().toImage().pixelColor(window.canvas.mapFromScene(*head)) == QColor(*after)
    document.end_preview()
    assert seen(head).tolist() == [before]
    document.edit("Flatten", flat)
    assert seen(head).tolist() == [after]
    document.undo()
    assert seen(head).tolist() == [before]


def test_the_material_view_follows_the_material(qtbot, window, seen):
    qtbot.keyClick(window.canvas, Qt.Key.Key_4)
    red, _, blue = seen(*centres(window)).mean(axis=0)
    assert red > blue + 40
    window.document.change_design("Acrylic", window.document.design.but(material=material_named("acrylic-3mm")))
    red, _, blue = seen(*centres(window)).mean(axis=0)
    assert blue > red + 40


def test_the_view_is_painted_again_after_zooming_and_panning(window, load, seen):
    load(RAMP)
    for x, y in centres(window)[[0, 11]]:
        window.canvas.zoom_to(x, y)
        window.canvas.zoom_by(20)
        assert seen((x, y))[0, :2] == pytest.approx((x / 160 * 255, y / 120 * 255), abs=3)


def test_the_slider_moves_pieces_apart_and_a_tool_brings_them_back(qtbot, window, views, load, mouse, seen):
    load(RAMP)
    cut, tool, corner = window.document.puzzle.cut, window.canvas.tool, (41.5, 43)
    qtbot.keyClick(window.canvas, Qt.Key.Key_5)
    qtbot.keyClick(views.spread, Qt.Key.Key_Home)
    assert views.spread.isVisible()
    assert seen(corner)[0, 2] < 80
    qtbot.keyClick(views.spread, Qt.Key.Key_End)
    assert tuple(seen(corner)[0]) == colors().canvas.getRgb()[:3]
    assert seen(*centres(window))[:, :2] == pytest.approx(centres(window) / (160, 120) * 255, abs=5)
    mouse.drag((40, 20), (45, 22))
    assert window.document.puzzle.cut is cut
    window.canvas.set_tool(tool)
    assert views.view == View.PICTURE and not views.spread.isVisible()


def test_a_design_with_a_picture_opens_on_it(window, views):
    puzzle = window.document.puzzle
    window.document.open(replace(puzzle, design=puzzle.design.but(picture=Picture(file=RAMP))))
    assert views.view == View.PICTURE


def test_piece_images_are_exported(qtbot, window, load, settle, tmp_path, monkeypatch):
    load(RAMP)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "out"))
    window.studio.actions["export-sprites"].trigger()
    dialog = window.findChild(SpriteDialog)
    for button in (dialog.atlas, dialog.bevel, dialog.export):
        qtbot.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
    settle()
    index = json.loads((tmp_path / "out" / "pieces.json").read_text())
    assert (index["width"], index["bevel"], len(index["pieces"])) == (1200, True, 12)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["atlas-1.png", "pieces.json"]
    assert "Exported 12 piece images" in window.banner.text


def test_a_whimsy_stands_out_on_the_picture(window, load, seen):
    window.document.change_design(
        "Add", window.document.design.but(whimsies=(Whimsy(name="moon", centre=(80, 60), size=50),))
    )
    load(asset_of(Image.new("RGB", (400, 300), "navy"), "night.png"))
    cut = window.document.puzzle.cut
    wall = cut.chains.take(cut.seams.records["kind"] == SeamKind.WHIMSY).curves[:, 0]
    pixel = window.canvas.mm_per_pixel
    beside = [seen(*(wall + np.multiply(way, pixel)))[:, 0] for way in ((1.5, 0), (0, 1.5), (-1.5, 0), (0, -1.5))]
    assert np.median(np.max(beside, axis=0)) > 170


def test_another_puzzle_starts_with_the_usual_view_and_tool(window, views, load, small_puzzle):
    load(RAMP)
    window.studio.actions["tool-whimsy"].trigger()
    window.document.open(small_puzzle)
    assert views.view == View.LINES and window.canvas.tool is window.canvas.default_tool


def test_an_imported_cut_takes_a_picture_and_offers_no_other_shape(window, panel, load):
    window.document.open(sample("imported"))
    load(asset_of(ramp(400, 100).convert("RGBA"), "wide.png"))
    assert window.document.design.picture and not (panel.proportions.isVisible() or panel.trace.isVisible())

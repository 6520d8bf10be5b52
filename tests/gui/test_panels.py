import numpy as np
import pytest
from gui_aids import LEFT, type_in
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QLabel

from jigsawstudio.gui.features.basics.feature import Basics
from jigsawstudio.gui.features.report.faults import FaultsPanel
from jigsawstudio.gui.features.report.summary import Summary
from jigsawstudio.gui.features.style.panel import StylePanel
from jigsawstudio.gui.widgets.wording import duration
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.regions.whimsies.motifs import library_names
from jigsawstudio.storage.files import resource
from jigsawstudio.storage.materials import material_named
from jigsawstudio.styles.registry import STYLES


@pytest.fixture
def enter(settle):
    def type_into(entry, text):
        type_in(entry, text)
        settle()

    return type_into


def test_size_and_count_are_read_as_typed(window, enter):
    basics = window.findChild(Basics)
    enter(basics.size, "12x8in")
    assert window.document.puzzle.cut.size == pytest.approx((304.8, 203.2))
    assert basics.size.text() == "304.8 × 203.2 mm"
    enter(basics.count, "6 x 4")
    assert window.document.puzzle.cut.piece_count == 24


def test_a_whimsy_keeps_its_place_on_a_resized_puzzle(window, settle, enter):
    whimsy = Whimsy(name=library_names()[0], centre=(60.0, 60.0), size=60.0)
    window.document.change_design("Add whimsy", window.document.design.but(whimsies=(whimsy,)))
    settle()
    enter(window.findChild(Basics).size, "320")
    (moved,) = window.document.puzzle.design.whimsies
    assert (moved.centre, moved.size) == ((120, 120), 120)


def test_the_world_of_a_grown_style_is_stated_in_cells(window, settle):
    panel = window.findChild(StylePanel)
    panel.thumbnails["starfish"].click()
    settle()
    assert "It grows on 40 × 30 cells of 4 mm." in [cell.text() for cell in panel.findChildren(QLabel)]


def test_inches_apply_to_what_is_shown_and_typed(window, enter):
    basics = window.findChild(Basics)
    window.studio.actions["unit-in"].trigger()
    enter(basics.size, "10 x 7,5")
    assert window.document.puzzle.cut.size == pytest.approx((254, 190.5))
    assert window.findChild(Summary).values["size"].text() == "10 × 7.5 in"


def test_undo_works_while_a_field_has_the_focus(qtbot, window, enter):
    seed = window.findChild(Basics).seed
    enter(seed, "42")
    qtbot.keyClick(seed, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert seed.text() == "1" and window.document.design.seed == 1


def test_nonsense_is_explained_and_the_old_value_comes_back(window, enter):
    basics = window.findChild(Basics)
    enter(basics.size, "large")
    assert "not a number" in window.banner.text
    assert basics.size.text() == "160 × 120 mm" and window.document.history.count() == 0


def test_another_way_of_counting_keeps_the_division(qtbot, window, settle):
    basics = window.findChild(Basics)
    qtbot.keyClick(basics.way, Qt.Key.Key_Down)
    settle()
    assert basics.count.text() == "40 mm" and window.document.puzzle.cut.piece_count == 12


def test_the_variation_key_gives_another_cut(qtbot, window, settle):
    before = window.document.puzzle.cut.chains.curves
    qtbot.keyClick(window.canvas, Qt.Key.Key_N)
    settle()
    assert not np.array_equal(window.document.puzzle.cut.chains.curves, before)
    assert window.studio.actions["undo"].text() == "&Undo new variation"


def test_every_style_has_a_thumbnail_and_help_for_every_setting(window, settle):
    assert {path.stem for path in resource("thumbnails").iterdir()} == set(STYLES)
    panel = window.findChild(StylePanel)
    for name, button in panel.thumbnails.items():
        button.click()
        assert window.document.design.style == name
        assert all(field.help for field in panel.form.fields.values())


def test_a_style_with_large_pieces_takes_as_many_as_fit(window, settle):
    window.document.change_design("Count", window.document.design.but(grid=(14, 10)))
    settle()
    window.findChild(StylePanel).thumbnails["maze"].click()
    settle()
    assert window.document.puzzle.design.style == "maze"
    assert f"now {window.document.design.pieces}" in window.banner.text


def test_a_whole_slider_move_is_one_step(qtbot, window, settle):
    slider = window.findChild(StylePanel).form.controls["jitter"].slider
    for way in (1, -1):
        start = QPoint(round(7 + (slider.width() - 14) * slider.value() / slider.maximum()), slider.height() // 2)
        qtbot.mousePress(slider, LEFT, pos=start)
        for shift in (8, 16, 24):
            qtbot.mouseMove(slider, start + QPoint(way * shift, 0))
            settle()
        qtbot.mouseRelease(slider, LEFT, pos=start + QPoint(way * 24, 0))
    assert window.document.history.count() == 2
    window.document.undo()
    assert window.document.puzzle.design.settings["jitter"] > 0.65
    assert window.studio.actions["undo"].text() == "&Undo change jitter"


def test_a_typed_setting_is_checked_against_its_range(window, enter):
    entry = window.findChild(StylePanel).form.controls["tab_size"].entry
    enter(entry, "0,22")
    assert window.document.puzzle.design.settings == {"tab_size": 0.22}
    enter(entry, "5")
    assert "must be from" in window.banner.text and entry.text() == "0.22"


def test_the_impact_is_dragged_in_one_step(window, settle, mouse):
    document = window.document
    settings = {"impact_x": 0.5, "impact_y": 0.5}
    document.change_design("Shatter", document.design.but(style="shatter", settings=settings, grid=None, pieces=20))
    settle()
    mouse.press(80, 60)
    for place in ((60, 50), (40, 30)):
        mouse.move(*place)
        settle()
    mouse.release(40, 30)
    assert document.puzzle.design.settings == {"impact_x": 0.25, "impact_y": 0.25}
    assert document.history.count() == 2


def test_the_figures_are_those_of_the_tool_path(qtbot, window):
    figures = window.findChild(Summary)
    qtbot.waitUntil(lambda: figures.current, timeout=120_000)
    assert figures.values["pieces"].text() == "12"
    assert figures.values["cut_length"].text() == f"{window.document.puzzle.cut.length / 1000:.2f} m"
    assert [duration(seconds) for seconds in (42, 600, 7260)] == ["42 s", "10 min", "2 h 1 min"]


def test_a_fault_is_listed_shown_and_fixed(qtbot, window, settle):
    document, panel = window.document, window.findChild(FaultsPanel)
    cut = document.puzzle.cut
    corner = cut.seams_of([cut.piece_at(5, 5)])
    straight = {int(seam): np.linspace(*cut.chains.ends[seam], 4)[None] for seam in corner if cut.seams.inner[seam]}
    document.edit("Straighten", cut.redraw(straight, tab_shape=b""))
    settle()
    fault = document.puzzle.faults[0]
    assert "fault" in panel.verdict.text() and panel.markers.places[0].tolist() == [fault.x, fault.y]
    qtbot.mouseClick(panel.list.viewport(), LEFT, pos=QPoint(60, 10))
    clear_of_bars = window.canvas.viewport().rect().adjusted(0, 0, 0, -window.canvas.bottom_inset)
    middle = window.canvas.place_at(QPointF(clear_of_bars.center()))
    assert middle == pytest.approx((fault.x, fault.y), abs=1)
    qtbot.mouseClick(panel.fix, LEFT)
    settle()
    assert fault not in document.puzzle.faults
    document.undo()
    settle()
    window.studio.actions["fix-all"].trigger()
    settle()
    assert panel.verdict.text() == "Ready to cut" and not len(panel.markers.places)


def test_the_place_of_a_refusal_is_marked_until_dismissed(window):
    before = window.canvas.viewport().grab().toImage()
    window.studio.notifier.complain(InputError("the outline has a gap", place=(100.0, 100.0)))
    assert window.canvas.viewport().grab().toImage() != before
    window.banner.dismiss()
    assert window.canvas.viewport().grab().toImage() == before


def test_a_style_that_needs_more_room_allows_for_the_whimsies(window, settle):
    whimsies = (Whimsy(name="butterfly"), Whimsy(name="dove"))
    heart = Design(outline=Outline(shape="heart"), whimsies=whimsies, material=material_named("3 mm acrylic"))
    window.document.open(generate(heart))
    window.findChild(StylePanel).thumbnails["starfish"].click()
    settle()
    assert window.document.puzzle.design.style == "starfish" and "the count is now" in window.banner.text

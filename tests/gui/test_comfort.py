"""Small things that a user notices at once."""

from typing import Annotated

import pytest
from gui_aids import CONTROL, LEFT, type_in
from msgspec.structs import replace
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QApplication, QCompleter, QFileDialog, QLineEdit

from jigsawstudio.gui.features.basics.feature import Basics
from jigsawstudio.gui.features.machine.feature import Cutting
from jigsawstudio.gui.features.report.faults import FaultsPanel
from jigsawstudio.gui.features.style.growth import GrowthPlayer
from jigsawstudio.gui.features.style.panel import StylePanel
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.model.fault import Note
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.settings import Settings, about

SMALL_SCREEN = 1093, 614
TITLE_BAR = 32


@pytest.mark.parametrize("paused", [True, False])
def test_the_view_buttons_work_over_colonies(qtbot, window, settle, paused):
    qtbot.mouseClick(window.findChild(StylePanel).thumbnails["starfish"], LEFT)
    settle()
    player = window.findChild(GrowthPlayer)
    player.set_pace(3)
    qtbot.keyClick(window.canvas, Qt.Key.Key_G)
    qtbot.waitUntil(lambda: player.steps >= 1, timeout=60_000)
    if paused:
        qtbot.keyClick(window.canvas, Qt.Key.Key_G)
        settle()

    def wood_is_shown():
        image, canvas = window.canvas.viewport().grab().toImage(), window.canvas
        pixels = [image.pixelColor(canvas.mapFromScene(x, y)) for x in range(10, 160, 20) for y in range(10, 120, 20)]
        return all(pixel.red() > pixel.green() > pixel.blue() and pixel != colors().board for pixel in pixels)

    assert not wood_is_shown()
    qtbot.keyClick(window.canvas, Qt.Key.Key_4)
    qtbot.waitUntil(wood_is_shown, timeout=30_000)
    assert player.playing != paused


def test_export_opens_from_a_number_field_with_what_was_just_typed(qtbot, window, settle):
    seed = window.findChild(Basics).seed
    seed.setFocus()
    seed.selectAll()
    qtbot.keyClicks(seed, "42")
    qtbot.keyClick(seed, Qt.Key.Key_E, CONTROL)
    settle()
    assert window.findChild(Cutting).dialog.isVisible() and window.document.puzzle.design.seed == 42


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_file_dialogs_completions_can_be_read(qtbot, window, tmp_path, theme):
    window.studio.actions[f"theme-{theme}"].trigger()
    for name in ("owl-1.svg", "owl-2.svg"):
        (tmp_path / name).touch()
    dialog = QFileDialog(window, "Open", str(tmp_path))
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
    dialog.show()
    name = dialog.findChild(QLineEdit, "fileNameEdit")
    popup = dialog.findChild(QCompleter).popup()

    def completions_are_listed():
        name.clear()
        qtbot.keyClicks(name, "ow")
        return popup.isVisible()

    qtbot.waitUntil(completions_are_listed)
    image = popup.grab().toImage()
    assert image.pixelColor(image.width() - 20, image.height() // 2) == colors().panel
    assert popup.palette().text().color() == colors().text
    popup.hide()
    dialog.reject()


def test_the_canvas_stays_still_when_a_bar_comes_or_goes(qtbot, window, settle):
    def view():
        QApplication.processEvents()
        return window.canvas.viewportTransform(), window.canvas.mapTo(window, window.canvas.rect().bottomRight())

    window.resize(*SMALL_SCREEN)
    before = view()
    for key in (Qt.Key.Key_W, Qt.Key.Key_B, Qt.Key.Key_5, Qt.Key.Key_V):
        qtbot.keyClick(window.canvas, key)
        assert view() == before
    qtbot.mouseClick(window.findChild(StylePanel).thumbnails["starfish"], LEFT)
    settle()
    assert view() == before


def test_a_long_note_is_shown_whole(window, settle, small_puzzle):
    notes = tuple(Note("The picture prints at 72 dpi, which will look soft. " * count) for count in range(1, 9))
    window.document.open(Puzzle.with_findings(small_puzzle.design, small_puzzle.cut, (), notes))
    rows = window.findChild(FaultsPanel).list
    for _ in range(3):
        QApplication.processEvents()
    for row in range(len(notes)):
        index = rows.model().index(row)
        box = rows.visualRect(index)
        room = QRect(0, 0, box.width() - rows.text_inset, 0)
        assert box.width() <= rows.viewport().width()
        assert box.height() >= rows.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, index.data()).height()


def test_a_new_puzzle_keeps_the_cutters_profile(qtbot, window, settle, answers):
    design = window.document.design
    window.document.change_design("Profile", design.but(machine=replace(design.machine, profile="glowforge")))
    answers.append("Discard")
    qtbot.keyClick(window.canvas, Qt.Key.Key_N, CONTROL)
    settle()
    assert window.document.puzzle.cut.piece_count == 150 and window.document.design.machine.profile == "glowforge"
    assert not window.isWindowModified()


def test_the_window_fits_a_small_screen_whatever_is_open(window, settle):
    actions, workspace = window.studio.actions, window.studio.workspace
    sections, tools = (f"section-{id}" for id in workspace.accordion.ids), (f"tool-{id}" for id in workspace.tools)
    for id in (*sections, *tools, "tab-designer", "unit-in", "play"):
        actions[id].trigger()
        QApplication.processEvents()
        least = window.minimumSizeHint()
        assert least.width() <= SMALL_SCREEN[0] and least.height() <= SMALL_SCREEN[1] - TITLE_BAR, id


class Finish(Settings, frozen=True):
    gloss: Annotated[float, about("Gloss", "How shiny.", 0, 1)] = 0.5
    coats: Annotated[int, about("Coats", "How many.", 1, 5, advanced=True)] = 1


def test_advanced_settings_are_folded_away(qtbot, window):
    form, edits = window.studio.forms.make_form(Finish), []
    window.studio.workspace.add_section("finish", "Finish", form)
    window.studio.workspace.open_section("finish")
    form.edited.connect(lambda name, value, _: edits.append((name, value)))
    QApplication.processEvents()
    assert form.controls["gloss"].isVisible() and not form.controls["coats"].isVisible()
    qtbot.mouseClick(form.advanced.button, LEFT)
    assert form.controls["coats"].isVisible()
    type_in(form.controls["coats"].entry, "3")
    assert edits == [("coats", 3)]
    form.set_row_visible("coats", False)
    assert not form.advanced.isVisible()

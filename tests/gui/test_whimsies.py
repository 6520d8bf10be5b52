import pytest
from gui_aids import LEFT, type_in
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from jigsawstudio import Design, generate
from jigsawstudio.gui.features.whimsies.bar import WhimsyBar
from jigsawstudio.gui.features.whimsies.library import WhimsyLibrary
from jigsawstudio.gui.features.whimsies.packing import Packer
from jigsawstudio.model.packing import measure_cover
from jigsawstudio.regions.whimsies.library.catalogue import list_figures


@pytest.fixture
def window(open_window):
    return open_window(generate(Design(style="victorian", size=(200.0, 140.0), pieces=50)))


@pytest.fixture
def panel(window):
    window.studio.workspace.open_section("whimsies")
    return window.findChild(WhimsyLibrary)


def add(qtbot, panel, settle, count):
    panel.packing.count.setValue(count)
    qtbot.mouseClick(panel.packing.add, LEFT)
    settle()


def choose(menu, title):
    next(action for action in menu.actions() if action.text() == title).trigger()


def test_figures_of_the_chosen_theme_are_added_as_one_undo_step(qtbot, window, panel, settle):
    panel.browser.choose_theme("cats")
    add(qtbot, panel, settle, 5)
    assert panel.packing.add.text() == "Add 5 of this theme"
    names = {whimsy.name for whimsy in window.document.design.whimsies}
    assert len(names) == 5 and names <= {entry.name for entry in list_figures("cats")}
    assert window.document.puzzle.cut.is_whimsy.sum() == 5
    window.document.undo()
    assert not window.document.design.whimsies


def test_a_change_made_during_packing_keeps_the_figures(qtbot, window, panel, settle):
    panel.packing.count.setValue(3)
    qtbot.mouseClick(panel.packing.add, LEFT)
    window.document.change_design("Change count", window.document.design.but(pieces=40))
    settle()
    design = window.document.puzzle.design
    assert (len(design.whimsies), design.pieces) == (3, 40)


def test_the_slider_packs_a_mosaic_round_a_locked_figure_while_one_watches(qtbot, window, panel, settle, mouse):
    add(qtbot, panel, settle, 3)
    bar, packer = window.findChild(WhimsyBar), window.findChild(Packer)
    mouse.click(*window.document.puzzle.cut.inner_points(window.document.puzzle.cut.is_whimsy.nonzero()[0])[0])
    lines = window.document.puzzle.cut.chains.curves
    qtbot.mouseClick(bar.lock, LEFT, pos=bar.lock.rect().adjusted(0, 0, -30, 0).center())
    settle()
    (locked,) = (whimsy for whimsy in window.document.design.whimsies if whimsy.locked)
    assert (window.document.puzzle.cut.chains.curves == lines).all()

    frames = []
    packer.moved.connect(lambda figures: frames.append(figures.area))
    type_in(panel.packing.form.controls["cover"].entry, "45%")
    qtbot.waitUntil(lambda: len(window.document.design.whimsies) > 3, timeout=180_000)
    settle()
    assert locked in window.document.design.whimsies
    assert measure_cover(window.document.puzzle.cut) == pytest.approx(0.45, abs=0.01)
    assert len(set(frames)) > 3 and not packer.overlay.strokes

    qtbot.keyClick(panel.packing.form.controls["cover"].slider, Qt.Key.Key_PageDown)
    qtbot.waitUntil(lambda: window.document.design.packing.cover < 0.4, timeout=180_000)
    assert measure_cover(window.document.puzzle.cut) == pytest.approx(0.39, abs=0.01)


def test_too_many_are_refused_and_leave_the_puzzle(qtbot, window, panel, settle):
    refusals = []
    window.document.refused.connect(refusals.append)
    add(qtbot, panel, settle, 300)
    assert 10 < refusals[0].most < 60 and not window.document.design.whimsies


def test_a_name_is_typed_centred_and_moved_by_its_fields(qtbot, window, panel, settle):
    type_in(panel.text, "Ada")
    settle()
    bar = window.findChild(WhimsyBar)
    type_in(bar.place[0], "70")
    settle()
    assert window.document.design.whimsies[0].centre[0] == 70
    bar.menu.aboutToShow.emit()
    choose(bar.menu, "Centre in the puzzle")
    settle()
    (name,) = window.document.design.whimsies
    assert (name.text, name.centre, name.angle) == ("Ada", (100, 70), 0)
    bar.menu.aboutToShow.emit()
    fonts = [menu for menu in bar.menu.findChildren(QMenu) if menu.title() == "Font"][-1]
    family = fonts.actions()[-1].text()
    choose(fonts, family)
    settle()
    assert window.document.design.whimsies[0].font == family


def test_a_name_is_cut_into_letters_that_can_be_dragged(qtbot, window, panel, settle, mouse):
    panel.letters.setChecked(True)
    type_in(panel.text, "Io")
    settle()
    first, second = window.document.design.whimsies
    assert (first.name, second.name) == ("I", "o")
    x, y = first.centre
    step = 8 if y < 70 else -8
    mouse.press(x, y)
    mouse.move(x, y + step)
    mouse.release(x, y + step)
    settle()
    assert window.document.design.whimsies[0].centre == pytest.approx((x, y + step), abs=0.5)
    assert window.document.design.whimsies[1] == second


def test_the_menu_divides_a_figure_and_stands_it_on_the_edge(qtbot, window, panel, settle):
    panel.browser.shelf.picked.emit("heart")
    settle()
    bar = window.findChild(WhimsyBar)
    bar.menu.aboutToShow.emit()
    choose(bar.menu, "On the edge")
    settle()
    cut = window.document.puzzle.cut
    assert cut.seams.on_boundary[cut.seams_of(cut.is_whimsy.nonzero()[0])].any()
    window.document.undo()
    bar.menu.aboutToShow.emit()
    choose(bar.menu.findChildren(QMenu)[-1], "Victorian")
    settle()
    assert window.document.puzzle.cut.is_whimsy.sum() > 3


def test_opening_the_menu_again_leaves_no_old_submenus(qtbot, window, panel, settle):
    type_in(panel.text, "Ada")
    settle()
    menu = window.findChild(WhimsyBar).menu
    for _ in range(3):
        menu.aboutToShow.emit()
    qtbot.waitUntil(lambda: [submenu.title() for submenu in menu.findChildren(QMenu)] == ["Font", "Divide"])

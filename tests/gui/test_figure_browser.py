import pytest
from drawings import svg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from jigsawstudio.gui.features.whimsies.browser import FigureBrowser
from jigsawstudio.gui.services.dialogs import Dialogs


@pytest.fixture
def browser(qtbot, window):
    window.studio.workspace.open_section("whimsies")
    browser = window.findChild(FigureBrowser)
    qtbot.waitUntil(lambda: browser.shelf.count() > 1200)
    return browser


def names_on(browser):
    return [entry.name for entry in browser.shelf.entries]


def choose(qtbot, browser, text):
    browser.themes.showPopup()
    view = browser.themes.view()
    view.setCurrentIndex(view.model().index(browser.themes.findText(text, Qt.MatchFlag.MatchStartsWith), 0))
    qtbot.keyClick(view, Qt.Key.Key_Return)


def test_only_the_figures_in_sight_are_drawn(qtbot, browser):
    shelf = browser.shelf
    last = shelf.item(shelf.count() - 1)
    qtbot.waitUntil(lambda: not shelf.item(20).icon().isNull())
    assert last.icon().isNull()
    shelf.scrollToBottom()
    qtbot.waitUntil(lambda: not last.icon().isNull())
    assert shelf.item(600).icon().isNull()


@pytest.mark.parametrize(("query", "name"), [("sax", "mdi-saxophone"), ("U+265E@DejaVu Sans", "♞@DejaVu Sans")])
def test_what_is_found_is_added_by_a_click(qtbot, window, browser, settle, query, name):
    qtbot.keyClicks(browser.search, query)
    qtbot.waitUntil(lambda: names_on(browser) == [name])
    shelf = browser.shelf
    qtbot.mouseClick(shelf.viewport(), Qt.MouseButton.LeftButton, pos=shelf.visualItemRect(shelf.item(0)).center())
    settle()
    assert [whimsy.name for whimsy in window.document.puzzle.design.whimsies] == [name]
    assert window.document.puzzle.cut.is_whimsy.sum() == 1


def test_a_theme_narrows_the_search(qtbot, browser):
    choose(qtbot, browser, "Sea")
    qtbot.waitUntil(lambda: "crab" in names_on(browser) and "cat" not in names_on(browser))
    qtbot.keyClicks(browser.search, "poodle")
    qtbot.waitUntil(lambda: "No figure matches in this theme" in browser.advice.text())


def test_a_folder_becomes_a_theme_and_is_removed_again(qtbot, window, browser, tmp_path, monkeypatch):
    folder = tmp_path / "Our Boats"
    folder.mkdir()
    (folder / "skiff.svg").write_bytes(svg('<path d="M0 0H100L80 40H20Z"/>').data)
    (folder / "torn.svg").write_text("<svg")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    monkeypatch.setattr(Dialogs, "confirm", lambda *_: True)
    choose(qtbot, browser, "Add a folder")
    qtbot.waitUntil(lambda: names_on(browser) == ["my-our-boats-skiff"])
    assert browser.themes.currentText() == "Our boats"
    assert "torn.svg" in window.banner.text
    choose(qtbot, browser, "Remove")
    qtbot.waitUntil(lambda: names_on(browser)[0] == "cat")
    assert browser.themes.findText("Our boats") == -1

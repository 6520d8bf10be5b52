from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QLabel, QToolButton

from jigsawstudio.gui.features.basics.feature import Basics
from jigsawstudio.gui.features.style.panel import StylePanel
from jigsawstudio.gui.shell.shortcuts import ShortcutsDialog
from jigsawstudio.gui.widgets.theme import DARK, LIGHT, apply_theme, colors


def test_units_theme_and_layout_are_remembered(open_window):
    first = open_window()
    for name in ("unit-in", "theme-dark", "section-material"):
        first.studio.actions[name].trigger()
    first.findChild(QDockWidget, "report").toggleViewAction().trigger()
    first.close()
    second = open_window()
    assert second.findChild(Basics).size.text() == "6.3 × 4.72 in" and second.studio.actions["unit-in"].isChecked()
    assert colors() is DARK and second.studio.workspace.accordion.current == "material"
    assert second.findChild(QDockWidget, "report").isHidden()
    second.studio.actions["theme-light"].trigger()
    assert second.canvas.viewport().grab().toImage().pixelColor(2, 2) == LIGHT.canvas


def test_a_switch_of_theme_restyles_hidden_panels_as_a_fresh_start_would(qtbot, window, settle):
    def looks():
        qtbot.wait(300)
        settle()
        return [
            section.body.widget().grab().toImage() for section in window.studio.workspace.accordion.sections.values()
        ]

    window.studio.actions["theme-light"].trigger()
    light = looks()
    window.studio.actions["theme-dark"].trigger()
    switched = looks()
    QApplication.instance().setStyleSheet("")
    apply_theme(DARK)
    assert switched == looks()
    assert not any(a == b for a, b in zip(light, switched, strict=True))
    hint = next(label for label in window.findChildren(QLabel) if label.property("role") == "hint")
    assert hint.palette().windowText().color() == DARK.muted


def test_no_two_actions_share_a_key(window):
    keys = Counter(key.toString() for action in window.studio.actions.in_order() for key in action.shortcuts())
    assert [key for key, count in keys.items() if count > 1] == []
    window.studio.actions["shortcuts"].trigger()
    assert {"New variation", "Ctrl+S"} <= {
        cell.text() for cell in window.findChild(ShortcutsDialog).findChildren(QLabel)
    }


def test_tab_reaches_the_settings_the_top_bar_and_the_canvas(qtbot, window):
    reached = set()
    for _ in range(120):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(window.focusWidget())
    style, basics = window.findChild(StylePanel), window.findChild(Basics)
    jitter = style.form.controls["jitter"]
    wanted = {window.canvas, basics.size, basics.seed, style.thumbnails["classic"], jitter.slider, jitter.entry}
    assert wanted | {section.header for section in window.studio.workspace.accordion.sections.values()} <= reached


def test_every_button_without_words_has_a_tooltip(window):
    buttons = [button for button in window.findChildren(QToolButton) if button.isVisible()]
    assert len(buttons) > 15 and all(button.toolTip() for button in buttons)


def test_a_page_takes_the_window_and_its_keys(qtbot, window):
    page = QLabel("A game")
    window.studio.workspace.show_page(page)
    qtbot.keyClick(page, Qt.Key.Key_N)
    assert window.document.design.seed == 1 and not window.studio.workspace.accordion.isVisible()
    window.studio.workspace.show_page(None)
    assert window.studio.workspace.accordion.isVisible() and window.canvas.isVisible() and not page.isVisible()

"""The standard menus, and the layout that is remembered between runs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QMessageBox

from jigsawstudio.gui.shell.actions import Action
from jigsawstudio.gui.shell.shortcuts import ShortcutsDialog
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import action_button

_ZOOM_STEP = 1.5
_UNITS = {"mm": "&Millimetres", "in": "&Inches"}
_THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def install(window: MainWindow) -> None:
    document, canvas, preferences = window.document, window.canvas, window.preferences
    zoom = partial(Action, menu="View", group="zoom")
    for row in (
        Action("quit", "File", "&Quit", window.close, "Ctrl+Q", group="quit"),
        Action("undo", "Edit", "&Undo", document.undo, "Ctrl+Z", "undo", group="history"),
        Action("redo", "Edit", "&Redo", document.history.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo", group="history"),
        zoom(
            "zoom-in",
            text="Zoom &in",
            handler=lambda: canvas.zoom_by(_ZOOM_STEP),
            shortcut="Ctrl++; Ctrl+=",
            icon="zoom-in",
        ),
        zoom(
            "zoom-out",
            text="Zoom &out",
            handler=lambda: canvas.zoom_by(1 / _ZOOM_STEP),
            shortcut="Ctrl+-",
            icon="zoom-out",
        ),
        zoom("fit", text="&Fit the puzzle", handler=canvas.fit, shortcut="Ctrl+0", icon="fit"),
        zoom(
            "true-size",
            text="&True size",
            handler=canvas.show_true_size,
            shortcut="Ctrl+1",
            tip="Show pieces as large as they will be cut",
        ),
        Action("focus-canvas", "View", "Go to the &canvas", canvas.setFocus, "F6", group="zoom"),
        Action("shortcuts", "Help", "&Keyboard shortcuts", lambda: ShortcutsDialog(window).show(), "F1"),
        Action("about", "Help", "&About Jigsaw Studio", lambda: _about(window)),
    ):
        window.add_action(row)
    _add_choice(window, "Units", "unit", _UNITS, preferences.unit, preferences.set_unit)
    _add_choice(window, "Theme", "theme", _THEMES, preferences.theme, preferences.set_theme)
    for name in ("undo", "redo"):
        window.top_bar.addWidget(action_button(window.action(name)))
    window.top_bar.addSpacing(16)
    for name in ("zoom-out", "zoom-in", "fit"):
        window.stage.view_controls.addWidget(action_button(window.action(name)))
    canvas.menu_requested.connect(lambda menu, _: _extend_menu(window, menu))
    for signal in (document.history.indexChanged, document.worker.busy_changed):
        signal.connect(lambda *_: _show_history(window))
    _show_history(window)


def restore_layout(window: MainWindow) -> None:
    """For when every feature is installed."""
    store, accordion = window.preferences.store, window.accordion
    for number, title in enumerate(accordion.titles, 1):
        opening = partial(_go_to_section, window, title)
        window.add_action(
            Action(f"section-{title.lower()}", "View/Go to section", title, opening, f"Alt+{number}", group="zoom")
        )
    for key, restore in (("geometry", window.restoreGeometry), ("docks", window.restoreState)):
        if isinstance(saved := store.value(key), QByteArray):
            restore(saved)
    accordion.open(str(store.value("section", "Style")))
    window.closing.connect(lambda: _save_layout(window))


def _save_layout(window: MainWindow) -> None:
    window.show_page(None)
    store = window.preferences.store
    store.setValue("geometry", window.saveGeometry())
    store.setValue("docks", window.saveState())
    store.setValue("section", window.accordion.current)
    store.sync()


def _go_to_section(window: MainWindow, title: str) -> None:
    window.open_section(title)
    window.accordion.sections[title].header.setFocus()


def _add_choice(
    window: MainWindow, title: str, key: str, texts: dict[str, str], current: str, choose: Callable[[str], None]
) -> None:
    group = QActionGroup(window)
    for value, text in texts.items():
        row = Action(
            f"{key}-{value}",
            f"View/{title}",
            text,
            lambda _, value=value: choose(value),
            group="preferences",
            checkable=True,
        )
        group.addAction(window.add_action(row)).setChecked(value == current)


def _show_history(window: MainWindow) -> None:
    history = window.document.history
    for name, possible, step in (
        ("undo", history.canUndo() or window.document.pending, history.undoText()),
        ("redo", history.canRedo(), history.redoText()),
    ):
        action = window.action(name)
        action.setEnabled(possible)
        action.setText(f"&{name.title()} {step[:1].lower()}{step[1:].replace('&', '&&')}".strip())
        action.setToolTip(f"{action.iconText()}  ({action.shortcut().toString()})")


def _extend_menu(window: MainWindow, menu: QMenu) -> None:
    menu.addActions([window.action(name) for name in ("variation", "fit")])


def _about(window: MainWindow) -> None:
    from importlib.metadata import version

    text = "Design jigsaw puzzles for laser cutters and CNC routers.\n\nFree software, under the MIT licence."
    QMessageBox.about(window, "Jigsaw Studio", f"Jigsaw Studio {version('jigsawstudio')}\n\n{text}")

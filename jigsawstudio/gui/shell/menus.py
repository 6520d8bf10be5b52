"""The standard menus, and the layout that is remembered between runs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMessageBox, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.actions import Action, Actions
from jigsawstudio.gui.shell.accordion import Accordion
from jigsawstudio.gui.shell.shortcuts import ShortcutsDialog
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import action_button, row

_ZOOM_STEP = 1.5
_UNITS = {"mm": "&Millimetres", "in": "&Inches"}
_THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def install(studio: Studio) -> None:
    document, canvas, actions, workspace = studio.document, studio.canvas, studio.actions, studio.workspace
    preferences, units, parent = studio.preferences, studio.units, studio.dialogs.window
    zoom = partial(Action, menu="view", group="zoom")
    for entry in (
        Action("quit", "file", "&Quit", workspace.request_close, "Ctrl+Q", group="quit"),
        Action("undo", "edit", "&Undo", document.undo, "Ctrl+Z", "undo", group="history"),
        Action("redo", "edit", "&Redo", document.history.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo", group="history"),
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
        Action("focus-canvas", "view", "Go to the &canvas", canvas.setFocus, "F6", group="zoom"),
        Action("shortcuts", "help", "&Keyboard shortcuts", lambda: ShortcutsDialog(parent, actions).show(), "F1"),
        Action("about", "help", "&About Jigsaw Studio", lambda: _show_about(parent)),
    ):
        actions.add(entry)
    _add_choice(actions, "unit", "Units", _UNITS, units.unit, units.set_unit)
    _add_choice(actions, "theme", "Theme", _THEMES, preferences.theme, preferences.set_theme)
    for id in ("undo", "redo"):
        workspace.top_bar.addWidget(action_button(actions[id]))
    workspace.top_bar.addSpacing(10)
    workspace.add_status(row(*(action_button(actions[id]) for id in ("zoom-out", "zoom-in", "fit"))))
    canvas.menu_requested.connect(lambda menu, _: menu.addAction(actions["fit"]))
    for signal in (document.history.indexChanged, document.activity_changed):
        signal.connect(lambda *_: _show_history(document, actions))
    _show_history(document, actions)


def restore_layout(window: MainWindow) -> None:
    """For when every feature is installed."""
    studio = window.studio
    store, accordion = studio.preferences.store, studio.workspace.accordion
    studio.actions.add_submenu("sections", "view", "Go to section", "zoom")
    for number, id in enumerate(accordion.ids, 1):
        title, handler = accordion.sections[id].title, partial(_go_to_section, accordion, id)
        studio.actions.add(Action(f"section-{id}", "sections", title, handler, f"Alt+{number}"))
    for key, restore in (("geometry", window.restoreGeometry), ("docks", window.restoreState)):
        if isinstance(saved := store.value(key), QByteArray):
            restore(saved)
    last_open = str(store.value("section"))
    accordion.open(last_open if last_open in ("", *accordion.sections) else "style")
    studio.workspace.closing.connect(lambda: _save_layout(window))


def _save_layout(window: MainWindow) -> None:
    store, workspace = window.studio.preferences.store, window.studio.workspace
    workspace.show_page(None)
    store.setValue("geometry", window.saveGeometry())
    store.setValue("docks", window.saveState())
    store.setValue("section", workspace.accordion.current)
    store.sync()


def _go_to_section(accordion: Accordion, id: str) -> None:
    accordion.open(id)
    accordion.sections[id].header.setFocus()


def _add_choice(
    actions: Actions, id: str, title: str, texts: dict[str, str], current: str, choose: Callable[[str], None]
) -> None:
    group = QActionGroup(actions.add_submenu(id, "view", title, "preferences"))
    for value, text in texts.items():
        entry = Action(f"{id}-{value}", id, text, lambda _, value=value: choose(value), checkable=True)
        group.addAction(actions.add(entry)).setChecked(value == current)


def _show_history(document: Document, actions: Actions) -> None:
    history = document.history
    for id, possible, step in (
        ("undo", history.canUndo() or document.pending, history.undoText()),
        ("redo", history.canRedo(), history.redoText()),
    ):
        action = actions[id]
        action.setEnabled(possible)
        action.setText(f"{actions.rows[id].text} {step[:1].lower()}{step[1:].replace('&', '&&')}".strip())
        action.setToolTip(f"{action.iconText()}  ({action.shortcut().toString()})")


def _show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    text = "Design jigsaw puzzles for laser cutters and CNC routers.\n\nFree software, under the MIT licence."
    QMessageBox.about(parent, "Jigsaw Studio", f"Jigsaw Studio {version('jigsawstudio')}\n\n{text}")

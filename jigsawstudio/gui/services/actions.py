"""Actions as rows of data, and the menus that they fill. Both are known by ids, never by their labels."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.widgets.icons import icon

_MENU_BAR = {
    "file": ("&File", ("new", "import", "save", "export", "", "quit")),
    "edit": ("&Edit", ("history", "")),
    "view": ("&View", ("zoom", "", "panels", "preferences")),
    "puzzle": ("&Puzzle", ("variation", "growth", "faults", "")),
    "tools": ("&Tools", ("tools", "")),
    "help": ("&Help", ("",)),
}
"""Each menu's title and groups. A group that is not listed goes before the unnamed one."""


@dataclass(frozen=True)
class Action:
    """`menu` is the id of a menu or a submenu. Each `group` of a menu stands between separators.

    The handler takes no argument, or the new state if `checkable`. Several shortcuts are parted by "; ".
    """

    id: str
    menu: str
    text: str
    handler: Callable[..., object]
    shortcut: str = ""
    icon: str = ""
    tip: str = ""
    group: str = ""
    checkable: bool = False


class Actions(QObject):
    """Every action of the window. `actions[id]` is its QAction, and `rows[id]` what it was made from."""

    def __init__(self, window: QMainWindow, notifier: Notifier) -> None:
        super().__init__(window)
        self._window, self._notifier = window, notifier
        self._actions: dict[str, QAction] = {}
        self._group_ends: dict[tuple[str, str], QAction] = {}
        self.rows: dict[str, Action] = {}
        self.menus: dict[str, QMenu] = {}
        for id, (title, groups) in _MENU_BAR.items():
            menu = self.menus[id] = QMenu(title, window)
            window.menuBar().addMenu(menu)
            for group in groups:
                self._group_ends[id, group] = menu.addSeparator()

    def __getitem__(self, id: str) -> QAction:
        return self._actions[id]

    def add(self, row: Action) -> QAction:
        """Put the action in its menu. What its handler refuses is shown to the user."""
        if row.id in self.rows:
            raise ValueError(f"two actions have the id {row.id}")
        action = self._actions[row.id] = QAction(row.text, self._window)
        self.rows[row.id] = row
        action.setObjectName(row.id)
        action.setCheckable(row.checkable)
        if row.shortcut:
            action.setShortcuts(QKeySequence.listFromString(row.shortcut))
        if row.icon:
            action.setIcon(icon(row.icon))
            action.setIconVisibleInMenu(not row.checkable)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((row.tip or action.toolTip()) + (f"  ({keys})" if keys else ""))
        action.setStatusTip(row.tip)
        action.triggered.connect(lambda: self._run(row))
        self.place(action, row.menu, row.group)
        return action

    def add_submenu(self, id: str, menu: str, title: str, group: str = "") -> QMenu:
        submenu = self.menus[id] = QMenu(title, self._window)
        self.place(submenu.menuAction(), menu, group)
        return submenu

    def place(self, action: QAction, menu: str, group: str = "") -> None:
        """At the end of its group. Submenus have no groups."""
        if menu not in _MENU_BAR:
            self.menus[menu].addAction(action)
            return
        if (menu, group) not in self._group_ends:
            self._group_ends[menu, group] = self.menus[menu].insertSeparator(self._group_ends[menu, ""])
        self.menus[menu].insertAction(self._group_ends[menu, group], action)

    def in_order(self) -> list[QAction]:
        return [action for menu in self.menus.values() for action in menu.actions()]

    def full_title(self, action: QAction) -> str:
        """With its submenu's. It is taken from the row, since the text of some actions follows the selection."""
        row = self.rows.get(action.objectName())
        if row is None:
            return action.iconText()
        text = row.text if row.menu in _MENU_BAR else f"{self.menus[row.menu].title()}: {row.text}"
        return text.replace("&", "").removesuffix("…")

    def _run(self, row: Action) -> None:
        arguments = [self[row.id].isChecked()] if row.checkable else []
        self._notifier.attempt(row.handler, *arguments)

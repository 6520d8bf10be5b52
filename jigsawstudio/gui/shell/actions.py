"""Actions as rows of data, and the menus that they fill."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from jigsawstudio.gui.widgets.icons import icon

_GROUPS = {
    "&File": ("new", "import", "save", "export", "", "quit"),
    "&Edit": ("history", ""),
    "&View": ("zoom", "", "panels", "preferences"),
    "&Puzzle": ("variation", "growth", "faults", ""),
    "&Tools": ("tools", ""),
    "&Help": ("",),
}


@dataclass(frozen=True)
class Action:
    """`menu` is a menu's title, or `Menu/Submenu`. Each `group` stands between separators.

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
    primary: bool = False


class Menus:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._menus: dict[str, QMenu] = {}
        self._ends: dict[tuple[str, str], QAction] = {}
        self.actions: dict[str, QAction] = {}
        self.rows: dict[QAction, Action] = {}
        for title, groups in _GROUPS.items():
            name = title.replace("&", "")
            self._menus[name] = QMenu(title, window)
            window.menuBar().addMenu(self._menus[name])
            for group in groups:
                self._ends[name, group] = self._menus[name].addSeparator()

    def add(self, row: Action, call: Callable[..., object]) -> QAction:
        """`call(handler, *arguments)` runs the handler."""
        action = self.actions[row.id] = QAction(row.text, self._window)
        self.rows[action] = row
        action.setCheckable(row.checkable)
        if row.shortcut:
            action.setShortcuts(QKeySequence.listFromString(row.shortcut))
        if row.icon:
            action.setIcon(icon(row.icon))
            action.setIconVisibleInMenu(not row.checkable)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((row.tip or action.toolTip()) + (f"  ({keys})" if keys else ""))
        action.setStatusTip(row.tip)
        action.triggered.connect(lambda: call(row.handler, *([action.isChecked()] if row.checkable else [])))
        self.place(action, row.menu, row.group)
        return action

    def place(self, action: QAction, path: str, group: str = "") -> None:
        menu = self.menu(path, group)
        if "/" in path:
            menu.addAction(action)
            return
        if (path, group) not in self._ends:
            self._ends[path, group] = menu.insertSeparator(self._ends[path, ""])
        menu.insertAction(self._ends[path, group], action)

    def menu(self, path: str, group: str = "") -> QMenu:
        """A submenu is made at first use, in `group` of its parent."""
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = QMenu(title, self._window)
            self.place(self._menus[path].menuAction(), parent, group)
        return self._menus[path]

    def in_order(self) -> list[QAction]:
        return [action for menu in self._menus.values() for action in menu.actions()]

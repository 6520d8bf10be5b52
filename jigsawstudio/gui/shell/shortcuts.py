"""The list of keys, read from the action table."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout

from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.controls import label

_ON_THE_CANVAS = (("Pan", "Space + drag"), ("Zoom at the pointer", "Wheel"), ("Cancel a drag", "Esc"))
_COLUMNS = 3


def _title(window: MainWindow, action: QAction) -> str:
    """As in the table, for the text of some actions follows the selection."""
    if (row := window.menus.rows.get(action)) is None:
        return action.iconText()
    submenu, text = row.menu.partition("/")[2], row.text.replace("&", "").removesuffix("…")
    return f"{submenu}: {text}" if submenu else text


class ShortcutsDialog(QDialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        native = QKeySequence.SequenceFormat.NativeText
        keys = [(_title(window, action), action.shortcut().toString(native)) for action in window.menus.in_order()]
        rows = [*(row for row in keys if row[1]), *_ON_THE_CANVAS]
        grid = QGridLayout(self)
        grid.setContentsMargins(22, 18, 0, 18)
        height = -(-len(rows) // _COLUMNS)
        for index, (title, key) in enumerate(rows):
            column, line = divmod(index, height)
            shown = label(key, "hint")
            shown.setContentsMargins(8, 0, 28, 0)
            grid.addWidget(label(title), line, 2 * column)
            grid.addWidget(shown, line, 2 * column + 1)

"""The list of keys, read from the action table."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.widgets.controls import label

_ON_THE_CANVAS = (("Pan", "Space + drag"), ("Zoom at the pointer", "Wheel"), ("Cancel a drag", "Esc"))
_COLUMNS = 3


class ShortcutsDialog(QDialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        native = QKeySequence.SequenceFormat.NativeText
        keys = [(actions.full_title(action), action.shortcut().toString(native)) for action in actions.in_order()]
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

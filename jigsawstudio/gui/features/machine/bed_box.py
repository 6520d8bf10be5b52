"""The control for a bed."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy

from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.keys import ENTER
from jigsawstudio.model.units import parse_size
from jigsawstudio.storage.beds import beds, parse_bed


class BedBox(QComboBox):
    """A bed's name, or a size typed in the user's unit. What names no bed is explained, and the old text comes back."""

    chosen = Signal(str)

    def __init__(self, notifier: Notifier, units: Units) -> None:
        super().__init__()
        self._notifier, self._units, self._bed = notifier, units, ""
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.addItems(["", *beds()])
        self.activated.connect(self.commit)
        typing = self.lineEdit()
        assert typing
        typing.editingFinished.connect(self.commit)

    def show_bed(self, bed: str, blank: str) -> None:
        """`blank` is the text that stands for no bed."""
        self._bed = bed
        self.setItemText(0, blank)
        self.setCurrentIndex(self.findText(bed or blank))
        self.setEditText(bed or blank)

    def commit(self) -> None:
        self._notifier.attempt(self._read, self.currentText().strip())
        self.show_bed(self._bed, self.itemText(0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter confirms the bed, and does not press the dialog's default button."""
        super().keyPressEvent(event)
        if event.key() in ENTER:
            event.accept()

    def _read(self, text: str) -> None:
        if text == self._bed:
            return
        if text == self.itemText(0):
            text = ""
        is_size = text[:1].isdigit() and text not in beds()
        if is_size and self._units.unit == "in" and parse_size(text) != parse_size(text, "in"):
            text += " in"
        parse_bed(text)  # refuses what names no bed
        self._bed = text
        self.chosen.emit(text)

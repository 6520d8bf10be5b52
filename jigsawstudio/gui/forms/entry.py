"""Fields that are typed in."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.widgets.keys import ENTER, is_window_shortcut
from jigsawstudio.model.errors import InputError

_HISTORY_KEYS = (Qt.Key.Key_Z, Qt.Key.Key_Y)


class TextField(QLineEdit):
    """Leaves the window its shortcuts, some of which Qt would take for editing, such as Ctrl+E for the line's end.

    Undo and redo belong to the document too, unless something is being typed.
    """

    shortcut_coming = Signal()

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._belongs_to_window(event)
        ):
            self.shortcut_coming.emit()
            event.ignore()
            return True
        return super().event(event)

    def _belongs_to_window(self, event: QKeyEvent) -> bool:
        return is_window_shortcut(event) and not (event.key() in _HISTORY_KEYS and self.isModified())


class ValueField(TextField):
    """A typed value. What `read` refuses is explained in the window, and the old text comes back."""

    entered = Signal(object)

    def __init__(self, notifier: Notifier, read: Callable[[str], object]) -> None:
        super().__init__()
        self._notifier, self._read, self._shown = notifier, read, ""
        self.editingFinished.connect(self._commit)
        self.shortcut_coming.connect(self._commit)  # so that a save or an export has what was just typed

    def show_text(self, text: str) -> None:
        """Leaves alone what the user is typing."""
        self._shown = text
        if not (self.hasFocus() and self.isModified()):
            self.setText(text)
            self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self.setText(self._shown)
        else:
            super().keyPressEvent(event)
        if event.key() in ENTER:
            self.selectAll()
            event.accept()

    def _commit(self) -> None:
        typed = self.text()
        self.setText(self._shown)
        if typed != self._shown:
            try:
                self.entered.emit(self._read(typed))
            except InputError as error:
                self._notifier.complain(error)

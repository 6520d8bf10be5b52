"""A field for several lines of text, which are passed on as they are typed."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

_CLIPBOARD_KEYS = (Qt.Key.Key_A, Qt.Key.Key_C, Qt.Key.Key_V, Qt.Key.Key_X)


class TextBox(QPlainTextEdit):
    """Emits `edited(text, gesture)`. All that is typed in one visit is one gesture, which the document can undo."""

    edited = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self._gesture = object()
        self.setAccessibleName("Text to engrave")
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self.textChanged.connect(lambda: self.edited.emit(self.toPlainText(), self._gesture))

    def show_text(self, text: str, rows: int) -> None:
        self.setFixedHeight(rows * self.fontMetrics().lineSpacing() + 18)
        if text != self.toPlainText():
            self._gesture = object()
            self.blockSignals(True)
            self.setPlainText(text)
            self.blockSignals(False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._gesture = object()
        super().focusInEvent(event)

    def event(self, event: QEvent) -> bool:
        """Leaves the window its shortcuts, and undo among them."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            held, key = event.modifiers(), event.key()
            # Ctrl with Alt is how some systems report AltGr, which types characters.
            with_control = held & Qt.KeyboardModifier.ControlModifier and not held & Qt.KeyboardModifier.AltModifier
            if with_control and Qt.Key.Key_A <= key <= Qt.Key.Key_Z and key not in _CLIPBOARD_KEYS:
                event.ignore()
                return True
        return super().event(event)

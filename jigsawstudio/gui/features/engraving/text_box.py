"""A field for several lines of text, which are passed on as they are typed."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from jigsawstudio.gui.widgets.keys import is_window_shortcut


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
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and is_window_shortcut(event):
            event.ignore()
            return True
        return super().event(event)

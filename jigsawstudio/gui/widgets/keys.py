"""Keys that mean the same in every view."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
DELETE = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_CLIPBOARD_KEYS = (Qt.Key.Key_A, Qt.Key.Key_C, Qt.Key.Key_V, Qt.Key.Key_X)


def with_shift(event: QKeyEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


def is_window_shortcut(event: QKeyEvent) -> bool:
    """Whether it is Ctrl with a letter, other than those that select all, copy, paste and cut in a text field."""
    held, key = event.modifiers(), event.key()
    # Ctrl with Alt is how some systems report AltGr, which types characters.
    with_control = bool(held & Qt.KeyboardModifier.ControlModifier and not held & Qt.KeyboardModifier.AltModifier)
    return with_control and Qt.Key.Key_A <= key <= Qt.Key.Key_Z and key not in _CLIPBOARD_KEYS

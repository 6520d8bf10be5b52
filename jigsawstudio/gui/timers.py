"""Timers in one line."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer


def timer(parent: QObject, milliseconds: int, handler: Callable[[], object], repeat: bool = False) -> QTimer:
    """Not yet started."""
    result = QTimer(parent)
    result.setTimerType(Qt.TimerType.PreciseTimer)
    result.setInterval(milliseconds)
    result.setSingleShot(not repeat)
    result.timeout.connect(handler)
    return result

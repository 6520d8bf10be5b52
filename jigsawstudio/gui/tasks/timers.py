"""Timers and animations in one call."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, QVariantAnimation


def timer(parent: QObject, milliseconds: int, handler: Callable[[], object], repeat: bool = False) -> QTimer:
    """Not yet started."""
    result = QTimer(parent)
    result.setTimerType(Qt.TimerType.PreciseTimer)
    result.setInterval(milliseconds)
    result.setSingleShot(not repeat)
    result.timeout.connect(handler)
    return result


def animation(
    parent: QObject, start: Any, end: Any, seconds: float, handler: Callable[[Any], object]
) -> QVariantAnimation:
    """Not yet started."""
    motion = QVariantAnimation(parent)
    motion.setStartValue(start)
    motion.setEndValue(end)
    motion.setDuration(round(1000 * seconds))
    motion.valueChanged.connect(handler)
    return motion

"""An animation in one call."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QVariantAnimation


def animation(
    parent: QObject, start: Any, end: Any, seconds: float, handler: Callable[[Any], object]
) -> QVariantAnimation:
    motion = QVariantAnimation(parent)
    motion.setStartValue(start)
    motion.setEndValue(end)
    motion.setDuration(round(1000 * seconds))
    motion.valueChanged.connect(handler)
    return motion

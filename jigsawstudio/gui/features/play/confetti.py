"""What shows when the last piece is in."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from jigsawstudio.geometry import rng
from jigsawstudio.gui.tasks.timers import animation

_COLOURS = ("#ffd166", "#ef6f6c", "#3cc0c9", "#f7f3e8", "#8fd694", "#b79ced")
_SCRAPS = 160
_SECONDS = 3.6


class Confetti(QWidget):
    """Two bursts from the bottom corners of its parent. It removes itself when they have fallen."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(parent.rect())
        self._randoms = rng.uniform(0, "confetti", np.arange(5)[:, None], np.arange(_SCRAPS))
        self._time = animation(self, 0.0, _SECONDS, _SECONDS, lambda _: self.update())
        self._time.finished.connect(self.deleteLater)
        self._time.start()
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        delay, reach, rise, spin, sway = self._randoms
        age = np.maximum(self._time.currentValue() - 0.4 * delay, 0)
        thrown = 1 - np.exp(-2.6 * age)  # the air brakes a scrap, and then it sinks
        inward = 0.55 * reach * thrown + 0.012 * np.sin(5 * age + 9 * sway) * thrown
        x = np.where(np.arange(_SCRAPS) % 2, inward, 1 - inward) * self.width()
        y = (1.02 - (0.55 + 0.75 * rise) * thrown + 0.2 * age) * self.height()
        angles, flutter = 700 * (spin - 0.5) * age, np.cos((6 + 6 * sway) * age)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(min(1, _SECONDS - self._time.currentValue()))
            for scrap, (left, top, angle, tilt) in enumerate(np.stack([x, y, angles, flutter], axis=1).tolist()):
                painter.setTransform(QTransform().translate(left, top).rotate(angle).scale(1, tilt))
                painter.fillRect(QRectF(-6, -4, 12, 8), QColor(_COLOURS[scrap // 2 % len(_COLOURS)]))

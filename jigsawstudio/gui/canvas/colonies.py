"""Growing colonies, each in its colour."""

from functools import cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from jigsawstudio.gui.canvas.paths import rect_of
from jigsawstudio.gui.theme import DARK, colors
from jigsawstudio.styles.style import Colonies

_GOLDEN = 0.381966
_SHADES = 233


@cache
def _palette() -> np.ndarray:
    """Successive hues lie far apart, and lightness changes at another rhythm."""
    return np.array(
        [QColor.fromHslF(n * _GOLDEN % 1, 0.55, 0.62 + 0.07 * (n % 3)).rgba() for n in range(_SHADES)], np.uint32
    )


def picture_of(colonies: Colonies) -> QImage:
    """Safe in any thread."""
    palette = np.append(np.resize(_palette(), int(colonies.labels.max()) + 1), np.uint32(0))
    pixels = np.ascontiguousarray(palette.take(colonies.labels))
    height, width = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()


class ColoniesItem(QGraphicsItem):
    def __init__(self) -> None:
        super().__init__()
        self._picture, self._rect = QImage(), QRectF()

    def show_picture(self, picture: QImage, bounds: tuple[float, float, float, float]) -> None:
        self.prepareGeometryChange()
        self._picture, self._rect = picture, rect_of(bounds)

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing, False)
        painter.setOpacity(0.6 if colors() is DARK else 1)
        painter.drawImage(self._rect, self._picture)

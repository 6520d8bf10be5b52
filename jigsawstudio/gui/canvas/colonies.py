"""Growing colonies, each in its colour."""

from functools import cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.gui.canvas.paths import rect_of
from jigsawstudio.gui.widgets.theme import DARK, colors
from jigsawstudio.styles.contract import Colonies

_GOLDEN = 0.381966
_SHADES = 233


@cache
def _palette(dark: bool) -> list[int]:
    """Transparent first. Successive hues lie far apart, and lightness changes at another rhythm."""
    index = np.arange(_SHADES)[:, None]
    hues = np.cos(2 * np.pi * (index * _GOLDEN + np.array([0, 0.36, 0.58])))
    channels = (
        np.array([80, 82, 92] if dark else [196, 192, 184]) + 17 * (index % 3 - 1) + np.array([41, 22, 44]) * hues
    )
    return [0, *(0xFF000000 + channels.astype(np.int64) @ (1 << 16, 1 << 8, 1)).tolist()]


def picture_of(colonies: Colonies) -> QImage:
    """Indices into the palette. Safe in any thread."""
    shade = np.append(np.arange(colonies.labels.max() + 1) % _SHADES + 1, 0).astype(np.uint8)
    pixels = np.ascontiguousarray(shade.take(colonies.labels))
    height, width = pixels.shape
    return QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8).copy()


class ColoniesItem(QGraphicsItem):
    def __init__(self) -> None:
        super().__init__()
        self._picture, self._rect = QImage(), QRectF()

    def show_picture(self, picture: QImage, bounds: Box) -> None:
        self.prepareGeometryChange()
        self._picture, self._rect = picture, rect_of(bounds)

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing, False)
        self._picture.setColorTable(_palette(colors() is DARK))
        painter.drawImage(self._rect, self._picture)

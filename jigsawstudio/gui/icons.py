"""Line icons that take the theme's colours and are sharp at any scale."""

from functools import cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from jigsawstudio.gui.theme import colors
from jigsawstudio.model.files import resource


@cache
def _drawing(name: str, color: str) -> QSvgRenderer:
    return QSvgRenderer(resource(f"{name}.svg").read_bytes().replace(b"currentColor", color.encode()))


class _Engine(QIconEngine):
    def __init__(self, name: str, shade: str, shade_when_on: str) -> None:
        super().__init__()
        self._name, self._shade, self._shade_when_on = name, shade, shade_when_on

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        color = getattr(colors(), self._shade_when_on if state == QIcon.State.On else self._shade)
        painter.save()
        painter.setOpacity(0.35 if mode == QIcon.Mode.Disabled else 1)
        _drawing(self._name, color.name()).render(painter, QRectF(rect))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._shade, self._shade_when_on)


@cache
def icon(name: str, shade: str = "text") -> QIcon:
    """`name` is a file in resources/icons; `shade` names one of the theme's colours."""
    return QIcon(_Engine(f"icons/{name}", shade, "accent"))


@cache
def thumbnail(style: str) -> QIcon:
    return QIcon(_Engine(f"thumbnails/{style}", "text", "text"))

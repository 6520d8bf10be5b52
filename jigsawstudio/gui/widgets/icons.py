"""Line icons that take the theme's colours and are sharp at any scale."""

from functools import cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.storage.files import resource


@cache
def _render_icon(name: str, color: str, width: int, height: int, faint: bool) -> QPixmap:
    drawing = QSvgRenderer(resource(f"{name}.svg").read_bytes().replace(b"currentColor", color.encode()))
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setOpacity(0.35 if faint else 1)
        drawing.render(painter)
    return pixmap


class _Engine(QIconEngine):
    def __init__(self, name: str, shade: str, shade_when_on: str) -> None:
        super().__init__()
        self._name, self._shade, self._shade_when_on = name, shade, shade_when_on

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        if size.isEmpty():  # a button that is squeezed to nothing
            return QPixmap()
        color = getattr(colors(), self._shade_when_on if state == QIcon.State.On else self._shade)
        return QPixmap(_render_icon(self._name, color.name(), size.width(), size.height(), mode == QIcon.Mode.Disabled))

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._shade, self._shade_when_on)


@cache
def icon(name: str, shade: str = "text") -> QIcon:
    """`name` is a file in resources/icons; `shade` names one of the theme's colours."""
    return QIcon(_Engine(f"icons/{name}", shade, "accent"))


@cache
def thumbnail(style: str) -> QIcon:
    """A plain piece for a style whose thumbnail has not been drawn yet."""
    name = f"thumbnails/{style}"
    return QIcon(_Engine(name, "text", "text")) if resource(f"{name}.svg").exists() else icon("piece")

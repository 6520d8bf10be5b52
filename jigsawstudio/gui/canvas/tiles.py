"""Many lines, painted within a frame's time however many there are."""

import time
from dataclasses import dataclass, field

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsObject, QStyleOptionGraphicsItem, QWidget

from jigsawstudio.gui.canvas.paths import pen
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.images import blank

_MOST_DIRECT_CURVES = 16_000
_RENDER_SECONDS = 0.006
_ZOOM_REST_MILLISECONDS = 60
_LARGEST_IMAGE = 4_000_000


@dataclass(eq=False)
class Tile:
    path: QPainterPath
    color: QColor
    image: QImage | None = None
    image_rect: QRectF = field(default_factory=QRectF)
    zoom: float = 0.0
    """The zoom at which `image` is right; 0 when it is out of date."""

    def __post_init__(self) -> None:
        self.rect = self.path.controlPointRect().adjusted(-0.01, -0.01, 0.01, 0.01)
        self.curves = self.path.elementCount() // 3

    def draw(self, painter: QPainter) -> None:
        painter.setPen(pen(self.color))
        painter.drawPath(self.path)

    def render(self, zoom: float, pixel_ratio: float) -> None:
        """The image lies on the screen's own pixels, so it looks just like the path."""
        scale = QTransform.fromScale(zoom * pixel_ratio, zoom * pixel_ratio)
        pixels: QRect = scale.mapRect(self.rect).toAlignedRect().adjusted(-2, -2, 2, 2)
        self.image = blank(pixels.width(), pixels.height())
        self.image.setDevicePixelRatio(pixel_ratio)
        self.image_rect, self.zoom = scale.inverted()[0].mapRect(QRectF(pixels)), zoom
        with QPainter(self.image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(zoom, zoom)
            painter.translate(-self.image_rect.topLeft())
            self.draw(painter)


class TilesItem(QGraphicsObject):
    """With few curves in view it draws them. With many it shows an image of each tile, and renews a few per frame."""

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.tiles: dict[int, Tile] = {}
        self._world = parent.scene().sceneRect()
        self._zoom = 0.0
        self._behind = QRectF()
        self._timer = timer(self, 0, self._catch_up)

    @property
    def sharp(self) -> bool:
        return not self._timer.isActive()

    def put(self, key: int, tile: Tile | None) -> None:
        """Until it has its own image, a tile shows that of the one it replaces."""
        if old := self.tiles.pop(key, None):
            self.update(old.rect.united(old.image_rect))
        if tile:
            if old:
                tile.image, tile.image_rect = old.image, old.image_rect
            self.tiles[key] = tile
            self.update(tile.rect)

    def boundingRect(self) -> QRectF:
        return self._world

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        zoom, ratio = painter.worldTransform().m11(), painter.device().devicePixelRatioF()
        exposed = option.exposedRect.adjusted(-2 / zoom, -2 / zoom, 2 / zoom, 2 / zoom)  # type: ignore[attr-defined, unused-ignore]
        tiles = [tile for tile in self.tiles.values() if tile.rect.intersects(exposed)]
        direct = sum(tile.curves for tile in tiles) <= _MOST_DIRECT_CURVES
        zooming, self._zoom = zoom != self._zoom, zoom
        deadline = time.monotonic() + _RENDER_SECONDS
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        for tile in tiles:
            if direct or tile.rect.width() * tile.rect.height() * (zoom * ratio) ** 2 > _LARGEST_IMAGE:
                tile.draw(painter)
                continue
            if tile.zoom != zoom and not (zooming and tile.image) and time.monotonic() < deadline:
                tile.render(zoom, ratio)
            if tile.zoom != zoom:
                self._behind |= tile.rect | tile.image_rect
            if tile.image:
                painter.drawImage(tile.image_rect, tile.image)
        if not self._behind.isEmpty():
            self._timer.start(_ZOOM_REST_MILLISECONDS if zooming else 0)

    def _catch_up(self) -> None:
        self.update(self._behind)
        self._behind = QRectF()

"""Pictures of the table at the screen's resolution, so that a frame of a drag is two copies and no more."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsView

from jigsawstudio.gui.canvas.paths import rect_of
from jigsawstudio.gui.features.play.art import FELT, Art
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.play.game import Game

_SLICE = 0.006  # seconds of painting between two looks at the event queue
_BAND = 100  # rows of pixels that are cleared at a step
_NO_PIECES = np.empty(0, np.int64)


def extent_of(boxes: np.ndarray, margin: float = 0) -> QRectF:
    """The rectangle around boxes of shape (n, 2, 2)."""
    (left, top), (right, bottom) = boxes[:, 0].min(axis=0) - margin, boxes[:, 1].max(axis=0) + margin
    return rect_of((left, top, right, bottom))


def paint_briefly(work: Iterator[None]) -> bool:
    """Go on with some painting for a moment, and return whether it is finished."""
    deadline = time.perf_counter() + _SLICE
    return not any(time.perf_counter() > deadline for _ in work)


def _reaching(game: Game, pieces: np.ndarray, area: QRectF, margin: float) -> np.ndarray:
    boxes = game.boxes()[pieces]
    starts_before = boxes[:, 0] - margin <= (area.right(), area.bottom())
    return pieces[(starts_before & (boxes[:, 1] + margin >= (area.left(), area.top()))).all(axis=1)]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`mapping` takes mm to the image's pixels."""

    image: QImage
    mapping: QTransform

    @staticmethod
    def over(view: QGraphicsView, rect: QRect, opaque: bool = False) -> "Snapshot":
        """An unpainted snapshot for a part of the viewport."""
        ratio = view.devicePixelRatioF()
        shift = QTransform.fromTranslate(-round(rect.x() * ratio), -round(rect.y() * ratio))
        kind = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(rect.size() * ratio, kind)
        return Snapshot(image, view.viewportTransform() * QTransform.fromScale(ratio, ratio) * shift)

    def paint_pieces(self, game: Game, art: Art, pieces: np.ndarray, height: float) -> Iterator[None]:
        """Paint the pieces alone, as they lie now, a little at each step."""
        with QPainter(self.image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            for top in range(0, self.image.height(), _BAND):
                painter.fillRect(0, top, self.image.width(), _BAND, Qt.GlobalColor.transparent)
                yield
        with self.painter() as painter:
            yield from art.paint_pieces(painter, _reaching(game, pieces, self.area, art.overhang), height)

    @property
    def area(self) -> QRectF:
        return self.mapping.inverted()[0].mapRect(QRectF(self.image.rect()))

    def painter(self) -> QPainter:
        painter = QPainter(self.image)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setTransform(self.mapping)
        return painter

    def show(self, painter: QPainter, view: QTransform, shift: QPointF | None = None) -> None:
        """Paint it moved by `shift` mm. It lands on whole pixels, which keeps it sharp and makes it a plain copy."""
        ratio = painter.device().devicePixelRatioF()
        target = view.mapRect(self.area.translated(shift or QPointF()))
        target.moveTo(round(target.x() * ratio) / ratio, round(target.y() * ratio) / ratio)
        if abs(target.width() * ratio - self.image.width()) < 0.01:
            target.setSize(QSizeF(self.image.width() / ratio, self.image.height() / ratio))
        painter.drawImage(target, self.image)


class StillLayer(QObject):
    """Everything that lies still. After a pan or zoom the old layer is shown stretched while a new one is painted."""

    def __init__(self, view: QGraphicsView, game: Game, art: Art) -> None:
        super().__init__(view)
        self._view, self._game, self._art = view, game, art
        self.layer: Snapshot | None = None
        self.lifted = _NO_PIECES
        """The pieces that are left out."""
        self._work: Iterator[None] | None = None
        self._outdated = False
        self._timer = timer(self, 0, self._paint_some, repeat=True)

    @property
    def complete(self) -> bool:
        return not self._timer.isActive()

    def renew(self) -> None:
        self._outdated = True
        self._timer.start()

    def mend(self, area: QRectF) -> None:
        """Paint a part again at once."""
        if self.layer:
            list(self._paint(self.layer, area))
        if self._work:
            self._work = None
            self.renew()
        self._view.viewport().update()

    def _paint_some(self) -> None:
        if self._work is None:
            self._work, self._outdated = self._paint_all(), False
        if paint_briefly(self._work):
            self._work = None
            if not self._outdated:
                self._timer.stop()

    def _paint_all(self) -> Iterator[None]:
        layer = Snapshot.over(self._view, self._view.viewport().rect(), opaque=True)
        yield from self._paint(layer, layer.area)
        self.layer = layer
        self._view.viewport().update()

    def _paint(self, layer: Snapshot, area: QRectF) -> Iterator[None]:
        pixels = layer.mapping.mapRect(area & layer.area).toAlignedRect().adjusted(-1, -1, 1, 1)
        area = layer.mapping.inverted()[0].mapRect(QRectF(pixels))
        stack = self._game.stacked()
        pieces = _reaching(self._game, stack[~np.isin(stack, self.lifted)], area, self._art.overhang)
        with layer.painter() as painter:
            painter.resetTransform()
            painter.setClipRect(pixels)
            painter.fillRect(pixels, FELT)
            painter.setTransform(layer.mapping)
            self._art.paint_board(painter)
            yield from self._art.paint_pieces(painter, pieces)

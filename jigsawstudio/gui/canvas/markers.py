"""Rings on the canvas around faults, notes and the place of a refusal."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.widgets.theme import colors, tinted

_MOST_SHOWN = 150
_MOST_MOVED = 20


class Markers(QGraphicsItem):
    """Rings of one colour and of one size on screen. Of very many in view, an even sample is drawn."""

    def __init__(self, canvas: Canvas, shade: str, radius: float) -> None:
        super().__init__()
        self._canvas, self._shade, self._radius = canvas, shade, radius
        self._world = self._canvas.sceneRect()
        self.places = np.empty((0, 2))
        self._marked: set[tuple[float, float]] = set()
        self._canvas.add(self, CanvasLayer.FAULTS)

    def mark(self, places: Sequence[tuple[float, float]]) -> None:
        """A drag moves a few rings at each step, and only their surroundings are painted again."""
        moved, self._marked = self._marked ^ set(places), set(places)
        sampled = max(len(places), len(self.places)) >= _MOST_SHOWN
        self.places = np.array(places, float).reshape(-1, 2)
        if moved and (sampled or len(moved) > _MOST_MOVED):
            self.update()
            return
        reach = (self._radius + 2) * self._canvas.mm_per_pixel
        for x, y in moved:
            self.update(x - reach, y - reach, 2 * reach, 2 * reach)

    def boundingRect(self) -> QRectF:
        return self._world

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        if not self._marked:
            return
        view, room = painter.worldTransform(), self._canvas.viewport().size()
        spots = self.places * view.m11() + (view.dx(), view.dy())
        spots = spots[((spots > -self._radius) & (spots - self._radius < (room.width(), room.height()))).all(axis=1)]
        color = getattr(colors(), self._shade)
        painter.resetTransform()
        painter.setPen(QPen(color, 1.6))
        painter.setBrush(tinted(color, 0.16))
        for x, y in spots[:: len(spots) // _MOST_SHOWN + 1].tolist():
            painter.drawEllipse(QPointF(x, y), self._radius, self._radius)

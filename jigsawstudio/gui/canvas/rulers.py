"""The rulers along the top and the left of the canvas."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.gui.widgets.wording import plain_number

_THICKNESS = 18
_LABEL_ROOM = 56


class CanvasRuler(QWidget):
    def __init__(self, canvas: Canvas, units: Units, upright: bool) -> None:
        super().__init__()
        self._canvas, self._units, self._upright = canvas, units, upright
        (self.setFixedWidth if upright else self.setFixedHeight)(_THICKNESS)
        self.setStyleSheet("font-size: 9px")
        canvas.view_changed.connect(self.update)
        units.changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        per_pixel = self._canvas.mm_per_pixel / self._units.mm_per_unit
        start = self._canvas.place_at(QPointF())[self._upright] / self._units.mm_per_unit
        length = self.height() if self._upright else self.width()
        decade = 10.0 ** math.floor(math.log10(_LABEL_ROOM * per_pixel))
        step, parts = next(
            (n * decade, p) for n, p in ((2, 4), (5, 5), (10, 10)) if n * decade >= _LABEL_ROOM * per_pixel
        )
        ticks = range(math.floor(start / step) * parts, math.ceil((start + length * per_pixel) / step + 1) * parts)
        places = [(tick, round((tick * step / parts - start) / per_pixel)) for tick in ticks]
        shades, edge = colors(), _THICKNESS - 1
        with QPainter(self) as painter:
            painter.setPen(shades.muted)
            if self._upright:
                painter.rotate(-90)
            for tick, at in places[::parts]:
                text = plain_number(tick * step / parts, 4)
                painter.drawText(QRectF((-at if self._upright else at) + 3, 0, _LABEL_ROOM, edge), text)
            painter.setTransform(QTransform(0, 1, 1, 0, 0, 0) if self._upright else QTransform())
            painter.setOpacity(0.55)
            painter.drawLines([QLineF(at, edge - 3 if tick % parts else 3, at, edge) for tick, at in places])
            painter.setOpacity(1)
            painter.setPen(shades.border)
            painter.drawLine(0, edge, length, edge)

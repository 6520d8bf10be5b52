"""The strength view's colours, its legend, and the marks on the weakest throats."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QHBoxLayout, QLabel, QStyleOptionGraphicsItem, QWidget

from jigsawstudio.geometry.arrays import Floats, Points
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.widgets.controls import label, wrapped_tip
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.material import Material

_BAND_LIMITS = np.array([1, 1.4, 2, 3, 5])
"""Where one colour ends and the next begins, in least breaking forces of the material."""
BAND_COLOURS = ("#e2574c", "#f4a259", "#f6dd94", "#cfe5e0", "#94c3d9", "#6a9bcb")
"""From red to blue, which people who confuse red with green can tell apart too."""
_FRAME_COLOUR = "#d9d6cf"
_MARK_INK, _MARK_PAPER = QColor("#22252a"), QColor(255, 255, 255, 235)
_MOST_MARKS = 6
_RING_PIXELS, _SWATCH_PIXELS = 7, 14


def colour_by_strength(forces: Floats, material: Material) -> list[str]:
    """A colour for each breaking force. The frame has nan for one."""
    bands = np.searchsorted(_find_band_limits(material), forces, side="right")
    return [_FRAME_COLOUR if np.isnan(force) else BAND_COLOURS[band] for force, band in zip(forces, bands, strict=True)]


def _find_band_limits(material: Material) -> Floats:
    return _BAND_LIMITS * Limits.of(material).breaking_force


def _write_force(newtons: float) -> str:
    return f"{newtons:.2g}" if newtons < 10 else f"{newtons:,.0f}"


class StrengthLegend(QWidget):
    """A swatch and a range of newtons for each colour."""

    def __init__(self) -> None:
        super().__init__()
        self.ranges = [label() for _ in BAND_COLOURS]
        line = QHBoxLayout(self)
        line.setSpacing(4)
        line.addStretch()
        line.addWidget(label("Breaks with"))
        for colour, text in zip(BAND_COLOURS, self.ranges, strict=True):
            swatch = QLabel()
            swatch.setFixedSize(_SWATCH_PIXELS, _SWATCH_PIXELS)
            swatch.setStyleSheet(f"background: {colour}; border-radius: 3px;")
            line.addSpacing(6)
            line.addWidget(swatch)
            line.addWidget(text)
        line.addStretch()
        tip = "The least force at a tip that breaks each piece. It ranks pieces, and is not a tested load."
        self.setToolTip(wrapped_tip(f"{tip} Red is too weak for the material. Rings mark the weakest throats."))

    def show_material(self, material: Material) -> None:
        limits = [_write_force(limit) for limit in _find_band_limits(material)]
        texts = [f"< {limits[0]} N", *(f"{low}–{high}" for low, high in pairwise(limits)), f"> {limits[-1]} N"]
        for widget, text in zip(self.ranges, texts, strict=True):
            widget.setText(text)


class ThroatMarks(QGraphicsItem):
    """A ring and a force at each of the weakest few throats, of one size on screen."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas, self._world = canvas, canvas.sceneRect()
        self.marks: list[tuple[float, QPointF]] = []
        canvas.add(self, CanvasLayer.FAULTS)

    def mark(self, forces: Floats, points: Points) -> None:
        weakest = [piece for piece in np.argsort(forces)[:_MOST_MARKS] if np.isfinite(forces[piece])]
        if self.marks or weakest:
            self.marks = [(float(forces[piece]), QPointF(*points[piece])) for piece in weakest]
            self.update()

    def boundingRect(self) -> QRectF:
        return self._world

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        view, middle = painter.worldTransform(), self._canvas.viewport().width() / 2
        painter.resetTransform()
        for force, point in reversed(self.marks):  # the weakest comes on top
            spot, text = view.map(point), f"{_write_force(force)} N"
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for colour, width in ((_MARK_PAPER, 4.5), (_MARK_INK, 1.8)):
                painter.setPen(QPen(colour, width))
                painter.drawEllipse(spot, _RING_PIXELS, _RING_PIXELS)
            box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 10, painter.fontMetrics().height() + 2)
            aside = _RING_PIXELS + 4 + box.width() / 2
            box.moveCenter(spot + QPointF(aside if spot.x() < middle else -aside, 0))
            painter.setPen(QPen(_MARK_INK, 1))
            painter.setBrush(_MARK_PAPER)
            painter.drawRoundedRect(box, 4, 4)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

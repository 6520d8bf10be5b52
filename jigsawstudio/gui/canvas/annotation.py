"""Lines and grips drawn over a view, the same size on screen at any zoom."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QApplication, QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.paths import path_of, pen
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.gui.widgets.theme import colors, tinted

_MOST_BOLD_CURVES = 700
"""Qt strokes longer paths too slowly with a wide pen."""


class MarkShape(Enum):
    DOT = auto()
    SQUARE = auto()
    DIAMOND = auto()
    LABEL = auto()
    """A pill with `text`, hanging under its place."""
    BADGE = auto()
    """A disc with the icon named by `text`."""


@dataclass(frozen=True)
class Mark:
    """`radius` is in pixels. A mark that is not `solid` has only a ring of its colour."""

    at: tuple[float, float]
    form: MarkShape
    radius: float
    color: QColor
    solid: bool = False
    text: str = ""


@dataclass(frozen=True)
class StyledPath:
    path: QPainterPath
    pen: QPen | None = None
    fill: QColor | None = None


def cased_line(chains: Chains, width: float = 2, color: QColor | None = None) -> list[StyledPath]:
    """In the accent colour unless given another. A casing in the board's colour keeps it clear on a picture."""
    path, color = path_of(chains), color or colors().accent
    if len(chains.curves) > _MOST_BOLD_CURVES:
        return [StyledPath(path, pen(color))]
    return [StyledPath(path, pen(tinted(colors().board, 0.85), width + 2.5)), StyledPath(path, pen(color, width))]


def paint_annotation(painter: QPainter, strokes: Sequence[StyledPath], marks: Sequence[Mark]) -> None:
    """Both are in the painter's present coordinates."""
    painter.save()
    for stroke in strokes:
        painter.setPen(stroke.pen or Qt.PenStyle.NoPen)
        painter.setBrush(stroke.fill or Qt.BrushStyle.NoBrush)
        painter.drawPath(stroke.path)
    to_screen = painter.worldTransform()
    painter.setWorldTransform(QTransform())
    for mark in marks:
        _paint_mark(painter, mark, to_screen.map(QPointF(*mark.at)))
    painter.restore()


def _extent(mark: Mark) -> QRectF:
    """In pixels, around the mark's place."""
    if mark.form is not MarkShape.LABEL:
        return QRectF(-mark.radius, -mark.radius, 2 * mark.radius, 2 * mark.radius)
    metrics = QFontMetricsF(QApplication.font())
    width = metrics.horizontalAdvance(mark.text) + 16
    return QRectF(-width / 2, mark.radius, width, metrics.height() + 6)


def _paint_mark(painter: QPainter, mark: Mark, at: QPointF) -> None:
    box, paper = _extent(mark).translated(at), colors().panel
    painter.setPen(QPen(paper if mark.solid else mark.color, 1 if mark.solid else 1.4))
    painter.setBrush(mark.color if mark.solid else paper)
    if mark.form is MarkShape.SQUARE:
        painter.drawRoundedRect(box, 1, 1)
    elif mark.form is MarkShape.DIAMOND:
        painter.drawPolygon(QPolygonF([at + QPointF(*way) * mark.radius for way in ((1, 0), (0, 1), (-1, 0), (0, -1))]))
    elif mark.form is MarkShape.LABEL:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(paper if mark.solid else mark.color)
        painter.setFont(QApplication.font())
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, mark.text)
    else:
        painter.drawEllipse(box)
    if mark.form is MarkShape.BADGE:
        inset = mark.radius / 4
        icon(mark.text, "panel").paint(painter, box.adjusted(inset, inset, -inset, -inset).toRect())


class Annotation(QGraphicsItem):
    """Strokes and marks on the canvas. It claims no more room than they take, so that little is repainted."""

    def __init__(self) -> None:
        super().__init__()
        self.strokes: Sequence[StyledPath] = ()
        self.marks: Sequence[Mark] = ()
        self._box = QRectF()

    def draw(self, pixel: float, strokes: Sequence[StyledPath] = (), marks: Sequence[Mark] = ()) -> None:
        """`pixel` is the zoom, in mm to the pixel: draw again when it changes."""
        self.prepareGeometryChange()
        self.strokes, self.marks = strokes, marks
        shrink, margin = QTransform.fromScale(pixel, pixel), 6 * pixel
        boxes = [stroke.path.controlPointRect() for stroke in strokes if not stroke.path.isEmpty()]
        boxes += [shrink.mapRect(_extent(mark)).translated(*mark.at) for mark in marks]
        self._box = QRectF()
        for box in boxes:
            self._box |= box.adjusted(-margin, -margin, margin, margin)
        self.update()

    def clear(self) -> None:
        self.draw(0)

    def boundingRect(self) -> QRectF:
        return self._box

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        paint_annotation(painter, self.strokes, self.marks)

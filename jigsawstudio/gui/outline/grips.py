"""The frame around the chosen whimsy, and what dragging each part of it does."""

import math
from enum import Enum

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPolygonF
from PySide6.QtWidgets import QGraphicsPathItem

from jigsawstudio.geometry import curves as bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.paths import path_of, pen
from jigsawstudio.gui.canvas.tool import Pointer
from jigsawstudio.gui.canvas.view import Canvas, Layer
from jigsawstudio.gui.theme import colors
from jigsawstudio.model.outline import Whimsy
from jigsawstudio.outlines.whimsies import engravings_of, motif_of, pose_of, wall_of

SMALLEST = 5.0
_KNOB = 4.5
_STALK = 24
_SNAP = 15


class Grip(Enum):
    """The values name the undo steps."""

    MOVE = "Move whimsy"
    SCALE = "Resize whimsy"
    TURN = "Turn whimsy"


def knobs_of(whimsy: Whimsy, mm_per_pixel: float) -> np.ndarray:
    """The four corners, which scale, and last the knob above, which turns."""
    left, top, right, bottom = motif_of(whimsy).polygon.bounds
    above = top - _STALK * mm_per_pixel / (whimsy.size or 1)
    points, pose = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (0, above)]), pose_of(whimsy)
    return points @ pose[:2, :2].T + pose[:2, 2]


def knob_under(whimsy: Whimsy, pointer: Pointer, mm_per_pixel: float) -> Grip | None:
    distances = bezier.norms(knobs_of(whimsy, mm_per_pixel) - pointer.point)
    if distances.min() > pointer.reach:
        return None
    return Grip.TURN if distances.argmin() == 4 else Grip.SCALE


def dragged(whimsy: Whimsy, grip: Grip, start: Pointer, now: Pointer) -> Whimsy:
    """With Shift, a move keeps to one axis and a turn to steps of 15°."""
    centre = np.array(whimsy.centre)
    if grip is Grip.MOVE:
        shift = now.point - start.point
        if now.shift:
            shift[np.abs(shift).argmin()] = 0
        return shifted(whimsy, *shift)
    change = complex(*(now.point - centre)) / complex(*(start.point - centre))
    if grip is Grip.SCALE:
        return replace(whimsy, size=max(round((whimsy.size or 0) * abs(change), 1), SMALLEST))
    angle, step = whimsy.angle + math.degrees(math.atan2(change.imag, change.real)), _SNAP if now.shift else 1
    return turned_to(whimsy, round(angle / step) * step)


def shifted(whimsy: Whimsy, right: float, down: float) -> Whimsy:
    x, y = whimsy.centre or (0, 0)
    return replace(whimsy, centre=(round(float(x + right), 2), round(float(y + down), 2)))


def turned_to(whimsy: Whimsy, angle: float) -> Whimsy:
    return replace(whimsy, angle=180.0 - (180 - angle) % 360)


class Frame:
    """The chosen whimsy, drawn where it is being taken, with its knobs."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._items = [canvas.add(QGraphicsPathItem(), Layer.TOOL) for _ in range(3)]

    def show(self, whimsy: Whimsy | None, fits: bool = True) -> None:
        for item in self._items:
            item.setVisible(whimsy is not None)
        if whimsy is None:
            return
        color, pixel = colors().accent if fits else colors().fault, self._canvas.mm_per_pixel
        *corners, turner = (QPointF(*point) for point in knobs_of(whimsy, pixel).tolist())
        lines, knobs = path_of(engravings_of(whimsy)), QPainterPath()
        lines.addPolygon(QPolygonF([*corners, corners[0]]))
        lines.moveTo(QLineF(corners[0], corners[1]).center())
        lines.lineTo(turner)
        for corner in corners:
            knobs.addRect(corner.x() - 3.5 * pixel, corner.y() - 3.5 * pixel, 7 * pixel, 7 * pixel)
        knobs.addEllipse(turner, _KNOB * pixel, _KNOB * pixel)
        body = path_of(Chains.of([wall_of(whimsy)]), closed=True)
        looks = ((body, 2, tinted(color)), (lines, 1, QColor(Qt.GlobalColor.transparent)), (knobs, 1.5, colors().panel))
        for item, (path, width, fill) in zip(self._items, looks, strict=True):
            item.setPath(path)
            item.setPen(pen(color, width))
            item.setBrush(fill)


def tinted(color: QColor) -> QColor:
    return QColor(color.red(), color.green(), color.blue(), 60)

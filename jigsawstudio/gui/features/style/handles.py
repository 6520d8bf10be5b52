"""The points that a style lets the user drag with any tool, such as the one that a shattered cut spreads from."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from jigsawstudio.geometry.arrays import Points
from jigsawstudio.gui.canvas.paths import pen
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.pictures.placement import picture_bounds
from jigsawstudio.styles.contract import Handle
from jigsawstudio.styles.registry import settings_of

_GRAB_REACH = 1.5
"""In units of the pointer's reach, which makes it the size of the cross-hair."""


class StyleHandles(Tool):
    survives_changes = True

    def __init__(self, document: Document, canvas: Canvas) -> None:
        super().__init__(document)
        self._document, self._canvas = document, canvas
        self._places: dict[Handle, Points] = {}
        self._items: list[QGraphicsPathItem] = []
        self._held: Handle | None = None
        self._gesture = object()
        for signal in (document.design_changed, document.changed, canvas.restyled):
            signal.connect(self._place)
        self._place()

    def press(self, pointer: Pointer) -> bool:
        reach = _GRAB_REACH * pointer.reach
        near = (handle for handle, place in self._places.items() if np.linalg.norm(place - pointer.point) < reach)
        self._held, self._gesture = next(near, None), object()
        return self._held is not None

    def drag(self, pointer: Pointer) -> None:
        if (handle := self._held) and handle in self._places:
            low, high = self._find_corners()
            x, y = ((pointer.point - low) / (high - low)).clip(0, 1).round(3).tolist()
            design = self._document.design
            design = design.but(settings={**design.settings, handle.x_setting: x, handle.y_setting: y})
            self._document.change_design(handle.title, design, self._gesture)

    def abort(self) -> None:
        self._document.abandon(self._gesture)

    def _find_corners(self) -> Points:
        return np.reshape(picture_bounds(self._document.puzzle.cut), (2, 2))

    def _place(self) -> None:
        style, self._places = self._document.style, {}
        for handle in style.handles if style else ():
            settings, (low, high) = settings_of(self._document.design), self._find_corners()
            shares = getattr(settings, handle.x_setting), getattr(settings, handle.y_setting)
            self._places[handle] = low + (high - low) * shares
        while len(self._items) < len(self._places):
            self._items.append(self._canvas.add(_make_cross_hair(), CanvasLayer.TOOL))
        for index, item in enumerate(self._items):
            item.setVisible(index < len(self._places))
        for item, (handle, place) in zip(self._items, self._places.items(), strict=False):
            item.setPos(*place.tolist())
            item.setPen(pen(colors().accent, 2))
            item.setToolTip(f"Drag to {handle.title.lower()}")


def _make_cross_hair() -> QGraphicsPathItem:
    path = QPainterPath()
    path.addEllipse(QRectF(-7, -7, 14, 14))
    for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        path.moveTo(3 * x, 3 * y)
        path.lineTo(12 * x, 12 * y)
    item = QGraphicsPathItem(path)
    item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
    return item

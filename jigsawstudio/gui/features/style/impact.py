"""The point that a shattered cut spreads from, which can be dragged with any tool."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from jigsawstudio.gui.canvas.paths import pen
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.pictures.placement import picture_bounds
from jigsawstudio.styles.registry import settings_of
from jigsawstudio.styles.tabs.settings import ShatterSettings


class ImpactHandle(Tool):
    survives_changes = True

    def __init__(self, document: Document, canvas: Canvas) -> None:
        super().__init__(document)
        self._document, self._canvas = document, canvas
        sight = QPainterPath()
        sight.addEllipse(QRectF(-7, -7, 14, 14))
        for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            sight.moveTo(3 * x, 3 * y)
            sight.lineTo(12 * x, 12 * y)
        self._item = self._canvas.add(QGraphicsPathItem(sight), CanvasLayer.TOOL)
        self._item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self._item.setToolTip("Drag to move the impact")
        self._gesture, self._before = object(), self._document.design
        for signal in (self._document.design_changed, self._document.changed, canvas.restyled):
            signal.connect(self._place)
        self._place()

    def press(self, pointer: Pointer) -> bool:
        self._gesture, self._before = object(), self._document.design
        distance = np.hypot(pointer.x - self._item.x(), pointer.y - self._item.y())
        return self._item.isVisible() and bool(distance < 1.5 * pointer.reach)

    def drag(self, pointer: Pointer) -> None:
        low, high = self._corners()
        x, y = ((pointer.point - low) / (high - low)).clip(0, 1).round(3).tolist()
        design = self._before.but(settings={**self._before.settings, "impact_x": x, "impact_y": y})
        self._document.change_design("Move the impact", design, self._gesture)

    def abort(self) -> None:
        self._document.abandon(self._gesture)

    def _corners(self) -> np.ndarray:
        return np.reshape(picture_bounds(self._document.puzzle.cut), (2, 2))

    def _place(self) -> None:
        settings = None if self._document.style is None else settings_of(self._document.design)
        self._item.setVisible(isinstance(settings, ShatterSettings))
        if isinstance(settings, ShatterSettings):
            low, high = self._corners()
            self._item.setPos(*(low + (high - low) * (settings.impact_x, settings.impact_y)).tolist())
            self._item.setPen(pen(colors().accent, 2))

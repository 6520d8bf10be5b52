"""Shows the keep-whole areas always, and the size map while it is being painted."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QImage, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsPixmapItem

from jigsawstudio.geometry.arrays import Box, Floats
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.gui.canvas.paths import area_path, pen
from jigsawstudio.gui.canvas.tool import Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.theme import tinted
from jigsawstudio.pictures.placement import picture_bounds
from jigsawstudio.pictures.segmentation.sampling import brushed_area
from jigsawstudio.pictures.size_map import size_map

# Blue and orange stay apart in every kind of colour blindness.
WHOLE, SMALLER, LARGER, PLAIN = (QColor(name) for name in ("#e0409a", "#1f7bff", "#ff9418", "#8a8f98"))
_TINT = 110


class GuideOverlays(QObject):
    def __init__(self, document: Document, canvas: Canvas, tasks: Tasks, size_brush: Tool) -> None:
        super().__init__(document)
        self._document, self._canvas = document, canvas
        self._size_brush, self._queue = size_brush, tasks.new_queue(kernels=True)
        self.sizes = self._canvas.add(QGraphicsPixmapItem(), CanvasLayer.GUIDES)
        self.sizes.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.whole = self._canvas.add(QGraphicsPathItem(), CanvasLayer.GUIDES)
        outline = pen(WHOLE, 1.5)
        outline.setStyle(Qt.PenStyle.DashLine)
        self.whole.setPen(outline)
        self.whole.setBrush(tinted(WHOLE, 0.2))
        self._drawn: object = None
        for signal in (self._document.design_changed, self._document.changed, self._canvas.tool_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        design, sizing = self._document.design, self._canvas.tool is self._size_brush
        self.whole.setVisible(bool(design.guides.keep_whole))
        self.sizes.setVisible(sizing)
        if not sizing:
            self.sizes.setPixmap(QPixmap())
        if not (sizing or design.guides.keep_whole):
            self._drawn = None
            return
        bounds = picture_bounds(self._document.puzzle.cut)
        state = (design.guides, design.picture, bounds, sizing)
        if state != self._drawn:
            self._drawn = state
            self.whole.setPath(area_path(brushed_area(design.guides.keep_whole, bounds)))
            if sizing:  # a map of detail has to decode the picture
                self._queue.submit(
                    lambda _: size_map(design.guides, design.picture, bounds), partial(self._show_sizes, bounds)
                )

    def _show_sizes(self, bounds: Box, mapped: tuple[Raster, Floats] | None) -> None:
        self.sizes.setPixmap(QPixmap())
        if mapped:
            grid, levels = mapped
            self.sizes.setPixmap(_size_pixmap(levels[1:-1, 1:-1]))
            self.sizes.setTransform(QTransform(grid.cell_width, 0, 0, grid.cell_height, *bounds[:2]))


def _size_pixmap(levels: np.ndarray) -> QPixmap:
    colours = np.where(levels < 0, SMALLER.rgb(), LARGER.rgb()).astype(np.uint32) & 0xFFFFFF
    pixels = colours | (_TINT * np.abs(levels)).astype(np.uint32) << 24
    height, width = levels.shape
    return QPixmap.fromImage(QImage(pixels.data, width, height, QImage.Format.Format_ARGB32).copy())

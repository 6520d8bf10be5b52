"""Moving and zooming the picture by hand."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPainterPath, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.gui.canvas.paths import pen, rect_of
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.picture.choosing import PictureChooser
from jigsawstudio.gui.features.picture.painting import Shapes, View
from jigsawstudio.gui.features.picture.views import Views
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.images import qimage_of
from jigsawstudio.gui.widgets.keys import ARROWS, with_shift
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.loading import load_image
from jigsawstudio.pictures.placement import move_picture, picture_bounds, picture_box, zoom_picture

_SCREEN_PIXELS = 2048
_ZOOM_PER_NOTCH = 1.05
_SNAP = 0.6
"""Within this share of the pointer's reach, a drag stays centred."""


class _Sheet(QGraphicsItem):
    """The whole picture, faint where it is cropped away."""

    def __init__(self, world: QRectF) -> None:
        super().__init__()
        self._world = world
        self.image, self.place, self.board = QImage(), QRectF(), QPainterPath()

    def boundingRect(self) -> QRectF:
        return self._world

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.save()
        painter.setOpacity(0.3)
        painter.drawImage(self.place, self.image)
        painter.setOpacity(1)
        painter.fillPath(self.board, Qt.GlobalColor.white)
        painter.setClipPath(self.board)
        painter.drawImage(self.place, self.image)
        painter.restore()
        painter.setPen(pen(colors().accent))
        painter.drawRect(self.place)


class MovePictureTool(Tool):
    name = "move-picture"
    title = "Move the picture"
    icon = "move-picture"
    shortcut = "M"
    hint = "Drag the picture to move it, scroll to zoom it, double-click to centre it. Ctrl+scroll zooms the view."
    has_button = False
    cursor = Qt.CursorShape.SizeAllCursor
    survives_changes = True

    def __init__(self, document: Document, canvas: Canvas, tasks: Tasks, views: Views, chooser: PictureChooser) -> None:
        super().__init__(document)
        self._document, self._canvas = document, canvas
        self._views, self._chooser = views, chooser
        self._queue = tasks.new_queue()
        self._sheet = self._canvas.add(_Sheet(self._canvas.sceneRect()), CanvasLayer.ART)
        self._sheet.hide()
        self._shapes = Shapes(self._document.puzzle.cut)
        self._file: Asset | None = None
        self._gesture = object()
        self._document.design_changed.connect(self._refresh)
        self._document.changed.connect(self._refresh)
        views.changed.connect(self._refresh)

    @property
    def _bounds(self) -> Box:
        return picture_bounds(self._document.puzzle.cut)

    def activate(self) -> None:
        self._gesture = object()
        self._canvas.viewport().installEventFilter(self)
        self._views.choose(View.PICTURE)
        self._refresh()

    def deactivate(self) -> None:
        self._canvas.viewport().removeEventFilter(self)
        self._queue.cancel()
        self._sheet.hide()
        self._file, self._sheet.image = None, QImage()

    def press(self, pointer: Pointer) -> bool:
        self._start, self._grip, self._gesture = self._document.design.picture, pointer.point, object()
        return True

    def drag(self, pointer: Pointer) -> None:
        if self._start:
            shift = pointer.point - self._grip
            centred = abs(shift + self._start.offset) < _SNAP * pointer.reach
            shift = shift - centred * (shift + self._start.offset)
            self._change("Move the picture", move_picture(self._start, *shift.tolist()))

    def release(self, pointer: Pointer) -> None:
        self._gesture = object()

    def abort(self) -> None:
        self._document.abandon(self._gesture)

    def double_click(self, pointer: Pointer) -> None:
        if picture := self._document.design.picture:
            self._chooser.place(picture.fit)

    def key(self, event: QKeyEvent) -> bool:
        key, picture = Qt.Key(event.key()), self._document.design.picture
        if not (key in ARROWS and picture):
            return super().key(event)
        step = 5.0 if with_shift(event) else 0.5
        self._change("Move the picture", move_picture(picture, *(step * way for way in ARROWS[key])))
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        picture = self._document.design.picture
        if not (isinstance(event, QWheelEvent) and picture) or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        if not self._canvas.dragging:
            factor = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
            self._change(
                "Zoom the picture", zoom_picture(picture, self._bounds, factor, self._canvas.place_at(event.position()))
            )
        return True

    def _change(self, step: str, picture: Picture) -> None:
        self._chooser.change(step, picture, self._gesture)

    def _refresh(self) -> None:
        if self._canvas.tool is not self:
            return
        picture = self._document.design.picture
        if not picture or self._views.view != View.PICTURE:
            self._canvas.set_tool(None)
        elif picture.file != self._file:
            self._sheet.hide()
            file = picture.file
            self._queue.submit(lambda _: (file, qimage_of(load_image(file, _SCREEN_PIXELS))), self._take_image)
        else:
            self._sheet.place = rect_of(picture_box(picture, self._bounds))
            if self._shapes.cut is not self._document.puzzle.cut:
                self._shapes = Shapes(self._document.puzzle.cut)
            self._sheet.board = self._shapes.board
            self._sheet.show()
            self._sheet.update()

    def _take_image(self, loaded: tuple[Asset, QImage]) -> None:
        self._file, self._sheet.image = loaded
        self._refresh()

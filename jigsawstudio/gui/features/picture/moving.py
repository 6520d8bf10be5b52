"""Moving and zooming the picture by hand."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPainterPath, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from jigsawstudio.geometry.bezier import Box
from jigsawstudio.gui.canvas.paths import pen, rect_of
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Layer
from jigsawstudio.gui.features.picture.choosing import SCREEN_PIXELS, PictureChooser
from jigsawstudio.gui.features.picture.painting import Shapes, View
from jigsawstudio.gui.features.picture.views import Views
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.widgets.images import qimage_of
from jigsawstudio.gui.widgets.keys import ARROWS, with_shift
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.loading import load_image
from jigsawstudio.pictures.placement import move_picture, picture_bounds, picture_box, zoom_picture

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
    cursor = Qt.CursorShape.SizeAllCursor
    survives_changes = True

    def __init__(self, window: MainWindow, views: Views, chooser: PictureChooser) -> None:
        super().__init__(window)
        self._views, self._chooser = views, chooser
        self._worker = window.new_worker()
        self._sheet = self.canvas.add(_Sheet(self.canvas.sceneRect()), Layer.ART)
        self._sheet.hide()
        self._shapes = Shapes(self.document.puzzle.cut)
        self._file: Asset | None = None
        self._gesture = object()
        self.document.design_changed.connect(self._refresh)
        self.document.changed.connect(self._refresh)
        views.changed.connect(self._refresh)

    @property
    def _bounds(self) -> Box:
        return picture_bounds(self.document.puzzle.cut)

    def activate(self) -> None:
        self._gesture = object()
        self.canvas.viewport().installEventFilter(self)
        self._views.choose(View.PICTURE)
        self._refresh()

    def deactivate(self) -> None:
        self.canvas.viewport().removeEventFilter(self)
        self._sheet.hide()

    def press(self, pointer: Pointer) -> bool:
        self._start, self._grip, self._gesture = self.document.design.picture, pointer.point, object()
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
        self.document.abandon(self._gesture)

    def double_click(self, pointer: Pointer) -> None:
        if picture := self.document.design.picture:
            self._chooser.place(picture.fit)

    def key(self, event: QKeyEvent) -> bool:
        key, picture = Qt.Key(event.key()), self.document.design.picture
        if not (key in ARROWS and picture):
            return super().key(event)
        step = 5.0 if with_shift(event) else 0.5
        self._change("Move the picture", move_picture(picture, *(step * way for way in ARROWS[key])))
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        picture = self.document.design.picture
        if not (isinstance(event, QWheelEvent) and picture) or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        if not self.canvas.dragging:
            factor = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
            self._change(
                "Zoom the picture", zoom_picture(picture, self._bounds, factor, self.canvas.place_at(event.position()))
            )
        return True

    def _change(self, step: str, picture: Picture) -> None:
        self._chooser.change(step, picture, self._gesture)

    def _refresh(self) -> None:
        if self.canvas.tool is not self:
            return
        picture = self.document.design.picture
        if not picture or self._views.view != View.PICTURE:
            self.canvas.set_tool(None)
        elif picture.file != self._file:
            self._sheet.hide()
            file = picture.file
            self._worker.submit(lambda _: (file, qimage_of(load_image(file, SCREEN_PIXELS))), self._take_image)
        else:
            self._sheet.place = rect_of(picture_box(picture, self._bounds))
            if self._shapes.cut is not self.document.puzzle.cut:
                self._shapes = Shapes(self.document.puzzle.cut)
            self._sheet.board = self._shapes.board
            self._sheet.show()
            self._sheet.update()

    def _take_image(self, loaded: tuple[Asset, QImage]) -> None:
        self._file, self._sheet.image = loaded
        self._refresh()

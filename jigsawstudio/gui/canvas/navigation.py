"""Pan, zoom and fit."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QNativeGestureEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from jigsawstudio.gui.widgets.keys import ARROWS

_WORLD = QRectF(-1e5, -1e5, 2e5, 2e5)
_MARGIN = 28
_ZOOM_RANGE = (0.02, 400.0)
_ZOOM_PER_NOTCH = 1.25
_PAN_STEP = 60


class NavigableView(QGraphicsView):
    """Keeps its subject fitted until the user pans or zooms."""

    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        scene = QGraphicsScene(_WORLD, self)
        scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setScene(scene)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setInteractive(False)
        self.viewport().setMouseTracking(True)
        self._subject = QRectF(0, 0, 1, 1)
        self._fitted = True
        self.bottom_inset = 0
        """Pixels along the bottom that fitting leaves clear."""

    @property
    def mm_per_pixel(self) -> float:
        return 1 / self.transform().m11()

    def place_at(self, position: QPointF) -> tuple[float, float]:
        place = self.viewportTransform().inverted()[0].map(position)
        return place.x(), place.y()

    def set_subject(self, rect: QRectF) -> None:
        old, self._subject = self._subject, rect
        if abs(old.width() - rect.width()) + abs(old.height() - rect.height()) > 0.1:
            self.fit()

    def fit(self, rect: QRectF | None = None) -> None:
        """Show all of `rect`, by default the subject."""
        target, room = rect or self._subject, self.viewport().rect().adjusted(0, 0, 0, -self.bottom_inset)
        zoom = min((room.width() - 2 * _MARGIN) / target.width(), (room.height() - 2 * _MARGIN) / target.height())
        self._look(zoom, target.center(), QRectF(room).center())
        self._fitted = rect is None

    def zoom_by(self, factor: float, position: QPointF | None = None) -> None:
        """What is at `position`, by default the middle of the view, stays where it is."""
        position = position or QRectF(self.viewport().rect()).center()
        self._look(factor / self.mm_per_pixel, QPointF(*self.place_at(position)), position)

    def reveal(self, x: float, y: float) -> None:
        """Zoom out, if need be, until a place is in view."""
        if not self.viewport().rect().contains(self.mapFromScene(x, y)):
            self.fit(self._subject.united(QRectF(x - 1, y - 1, 2, 2)))

    def show_true_size(self) -> None:
        self.zoom_by(self.mm_per_pixel * self.screen().physicalDotsPerInch() / 25.4)

    def pan_by(self, right: int, down: int) -> None:
        self._fitted = False
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - right)
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() - down)
        self.view_changed.emit()

    def _look(self, zoom: float, place: QPointF, position: QPointF) -> None:
        zoom = min(max(zoom, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        self.setTransform(QTransform.fromScale(zoom, zoom))
        shift = (position - self.viewportTransform().map(place)).toPoint()
        self.pan_by(shift.x(), shift.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := ARROWS.get(Qt.Key(event.key())):
            self.pan_by(-_PAN_STEP * way[0], -_PAN_STEP * way[1])
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self.fit()
        self.view_changed.emit()

"""The table: pick up, drag, turn and drop."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEasingCurve, QPoint, QPointF, QRect, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QCursor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from jigsawstudio.gui.canvas.navigation import NavigableView
from jigsawstudio.gui.features.play.art import FELT, Art
from jigsawstudio.gui.features.play.layers import Snapshot, StillLayer, extent_of, paint_briefly
from jigsawstudio.gui.tasks.timers import animation, timer
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.play.game import Game

_LIFT = 0.1  # how high a held piece floats, in pieces
_MOST_GLOWING = 50


@dataclass(eq=False)
class _Hand:
    """The group of `piece` is held. The game has it where it was gripped, and `shift` (mm) is the drag since."""

    piece: int
    grip: QPointF
    layer: Snapshot
    shift: QPointF
    widening: Iterator[None] | None = None
    """Paints what of the group was out of view."""


class Table(NavigableView):
    touched = Signal()
    moved = Signal()

    def __init__(self, game: Game, art: Art) -> None:
        super().__init__()
        self.game, self._art = game, art
        self.still_layer = StillLayer(self, game, art)
        self._hand: _Hand | None = None
        self._panning: QPoint | None = None
        self._glowing: Snapshot | None = None
        self._glow = animation(self, 0.45, 0.0, 0.45, lambda _: self._repaint(self._glowing))
        self._widener = timer(self, 0, self._widen)
        self._glide = animation(self, None, None, 0.9, self.fit)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.finished.connect(self.fit)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Table")
        self.view_changed.connect(self._follow_view)
        self.show_all()

    def show_all(self) -> None:
        board = np.reshape(self.game.cut.bounds, (1, 2, 2))
        self.set_subject(extent_of(np.concatenate([board, self.game.boxes()[self.game.shown]])))
        self.fit()

    def glide_to(self, area: QRectF) -> None:
        seen = self.viewportTransform().inverted()[0].mapRect(QRectF(self.viewport().rect()))
        self.set_subject(area)
        self.fit(seen)
        self._glide.setStartValue(seen)
        self._glide.setEndValue(area)
        self._glide.start()

    def put_back(self) -> None:
        """End a drag with no move."""
        if self._hand:
            self._hand.shift = QPointF()
            self.still_layer.mend(self._extent(self.game.group_of(self._set_down())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = QPointF(*self.place_at(event.position()))
        if event.button() == Qt.MouseButton.RightButton:
            self._turn(place)
        elif not self._hand:
            piece = (
                self.game.piece_at((place.x(), place.y())) if event.button() == Qt.MouseButton.LeftButton else NOTHING
            )
            if piece == NOTHING:
                self._panning = event.position().toPoint()
            else:
                self._pick_up(piece, place)
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._turn(QPointF(*self.place_at(event.position())))
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._hand:
            # A piece stops at the edge of the view, where it can be found again.
            room, position = self.viewport().rect(), event.position()
            within = QPointF(min(max(position.x(), 0), room.right()), min(max(position.y(), 0), room.bottom()))
            self._repaint(self._hand.layer, self._hand.shift)
            self._hand.shift = QPointF(*self.place_at(within)) - self._hand.grip
            self._repaint(self._hand.layer, self._hand.shift)
        elif self._panning is not None:
            step, self._panning = event.position().toPoint() - self._panning, event.position().toPoint()
            self.pan_by(step.x(), step.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._hand and event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)
            self._drop(self._set_down())
        if not self._hand:
            self._panning = None
            self.viewport().unsetCursor()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_R, Qt.Key.Key_Space):
            self._turn(QPointF(*self.place_at(QPointF(self.viewport().mapFromGlobal(QCursor.pos())))))
        elif key == Qt.Key.Key_Escape:
            self.put_back()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.put_back()

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.viewportTransform()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), FELT)
            if self.still_layer.layer:
                self.still_layer.layer.show(painter, view)
            if self._hand:
                self._hand.layer.show(painter, view, self._hand.shift)
            if self._glowing and self._glow.state() == QVariantAnimation.State.Running:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Screen)
                painter.setOpacity(self._glow.currentValue())
                self._glowing.show(painter, view)

    def _follow_view(self) -> None:
        self.still_layer.renew()
        if held := self._hand:
            self._pick_up(self._set_down(), held.grip + held.shift)

    def _repaint(self, layer: Snapshot | None, shift: QPointF | None = None) -> None:
        if layer:
            rect = self.viewportTransform().mapRect(layer.area.translated(shift or QPointF())).toAlignedRect()
            self.viewport().update(rect.adjusted(-2, -2, 2, 2))

    def _extent(self, pieces: np.ndarray) -> QRectF:
        return extent_of(self.game.boxes()[pieces], self._art.overhang)

    def _pixels_of(self, pieces: np.ndarray, room: QRect) -> QRect:
        return self.viewportTransform().mapRect(self._extent(pieces)).toAlignedRect() & room or QRect(0, 0, 1, 1)

    def _snapshot(self, pieces: np.ndarray, height: float) -> Snapshot:
        """Of as much of the pieces as is in view."""
        snapshot = Snapshot.over(self, self._pixels_of(pieces, self.viewport().rect()))
        list(snapshot.paint_pieces(self.game, self._art, pieces, height))
        return snapshot

    def _paint_wider(self, hand: _Hand, group: np.ndarray, pixels: QRect) -> Iterator[None]:
        snapshot = Snapshot.over(self, pixels)
        yield from snapshot.paint_pieces(self.game, self._art, group, _LIFT)
        hand.layer = snapshot
        self._repaint(snapshot, hand.shift)

    def _widen(self) -> None:
        if self._hand and self._hand.widening and not paint_briefly(self._hand.widening):
            self._widener.start()

    def _pick_up(self, piece: int, place: QPointF) -> None:
        self._glow.stop()
        self.game.lift(piece)
        group = self.still_layer.lifted = self.game.group_of(piece)
        hand = self._hand = _Hand(piece, place, self._snapshot(group, _LIFT), QPointF())
        view, grip = self.viewport().rect(), self.mapFromScene(place)
        room = QRect(grip - view.bottomRight(), grip + view.bottomRight())  # all that a drag can bring into view
        if not view.contains(wider := self._pixels_of(group, room)):
            hand.widening = self._paint_wider(hand, group, wider)
            self._widener.start()
        self.still_layer.mend(self._extent(group))
        self.touched.emit()

    def _set_down(self) -> int:
        """Tell the game where the held group is, and return its piece. The caller mends the still layer."""
        assert self._hand
        self._hand.widening = None
        piece, shift, self._hand = self._hand.piece, self._hand.shift, None
        self.still_layer.lifted = self.still_layer.lifted[:0]
        self.game.move(piece, (shift.x(), shift.y()))
        return piece

    def _drop(self, piece: int) -> None:
        game, group = self.game, self.game.group_of(piece)
        boxes, shown = game.boxes(), game.shown
        snapped = game.drop(piece)
        if (game.shown != shown).any():
            self.show_all()
        changed = np.union1d(group, np.flatnonzero((game.boxes() != boxes).any(axis=(1, 2))))
        self.still_layer.mend(extent_of(boxes[changed], self._art.overhang) | self._extent(changed))
        if snapped:
            self.still_layer.renew()  # the pieces that it joined may have sunk
            glowing = group if len(group) <= _MOST_GLOWING else np.array([piece])
            self._glowing = self._snapshot(glowing, 0)
            self._glow.start()
        self.moved.emit()

    def _turn(self, place: QPointF) -> None:
        """Turn the held group, or else the one at `place`."""
        held = self._hand
        if held:
            place = held.grip + held.shift
        piece = held.piece if held else self.game.piece_at((place.x(), place.y()))
        if piece == NOTHING or not self.game.options.rotation:
            return
        if held:
            self._set_down()
        before = self._extent(self.game.group_of(piece))
        self.game.turn(piece, (place.x(), place.y()))
        self._pick_up(piece, place)
        self.still_layer.mend(before)
        if not held:
            self._drop(self._set_down())

"""One large edge with its grips."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from jigsawstudio.editing.patch import lines_cross
from jigsawstudio.editing.points import anchor_of
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.annotation import Mark, MarkShape, StyledPath, paint_annotation
from jigsawstudio.gui.canvas.paths import pen, polyline_path
from jigsawstudio.gui.features.tab_designer.draft import LIMITS, ControlRole, Draft, TabControl
from jigsawstudio.gui.features.tab_designer.thumbnails import edge_strokes
from jigsawstudio.gui.widgets.keys import ARROWS, ENTER, with_shift
from jigsawstudio.gui.widgets.theme import colors, tinted

_MARGIN = 10
_REACH = 9
_NUDGE = 0.002
_HEIGHT = float(np.ptp(LIMITS[:, 1]))


@dataclass(frozen=True, eq=False)
class _Drag:
    grip: TabControl
    start: Points
    before: Draft


class EdgeView(QWidget):
    """Emits `edited(draft, gesture)`; the gesture is the same through one drag, until it is `abandoned`."""

    edited = Signal(object, object)
    abandoned = Signal(object)

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        self.symmetric = True
        self.active: TabControl | None = None
        self._hovered: TabControl | None = None
        self._drag: _Drag | None = None
        self._key_gesture = object()
        self.setAccessibleName("Tab shape")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(190)

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def show_draft(self, draft: Draft) -> None:
        if (draft.name, len(draft.points)) != (self.draft.name, len(self.draft.points)):
            self.active = self._hovered = self._drag = None
        self.draft = draft
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(320, 215)

    def to_screen(self) -> QTransform:
        zoom = min(self.width() - 2 * _MARGIN, (self.height() - 2 * _MARGIN) / _HEIGHT)
        return QTransform(zoom, 0, 0, -zoom, (self.width() - zoom) / 2, self.height() / 2 + zoom * LIMITS[:, 1].mean())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            place = self._place(event)
            self.active = self._grip_at(place)
            self._drag = _Drag(self.active, place, self.draft) if self.active else None
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if drag := self._drag:
            self._offer(drag.before.move(drag.grip, self._place(event) - drag.start, self.symmetric), drag)
        else:
            self._hovered = self._grip_at(self._place(event))
            self.setCursor(Qt.CursorShape.PointingHandCursor if self._hovered else Qt.CursorShape.ArrowCursor)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, shift = Qt.Key(event.key()), with_shift(event)
        if not event.isAutoRepeat():
            self._key_gesture = object()
        if key == Qt.Key.Key_Escape and (drag := self._drag):
            self._drag = None
            self.show_draft(drag.before)
            self.abandoned.emit(drag)
        elif key in ENTER:
            grips = sorted(self.draft.grips(self.active), key=lambda grip: grip.index)
            step = grips.index(self.active) + (-1 if shift else 1) if self.active in grips else 0
            self.active = grips[step % len(grips)]
            self.update()
        elif key in ARROWS and self.active:
            offset = np.multiply(ARROWS[key], (1, -1)) * _NUDGE * (10 if shift else 1)
            self._offer(self.draft.move(self.active, offset, self.symmetric), self._key_gesture)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        draft, shades = self.draft, colors()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            card = QPainterPath()
            card.addRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            border = pen(shades.accent if self.hasFocus() else shades.border)
            paint_annotation(painter, [StyledPath(card, border, shades.board)], ())
            painter.setClipPath(card)
            painter.setTransform(self.to_screen())
            base = StyledPath(polyline_path([(-9, 0), (9, 0)]), pen(tinted(shades.muted, 0.35)))
            strokes = [base, *edge_strokes(draft.chain, 9, 2, beyond=9), *self._guides()]
            ends = [Mark((x, 0), MarkShape.DOT, 3, shades.ink, True) for x in (0, 1)]
            paint_annotation(
                painter, strokes, ends + [self.mark_of(grip) for grip in reversed(draft.grips(self.active))]
            )

    def _guides(self) -> list[StyledPath]:
        """The spline's regions and control polygon, or the arms of the handles in view."""
        draft, shades = self.draft, colors()
        arm = pen(tinted(shades.accent, 0.55))
        if draft.name == "bump":  # its points are handles, off the line
            return [StyledPath(polyline_path(ends), arm) for ends in draft.chain.reshape(-1, 2, 2)]
        if draft.regions is None:
            handles = [grip.index for grip in draft.grips(self.active) if grip.role is ControlRole.HANDLE]
            return [StyledPath(polyline_path(draft.points[[anchor_of(point), point]]), arm) for point in handles]
        strokes = [StyledPath(polyline_path([(0, 0), *draft.points, (1, 0)]), pen(tinted(shades.muted, 0.45)))]
        for low, high in draft.regions:
            box = polyline_path([low, (high[0], low[1]), high, (low[0], high[1]), low])
            strokes.append(StyledPath(box, pen(tinted(shades.good, 0.8)), tinted(shades.good, 0.12)))
        return strokes

    def mark_of(self, grip: TabControl) -> Mark:
        at, shades = tuple(self.draft.place(grip)), colors()
        active, grow = grip == self.active, grip in (self._hovered, self.active)
        if grip.role is ControlRole.CORNER:
            return Mark(at, MarkShape.SQUARE, 2.5 + grow, shades.good, active)
        if self.draft.regions is not None:
            good = self.draft.is_good(grip.index)
            color, cue = (shades.good, "point-good") if good else (shades.fault, "point-bad")
            return Mark(at, MarkShape.BADGE, 7.5 + grow, color, True, cue)
        form, radius = (MarkShape.DOT, 3.2) if grip.role is ControlRole.HANDLE else (MarkShape.SQUARE, 3.6)
        return Mark(at, form, radius + grow, shades.accent, active)

    def _place(self, event: QMouseEvent) -> Points:
        place = self.to_screen().inverted()[0].map(event.position())
        return np.array([place.x(), place.y()])

    def _grip_at(self, place: Points) -> TabControl | None:
        draft, grips = self.draft, self.draft.grips(self.active)
        gaps = bezier.norms(np.array([draft.place(grip) for grip in grips]) - place)
        if gaps.min() * self.to_screen().m11() <= _REACH:
            return grips[gaps.argmin()]
        regions = enumerate(() if draft.regions is None else draft.regions)
        return next(
            (
                TabControl(ControlRole.REGION, i)
                for i, (low, high) in regions
                if ((low <= place) & (place <= high)).all()
            ),
            None,
        )

    def _offer(self, draft: Draft, gesture: object) -> None:
        """The edge stays at its last shape that does not cross itself."""
        if not _crosses(draft) or _crosses(self.draft):
            self.show_draft(draft)
            self.edited.emit(draft, gesture)


def _crosses(draft: Draft) -> bool:
    return lines_cross(Chains.of([20 * draft.chain]))  # as on a piece of the usual size, in mm

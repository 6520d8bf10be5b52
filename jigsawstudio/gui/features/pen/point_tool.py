"""What the pen and the outline tool share: choosing a line's points, and dragging them and their handles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from jigsawstudio.geometry import anchors, bezier
from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.annotation import Annotation, Mark, MarkShape, StyledPath, cased_line
from jigsawstudio.gui.canvas.paths import pen, polyline_path
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.widgets.keys import ARROWS, DELETE, with_shift
from jigsawstudio.gui.widgets.theme import colors

_MOST_MARKS = 300
"""A traced drawing has thousands of points. Only those nearest to the last click are marked."""

Changes = Mapping[int, Curves]
"""New chains, by their index."""


@dataclass
class Drag:
    """`change` is given how far the pointer has moved, and the pointer. `changes` are its latest."""

    step: str
    start: Pointer
    change: Callable[[Points, Pointer], Changes]
    changes: Changes = field(default_factory=dict)


def draw_handles(at: Points, handles: Sequence[Points]) -> tuple[list[StyledPath], list[Mark]]:
    accent = colors().accent
    arms = StyledPath(polyline_path(*([at, handle] for handle in handles)), pen(accent))
    return [arms], [Mark(tuple(handle), MarkShape.DOT, 3.5, accent) for handle in handles]


class PointTool(Tool):
    """A subclass has the `chains`, says which are `chosen`, and commits changes. Points show on a lone chosen one."""

    survives_changes = True
    chains: Chains
    chosen: tuple[int, ...]

    def __init__(self, document: Document, canvas: Canvas) -> None:
        super().__init__(document)
        self._document, self._canvas = document, canvas
        self._anchor: int | None = None
        self._drag: Drag | None = None
        self._last_click = np.zeros(2)
        self._keying = object()
        self._annotation = canvas.add(Annotation(), CanvasLayer.TOOL)
        for signal in (canvas.view_changed, canvas.restyled, canvas.tool_changed):
            signal.connect(self.redraw)

    @property
    def anchor(self) -> int | None:
        """The chosen point of the chosen chain."""
        if self._anchor is None or len(self.chosen) != 1:
            return None
        return self._anchor if self._anchor < len(anchors.list_anchors(self.chains[self.chosen[0]])) else None

    def hover(self, pointer: Pointer) -> None:
        is_over = self._find_grip(pointer) or self._find_chain(pointer)
        self._canvas.viewport().setCursor(Qt.CursorShape.SizeAllCursor if is_over else self.cursor)

    def drag(self, pointer: Pointer) -> None:
        if drag := self._drag:
            shift = pointer.point - drag.start.point
            if drag.changes or bezier.norms(shift) > pointer.reach / 3:  # a click that slips moves nothing
                drag.changes = drag.change(shift, pointer)
                self.redraw()

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        drag, self._drag = self._drag, None
        if drag and drag.changes:
            self._commit(drag.step, drag.changes)
        self.redraw()

    def abort(self) -> None:
        self._drag = None
        self.redraw()

    def double_click(self, pointer: Pointer) -> None:
        if not self._find_grip(pointer) and (found := self._find_chain(pointer)):
            index, parameter = found
            self._choose(index)
            chain, self._anchor = anchors.insert_anchor(self.chains[index], parameter)
            self._add_anchor(index, chain)
            self.redraw()

    def key(self, event: QKeyEvent) -> bool:
        key, anchor = Qt.Key(event.key()), self.anchor
        if self._drag:
            return True
        if anchor is None:
            return False
        index, chain = self.chosen[0], self.chains[self.chosen[0]]
        if key in ARROWS:
            place = anchors.list_anchors(chain)[anchor] + self._find_nudge(event)
            self._commit("Move point", {index: anchors.move_anchor(chain, anchor, place)}, self._keying)
        elif key in DELETE and (shorter := anchors.remove_anchor(chain, anchor)) is not None:
            self._anchor = None
            self._commit("Delete point", {index: shorter})
        elif key == Qt.Key.Key_Escape:
            self._anchor = None
        else:
            return False
        self.redraw()
        return True

    def redraw(self) -> None:
        if self._canvas.tool is self:
            self._annotation.draw(self._canvas.mm_per_pixel, *self._build_overlay())
        else:
            self._annotation.clear()

    def _choose(self, index: int) -> None:
        raise NotImplementedError

    def _commit(self, step: str, changes: Changes, gesture: object = None) -> None:
        raise NotImplementedError

    def _add_anchor(self, index: int, chain: Curves) -> None:
        self._commit("Add point", {index: chain})

    @staticmethod
    def _find_nudge(event: QKeyEvent) -> Points:
        return np.multiply(ARROWS[Qt.Key(event.key())], 5.0 if with_shift(event) else 1.0)

    def _find_chain(self, pointer: Pointer) -> tuple[int, float] | None:
        """The chain under the pointer, and the parameter there."""
        curves = self.chains.curves
        low, high = curves.min(axis=1) - pointer.reach, curves.max(axis=1) + pointer.reach
        near = np.flatnonzero(((low <= pointer.point) & (pointer.point <= high)).all(axis=1))
        if not len(near):
            return None
        (which,), (t,), (distance,) = Chains.of_single_curves(curves[near]).nearest(pointer.point[None])
        index = int(np.searchsorted(self.chains.starts, near[which], side="right")) - 1
        return (index, float(near[which] - self.chains.starts[index] + t)) if distance <= pointer.reach else None

    def _find_grip(self, pointer: Pointer) -> tuple[int, anchors.Handle | None] | None:
        """The point of the chosen chain that is under the pointer, or the chosen point with its handle that is."""
        if len(self.chosen) != 1:
            return None
        chain, anchor = self.chains[self.chosen[0]], self.anchor
        distances = bezier.norms(anchors.list_anchors(chain) - pointer.point)
        grip: tuple[int, anchors.Handle | None] = int(distances.argmin()), None
        least = distances.min()
        for handle in [] if anchor is None else anchors.list_handles(chain, anchor):
            if (distance := bezier.norms(chain[handle] - pointer.point)) < least:
                grip, least = (anchor or 0, handle), distance
        return grip if least <= pointer.reach else None

    def _take_grip(self, pointer: Pointer) -> bool:
        """Begin to drag the point or the handle under the pointer, if there is one."""
        self._last_click, self._keying = pointer.point, object()
        if not (grip := self._find_grip(pointer)):
            return False
        (anchor, handle), chain = grip, self.chains[self.chosen[0]]
        if handle is None:
            self._take_anchor(pointer, chain, anchor)
        else:
            index, place = self.chosen[0], chain[handle]
            self._drag = Drag(
                "Move handle",
                pointer,
                lambda shift, now: {index: anchors.move_handle(chain, anchor, handle, place + shift, now.alt)},
            )
        self._anchor = anchor
        self.redraw()
        return True

    def _take_anchor(self, pointer: Pointer, chain: Curves, anchor: int) -> None:
        index, place = self.chosen[0], anchors.list_anchors(chain)[anchor]
        self._drag = Drag(
            "Move point", pointer, lambda shift, _: {index: anchors.move_anchor(chain, anchor, place + shift)}
        )

    def _build_overlay(self) -> tuple[list[StyledPath], list[Mark]]:
        chains = self.chains.replace_chains(self._drag.changes) if self._drag and self._drag.changes else self.chains
        is_chosen, accent = np.isin(np.arange(len(chains)), self.chosen), colors().accent
        strokes = [*cased_line(chains.take(~is_chosen), 1.2), *cased_line(chains.take(is_chosen), 2.4)]
        if len(self.chosen) != 1:
            return strokes, []
        chain = chains[self.chosen[0]]
        places = anchors.list_anchors(chain)
        marks: list[Mark] = []
        if self._anchor is not None and self._anchor < len(places):
            handles = [chain[handle] for handle in anchors.list_handles(chain, self._anchor)]
            arms, marks = draw_handles(places[self._anchor], handles)
            strokes += arms
        nearest = np.argsort(bezier.norms(places - self._last_click))[:_MOST_MARKS].tolist()
        return strokes, marks + [
            Mark(tuple(places[i]), MarkShape.SQUARE, 4, accent, i == self._anchor) for i in nearest
        ]

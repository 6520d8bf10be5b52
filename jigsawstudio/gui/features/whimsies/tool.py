"""Arranging whimsies on the canvas, and switching inner contours between hole and whimsy."""

from dataclasses import dataclass
from functools import partial

import shapely
from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from jigsawstudio.geometry import bezier
from jigsawstudio.gui.canvas.annotation import Annotation, Mark, MarkShape, StyledPath
from jigsawstudio.gui.canvas.paths import area_path, pen, polyline_path
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.whimsies.handles import (
    WhimsyHandle,
    drag_whimsy,
    draw_frame,
    knob_under,
    scale_whimsy,
    shift_whimsy,
    turn_whimsy,
)
from jigsawstudio.gui.features.whimsies.kinds import add_kind_commands
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.keys import ARROWS, DELETE, ENTER, with_shift
from jigsawstudio.gui.widgets.theme import colors, tinted
from jigsawstudio.model.design import Design
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.regions.whimsies.motifs import polygon_of
from jigsawstudio.regions.whimsies.room import Room

_TURNS = {Qt.Key.Key_BracketLeft: -15, Qt.Key.Key_BracketRight: 15}
_SCALES = {Qt.Key.Key_Less: 1 / 1.1, Qt.Key.Key_Greater: 1.1}
_TINT, _TINT_FLATNESS = 0.2, 0.08
"""In a mosaic, lines alone do not show which pieces are figures. The flatness is in mm."""
_CURSORS = {
    WhimsyHandle.MOVE: Qt.CursorShape.SizeAllCursor,
    WhimsyHandle.SCALE: Qt.CursorShape.SizeFDiagCursor,
    WhimsyHandle.TURN: Qt.CursorShape.CrossCursor,
}


@dataclass(frozen=True)
class _Survey:
    """What the pointer can find. It is made on a worker, since the outline may have to be read again."""

    room: Room
    contours: dict[int, shapely.Polygon]
    figures: list[shapely.Polygon]
    cover: shapely.Geometry
    """The figures together, coarse enough to draw quickly."""


def _survey(design: Design, progress: Progress) -> _Survey:
    """Resolved afresh, since a drag tests against this room while the document's thread may be using its own."""
    resolved = ResolvedDesign(design)
    room, figures = resolved.room, [polygon_of(whimsy) for whimsy in design.whimsies]
    for whimsy in design.whimsies[:1]:
        room.fits(whimsy, [])  # so that the first drag finds its work done
    cover = shapely.MultiPolygon(figures).simplify(_TINT_FLATNESS, preserve_topology=False)
    return _Survey(room, resolved.border.contours, figures, cover)


class WhimsyTool(Tool):
    name, title, icon, shortcut = "whimsy", "Whimsies and holes", "whimsy", "W"
    hint = "Drag a whimsy to move it, a corner to resize it, its knob to turn it. Click a hole to make it a whimsy."
    cursor = Qt.CursorShape.ArrowCursor
    survives_changes = True
    chosen_changed = Signal()

    def __init__(self, document: Document, canvas: Canvas, tasks: Tasks) -> None:
        super().__init__(document)
        self._document, self._canvas = document, canvas
        self._index: int | None = None
        self._drag: tuple[Whimsy, WhimsyHandle, Pointer] | None = None
        self._found: _Survey | None = None
        self._keying = object()
        annotations = (self._canvas.add(Annotation(), CanvasLayer.TOOL) for _ in range(4))
        self._tint, self._locks, self._frame, self._highlight = annotations
        self._queue = tasks.new_queue()
        self._document.changed.connect(self._look_around)
        self._document.replaced.connect(lambda: self.choose(None))
        for signal in (self._document.design_changed, self._canvas.view_changed, canvas.restyled):
            signal.connect(self._redraw)

    @property
    def chosen(self) -> Whimsy | None:
        whimsies = self._document.design.whimsies
        whimsy = whimsies[self._index] if self._index is not None and self._index < len(whimsies) else None
        is_placed = whimsy and whimsy.centre and whimsy.size and (whimsy.figure or not whimsy.text)
        return whimsy if is_placed and self._canvas.tool is self else None

    def choose(self, index: int | None) -> None:
        self._index, self._keying = index, object()
        self._redraw()

    def take_up(self, index: int) -> None:
        """Become the active tool, with this whimsy chosen."""
        if not self._canvas.dragging:
            self._canvas.set_tool(self)
            self.choose(index)

    def change(self, step: str, *new: Whimsy, gesture: object = None) -> None:
        """Put `new` in place of the chosen whimsy."""
        if self.chosen and self._index is not None:
            design = self._document.design
            whimsies = (*design.whimsies[: self._index], *new, *design.whimsies[self._index + 1 :])
            self._index = self._index if new else None
            self._document.change_design(step, design.but(whimsies=whimsies), gesture)
        self._redraw()

    def mirror(self) -> None:
        if whimsy := self.chosen:
            self.change("Mirror whimsy", turn_whimsy(replace(whimsy, mirrored=not whimsy.mirrored), -whimsy.angle))

    def switch_lock(self) -> None:
        if whimsy := self.chosen:
            self.change("Unlock whimsy" if whimsy.locked else "Lock whimsy", replace(whimsy, locked=not whimsy.locked))

    def delete(self) -> None:
        self.change("Delete whimsy")

    def switch(self, contour: int) -> None:
        design = self._document.design
        numbers = set(design.outline.whimsy_holes) ^ {contour}
        outline = replace(design.outline, whimsy_holes=tuple(sorted(numbers)))
        self._document.change_design(self._switch_step(contour), design.but(outline=outline))

    def activate(self) -> None:
        self._look_around()

    def deactivate(self) -> None:
        self.leave()
        self.choose(None)
        self._locks.clear()
        self._tint.clear()

    def leave(self) -> None:
        self._highlight.clear()

    def hover(self, pointer: Pointer) -> None:
        handle, index, contour = self._handle_under(pointer), self._whimsy_under(pointer), self._contour_under(pointer)
        idle = self.cursor if contour is None else Qt.CursorShape.PointingHandCursor
        self._canvas.viewport().setCursor(_CURSORS[handle] if handle else idle)
        self.leave()
        if self._found and index not in (None, self._index):
            self._light(self._found.figures[index or 0])
        elif self._found and contour is not None and not handle:
            self._light(self._found.contours[contour])

    def press(self, pointer: Pointer) -> bool:
        handle = self._handle_under(pointer)
        if handle in (None, WhimsyHandle.MOVE):
            self.choose(self._whimsy_under(pointer))
        self.leave()
        if handle and self.chosen:
            self._drag = (self.chosen, handle, pointer)
            return True
        contour = self._contour_under(pointer)
        if contour is not None:
            self.switch(contour)
        return contour is not None

    def drag(self, pointer: Pointer) -> None:
        if self._drag and self._found:
            whimsy = drag_whimsy(*self._drag, pointer)
            others = [figure for index, figure in enumerate(self._found.figures) if index != self._index]
            draw_frame(self._frame, whimsy, self._canvas.mm_per_pixel, self._found.room.fits(whimsy, others))

    def release(self, pointer: Pointer) -> None:
        drag, self._drag = self._drag, None
        if drag and bezier.norms(pointer.point - drag[2].point) > pointer.reach / 4:
            self.change(drag[1].value, drag_whimsy(*drag, pointer))
        self._redraw()

    def abort(self) -> None:
        self._drag = None
        self._redraw()

    def key(self, event: QKeyEvent) -> bool:
        key, whimsy, count = Qt.Key(event.key()), self.chosen, len(self._document.design.whimsies)
        if self._drag:
            return True
        if key in ENTER and count:
            self.choose(0 if self._index is None else (self._index + 1) % count)
        elif not whimsy:
            return super().key(event)
        elif key in ARROWS:
            step = 5 if with_shift(event) else 1
            self.change(
                WhimsyHandle.MOVE.value,
                shift_whimsy(whimsy, *(step * way for way in ARROWS[key])),
                gesture=self._keying,
            )
        elif key in _TURNS:
            self.change(WhimsyHandle.TURN.value, turn_whimsy(whimsy, whimsy.angle + _TURNS[key]))
        elif key in _SCALES:
            self.change(WhimsyHandle.SCALE.value, scale_whimsy(whimsy, _SCALES[key]))
        elif key in DELETE:
            self.delete()
        elif key == Qt.Key.Key_Escape:
            self.choose(None)
        else:
            return False
        return True

    def context_menu(self, menu: QMenu, pointer: Pointer) -> None:
        self.choose(self._whimsy_under(pointer))
        if self.chosen:
            menu.addAction("Unlock" if self.chosen.locked else "Lock").triggered.connect(self.switch_lock)
            menu.addAction("Mirror").triggered.connect(self.mirror)
            add_kind_commands(menu, self.chosen, self.change)
            menu.addAction("Delete").triggered.connect(self.delete)
        elif (contour := self._contour_under(pointer)) is not None:
            menu.addAction(self._switch_step(contour)).triggered.connect(lambda: self.switch(contour))

    def _switch_step(self, contour: int) -> str:
        return "Make a hole" if contour in self._document.design.outline.whimsy_holes else "Make a whimsy"

    def _handle_under(self, pointer: Pointer) -> WhimsyHandle | None:
        knob = self.chosen and knob_under(self.chosen, pointer, self._canvas.mm_per_pixel)
        return knob or (None if self._whimsy_under(pointer) is None else WhimsyHandle.MOVE)

    def _whimsy_under(self, pointer: Pointer) -> int | None:
        return _under(dict(enumerate(self._found.figures)), pointer) if self._found else None

    def _contour_under(self, pointer: Pointer) -> int | None:
        return _under(self._found.contours, pointer) if self._found else None

    def _light(self, polygon: shapely.Polygon) -> None:
        accent = colors().accent
        self._highlight.draw(
            self._canvas.mm_per_pixel,
            [StyledPath(polyline_path(polygon.exterior.coords), pen(accent), tinted(accent, 0.24))],
        )

    def _look_around(self) -> None:
        self._tint.clear()
        if self._canvas.tool is self and self._document.style is not None:
            self._queue.submit(partial(_survey, self._document.puzzle.design), self._take_survey)
        else:
            self._found = None

    def _take_survey(self, survey: _Survey) -> None:
        self._found = survey
        if self._canvas.tool is self:
            figures = StyledPath(area_path(survey.cover), fill=tinted(colors().accent, _TINT))
            self._tint.draw(self._canvas.mm_per_pixel, [figures])
        self.leave()
        self._redraw()

    def _redraw(self) -> None:
        shown = self._document.design.whimsies if self._canvas.tool is self else ()
        locks = [
            Mark(w.centre, MarkShape.BADGE, 8, colors().accent, True, "pin") for w in shown if w.locked and w.centre
        ]
        self._locks.draw(self._canvas.mm_per_pixel, marks=locks)
        if not self.chosen:
            self._frame.clear()
        elif not self._drag:
            draw_frame(self._frame, self.chosen, self._canvas.mm_per_pixel)
        self.chosen_changed.emit()


def _under(polygons: dict[int, shapely.Polygon], pointer: Pointer) -> int | None:
    """The smallest of those at the pointer, so that a contour within another can be reached."""
    near = shapely.dwithin(list(polygons.values()), shapely.Point(pointer.point), pointer.reach / 2)
    hits = [key for key, hit in zip(polygons, near, strict=True) if hit]
    return min(hits, key=lambda key: polygons[key].area, default=None)

"""The painted view under the cut lines, kept in step with the document and the canvas."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath, QRegion
from PySide6.QtWidgets import QGraphicsObject, QStyleOptionGraphicsItem, QWidget

from jigsawstudio.geometry.raster import Raster
from jigsawstudio.gui.canvas.paths import rect_of
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.picture.painting import MARGIN, PaintedView, Scene, Shapes, View
from jigsawstudio.gui.features.picture.strength import ThroatMarks
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.tasks.timers import timer

_REST_MILLISECONDS = 50
_SPARE = 0.2
"""How much more than the view is painted on each side, for panning."""
_MOST_PATCHES = 40


class Backdrop(QGraphicsObject):
    """A worker paints frames on the screen's own pixels. Until the next is ready the last is stretched into place."""

    def __init__(self, document: Document, canvas: Canvas, tasks: Tasks) -> None:
        super().__init__()
        self._document, self._canvas = document, canvas
        self._queue = tasks.new_queue()
        self._world = self._canvas.sceneRect()
        self._scene = Scene(self._document.shown, Shapes(self._document.shown.cut), View.LINES, 0)
        self._frame: PaintedView | None = None
        self._overview: PaintedView | None = None
        """The last frame that holds the whole puzzle, to show around a closer one."""
        self._is_lit = True
        self._patches: list[tuple[int, QPainterPath]] = []
        self._rest = timer(self, _REST_MILLISECONDS, self._catch_up)
        self._canvas.add(self, CanvasLayer.ART)
        self.throat_marks = ThroatMarks(canvas)
        self._document.shown_changed.connect(lambda: self.show_view(self._scene.view, self._scene.spread))
        self._document.activity_changed.connect(self._cancel_outdated_glints)
        self._canvas.view_changed.connect(self._rest.start)

    @property
    def current(self) -> bool:
        """Whether nothing is left to paint."""
        return not self._queue.busy and self._find_next_raster() is None

    def show_view(self, view: View, spread: float) -> None:
        puzzle, old = self._document.shown, self._scene
        known = (old, self._frame.scene) if self._frame else (old,)
        shapes = next((scene.shapes for scene in known if scene.puzzle.cut is puzzle.cut), Shapes(puzzle.cut))
        self._scene = Scene(puzzle, shapes, view, spread)
        self._update_light()
        if view != old.view:
            self._queue.cancel()
        if view == View.LINES and self._frame:
            self._take(None)
        elif not self._try_patching():
            self._catch_up()

    def _update_light(self) -> None:
        """Under another cut, the glints of the frame's would look like a second set of seams."""
        is_lit = not self._frame or self._canvas.dragging or self._scene.shares_most_seams_with(self._frame.scene)
        if is_lit != self._is_lit:
            self._is_lit = is_lit
            self.update()

    def _cancel_outdated_glints(self) -> None:
        """Painting only the glints of a cut that is about to be replaced would hold up the next one."""
        if self._document.pending and self._frame and self._scene.has_face_of(self._frame.scene):
            self._queue.cancel()

    def _try_patching(self) -> bool:
        """During a drag, paint only the few pieces that differ from the frame's, at once."""
        frame, scene = self._frame, self._scene
        if not frame or frame.scene.view != scene.view or scene.view == View.EXPLODED:
            return False
        old, new = frame.scene.puzzle.cut, scene.puzzle.cut
        if new is old:
            self._set_patches([])
        if new is old or scene.puzzle is self._document.puzzle:
            return False
        if not scene.coloured:
            # The face is the same, and its glints can wait for the drag's end or for the checked cut.
            return self._canvas.dragging or (self._document.pending and scene.has_face_of(frame.scene))
        if not np.array_equal(old.pieces, new.pieces):
            return False
        changed = np.flatnonzero(old.areas != new.areas)
        if len(changed) > _MOST_PATCHES:
            return False
        self._set_patches(list(zip(changed.tolist(), Shapes(new).paths(changed), strict=True)))
        return True

    def _set_patches(self, patches: list[tuple[int, QPainterPath]]) -> None:
        for _, path in (*self._patches, *patches):
            self.update(path.controlPointRect())
        self._patches = patches

    def _find_next_raster(self) -> Raster | None:
        """Where to paint the next frame, unless the last will do."""
        if self._scene.view == View.LINES:
            return None
        scale = self._canvas.devicePixelRatioF() / self._canvas.mm_per_pixel
        whole = rect_of(self._scene.puzzle.cut.bounds).adjusted(*(np.array((-1, -1, 1, 1)) * MARGIN / scale).tolist())
        view = self._canvas.mapToScene(self._canvas.viewport().rect()).boundingRect()
        if not view.intersects(whole):
            return None
        frame = self._frame
        if frame and frame.scene.same_as(self._scene) and abs(frame.scale / scale - 1) < 1e-6:
            slack = 1 / scale
            if rect_of(frame.raster.box).adjusted(-slack, -slack, slack, slack).contains(view & whole):
                return None
        across, down = _SPARE * view.width(), _SPARE * view.height()
        area = view.adjusted(-across, -down, across, down) & whole
        return Raster.around((area.left(), area.top(), area.right(), area.bottom()), scale)

    def _catch_up(self) -> None:
        """A frame under way is finished first, so that a steady stream of changes still shows."""
        if not self._queue.busy and (raster := self._find_next_raster()):
            self._queue.submit(partial(PaintedView, self._scene, raster), self._take)

    def _take(self, frame: PaintedView | None) -> None:
        ink = frame.ink if frame else None
        if ink != (self._frame.ink if self._frame else None):
            self._canvas.lines.set_ink(ink)
        self._frame, self._patches = frame, []
        if frame and frame.scene.view == View.STRENGTH:
            self.throat_marks.mark(*frame.scene.shapes.measure_breaks(frame.scene.puzzle.design.material))
        else:
            self.throat_marks.mark(np.empty(0), np.empty((0, 2)))
        if frame is None or rect_of(frame.raster.box).contains(rect_of(frame.scene.puzzle.cut.bounds)):
            self._overview = frame
        elif self._overview and not self._overview.scene.same_as(frame.scene):
            self._overview = None
        self._update_light()
        self.update()
        if not self._try_patching():
            self._catch_up()

    def boundingRect(self) -> QRectF:
        return self._world

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        if not self._frame:
            return
        place = rect_of(self._frame.raster.box)
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(place, self._frame.image if self._is_lit else self._frame.unlit)
        if self._overview and self._overview is not self._frame:
            transform = painter.worldTransform()
            painter.resetTransform()
            painter.setClipRegion(QRegion(painter.window()) - QRegion(transform.mapRect(place).toRect()))
            painter.setWorldTransform(transform)
            overview = self._overview
            painter.drawImage(rect_of(overview.raster.box), overview.image if self._is_lit else overview.unlit)
        painter.setClipping(False)
        for piece, path in self._patches:  # with hard edges, which are quick and lie under the cut lines
            self._frame.repaint_piece(painter, piece, path)
        painter.restore()

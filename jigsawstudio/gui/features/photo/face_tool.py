"""Showing the faces that are kept, and marking, moving and removing them. Points are complex numbers, in mm."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem, QMenu

from jigsawstudio.gui.canvas.paths import area_path, pen
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.guides.overlays import WHOLE
from jigsawstudio.gui.features.photo.faces import FaceKeeper
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.controls import label, push_button, row
from jigsawstudio.gui.widgets.keys import DELETE
from jigsawstudio.gui.widgets.theme import tinted
from jigsawstudio.pictures.faces.areas import Landmarks, guess_landmarks, span_landmarks

_CLICKED_RADIUS = 0.1
"""Of a face that is marked by a click, as a share of the puzzle's shorter side."""


class _Grip(NamedTuple):
    """What a press took hold of: one of a face's three points, or all of it."""

    face: int
    point: int | None = None


class FaceTool(Tool):
    name, title, icon, shortcut = "faces", "Mark faces", "faces", "Shift+F"
    hint = "Drag a face, an eye or a mouth to move it. Delete removes the chosen face. Escape ends."
    has_button = False
    cursor = Qt.CursorShape.CrossCursor
    survives_changes = True

    def __init__(
        self,
        document: Document,
        canvas: Canvas,
        workspace: Workspace,
        keeper: FaceKeeper,
        show_picture: Callable[[], None],
    ) -> None:
        super().__init__(document)
        self._document, self._canvas, self._keeper, self._show_picture = document, canvas, keeper, show_picture
        self._faces: list[Landmarks] = []
        self._chosen: int | None = None
        self._grip: _Grip | None = None
        self._start = 0j
        self.ovals = canvas.add(QGraphicsPathItem(), CanvasLayer.GUIDES)
        dashed = pen(WHOLE, 1.5)
        dashed.setStyle(Qt.PenStyle.DashLine)
        self.ovals.setPen(dashed)
        self._features, self._highlight = (canvas.add(QGraphicsPathItem(), CanvasLayer.TOOL) for _ in range(2))
        self._features.setPen(pen(QColor("white"), 1.5))
        self._features.setBrush(tinted(WHOLE, 0.35))
        self._highlight.setPen(pen(WHOLE, 2.5))
        self.remove = push_button("Remove", "Stop keeping the chosen face", self._remove_chosen)
        done = push_button("Done", "Go back to the pieces", partial(canvas.set_tool, None))
        self._bar = row(label("To add a face, drag from between its eyes to its mouth."), None, self.remove, done)
        workspace.add_bar(self._bar)
        for signal in (document.design_changed, document.changed, canvas.tool_changed):
            signal.connect(self._refresh)
        self._refresh()

    def activate(self) -> None:
        self._chosen = None
        self._show_picture()

    def press(self, pointer: Pointer) -> bool:
        self._start, self._grip = complex(pointer.x, pointer.y), self._find_grip(pointer)
        self._chosen = self._grip.face if self._grip else None
        self._draw(self._faces)
        return True

    def drag(self, pointer: Pointer) -> None:
        if dragged := self._find_dragged(pointer):
            index = self._grip.face if self._grip else len(self._faces)
            self._draw([*self._faces[:index], dragged, *self._faces[index + 1 :]])

    def release(self, pointer: Pointer) -> None:
        dragged = self._find_dragged(pointer)
        if self._grip is None:
            self._keeper.add(dragged or guess_landmarks(self._start, _CLICKED_RADIUS * min(self._size)))
            self._chosen = len(self._keeper.faces) - 1
        elif dragged:
            self._keeper.move(self._grip.face, dragged)
        self._refresh()

    def abort(self) -> None:
        self._draw(self._faces)

    def key(self, event: QKeyEvent) -> bool:
        if event.key() not in DELETE or self._canvas.dragging:
            return False
        self._remove_chosen()
        return True

    def context_menu(self, menu: QMenu, pointer: Pointer) -> None:
        if grip := self._find_grip(pointer):
            self._chosen = grip.face
            self._draw(self._faces)
            menu.addAction("Remove this face", self._remove_chosen)

    @property
    def _size(self) -> tuple[float, float]:
        return self._document.puzzle.cut.size

    def _find_grip(self, pointer: Pointer) -> _Grip | None:
        place = shapely.Point(pointer.x, pointer.y)
        for index, face in reversed(list(enumerate(self._faces))):
            for point, feature in enumerate(face.draw_features()):
                if feature.contains(place):
                    return _Grip(index, point)
            if face.draw_face().contains(place):
                return _Grip(index)
        return None

    def _find_dragged(self, pointer: Pointer) -> Landmarks | None:
        """The face as the drag leaves it, or None while the drag is no more than a click."""
        shift, grip = complex(pointer.x, pointer.y) - self._start, self._grip
        if abs(shift) < pointer.reach / (2 if grip else 1):
            return None
        if grip is None:
            return span_landmarks(self._start, self._start + shift)
        points = enumerate(self._faces[grip.face])
        return Landmarks(*(point + shift * (grip.point in (None, index)) for index, point in points))

    def _remove_chosen(self) -> None:
        chosen, self._chosen = self._chosen, None
        if chosen is not None:
            self._keeper.remove(chosen)

    def _refresh(self) -> None:
        faces = self._keeper.list_landmarks()
        if len(faces) < len(self._faces):  # the indices no longer hold
            self._chosen = None
            if self._canvas.tool is self:
                self._canvas.abort_drag()
        self._faces = faces
        self._bar.setVisible(self._canvas.tool is self)
        self._draw(faces)

    def _draw(self, faces: list[Landmarks]) -> None:
        edited = faces if self._canvas.tool is self else []
        chosen = [face for index, face in enumerate(edited) if index == self._chosen]
        self.ovals.setPath(_join_outlines([face.draw_face() for face in faces]))
        self._features.setPath(_join_outlines([feature for face in edited for feature in face.draw_features()]))
        self._highlight.setPath(_join_outlines([face.draw_face() for face in chosen]))
        self.remove.setEnabled(bool(chosen))


def _join_outlines(polygons: list[shapely.Polygon]) -> QPainterPath:
    return area_path(shapely.MultiPolygon(polygons))

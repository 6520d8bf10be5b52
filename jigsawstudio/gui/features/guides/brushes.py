"""Tools that paint on the puzzle. A stroke is one undo step."""

import math
from typing import Annotated, Any

import msgspec
import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainterPath, QPen
from PySide6.QtWidgets import QButtonGroup, QGraphicsEllipseItem, QGraphicsPathItem, QPushButton, QWidget

from jigsawstudio.gui.canvas.paths import pen
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.guides.overlays import LARGER, PLAIN, SMALLER, WHOLE
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.widgets.controls import row
from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.settings import Settings, about
from jigsawstudio.pictures.placement import picture_bounds

_NARROWEST, _WIDEST = 2.0, 300.0
_KEY_FACTORS = {"[": 0.8, "]": 1.25}


class _Tip(Settings, frozen=True):
    width: Annotated[float, about("Brush width", "The keys [ and ] change it too.", _NARROWEST, _WIDEST, "mm")] = 10.0


class Brush(Tool):
    """`paints` gives the value and colour of each button. The last rubs out, and Alt takes it for one stroke."""

    cursor = Qt.CursorShape.CrossCursor
    survives_changes = True
    field: str
    paints: tuple[tuple[str, float, QColor], ...]
    has_button = False

    def __init__(self, document: Document, canvas: Canvas, forms: Forms, workspace: Workspace) -> None:
        super().__init__(document)
        self._document, self._canvas, self._forms = document, canvas, forms
        self._workspace = workspace
        self.width = 30.0
        self._chosen_paint = 0
        self.buttons = QButtonGroup(self)
        self.buttons.idToggled.connect(self._choose_paint)
        self._bar: QWidget | None = None
        self._points: list[tuple[float, float]] = []
        self._value = 0.0
        self._ring = self._canvas.add(QGraphicsEllipseItem(), CanvasLayer.TOOL)
        self._trail = self._canvas.add(QGraphicsPathItem(), CanvasLayer.TOOL)
        self._trail.setOpacity(0.45)
        self._ring.hide()

    @property
    def strokes(self) -> tuple[Stroke, ...]:
        return getattr(self._document.design.guides, self.field)

    def activate(self) -> None:
        self._bar = self._bar or self._build_bar()
        self._bar.show()

    def deactivate(self) -> None:
        self.leave()
        if self._bar:
            self._bar.hide()

    def hover(self, pointer: Pointer) -> None:
        self._ring.setPen(pen(self._paint(pointer)[2], 2))
        self._ring.setPos(pointer.x, pointer.y)
        self._ring.show()

    def leave(self) -> None:
        self._ring.hide()

    def press(self, pointer: Pointer) -> bool:
        _, self._value, colour = self._paint(pointer)
        self._points = [(pointer.x, pointer.y)]
        self._trail.setPen(QPen(colour, self.width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        dab = QPainterPath()
        dab.moveTo(pointer.x, pointer.y)
        dab.lineTo(pointer.x + 0.01, pointer.y)
        self._trail.setPath(dab)
        return True

    def drag(self, pointer: Pointer) -> None:
        self._ring.setPos(pointer.x, pointer.y)
        if math.dist(self._points[-1], pointer.point) > self.width / 20:
            self._points.append((pointer.x, pointer.y))
            path = self._trail.path()
            path.lineTo(pointer.x, pointer.y)
            self._trail.setPath(path)

    def release(self, pointer: Pointer) -> None:
        line = shapely.LineString([*self._points, (pointer.x, pointer.y)]).simplify(self.width / 100)
        points = tuple((x, y) for x, y in shapely.get_coordinates(line).round(2).tolist())
        bounds = picture_bounds(self._document.puzzle.cut)
        self.abort()
        self._paint_with(Stroke(points=points, radius=self.width / 2, value=self._value, painted_on=bounds))

    def abort(self) -> None:
        self._trail.setPath(QPainterPath())

    def key(self, event: QKeyEvent) -> bool:
        if event.text() not in _KEY_FACTORS or self._canvas.dragging:
            return super().key(event)
        self._set_width(round(self.width * _KEY_FACTORS[event.text()], 1))
        return True

    def clear(self) -> None:
        self._change(f"Clear {self.title.lower()}", **{self.field: ()})

    def _paint_with(self, stroke: Stroke) -> None:
        raise NotImplementedError

    def _change(self, name: str, **changes: Any) -> None:
        design = self._document.design
        self._document.change_design(name, design.but(guides=msgspec.structs.replace(design.guides, **changes)))

    def _paint(self, pointer: Pointer) -> tuple[str, float, QColor]:
        return self.paints[-1 if pointer.alt else self._chosen_paint]

    def _choose_paint(self, index: int, chosen: bool) -> None:
        if chosen:
            self._chosen_paint = index

    def _set_width(self, width: float) -> None:
        self.width = width = min(max(float(width), _NARROWEST), _WIDEST)
        self._ring.setRect(QRectF(-width / 2, -width / 2, width, width))
        self._form.show_values(_Tip(width=width))

    def _build_bar(self) -> QWidget:
        self._form = self._forms.make_form(_Tip)
        self._form.setMaximumWidth(320)
        self._form.edited.connect(lambda _, width, __: self._set_width(width))
        self._set_width(round(max(self._document.puzzle.cut.size) / 10))
        for index, (title, _, _) in enumerate(self.paints):
            button = QPushButton(title)
            button.setCheckable(True)
            button.setChecked(index == 0)
            self.buttons.addButton(button, index)
        bar = row(*self.buttons.buttons(), None, self._form)
        self._workspace.add_bar(bar)
        return bar


class KeepWholeBrush(Brush):
    name, title, icon, shortcut = "keep-whole", "Keep whole", "keep-whole", "B"
    hint = "Paint over a face or a name to keep all seams off it. Hold Alt to rub out."
    field = "keep_whole"
    paints = (("Keep whole", 1.0, WHOLE), ("Rub out", -1.0, PLAIN))

    def _paint_with(self, stroke: Stroke) -> None:
        if self.strokes or stroke.value > 0:
            self._change("Paint keep whole", keep_whole=(*self.strokes, stroke))


class SizeBrush(Brush):
    name, title, icon, shortcut = "piece-size", "Piece sizes", "size-brush", "Shift+B"
    hint = "Paint where the pieces should be smaller or larger. Hold Alt to rub out."
    field = "size_strokes"
    paints = (("Smaller", -1.0, SMALLER), ("Larger", 1.0, LARGER), ("Rub out", 0.0, PLAIN))

    def _paint_with(self, stroke: Stroke) -> None:
        self._change("Paint piece sizes", size_strokes=(*self.strokes, stroke), size_map="painted")

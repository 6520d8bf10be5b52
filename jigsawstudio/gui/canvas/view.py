"""The canvas: the document in layers, with input handed to the active tool."""

from enum import IntEnum
from typing import TypeVar

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsRectItem, QMenu

from jigsawstudio.cam.sides import details_side
from jigsawstudio.gui.canvas.lines import CutLines
from jigsawstudio.gui.canvas.navigation import NavigableView
from jigsawstudio.gui.canvas.paths import board_path, rect_of
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import PuzzleChange
from jigsawstudio.gui.tasks.kernels import Kernels
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.pipeline.resizing import pitch_of

Item = TypeVar("Item", bound=QGraphicsItem)
_REACH = 8
"""In pixels."""
_BAR_INSET = 22
"""With the usual margin, room for one of the bars that lie over the canvas."""


class CanvasLayer(IntEnum):
    BOARD = 0
    ART = 1
    GROWTH = 2
    CUT = 3
    GUIDES = 4
    FAULTS = 5
    TOOL = 6


class Canvas(NavigableView):
    tool_changed = Signal()
    pointer_moved = Signal(object)
    menu_requested = Signal(object, object)
    restyled = Signal()
    """The theme has changed."""
    uncover_requested = Signal()
    """The user has chosen a view, so whatever covers the art layer should give way."""

    def __init__(self, document: Document, kernels: Kernels) -> None:
        super().__init__()
        self.setAccessibleName("Canvas")
        self.setAcceptDrops(False)
        self._document, self._kernels = document, kernels
        self.bottom_inset = _BAR_INSET
        self.tool = self.default_tool = self.pan_tool = Tool(self)
        self._layers = {layer: QGraphicsRectItem() for layer in CanvasLayer}
        for layer, item in self._layers.items():
            item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
            item.setZValue(layer)
            self.scene().addItem(item)
        self._items: set[QGraphicsItem] = set()
        self._hidden: dict[object, tuple[CanvasLayer, ...]] = {}
        self._board = self.add(QGraphicsPathItem(), CanvasLayer.BOARD)
        self._board.setPen(Qt.PenStyle.NoPen)
        self.lines = CutLines(self, self._layers[CanvasLayer.CUT])
        self._boundary = b""
        self._handles: list[Tool] = []
        self._holders: set[object] = set()
        self._dragger: Tool | None = None
        self._space_held = False
        self._pan_from: QPointF | None = None
        document.changed.connect(self._on_changed)
        document.shown_changed.connect(self._draw)
        document.replaced.connect(lambda: self.set_tool(None))
        document.replaced.connect(self.fit)
        self._draw()
        self.restyle()

    @property
    def dragging(self) -> bool:
        return self._dragger is not None

    @property
    def _on_hold(self) -> bool:
        return bool(self._holders) or not self._kernels.ready

    def add(self, item: Item, layer: CanvasLayer) -> Item:
        self._items.add(item)
        item.setParentItem(self._layers[layer])
        return item

    def remove(self, item: QGraphicsItem) -> None:
        self.scene().removeItem(item)
        self._items.discard(item)

    def hide_layers(self, owner: object, *layers: CanvasLayer) -> None:
        """Replace the layers that `owner` hides. A layer shows when nobody hides it."""
        self._hidden[owner] = layers
        for layer, item in self._layers.items():
            item.setVisible(self.shows(layer))

    def shows(self, layer: CanvasLayer) -> bool:
        return not any(layer in hidden for hidden in self._hidden.values())

    def hold(self, owner: object, held: bool) -> None:
        """While anyone holds the canvas, the pointer only pans and zooms."""
        (self._holders.add if held else self._holders.discard)(owner)

    def add_handle(self, handle: Tool) -> None:
        """A handle is offered each press before the active tool is."""
        self._handles.append(handle)

    def set_default_tool(self, tool: Tool) -> None:
        self.default_tool = tool
        self.set_tool(tool)

    def set_tool(self, tool: Tool | None) -> None:
        """None is the default tool."""
        tool = tool or self.default_tool
        if tool is not self.tool:
            self.abort_drag()
            self.tool.deactivate()
            self.tool = tool
            self.viewport().setCursor(tool.cursor)
            tool.activate()
        self.tool_changed.emit()

    def abort_drag(self) -> None:
        if dragger := self._dragger:
            self._dragger = None
            dragger.abort()
            self._document.end_preview()

    def zoom_to(self, x: float, y: float) -> None:
        """Show a place with the few pieces around it."""
        reach = 1.5 * pitch_of(self._document.shown.cut)
        self.fit(QRectF(x - reach, y - reach, 2 * reach, 2 * reach))

    def restyle(self) -> None:
        self.setBackgroundBrush(colors().canvas)
        self._board.setBrush(colors().board)
        self.lines.restyle()
        self.restyled.emit()

    def _on_changed(self, change: PuzzleChange) -> None:
        if change.cut_changed and self._dragger and not self._dragger.survives_changes:
            self.abort_drag()

    def _draw(self) -> None:
        cut = self._document.shown.cut
        self.lines.show(cut, with_details=details_side(self._document.shown.design) != "none")
        boundary = cut.chains.take(cut.seams.on_boundary)
        if boundary.curves.tobytes() != self._boundary:
            self._boundary = boundary.curves.tobytes()
            self._board.setPath(board_path(cut))
            self.set_subject(rect_of(cut.bounds))

    def _pointer(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Pointer:
        held = Qt.KeyboardModifier
        keys = (bool(modifiers & key) for key in (held.ShiftModifier, held.ControlModifier, held.AltModifier))
        return Pointer(*self.place_at(position), _REACH * self.mm_per_pixel, *keys)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        left = event.button() == Qt.MouseButton.LeftButton
        if self.dragging or not (left or event.button() == Qt.MouseButton.MiddleButton):
            return
        if left and not self._space_held and not self._on_hold:
            pointer = self._pointer(event.position(), event.modifiers())
            self._dragger = next((tool for tool in (*self._handles, self.tool) if tool.press(pointer)), None)
        if not self.dragging:
            self._pan_from = event.position()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is not None:
            shift = (event.position() - self._pan_from).toPoint()
            self._pan_from += QPointF(shift)
            self.pan_by(shift.x(), shift.y())
            return
        pointer = self._pointer(event.position(), event.modifiers())
        if self._dragger:
            self._dragger.drag(pointer)
        elif self._on_hold:
            self.tool.leave()
        else:
            self.tool.hover(pointer)
        self.pointer_moved.emit(pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is not None:
            self._pan_from = None
            self.viewport().setCursor(self.tool.cursor)
        elif (dragger := self._dragger) and event.button() == Qt.MouseButton.LeftButton:
            self._dragger = None
            dragger.release(self._pointer(event.position(), event.modifiers()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A tool with no use for double clicks gets a second press."""
        wanted = type(self.tool).double_click is not Tool.double_click and not self._on_hold
        if wanted and event.button() == Qt.MouseButton.LeftButton:
            self.tool.double_click(self._pointer(event.position(), event.modifiers()))
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.abort_drag()
        menu, pointer = QMenu(self), self._pointer(QPointF(event.pos()), event.modifiers())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if not self._on_hold:
            self.tool.context_menu(menu, pointer)
        menu.addSeparator()
        self.menu_requested.emit(menu, pointer)
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Escape and self.dragging:
            self.abort_drag()
        elif key == Qt.Key.Key_Space:
            self._space_held = True
        elif self.tool.key(event):
            return
        elif key == Qt.Key.Key_Escape:
            self.set_tool(None)
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False
        self.abort_drag()

    def leaveEvent(self, event: QEvent) -> None:
        self.tool.leave()
        self.pointer_moved.emit(None)

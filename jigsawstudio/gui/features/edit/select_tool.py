"""The tool that selects and reshapes."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from jigsawstudio.editing.patch import Crossing
from jigsawstudio.editing.points import control_points
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.gui.canvas.tool import Pointer, Tool
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.edit import targets
from jigsawstudio.gui.features.edit.commands import Commands
from jigsawstudio.gui.features.edit.keys import Keys
from jigsawstudio.gui.features.edit.moves import Move, move_of_seam, move_of_selection
from jigsawstudio.gui.features.edit.overlay import SelectionOverlay
from jigsawstudio.gui.features.edit.reshaping import Reshaping
from jigsawstudio.gui.features.edit.selection import Selection
from jigsawstudio.gui.features.edit.targets import Target, TargetKind
from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.model.errors import InputError
from jigsawstudio.pipeline.resizing import pitch_of

_POINTS = (TargetKind.JUNCTION, TargetKind.ANCHOR, TargetKind.HANDLE)
_REACH_STEPS = {Qt.Key.Key_BracketLeft: 1 / 1.3, Qt.Key.Key_BracketRight: 1.3}


@dataclass
class _Press:
    """With no `move`, dragging draws a marquee. It stays a click until the pointer has `travelled`."""

    pointer: Pointer
    target: Target | None
    move: Move | None = None
    reshaping: Reshaping | None = None
    travelled: bool = False


class SelectTool(Tool):
    name = "select"
    title = "Select and edit"
    icon = "select"
    shortcut = "V"
    hint = "Click a seam for its points, or pull it ([ and ] set how widely). Drag around pieces to select them."
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, document: Document, canvas: Canvas, notifier: Notifier, units: Units, actions: Actions) -> None:
        super().__init__(document)
        self._document, self._canvas, self._notifier = document, canvas, notifier
        self._units, self._actions = units, actions
        self.selection = Selection(self._document)
        self.overlay = SelectionOverlay(document, canvas, units, self.selection)
        self.commands = Commands(document, canvas, notifier, actions, self.selection)
        self._keys = Keys(document, canvas, notifier, self.selection)
        self._press: _Press | None = None
        self._clicked: Target | None = None
        self._pointer: Pointer | None = None
        self._pull_share = 0.35

    def deactivate(self) -> None:
        self.leave()
        self.selection.select()

    def hover(self, pointer: Pointer) -> None:
        self._pointer, target = pointer, self._target(pointer)
        self.overlay.hover(target, self._pull_reach)
        movable = target and target.kind is not TargetKind.PIECE
        self._canvas.viewport().setCursor(Qt.CursorShape.PointingHandCursor if movable else self.cursor)

    def leave(self) -> None:
        self._pointer = None
        self.overlay.hover(None)

    def press(self, pointer: Pointer) -> bool:
        self._clicked = None
        if not self._editable:
            return False
        target, selection, cut = self._target(pointer), self.selection, self._document.puzzle.cut
        press = self._press = _Press(pointer, target)
        if target is None or pointer.shift:
            return True
        if target.kind is TargetKind.PIECE:
            press.move = move_of_selection(cut, selection) if self._holds(target) else None
            return True
        if not self._holds(target):
            self._pick(target)
        if target.kind in _POINTS or len(selection.seams) > 1:
            press.move = move_of_selection(cut, selection, keep_smooth=not pointer.alt)
        else:
            press.move = move_of_seam(self._document.puzzle, target, self._pull_reach)
        return True

    def drag(self, pointer: Pointer) -> None:
        press = self._press
        assert press
        offset = pointer.point - press.pointer.point
        press.travelled = press.travelled or bool(bezier.norms(offset) > pointer.reach / 3)
        if not press.travelled:
            return
        if press.move is None:
            self.overlay.show_marquee(np.stack([press.pointer.point, pointer.point]))
            return
        if pointer.shift:
            offset[np.abs(offset).argmin()] = 0
        press.reshaping = press.reshaping or Reshaping(self._document, press.move.name, press.move.seams)
        edit = press.move.edit
        try:
            press.reshaping.attempt(lambda cut, seams: edit(cut, seams, offset))
        except Crossing:
            self.overlay.show_obstacle((pointer.x, pointer.y))
        except InputError as error:
            self._canvas.abort_drag()
            self._notifier.complain(error)
        else:
            self.overlay.hover(None)
            press.reshaping.preview()

    def release(self, pointer: Pointer) -> None:
        press, self._press = self._press, None
        assert press
        if press.reshaping:
            press.reshaping.commit()
        elif press.travelled:
            self._select_within(np.stack([press.pointer.point, pointer.point]), press.pointer.shift)
        else:
            self._pick(press.target, toggle=press.pointer.shift)
            self._clicked = press.target
        self.overlay.hover(None)

    def abort(self) -> None:
        self._press = None
        self.overlay.hover(None)

    def double_click(self, pointer: Pointer) -> None:
        """It goes to what the first click hit, not to a grip that the click has brought up."""
        target, self._clicked = self._clicked, None
        if target is None or pointer.shift:
            return
        self._pick(target)
        if target.kind is TargetKind.SEAM:
            self._notifier.attempt(self.commands.add_point, target)
        elif target.kind is TargetKind.ANCHOR:
            self._actions["delete"].trigger()
        elif target.kind is TargetKind.TAB_SLIDE:
            self._actions["flip"].trigger()
        elif target.kind is TargetKind.PIECE:
            self._actions["zoom-selection"].trigger()

    def key(self, event: QKeyEvent) -> bool:
        if factor := _REACH_STEPS.get(Qt.Key(event.key())):
            self._pull_share = float(np.clip(self._pull_share * factor, 0.05, 3))
            self._notifier.say(f"A pull on a seam reaches {self._units.length(self._pull_reach, 1)} each way")
            if self._pointer and not self._press:
                self.hover(self._pointer)
            return True
        return bool(self._press) or (self._editable and self._keys.handle(event))

    def context_menu(self, menu: QMenu, pointer: Pointer) -> None:
        target = self._target(pointer)
        if target and not self._holds(target):
            self._pick(target)
        self.commands.offer(menu, target)

    @property
    def _editable(self) -> bool:
        """Not while the cut is hidden, as behind the colonies of a paused growth."""
        return self._canvas.shows(CanvasLayer.CUT) and self._document.editable

    @property
    def _pull_reach(self) -> float:
        return self._pull_share * pitch_of(self._document.puzzle.cut)

    def _target(self, pointer: Pointer) -> Target | None:
        if not self._editable:
            return None
        return targets.target_at(self._document.puzzle.cut, pointer.point, pointer.reach, self.overlay.grips)

    def _holds(self, target: Target) -> bool:
        """Whether the target is selected already."""
        if target.kind is TargetKind.PIECE:
            return target.index in self.selection.pieces
        if target.kind in _POINTS:
            return target.index == self.selection.seam and target.point in self.selection.points
        return target.index in self.selection.seams and not self.selection.points

    def _pick(self, target: Target | None, toggle: bool = False) -> None:
        selection = self.selection
        if target is None:
            if not toggle:
                selection.select()
        elif target.kind is TargetKind.PIECE:
            selection.select(pieces=np.setxor1d(selection.pieces, target.index) if toggle else target.index)
        elif toggle and target.kind in (TargetKind.ANCHOR, TargetKind.JUNCTION) and target.index == selection.seam:
            anchors = {point for point in selection.points if point % 3 == 0}
            selection.select(target.index, points=sorted(anchors ^ {target.point}))
        elif target.kind in _POINTS:
            selection.select(target.index, points=[target.point])
        else:
            selection.select(np.setxor1d(selection.seams, target.index) if toggle else target.index)

    def _select_within(self, corners: Points, add: bool) -> None:
        """Pieces if it holds the middle of any; else anchors of the selected seam; else seams."""
        cut, selection = self._document.puzzle.cut, self.selection
        pieces = targets.within(targets.piece_middles(cut), corners)
        if len(pieces) and not (add and len(selection.seams)):
            selection.select(pieces=np.union1d(selection.pieces, pieces) if add else pieces)
            return
        if selection.seam is not None:
            anchors = targets.within(control_points(cut.chains[selection.seam])[::3], corners)
            if len(anchors) and not len(pieces):
                kept = {point for point in selection.points if add and point % 3 == 0}
                selection.select(selection.seam, points=sorted(kept.union((3 * anchors).tolist())))
                return
        seams = targets.within(targets.seam_middles(cut), corners)
        seams = seams[cut.seams.inner[seams]]
        if len(seams) or not add:
            selection.select(np.union1d(selection.seams, seams) if add else seams)

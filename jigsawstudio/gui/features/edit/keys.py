"""Selecting and nudging from the keyboard."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent

from jigsawstudio.geometry.arrays import Points
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.edit import targets
from jigsawstudio.gui.features.edit.moves import Move, move_of_selection
from jigsawstudio.gui.features.edit.reshaping import Reshaping
from jigsawstudio.gui.features.edit.selection import NONE, Selection
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.widgets.keys import ARROWS, ENTER, with_shift
from jigsawstudio.model.seams import NOTHING

NUDGE = 0.1
"""In mm; ten times as far with Shift."""


class Keys:
    def __init__(self, document: Document, canvas: Canvas, notifier: Notifier, selection: Selection) -> None:
        self._document, self._canvas, self._notifier = document, canvas, notifier
        self._selection = selection
        self._gesture = object()

    def handle(self, event: QKeyEvent) -> bool:
        """Return whether the key was used."""
        key, selection = Qt.Key(event.key()), self._selection
        shift = with_shift(event)
        if not event.isAutoRepeat():
            self._gesture = object()
        if key in ARROWS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._walk(np.array(ARROWS[key], float), among_pieces=shift)
        elif selection.is_empty:
            return False
        elif key in ARROWS and (move := move_of_selection(self._document.puzzle.cut, selection)):
            self._notifier.attempt(self._nudge, move, np.array(ARROWS[key]) * NUDGE * (10 if shift else 1))
        elif key == Qt.Key.Key_Escape:
            selection.select(selection.seams if selection.points else [])
        elif key in ENTER and selection.seam is not None:
            count = 3 * len(self._document.puzzle.cut.chains[selection.seam]) + 1
            point = selection.points[-1] + (-1 if shift else 1) if selection.points else -shift
            selection.select(selection.seam, points=[point % count])
        else:
            return False
        return True

    def _nudge(self, move: Move, offset: Points) -> None:
        """A key that is held down makes one undo step."""
        reshaping = Reshaping(self._document, move.name, move.seams)
        reshaping.attempt(lambda cut, seams: move.edit(cut, seams, offset))
        reshaping.commit(self._gesture)

    def _walk(self, way: Points, among_pieces: bool) -> None:
        """Select the next seam or piece, starting from the selection or else the middle of the view."""
        cut, canvas, selection = self._document.puzzle.cut, self._canvas, self._selection
        pieces, seams = targets.piece_middles(cut), targets.seam_middles(cut)
        here = np.concatenate([pieces[selection.pieces], seams[selection.seams]])
        start = here.mean(axis=0) if len(here) else canvas.place_at(QRectF(canvas.viewport().rect()).center())
        seams = np.where(cut.seams.inner[:, None], seams, np.nan)
        middles = pieces if among_pieces else seams
        found = targets.next_towards(middles, np.asarray(start), way)
        if found != NOTHING:
            selection.select(NONE if among_pieces else found, found if among_pieces else NONE)
            x, y = middles[found]
            canvas.ensureVisible(x, y, 0, 0)
            canvas.view_changed.emit()

"""What is selected: some pieces, or some seams, or some control points of one seam."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import PuzzleChange
from jigsawstudio.model.seams import NOTHING

NONE = np.empty(0, np.int64)


class Selection(QObject):
    """Takes and gives indices into the document's cut. It holds ids, and so lasts through edits and undo."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._cut = document.puzzle.cut
        self.seams = self.pieces = NONE
        self.points: tuple[int, ...] = ()
        self._keeps_area = False
        document.changed.connect(self._follow)
        document.replaced.connect(self.select)

    @property
    def seam(self) -> int | None:
        """The seam whose control points show: the only one selected."""
        return int(self.seams[0]) if len(self.seams) == 1 else None

    @property
    def is_empty(self) -> bool:
        return not (len(self.seams) or len(self.pieces))

    @property
    def lines(self) -> np.ndarray:
        """The selected seams, or the inner seams around the selected pieces."""
        around = self._cut.seams_of(self.pieces)
        return around[self._cut.seams.inner[around]] if len(self.pieces) else self.seams

    def select(self, seams: ArrayLike = NONE, pieces: ArrayLike = NONE, points: Sequence[int] = ()) -> None:
        self.seams, self.pieces = (np.unique(np.asarray(chosen, np.int64)) for chosen in (seams, pieces))
        self.points = tuple(points) if self.seam is not None else ()
        self._keeps_area = False
        self.changed.emit()

    def keep_area(self) -> None:
        """The selected pieces are about to be made again: select those that take their place."""
        self._keeps_area = True

    def _follow(self, change: PuzzleChange) -> None:
        if not change.cut_changed:
            return
        old, new = change.before.cut, change.after.cut
        self._cut = new
        if change.fields:  # the cut was made again, so the same ids are other seams now
            self.select()
            return
        seams = new.seam_index(old.seams.ids[self.seams])
        seams = seams[(seams != NOTHING) & new.seams.inner[seams]]
        pieces = new.piece_index(old.piece_ids[self.pieces])
        if self._keeps_area:
            pieces = np.flatnonzero(~np.isin(new.piece_ids, np.delete(old.piece_ids, self.pieces)))
        same_points = len(seams) == len(self.seams) == 1 and len(new.chains[seams[0]]) == len(old.chains[self.seams[0]])
        self.select(seams, pieces[pieces != NOTHING], self.points if same_points else ())

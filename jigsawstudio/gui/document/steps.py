"""The undo step."""

from dataclasses import dataclass
from typing import Protocol

from PySide6.QtGui import QUndoCommand

from jigsawstudio.editing.changes import CutChange
from jigsawstudio.gui.document.events import Cause
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Fault, Note
from jigsawstudio.model.puzzle import Puzzle

_NEVER_MERGES = -1


class Holder(Protocol):
    puzzle: Puzzle

    def restore(self, puzzle: Puzzle, cause: Cause) -> None: ...


@dataclass(frozen=True, eq=False)
class _Snapshot:
    """A Puzzle, without its cut where the step can rebuild that exactly."""

    design: Design
    cut: Cut | None
    faults: tuple[Fault, ...]
    notes: tuple[Note, ...]
    is_checked: bool

    @staticmethod
    def of(puzzle: Puzzle, with_cut: bool) -> "_Snapshot":
        cut = puzzle.cut if with_cut else None
        return _Snapshot(puzzle.design, cut, puzzle.faults, puzzle.notes, puzzle.is_checked)

    def make_puzzle(self, rebuilt: Cut, resolved: object) -> Puzzle:
        make = Puzzle.with_findings if self.is_checked else Puzzle
        return make(self.design, self.cut or rebuilt, self.faults, self.notes, resolved=resolved)


class Step(QUndoCommand):
    """Holds both cuts, or for a `local` step only the seams that changed. Steps of one gesture merge."""

    def __init__(self, holder: Holder, name: str, after: Puzzle, cause: Cause, local: bool, gesture: object) -> None:
        super().__init__(name)
        before = holder.puzzle
        self._before, self._after = _Snapshot.of(before, not local), _Snapshot.of(after, not local)
        self._changes = [CutChange.between(before.cut, after.cut)] if local and before.cut is not after.cut else []
        self._local, self.gesture, self._holder = local, gesture, holder
        self._first_result: tuple[Puzzle, Cause] | None = after, cause

    def redo(self) -> None:
        if first_result := self._first_result:
            self._first_result = None
            self._holder.restore(*first_result)
            return
        cut = self._holder.puzzle.cut
        for change in self._changes:
            cut = change.apply(cut)
        self._holder.restore(self._after.make_puzzle(cut, self._holder.puzzle.resolved), Cause.HISTORY)

    def undo(self) -> None:
        cut = self._holder.puzzle.cut
        for change in reversed(self._changes):
            cut = change.revert(cut)
        self._holder.restore(self._before.make_puzzle(cut, self._holder.puzzle.resolved), Cause.HISTORY)

    def id(self) -> int:
        return _NEVER_MERGES if self.gesture is None else int(self._local)

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Step) or other.gesture != self.gesture:
            return False
        self._after = other._after
        self._changes += other._changes
        self.setObsolete(self._local and not self._changes and self._before.design == self._after.design)
        return True

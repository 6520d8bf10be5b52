"""The undo step."""

from dataclasses import dataclass
from typing import Protocol

from PySide6.QtGui import QUndoCommand

from jigsawstudio.editing.changes import CutChange
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Fault, Note
from jigsawstudio.model.puzzle import Puzzle


@dataclass(frozen=True, eq=False)
class State:
    """`checked` is false while the faults are those of an earlier cut, or of a part of this one."""

    puzzle: Puzzle
    checked: bool = True


class Holder(Protocol):
    state: State

    def restore(self, state: State) -> None: ...


@dataclass(frozen=True, eq=False)
class _Side:
    """A State, without its cut where the step can do without it."""

    design: Design
    cut: Cut | None
    faults: tuple[Fault, ...]
    notes: tuple[Note, ...]
    checked: bool

    @staticmethod
    def of(state: State, with_cut: bool) -> "_Side":
        puzzle = state.puzzle
        return _Side(puzzle.design, puzzle.cut if with_cut else None, puzzle.faults, puzzle.notes, state.checked)

    def state(self, cut: Cut) -> State:
        return State(Puzzle(self.design, self.cut or cut, self.faults, self.notes), self.checked)


class Step(QUndoCommand):
    """Holds both cuts, or for a `local` step only the seams that changed. Steps of one gesture merge."""

    def __init__(self, holder: Holder, name: str, after: State, local: bool, gesture: object) -> None:
        super().__init__(name)
        before = holder.state
        old, new = before.puzzle.cut, after.puzzle.cut
        self._before, self._after = _Side.of(before, not local), _Side.of(after, not local)
        self._changes = [CutChange.between(old, new)] if local and old is not new else []
        self._local, self.gesture, self._holder = local, gesture, holder
        self._ready: State | None = after

    def redo(self) -> None:
        ready, self._ready = self._ready, None
        cut = self._holder.state.puzzle.cut
        for change in () if ready else self._changes:
            cut = change.apply(cut)
        self._holder.restore(ready or self._after.state(cut))

    def undo(self) -> None:
        cut = self._holder.state.puzzle.cut
        for change in reversed(self._changes):
            cut = change.revert(cut)
        self._holder.restore(self._before.state(cut))

    def id(self) -> int:
        return -1 if self.gesture is None else int(self._local)

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Step) or other.gesture != self.gesture:
            return False
        self._after = other._after
        self._changes += other._changes
        self.setObsolete(self._local and not self._changes and self._before.design == self._after.design)
        return True

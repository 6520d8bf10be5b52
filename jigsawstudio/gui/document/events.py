"""What the document tells its views."""

from dataclasses import dataclass
from enum import Enum, auto

from jigsawstudio.model.design import Design
from jigsawstudio.model.puzzle import Puzzle


class Cause(Enum):
    OPEN = auto()
    UPDATE = auto()
    """The puzzle has caught up with the design that was asked for."""
    EDIT = auto()
    HISTORY = auto()
    """An undo or a redo."""
    CHECK = auto()
    """Only the findings are new."""
    CANCEL = auto()
    """The user took back a step that was on its way, and the puzzle is as it was."""
    REFUSAL = auto()
    """A step that was on its way could not be made, and the puzzle is as it was."""


@dataclass(frozen=True)
class PuzzleChange:
    before: Puzzle
    after: Puzzle
    cause: Cause

    @property
    def cut_changed(self) -> bool:
        return self.after.cut is not self.before.cut

    @property
    def fields(self) -> set[str]:
        """The names of the Design's fields that changed."""
        return set(self.after.design.differences(self.before.design))


@dataclass(frozen=True)
class DesignChange:
    """Of the design that is asked for. After a refusal the two are equal, and controls go back to its values."""

    before: Design
    after: Design

    @property
    def fields(self) -> set[str]:
        return set(self.after.differences(self.before))

"""A design together with its cut."""

from dataclasses import dataclass

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Fault, Note


@dataclass(frozen=True, eq=False)
class Puzzle:
    """`design` is the recipe with everything that the studio picked filled in, such as where the whimsies are."""

    design: Design
    cut: Cut
    faults: tuple[Fault, ...] = ()
    notes: tuple[Note, ...] = ()


class FaultsRemain(Exception):
    """The puzzle would not cut right. The message says what, where, and what would work."""

    def __init__(self, message: str, puzzle: Puzzle | None = None) -> None:
        super().__init__(message)
        self.puzzle = puzzle

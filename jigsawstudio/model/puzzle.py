"""A design together with its cut."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from jigsawstudio.model.change import Change
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import Design, Stage
from jigsawstudio.model.fault import Fault, Note


class _Checked(NamedTuple):
    design: Design
    cut: Cut


@dataclass(frozen=True, eq=False)
class Puzzle:
    """`design` is the recipe with everything that the studio picked filled in, such as where the whimsies are.

    `faults` and `notes` are a verdict only while `is_checked`. Whatever writes a file or says "no faults" asks that.
    `source` is the design or cut file that it was read from, which no export may replace.
    """

    design: Design
    cut: Cut
    faults: tuple[Fault, ...] = ()
    notes: tuple[Note, ...] = ()
    changes: tuple[Change, ...] = ()
    """What the last import or repair changed."""
    _checked: _Checked | None = field(default=None, repr=False)
    source: Path | None = None
    resolved: object = field(default=None, repr=False)
    """What the pipeline worked out from the design, for the next update to reuse. It tests its own validity.

    It holds prepared geometries, which two threads must never use at once.
    """

    @staticmethod
    def with_findings(
        design: Design, cut: Cut, faults: tuple[Fault, ...], notes: tuple[Note, ...], resolved: object = None
    ) -> "Puzzle":
        """A checked puzzle. The caller vouches that these are all the findings for this very cut and design."""
        return Puzzle(design, cut, faults, notes, _checked=_Checked(design, cut), resolved=resolved)

    @property
    def is_checked(self) -> bool:
        """Whether the findings were made for this very cut, material and rules. A copy with others is not checked."""
        if self._checked is None or self._checked.cut is not self.cut:
            return False
        return all(stage is Stage.OUTPUT for stage in self.design.differences(self._checked.design).values())

    def with_design(self, design: Design) -> "Puzzle":
        """The same cut under another design. It stays checked only if the designs differ in their output alone."""
        return replace(self, design=design)

    def with_cut(self, cut: Cut) -> "Puzzle":
        """The same design with an edited cut, not yet checked."""
        return Puzzle(self.design, cut, source=self.source, resolved=self.resolved)


class FaultsRemain(Exception):
    """The puzzle would not cut right. The message says what, where, and what would work."""

    def __init__(self, message: str, puzzle: Puzzle | None = None) -> None:
        super().__init__(message)
        self.puzzle = puzzle

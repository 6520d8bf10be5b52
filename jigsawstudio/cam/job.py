"""A MachineJob: parts on sheets, each sheet with its operations in order. A writer only puts it in its format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from jigsawstudio.cam.operations import Kind, Operation
from jigsawstudio.cam.solids import Solid
from jigsawstudio.cam.timing import Timing, time_operations
from jigsawstudio.cam.transforms import Transforms
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.fault import Note
from jigsawstudio.model.material import Material
from jigsawstudio.model.own_machine import OwnMachine


@dataclass(frozen=True, eq=False)
class Sheet:
    """One page, in mm with y down.

    `operations` are what the machine sees; none is empty. `transforms` and `marks` are what the print shows, which
    is the same unless `mirrored`: then a point at x on the print is at `width - x` in the operations.

    Piece `pieces[i]` (an index into the Cut) lies under `transforms[i]`, a turn and a shift. Unless `spaced`, all
    these are equal. With a jig, `marks` include the lines along which to trim the board.

    Only a 3D printer's plate has `solids`. Its operations then serve to show them.
    """

    width: float
    height: float
    operations: tuple[Operation, ...]
    pieces: Indices = field(default_factory=lambda: np.empty(0, np.int64))
    transforms: Transforms = field(default_factory=lambda: np.empty((0, 2, 3)))
    marks: Chains = NO_CHAINS
    spaced: bool = False
    mirrored: bool = False
    solids: tuple[Solid, ...] = ()

    def operations_of(self, kind: Kind) -> list[Operation]:
        return [operation for operation in self.operations if operation.kind == kind]


class PartKind(StrEnum):
    """The value ends the names of the part's files."""

    JIG = "jig"
    FRONT = "front"
    """Engraving on the front of a puzzle that is cut face down."""
    BACK = "back"
    """Engraving on the back of a puzzle that is cut face up."""
    PUZZLE = "puzzle"
    BASE = "base"
    """The board under a tray's frame."""
    MARKS = "marks"


@dataclass(frozen=True, eq=False)
class Part:
    """One thing to make. The marks, the front and the back have a sheet for each of the puzzle's, maybe a blank one."""

    kind: PartKind
    sheets: tuple[Sheet, ...]


@dataclass(frozen=True, eq=False)
class MachineJob:
    """`parts` are in the order of work. `machine` is the user's own, or has no name if the job is for none.

    The figures leave out the jig, which is made once for many puzzles. Lengths are in mm and count cuts only.
    """

    parts: tuple[Part, ...]
    material: Material
    notes: tuple[Note, ...] = ()
    machine: OwnMachine = field(default_factory=OwnMachine)

    @property
    def operations(self) -> Iterator[Operation]:
        """Those of every sheet of every part."""
        return (operation for part in self.parts for sheet in part.sheets for operation in sheet.operations)

    @property
    def is_printed(self) -> bool:
        """Whether the sheets are a 3D printer's plates, for which the lengths and the time mean nothing."""
        return self.machine.kind == "printer"

    def with_sheets(self, change: Callable[[Sheet], Sheet]) -> "MachineJob":
        return replace(self, parts=tuple(replace(part, sheets=tuple(map(change, part.sheets))) for part in self.parts))

    def time_sheet(self, sheet: Sheet) -> Iterator[Timing]:
        return time_operations(sheet.operations, (sheet.width, sheet.height), self.machine, self.material.speed)

    def sheets_of(self, kind: PartKind) -> tuple[Sheet, ...]:
        """The sheets of a part; none if the job has no such part."""
        return next((part.sheets for part in self.parts if part.kind == kind), ())

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        """The sheets from which the pieces are cut."""
        return self.sheets_of(PartKind.PUZZLE)

    @property
    def working_sheets(self) -> list[Sheet]:
        """Every sheet that has operations, in the order of work, but for the jig's."""
        return [sheet for part in self.parts if part.kind != PartKind.JIG for sheet in part.sheets if sheet.operations]

    def without_marks(self) -> "MachineJob":
        return replace(self, parts=tuple(part for part in self.parts if part.kind != PartKind.MARKS))

    def with_marks_merged(self) -> "MachineJob":
        """The job with its marks as a guide on the puzzle's sheets, for a program that will not burn them there."""
        if not (marks := self.sheets_of(PartKind.MARKS)):
            return self
        sheets = tuple(
            replace(sheet, operations=guide.operations + sheet.operations)
            for sheet, guide in zip(self.sheets, marks, strict=True)
        )
        others = self.without_marks().parts
        parts = tuple(replace(part, sheets=sheets) if part.kind == PartKind.PUZZLE else part for part in others)
        return replace(self, parts=parts)

    @cached_property
    def cut_length(self) -> float:
        return sum(float(cut.curve_lengths.sum()) for cuts in self._cuts_by_sheet for cut in cuts)

    @cached_property
    def travel(self) -> float:
        """How far the head moves between cuts."""
        ends_by_sheet = (np.concatenate([cut.paths.ends for cut in cuts]) for cuts in self._cuts_by_sheet if cuts)
        return sum(float(bezier.norms(ends[1:, 0] - ends[:-1, 1]).sum()) for ends in ends_by_sheet)

    @property
    def pierces(self) -> int:
        return sum(len(cut.paths) for cuts in self._cuts_by_sheet for cut in cuts)

    @cached_property
    def seconds(self) -> float:
        """An estimate of the whole time, with engraving, every pass, acceleration and corners."""
        return sum(timing.seconds for sheet in self.working_sheets for timing in self.time_sheet(sheet))

    @property
    def _cuts_by_sheet(self) -> list[list[Operation]]:
        return [sheet.operations_of(Kind.CUT) for sheet in self.working_sheets]

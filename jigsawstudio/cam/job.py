"""A Layout: paths in cutting order, on named layers, on sheets. Writers only spell one in their format."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.fault import Note

ENGRAVE, MARK = "engrave", "mark"
CUTTING = HOLES, WHIMSIES, CUT, TRAY, OUTLINE = "holes", "whimsies", "cut", "tray", "outline"

FINE = 0.004
COARSE = 0.02

TRAVEL_SPEED = 200.0
"""mm/s, with the beam off."""
ENGRAVE_SPEED = 80.0
PIERCE_SECONDS = 0.15
_BATCH = 20_000  # curves


@dataclass(frozen=True, eq=False)
class Layer:
    """Strokes in the order and direction of cutting. A polyline may stray `flatness` mm from them."""

    name: str
    strokes: Chains
    flatness: float = FINE

    @property
    def cuts(self) -> bool:
        return self.name in CUTTING

    @property
    def operation(self) -> str:
        """The layer whose colour this one has."""
        return {HOLES: CUT, WHIMSIES: CUT, TRAY: OUTLINE}.get(self.name, self.name)

    def batches(self) -> Iterator["Layer"]:
        """Some strokes at a time. Text of many megabytes is slower to spell, and holds up the window meanwhile."""
        breaks = np.flatnonzero(np.diff(self.strokes.starts[:-1] // _BATCH)) + 1
        for strokes in np.split(np.arange(len(self.strokes)), breaks):
            yield replace(self, strokes=self.strokes.take(strokes))


@dataclass(frozen=True, eq=False)
class Sheet:
    """One page, in mm with y down.

    `layers` are what the machine sees; none is empty. `transforms` and `marks` are what the print shows, which is
    the same unless `mirrored`: then a point at x on the print is at `width - x` in the layers.

    Piece `pieces[i]` (an index into the Cut) lies under the 2 × 3 matrix `transforms[i]`, a turn and a shift.
    Unless `spaced`, all these are equal. With a jig, `marks` include the two lines along which to trim the board.
    """

    width: float
    height: float
    layers: tuple[Layer, ...]
    pieces: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))
    transforms: np.ndarray = field(default_factory=lambda: np.empty((0, 2, 3)))
    marks: Chains = NO_CHAINS
    spaced: bool = False
    mirrored: bool = False

    def named(self, *names: str) -> list[Layer]:
        return [layer for layer in self.layers if layer.name in names]

    def strokes(self, *names: str) -> Chains:
        """The strokes of the named layers, in order."""
        return Chains.joined([NO_CHAINS, *(layer.strokes for layer in self.named(*names))])

    @cached_property
    def cuts(self) -> Chains:
        return self.strokes(*CUTTING)


@dataclass(frozen=True, eq=False)
class Layout:
    """Lengths are in mm and count the cutting layers only. `speed` is in mm/s. The `jig` is a job of its own."""

    sheets: tuple[Sheet, ...]
    speed: float
    jig: Sheet | None = None
    notes: tuple[Note, ...] = ()

    @cached_property
    def cut_length(self) -> float:
        return self._length(*CUTTING)

    @cached_property
    def travel(self) -> float:
        return self._travel(*CUTTING)

    @property
    def pierces(self) -> int:
        return sum(len(layer.strokes) for sheet in self.sheets for layer in sheet.named(*CUTTING))

    @cached_property
    def seconds(self) -> float:
        """An estimate, engraving included. It leaves out acceleration, which differs from machine to machine."""
        working = self.cut_length / self.speed + self._length(ENGRAVE) / ENGRAVE_SPEED
        return working + self._travel(ENGRAVE, *CUTTING) / TRAVEL_SPEED + self.pierces * PIERCE_SECONDS

    def _length(self, *names: str) -> float:
        return sum(float(layer.strokes.lengths.sum()) for sheet in self.sheets for layer in sheet.named(*names))

    def _travel(self, *names: str) -> float:
        ends = (np.concatenate([layer.strokes.ends for layer in sheet.named(*names)]) for sheet in self.sheets)
        return sum(float(bezier.norms(stops[1:, 0] - stops[:-1, 1]).sum()) for stops in ends)

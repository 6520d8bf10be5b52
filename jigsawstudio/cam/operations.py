"""An Operation: paths that the machine treats alike, in the order and direction of work."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Floats
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.own_machine import Beam

FINE = 0.004
"""The flatness (mm) of paths that decide a size or a fit."""
COARSE = 0.02
"""The flatness (mm) of engravings, and of shared seams, whose two pieces fit whatever the line's shape."""

_CURVES_PER_BATCH = 20_000


class Kind(StrEnum):
    """What the beam does. A guide is only looked at, and must never be burnt."""

    CUT = "cut"
    SCORE = "score"
    GUIDE = "guide"


class Role(StrEnum):
    """What the paths are to the puzzle. The value names their layer in a file.

    No value may contain "cut" or "engrave": MeerK40t would put such a DXF layer in two operations.
    """

    DETAILS = "score"
    TEXT = "score-text"
    NUMBERS = "score-numbers"
    MARKS = "regmarks"
    HOLES = "holes"
    WHIMSIES = "whimsies"
    SEAMS = "seams"
    TRAY = "tray"
    OUTLINE = "outline"


@dataclass(frozen=True, eq=False)
class Operation:
    """`paths` are in mm. A format without curves may replace them with polylines that stray `flatness` mm.

    `speed` (mm/s), `power` (percent) and `passes` are the user's own settings. They are None until the user has
    given them, and a writer that needs them must not guess.
    """

    kind: Kind
    role: Role
    paths: Chains
    flatness: float = FINE
    speed: float | None = None
    power: float | None = None
    passes: int | None = None

    @property
    def beam(self) -> Beam:
        return Beam(speed=self.speed or 0, power=self.power or 0, passes=self.passes or 1)

    def with_beam(self, beam: Beam) -> "Operation":
        return replace(self, speed=beam.speed or None, power=beam.power or None, passes=beam.passes)

    @property
    def frees_puzzle(self) -> bool:
        """Whether this is a last cut, after which the puzzle as a whole is loose."""
        return self.role in (Role.TRAY, Role.OUTLINE)

    @cached_property
    def curve_lengths(self) -> Floats:
        return bezier.lengths(self.paths.curves)

    def batches(self) -> Iterator["Operation"]:
        """The same operation, some paths at a time. Formatting many megabytes at once would hold up the window."""
        batch_of_path = self.paths.starts[:-1] // _CURVES_PER_BATCH
        for batch in np.unique(batch_of_path):
            yield replace(self, paths=self.paths.take(batch_of_path == batch))

"""What is asked of a cut, beyond the limits of its material."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

import shapely

from jigsawstudio.geometry.arrays import Floats, Points
from jigsawstudio.model.limits import SLIVER_SHARE, Limits
from jigsawstudio.model.material import Material


class Severity(Enum):
    """What becomes of a piece that fails a check. An ignored check is not run."""

    IGNORE = auto()
    NOTE = auto()
    FAULT = auto()


@dataclass(frozen=True)
class Margins:
    """How much more than the limits is asked for. Margins only add faults: they hide none, and change no note."""

    grip: float = 0.0
    """In mm, on top of the kerf."""
    neck: float = 0.0
    """A share, on top of the minimum neck."""
    force: float = 0.0
    """A share, on top of the least breaking force."""
    sliver_share: float = SLIVER_SHARE
    """In place of the limit of that name."""
    pinches: bool = False
    """Whether even a scrap too small to be missed must hang on half a neck."""
    junctions: bool = False
    """Whether a junction that rounding could turn into a crossing counts as one."""


REPAIR_MARGINS = Margins(grip=0.05, neck=0.015, force=0.05, sliver_share=0.23, pinches=True, junctions=True)
"""What generation and repair aim for, so that no rounding in a file or a cutter's program tips a piece over a limit."""


@dataclass(frozen=True, eq=False)
class Rules:
    """Which checks apply. Loose ends, crossings, thin necks and spikes are always faults."""

    locks: bool = True
    """Whether the pieces must hold together against a straight pull."""
    turning: Severity = Severity.FAULT
    """For a piece that can be turned out of a puzzle that `locks`."""
    strength: Severity = Severity.FAULT
    """For an arm that breaks too easily. One that lies wholly in the user's drawing is never more than a note."""
    unique: bool = False
    """Whether lookalike seams are noted."""
    slivers: bool = True
    """Whether very small pieces are faults."""
    largest_sliver: float = math.inf
    """In mm². A piece of at least this area is only noted, however small it is beside the others."""
    asked_area: Callable[[Points], Floats | float] | None = None
    """The piece area asked for at some points, which slivers are judged by. The default is the median piece."""
    keep_out: shapely.Geometry | None = None
    """Where repair may draw no seam."""
    margins: Margins = Margins()
    sound_ids: tuple[int, ...] = ()
    """The pieces whose necks and arms have passed already with the very lines that they have, and need no new test."""
    caged_ids: tuple[int, ...] = ()
    """Likewise for turning. It holds only within the same outline."""

    def with_margins(self, margins: Margins = REPAIR_MARGINS) -> "Rules":
        return replace(self, margins=margins)

    def with_handling_noted(self) -> "Rules":
        """The rules for a cut of format 1, whose checks knew no turning or strength, and pinches only in imports."""
        turning, strength = (
            Severity.NOTE if each is Severity.FAULT else each for each in (self.turning, self.strength)
        )
        is_own_check = self.strength is Severity.FAULT and self.margins != REPAIR_MARGINS
        return replace(self, turning=turning, strength=strength, margins=Margins() if is_own_check else self.margins)

    def lock_measures(self, material: Material) -> tuple[float, float]:
        """The grip that a piece must exceed, and how closely curves are followed to measure it."""
        limits = Limits.of(material)
        return limits.grip + self.margins.grip, limits.coarse_flatness


ANY_CUT = Rules()

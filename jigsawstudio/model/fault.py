"""What would spoil a cut."""

from enum import StrEnum

import msgspec


class FaultKind(StrEnum):
    LOOSE_END = "loose end"
    CROSSING = "crossing"
    DOUBLE_CUT = "double cut"
    THIN_NECK = "thin neck"
    SPIKE = "spike"
    SLIVER = "sliver"
    UNLOCKED = "unlocked"


class Fault(msgspec.Struct, frozen=True):
    """`piece` is the id of the piece that has it, or -1. `detail` gives the measure, such as "1.2 mm"."""

    kind: FaultKind
    x: float
    y: float
    piece: int = -1
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.kind}{f' ({self.detail})' if self.detail else ''} at {self.x:.1f}, {self.y:.1f} mm"


class Note(msgspec.Struct, frozen=True):
    """Something the user should know that is not a fault of the cut, with its place if it has one."""

    text: str
    x: float | None = None
    y: float | None = None

    def __str__(self) -> str:
        return self.text if self.x is None else f"{self.text} at {self.x:.1f}, {self.y:.1f} mm"

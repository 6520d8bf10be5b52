"""What would spoil a cut, and what the user should know about one."""

from enum import StrEnum

import msgspec


class FaultKind(StrEnum):
    """The values are stable: they are saved in files and printed as JSON."""

    LOOSE_END = "loose end"
    CROSSING = "crossing"
    DOUBLE_CUT = "double cut"
    THIN_NECK = "thin neck"
    SPIKE = "spike"
    SLIVER = "sliver"
    UNLOCKED = "unlocked"
    TWISTS_OUT = "twists out"
    WEAK_ARM = "weak arm"


class Fault(msgspec.Struct, frozen=True):
    """`piece` is the id of the piece that has it, or -1. `detail` is for people, such as "down to 1.2 mm".

    `measure` is for programs: the number that fell short, where one was taken. It is the width of a thin neck, the
    grip of an unlocked piece or the length of a double cut in mm, the area of a sliver in mm², and the breaking
    force of a weak arm in newtons.
    """

    kind: FaultKind
    x: float
    y: float
    piece: int = -1
    detail: str = ""
    measure: float | None = None

    def __str__(self) -> str:
        detail = f" ({self.detail})" if self.detail else ""
        return f"{self.kind}{detail} at {self.x:.1f}, {self.y:.1f} mm"


class Note(msgspec.Struct, frozen=True):
    """Something the user should know that is not a fault of the cut, with its position if it has one.

    `text` is for people and may be reworded. Programs go by `code`, a short stable name such as "lookalikes", and by
    `measure`, the chief number in the text. A fault that is only noted has its `FaultKind` as the code.
    """

    text: str
    x: float | None = None
    y: float | None = None
    code: str = ""
    measure: float | None = None

    def __str__(self) -> str:
        return self.text if self.x is None else f"{self.text} at {self.x:.1f}, {self.y:.1f} mm"

"""What a repair changed in a cut."""

from enum import StrEnum

import msgspec


class ChangeKind(StrEnum):
    GAP_CLOSED = "gap closed"
    STRAY_LINE_REMOVED = "stray line removed"
    DOUBLE_CUT_REMOVED = "double cut removed"
    LOOP_REMOVED = "loop removed"
    HAIRPIN_REMOVED = "hairpin removed"
    LINES_PARTED = "lines parted"
    LINE_UNDER_TAB_REMOVED = "line under tab removed"
    WIDENED = "thin place widened"
    ARM_THICKENED = "arm thickened"
    TAB_ADDED = "tab added"
    SLIVER_MERGED = "sliver merged"
    PIECES_MERGED = "pieces merged"


class Change(msgspec.Struct, frozen=True):
    """One step of a repair, and its place in mm from the top left of the puzzle."""

    kind: ChangeKind
    x: float
    y: float

    def __str__(self) -> str:
        return f"{self.kind} at {self.x:.1f}, {self.y:.1f} mm"

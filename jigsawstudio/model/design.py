"""The frozen recipe for a puzzle."""

from typing import Any, Self

import msgspec

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.guides import Guides
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.outline import Outline, Whimsy
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.settings import Value, check_ranges
from jigsawstudio.model.tab_shape import TabShape

MOST_PIECES = 50_000
MOST_WHIMSIES = 500
MOST_STEPS = 5_000
SHORTEST_SIDE = 5.0
LONGEST_SIDE = 20_000.0
IMPORTED = "imported"
"""The style of a cut that was read from another program's file."""


class Phase(msgspec.Struct, frozen=True):
    """Some steps of growth under one set of style settings."""

    steps: int
    settings: dict[str, Value] = {}


class Design(msgspec.Struct, frozen=True, kw_only=True):
    """Lengths are in mm.

    `size` is width and height, or the longer side, or None for the outline's own size. `grid` (columns, rows)
    overrides `piece_size`, which overrides `pieces`. With no `growth`, a growing style runs its usual course.
    """

    style: str = "classic"
    settings: dict[str, Value] = {}
    seed: int = 1
    size: tuple[float, float] | float | None = None
    pieces: int = 150
    grid: tuple[int, int] | None = None
    piece_size: float | None = None
    outline: Outline = Outline()
    whimsies: tuple[Whimsy, ...] = ()
    material: Material = Material()
    growth: tuple[Phase, ...] = ()
    tab_shapes: tuple[TabShape, ...] = ()
    picture: Picture | None = None
    guides: Guides = Guides()
    machine: Machine = Machine()

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def validate(self) -> None:
        """Refuse what is out of range, whatever the style."""
        for side in self.size if isinstance(self.size, tuple | list) else (self.size,):
            if side is not None and not SHORTEST_SIDE <= side <= LONGEST_SIDE:
                raise InputError(f"size must be from {SHORTEST_SIDE:g} to {LONGEST_SIDE:,.0f} mm, not {side:g}")
        if self.grid and min(self.grid) < 1:
            raise InputError(f"a grid needs at least one column and one row, not {self.grid[0]}x{self.grid[1]}")
        check_count(self.grid[0] * self.grid[1] if self.grid else self.pieces)
        if self.piece_size is not None and not 1 <= self.piece_size <= LONGEST_SIDE:
            raise InputError(f"piece size must be from 1 to {LONGEST_SIDE:,.0f} mm, not {self.piece_size:g}")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"the seed must be from 0 to {2**63 - 1}, not {self.seed}")
        if len(self.whimsies) > MOST_WHIMSIES:
            raise InputError(f"a puzzle takes at most {MOST_WHIMSIES} whimsies")
        if sum(abs(phase.steps) for phase in self.growth) > MOST_STEPS:
            raise InputError(f"growth takes at most {MOST_STEPS:,} steps")
        for part in (self.outline, self.material, self.guides, self.machine, self.picture):
            if part:
                check_ranges(part)


def check_count(pieces: int) -> None:
    if not 1 <= pieces <= MOST_PIECES:
        raise InputError(f"the piece count must be from 1 to {MOST_PIECES:,}, not {pieces:,}")

"""The frozen recipe for a puzzle."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated, Any, Self, get_type_hints

import msgspec

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.cut_out import CutOut
from jigsawstudio.model.engraving import Engraving, check_engravings
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.guides import Guides, check_marks
from jigsawstudio.model.lines import Line, check_lines
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.packing import Packing
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.places import are_places
from jigsawstudio.model.settings import Value, check_ranges
from jigsawstudio.model.tab_shape import TabShape
from jigsawstudio.model.tray import Tray
from jigsawstudio.model.whimsy import Whimsy

MOST_PIECES = 50_000
MOST_WHIMSIES = 500
MOST_STEPS = 5_000
SHORTEST_SIDE = 5.0
LONGEST_SIDE = 20_000.0
NO_STYLE = ""
"""In place of a style's name, for a cut that was read from another program's file."""


class Stage(IntEnum):
    """The earliest step from a Design to its files that a field feeds. A change redoes that step and all later ones."""

    REGION = 0
    """The material and what divides it. Hand edits cannot stay, unless the outline keeps its shape."""
    FILL = 1
    """The seams that a style draws. Pinned seams stay."""
    WHIMSIES = 2
    """Only the pieces around the whimsies that came, went or moved."""
    CHECK = 3
    OUTPUT = 4
    """Nothing of the cut or its findings."""


class Phase(msgspec.Struct, frozen=True):
    """Some steps of growth under one set of style settings."""

    steps: int
    settings: dict[str, Value] = {}


class Design(msgspec.Struct, frozen=True, kw_only=True):
    """Lengths are in mm.

    `size` is width and height, or the longer side, or None for the outline's own size. `grid` (columns, rows)
    overrides `piece_size`, which overrides `pieces`. With no `growth`, a growing style runs its usual course.
    `exact` asks for the very count in a style with rows too; the others always give it.
    `locks` is what the checks go by when the style is not at hand; a style that is at hand decides for itself.
    """

    style: Annotated[str, Stage.REGION] = "classic"
    settings: Annotated[dict[str, Value], Stage.FILL] = {}
    seed: Annotated[int, Stage.FILL] = 1
    size: Annotated[tuple[float, float] | float | None, Stage.REGION] = None
    pieces: Annotated[int, Stage.REGION] = 150
    grid: Annotated[tuple[int, int] | None, Stage.REGION] = None
    piece_size: Annotated[float | None, Stage.REGION] = None
    exact: Annotated[bool, Stage.FILL] = False
    outline: Annotated[Outline, Stage.REGION] = Outline()
    lines: Annotated[tuple[Line, ...], Stage.FILL] = ()
    whimsies: Annotated[tuple[Whimsy, ...], Stage.WHIMSIES] = ()
    packing: Annotated[Packing, Stage.WHIMSIES] = Packing()
    material: Annotated[Material, Stage.CHECK] = Material()
    growth: Annotated[tuple[Phase, ...], Stage.FILL] = ()
    tab_shapes: Annotated[tuple[TabShape, ...], Stage.FILL] = ()
    picture: Annotated[Picture | None, Stage.CHECK] = None
    guides: Annotated[Guides, Stage.FILL] = Guides()
    engravings: Annotated[tuple[Engraving, ...], Stage.OUTPUT] = ()
    tray: Annotated[Tray, Stage.CHECK] = Tray()
    machine: Annotated[Machine, Stage.OUTPUT] = Machine()
    cut_out: Annotated[CutOut | None, Stage.REGION] = None
    locks: Annotated[bool, Stage.CHECK] = True

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    @property
    def assets(self) -> list[Asset]:
        """Every file that the design carries."""
        return list(_find_assets(self))

    def differences(self, other: "Design") -> dict[str, Stage]:
        """The fields in which two designs differ, each with its stage."""
        return {name: stage for name, stage in STAGES.items() if getattr(self, name) != getattr(other, name)}

    @property
    def stated_count(self) -> int:
        """That of the grid, or else `pieces`. A piece size states none, and is not looked at."""
        return self.grid[0] * self.grid[1] if self.grid else self.pieces

    def validate(self) -> None:
        """Refuse what is out of range, whatever the style."""
        for side in self.size if isinstance(self.size, tuple | list) else (self.size,):
            if side is not None and not SHORTEST_SIDE <= side <= LONGEST_SIDE:
                raise InputError(f"size must be from {SHORTEST_SIDE:g} to {LONGEST_SIDE:,.0f} mm, not {side:g}")
        if self.grid and min(self.grid) < 1:
            raise InputError(f"a grid needs at least one column and one row, not {self.grid[0]}x{self.grid[1]}")
        check_count(self.stated_count)
        if self.piece_size is not None and not 1 <= self.piece_size <= LONGEST_SIDE:
            raise InputError(f"piece size must be from 1 to {LONGEST_SIDE:,.0f} mm, not {self.piece_size:g}")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"the seed must be from 0 to {2**63 - 1}, not {self.seed}")
        if (self.packing.count or 0) < 0:
            raise InputError(f"the count of whimsies cannot be {self.packing.count}")
        if len(self.whimsies) + (self.packing.count or 0) > MOST_WHIMSIES:
            raise InputError(f"a puzzle takes at most {MOST_WHIMSIES} whimsies")
        if sum(abs(phase.steps) for phase in self.growth) > MOST_STEPS:
            raise InputError(f"growth takes at most {MOST_STEPS:,} steps")
        guides, corrections = self.guides, self.cut_out.strokes if self.cut_out else ()
        check_marks((*guides.keep_whole, *guides.size_strokes, *corrections), guides.faces)
        if not all(are_places(each.centre, each.placed_on) for each in self.engravings):
            raise InputError("an engraving's place must be ordinary numbers")
        check_lines(self.lines)
        check_engravings(self.engravings)
        for part in (self.outline, self.tray, self.packing, self.material, self.guides, self.machine, self.picture):
            if part:
                check_ranges(part)


_HINTS = get_type_hints(Design, include_extras=True)
STAGES: dict[str, Stage] = {name: _HINTS[name].__metadata__[0] for name in Design.__struct_fields__}


def _find_assets(value: object) -> Iterator[Asset]:
    if isinstance(value, Asset):
        yield value
    elif isinstance(value, msgspec.Struct):
        yield from _find_assets(msgspec.structs.astuple(value))
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _find_assets(item)


def check_count(pieces: int) -> None:
    if not 1 <= pieces <= MOST_PIECES:
        raise InputError(f"the piece count must be from 1 to {MOST_PIECES:,}, not {pieces:,}")

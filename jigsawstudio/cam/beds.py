"""How large a machine's bed is."""

import re
import tomllib
from functools import cache

import msgspec

from jigsawstudio.model.design import LONGEST_SIDE, SHORTEST_SIDE
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.settings import choose
from jigsawstudio.model.units import parse_size
from jigsawstudio.storage.files import resource

Size = tuple[float, float]
"""Width and height in mm."""

_PAPERS = ("A4", "A3", "Letter", "Tabloid")
_PAPER_TOLERANCE = 1.0
"""mm; people type Letter as 279x216."""


@cache
def beds() -> dict[str, Size]:
    """The machines and paper sizes that are known by name."""
    return msgspec.convert(tomllib.loads(resource("beds.toml").read_text("utf-8")), dict[str, Size])


def bed_of(machine: Machine) -> Size | None:
    """The size of the machine's bed, or None for no limit."""
    text = machine.bed.strip().lower()
    if text in ("", "any", "none"):
        return None
    if not re.match(r"[\d.]", text) or text.endswith("router"):  # "3018 router" is a name
        return beds()[choose("bed", machine.bed, beds())]
    size = parse_size(text)
    width, height = size if isinstance(size, tuple) else (size, size)
    if not SHORTEST_SIDE <= min(width, height) <= max(width, height) <= LONGEST_SIDE:
        raise InputError(f"the bed's sides must be from {SHORTEST_SIDE:g} to {LONGEST_SIDE:,.0f} mm, not {text}")
    return width, height


def is_paper_size(bed: Size) -> bool:
    """Whether the bed, either way round, is a paper for desktop printers."""
    return any(
        abs(max(bed) - max(paper)) <= _PAPER_TOLERANCE and abs(min(bed) - min(paper)) <= _PAPER_TOLERANCE
        for paper in map(beds().__getitem__, _PAPERS)
    )

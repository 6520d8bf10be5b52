"""The beds that are known by name, and a bed as it is typed."""

import re
import tomllib
from functools import cache

import msgspec

from jigsawstudio.model.design import LONGEST_SIDE, SHORTEST_SIDE
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import choose
from jigsawstudio.model.units import parse_size
from jigsawstudio.storage.files import resource

Size = tuple[float, float]
"""Width and height in mm."""


@cache
def beds() -> dict[str, Size]:
    """The machines and paper sizes that are known by name."""
    return msgspec.convert(tomllib.loads(resource("beds.toml").read_text("utf-8")), dict[str, Size])


def parse_bed(bed: str) -> Size | None:
    """The size that a name or a typed size stands for, or None for no limit."""
    text = bed.strip().lower()
    if text in ("", "any", "none"):
        return None
    if not re.match(r"[\d.]", text) or text.endswith("router"):  # "3018 router" is a name
        return beds()[choose("bed", bed, beds())]
    size = parse_size(text)
    width, height = size if isinstance(size, tuple) else (size, size)
    if not SHORTEST_SIDE <= min(width, height) <= max(width, height) <= LONGEST_SIDE:
        raise InputError(f"the bed's sides must be from {SHORTEST_SIDE:g} to {LONGEST_SIDE:,.0f} mm, not {text}")
    return width, height

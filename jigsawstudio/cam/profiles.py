"""What is known of cutters: how their programs like a file, and how large their beds are."""

import re
import tomllib
from functools import cache
from typing import Literal

import msgspec

from jigsawstudio.model.design import LONGEST_SIDE, SHORTEST_SIDE
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.settings import choose
from jigsawstudio.model.units import parse_size
from jigsawstudio.storage.files import resource

Size = tuple[float, float]


class Profile(msgspec.Struct, frozen=True):
    """`colours` and `indices` (DXF) go by layer name. A `compound` SVG has one path per layer."""

    title: str
    colours: dict[str, str]
    indices: dict[str, int] = msgspec.field(default_factory=lambda: {"engrave": 5, "mark": 3, "cut": 1, "outline": 6})
    stroke: float = 0.1
    engrave_stroke: float = 0.1
    dpi: int = 96
    compound: bool = False
    dxf: Literal["r2000", "r12"] = "r2000"
    repeat_point: bool = False


@cache
def profiles() -> dict[str, Profile]:
    return msgspec.convert(tomllib.loads(resource("profiles.toml").read_text("utf-8")), dict[str, Profile])


@cache
def beds() -> dict[str, Size]:
    return msgspec.convert(tomllib.loads(resource("beds.toml").read_text("utf-8")), dict[str, Size])


def profile_of(machine: Machine) -> Profile:
    """The machine's profile, with what the user has overridden."""
    profile = profiles()[choose("profile", machine.profile, profiles())]
    return msgspec.structs.replace(
        profile,
        stroke=machine.stroke or profile.stroke,
        dxf=profile.dxf if machine.dxf == "auto" else machine.dxf,
        repeat_point=machine.repeat_point or profile.repeat_point,
    )


def bed_of(machine: Machine) -> Size | None:
    """Width and height in mm, or None for no limit."""
    text = machine.bed.strip().lower()
    if text in ("", "any", "none"):
        return None
    if not re.match(r"[\d.]", text) or text.endswith("router"):
        return beds()[choose("bed", machine.bed, beds())]
    size = parse_size(text)
    width, height = size if isinstance(size, tuple) else (size, size)
    if not SHORTEST_SIDE <= min(width, height) <= max(width, height) <= LONGEST_SIDE:
        raise InputError(f"the bed's sides must be from {SHORTEST_SIDE:g} to {LONGEST_SIDE:,.0f} mm, not {text}")
    return width, height

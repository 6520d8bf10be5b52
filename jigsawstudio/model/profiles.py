"""How each cutter's program likes its files. The profiles are listed in `resources/profiles.toml` and nowhere else."""

import tomllib
from importlib.resources import files
from typing import Literal

import msgspec

Pen = Literal["score", "guide", "cut", "outline"]
"""The lines that share a colour. `outline` is for the cuts that must come last."""


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The fields are explained in `profiles.toml`."""

    title: str
    colours: dict[Pen, str]
    indices: dict[Pen, int]
    true_colours: dict[Pen, str] = {}
    stroke: float = 0.1
    engrave_stroke: float = 0.1
    dpi: int = 96
    compound: bool = False
    dxf: Literal["r2000", "r12"] = "r2000"
    repeat_point: bool = False
    inert_marks: tuple[str, ...] = ()
    tool: float = 0.0


PROFILES = msgspec.convert(
    tomllib.loads(files("jigsawstudio.resources").joinpath("profiles.toml").read_text("utf-8")), dict[str, Profile]
)

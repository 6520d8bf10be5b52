"""A machine's profile, and how it draws each operation."""

import msgspec

from jigsawstudio.cam.operations import Kind, Operation
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.profiles import PROFILES, Pen, Profile
from jigsawstudio.model.settings import choose

_PENS: dict[Kind, Pen] = {Kind.CUT: "cut", Kind.SCORE: "score", Kind.GUIDE: "guide"}


def profile_of(machine: Machine) -> Profile:
    """The machine's profile, with what the user has overridden."""
    profile = PROFILES[choose("profile", machine.profile, PROFILES)]
    return msgspec.structs.replace(
        profile,
        stroke=machine.stroke or profile.stroke,
        dxf=profile.dxf if machine.dxf == "auto" else machine.dxf,
        repeat_point=machine.repeat_point or profile.repeat_point,
    )


def pen_of(operation: Operation) -> Pen:
    """The key of the operation's colour in a profile."""
    return "outline" if operation.frees_puzzle else _PENS[operation.kind]


def colour_of(operation: Operation, profile: Profile) -> str:
    return profile.colours[pen_of(operation)]


def line_width_of(operation: Operation, profile: Profile) -> float:
    """In mm. Print drivers cut hairlines and engrave anything wider."""
    return profile.stroke if operation.kind == Kind.CUT else profile.engrave_stroke

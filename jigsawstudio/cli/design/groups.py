"""Every group of options, and the Design that they make together."""

from typing import Protocol

from jigsawstudio.cli.design import (
    engraving,
    guides,
    lines,
    machine,
    material,
    outline,
    photo,
    picture,
    puzzle,
    tray,
    whimsies,
)
from jigsawstudio.cli.options import Given, Option
from jigsawstudio.model.design import Design


class Group(Protocol):
    """A module of this package."""

    def list_options(self) -> list[Option]: ...

    def apply(self, design: Design, given: Given) -> Design:
        """The design with the group's options read into it. Raises `InputError` for one that would do nothing."""


GROUPS: tuple[Group, ...] = (
    puzzle,
    material,
    picture,
    outline,
    photo,
    guides,
    lines,
    whimsies,
    engraving,
    machine,
    tray,
)
"""In the order of `--help`, and of reading: a group may rely on those before it."""


def design_options() -> list[Option]:
    """The options of all groups."""
    return [option for group in GROUPS for option in group.list_options()]


def read_design(given: Given) -> Design:
    """The normalised design that the options describe."""
    from jigsawstudio.pipeline.normalising import normalise

    design = Design()
    for group in GROUPS:
        design = group.apply(design, given)
    return normalise(design)

"""How the cut is laid out and written."""

from jigsawstudio.cli.options import (
    Given,
    Option,
    make_options,
    read_machine,
)
from jigsawstudio.model.design import Design
from jigsawstudio.model.machine import Machine


def list_options() -> list[Option]:
    return make_options("Machine", Machine)


def apply(design: Design, given: Given) -> Design:
    return design.but(machine=read_machine(given, design.machine))

"""What the puzzle is cut from."""

from jigsawstudio.cli.options import (
    Given,
    Option,
    material_options,
    read_material,
)
from jigsawstudio.model.design import Design


def list_options() -> list[Option]:
    return material_options()


def apply(design: Design, given: Given) -> Design:
    return design.but(material=read_material(given, design.material))

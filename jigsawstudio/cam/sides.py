"""The side of the board that each kind of engraving goes on. None is put on a picture unless the user asks."""

from typing import Literal

from jigsawstudio.model.design import Design
from jigsawstudio.model.engraving import Engraving

Side = Literal["front", "back", "none"]
SIDES: tuple[Side, ...] = ("front", "back")


def details_side(design: Design) -> Side:
    """Where the details go. Left to us, that is the side that faces the beam, unless it carries the picture."""
    machine = design.machine
    if machine.details != "auto":
        return machine.details
    if machine.mirror:
        return "back"
    return "none" if design.picture else "front"


def numbers_side(design: Design) -> Side:
    """Where the piece numbers go. Left to us, they face the beam, but go on a picture only if the details do."""
    machine = design.machine
    if not machine.numbers:
        return "none"
    if machine.numbers_side != "auto":
        return machine.numbers_side
    return "back" if machine.mirror or (design.picture and machine.details != "front") else "front"


def engraving_side(engraving: Engraving, design: Design) -> Side:
    """Where some text or line art goes. Left to us, that is the front, unless it has a picture or lies face down."""
    machine = design.machine
    side = engraving.side if machine.text_side == "auto" else machine.text_side
    if side != "auto":
        return side
    return "back" if design.picture or machine.mirror else "front"

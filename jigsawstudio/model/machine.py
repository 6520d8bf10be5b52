"""The recipe for how a cut is laid out and written. Nothing in it changes the puzzle's design."""

from typing import Annotated, Literal

from jigsawstudio.model.settings import Settings, about


class Machine(Settings, frozen=True):
    layout: Annotated[
        Literal["cut", "spaced"], about("Layout", "Cut shares each seam; spaced moves the pieces apart.")
    ] = "cut"

"""The recipe for what a tray has besides its frame. Nothing in it moves a seam."""

from typing import Annotated

from jigsawstudio.model.settings import Settings, about

USUAL_NOTCH = 20.0
"""mm; room for an adult's fingertip."""


class Tray(Settings, frozen=True):
    notch: Annotated[
        float, about("Notch width", "The width of a bite in the frame, to lift the first piece by.", 0, 100, "mm")
    ] = 0.0
    small_parts: Annotated[
        bool,
        about("Find small parts", "Names the pieces that fit the 31.7 mm small-parts cylinder. Not a certification."),
    ] = False

"""The recipe for the artwork."""

from typing import Annotated, Literal

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.places import FARTHEST, are_places
from jigsawstudio.model.settings import Settings, about

LEAST_ZOOM = 0.2
MOST_ZOOM = 8.0


class Picture(Settings, frozen=True):
    """`zoom` and `offset` (mm) apply on top of `fit`, about the centre of the puzzle."""

    file: Asset
    fit: Annotated[
        Literal["fill", "fit", "traced"],
        about("Placing", "Fill covers the puzzle; fit shows the whole picture; traced lays it on its own outline."),
    ] = "fill"
    zoom: Annotated[float, about("Zoom", "Enlarges the picture on the puzzle.", LEAST_ZOOM, MOST_ZOOM, "×")] = 1.0
    offset: tuple[float, float] = (0.0, 0.0)
    bleed: Annotated[
        float, about("Bleed", "How far the print runs past the outline, so that no white edge shows.", 0, 10, "mm")
    ] = 3.0
    subject: tuple[float, float, float, float] | None = None
    """The box, in pixels, that a "traced" picture lays on the outline's. Without one, that of its opaque part."""
    blend: Annotated[
        bool,
        about("Blend the sides", "Fades opposite sides into each other, so that a puzzle that wraps has no joint."),
    ] = False

    def __post_init__(self) -> None:
        if not are_places(self.offset):
            raise InputError(f"the picture's offset must be within {FARTHEST:,.0f} mm")
        if self.subject and not all(1 <= self.subject[axis + 2] - self.subject[axis] < 1e6 for axis in (0, 1)):
            raise InputError("the box of the picture's subject must be at least a pixel wide and high")

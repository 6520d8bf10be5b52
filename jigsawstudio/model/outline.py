"""The recipe for the material's shape."""

from typing import Annotated, Literal

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.settings import Settings, about

Edge = Literal["plain", "wavy", "scalloped", "disguised", "wrap"]

_EDGE_HELP = (
    "Wavy and scalloped shape the outline. Disguised splits the corners and shortens each piece's straight side. "
    "Wrap has no edge: pieces from one side of the rectangle fit on the other."
)


class Outline(Settings, frozen=True):
    """A built-in `shape`, or the drawing in `file`."""

    shape: str = "rectangle"
    file: Asset | None = None
    corner_radius: Annotated[float, about("Corner radius", "Rounds the rectangle's corners.", 0, 5000, "mm")] = 0.0
    text: Annotated[str, about("Text", "The letters that make the puzzle.")] = "JOY"
    font: Annotated[str, about("Font", "Any installed font. Heavy ones make the best puzzles.")] = ""
    weight: Annotated[float, about("Letter weight", "Fattens the letters, to make room for pieces.", 0, 1)] = 0.5
    spacing: Annotated[float, about("Letter spacing", "Below zero, letters join into one puzzle.", -1, 1)] = 0.0
    scale: Annotated[float, about("Scale", "Multiplies the outline's own size.", 0.0001, 10000)] = 1.0
    frame: Annotated[float, about("Frame", "A solid border of this width makes a tray.", 0, 500, "mm")] = 0.0
    frame_shape: Annotated[
        Literal["follow", "rectangle", "rounded"],
        about(
            "Frame shape", "The frame follows the outline, or is a rectangle around it, with sharp or round corners."
        ),
    ] = "follow"
    whole_parts: Annotated[
        bool, about("One piece to a letter", "Leaves each letter, or each part of a drawing, whole: a name puzzle.")
    ] = False
    whimsy_holes: tuple[int, ...] = ()
    """The inner contours, numbered from 0 in reading order, that are figure pieces and not holes."""
    edge: Annotated[Edge, about("Edge", _EDGE_HELP)] = "plain"

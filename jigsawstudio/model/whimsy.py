"""The recipe for a figure piece."""

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.settings import Settings

ALONG_LINES = "lines"
"""In place of a style's name: a figure is divided along its own inner lines."""


class Whimsy(Settings, frozen=True):
    """A figure piece: `name` in the library, or the drawing in `file`. The studio picks what is left as None."""

    name: str = ""
    file: Asset | None = None
    centre: tuple[float, float] | None = None
    size: float | None = None
    angle: float = 0.0
    mirrored: bool = False
    figure: Asset | None = None
    """The figure that `name` stood for when the whimsy was placed, so that a design needs no library or font."""
    neck: float | None = None
    """The minimum neck that the figure is made cuttable for. The studio sets it from the material."""
    theme: str | None = None
    """The theme that the packer drew it from, "" for any. Packing again may exchange it for another of these."""
    locked: bool = False
    """It stays where it is when the others are packed again."""
    centred: bool = False
    """With no `centre`, it goes in the middle of the puzzle."""
    text: str = ""
    """A name or a date, in place of a figure. It is set in `font`, and is never turned or mirrored by the packer."""
    font: str = ""
    letters: bool = False
    """The text becomes a whimsy for each letter, and not one joined piece."""
    divide: str = ""
    """For a figure of several pieces: ALONG_LINES, or the name of a style."""
    pieces: int = 0
    """How many pieces a style divides it into. With 0 they are as large as the puzzle's own."""
    touches: bool = False
    """It stays exactly at its centre, and gives way to any whimsy or edge that it overlaps."""
    on_edge: bool = False
    """It stands on the puzzle's edge, so that its outer side is a part of the outline."""

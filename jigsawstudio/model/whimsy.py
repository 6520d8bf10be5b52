"""The recipe for a figure piece."""

from msgspec.structs import replace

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

    @property
    def is_packed(self) -> bool:
        """Whether the studio drew it from a theme, and may still move it."""
        return self.theme is not None and not self.locked

    @property
    def meets_walls(self) -> bool:
        """Whether its contour may meet the outline or that of another figure."""
        return self.touches or self.on_edge

    @property
    def is_divided(self) -> bool:
        return bool(self.divide) or self.pieces > 1


def unplace(whimsies: tuple[Whimsy, ...]) -> tuple[Whimsy, ...]:
    """The same whimsies, with the places, sizes and angles of those that are not locked left to the studio.

    A name or a figure of several pieces keeps its size, and a figure that was mirrored by hand stays so.
    """

    def free(whimsy: Whimsy) -> Whimsy:
        size = whimsy.size if whimsy.text or whimsy.is_divided else None
        return replace(whimsy, centre=None, size=size, angle=0.0, mirrored=whimsy.mirrored and whimsy.theme is None)

    return tuple(whimsy if whimsy.locked else free(whimsy) for whimsy in whimsies)

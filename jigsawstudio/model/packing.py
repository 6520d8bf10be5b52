"""The wish for whimsies that the studio chooses and packs."""

from typing import TYPE_CHECKING, Annotated

from jigsawstudio.model.settings import Settings, about

if TYPE_CHECKING:
    from jigsawstudio.geometry.arrays import Mask
    from jigsawstudio.model.cut import Cut
    from jigsawstudio.model.puzzle import Puzzle

MOST_COVER = 0.6
FIRST_WHIMSY_ZONE = 1000
"""Whimsy `i` of a design is the zone with this id plus `i`. The ids below are for areas."""


class Packing(Settings, frozen=True):
    """Add `count` figures of a theme, and pack every whimsy that has no place yet around those that have one.

    A `count` of None is as many as suit the cover. A made puzzle's design lists the figures among its whimsies, and
    has a count of 0 again.
    """

    count: int | None = 0
    theme: Annotated[str, about("Theme", "Themes or search words to choose figures from, such as `cats, sea`.")] = ""
    cover: Annotated[
        float,
        about(
            "Cover",
            "The share of the puzzle that is whimsies: 0.15 is a sprinkle, 0.5 a mosaic.",
            0,
            MOST_COVER,
            auto=True,
        ),
    ] = 0.0
    upright: Annotated[bool, about("Hold upright", "Figures lean a little at most, and so nest less tightly.")] = False


NO_PACKING = Packing()


def count_whimsies(puzzle: "Puzzle") -> int:
    """The figures, each once however many pieces it has."""
    design = puzzle.design
    return len(design.whimsies) + len(set(design.outline.whimsy_holes))


def find_whimsy_pieces(cut: "Cut") -> "Mask":
    """Which pieces are whimsies or parts of one. An inner piece of a divided figure is known only by its zone."""
    return cut.is_whimsy | (cut.piece_zones >= FIRST_WHIMSY_ZONE)


def measure_cover(cut: "Cut") -> float:
    """The share of the pieces' area that is whimsies."""
    return float(cut.areas[find_whimsy_pieces(cut)].sum() / cut.areas[~cut.is_frame].sum())

"""The recipe for text and line art that are engraved on a puzzle."""

from typing import Annotated, Literal

from msgspec.structs import replace

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.places import Place
from jigsawstudio.model.settings import Settings, about, check_ranges

MOST_ENGRAVINGS = 200
MOST_LETTERS = 2_000
MOST_NAMES = 5_000
LONGEST_NAME = 200

_ON_HELP = (
    "Across the pieces, fitted inside one piece, along the frame, or each line of the text on a piece of its own."
)


class Engraving(Settings, frozen=True):
    """Some `text`, or the line art in `file`. With `on="each"`, the text is a list of names, one to a line.

    `centre` is in mm, as seen from the front; the studio picks it if it is None. `placed_on` holds the bounds that the
    pieces had when `centre` and `height` were chosen, so that both can follow a change of size.
    """

    text: Annotated[str, about("Text", "What is engraved. It may have several lines.")] = ""
    file: Asset | None = None
    on: Annotated[Literal["across", "piece", "frame", "each"], about("Place", _ON_HELP)] = "across"
    side: Annotated[
        Literal["auto", "front", "back", "none"],
        about("Side", "Auto is the front, unless a picture covers it or the puzzle is cut from the back."),
    ] = "auto"
    font: Annotated[str, about("Font", "An installed font, engraved in outline. Empty is single strokes.")] = ""
    height: Annotated[
        float,
        about("Height", "Of a capital letter, or of a drawing. Less if it would not fit.", 0, 5000, "mm", auto=True),
    ] = 0.0
    angle: Annotated[float, about("Angle", "Turns it clockwise, as it is read.", -360, 360, "°")] = 0.0
    centre: tuple[Place, Place] | None = None
    placed_on: tuple[Place, Place, Place, Place] | None = None

    @property
    def names(self) -> list[str]:
        """The lines of the text that are not blank."""
        return [line.strip() for line in self.text.splitlines() if line.strip()]

    def follow_size(self, bounds: tuple[float, float, float, float]) -> "Engraving":
        """The engraving with its centre and height for pieces that have these bounds."""
        if self.placed_on is None or self.placed_on == bounds:
            return replace(self, placed_on=bounds)
        old = self.placed_on
        wider, taller = ((bounds[far] - bounds[far - 2]) / max(old[far] - old[far - 2], 1.0) for far in (2, 3))
        centre = self.centre and (
            bounds[0] + (self.centre[0] - old[0]) * wider,
            bounds[1] + (self.centre[1] - old[1]) * taller,
        )
        return replace(self, centre=centre, height=self.height * min(wider, taller), placed_on=bounds)


def check_engravings(engravings: tuple[Engraving, ...]) -> None:
    """Raise `InputError` for what is out of range or past a limit."""
    if len(engravings) > MOST_ENGRAVINGS:
        raise InputError(f"a puzzle takes at most {MOST_ENGRAVINGS} engravings")
    for engraving in engravings:
        check_ranges(engraving)
        if engraving.file and (engraving.text or engraving.on == "each"):
            raise InputError(f"an engraving is either text or the drawing in {engraving.file.name}, not both")
        if engraving.on != "each":
            if len(engraving.text) > MOST_LETTERS:
                raise InputError(f"an engraving takes at most {MOST_LETTERS:,} letters, not {len(engraving.text):,}")
        elif len(engraving.names) > MOST_NAMES:
            raise InputError(f"a list takes at most {MOST_NAMES:,} names, not {len(engraving.names):,}")
        elif max(map(len, engraving.names), default=0) > LONGEST_NAME:
            raise InputError(f"a name takes at most {LONGEST_NAME} letters: put each on a line of its own")

"""What the user can say about a cut file that the file itself may not."""

from dataclasses import dataclass

from jigsawstudio.model.errors import InputError


@dataclass(frozen=True)
class ImportOptions:
    """`size` is the longer side in mm, or a width and height to fit inside. It overrides `scale`.

    With `cut_colours`, only those are cut and all else is engraved. `engrave_colours` are never cut. Both take what
    `parse_colour` reads. The pieces of a `tray` puzzle need not lock.
    """

    size: tuple[float, float] | float | None = None
    scale: float = 1.0
    cut_colours: tuple[str, ...] = ()
    engrave_colours: tuple[str, ...] = ()
    tray: bool = False


AS_DRAWN = ImportOptions()


def parse_colour(text: str) -> str:
    """A colour as `#rrggbb`, from a CSS name or notation such as `red`, `#f00`, `FF0000` or `rgb(255, 0, 0)`."""
    from PIL import ImageColor

    # A shell takes a bare # for the start of a comment, so people leave it out.
    for spelling in (text.strip(), f"#{text.strip()}"):
        try:
            return "#" + bytes(ImageColor.getrgb(spelling)[:3]).hex()
        except ValueError:
            continue
    raise InputError(f"{text!r} is not a colour: write it like red or ff0000")

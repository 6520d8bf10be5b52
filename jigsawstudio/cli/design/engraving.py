"""Text, line art and lists of names to engrave."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from jigsawstudio.cli.options import Given, Option, Typed, make_lengths_type
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.engraving import Engraving
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import choose, describe

_PLACES = ("across", "piece", "frame", "back")
_FIELD_OF_OPTION = {
    "engrave_on": "on",
    "engrave_font": "font",
    "engrave_height": "height",
    "engrave_angle": "angle",
    "engrave_at": "centre",
}


def list_options() -> list[Option]:
    fields = {field.name: field for field in describe(Engraving)}
    option = partial(Option, "Engraving", multiple=True)
    return [
        option("--engrave", metavar="TEXT", help=r"Text to engrave, with \n between lines. Repeat for more."),
        option("--engrave-file", metavar="FILE", help="Line art to engrave, from an SVG, DXF or PDF."),
        Option("Engraving", "--names", metavar="FILE", help="A .txt or .csv list of names, one for each piece."),
        option(
            "--engrave-on",
            type=Typed("PLACE", lambda word: choose("place", word, _PLACES)),
            help="Give this and the next four once for all, or once for each. [across, piece, frame, back]",
        ),
        option("--engrave-font", metavar="NAME", help="An installed font, in outline. The default is single strokes."),
        option("--engrave-height", type=Typed("MM", fields["height"].read), help=fields["height"].help),
        option("--engrave-angle", type=Typed("DEGREES", fields["angle"].read), help=fields["angle"].help),
        option("--engrave-at", type=make_lengths_type("X,Y"), help="Its middle, from the top left of the front."),
    ]


def apply(design: Design, given: Given) -> Design:
    """As `change_engravings`. A list of names also sets the piece count, unless that was given."""
    design = change_engravings(design, given)
    if any(engraving.on == "frame" for engraving in design.engravings) and not design.outline.frame:
        raise InputError("--engrave-on frame needs a frame: add --frame 20")
    if given["names"] is None or design.piece_size:
        return design
    count = len(design.engravings[-1].names)
    if given["pieces"] is None and given["grid"] is None:
        return design.but(pieces=count, exact=True)
    return design if design.grid else design.but(exact=True)


def change_engravings(design: Design, given: Given) -> Design:
    """The design with the engravings that the options give, if any, in place of its own."""
    if not all(text.strip() for text in given["engrave"]):
        raise InputError("--engrave has no text: type some, or leave it out")
    engravings = [Engraving(text=text.replace(r"\n", "\n")) for text in given["engrave"]]
    engravings += [Engraving(file=Asset.read(path)) for path in given["engrave_file"]]
    if given["names"] is not None:
        from jigsawstudio.readers.names import read_names

        engravings.append(Engraving(text="\n".join(read_names(given["names"])), on="each"))
    for option, field in _FIELD_OF_OPTION.items():
        if values := _share_out(option, given[option], len(engravings)):
            engravings = [_set_field(each, field, value) for each, value in zip(engravings, values, strict=True)]
    return design.but(engravings=tuple(engravings)) if engravings else design


def _share_out(option: str, values: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    flag = f"--{option.replace('_', '-')}"
    if values and not count:
        raise InputError(f"{flag} is for an engraving: add --engrave, --engrave-file or --names")
    if len(values) not in (0, 1, count):
        raise InputError(f"{flag} is given {len(values)} times for {count} engravings: give it once, or once for each")
    return values * count if len(values) == 1 else values


def _set_field(engraving: Engraving, field: str, value: Any) -> Engraving:
    """Names keep to their pieces, wherever the other engravings go."""
    if (field, value) == ("on", "back"):
        return replace(engraving, side="back")
    return engraving if engraving.on == "each" and field in ("on", "centre") else replace(engraving, **{field: value})

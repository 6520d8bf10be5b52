"""Figure pieces."""

import re
from typing import Any

from msgspec.structs import replace

from jigsawstudio.cli.options import Given, Option, Typed, is_path, make_lengths_type, refuse_idle
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.packing import MOST_COVER, Packing
from jigsawstudio.model.settings import choose, describe
from jigsawstudio.model.units import parse_count, parse_length, parse_number
from jigsawstudio.model.whimsy import Whimsy

_SECTION = "Whimsies"
_FIELDS = {field.name: field for field in describe(Packing)}
_VALUES = {
    "at": ("centre", make_lengths_type("X,Y").read),
    "size": ("size", parse_length),
    "angle": ("angle", lambda text: parse_number(text.removesuffix("°"))),
    "divide": ("divide", str),
    "pieces": ("pieces", parse_count),
}
"""What may follow a figure as `@word=value`: the field that it sets, and how it is read."""
_SWITCHES = {"centre": "centred", "center": "centred", "mirrored": "mirrored", "touch": "touches", "edge": "on_edge"}


def list_options() -> list[Option]:
    details = "@centre, @at=X,Y, @size=MM, @angle=DEGREES, @mirrored, @touch, @edge, @divide=lines|STYLE or @pieces=N"
    figure = f"A file, or one of `jigsawstudio whimsies`. It may be followed by {details}. Repeat for more."
    text = "A name or date as one piece. It may be followed by the same as --whimsy. Repeat for more."
    cover = f"{_FIELDS['cover'].help} [0 to {MOST_COVER:g}]"
    return [
        Option(_SECTION, "--whimsy", metavar="FILE|NAME", multiple=True, help=figure),
        Option(_SECTION, "--whimsy-text", metavar="TEXT", multiple=True, help=text),
        Option(
            _SECTION, "--whimsy-letters", is_flag=True, default=None, help="Cut a piece for each letter of the text."
        ),
        Option(_SECTION, "--whimsy-font", metavar="NAME", help="The font of the text."),
        Option(_SECTION, "--whimsies", type=Typed("N", parse_count), help="Add so many different figures."),
        Option(_SECTION, "--theme", metavar="WORDS", help=_FIELDS["theme"].help),
        Option(_SECTION, "--whimsy-cover", type=Typed("SHARE", _FIELDS["cover"].read), help=cover),
        Option(_SECTION, "--whimsy-upright", is_flag=True, default=None, help=_FIELDS["upright"].help),
    ]


def apply(design: Design, given: Given) -> Design:
    if not given["whimsy_text"]:
        refuse_idle(given, ("whimsy_letters", "whimsy_font"), "is for a name or date: add --whimsy-text")
    lettering = Whimsy(letters=bool(given["whimsy_letters"]), font=given["whimsy_font"] or "")
    texts = [replace(lettering, text=text, **details) for text, details in map(_split_details, given["whimsy_text"])]
    if not all(whimsy.text.strip() for whimsy in texts):
        raise InputError("--whimsy-text has no letters: type some")
    figures = [replace(_read_figure(word), **details) for word, details in map(_split_details, given["whimsy"])]

    count, cover = given["whimsies"], given["whimsy_cover"] or 0.0
    if count is None and not (cover and (given["theme"] or not figures)):
        refuse_idle(given, ("theme",), "chooses the figures that are added: add --whimsies N, or --whimsy-cover")
        count = 0
    if count == 0 and not figures:
        refuse_idle(given, ("whimsy_cover", "whimsy_upright"), "is for figures: add --whimsies N")
    packing = Packing(count=count, theme=given["theme"] or "", cover=cover, upright=bool(given["whimsy_upright"]))
    return design.but(whimsies=(*texts, *figures), packing=packing)


def _read_figure(word: str) -> Whimsy:
    from jigsawstudio.regions.whimsies.library.catalogue import entry_named

    return Whimsy(file=Asset.read(word)) if is_path(word) else Whimsy(name=entry_named(word).name)


def _split_details(word: str) -> tuple[str, dict[str, Any]]:
    """A figure or text, and the fields that the details after it set. Any other @, as in logo@2x.svg, is its own."""
    details: dict[str, Any] = {}
    while found := re.fullmatch(r"(.+)@([A-Za-z]+)(?:=([^@]*))?", word):
        rest, key, value = found.groups()
        if value is not None:
            field, read = _VALUES[choose("detail of a whimsy", key, _VALUES)]
            details[field] = read(value)
        elif key.lower() in _SWITCHES:
            details[_SWITCHES[key.lower()]] = True
        else:
            break
        word = rest
    return word, details

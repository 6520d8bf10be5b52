"""Figures from the glyphs of installed fonts. Qt is loaded only when one is asked for.

A glyph's name is its character or code point, and optionally a font: `♞`, `U+265E` or `♞@DejaVu Sans`.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError, requiring_qt
from jigsawstudio.regions.whimsies.library.entry import Entry, Source
from jigsawstudio.regions.whimsies.reading import fill_glyph

_GLYPH_NAME = re.compile(
    r"(?:U\+(?P<code>[0-9A-F]{2,6})|(?P<character>\S)[\ufe0e\ufe0f]?)(?:\s*@\s*(?P<font>.+))?", re.IGNORECASE
)
_PICTURE_BLOCKS = (
    *(range(0x2600, 0x2768), range(0x1F300, 0x1F500), range(0x1F680, 0x1F6C0)),
    *(range(0x1F940, 0x1FA00), range(0x1FA70, 0x1FB00)),
)
"""The stretches of Unicode that hold pictures of things."""
_PICTURE_FONTS = (
    *("Noto Emoji", "Symbola", "Segoe UI Symbol", "Apple Symbols"),
    *("Noto Sans Symbols2", "Noto Sans Symbols 2", "Noto Sans Symbols", "DejaVu Sans"),
)
"""Fonts that have such pictures as outlines, the best first. Colour emoji fonts have none."""


def is_glyph_name(name: str) -> bool:
    return bool(_GLYPH_NAME.fullmatch(name.strip()))


def glyph_named(name: str) -> Entry:
    """Raises InputError if the font is unknown, or if it, or every font, lacks an outline for the character."""
    match = _GLYPH_NAME.fullmatch(name.strip())
    if not match or int(match["code"] or "0", 16) > sys.maxunicode:
        raise InputError(f"{name!r} is not a character")
    character = match["character"] or chr(int(match["code"], 16))
    if unicodedata.category(character) == "Cs":
        raise InputError(f"{name!r} is not a character")
    if found := _find_entries(character, [match["font"]] if match["font"] else _PICTURE_FONTS, not match["font"]):
        return found[0]
    lack = f"the font {match['font']} has no" if match["font"] else "no installed font has an"
    raise InputError(f"{lack} outline for U+{ord(character):04X}: install one that has, such as Noto Emoji")


def search_glyphs(words: Sequence[str]) -> list[Entry]:
    """The pictures in installed fonts whose Unicode names hold all the `words`."""
    characters = "".join(character for character, name in _list_pictures() if set(words) <= set(name.split()))
    try:
        return _find_entries(characters, _PICTURE_FONTS, False) if characters and words else []
    except InputError:  # a machine without Qt's system libraries still has the rest of the library
        return []


def _list_pictures() -> Iterator[tuple[str, str]]:
    for block in _PICTURE_BLOCKS:
        yield from ((chr(code), unicodedata.name(chr(code), "").lower()) for code in block)


def _find_entries(characters: str, fonts: Sequence[str], tries_all_fonts: bool) -> list[Entry]:
    with requiring_qt("a font's glyph"):
        from jigsawstudio.regions.text import find_glyphs
    return [
        Entry(
            f"{character}@{font}",
            unicodedata.name(character, f"U+{ord(character):04X}").capitalize(),
            (),
            Source.GLYPH,
            partial(_make, contours),
        )
        for character, (font, contours) in find_glyphs(characters, fonts, tries_all_fonts).items()
    ]


def _make(contours: Chains, _seed: int) -> bytes:
    return fill_glyph(contours).to_asset("").data

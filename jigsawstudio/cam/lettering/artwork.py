"""What an engraving looks like, before it has a size or a place."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from jigsawstudio.geometry.affine import scale_chains, translate_chains
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.readers.drawing import read_drawing
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import chains_of, corner_and_size
from jigsawstudio.regions.strokes.font import has_strokes, set_strokes

_LEADING = 1.65
"""From one baseline to the next, in capitals' heights."""
_MOST_NAME_LINES = 3
_THINNEST = 0.02
"""Of a box's longer side. A single straight line still needs a box to be fitted by."""


@dataclass(frozen=True, eq=False)
class Artwork:
    """`paths` are centred on (0, 0) in a box of `size`. A capital letter, or a whole drawing, is 1 tall."""

    paths: Chains
    size: np.ndarray

    @staticmethod
    def of(paths: Chains) -> "Artwork":
        corner, size = corner_and_size(paths)
        return Artwork(translate_chains(paths, -corner - size / 2), size.clip(min=_THINNEST * size.max()))


def read_line_art(file: Asset) -> tuple[Artwork, list[Note]]:
    """Every line of a drawing, and the edge of every filled shape. Use it with `Asset.derive`."""
    drawing = read_drawing(file, engraved=True)
    art = Artwork.of(chains_of(drawing.having("cut")))
    notes = [note for note in drawing.notes if note.code != Omission.WIDE_STROKE.code]
    return Artwork(scale_chains(art.paths, 1 / art.size[1]), art.size / art.size[1]), notes


def clean_line(line: str) -> str:
    """Without the invisible characters that come along when text is pasted. Joiners stay, since they shape letters."""
    kept = (c for c in " ".join(line.split()) if unicodedata.category(c) not in ("Cc", "Cf") or c in "\u200c\u200d")
    return "".join(kept).strip()


def set_lines(lines: Iterable[str], font: str) -> tuple[dict[str, Chains], list[Note]]:
    """Each line on its baseline. With no `font` it is in single strokes, or in outline if those lack a letter."""
    distinct = [line for line in dict.fromkeys(lines) if line]
    stroked = {} if font else {line: set_strokes(line) for line in distinct if has_strokes(line)}
    others = [line for line in distinct if line not in stroked]
    if not others:
        return stroked, []
    try:
        from jigsawstudio.regions.text import set_plain_lines
    except ImportError as error:
        raise InputError(f"engraving {others[0]!r} needs Qt's system libraries ({error}): install them") from None
    note = Note(f"The single-stroke font lacks letters of {others[0]!r}, so such text is in outline", code="outlined")
    return stroked | dict(zip(others, set_plain_lines(others, font), strict=True)), [] if font else [note]


def stack_lines(lines: Sequence[str], drawn: Mapping[str, Chains]) -> Artwork:
    """The lines centred under each other. At least one must have ink."""
    rows = []
    for number, line in enumerate(lines):
        if line and len(drawn[line]):
            (left, _), (width, _) = corner_and_size(drawn[line])
            rows.append(translate_chains(drawn[line], (-left - width / 2, number * _LEADING)))
    if not rows:
        raise InputError(f"{' '.join(lines)!r} has nothing to engrave: type some letters")
    return Artwork.of(Chains.concatenate(rows))


def break_name(name: str) -> list[list[str]]:
    """The ways to set a name: on one line, and as evenly as can be on two and on three."""
    # A double-barrelled name may break after its hyphen.
    ends = [index + 1 for index, letter in enumerate(name[:-1]) if letter in " -" and name[index + 1] != " "]

    def break_at(places: tuple[int, ...]) -> list[str]:
        return [name[start:stop].strip() for start, stop in zip((0, *places), (*places, None), strict=True)]

    counts = range(min(len(ends) + 1, _MOST_NAME_LINES))
    return [min(map(break_at, combinations(ends, count)), key=lambda lines: max(map(len, lines))) for count in counts]

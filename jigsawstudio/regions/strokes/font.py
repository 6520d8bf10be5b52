"""Setting a line in single strokes. Accented letters are built from their Unicode decomposition, and pairs are kerned
by the white space between their profiles."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import translate_chains
from jigsawstudio.geometry.arrays import Floats
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.readers.pen import Pen
from jigsawstudio.regions.strokes import glyphs
from jigsawstudio.regions.strokes.glyphs import CAP_HEIGHT, X_HEIGHT

# In the units of the glyphs.
_GAP, _SPACE, _ACCENT_GAP = 2.3, 3.4, 1.3
_BANDS = np.arange(-3, 12)
"""The heights at which a letter's profile is taken."""
_BODY = (_BANDS >= 0) & (_BANDS <= X_HEIGHT)
_DEEPEST_BAY = 3.5
"""White space that is further inside a letter no longer looks like part of the gap beside it."""
_BY_NARROWEST, _BY_AVERAGE = 0.3, 0.25
"""The shares of a pair's least and mean white space by which it is closed up."""

_HANDLE = 0.56
"""Of a quarter ellipse's axes; a hair more than a true ellipse has, which makes bowls look rounder."""
_VARIATION_SELECTORS = dict.fromkeys((0xFE0E, 0xFE0F))
"""Phones add these to a heart, to ask for it in colour."""
_ACCENTS = glyphs.ACCENTS_ABOVE | glyphs.ACCENTS_BELOW | glyphs.ACCENTS_BESIDE


@dataclass(frozen=True, eq=False)
class _Letter:
    """`strokes` start at x = 0. `left_bays` and `right_bays` are how far the ink stays from each side, in each band."""

    strokes: Chains
    width: float
    left_bays: Floats
    right_bays: Floats


def has_strokes(line: str) -> bool:
    """Whether the font has every letter of the line."""
    return all(letter.isspace() or _decompose(letter) for letter in _spell(line))


def set_strokes(line: str) -> Chains:
    """A line for which `has_strokes` holds, with capitals 1 tall, y down, and its baseline starting at (0, 0)."""
    placed, x, previous = [NO_CHAINS], 0.0, None
    for character in _spell(line):
        if character.isspace():
            x, previous = x + _SPACE, None
            continue
        letter = _draw_letter(character)
        if previous and (character.isalpha() or character in ".,"):
            white = previous.right_bays + letter.left_bays
            x -= _BY_NARROWEST * white.min() + _BY_AVERAGE * min(white[_BODY].mean(), _DEEPEST_BAY)
        placed.append(translate_chains(letter.strokes, (x, 0)))
        x, previous = x + letter.width + _GAP, letter if character.isalpha() else None
    strokes = Chains.concatenate(placed)
    return Chains(strokes.curves * (1, -1) / CAP_HEIGHT, strokes.starts)


def _spell(line: str) -> str:
    return unicodedata.normalize("NFC", line.translate(_VARIATION_SELECTORS))


def _decompose(character: str) -> str:
    """The character as a glyph and then its accents; empty if the font lacks one of them."""
    if character in glyphs.GLYPHS:
        return character
    parts = unicodedata.normalize("NFD", character)
    return parts if parts[0] in glyphs.GLYPHS and all(accent in _ACCENTS for accent in parts[1:]) else ""


@cache
def _draw_letter(character: str) -> _Letter:
    base, *accents = list(_decompose(character))
    if any(accent in glyphs.ACCENTS_ABOVE for accent in accents):
        base = glyphs.DOTLESS.get(base, base)
    strokes = _read_strokes(glyphs.GLYPHS[base])
    left, _, right, top = bezier.bounds(strokes.curves)
    middle = {"L": left + 1, "ȷ": right}.get(base, (left + right) / 2)
    for accent in accents:
        mark = _read_strokes(_ACCENTS[accent])
        if accent in glyphs.ACCENTS_ABOVE:
            mark = translate_chains(mark, (middle, top + _ACCENT_GAP))
            top = bezier.bounds(mark.curves)[3]
        elif accent in glyphs.ACCENTS_BELOW:
            mark = translate_chains(mark, ((left + right) / 2, 0))
        else:
            near = (right, top - 1) if accent == glyphs.HORN else (right, 0)
            points = strokes.flatten(0.02).resample(0.2).points
            anchor = points[bezier.norms(points - near).argmin()]
            mark = translate_chains(mark, anchor - mark.curves[0, 0])
        strokes = Chains.concatenate([strokes, mark])
    return _measure_letter(strokes)


def _measure_letter(strokes: Chains) -> _Letter:
    x, y = strokes.flatten(0.02).resample(0.2, least=4).points.T
    in_band = np.abs(y - _BANDS[:, None]) <= 1
    left_bays = np.where(in_band, x - x.min(), np.inf).min(axis=1).clip(max=_DEEPEST_BAY)
    right_bays = np.where(in_band, x.max() - x, np.inf).min(axis=1).clip(max=_DEEPEST_BAY)
    return _Letter(translate_chains(strokes, (-x.min(), 0)), float(np.ptp(x)), left_bays, right_bays)


def _read_strokes(notation: str) -> Chains:
    pen = Pen()
    for stroke in notation.split("|"):
        words = iter(stroke.split())
        pen.move_to(_read_point(next(words)))
        for word in words:
            if word == "c":
                pen.cubic_to(*(_read_point(next(words)) for _ in range(3)))
            elif word in ("h", "v"):
                start, end = pen.here, _read_point(next(words))
                corner = complex(end.real, start.imag) if word == "h" else complex(start.real, end.imag)
                pen.cubic_to(start + _HANDLE * (corner - start), end + _HANDLE * (corner - end), end)
            else:
                pen.line_to(_read_point(word))
    return pen.chains()


def _read_point(word: str) -> complex:
    return complex(*map(float, word.split(",")))

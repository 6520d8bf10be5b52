"""Numbers, lengths and sizes as people type and read them."""

import math
import re
import unicodedata
from fractions import Fraction

from jigsawstudio.model.errors import InputError

INCH = 25.4
_MM_PER = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "ft": 12 * INCH, "'": 12 * INCH} | dict.fromkeys(
    ("in", "in.", "inch", "inches", '"', "”", "\N{PRIME}\N{PRIME}"), INCH
)
_UNIT = re.compile(r"(.*?)\s*(" + "|".join(map(re.escape, _MM_PER)) + ")?", re.DOTALL)
_FRACTION = re.compile(r"(?:(\d{1,9})[ -]+)?(\d{1,9}/0*[1-9]\d{0,8})")
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '_.]\d{3})+")


def _clean(text: str) -> str:
    spaced = re.sub("(?=[¼-¾⅐-⅞])", " ", text)
    return unicodedata.normalize("NFKC", spaced).replace("\N{FRACTION SLASH}", "/").replace("−", "-").strip().lower()


def parse_number(text: str) -> float:
    """Read `2.5`, `2,5`, `1/8` or `1 1/2`. `1,200` could be either of two numbers, and is refused."""
    clean = _clean(text)
    if fraction := _FRACTION.fullmatch(clean):
        return float(int(fraction[1] or 0) + Fraction(fraction[2]))
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", clean):
        raise InputError(f"{text!r} is ambiguous: write {clean.replace(',', '')} or {clean.replace(',', '.')}")
    try:
        number = float(clean.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{text!r} is not a number")
    return number


def parse_count(text: str) -> int:
    """Read a whole number, with or without a mark between the thousands."""
    clean = _clean(text)
    digits = re.sub(r"\D", "", clean) if _GROUPED.fullmatch(clean) else clean
    if not re.fullmatch(r"[-+]?\d{1,30}", digits):
        raise InputError(f"{text!r} is not a whole number")
    return int(digits)


def _split_unit(text: str) -> tuple[str, str | None]:
    match = _UNIT.fullmatch(_clean(text))
    assert match
    return match[1], match[2]


def parse_length(text: str, unit: str = "mm") -> float:
    """A length in mm. `unit` applies when the text names none."""
    number, named = _split_unit(text)
    return round(parse_number(number or text) * _MM_PER[named or unit], 9)


def parse_speed(text: str) -> float:
    """A speed in mm/s from `5`, `5 mm/s`, `300mm/min` or `12 in/min`."""
    match = re.fullmatch(r"(.*?)\s*/\s*(s|sec|m|min)", _clean(text))
    if not match:
        return parse_number(text)
    return round(parse_length(match[1]) / (60 if match[2].startswith("m") else 1), 9)


def _split_sides(text: str) -> list[str]:
    return re.split(r"\s*(?:[x×*]|by)\s*", _clean(text))


def parse_size(text: str, unit: str = "mm") -> tuple[float, float] | float:
    """Width and height in mm from `300x200` or `12x8in`, or one length from `300`."""
    sides = _split_sides(text)
    if len(sides) > 2 or not all(sides):
        raise InputError(f"{text!r} is not a size: write it like 300x200, 12x8in or 300")
    shared = _split_unit(sides[-1])[1] or _split_unit(sides[0])[1] or unit
    lengths = [parse_length(side, shared) for side in sides]
    return lengths[0] if len(lengths) == 1 else (lengths[0], lengths[1])


def parse_grid(text: str) -> tuple[int, int]:
    """Columns and rows from `15x10`."""
    sides = _split_sides(text)
    if len(sides) != 2:
        raise InputError(f"{text!r} is not columns by rows: write it like 15x10")
    return parse_count(sides[0]), parse_count(sides[1])


def number_of(count: int, noun: str) -> str:
    """As in "1 piece" and "1,000 pieces"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"

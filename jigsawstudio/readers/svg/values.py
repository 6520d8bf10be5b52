"""CSS values, from tinycss2's tokens. Each parser raises NotUnderstood rather than guess."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import tinycss2
from tinycss2 import color4

from jigsawstudio.readers.shapes import BLEND, Colour, format_colour

Tokens: TypeAlias = Sequence[Any]
"""Component values, without white space and comments."""

CURRENT_COLOUR, CONTEXT_FILL, CONTEXT_STROKE = "currentcolor", "context-fill", "context-stroke"
INCHES_PER_UNIT = {"mm": 1 / 25.4, "cm": 1 / 2.54, "m": 1 / 0.0254, "in": 1.0, "pt": 1 / 72, "pc": 1 / 6}
_EMS_PER_UNIT = {"em": 1.0, "ex": 0.5}
_DEGREES_PER_UNIT = {"": 1.0, "deg": 1.0, "rad": 180 / math.pi, "grad": 0.9, "turn": 360.0}
_ORIGIN_PERCENTS = {"left": 0, "top": 0, "center": 50, "right": 100, "bottom": 100}
_RGB_SPACES = ("srgb", "display-p3", "a98-rgb", "rec2020")
"""Colours are only compared with each other, so the wider gamuts can be taken as sRGB."""


class NotUnderstood(Exception):
    """The value is invalid, or is of a kind that is not read."""


class Length(NamedTuple):
    number: float
    unit: str = ""

    def to_pixels(self, whole: float, font_size: float, dpi: float) -> float:
        """`whole` is what a percentage is of."""
        if self.unit == "%":
            return self.number * whole / 100
        if self.unit in _EMS_PER_UNIT:
            return self.number * _EMS_PER_UNIT[self.unit] * font_size
        return self.number * INCHES_PER_UNIT[self.unit] * dpi if self.unit in INCHES_PER_UNIT else self.number


class Paint(NamedTuple):
    """A colour, a keyword that stands for one, or None. If `server` is the id of a gradient or pattern, that wins."""

    colour: Colour | None
    alpha: float = 1.0
    server: str | None = None


def tokenize(text: str) -> Tokens:
    # SVG, unlike CSS, allows a space between a transform's name and its bracket.
    return drop_spaces(tinycss2.parse_component_value_list(re.sub(r"(?<=[A-Za-z])\s+\(", "(", text)))


def drop_spaces(tokens: Tokens) -> Tokens:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def parse_keyword(tokens: Tokens) -> str:
    if len(tokens) != 1 or tokens[0].type != "ident":
        raise NotUnderstood
    return tokens[0].lower_value


def is_keyword(tokens: Tokens, *keywords: str) -> bool:
    return len(tokens) == 1 and tokens[0].type == "ident" and tokens[0].lower_value in keywords


def parse_is_set(tokens: Tokens) -> bool:
    """For an effect that is never applied, of which it matters only whether there is one."""
    is_zero = all(getattr(token, "value", None) in (0, ",") for token in tokens)
    return not is_zero and not is_keyword(tokens, "none", "normal")


def parse_length(tokens: Tokens) -> Length:
    length = _parse_quantity(tokens)
    if length.unit not in ("", "px", "%", *INCHES_PER_UNIT, *_EMS_PER_UNIT):
        raise NotUnderstood
    return length


def parse_font_size(tokens: Tokens) -> Length:
    """Text is not read, so a size in words is not worth a note."""
    return Length(1, "em") if len(tokens) == 1 and tokens[0].type == "ident" else parse_length(tokens)


def parse_opacity(tokens: Tokens) -> float:
    number, unit = _parse_quantity(tokens)
    if unit not in ("", "%"):
        raise NotUnderstood
    return min(max(number / 100 if unit else number, 0.0), 1.0)


def _parse_quantity(tokens: Tokens) -> Length:
    if len(tokens) != 1 or tokens[0].type not in ("number", "percentage", "dimension"):
        raise NotUnderstood
    token = tokens[0]
    return Length(token.value, "%" if token.type == "percentage" else getattr(token, "lower_unit", ""))


def parse_reference(tokens: Tokens) -> str | None:
    """The address in `url(...)`, or None for `none`."""
    if is_keyword(tokens, "none"):
        return None
    if len(tokens) == 1 and tokens[0].type == "url":
        return tokens[0].value
    if len(tokens) == 1 and _is_function(tokens[0], "url"):
        return "".join(token.value for token in tokens[0].arguments if token.type == "string").strip()
    raise NotUnderstood


def parse_paint(tokens: Tokens) -> Paint:
    """A colour in a space that is not converted, such as Lab, is BLEND."""
    if is_keyword(tokens, "none"):
        return Paint(None)
    if is_keyword(tokens, CURRENT_COLOUR, CONTEXT_FILL, CONTEXT_STROKE):
        return Paint(tokens[0].lower_value)
    if tokens and (tokens[0].type == "url" or _is_function(tokens[0], "url")):
        fallback = parse_paint(tokens[1:]) if tokens[1:] else Paint(None)
        return fallback._replace(server=parse_reference(tokens[:1]))
    # Print programs put a CMYK or profiled colour after the sRGB one.
    if not tokens or not all(_is_function(token, "icc-color", "device-cmyk") for token in tokens[1:]):
        raise NotUnderstood
    colour = color4.parse_color(tokens[0])
    if colour is None:
        raise NotUnderstood
    if colour.space in ("hsl", "hwb"):
        colour = colour.to("srgb")
    if colour.space not in _RGB_SPACES:
        return Paint(BLEND, colour.alpha)
    return Paint(format_colour(*(255 * (channel or 0) for channel in colour.coordinates)), colour.alpha)


def _is_function(token: Any, *names: str) -> bool:
    return token.type == "function" and token.lower_name in names


def parse_origin(tokens: Tokens) -> tuple[Length, Length]:
    """The x and y of a `transform-origin`."""
    words = [token.lower_value if token.type == "ident" else "" for token in tokens[:2]]
    lengths = [
        Length(_ORIGIN_PERCENTS[word], "%") if word in _ORIGIN_PERCENTS else parse_length([token])
        for word, token in zip(words, tokens, strict=False)
    ]
    if not lengths:
        raise NotUnderstood
    first, second = [*lengths, Length(50, "%")][:2]
    is_y_first = words[0] in ("top", "bottom") or words[1:] in (["left"], ["right"])
    return (second, first) if is_y_first else (first, second)


def parse_transform(tokens: Tokens) -> np.ndarray:
    """The 3 × 3 matrix of a list of transforms, as an attribute or as CSS writes it."""
    matrix = np.eye(3)
    if is_keyword(tokens, "none"):
        return matrix
    for token in tokens:
        if token.type == "function":
            arguments = [_parse_quantity([part]) for part in drop_spaces(token.arguments) if part != ","]
            matrix = matrix @ _make_matrix(token.lower_name, arguments)
        elif token != ",":
            raise NotUnderstood
    return matrix


def translation(x: float, y: float) -> np.ndarray:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def _make_matrix(name: str, arguments: list[Length]) -> np.ndarray:
    is_angular = name.startswith(("rotate", "skew"))
    units = _DEGREES_PER_UNIT if is_angular else {"": 1.0, "px": 1.0}
    if any(unit not in units for _, unit in arguments):
        raise NotUnderstood
    match name, [number * units[unit] for number, unit in arguments]:
        case "matrix", [a, b, c, d, e, f]:
            return np.array([[a, c, e], [b, d, f], [0, 0, 1]], float)
        case "translate", [x, y]:
            return translation(x, y)
        case "translate" | "translatex", [x]:
            return translation(x, 0)
        case "translatey", [y]:
            return translation(0, y)
        case "scale", [x, y]:
            return np.diag([x, y, 1.0])
        case "scale", [factor]:
            return np.diag([factor, factor, 1.0])
        case "scalex", [x]:
            return np.diag([x, 1.0, 1.0])
        case "scaley", [y]:
            return np.diag([1.0, y, 1.0])
        case "rotate", [degrees]:
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        case "rotate", [_, x, y]:
            return translation(x, y) @ _make_matrix("rotate", arguments[:1]) @ translation(-x, -y)
        case "skewx", [degrees]:
            return np.array([[1, math.tan(math.radians(degrees)), 0], [0, 1, 0], [0, 0, 1]])
        case "skewy", [_]:
            return _make_matrix("skewx", arguments).T
    raise NotUnderstood

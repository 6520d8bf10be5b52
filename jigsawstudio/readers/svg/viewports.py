"""Lengths in attributes, and the view boxes that percentages refer to."""

import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.svg import values
from jigsawstudio.readers.svg.paths import NUMBER
from jigsawstudio.readers.svg.values import Length, NotUnderstood

Size = tuple[float, float]
Rectangle = tuple[float, float, float, float]
"""Left, top, width and height."""

_HORIZONTAL = ("x", "x1", "x2", "cx", "rx", "width")
_VERTICAL = ("y", "y1", "y2", "cy", "ry", "height")


@dataclass(frozen=True)
class Ruler:
    """Turns lengths into user units. `view` is the size of the nearest viewport."""

    view: Size
    font_size: float
    dpi: float
    omissions: set[Omission]

    def measure(self, element: Element, name: str, default: float = 0.0) -> float:
        """The length in an attribute, or `default` if it is missing or not understood."""
        text = element.get(name, "").strip()
        if NUMBER.fullmatch(text):
            return float(text)
        if text in ("", "auto"):
            return default
        try:
            return self.to_pixels(values.parse_length(values.tokenize(text)), name)
        except NotUnderstood:
            self.omissions.add(Omission.STYLE_VALUE)
            return default

    def measure_pair(self, element: Element, across: str, down: str) -> tuple[float, float]:
        return self.measure(element, across), self.measure(element, down)

    def to_pixels(self, length: Length, name: str) -> float:
        """`name` is that of the attribute, which tells what a percentage is of."""
        width, height = self.view
        whole = width if name in _HORIZONTAL else height if name in _VERTICAL else math.hypot(width, height) / 2**0.5
        return length.to_pixels(whole, self.font_size, self.dpi)


def view_box_of(element: Element) -> Rectangle | None:
    match [float(number) for number in NUMBER.findall(element.get("viewBox", ""))]:
        case [left, top, width, height] if width > 0 and height > 0:
            return left, top, width, height
    return None


def fit_view_box(element: Element, viewport: Rectangle) -> np.ndarray:
    """The matrix that shows the element's view box in `viewport`, by its `preserveAspectRatio`."""
    view_box = view_box_of(element)
    if not view_box:
        return values.translation(*viewport[:2])
    box_corner, box_size = np.reshape(view_box, (2, 2))
    port_corner, port_size = np.reshape(viewport, (2, 2))
    scale = port_size / box_size
    aspect = element.get("preserveAspectRatio", "").lower()
    if "none" not in aspect:
        scale[:] = scale.max() if "slice" in aspect else scale.min()
    alignment = [0 if f"{axis}min" in aspect else 1 if f"{axis}max" in aspect else 0.5 for axis in "xy"]
    shift = port_corner + (port_size - box_size * scale) * alignment - box_corner * scale
    return values.translation(*shift) @ np.diag([*scale, 1])

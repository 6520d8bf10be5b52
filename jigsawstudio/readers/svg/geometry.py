"""The lines of SVG's path and basic shapes, in the element's own user units."""

from xml.etree.ElementTree import Element

import numpy as np

from jigsawstudio.geometry import primitives
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.svg.paths import parse_path
from jigsawstudio.readers.svg.tree import tag_of
from jigsawstudio.readers.svg.viewports import Rectangle, Ruler

SHAPE_TAGS = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_UNIT_CIRCLE = primitives.ellipse(2, 2) - 1


def read_geometry(element: Element, ruler: Ruler, most_curves: int) -> Chains:
    """The chains of an element with one of SHAPE_TAGS. There are none if it has no size."""
    tag = tag_of(element)
    if tag == "rect":
        box = (*ruler.measure_pair(element, "x", "y"), *ruler.measure_pair(element, "width", "height"))
        return draw_rectangle(box, *_read_radii(element, ruler))
    if tag in ("circle", "ellipse"):
        radii = (ruler.measure(element, "r"),) * 2 if tag == "circle" else _read_radii(element, ruler)
        centre = ruler.measure_pair(element, "cx", "cy")
        return Chains.of([_UNIT_CIRCLE * radii + centre]) if min(radii) > 0 else NO_CHAINS
    if tag == "line":
        ends = (*ruler.measure_pair(element, "x1", "y1"), *ruler.measure_pair(element, "x2", "y2"))
        data = "M{} {}L{} {}".format(*ends)
    elif tag == "path":
        data = element.get("d", "").replace("none", "")
    else:
        points = element.get("points", "").strip()
        data = points and f"M{points}{'Z' if tag == 'polygon' else ''}"
    return parse_path(data, most_curves, lambda: ruler.omissions.add(Omission.DAMAGED_PATH))


def draw_rectangle(box: Rectangle, rx: float = 0, ry: float = 0) -> Chains:
    """A rectangle whose corners are quarters of an ellipse."""
    left, top, width, height = box
    if min(width, height) <= 0:
        return NO_CHAINS
    rx, ry = min(rx, width / 2), min(ry, height / 2)
    radius, squash = (rx, ry / rx) if rx and ry else (0, 1)
    return Chains.of([primitives.rectangle(width, height / squash, radius) * (1, squash) + np.array((left, top))])


def _read_radii(element: Element, ruler: Ruler) -> tuple[float, float]:
    """A radius that is missing or negative is the same as the other."""
    rx, ry = ruler.measure(element, "rx", -1), ruler.measure(element, "ry", -1)
    return max(ry if rx < 0 else rx, 0), max(rx if ry < 0 else ry, 0)

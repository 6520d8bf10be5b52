"""The visible shapes of an SVG file. References reach only into the file itself."""

import re
from dataclasses import dataclass, replace
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
import svgelements

from jigsawstudio.geometry import primitives
from jigsawstudio.geometry.affine import transform_chains, translate_chains
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.units import INCH
from jigsawstudio.readers.budget import Budget
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import BLEND, Clip, DrawnShape, FileContents
from jigsawstudio.readers.svg.paths import NUMBER, parse_path
from jigsawstudio.readers.svg.styles import Style, StyleSheet, is_zero, paint, tag_of

_INCHES = {"mm": 1 / INCH, "cm": 10 / INCH, "m": 1000 / INCH, "in": 1.0, "pt": 1 / 72, "pc": 1 / 6}
_LENGTH = re.compile(rf"\s*({NUMBER.pattern})\s*(\S*)\s*")
_CHUNK = re.compile(rb"(?s).{1,500000}[^>]*>?")
"""The parser holds up the window while it works, so it gets whole tags by the half megabyte."""
_SHAPES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_GROUPS = ("g", "a", "switch", "svg")
_LINELESS = {"text": Omission.TEXT, "flowRoot": Omission.TEXT, "image": Omission.IMAGE}
_HREF = "{http://www.w3.org/1999/xlink}href"
_INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"


def read_contents(data: bytes, budget: Budget) -> FileContents:
    budget.foresee_elements(data.count(b"<") // 2)
    try:
        root = ElementTree.fromstringlist(_CHUNK.findall(data.lstrip(b" \t\r\n")))
    except ElementTree.ParseError as error:
        raise InputError(f"it is cut short or is not SVG ({error}): save it again") from None
    except (ValueError, LookupError):
        raise InputError("its text encoding is not read: save it as UTF-8") from None
    if tag_of(root) != "svg":
        raise InputError("it is not SVG: save it as plain SVG or DXF")
    dpi, editor, certain = _editor(root, data)
    reader = _Reader(root, dpi, budget)
    box = _view_box(root)
    width, height = reader.page_size(box)
    page = _viewport(root, (0, 0, width, height)) if width and height else np.eye(3)
    pixels = float(page[0, 0])
    start = _Context(np.diag([1 / pixels, 1 / pixels, 1]) @ page, (box[2], box[3]) if box else (width, height), {})
    figures = reader.figures(root, start)
    sketch = FileContents(figures, omissions=frozenset(reader.skipped))
    if width and height:
        sketch = replace(sketch, page=(0, 0, width / pixels, height / pixels))
    unit = pixels * INCH / dpi
    if any(root.get(side, "").strip().lower().endswith(tuple(_INCHES)) for side in ("width", "height")):
        return replace(sketch, unit=unit, size_reason="as the file states")
    if editor:
        reason = f"at {dpi} dpi, since the file {'is' if certain else 'seems to be'} from {editor}"
        return replace(sketch, unit=unit, size_reason=reason, likely_sides=(20, np.inf))
    if root.get("width", "").strip().endswith("px"):
        return replace(
            sketch, unit=unit, size_reason="at 96 dpi, since its page is in pixels", likely_sides=(50, np.inf)
        )
    return sketch


def _editor(root: Element, data: bytes) -> tuple[int, str, bool]:
    """The pixels to the inch of the program that wrote the file, its name, and whether that is certain."""
    if version := re.match(r"(\d+)\.(\d+)", root.get(f"{_INKSCAPE}version", "")):
        return 96 if (int(version[1]), int(version[2])) >= (0, 92) else 90, f"Inkscape {version[0]}", True
    if _INKSCAPE[1:-1].encode() in data:
        return 90, "an old Inkscape", False
    if b"Generator: Adobe Illustrator" in data:
        return 72, "Illustrator", True
    if b" data-name=" in data or b".cls-1" in data:
        return 72, "Illustrator", False
    return 96, "", False


def _view_box(element: Element) -> list[float] | None:
    box = [float(number) for number in NUMBER.findall(element.get("viewBox", ""))]
    return box if len(box) == 4 and min(box[2:]) > 0 else None


def _viewport(element: Element, port: tuple[float, float, float, float]) -> np.ndarray:
    """The matrix that shows the element's view box in `port`: left, top, width and height."""
    box = np.array(_view_box(element) or (0, 0, *port[2:]))
    scale = port[2:] / box[2:] if _view_box(element) else np.ones(2)
    aspect = element.get("preserveAspectRatio", "").lower()
    if "none" not in aspect:
        scale[:] = scale.max() if "slice" in aspect else scale.min()
    share = [0 if f"{axis}min" in aspect else 1 if f"{axis}max" in aspect else 0.5 for axis in "xy"]
    x, y = port[:2] + (port[2:] - box[2:] * scale) * share - box[:2] * scale
    return np.array([[scale[0], 0, x], [0, scale[1], y], [0, 0, 1]])


def _matrix(transform: str) -> np.ndarray:
    m = svgelements.Matrix(transform)
    return np.array([[m.a, m.c, m.e], [m.b, m.d, m.f], [0, 0, 1]], float)


@dataclass(frozen=True)
class _Context:
    """What an element takes from those around it."""

    matrix: np.ndarray
    view: tuple[float, float]
    style: Style
    layers: tuple[str, ...] = ()
    clips: tuple[Clip, ...] = ()
    depth: int = 0
    clipping: bool = False


class _Reader:
    def __init__(self, root: Element, dpi: int, budget: Budget) -> None:
        self.root, self.dpi, self.budget = root, dpi, budget
        self.sheet = StyleSheet(root)
        self.by_id = {element.get("id"): element for element in reversed(list(root.iter()))}
        self.skipped: set[Omission] = set()

    def page_size(self, box: list[float] | None) -> tuple[float, float]:
        """In pixels. A side that is missing follows from the view box, or is 0."""
        width, height = (max(self.length(self.root, side, 0), 0) for side in ("width", "height"))
        if not box or (width and height):
            return width, height
        scale = width / box[2] or height / box[3] or 1
        return box[2] * scale, box[3] * scale

    def length(self, element: Element, name: str, whole: float, default: float = 0) -> float:
        match = _LENGTH.fullmatch(element.get(name, "").lower())
        if not match:
            return default
        number, unit = float(match[1]), match[2]
        return number * (whole / 100 if unit == "%" else _INCHES[unit] * self.dpi if unit in _INCHES else 1)

    def figures(self, element: Element, outer: _Context, user: Element | None = None) -> list[DrawnShape]:
        """`user` is the `use` element that calls for this one."""
        self.budget.count_elements(1, outer.depth)
        tag = tag_of(element)
        if tag not in (*_SHAPES, *_GROUPS, *_LINELESS, "use") and not (tag == "symbol" and user is not None):
            return []
        style = self.sheet.style_of(element, outer.style)
        if style.get("display") == "none" or is_zero(style.get("opacity")):
            return []
        if tag in _LINELESS:
            self.skipped.add(_LINELESS[tag])
            return []
        context = self._entered(element, style, outer)
        if tag in _SHAPES:
            return self._painted(element, context)
        if tag == "use":
            return self._used(element, context)
        if tag in ("svg", "symbol") and element is not self.root:
            context = self._inside_viewport(element, user, context)
        children = [self.figures(child, context) for child in element]
        return next(filter(None, children), []) if tag == "switch" else [f for figures in children for f in figures]

    def _entered(self, element: Element, style: Style, outer: _Context) -> _Context:
        matrix = outer.matrix @ _matrix(style["transform"]) if "transform" in style else outer.matrix
        names = filter(None, map(element.get, (f"{_INKSCAPE}label", "data-name", "id")))
        layers = outer.layers if element is self.root else (*outer.layers, *names)
        context = _Context(matrix, outer.view, style, layers, outer.clips, outer.depth + 1, outer.clipping)
        if style.get("mask", "none") != "none":
            self.skipped.add(Omission.SOFT_MASK)
        clip = self._target(style.get("clip-path", "").removeprefix("url(").strip("'\" )"))
        if clip is None or clip.get("clipPathUnits") == "objectBoundingBox":
            return context
        inside = self._entered(clip, self.sheet.style_of(clip, {}), replace(context, clips=(), clipping=True))
        window = tuple(figure for child in clip for figure in self.figures(child, inside))
        return replace(context, clips=(*context.clips, Clip(window)))

    def _target(self, reference: str) -> Element | None:
        return self.by_id.get(reference[1:]) if reference.startswith("#") else None

    def _used(self, element: Element, context: _Context) -> list[DrawnShape]:
        reference = (element.get("href") or element.get(_HREF, "")).strip()
        target = self._target(reference)
        if target is None:
            self.skipped.add(Omission.LINK)
            return []
        x, y = self._pair(element, "x", "y", context)
        return self.figures(
            target, replace(context, matrix=context.matrix @ [[1, 0, x], [0, 1, y], [0, 0, 1]]), element
        )

    def _inside_viewport(self, element: Element, user: Element | None, context: _Context) -> _Context:
        size = list(context.view)
        for source in (element,) if user is None else (element, user):
            size = [self.length(source, *side) for side in zip(("width", "height"), context.view, size, strict=True)]
        port = (*self._pair(element, "x", "y", context), size[0], size[1])
        box = _view_box(element) or port
        return replace(context, matrix=context.matrix @ _viewport(element, port), view=(box[2], box[3]))

    def _pair(self, element: Element, across: str, down: str, context: _Context) -> tuple[float, float]:
        return self.length(element, across, context.view[0]), self.length(element, down, context.view[1])

    def _painted(self, element: Element, context: _Context) -> list[DrawnShape]:
        style = context.style
        fill = None if tag_of(element) == "line" else paint(style, "fill")
        stroke = paint(style, "stroke")
        if style.get("visibility") in ("hidden", "collapse") or not (fill or stroke or context.clipping):
            return []
        chains = self._lines(element, context)
        if not len(chains):
            return []
        self.budget.count_curves(
            len(chains.curves) + sum(len(part.chains.curves) for clip in context.clips for part in clip.shapes)
        )
        even_odd = style.get("clip-rule" if context.clipping else "fill-rule") == "evenodd"
        if fill == BLEND and self.root.find(".//{*}pattern") is not None:
            self.skipped.add(Omission.PATTERN)
        return [
            DrawnShape(transform_chains(chains, context.matrix), context.layers, fill, stroke, even_odd, context.clips)
        ]

    def _lines(self, element: Element, context: _Context) -> Chains:
        tag = tag_of(element)
        if tag == "path":
            return parse_path(
                element.get("d", "").replace("none", ""),
                self.budget.most_curves,
                lambda: self.skipped.add(Omission.DAMAGED_PATH),
            )
        if tag in ("polyline", "polygon"):
            points = element.get("points", "").strip()
            return parse_path(f"M{points}{'Z' * (tag == 'polygon')}", self.budget.most_curves) if points else NO_CHAINS
        if tag == "line":
            ends = (*self._pair(element, "x1", "y1", context), *self._pair(element, "x2", "y2", context))
            return parse_path("M{} {}L{} {}".format(*ends))
        rx, ry = self._pair(element, "rx", "ry", context)
        if tag == "circle":
            rx = ry = self.length(element, "r", float(np.hypot(*context.view)) / 2**0.5)
        rx, ry = rx or ry, ry or rx
        if tag != "rect":
            corner = np.subtract(self._pair(element, "cx", "cy", context), (rx, ry))
            return (
                translate_chains(Chains.of([primitives.ellipse(2 * rx, 2 * ry)]), corner)
                if min(rx, ry) > 0
                else NO_CHAINS
            )
        width, height = self._pair(element, "width", "height", context)
        if min(width, height) <= 0:
            return NO_CHAINS
        rx, ry = min(max(rx, 0), width / 2), min(max(ry, 0), height / 2)
        squash = ry / rx if rx and ry else 1
        loop = primitives.rectangle(width, height / squash, rx) * (1, squash)
        return Chains.of([loop + self._pair(element, "x", "y", context)])

"""An SVG file's shapes, its page, and the physical size of its units."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from jigsawstudio.model.units import INCH
from jigsawstudio.readers.budget import Budget
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import FileContents
from jigsawstudio.readers.svg.elements import ElementReader
from jigsawstudio.readers.svg.paths import NUMBER
from jigsawstudio.readers.svg.styles import INITIAL_STYLE
from jigsawstudio.readers.svg.tree import INKSCAPE, Tree, unpack
from jigsawstudio.readers.svg.values import INCHES_PER_UNIT
from jigsawstudio.readers.svg.viewports import Ruler, Size, fit_view_box, view_box_of

_CSS_DPI = 96
# Icons are sized in pixels too, and were never meant to be a few mm across. So a size in pixels counts only if the
# drawing comes out at least this long (mm). The less the file says, the more is asked.
_SHORTEST_FROM_EDITOR = 20.0
_SHORTEST_IN_PIXELS = 50.0
_SHORTEST_IN_BARE_NUMBERS = 100.0


class _Editor(NamedTuple):
    """The program that wrote a file, and its pixels to the inch."""

    name: str
    dpi: int
    certain: bool


def read_contents(data: bytes, budget: Budget) -> FileContents:
    """The shapes that a plain or compressed SVG paints, in the units of its view box."""
    data = unpack(data, budget.most_bytes)
    tree = Tree(data, budget)
    root, editor = tree.root, _find_editor(tree.root, data)
    dpi = editor.dpi if editor else _CSS_DPI
    omissions = {Omission.STYLE_SHEET} if b"<?xml-stylesheet" in data else set()

    width, height = _page_size(root, Ruler((0, 0), INITIAL_STYLE["font-size"].number, dpi, omissions))
    has_page = width > 0 and height > 0
    to_pixels = fit_view_box(root, (0, 0, width, height)) if has_page else np.eye(3)
    pixels_per_unit = float(to_pixels[0, 0])
    to_units = np.diag([1 / pixels_per_unit, 1 / pixels_per_unit, 1]) @ to_pixels
    view = (view_box_of(root) or (0, 0, width, height))[2:]
    shapes = ElementReader(tree, dpi, budget, omissions).read_shapes(to_units, view)

    page = (0, 0, width / pixels_per_unit, height / pixels_per_unit) if has_page else None
    reason, shortest = _explain_size(root, editor)
    unit = pixels_per_unit * INCH / dpi if reason else None
    return FileContents(shapes, unit, reason, (shortest, np.inf), page, frozenset(omissions))


def _page_size(root: Element, ruler: Ruler) -> Size:
    """In pixels. A side that is missing follows from the view box, or is 0."""
    width, height = (max(side, 0) for side in ruler.measure_pair(root, "width", "height"))
    view_box = view_box_of(root)
    if not view_box or (width and height):
        return width, height
    box_width, box_height = view_box[2:]
    scale = width / box_width or height / box_height or 1
    return box_width * scale, box_height * scale


def _explain_size(root: Element, editor: _Editor | None) -> tuple[str, float]:
    """Why the file's pixels have a physical size, if they do, and the shortest drawing for which that holds."""
    sides = (root.get(side, "").strip().lower() for side in ("width", "height"))
    units = {side[number.end() :].strip() for side in sides if (number := NUMBER.match(side))}
    if units & INCHES_PER_UNIT.keys():
        return "as the file states", 0.0
    if editor:
        origin = f"{'is' if editor.certain else 'seems to be'} from {editor.name}"
        return f"at {editor.dpi} dpi, since the file {origin}", _SHORTEST_FROM_EDITOR
    if units & {"px", ""}:
        shortest = _SHORTEST_IN_PIXELS if "px" in units else _SHORTEST_IN_BARE_NUMBERS
        return f"at {_CSS_DPI} dpi, since its page is in pixels", shortest
    return "", 0.0


def _find_editor(root: Element, data: bytes) -> _Editor | None:
    if version := re.match(r"(\d+)\.(\d+)", root.get(f"{INKSCAPE}version", "")):
        dpi = _CSS_DPI if (int(version[1]), int(version[2])) >= (0, 92) else 90
        return _Editor(f"Inkscape {version[0]}", dpi, certain=True)
    if INKSCAPE.strip("{}").encode() in data:
        return _Editor("an old Inkscape", 90, certain=False)
    if b"Generator: Adobe Illustrator" in data:
        return _Editor("Illustrator", 72, certain=True)
    if b" data-name=" in data or b".cls-1" in data:
        return _Editor("Illustrator", 72, certain=False)
    if root.get("zoomAndPan") == "magnify" and root.get("width"):
        return _Editor("Canva", _CSS_DPI, certain=False)
    return None

"""An SVG, DXF or PDF file as shapes of a known size."""

import struct
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import PurePath

import numpy as np

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.asset import MEGABYTE, Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.readers.backdrops import is_background, remove_backgrounds, replace_bitmaps
from jigsawstudio.readers.budget import MOST_CURVES, Budget
from jigsawstudio.readers.omissions import Omission
from jigsawstudio.readers.shapes import (
    WHITE,
    Colour,
    DrawnShape,
    FileContents,
    chains_of,
    clip_shapes_of,
    corner_and_size,
    scale_shapes,
)

_READERS = {
    ".svg": "jigsawstudio.readers.svg.document",
    ".svgz": "jigsawstudio.readers.svg.document",
    ".dxf": "jigsawstudio.readers.dxf.document",
    ".pdf": "jigsawstudio.readers.pdf.document",
    ".ai": "jigsawstudio.readers.pdf.document",
}
"""The module for each format. It has `read_contents(data, budget)`, and is imported only when it is needed."""
SUFFIXES = tuple(_READERS)
MOST_MEGABYTES = 256
USUAL_SIDE = 300.0
"""The longer side in mm of a puzzle whose size nothing decides."""

_SIDES_MEANT_AS_MM = (100, 1500)
"""A drawing with no unit that is this many units long is likely to have been drawn in mm."""
_LARGEST_COORDINATE = 1e12
_WIDE_STROKE = 0.01
"""Of the drawing's longer side. A narrower stroke is meant as a line, and nobody need hear that it is read as one."""
# The file libraries meet damaged values with whichever of these comes first.
_DAMAGE = (ValueError, LookupError, ArithmeticError, TypeError, AttributeError, AssertionError, StopIteration)


@dataclass(frozen=True, eq=False)
class Drawing:
    """The visible shapes, bottom first, in mm with y down and the top left of the cuts at (0, 0).

    `unit` is the mm in one of the file's units, and `size_reason` says why; it is `guessed` if nothing in the file
    tells. `paper` is the colour of the page, and `page` its box. A drawing that is not `painted`, a DXF, has no order
    of painting, and a fill in it says no more than its boundary does.
    """

    name: str
    shapes: tuple[DrawnShape, ...]
    unit: float = 1.0
    size_reason: str = ""
    guessed: bool = False
    paper: Colour = WHITE
    page: Box | None = None
    omissions: frozenset[Omission] = frozenset()
    painted: bool = True
    origin: tuple[float, float] = (0.0, 0.0)
    """Where the origin of the file's own coordinates now lies."""

    def having(self, role: str) -> list[DrawnShape]:
        """The shapes of one role: "cut", "engrave", "mark", "picture" or "guide"."""
        return [shape for shape in self.shapes if shape.role == role]

    @property
    def cuts(self) -> Chains:
        return chains_of(self.having("cut"))

    @property
    def engravings(self) -> Chains:
        return chains_of(self.having("engrave"))

    @property
    def notes(self) -> tuple[Note, ...]:
        """One for each kind of thing that was left out."""
        omissions = (omission for omission in Omission if omission in self.omissions)
        return tuple(Note(f"In {self.name}, {omission.value}", code=omission.code) for omission in omissions)


def read_drawing(
    asset: Asset, megabytes: int = MOST_MEGABYTES, most_curves: int = MOST_CURVES, engraved: bool = False
) -> Drawing:
    """Every visible shape of the file, less a rectangle that only colours the page.

    There is at least one shape to cut. A file that is damaged or past a limit raises an InputError that names it.
    In a drawing that is `engraved` as a whole, the shapes of an engraving layer count as cuts like the rest.
    """
    try:
        with np.errstate(all="ignore"):
            contents = _read_contents(asset, Budget(most_curves, megabytes * MEGABYTE))
            if engraved:
                shapes = [replace(shape, layers=()) if shape.role == "engrave" else shape for shape in contents.shapes]
                contents = replace(contents, shapes=shapes)
            return _make_drawing(asset.name, contents)
    except InputError as error:
        raise InputError(f"cannot use {asset.name}: {error}") from None


def scale_drawing(drawing: Drawing, factor: float, reason: str) -> Drawing:
    """The drawing `factor` times as large. `reason` ends the sentence that states its size, such as "as asked"."""
    return replace(_place(drawing, factor, np.zeros(2)), size_reason=reason, guessed=False)


def guess_unit(longer_side: float) -> tuple[float, str]:
    """The mm in one unit of a drawing that has no physical size, and the reason."""
    shortest, longest = _SIDES_MEANT_AS_MM
    if shortest <= round(longer_side, 6) <= longest:
        return 1.0, "at 1 mm to the unit, since the file states no size"
    return USUAL_SIDE / longer_side, f"made {USUAL_SIDE:g} mm long, since the file states no size"


def _read_contents(asset: Asset, budget: Budget) -> FileContents:
    suffix = PurePath(asset.name).suffix.lower()
    if suffix not in _READERS:
        raise InputError(f"it is not an {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]} file")
    if len(asset.data) > budget.most_bytes:
        raise InputError(f"it is larger than the limit of {budget.most_bytes // MEGABYTE} MB: simplify it")
    if not asset.data or asset.data.isspace():
        raise InputError("the file is empty")
    reader = import_module(_READERS[suffix])
    try:
        return reader.read_contents(asset.data, budget)
    except InputError:
        raise
    except (*_DAMAGE, struct.error, RecursionError):
        raise InputError("it holds a damaged value: save it again") from None


def _make_drawing(name: str, contents: FileContents) -> Drawing:
    """The file's shapes in mm from their top left corner, without backgrounds. An unlikely unit is guessed anew."""
    coordinates = chains_of([*contents.shapes, *clip_shapes_of(contents.shapes)]).curves
    if not (np.abs(coordinates) < _LARGEST_COORDINATE).all() or not 1e-9 < (contents.unit or 1) < 1e9:
        raise InputError("it holds a number that is out of range: save it again")
    contents, paper = remove_backgrounds(replace_bitmaps(contents))
    shapes = tuple(contents.shapes)
    drawing = Drawing(name, shapes, 1.0, "", False, paper, contents.page, contents.omissions, contents.painted)
    _refuse_if_empty(drawing)
    corner, size = corner_and_size(drawing.cuts)
    if size.max() < 1e-9 * (1 + np.abs(corner).max()):
        raise InputError("its lines have no length")

    if any(shape.stroke_width > _WIDE_STROKE * size.max() for shape in drawing.having("cut")):
        drawing = replace(drawing, omissions=drawing.omissions | {Omission.WIDE_STROKE})

    unit, reason = contents.unit, contents.size_reason
    shortest, longest = contents.likely_sides or (0, np.inf)
    guessed = unit is None or not shortest <= unit * size.max() <= longest
    if unit is None or guessed:
        unit, reason = guess_unit(float(size.max()))
    return replace(_place(drawing, unit, -corner * unit), size_reason=reason, guessed=guessed)


def _place(drawing: Drawing, scale: float, shift: np.ndarray) -> Drawing:
    page = drawing.page and tuple((np.reshape(drawing.page, (2, 2)) * scale + shift).ravel().tolist())
    x, y = (np.multiply(drawing.origin, scale) + shift).tolist()
    shapes = scale_shapes(drawing.shapes, scale, shift)
    return replace(drawing, shapes=shapes, unit=drawing.unit * scale, page=page, origin=(x, y))


def _refuse_if_empty(drawing: Drawing) -> None:
    cuts = drawing.having("cut")
    only_background = len(cuts) == 1 and is_background(cuts[0], drawing.page)
    unread_art = drawing.omissions & {Omission.TEXT, Omission.IMAGE, Omission.LINK, Omission.FOREIGN_OBJECT}
    if cuts and not (only_background and unread_art):
        return
    for omission in Omission:
        if omission in drawing.omissions:
            raise InputError(omission.value)
    if not drawing.shapes:
        raise InputError("it has no visible lines to cut")
    role = drawing.shapes[0].role
    raise InputError(f"it has no lines to cut: rename the layer, group or shape whose name starts with {role!r}")

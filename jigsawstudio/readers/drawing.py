"""An SVG or DXF file as lines of a known size."""

import struct
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.bezier import Box
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.asset import MEGABYTE, Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.readers.figures import MOST_CURVES, WHITE, Budget, Figure, Sketch, chains_of, corner_and_size

SUFFIXES = (".svg", ".dxf")
MOST_MEGABYTES = 256
USUAL_SIDE = 300.0

_FIXES = {
    "text": "live text is not read: convert it to paths (Inkscape: Object to Path; Illustrator: Create Outlines)",
    "image": "a bitmap is not read: trace it (Inkscape: Path > Trace Bitmap; Illustrator: Image Trace)",
    "hatch": "a hatch is not read: draw its boundary as lines",
    "paper": "what is drawn in paper space is not read: move it to model space",
    "link": "a link to something outside the file is not followed: unlink the clone or paste the shape in",
    "mask": "a mask is not applied: cut the shape with a path operation instead",
}
# The file libraries meet damaged values with whichever of these comes first.
_DAMAGE = (ValueError, LookupError, ArithmeticError, TypeError, AttributeError, AssertionError, StopIteration)


@dataclass(frozen=True, eq=False)
class Drawing:
    """The visible figures, bottom first, in mm with y down and the top left of the cuts at (0, 0).

    `unit` is the mm in one of the file's units, and `size_reason` says why; it is `guessed` if nothing in the file
    tells. `paper` is the colour of the page, and `page` its box.
    """

    name: str
    figures: tuple[Figure, ...]
    unit: float = 1.0
    size_reason: str = ""
    guessed: bool = False
    paper: str = WHITE
    page: Box | None = None
    notes: tuple[Note, ...] = ()

    def having(self, role: str) -> list[Figure]:
        """The figures of one role: "cut", "engrave", "mark", "picture" or "guide"."""
        return [figure for figure in self.figures if figure.role == role]

    @property
    def cuts(self) -> Chains:
        return chains_of(self.having("cut"))

    @property
    def engravings(self) -> Chains:
        return chains_of(self.having("engrave"))


def read_drawing(asset: Asset, megabytes: int = MOST_MEGABYTES, most_curves: int = MOST_CURVES) -> Drawing:
    """Every visible line of the file, less a rectangle that only colours the page."""
    try:
        with np.errstate(all="ignore"):
            return _sized(asset.name, _sketch(asset, megabytes, Budget(most_curves)))
    except InputError as error:
        raise InputError(f"cannot use {asset.name}: {error}") from None


def guess_unit(longer_side: float) -> tuple[float, str]:
    """The mm in one unit of a drawing that has no physical size, and the reason."""
    if 100 <= round(longer_side, 6) <= 1500:
        return 1.0, "at 1 mm to the unit, since the file states no size"
    return USUAL_SIDE / longer_side, f"made {USUAL_SIDE:g} mm long, since the file states no size"


def _sketch(asset: Asset, megabytes: int, budget: Budget) -> Sketch:
    suffix = PurePath(asset.name).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError("it is not an .svg or .dxf file")
    if len(asset.data) > megabytes * MEGABYTE:
        raise InputError(f"it is larger than the limit of {megabytes} MB: simplify it")
    if not asset.data or asset.data.isspace():
        raise InputError("the file is empty")
    if suffix == ".svg":
        from jigsawstudio.readers.svg.elements import read_svg as read
    else:
        from jigsawstudio.readers.dxf.entities import read_dxf as read
    try:
        return read(asset.data, budget)
    except InputError:
        raise
    except (*_DAMAGE, struct.error, RecursionError):
        raise InputError("it holds a damaged value: save it again") from None


def _sized(name: str, sketch: Sketch) -> Drawing:
    figures, paper = sketch.figures, WHITE
    everything = chains_of([*figures, *(part for figure in figures for clip in figure.clips for part in clip)])
    if not (np.abs(everything.curves) < 1e12).all() or not 1e-9 < (sketch.unit or 1) < 1e9:
        raise InputError("it holds a number that is out of range: save it again")
    cuts = [figure for figure in figures if figure.role == "cut"]
    while len(cuts) > 1 and sketch.page and _is_background(cuts[0], sketch.page):
        background = cuts.pop(0)
        figures, paper = [figure for figure in figures if figure is not background], background.fill or paper
    fixes = [fix for kind, fix in _FIXES.items() if kind in sketch.skipped]
    if not cuts or (fixes and len(cuts) == 1 and sketch.page and _is_background(cuts[0], sketch.page)):
        raise InputError(fixes[0] if fixes else _why_no_cuts(figures))
    corner, size = corner_and_size(chains_of(cuts))
    if size.max() < 1e-9 * (1 + np.abs(corner).max()):
        raise InputError("its lines have no length")

    unit, reason = sketch.unit, sketch.reason
    # An icon was never drawn to be a few mm across, whichever editor wrote it.
    guessed = unit is None or (not sketch.stated and unit * size.max() < 20)
    if unit is None or guessed:
        unit, reason = guess_unit(float(size.max()))
    page = sketch.page and tuple(((np.reshape(sketch.page, (2, 2)) - corner) * unit).ravel().tolist())
    placed = tuple(figure.moved(unit, -corner * unit) for figure in figures)
    drawing = Drawing(name, placed, unit, reason, guessed, paper, page)
    return replace(drawing, notes=tuple(Note(f"In {name}, {fix}") for fix in fixes))


def _why_no_cuts(figures: list[Figure]) -> str:
    if not figures:
        return "it has no visible lines to cut"
    return f"it has no lines to cut: rename the layer, group or shape whose name starts with {figures[0].role!r}"


def _is_background(figure: Figure, page: Box) -> bool:
    if not figure.fill or figure.stroked or len(figure.chains) > 1:
        return False
    box, slack = np.array(bezier.bounds(figure.chains.curves)), 0.01 * max(page[2:])
    curves = figure.chains.curves - figure.chains.curves[0, 0]
    square = abs(bezier.swept_areas(curves).sum()) > 0.995 * np.prod(box[2:] - box[:2])
    return bool(square and ((box - page) * (-1, -1, 1, 1) > -slack).all())

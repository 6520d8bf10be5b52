"""What lines a print up with its cut: the marks on both, and a bracket that holds the sheet's corner."""

from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.cam.job import OUTLINE, Layer, Sheet
from jigsawstudio.cam.transforms import mirror_matrix
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.design import Design

MARK_RADIUS = 2.5
_CLEAR = 1.0
"""mm kept free on each side of a mark."""
_JIG_WIDTH = 12.0
_JIG_ARM = 100.0
_JIG_RELIEF = 2.0


@dataclass(frozen=True)
class Margins:
    """The room around the pieces on a page: `marks` for bleed and marks, and outside that `jig` for the bracket."""

    marks: float = 0.0
    jig: float = 0.0

    @staticmethod
    def of(design: Design) -> "Margins":
        machine = design.machine
        marked = machine.jig or machine.marks == "on" or (machine.marks == "auto" and design.picture is not None)
        bleed = design.picture.bleed if design.picture else 0
        return Margins(marked * (bleed + 2 * (MARK_RADIUS + _CLEAR)), machine.jig * _JIG_WIDTH)

    @property
    def total(self) -> float:
        return self.marks + self.jig


def marks_for(width: float, height: float, margins: Margins, mirrored: bool) -> Chains:
    """As printed. There are three, so that a sheet laid the wrong way round does not match."""
    if not margins.marks:
        return NO_CHAINS
    inset = margins.jig + _CLEAR + MARK_RADIUS
    marks = [_mark() + centre for centre in np.array([(inset, inset), (width - inset, inset), (inset, height - inset)])]
    if not margins.jig:
        return Chains.of(marks)
    # The bracket is at the machine's top left, whichever side of the sheet is up.
    edge = margins.jig
    trim = Chains.of([bezier.polyline([(edge, height - edge), (edge, edge), (width - edge, edge)])])
    return Chains.joined([Chains.of(marks), transform_chains(trim, mirror_matrix(width)) if mirrored else trim])


def _mark() -> np.ndarray:
    """A cross and two quarter circles in one closed stroke: one object, whose box is centred on the crossing."""
    first = bezier.arc((0, 0), MARK_RADIUS, 0, np.pi / 2)
    second = bezier.reverse(-first)
    return np.concatenate(
        [bezier.lines(second[-1, 3], first[0, 0]), first, bezier.lines(first[-1, 3], second[0, 0]), second]
    )


def jig_for(sheet: Sheet, margins: Margins, kerf: float) -> Sheet:
    """An L on the same page as `sheet`. Once it is cut, its inner edges stand exactly on the trim lines."""
    edge = margins.jig + kerf / 2  # the beam takes that half back
    right, bottom = min(_JIG_ARM, sheet.width), min(_JIG_ARM, sheet.height)
    # A round relief lets a sharp corner seat fully.
    taken = shapely.box(edge, edge, right, bottom) | shapely.Point(edge, edge).buffer(_JIG_RELIEF)
    bracket = bezier.polyline(shapely.get_coordinates(shapely.box(0, 0, right, bottom) - taken))
    layers = (Layer(OUTLINE, Chains.of([bracket])),)
    return Sheet(sheet.width, sheet.height, layers)

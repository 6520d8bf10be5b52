"""What lines a print up with its cut: the marks on both, and a bracket that holds the sheet's corner."""

from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.cam.beds import is_paper_size
from jigsawstudio.cam.job import Sheet
from jigsawstudio.cam.operations import Kind, Operation, Role
from jigsawstudio.cam.transforms import mirror_matrix
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import Note
from jigsawstudio.model.machine import Machine
from jigsawstudio.storage.beds import Size

MARK_RADIUS = 2.5
_MARK_CLEARANCE = 1.0
"""mm kept free on each side of a mark."""
_UNPRINTABLE = 6.35
"""mm; desktop printers leave up to a quarter of an inch blank along the paper's edges."""
_WASTE_BORDER = 5.0
_JIG_WIDTH = 12.0
_JIG_ARM = 100.0
_JIG_RELIEF = 2.0
"""The radius of the notch that lets a sharp corner seat fully in the bracket."""


@dataclass(frozen=True)
class Margins:
    """The room around the pieces on a page, in mm.

    `marks` is for the bleed and the marks. Outside that, `edge` is for the jig or what a printer cannot reach.
    """

    marks: float = 0.0
    edge: float = 0.0

    @staticmethod
    def of(design: Design, bed: Size | None, is_flipped: bool = False) -> "Margins":
        """A board that `is_flipped` is as wide as the page, so the cut must stay off the page's edge."""
        machine, picture = design.machine, design.picture
        marked = machine.jig or machine.marks == "on" or (machine.marks == "auto" and picture is not None)
        bleed = picture.bleed if picture else 0.0
        marks = bleed + 2 * (MARK_RADIUS + _MARK_CLEARANCE) if marked else 0.0
        if machine.jig:
            return Margins(marks, _JIG_WIDTH)
        printed = marked or picture is not None
        if printed and bed and is_paper_size(bed):
            return Margins(marks, _UNPRINTABLE)
        return Margins(marks, _WASTE_BORDER if is_flipped and not marks else 0.0)

    @property
    def total(self) -> float:
        return self.marks + self.edge


def draw_marks(width: float, height: float, margins: Margins) -> Chains:
    """The marks as printed: top left, top right, bottom left. A sheet laid the wrong way round does not match three."""
    if not margins.marks:
        return NO_CHAINS
    inset = margins.edge + _MARK_CLEARANCE + MARK_RADIUS
    centres = np.array([(inset, inset), (width - inset, inset), (inset, height - inset)])
    return Chains.of([_draw_mark() + centre for centre in centres])


def _draw_mark() -> Curves:
    """A cross and two quarter circles in one closed path: one object, whose box is centred on the crossing."""
    first = bezier.arc((0, 0), MARK_RADIUS, 0, np.pi / 2)
    second = bezier.reverse(-first)
    return np.concatenate(
        [bezier.lines(second[-1, 3], first[0, 0]), first, bezier.lines(first[-1, 3], second[0, 0]), second]
    )


def draw_trim_lines(width: float, height: float, margins: Margins, face_down: bool, both_sides: bool) -> Chains:
    """As printed, the board's edges that will touch the jig, which is at the machine's top left.

    A board that is worked on `both_sides` is turned over left for right, so both its top corners go in the jig.
    """
    left, top, right, bottom = margins.edge, margins.edge, width - margins.edge, height - margins.edge
    corners = [(left, bottom), (left, top), (right, top)]
    if both_sides:
        corners.append((right, bottom))
    lines = Chains.of([bezier.polyline(corners)])
    return transform_chains(lines, mirror_matrix(width)) if face_down else lines


def note_flip(sheet: Sheet, margins: Margins, machine: Machine) -> Note:
    """How to work a board on both sides. It is flipped about its middle, so the sides meet only at one width."""
    width = sheet.width - 2 * margins.edge if machine.jig else sheet.width
    place = "the jig" if machine.jig else "the page's top left corner (a corner jig makes that easy)"
    text = (
        f"Engrave the {'front' if machine.mirror else 'back'} first, on a board exactly {width:.1f} mm wide that lies "
        f"in {place}; then turn it over left for right, put it in the same corner, and cut"
    )
    return Note(text, code="flip", measure=width)


def draw_jig(sheet: Sheet, margins: Margins, kerf: float) -> Sheet:
    """An L on the same page as `sheet`. Once it is cut, its inner edges stand exactly on the trim lines."""
    inner = margins.edge + kerf / 2  # the beam takes that half back
    right, bottom = min(_JIG_ARM, sheet.width), min(_JIG_ARM, sheet.height)
    opening = shapely.box(inner, inner, right, bottom) | shapely.Point(inner, inner).buffer(_JIG_RELIEF)
    bracket = bezier.polyline(shapely.get_coordinates(shapely.box(0, 0, right, bottom) - opening))
    return Sheet(sheet.width, sheet.height, (Operation(Kind.CUT, Role.OUTLINE, Chains.of([bracket])),))

"""A test coupon: pairs of a tab and its socket at stepped offsets, to find the fit on scrap."""

import numpy as np
import shapely
from shapely import affinity

from jigsawstudio.cam.beams import apply_beams
from jigsawstudio.cam.digits import draw_digits
from jigsawstudio.cam.job import MachineJob, Part, PartKind, Sheet
from jigsawstudio.cam.offset import fit_outlines, offset_polygons
from jigsawstudio.cam.operations import COARSE, Kind, Operation, Role
from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.arrays import Geometries
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.machine import Machine, change_machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import check_ranges

_PAIRS = 5
_LASER_STEP = 0.04
_ROUTER_STEP = 0.05
"""mm between one pair's value and the next; about the least difference in fit that can be felt."""
_LEAST_NECK = 4.0
"""mm; a smaller coupon has no room for its labels."""
_GAP = 2.0

# A pair's measures, in necks.
_WIDTH, _HEIGHT = 5.0, 7.2
_LABEL_HEIGHTS = (1.5, 6.1)


def coupon_layout(material: Material, machine: Machine) -> MachineJob:
    """Both halves of a pair carry its value: the kerf that it is offset for or, with a router bit, its clearance."""
    check_ranges(material)
    check_ranges(machine)
    machine = change_machine(machine)
    if machine.tool:
        values = _ROUTER_STEP * np.arange(_PAIRS)
    else:
        values = max(round(material.kerf, 2) - _LASER_STEP * (_PAIRS // 2), 0) + _LASER_STEP * np.arange(_PAIRS)
    neck = max(_LEAST_NECK, 1.5 * material.min_neck, 2 * machine.tool)
    halves = _draw_halves(neck)
    gap = _GAP + max(machine.tool, 2 * values.max())
    apart = shapely.bounds(halves[0])[3] - shapely.bounds(halves[1])[1] + gap
    shapes, labels = [], []
    for step, value in enumerate(values.tolist()):
        left = gap + step * (_WIDTH * neck + gap)
        for half, top, label_height in zip(halves, (gap, gap + apart), _LABEL_HEIGHTS, strict=True):
            grown = half.buffer(-value / 2 if machine.tool else value / 2, join_style="mitre")
            shapes.append(affinity.translate(grown, left, top))
            centre = (left + _WIDTH / 2 * neck, top + label_height * neck)
            labels.append(scale_chains(draw_digits(f"{value:.2f}"), neck, centre))
    width, height = (shapely.total_bounds(shapes)[2:] + gap).tolist()
    scores = Operation(Kind.SCORE, Role.NUMBERS, Chains.concatenate(labels), COARSE)
    cuts = Operation(Kind.CUT, Role.SEAMS, fit_outlines(np.array(shapes))[0])
    sheet = Sheet(width, height, (scores, cuts), spaced=True)
    return apply_beams(MachineJob((Part(PartKind.PUZZLE, (sheet,)),), material), machine)


def _draw_halves(neck: float) -> Geometries:
    """A block parted by a seam with one round tab. No curve is tighter than 0.3 necks, so a bit can follow it."""
    block = shapely.box(0, 0, _WIDTH * neck, _HEIGHT * neck)
    head = shapely.Point(2.5 * neck, 4.2 * neck).buffer(0.8 * neck, quad_segs=24)
    stem = shapely.box(2 * neck, 0, 3 * neck, 4 * neck)
    upper_half = shapely.box(-neck, -neck, (_WIDTH + 1) * neck, 3 * neck)
    fillet = 0.35 * neck
    tab = offset_polygons(offset_polygons(upper_half | stem | head, fillet), -fillet)
    return np.array([block & tab, block - tab])

"""The frame around the chosen whimsy, and what dragging each part of it does."""

import math
from enum import Enum

import numpy as np
from msgspec.structs import replace

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.annotation import Annotation, Mark, MarkShape, StyledPath, cased_line
from jigsawstudio.gui.canvas.paths import path_of, pen
from jigsawstudio.gui.canvas.tool import Pointer
from jigsawstudio.gui.widgets.theme import colors, tinted
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.motifs import engravings_of, motif_of, pose_of, wall_of

_SMALLEST = 5.0
_STALK = 24
_SNAP = 15


class WhimsyHandle(Enum):
    """The values name the undo steps."""

    MOVE = "Move whimsy"
    SCALE = "Resize whimsy"
    TURN = "Turn whimsy"


def knobs_of(whimsy: Whimsy, mm_per_pixel: float) -> np.ndarray:
    """The four corners, which scale, and last the knob above, which turns."""
    left, top, right, bottom = motif_of(whimsy).polygon.bounds
    above = top - _STALK * mm_per_pixel / (whimsy.size or 1)
    points, pose = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (0, above)]), pose_of(whimsy)
    return points @ pose[:2, :2].T + pose[:2, 2]


def knob_under(whimsy: Whimsy, pointer: Pointer, mm_per_pixel: float) -> WhimsyHandle | None:
    distances = bezier.norms(knobs_of(whimsy, mm_per_pixel) - pointer.point)
    if distances.min() > pointer.reach:
        return None
    return WhimsyHandle.TURN if distances.argmin() == 4 else WhimsyHandle.SCALE


def drag_whimsy(whimsy: Whimsy, handle: WhimsyHandle, start: Pointer, now: Pointer) -> Whimsy:
    """With Shift, a move keeps to one axis and a turn to steps of 15°."""
    centre = np.array(whimsy.centre)
    if handle is WhimsyHandle.MOVE:
        shift = now.point - start.point
        if now.shift:
            shift[np.abs(shift).argmin()] = 0
        return shift_whimsy(whimsy, *shift)
    change = complex(*(now.point - centre)) / complex(*(start.point - centre))
    if handle is WhimsyHandle.SCALE:
        return scale_whimsy(whimsy, abs(change))
    angle, step = whimsy.angle + math.degrees(math.atan2(change.imag, change.real)), _SNAP if now.shift else 1
    return turn_whimsy(whimsy, round(angle / step) * step)


def shift_whimsy(whimsy: Whimsy, right: float, down: float) -> Whimsy:
    x, y = whimsy.centre or (0, 0)
    return replace(whimsy, centre=(round(float(x + right), 2), round(float(y + down), 2)))


def scale_whimsy(whimsy: Whimsy, factor: float) -> Whimsy:
    return replace(whimsy, size=max(round((whimsy.size or 0) * factor, 1), _SMALLEST))


def turn_whimsy(whimsy: Whimsy, angle: float) -> Whimsy:
    return replace(whimsy, angle=180.0 - (180 - angle) % 360)


def draw_frame(annotation: Annotation, whimsy: Whimsy, mm_per_pixel: float, fits: bool = True) -> None:
    """The whimsy where it is being taken, with its knobs."""
    color, wall = colors().accent if fits else colors().fault, Chains.of([wall_of(whimsy)])
    *corners, turner = knobs_of(whimsy, mm_per_pixel)
    box = Chains.of([bezier.polyline([*corners, corners[0]]), bezier.lines((corners[0] + corners[1]) / 2, turner)])
    strokes = [
        StyledPath(path_of(wall, closed=True), fill=tinted(color, 0.24)),
        StyledPath(path_of(engravings_of(whimsy)), pen(color)),
        *cased_line(box, 1, color),
        *cased_line(wall, 2, color),
    ]
    knobs = [Mark(tuple(corner), MarkShape.SQUARE, 3.5, color) for corner in corners]
    annotation.draw(mm_per_pixel, strokes, [*knobs, Mark(tuple(turner), MarkShape.DOT, 4.5, color)])

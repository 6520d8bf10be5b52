"""The user's keep and remove strokes."""

import cv2
import numpy as np

from jigsawstudio.geometry.arrays import Mask
from jigsawstudio.model.guides import Stroke
from jigsawstudio.pictures.subjects.masks import WORKING_PIXELS, Pixels, grow, parts_touching, settle_by_colour

_REACH_RADII, _LEAST_REACH = 2.0, 0.05 * WORKING_PIXELS
"""How far beyond its edge a stroke may take what has its colours: in its own radii, plus some pixels."""
_COLOUR_STEP = 16
"""Colours count as alike if red, green and blue fall in the same steps of this many levels."""


def paint_stroke(stroke: Stroke, shape: tuple[int, ...], scale: float) -> Mask:
    """What the stroke covers on a mask that has `scale` pixels for each of the picture's."""
    painted = np.zeros(shape[:2], np.uint8)
    points = np.floor(np.array([stroke.points[0], *stroke.points]) * scale).astype(np.int32)
    width = int(np.clip(round(2 * stroke.radius * scale), 1, 4 * WORKING_PIXELS))
    cv2.polylines(painted, [points], isClosed=False, color=(1,), thickness=width)
    return painted > 0


def apply_strokes(pixels: Pixels, subject: Mask, strokes: tuple[Stroke, ...], scale: float) -> tuple[Mask, Mask, Mask]:
    """The corrected subject, what the strokes added to it, and what they took from it.

    A stroke decides what it covers, and spreads a little way to what is joined to it and has its colours.
    """
    kept, removed, painted = np.zeros_like(subject), np.zeros_like(subject), np.zeros_like(subject)
    for stroke in strokes:
        covered, keeps = paint_stroke(stroke, subject.shape, scale), stroke.value > 0
        if not covered.any():
            continue
        near = grow(covered, _REACH_RADII * stroke.radius * scale + _LEAST_REACH) & ~painted
        taken = _spread(pixels, covered, near, side=subject if keeps else ~subject)
        subject = np.where(taken, keeps, subject)
        kept, removed = np.where(taken, keeps, kept), np.where(taken, not keeps, removed)
        painted |= covered
    return subject, kept, removed


def _spread(pixels: Pixels, covered: Mask, near: Mask, side: Mask) -> Mask:
    """The stroke, and what it wins near by for its own `side`."""
    new, unsure = covered & ~side, near & ~side & ~covered
    if not (new.any() and unsure.any()):
        return covered
    steps = 256 // _COLOUR_STEP
    colours = np.ravel_multi_index(tuple(np.moveaxis(pixels // _COLOUR_STEP, -1, 0)), (steps,) * 3)
    rest = ~side & ~near & ~covered
    in_stroke, in_rest = (np.bincount(colours[part], minlength=steps**3) / max(part.sum(), 1) for part in (new, rest))
    guess = side | covered | (unsure & (in_stroke > in_rest)[colours])

    left, top, width, height = cv2.boundingRect(grow(near | covered, _LEAST_REACH).astype(np.uint8))
    crop = np.s_[top : top + height, left : left + width]
    guess[crop] = settle_by_colour(np.ascontiguousarray(pixels[crop]), guess[crop], unsure[crop])
    return covered | parts_touching(guess & ~side, new)

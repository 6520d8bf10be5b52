"""Steps that the ways of finding a subject share. A mask is true on the subject."""

import cv2
import numpy as np
from numpy.typing import NDArray

from jigsawstudio.geometry.arrays import Mask

Pixels = NDArray[np.uint8]
"""Shape (rows, columns, 3): red, green and blue."""

WORKING_PIXELS = 640
"""The longer side of every mask. On a puzzle of 300 mm, a pixel is half a millimetre."""
_GRABCUT_ROUNDS = 2
_LEAST_SAMPLES = 10
_LEAST_PART = 0.2
"""Of the largest part's area. A smaller one is clutter."""


def grow(mask: Mask, distance: float) -> Mask:
    """The mask offset outward by a distance in pixels."""
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE) <= distance


def shrink(mask: Mask, distance: float) -> Mask:
    """The mask offset inward. The picture's own edge does not count as an edge of it."""
    return ~grow(~mask, distance)


def label_parts(mask: Mask) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The number of each pixel's connected part, and the area of each. Number 0 is what lies outside, with area 0."""
    labels = cv2.connectedComponents(mask.astype(np.uint8), connectivity=4)[1].astype(np.int32)
    return labels, np.bincount(labels.ravel(), mask.ravel()).astype(np.int64)


def choose_parts(mask: Mask) -> Mask:
    """The largest connected part, and those of a like size."""
    labels, areas = label_parts(mask)
    return mask & (areas >= _LEAST_PART * areas.max())[labels]


def parts_touching(mask: Mask, seeds: Mask) -> Mask:
    labels, _ = label_parts(mask)
    return mask & np.isin(labels, np.unique(labels[seeds & mask]))


def border_band(shape: tuple[int, ...], width: int) -> Mask:
    """The pixels within `width` of the picture's edge."""
    band = np.ones(shape[:2], bool)
    band[width:-width, width:-width] = False
    return band


def settle_by_colour(pixels: Pixels, guess: Mask, unsure: Mask) -> Mask:
    """The guess with its `unsure` pixels decided by GrabCut (Rother et al., 2004), so its edge follows the colours."""
    if min(guess.sum(), (~guess).sum()) < _LEAST_SAMPLES or not unsure.any():
        return guess
    labels = np.where(
        unsure, np.where(guess, cv2.GC_PR_FGD, cv2.GC_PR_BGD), np.where(guess, cv2.GC_FGD, cv2.GC_BGD)
    ).astype(np.uint8)
    cv2.setRNGSeed(1)  # its k-means would otherwise differ from call to call
    no_model = np.zeros((1, 65))
    cv2.grabCut(pixels, labels, (0, 0, 0, 0), no_model, no_model.copy(), _GRABCUT_ROUNDS, cv2.GC_INIT_WITH_MASK)
    return (labels == cv2.GC_FGD) | (labels == cv2.GC_PR_FGD)

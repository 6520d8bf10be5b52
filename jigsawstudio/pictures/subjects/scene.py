"""The subject of a real scene, from the network's description of the picture.

The squares that the network looks at most are examples of the subject. Those on the border that it ignores, and that
are least like the subject, are examples of the background. Label propagation (Zhou et al., 2004) spreads both to the
squares that show the same things.
"""

import cv2
import numpy as np

from jigsawstudio.geometry.arrays import Mask, Singles
from jigsawstudio.pictures.network.dinov2 import Description
from jigsawstudio.pictures.subjects.masks import Pixels, border_band, grow, settle_by_colour, shrink

_ROUNDS = 3
_UNSURE_SQUARES = 0.8
"""How far to either side of the coarse edge the colours decide."""
_MIDDLE = 0.2
"""Without the network: the share of each side by which the likely subject lies in from the border."""
_BORDER_PIXELS = 4


def find_in_scene(pixels: Pixels, description: Description) -> Mask:
    """What the picture is of, with its edge on the nearest change of colour."""
    height, width = pixels.shape[:2]
    scores = score_squares(description)
    guess = cv2.resize(scores, (width, height), interpolation=cv2.INTER_CUBIC) > 0
    band = _UNSURE_SQUARES * width / scores.shape[1]
    return settle_by_colour(pixels, guess, grow(guess, band) & ~shrink(guess, band))


def find_by_colours(pixels: Pixels) -> Mask:
    """What is coloured more like the middle of the picture than like its border. It often needs strokes."""
    height, width = pixels.shape[:2]
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]  # type: ignore[misc]
    from_middle = np.hypot(x, y)
    unsure = (from_middle > _MIDDLE / 2) & ~border_band(pixels.shape, _BORDER_PIXELS)
    return settle_by_colour(pixels, from_middle < 1 - _MIDDLE, unsure)


def score_squares(description: Description) -> Singles:
    """Above zero for the squares of the subject."""
    shape = description.attention.shape
    features = description.features.reshape(-1, description.features.shape[-1])
    features = features - features.mean(axis=0)
    axis = np.linalg.eigh(features.T @ features)[1][:, -1]
    scores = features @ axis
    attention = np.log(description.attention.ravel())
    scores *= np.sign(scores @ (attention - attention.mean()))
    # The middle between the two groups, by two-means.
    level = 0.0
    for _ in range(10):
        level = (scores[scores > level].mean() + scores[scores <= level].mean()) / 2
    return (scores - level).reshape(shape).astype(np.float32)

"""The subject of a real scene, from the network's description of the picture.

The squares that the network looks at most are examples of the subject; in a picture of people, their heads and chests
are. The squares that are least like those are examples of the background. A linear classifier that is fitted to both
scores every square, and is fitted again to its own surer answers.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from jigsawstudio.geometry.arrays import Mask, Singles
from jigsawstudio.pictures.faces.areas import Landmarks
from jigsawstudio.pictures.network.dinov2 import Description
from jigsawstudio.pictures.subjects.masks import Pixels, border_band, grow, settle_by_colour, shrink

_WATCHED_SHARE, _IGNORED_SHARE = 0.1, 0.3
"""Of all squares: those that are examples of the subject, and those that may be of the background."""
_BORDER_SHARE = 0.75
"""Of the squares along the top and the sides. The rest may show the subject leaving the picture."""
_HEAD = 1.5, 1.5, 1.5
_CHEST, _BODY, _REACH = (0.9, 1.0, 4.5), (4.0, 3.0, np.inf), (7.5, np.inf, np.inf)
"""In spans of a face, to each side, up and down: where a person surely is, may be, and can reach with an arm."""
_RIDGE = 0.02
_SURE = 0.2
"""The least score of a square that serves as an example in the next round."""
_ROUNDS = 3
_UNSURE_SQUARES = 0.8
"""How far to either side of the coarse edge the colours decide."""
_MIDDLE = 0.2
"""Without the network: the share of each side by which the likely subject lies in from the border."""
_BORDER_PIXELS = 4


def find_in_scene(pixels: Pixels, description: Description, faces: Sequence[Landmarks]) -> Mask:
    """What the picture is of, with its edge on the nearest change of colour. `faces` are in these pixels."""
    height, width = pixels.shape[:2]
    rows, columns = description.attention.shape
    centres = (np.arange(columns) + 0.5) * width / columns + 1j * (np.arange(rows)[:, None] + 0.5) * height / rows
    # A median takes out the lone squares of background that the network uses as scratch space.
    attention = cv2.medianBlur(description.attention, 3).ravel()
    # A face that the network pays no heed to is a bystander's, or none at all.
    heeded = [face for face in faces if (_find_watched(attention) & _cover_people(centres, [face], *_HEAD)).any()]
    people = (_cover_people(centres, heeded, *box) for box in (_CHEST, _BODY, _REACH))
    scores = _score_squares(description, attention, *people)
    guess = cv2.resize(scores, (width, height), interpolation=cv2.INTER_CUBIC) > 0
    band = _UNSURE_SQUARES * width / columns
    return settle_by_colour(pixels, guess, grow(guess, band) & ~shrink(guess, band))


def find_by_colours(pixels: Pixels) -> Mask:
    """What is coloured more like the middle of the picture than like its border. It often needs strokes."""
    height, width = pixels.shape[:2]
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    from_middle = np.hypot(x, y)
    unsure = (from_middle > _MIDDLE / 2) & ~border_band(pixels.shape, _BORDER_PIXELS)
    return settle_by_colour(pixels, from_middle < 1 - _MIDDLE, unsure)


def _cover_people(centres: np.ndarray, faces: Sequence[Landmarks], aside: float, up: float, down: float) -> Mask:
    """Which of the points, as complex numbers, lie in a box about a face. One for each square, row after row."""
    covered = np.zeros(centres.size, bool)
    for face in faces:
        offsets = (centres.ravel() - face.centre) / abs(face.across)
        covered |= (abs(offsets.real) < aside) & (offsets.imag > -up) & (offsets.imag < down)
    return covered


def _find_watched(attention: np.ndarray) -> Mask:
    return attention >= np.quantile(attention, 1 - _WATCHED_SHARE)


def _score_squares(
    description: Description, attention: np.ndarray, on_chests: Mask, on_bodies: Mask, in_reach: Mask
) -> Singles:
    """Above zero for the squares of the subject."""
    shape = description.attention.shape
    features = description.features.reshape(-1, description.features.shape[-1])
    is_watched = _find_watched(attention)
    is_subject = on_chests | (is_watched & on_bodies) if on_chests.any() else is_watched
    likeness = (features @ features[is_subject].T).max(axis=1)

    on_border = border_band(shape, 1).ravel()
    on_sides = on_border & (np.arange(len(features)) < len(features) - shape[1])  # a body leaves by the bottom
    is_ignored = (attention < np.quantile(attention, _IGNORED_SHARE)) & ~on_bodies
    is_unlike = is_ignored & (likeness < np.quantile(likeness, _IGNORED_SHARE))
    if on_chests.any():
        is_unlike |= ~in_reach
    is_background = is_unlike | (on_sides & (likeness <= np.quantile(likeness[on_sides], _BORDER_SHARE)))
    for _ in range(_ROUNDS):
        scores = _regress(features, is_subject, is_background & ~is_subject)
        is_subject, is_background = scores > _SURE, (on_border | is_unlike) & (scores < 0)
    return scores.reshape(shape).astype(np.float32)


def _regress(features: Singles, is_subject: Mask, is_background: Mask) -> Singles:
    """Ridge regression towards 1 and -1, with both kinds of example weighing the same in all."""
    weights = is_subject / max(is_subject.sum(), 1) + is_background / max(is_background.sum(), 1)
    centred = features - weights @ features / max(weights.sum(), 1)
    weighted = centred.T * weights
    ridge = _RIDGE * np.eye(features.shape[1])
    return centred @ np.linalg.solve(weighted @ centred + ridge, weighted @ np.where(is_subject, 1.0, -1.0))

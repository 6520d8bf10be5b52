"""Turns and shifts, as 2 × 3 matrices."""

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Chains

QUARTER_TURNS = np.array([[[c, -s, 0], [s, c, 0]] for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1))], float)
UNMOVED = QUARTER_TURNS[0]


def shifted(transforms: np.ndarray, by: ArrayLike) -> np.ndarray:
    result = transforms.copy()
    result[..., 2] += by
    return result


def mirror(width: float) -> np.ndarray:
    """Turns a page over, left for right."""
    return np.array([[-1, 0, width], [0, 1, 0]], float)


def apply(transforms: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Not a matrix product, whose rounding depends on a point's place in the array: equal points must stay equal."""
    x, y = points[..., 0], points[..., 1]
    rows = np.moveaxis(transforms, (-2, -1), (0, 1))
    return np.stack([a * x + b * y + c for a, b, c in rows], axis=-1)


def moved(chains: Chains, transforms: np.ndarray) -> Chains:
    """The chains under one transform, or under one each."""
    if transforms.ndim == 3:
        transforms = transforms[ragged.owners(chains.starts), None]
    return Chains(apply(transforms, chains.curves), chains.starts)

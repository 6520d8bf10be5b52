"""Turns and shifts, as 2 × 3 matrices."""

import numpy as np
from numpy.typing import ArrayLike

QUARTER_TURNS = np.array([[[c, -s, 0], [s, c, 0]] for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1))], float)
UNMOVED = QUARTER_TURNS[0]


def translation_matrices(transforms: np.ndarray, by: ArrayLike) -> np.ndarray:
    result = transforms.copy()
    result[..., 2] += by
    return result


def mirror_matrix(width: float) -> np.ndarray:
    """Turns a page over, left for right."""
    return np.array([[-1, 0, width], [0, 1, 0]], float)

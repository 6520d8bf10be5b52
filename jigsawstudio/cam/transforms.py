"""Turns, shifts and reflections, as 2 × 3 matrices."""

import numpy as np
from numpy.typing import ArrayLike

Transform = np.ndarray
"""Shape (2, 3): the linear part, then the shift."""
Transforms = np.ndarray
"""Shape (n, 2, 3)."""

QUARTER_TURNS: Transforms = np.array([[[c, -s, 0], [s, c, 0]] for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1))], float)
UNMOVED: Transform = QUARTER_TURNS[0]


def translation_matrices(transforms: Transform | Transforms, by: ArrayLike) -> Transform | Transforms:
    """The transforms, each followed by a shift."""
    result = transforms.copy()
    result[..., 2] += by
    return result


def mirror_matrix(width: float) -> Transform:
    """Turns a page over, left for right."""
    return np.array([[-1, 0, width], [0, 1, 0]], float)


def reflection_matrix(normal: np.ndarray, distance: float) -> Transform:
    """Reflects in the line of the points that lie `distance` along the unit vector `normal`."""
    return np.column_stack([np.eye(2) - 2 * np.outer(normal, normal), 2 * distance * normal])

"""Points and chains under a transform: a 2 × 3 matrix, or a 3 × 3 one whose last row is ignored."""

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import (
    Floats,
    Points,
)
from jigsawstudio.geometry.chains import Chains


def apply(transforms: Floats, points: Points) -> Points:
    """The points under transforms that broadcast against them. Equal points stay exactly equal.

    That rules out a matrix product, whose rounding depends on where a point is in the array.
    """
    x, y = points[..., 0], points[..., 1]
    rows = np.moveaxis(transforms, (-2, -1), (0, 1))[:2]
    return np.stack([a * x + b * y + c for a, b, c in rows], axis=-1)


def transform_chains(chains: Chains, transforms: Floats) -> Chains:
    """The chains under one transform, or under one each."""
    if transforms.ndim == 3:
        transforms = transforms[ragged.owners(chains.starts), None]
    return Chains(apply(transforms, chains.curves), chains.starts)


def scale_chains(chains: Chains, scale: float, shift: ArrayLike = 0.0) -> Chains:
    """The chains scaled about the origin, and then shifted."""
    return Chains(chains.curves * scale + np.asarray(shift), chains.starts)


def translate_chains(chains: Chains, shift: ArrayLike) -> Chains:
    return scale_chains(chains, 1, shift)

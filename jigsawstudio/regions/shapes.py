"""The built-in outlines, each a closed chain with positive area."""

import math

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.geometry.primitives import ellipse, round_corners

SHAPES = ("rectangle", "circle", "ellipse", "hexagon", "heart", "star", "text")
STRETCHING = ("rectangle", "ellipse")
"""The shapes that take any width and height. The others keep their proportions."""

# As shares of the star's radius. It is plump, with blunt points, so that the piece in each point has room for a tab.
_STAR_WAIST, _STAR_BLUNTNESS = 0.52, 0.055
_HALF_HEART = np.array(
    [
        [(0, -27), (1.3, -27), (2, -28), (2.8, -29.2)],
        [(2.8, -29.2), (7.6, -36.4), (15, -42), (25, -42)],
        [(25, -42), (39.5, -42), (50, -30.5), (50, -15.5)],
        [(50, -15.5), (50, 11), (24, 27), (2.4, 45.2)],
        [(2.4, 45.2), (1.6, 45.874), (0.9, 46.3), (0, 46.3)],
    ]
)


def draw_shape(name: str) -> Curves:
    """A shape that keeps its proportions, at no particular size or place."""
    if name == "circle":
        return ellipse(1, 1)
    if name == "hexagon":
        return round_corners(_corners_around([1] * 6, 0), 0)
    if name == "heart":
        return np.concatenate([_HALF_HEART, bezier.reverse(_HALF_HEART * (-1, 1))])
    return round_corners(_corners_around([1, _STAR_WAIST] * 5, -math.pi / 2), _STAR_BLUNTNESS)


def _corners_around(radii: list[float], start: float) -> Points:
    angles = start + np.arange(len(radii)) * math.tau / len(radii)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1) * np.array(radii)[:, None]

"""Placing a shape that was drawn round (0, 0)."""

import math

import numpy as np

from jigsawstudio.geometry.arrays import Floats


def make_pose(centre: tuple[float, float], scale: float, degrees: float, mirrored: bool) -> Floats:
    """The 3 × 3 matrix that mirrors left and right, scales, turns clockwise on the screen and moves to `centre`."""
    turn, flip = math.radians(degrees), -1 if mirrored else 1
    cos, sin, (x, y) = scale * math.cos(turn), scale * math.sin(turn), centre
    return np.array([[flip * cos, -sin, x], [flip * sin, cos, y], [0, 0, 1]])

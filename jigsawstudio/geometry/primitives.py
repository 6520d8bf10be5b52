"""Rectangles, ellipses and rounded polygons, each a closed chain with positive area."""

import math

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Points


def rectangle(width: float, height: float, radius: float = 0) -> Curves:
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
    return round_corners(corners, min(radius, width / 2, height / 2))


def ellipse(width: float, height: float) -> Curves:
    # Sixteen arcs stay within 0.001 mm of a true circle of 20 m.
    arcs = np.concatenate([bezier.arc((1, 1), 1, turn * math.tau / 16, math.tau / 16) for turn in range(16)])
    return _close(arcs) * (width / 2, height / 2)


def round_corners(corners: Points, radius: float) -> Curves:
    if not radius:
        return bezier.polyline([*corners, corners[0]])
    arriving = bezier.units(corners - np.roll(corners, 1, axis=0))
    arcs = []
    for corner, before, after in zip(corners, arriving, np.roll(arriving, -1, axis=0), strict=True):
        turn = math.atan2(bezier.cross(before, after), before @ after)
        inward = bezier.to_left(before) * math.copysign(radius, turn)
        centre = corner - before * radius * math.tan(abs(turn) / 2) + inward
        arcs.append(bezier.arc(centre, radius, math.atan2(-inward[1], -inward[0]), turn))
    parts = []
    for arc, following in zip(arcs, [*arcs[1:], arcs[0]], strict=True):
        parts.append(arc)
        if math.dist(arc[-1, 3], following[0, 0]) > 1e-6:
            parts.append(bezier.lines(arc[-1, 3], following[0, 0]))
    return _close(np.concatenate(parts))


def _close(chain: Curves) -> Curves:
    chain[:, 3] = np.roll(chain[:, 0], -1, axis=0)
    return chain

"""The built-in outlines, each a closed chain with positive area."""

import math

import numpy as np

from jigsawstudio.geometry import curves as bezier
from jigsawstudio.geometry.curves import Curves, Points

SHAPES = ("rectangle", "circle", "ellipse", "hexagon", "heart", "star", "text")
STRETCHING = ("rectangle", "ellipse")
"""The shapes that take any width and height. The others keep their proportions."""

_HALF_HEART = np.array(
    [
        [(0, -27), (1.3, -27), (2, -28), (2.8, -29.2)],
        [(2.8, -29.2), (7.6, -36.4), (15, -42), (25, -42)],
        [(25, -42), (39.5, -42), (50, -30.5), (50, -15.5)],
        [(50, -15.5), (50, 11), (24, 27), (2.4, 45.2)],
        [(2.4, 45.2), (1.6, 45.874), (0.9, 46.3), (0, 46.3)],
    ]
)


def rectangle(width: float, height: float, radius: float = 0) -> Curves:
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
    return _rounded(corners, min(radius, width / 2, height / 2))


def ellipse(width: float, height: float) -> Curves:
    # Sixteen arcs stay within 0.001 mm of a true circle of 20 m.
    arcs = np.concatenate([bezier.arc((1, 1), 1, turn * math.tau / 16, math.tau / 16) for turn in range(16)])
    return _closed(arcs) * (width / 2, height / 2)


def proportioned(name: str) -> Curves:
    """A shape that keeps its proportions, at no particular size or place."""
    if name == "circle":
        return ellipse(1, 1)
    if name == "hexagon":
        return _rounded(_around([1] * 6, 0), 0)
    if name == "heart":
        return np.concatenate([_HALF_HEART, bezier.reverse(_HALF_HEART * (-1, 1))])
    # Plump, with blunt points, so that the piece in each point has room for a tab.
    return _rounded(_around([1, 0.52] * 5, -math.pi / 2), 0.055)


def _around(radii: list[float], start: float) -> Points:
    angles = start + np.arange(len(radii)) * math.tau / len(radii)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1) * np.array(radii)[:, None]


def _rounded(corners: Points, radius: float) -> Curves:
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
    return _closed(np.concatenate(parts))


def _closed(chain: Curves) -> Curves:
    chain[:, 3] = np.roll(chain[:, 0], -1, axis=0)
    return chain

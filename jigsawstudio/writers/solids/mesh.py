"""A Solid as a closed mesh of triangles."""

from typing import NamedTuple

import manifold3d
import numpy as np

from jigsawstudio.cam.solids import Solid
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Floats, Indices

DECIMALS = 3
"""Vertices are rounded before faces are made of them, so that writing them folds no triangle over."""


class Mesh(NamedTuple):
    """`vertices` and `triangles` have three columns. Seen from outside, each triangle runs anticlockwise."""

    vertices: Floats
    triangles: Indices


def build_mesh(solid: Solid) -> Mesh:
    """Sides and level faces share their vertices, so every edge has exactly two triangles."""
    vertices, triangles = [], []
    loops_by_height: dict[float, list[Indices]] = {}
    count = 0
    for prism in solid.prisms:
        for ring in prism.rings:
            size = len(ring)
            lower = np.arange(count, count + size)
            upper, following = lower + size, np.append(lower[1:], count)
            count += 2 * size
            corners = np.empty((2, size, 3))
            corners[..., :2], corners[0, :, 2], corners[1, :, 2] = ring, prism.bottom, prism.top
            vertices.append(corners.reshape(-1, 3))
            triangles.append(np.array([lower, following, upper, following, following + size, upper]).T.reshape(-1, 3))
            loops_by_height.setdefault(prism.top, []).append(upper)
            loops_by_height.setdefault(prism.bottom, []).append(lower[::-1])
    points = np.concatenate(vertices).round(DECIMALS)
    triangles += [_close_level(points[:, :2], loops) for loops in loops_by_height.values()]
    return Mesh(points, np.concatenate(triangles))


def _close_level(points: Floats, loops: list[Indices]) -> Indices:
    """The triangles of the faces at one height. Their `loops` enclose a positive area if they face up."""
    rings = [points[loop] for loop in loops]
    area = sum(bezier.cross(ring[:-1] - ring[0], ring[1:] - ring[0]).sum() for ring in rings)
    if area < 0:
        rings = [ring * (1, -1) for ring in rings]  # as seen from below
    return np.concatenate(loops)[manifold3d.triangulate(rings)]

"""Where many short polylines cross the boundary of one large area, with its sides in an R-tree."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Floats, Indices, Points


class Sides:
    """The straight sides of an area's rings."""

    def __init__(self, area: shapely.Geometry) -> None:
        corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(area)), return_index=True)
        first = np.flatnonzero(ring[1:] == ring[:-1])
        self._starts, self._steps = corners[first], corners[first + 1] - corners[first]
        self._tree = shapely.STRtree(shapely.linestrings(np.stack([corners[first], corners[first + 1]], axis=1)))

    def find_crossings(self, lines: Points) -> tuple[Indices, Floats]:
        """For each crossing of `lines`, in shape (n, points, 2): its line, and the share of its steps before it."""
        line, side = self._tree.query(shapely.linestrings(lines))
        points, along_side = lines[line] - self._starts[side, None], self._steps[side, None]
        heights = bezier.cross(along_side, points)
        pair, step = np.nonzero((heights[:, :-1] > 0) != (heights[:, 1:] > 0))
        on_step = heights[pair, step] / (heights[pair, step] - heights[pair, step + 1])
        places = points[pair, step] + on_step[:, None] * (points[pair, step + 1] - points[pair, step])
        along_side = along_side[pair, 0]
        on_side = (places * along_side).sum(axis=1) / (along_side**2).sum(axis=1)
        is_on_side = (on_side >= 0) & (on_side <= 1)
        return line[pair[is_on_side]], (step + on_step)[is_on_side] / (lines.shape[1] - 1)

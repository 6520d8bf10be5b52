"""The straight sides of some polylines in a tree of bounding boxes: which is nearest, and which a line crosses.

It is a packed Hilbert R-tree with two children to a node, stored as a binary heap.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry import hilbert, ragged
from jigsawstudio.geometry.arrays import Boxes, Floats, Indices, Mask, Points
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import kernel

_LEAF = 4
"""So many sides share the smallest boxes."""
_FEW_LINES = 3
"""The sides of so few lines lie together in their own order."""
_MOST_LEVELS = 64
_EMPTY_BOX = (math.inf, math.inf, -math.inf, -math.inf)


class Crossings(NamedTuple):
    """For each crossing: the line, the share of its steps that come before it, and the polyline that it meets."""

    lines: Indices
    shares: Floats
    met: Indices


class Sides:
    """Unlike a prepared shapely geometry, it may be used by several threads at once."""

    def __init__(self, lines: Polylines) -> None:
        heads = lines.heads
        if len(lines) > _FEW_LINES:
            heads = heads[hilbert.sort_roughly(lines.points.take(heads, axis=0))]
        self._sides = np.hstack([lines.points.take(heads, axis=0), lines.points.take(heads + 1, axis=0)])
        self._owners = ragged.owners(lines.starts)[heads]
        leaves = 1 << (len(heads) // _LEAF).bit_length()
        self._boxes = np.empty((2 * leaves, 4))
        _bound_sides(self._sides, self._boxes)

    @staticmethod
    def of_area(area: shapely.Geometry) -> "Sides":
        """Those of all its rings."""
        rings = shapely.get_rings(shapely.get_parts(area))
        return Sides(Polylines(shapely.get_coordinates(rings), ragged.starts_of(shapely.get_num_coordinates(rings))))

    def project(self, points: Points) -> Points:
        """The nearest point of a side to each of the points, which may be in an array of any shape."""
        return self._search(points, math.inf, takes_any=False)[..., :2]

    def are_within(self, points: Points, distances: Floats | float) -> Mask:
        """Which points have a side no farther off than their distance."""
        return self._search(points, distances, takes_any=True)[..., 2] > 0

    def find_crossings(self, lines: Points) -> Crossings:
        """Where `lines`, in shape (n, points, 2), cross the sides."""
        found = _find_crossings(self._sides, self._boxes, np.array(lines, float, order="C"))
        line, side = found[:, :2].astype(np.int64).T
        return Crossings(line, found[:, 2] / (lines.shape[1] - 1), self._owners[side])

    def _search(self, points: Points, reaches: Floats | float, takes_any: bool) -> Floats:
        rows = np.empty((*points.shape[:-1], 3))
        rows[..., :2], rows[..., 2] = points, reaches
        _move_to_nearest(self._sides, self._boxes, rows.reshape(-1, 3), takes_any)
        return rows


@kernel
def _bound_sides(sides: Floats, boxes: Boxes) -> None:
    """Node `n` has the children `2n` and `2n + 1`. The second half of the nodes are the leaves."""
    leaves = len(boxes) // 2
    for node in range(len(boxes) - 1, 0, -1):
        left, top, right, bottom = _EMPTY_BOX
        is_leaf = node >= leaves
        rows, first = (sides, (node - leaves) * _LEAF) if is_leaf else (boxes, 2 * node)
        for row in range(first, min(first + (_LEAF if is_leaf else 2), len(rows))):
            if rows[row, 0] < math.inf:
                left, right = min(left, rows[row, 0], rows[row, 2]), max(right, rows[row, 0], rows[row, 2])
                top, bottom = min(top, rows[row, 1], rows[row, 3]), max(bottom, rows[row, 1], rows[row, 3])
        boxes[node, 0], boxes[node, 1], boxes[node, 2], boxes[node, 3] = left, top, right, bottom


@kernel
def _move_to_nearest(sides: Floats, boxes: Boxes, rows: Floats, takes_any: bool) -> None:
    """Each row of x, y and a reach becomes the nearest point within that reach and 1, or else ends with 0.

    If it `takes_any`, the first point that is found within reach will do.
    """
    leaves, stack = len(boxes) // 2, np.empty(_MOST_LEVELS, np.int64)
    for row in range(len(rows)):
        x, y, least = rows[row, 0], rows[row, 1], rows[row, 2] * rows[row, 2]
        rows[row, 2], stack[0], depth = 0, 1, 1
        while depth and not (takes_any and rows[row, 2]):
            depth -= 1
            node, gap = stack[depth], _square_gap(boxes, stack[depth], x, y)
            while node < leaves and gap <= least:  # down by the nearer child, with the other kept for later
                first, second = _square_gap(boxes, 2 * node, x, y), _square_gap(boxes, 2 * node + 1, x, y)
                node, gap = 2 * node + (second < first), min(first, second)
                stack[depth] = node ^ 1
                depth += max(first, second) <= least
            if gap > least:
                continue
            for side in range((node - leaves) * _LEAF, min((node - leaves + 1) * _LEAF, len(sides))):
                px, py = x - sides[side, 0], y - sides[side, 1]
                dx, dy = sides[side, 2] - sides[side, 0], sides[side, 3] - sides[side, 1]
                foot = min(1.0, max(0.0, (px * dx + py * dy) / (dx * dx + dy * dy + 1e-300)))
                px, py = px - foot * dx, py - foot * dy
                if px * px + py * py <= least:
                    least = px * px + py * py
                    rows[row, 0], rows[row, 1], rows[row, 2] = sides[side, 0] + foot * dx, sides[side, 1] + foot * dy, 1


@kernel
def _square_gap(boxes: Boxes, node: int, x: float, y: float) -> float:
    box = np.uint64(node)
    across, down = max(boxes[box, 0] - x, x - boxes[box, 2], 0.0), max(boxes[box, 1] - y, y - boxes[box, 3], 0.0)
    return across * across + down * down


@kernel
def _find_crossings(sides: Floats, boxes: Boxes, lines: Points) -> Floats:
    """A row for each crossing: the line, the side, and how many of the line's steps come before it."""
    leaves, stack = len(boxes) // 2, np.empty(_MOST_LEVELS, np.int64)
    found, count = np.empty((len(lines) + 1, 3)), 0
    for line in range(len(lines)):
        left, top, right, bottom = _EMPTY_BOX
        for at in range(lines.shape[1]):
            left, right = min(left, lines[line, at, 0]), max(right, lines[line, at, 0])
            top, bottom = min(top, lines[line, at, 1]), max(bottom, lines[line, at, 1])
        stack[0], depth = 1, 1
        while depth:
            depth -= 1
            node = stack[depth]
            if boxes[node, 0] > right or boxes[node, 2] < left or boxes[node, 1] > bottom or boxes[node, 3] < top:
                continue
            if node < leaves:
                stack[depth], stack[depth + 1] = 2 * node + 1, 2 * node
                depth += 2
                continue
            for side in range((node - leaves) * _LEAF, min((node - leaves + 1) * _LEAF, len(sides))):
                x, y, far_x, far_y = sides[side, 0], sides[side, 1], sides[side, 2], sides[side, 3]
                if min(x, far_x) > right or max(x, far_x) < left or min(y, far_y) > bottom or max(y, far_y) < top:
                    continue
                for step in range(lines.shape[1] - 1):
                    share = _cross_step(sides, side, lines, line, step)
                    if share < 0:
                        continue
                    if count == len(found):
                        found = _double_rows(found)
                    found[count, 0], found[count, 1], found[count, 2] = line, side, step + share
                    count += 1
    return found[:count]


@kernel
def _cross_step(sides: Floats, side: int, lines: Points, line: int, step: int) -> float:
    """The share of a line's step at which it crosses a side, or -1."""
    dx, dy = sides[side, 2] - sides[side, 0], sides[side, 3] - sides[side, 1]
    from_x, from_y = lines[line, step, 0] - sides[side, 0], lines[line, step, 1] - sides[side, 1]
    to_x, to_y = lines[line, step + 1, 0] - sides[side, 0], lines[line, step + 1, 1] - sides[side, 1]
    from_height, to_height = dx * from_y - dy * from_x, dx * to_y - dy * to_x
    if (from_height > 0) == (to_height > 0):
        return -1.0
    share = from_height / (from_height - to_height)
    along = (from_x + share * (to_x - from_x)) * dx + (from_y + share * (to_y - from_y)) * dy
    return share if 0 <= along <= dx * dx + dy * dy else -1.0


@kernel
def _double_rows(rows: Floats) -> Floats:
    doubled = np.empty((2 * len(rows), 3))
    for row in range(len(rows)):
        doubled[row, 0], doubled[row, 1], doubled[row, 2] = rows[row, 0], rows[row, 1], rows[row, 2]
    return doubled

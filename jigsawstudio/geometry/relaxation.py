"""Lines as elastic rods that repel each other: one kernel for smoothing, for repair and for growth.

The topology never changes, so a face cannot open or gain a loop. Kernels work in units of the point spacing.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import in_parallel, kernel

FREE, FIXED = -1, -2
WALL_SPACING = 0.5
"""Of the point spacing."""

_MOST_NEIGHBOURS = 32
_MOMENTUM = 0.6
_LONGEST_MOVE = 0.25
_EVENING = 0.25
_JUNCTION_PULL = 0.5
_REPEL_EVERY = 2
"""Repulsion is the dearest force and the slowest to change, so it serves for more than one iteration."""
_THREAD_SHARE = 4000


@dataclass(frozen=True)
class Forces:
    """`spacing` and `reach` are lengths; the rest are shares of the spacing moved per iteration.

    Lines lengthen and buckle when `tension` is negative. Ends on a wall follow their line by `sliding`.
    `combing` turns lines along `flow`, an angle in radians that swings by `swing` over each `wavelength`.
    """

    spacing: float
    reach: float
    bending: float = 0.1
    tension: float = 0.0
    repulsion: float = 0.3
    wall_repulsion: float = 0.3
    sliding: float = 1.0
    combing: float = 0.0
    flow: float = 0.0
    swing: float = 0.0
    wavelength: float = 1.0


@dataclass(frozen=True, eq=False)
class Web:
    """Lines between junctions, among walls that stay still.

    `ends` gives each line's two junctions. A junction's anchor is FREE, FIXED, or the index of the point on a closed
    wall near which it slides.
    """

    lines: Polylines
    ends: np.ndarray
    anchors: np.ndarray
    walls: Polylines

    def evened(self, spacing: float) -> "Web":
        return replace(self, lines=self.lines.resampled(spacing, least=2))


def relax(web: Web, forces: Forces, iterations: int, mobility: np.ndarray | None = None) -> Web:
    """Move the points, each by its `mobility` (0 to 1). Neighbours are found once, so keep `iterations` to a dozen."""
    count, starts = len(web.lines.points), web.lines.starts
    if not count:
        return web
    here = np.concatenate([web.lines.points, web.walls.points]) / forces.spacing
    line = ragged.owners(starts)
    reach = forces.reach / forces.spacing
    neighbours, crowd = _neighbours(here, starts, line, reach)
    there, velocity = here.copy(), np.zeros((count, 2))
    mobility = np.ones(count) if mobility is None else mobility
    grain = _grain(here[:count] * forces.spacing, forces)
    weights = np.repeat([forces.repulsion, forces.wall_repulsion * WALL_SPACING], [count, len(here) - count])
    pushes, stiffness = np.empty((count, 2)), (float(forces.bending), float(forces.tension))
    anchors, pulls = web.anchors.copy(), np.empty((len(web.anchors), 3))
    wall_starts, wall = web.walls.starts, ragged.owners(web.walls.starts)

    def repel(first: int, last: int) -> None:
        _repel(here, neighbours, crowd, weights, reach, first, last, pushes)

    def move(first: int, last: int) -> None:
        _move(here, there, velocity, mobility, grain, starts, line, pushes, *stiffness, first, last)

    for iteration in range(iterations):
        if iteration % _REPEL_EVERY == 0:
            in_parallel(repel, count, _THREAD_SHARE)
        in_parallel(move, count, 4 * _THREAD_SHARE)
        _move_junctions(there, mobility, starts, web.ends, anchors, wall_starts, wall, float(forces.sliding), pulls)
        here, there = there, here
    points = np.where(mobility[:, None] > 0, here[:count] * forces.spacing, web.lines.points)
    return replace(web, lines=Polylines(points, starts), anchors=anchors)


def _grain(points: np.ndarray, forces: Forces) -> np.ndarray:
    """The flow at each point as a vector at twice its angle, since a line has no head or tail."""
    if not forces.combing:
        return np.empty((0, 2))
    downstream = points[:, 0] * math.cos(forces.flow) + points[:, 1] * math.sin(forces.flow)
    angle = 2 * (forces.flow + forces.swing * np.sin(math.tau * downstream / forces.wavelength))
    return forces.combing * np.stack([np.cos(angle), np.sin(angle)], axis=1)


def _neighbours(
    points: np.ndarray, starts: np.ndarray, line: np.ndarray, reach: float
) -> tuple[np.ndarray, np.ndarray]:
    """The points within reach of each moving point, and how many they are."""
    cells = np.floor(points / reach).astype(np.int64)
    size = 1 << max(8, (len(points) // 2).bit_length())
    stride = int(math.sqrt(size) * 1.3) | 1
    keys = (cells[:, 0] + cells[:, 1] * stride) & (size - 1)
    sources = np.delete(np.arange(len(points)), np.concatenate([starts[:-1], starts[1:] - 1]))
    buckets = ragged.starts_of(np.bincount(keys[sources], minlength=size))
    members = np.empty(len(sources), np.int64)
    _fill_buckets(keys, sources, buckets.copy(), members)
    table, crowd = np.empty((len(line), _MOST_NEIGHBOURS), np.int32), np.empty(len(line), np.int32)
    places = points.take(members, axis=0)

    def work(first: int, last: int) -> None:
        _search(points, places, starts, line, keys, stride, buckets, members, reach, first, last, table, crowd)

    in_parallel(work, len(line), _THREAD_SHARE)
    return table, crowd


@kernel
def _fill_buckets(keys: np.ndarray, sources: np.ndarray, cursors: np.ndarray, members: np.ndarray) -> None:
    for source in sources:
        members[cursors[keys[source]]] = source
        cursors[keys[source]] += 1


@kernel
def _search(
    points: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    line: np.ndarray,
    keys: np.ndarray,
    stride: int,
    buckets: np.ndarray,
    members: np.ndarray,
    reach: float,
    first: int,
    last: int,
    table: np.ndarray,
    crowd: np.ndarray,
) -> None:
    mask, own = len(buckets) - 2, int(reach)
    for i in range(first, last):
        x, y, found = points[i, 0], points[i, 1], 0
        # A line does not repel the stretch of itself that would be within reach if it were straight.
        low, high = max(i - own, starts[line[i]]), min(i + own, starts[line[i] + 1] - 1)
        for cell in range(9):
            key = (keys[i] + cell % 3 - 1 + (cell // 3 - 1) * stride) & mask
            for slot in range(buckets[key], buckets[key + 1]):
                dx, dy, j = places[slot, 0] - x, places[slot, 1] - y, members[slot]
                table[i, found] = j
                found += (dx * dx + dy * dy < reach * reach) & ((j < low) | (j > high)) & (found < _MOST_NEIGHBOURS - 1)
        crowd[i] = found


@kernel
def _repel(
    here: np.ndarray,
    neighbours: np.ndarray,
    crowd: np.ndarray,
    weights: np.ndarray,
    reach: float,
    first: int,
    last: int,
    pushes: np.ndarray,
) -> None:
    per_reach = 1 / reach
    for i in range(first, last):
        x, y, fx, fy = here[i, 0], here[i, 1], 0.0, 0.0
        for slot in range(crowd[i]):
            j = neighbours[i, slot]
            dx, dy = x - here[j, 0], y - here[j, 1]
            distance = math.sqrt(dx * dx + dy * dy) + 1e-9
            near = max(0.0, 1 - distance * per_reach)
            push = near * near / distance * weights[j]
            fx, fy = fx + push * dx, fy + push * dy
        pushes[i, 0], pushes[i, 1] = fx, fy


@kernel
def _move(
    here: np.ndarray,
    there: np.ndarray,
    velocity: np.ndarray,
    mobility: np.ndarray,
    grain: np.ndarray,
    starts: np.ndarray,
    line: np.ndarray,
    pushes: np.ndarray,
    bending: float,
    tension: float,
    first: int,
    last: int,
) -> None:
    for i in range(first, last):
        head, tail = starts[line[i]], starts[line[i] + 1] - 1
        x, y = here[i, 0], here[i, 1]
        there[i, 0], there[i, 1] = x, y
        if not head < i < tail or mobility[i] == 0:
            continue
        ax, ay, bx, by = here[i - 1, 0] - x, here[i - 1, 1] - y, here[i + 1, 0] - x, here[i + 1, 1] - y
        bend_x, bend_y = ax + bx, ay + by
        fx, fy = -2 * bend_x, -2 * bend_y
        if i - 1 > head:
            fx, fy = fx + here[i - 2, 0] - x - 2 * ax, fy + here[i - 2, 1] - y - 2 * ay
        if i + 1 < tail:
            fx, fy = fx + here[i + 2, 0] - x - 2 * bx, fy + here[i + 2, 1] - y - 2 * by
        fx, fy = tension * bend_x - bending * fx, tension * bend_y - bending * fy

        fx, fy = fx + pushes[i, 0], fy + pushes[i, 1]
        if len(grain):
            turn_a = (grain[i, 1] * (ax * ax - ay * ay) - grain[i, 0] * 2 * ax * ay) / (ax * ax + ay * ay + 1e-9)
            turn_b = (grain[i, 1] * (bx * bx - by * by) - grain[i, 0] * 2 * bx * by) / (bx * bx + by * by + 1e-9)
            fx, fy = fx + turn_a * ay + turn_b * by, fy - turn_a * ax - turn_b * bx

        # Forces shape the line only across it. Along it, the points just keep their spacing even.
        tx, ty = bx - ax, by - ay
        slide = ((_EVENING * bend_x - fx) * tx + (_EVENING * bend_y - fy) * ty) / (tx * tx + ty * ty + 1e-9)
        vx = _MOMENTUM * velocity[i, 0] + (fx + slide * tx) * mobility[i]
        vy = _MOMENTUM * velocity[i, 1] + (fy + slide * ty) * mobility[i]
        if vx * vx + vy * vy > _LONGEST_MOVE**2:
            brake = _LONGEST_MOVE / math.sqrt(vx * vx + vy * vy)
            vx, vy = vx * brake, vy * brake
        velocity[i, 0], velocity[i, 1] = vx, vy
        there[i, 0], there[i, 1] = x + vx, y + vy


@kernel
def _move_junctions(
    points: np.ndarray,
    mobility: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    anchors: np.ndarray,
    wall_starts: np.ndarray,
    wall: np.ndarray,
    sliding: float,
    pulls: np.ndarray,
) -> None:
    """A free junction is drawn to the middle of its neighbours, which evens its angles; one on a wall, to the foot."""
    for junction in range(len(pulls)):
        pulls[junction, 0] = pulls[junction, 1] = pulls[junction, 2] = 0
    for end in range(2 * len(ends)):
        junction = ends[end >> 1, end & 1]
        beside = starts[(end >> 1) + 1] - 2 if end & 1 else starts[end >> 1] + 1
        at = beside + 1 if end & 1 else beside - 1
        share = sliding if anchors[junction] >= 0 else _JUNCTION_PULL * mobility[at]
        pulls[junction, 0] += points[at, 0] + share * (points[beside, 0] - points[at, 0])
        pulls[junction, 1] += points[at, 1] + share * (points[beside, 1] - points[at, 1])
        pulls[junction, 2] += 1
    for junction in range(len(pulls)):
        x, y = pulls[junction, 0] / pulls[junction, 2], pulls[junction, 1] / pulls[junction, 2]
        if anchors[junction] >= 0:
            start = wall_starts[wall[anchors[junction]]]
            size = wall_starts[wall[anchors[junction]] + 1] - 1 - start
            rank, best, foot_x, foot_y = anchors[junction] - start, math.inf, x, y
            for offset in range(-1, 2):
                step = start + (rank + offset) % size
                at = len(mobility) + step
                ux, uy = points[at + 1, 0] - points[at, 0], points[at + 1, 1] - points[at, 1]
                t = ((x - points[at, 0]) * ux + (y - points[at, 1]) * uy) / (ux * ux + uy * uy + 1e-12)
                px, py = points[at, 0] + min(1.0, max(0.0, t)) * ux, points[at, 1] + min(1.0, max(0.0, t)) * uy
                distance = (px - x) * (px - x) + (py - y) * (py - y)
                if distance < best:
                    best, foot_x, foot_y, anchors[junction] = distance, px, py, step
            x, y = foot_x, foot_y
        pulls[junction, 0], pulls[junction, 1] = x, y
    for end in range(2 * len(ends)):
        junction = ends[end >> 1, end & 1]
        at = starts[(end >> 1) + 1] - 1 if end & 1 else starts[end >> 1]
        if anchors[junction] != FIXED:
            points[at, 0], points[at, 1] = pulls[junction, 0], pulls[junction, 1]

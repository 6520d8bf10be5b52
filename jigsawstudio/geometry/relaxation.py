"""Lines as elastic rods that repel each other: one kernel for smoothing, for repair and for growth.

The topology never changes, so a face cannot open or gain a loop. Kernels work in units of the point spacing.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import in_parallel, kernel
from jigsawstudio.geometry.repulsion import Repulsion

FREE, FIXED = -1, -2
WALL_SPACING = 0.5
"""Of the point spacing."""

_MOMENTUM = 0.6
_LONGEST_MOVE = 0.25
_EVENING = 0.25
_JUNCTION_PULL = 0.5
_REPEL_EVERY = 2
"""Repulsion is the dearest force and the slowest to change, so it serves for more than one iteration."""
_THREAD_SHARE = 60_000


@dataclass(frozen=True)
class Forces:
    """`spacing` and `reach` are lengths; the rest are shares of the spacing moved per iteration.

    Lines lengthen and buckle when `tension` is negative. Ends on a wall follow their line by `sliding`.
    `combing` turns lines along `flow`, an angle in radians that swings by `swing` over each `wavelength`.
    `sparse` lets only every second point repel, which is three times as quick where lines keep well apart.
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
    sparse: bool = False


@dataclass(frozen=True, eq=False)
class PolylineNetwork:
    """Lines between junctions, among walls that stay still.

    `ends` gives each line's two junctions. A junction's anchor is FREE, FIXED, or the index of the point on a closed
    wall near which it slides.
    """

    lines: Polylines
    ends: np.ndarray
    anchors: np.ndarray
    walls: Polylines

    def resample_evenly(self, spacing: float) -> "PolylineNetwork":
        return replace(self, lines=self.lines.resampled(spacing, least=2))


def relax(web: PolylineNetwork, forces: Forces, iterations: int, mobility: np.ndarray | None = None) -> PolylineNetwork:
    """Move the points, each by its `mobility` (0 to 1). Neighbours are found once, so keep `iterations` to a dozen."""
    count, starts = len(web.lines.points), web.lines.starts
    if not count:
        return web
    # Rows of x and y in single precision let the processor move four points at once.
    origin = web.lines.points[0]
    here = np.empty((2, count + len(web.walls.points)), np.float32)
    for axis in range(2):
        here[axis, :count] = (web.lines.points[:, axis] - origin[axis]) / forces.spacing
        here[axis, count:] = (web.walls.points[:, axis] - origin[axis]) / forces.spacing
    strengths = forces.repulsion, forces.wall_repulsion * WALL_SPACING
    repulsion = Repulsion(here, starts, forces.reach / forces.spacing, strengths, forces.sparse)
    there, (velocity, pushes, bends) = here.copy(), np.zeros((3, 2, count), np.float32)
    grain = _grain(web.lines.points, forces) if forces.combing else None
    freedom = np.ones(count, np.float32) if mobility is None else mobility.astype(np.float32)
    inside = np.ones(count, np.float32)
    inside[starts[:-1]] = inside[starts[1:] - 1] = 0
    stiffness = np.float32(forces.bending), np.float32(forces.tension)
    anchors, pulls = web.anchors.copy(), np.empty((len(web.anchors), 3), np.float32)
    wall_starts, wall = web.walls.starts, ragged.owners(web.walls.starts)

    def move(first: int, last: int) -> None:
        _move(here, there, velocity, freedom, inside, bends, pushes, *stiffness, first, last)

    for iteration in range(iterations):
        if iteration % _REPEL_EVERY == 0:
            repulsion.push(here, pushes)
            if grain is not None:
                _comb(here, grain, pushes)
        _bend(here, inside, bends)
        in_parallel(move, count - 2, _THREAD_SHARE)
        _move_junctions(
            here, there, freedom, starts, web.ends, anchors, wall_starts, wall, float(forces.sliding), pulls
        )
        here, there = there, here
    points = np.empty((count, 2))
    for axis in range(2):
        points[:, axis] = here[axis, :count] * np.float64(forces.spacing) + origin[axis]
    if mobility is not None:
        points[mobility == 0] = web.lines.points[mobility == 0]
    return replace(web, lines=Polylines(points, starts), anchors=anchors)


def _grain(points: np.ndarray, forces: Forces) -> np.ndarray:
    """The flow at each point as a vector at twice its angle, since a line has no head or tail."""
    downstream = points[:, 0] * math.cos(forces.flow) + points[:, 1] * math.sin(forces.flow)
    phase = (math.tau * downstream / forces.wavelength).astype(np.float32)
    angle = 2 * (forces.flow + forces.swing * np.sin(phase))
    return forces.combing * np.stack([np.cos(angle), np.sin(angle)])


@kernel
def _comb(here: np.ndarray, grain: np.ndarray, pushes: np.ndarray) -> None:
    """Add the forces that turn each step towards the grain."""
    two, tiny = np.float32(2), np.float32(1e-9)
    for i in range(pushes.shape[1] - 2):
        x, y, cos, sin = here[0, i + 1], here[1, i + 1], grain[0, i + 1], grain[1, i + 1]
        ax, ay, bx, by = here[0, i] - x, here[1, i] - y, here[0, i + 2] - x, here[1, i + 2] - y
        turn_a = (sin * (ax * ax - ay * ay) - cos * two * ax * ay) / (ax * ax + ay * ay + tiny)
        turn_b = (sin * (bx * bx - by * by) - cos * two * bx * by) / (bx * bx + by * by + tiny)
        pushes[0, i + 1] += turn_a * ay + turn_b * by
        pushes[1, i + 1] -= turn_a * ax + turn_b * bx


@kernel
def _bend(here: np.ndarray, inside: np.ndarray, bends: np.ndarray) -> None:
    """How far each point lies from the middle of its neighbours, doubled; nothing at the end of a line."""
    for axis in range(2):
        along, bend = here[axis], bends[axis]
        for i in range(len(inside) - 2):
            bend[i + 1] = (along[i] - along[i + 1] + (along[i + 2] - along[i + 1])) * inside[i + 1]


@kernel
def _move(
    here: np.ndarray,
    there: np.ndarray,
    velocity: np.ndarray,
    mobility: np.ndarray,
    inside: np.ndarray,
    bends: np.ndarray,
    pushes: np.ndarray,
    bending: np.float32,
    tension: np.float32,
    first: int,
    last: int,
) -> None:
    """Move the points after `first` to `last`. A branch, or an index with a sign, would stop four going at once."""
    evening, momentum, longest = np.float32(_EVENING), np.float32(_MOMENTUM), np.float32(_LONGEST_MOVE)
    pull, tiny = tension + bending + bending, np.float32(1e-9)
    for before in range(np.uint64(first), np.uint64(last)):
        i, after = before + np.uint64(1), before + np.uint64(2)
        fx = pull * bends[0, i] - bending * (bends[0, before] + bends[0, after]) + pushes[0, i]
        fy = pull * bends[1, i] - bending * (bends[1, before] + bends[1, after]) + pushes[1, i]

        # Forces shape the line only across it. Along it, the points just keep their spacing even.
        tx, ty = here[0, after] - here[0, before], here[1, after] - here[1, before]
        slide = ((evening * bends[0, i] - fx) * tx + (evening * bends[1, i] - fy) * ty) / (tx * tx + ty * ty + tiny)
        freedom = mobility[i] * inside[i]
        vx = momentum * velocity[0, i] + (fx + slide * tx) * freedom
        vy = momentum * velocity[1, i] + (fy + slide * ty) * freedom
        brake = longest / max(longest, np.sqrt(vx * vx + vy * vy))
        velocity[0, i], velocity[1, i] = vx * brake, vy * brake
        there[0, i], there[1, i] = here[0, i] + vx * brake, here[1, i] + vy * brake


@kernel
def _move_junctions(
    here: np.ndarray,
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
        pulls[junction, 0] += here[0, at] + share * (points[0, beside] - here[0, at])
        pulls[junction, 1] += here[1, at] + share * (points[1, beside] - here[1, at])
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
                ux, uy = points[0, at + 1] - points[0, at], points[1, at + 1] - points[1, at]
                t = ((x - points[0, at]) * ux + (y - points[1, at]) * uy) / (ux * ux + uy * uy + 1e-12)
                px, py = points[0, at] + min(1.0, max(0.0, t)) * ux, points[1, at] + min(1.0, max(0.0, t)) * uy
                distance = (px - x) * (px - x) + (py - y) * (py - y)
                if distance < best:
                    best, foot_x, foot_y, anchors[junction] = distance, px, py, step
            x, y = foot_x, foot_y
        pulls[junction, 0], pulls[junction, 1] = x, y
    for end in range(2 * len(ends)):
        junction = ends[end >> 1, end & 1]
        at = starts[(end >> 1) + 1] - 1 if end & 1 else starts[end >> 1]
        if anchors[junction] != FIXED:
            points[0, at], points[1, at] = pulls[junction, 0], pulls[junction, 1]

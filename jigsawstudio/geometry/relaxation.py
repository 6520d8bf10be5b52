"""Lines as elastic rods that repel each other: one kernel for smoothing, for repair and for growth.

It is damped gradient descent (the heavy ball method) on bending, tension and repulsion.
The topology never changes, so a face cannot open or gain a loop. Kernels work in units of the point spacing.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry import halfedge, ragged
from jigsawstudio.geometry.arrays import (
    Floats,
    IndexPairs,
    Indices,
    Points,
    Singles,
    Starts,
)
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.geometry.repulsion import Repulsion

FREE, FIXED = -1, -2
WALL_SPACING = 0.5
"""Of the point spacing."""

_MOMENTUM = 0.6
"""The share of its velocity that a point keeps, which lets long bends settle in few iterations."""
_LONGEST_MOVE = 0.25
"""Per iteration, so that no line jumps through another before it is repelled."""
_EVENING = 0.25
"""How strongly a point slides to the middle between its neighbours."""
_JUNCTION_PULL = 0.5
"""The share of the way to the middle of its neighbours that a free junction goes."""


@dataclass(frozen=True)
class Forces:
    """`spacing` and `reach` are lengths; the rest are shares of the spacing moved per iteration.

    Lines lengthen and buckle when `tension` is negative. Ends on a wall follow their line by `sliding`.
    `combing` turns lines along `flow`, an angle in radians that swings by `swing` over each `wavelength`.
    `sparse` lets only every second point repel, which is three times as quick where lines keep well apart.
    Repulsion is the dearest force and the slowest to change, so it serves for `repel_every` iterations.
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
    repel_every: int = 2


@dataclass(frozen=True, eq=False)
class PolylineNetwork:
    """Lines between junctions, among walls that stay still.

    `ends` gives each line's two junctions. A junction's anchor is FREE, FIXED, or the index of the point on a closed
    wall near which it slides.
    """

    lines: Polylines
    ends: IndexPairs
    anchors: Indices
    walls: Polylines

    def resample_evenly(self, spacing: float) -> "PolylineNetwork":
        """The same lines with their points about `spacing` apart."""
        return replace(self, lines=self.lines.resample(spacing, least=2))


class _Rods(NamedTuple):
    """The arrays have a column for each point of the lines. `inside` is 0 at their ends, and 1 elsewhere."""

    velocity: Singles
    mobility: Singles
    inside: Singles
    bends: Singles
    pushes: Singles
    bending: np.float32
    tension: np.float32


class _Junctions(NamedTuple):
    """`pulls` is scratch space, with a row for each junction: the sums of x and of y, and their number."""

    starts: Starts
    ends: IndexPairs
    anchors: Indices
    wall_starts: Starts
    wall: Indices
    sliding: float
    pulls: Singles


def relax(network: PolylineNetwork, forces: Forces, iterations: int, mobility: Floats | None = None) -> PolylineNetwork:
    """Move the points, each by its `mobility` (0 to 1). Neighbours are found once, so keep `iterations` to a dozen."""
    count, starts = len(network.lines.points), network.lines.starts
    if not count:
        return network
    # Rows of x and y in single precision let the processor move four points at once.
    origin = network.lines.points[0]
    here = np.empty((2, count + len(network.walls.points)), np.float32)
    for axis in range(2):
        here[axis, :count] = (network.lines.points[:, axis] - origin[axis]) / forces.spacing
        here[axis, count:] = (network.walls.points[:, axis] - origin[axis]) / forces.spacing
    strengths = forces.repulsion, forces.wall_repulsion * WALL_SPACING
    repulsion = Repulsion(here, starts, forces.reach / forces.spacing, strengths, forces.sparse)
    there, (velocity, pushes, bends) = here.copy(), np.zeros((3, 2, count), np.float32)
    flow = _sample_flow(network.lines.points, forces) if forces.combing else None
    freedom = np.ones(count, np.float32) if mobility is None else mobility.astype(np.float32)
    inside = np.ones(count, np.float32)
    inside[starts[:-1]] = inside[starts[1:] - 1] = 0
    anchors, pulls = network.anchors.copy(), np.empty((len(network.anchors), 3), np.float32)
    wall_starts, wall = network.walls.starts, ragged.owners(network.walls.starts)

    rods = _Rods(velocity, freedom, inside, bends, pushes, np.float32(forces.bending), np.float32(forces.tension))
    junctions = _Junctions(starts, network.ends, anchors, wall_starts, wall, float(forces.sliding), pulls)
    for done in range(0, iterations, forces.repel_every):
        repulsion.push(here, pushes)
        if flow is not None:
            _comb(here, flow, pushes)
        turns = min(forces.repel_every, iterations - done)
        _iterate(here, there, rods, junctions, turns)
        here, there = (there, here) if turns % 2 else (here, there)
    points = np.empty((count, 2))
    for axis in range(2):
        points[:, axis] = here[axis, :count] * np.float64(forces.spacing) + origin[axis]
    if mobility is not None:
        points[mobility == 0] = network.lines.points[mobility == 0]
    return replace(network, lines=Polylines(points, starts), anchors=anchors)


def _sample_flow(points: Points, forces: Forces) -> Singles:
    """The flow at each point as a vector at twice its angle, since a line has no head or tail."""
    downstream = points[:, 0] * math.cos(forces.flow) + points[:, 1] * math.sin(forces.flow)
    phase = (math.tau * downstream / forces.wavelength).astype(np.float32)
    angle = 2 * (forces.flow + forces.swing * np.sin(phase))
    return forces.combing * np.stack([np.cos(angle), np.sin(angle)])


@kernel
def _comb(here: Singles, flow: Singles, pushes: Singles) -> None:
    """Add the forces that turn each step towards the flow."""
    two, tiny = np.float32(2), np.float32(1e-9)
    for i in range(pushes.shape[1] - 2):
        x, y, cos, sin = here[0, i + 1], here[1, i + 1], flow[0, i + 1], flow[1, i + 1]
        ax, ay, bx, by = here[0, i] - x, here[1, i] - y, here[0, i + 2] - x, here[1, i + 2] - y
        turn_a = (sin * (ax * ax - ay * ay) - cos * two * ax * ay) / (ax * ax + ay * ay + tiny)
        turn_b = (sin * (bx * bx - by * by) - cos * two * bx * by) / (bx * bx + by * by + tiny)
        pushes[0, i + 1] += turn_a * ay + turn_b * by
        pushes[1, i + 1] -= turn_a * ax + turn_b * bx


@kernel
def _iterate(here: Singles, there: Singles, rods: _Rods, junctions: _Junctions, turns: int) -> None:
    """Each turn moves the points from one of the two arrays into the other."""
    for _ in range(turns):
        _bend(here, rods.inside, rods.bends)
        _move(here, there, rods)
        _move_junctions(here, there, rods.mobility, junctions)
        here, there = there, here


@kernel
def _bend(here: Singles, inside: Singles, bends: Singles) -> None:
    """How far each point lies from the middle of its neighbours, doubled; nothing at the end of a line."""
    for axis in range(2):
        along, bend = here[axis], bends[axis]
        for i in range(len(inside) - 2):
            bend[i + 1] = (along[i] - along[i + 1] + (along[i + 2] - along[i + 1])) * inside[i + 1]


@kernel
def _move(here: Singles, there: Singles, rods: _Rods) -> None:
    """A branch, or an index with a sign, would stop four points going at once."""
    velocity, mobility, inside, bends, pushes, bending, tension = rods
    evening, momentum, longest = np.float32(_EVENING), np.float32(_MOMENTUM), np.float32(_LONGEST_MOVE)
    pull, tiny = tension + bending + bending, np.float32(1e-9)
    for before in range(np.uint64(len(inside) - 2)):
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
def _move_junctions(here: Singles, there: Singles, mobility: Singles, junctions: _Junctions) -> None:
    """A free junction is drawn to the middle of its neighbours, which evens its angles; one on a wall, to the foot."""
    starts, ends, anchors, wall_starts, wall, sliding, pulls = junctions
    for junction in range(len(pulls)):
        pulls[junction, 0] = pulls[junction, 1] = pulls[junction, 2] = 0
    for edge in range(2 * len(ends)):
        junction, at = ends[halfedge.seam_of(edge), halfedge.side_of(edge)], _first_point(starts, edge)
        beside = at + halfedge.direction_of(edge)
        share = sliding if anchors[junction] >= 0 else _JUNCTION_PULL * mobility[at]
        pulls[junction, 0] += here[0, at] + share * (there[0, beside] - here[0, at])
        pulls[junction, 1] += here[1, at] + share * (there[1, beside] - here[1, at])
        pulls[junction, 2] += 1
    for junction in range(len(pulls)):
        x, y = pulls[junction, 0] / pulls[junction, 2], pulls[junction, 1] / pulls[junction, 2]
        if anchors[junction] >= 0:  # project it on the wall's step at its anchor, or the one before or after
            start = wall_starts[wall[anchors[junction]]]
            size = wall_starts[wall[anchors[junction]] + 1] - 1 - start
            rank, best, foot_x, foot_y = anchors[junction] - start, math.inf, x, y
            for offset in range(-1, 2):
                step = start + (rank + offset) % size
                at = len(mobility) + step  # the walls' points come after the lines'
                ux, uy = there[0, at + 1] - there[0, at], there[1, at + 1] - there[1, at]
                t = ((x - there[0, at]) * ux + (y - there[1, at]) * uy) / (ux * ux + uy * uy + 1e-12)
                t = min(1.0, max(0.0, t))
                px, py = there[0, at] + t * ux, there[1, at] + t * uy
                distance = (px - x) * (px - x) + (py - y) * (py - y)
                if distance < best:
                    best, foot_x, foot_y, anchors[junction] = distance, px, py, step
            x, y = foot_x, foot_y
        pulls[junction, 0], pulls[junction, 1] = x, y
    for edge in range(2 * len(ends)):
        junction, at = ends[halfedge.seam_of(edge), halfedge.side_of(edge)], _first_point(starts, edge)
        if anchors[junction] != FIXED:
            there[0, at], there[1, at] = pulls[junction, 0], pulls[junction, 1]


@kernel
def _first_point(starts: Starts, edge: int) -> int:
    """The point at which a half-edge of the lines starts."""
    line = halfedge.seam_of(edge)
    return starts[line + 1] - 1 if halfedge.side_of(edge) else starts[line]

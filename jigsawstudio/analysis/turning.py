"""Which pieces can be worked out of the puzzle's edge by sliding and turning, while all the others are held still.

This is motion planning on a lattice in the piece's configuration space (x, y, angle). A pose is free if no sample of
the piece's boundary lies deeper in a neighbour than the gap between them. The gap is widened by the most that
rounding a pose to the lattice can move a point, so a piece that is caged on a lattice is truly caged. A coarse lattice
settles nearly every piece, and finer ones are tried only for the rest.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np

from jigsawstudio.analysis.boundaries import Boundaries, FlatSeams
from jigsawstudio.geometry import halfedge, ragged
from jigsawstudio.geometry.arrays import Floats, Indices, Labels, Points, Records, Starts
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import kernel, map_in_parallel
from jigsawstudio.model.cut import Cut, look_up
from jigsawstudio.model.limits import COARSE_FLATNESS
from jigsawstudio.model.seams import NOTHING

# Lengths in minimum necks.
FREE_DISTANCE = 5.0
"""A piece whose middle can be brought this far from its place has come away."""
_SAMPLE_STEP = 0.25
_CELL, _CELL_STEPS = 0.5, 2.5
"""Of the grid by which the obstacle's edges are looked up: in necks, and in lattice steps if that is more."""
_LATTICES = ((0.13, 3, 3_000), (0.05, 1, 10_000), (0.015, 1, 40_000))
"""The step, the stride through the samples, and the most poses that are tried. A piece with room for more on every
lattice is taken to come away."""
_FIRST_STEP_SHARE, _LONGEST_STEP = 0.03, 1.2
"""Of the piece's radius, and in necks. Undercuts grow with the piece, and so do the steps that are tried first."""
_REFINEMENT = 2.2
_SAMPLE_SPACING, _MOST_FIRST_POSES = 4.0, 400
"""On those first lattices: how many steps apart the samples are, and the most poses that are tried."""
_GAPS_PER_NECK = 8
"""Where the gap is wider than this allows, the steps grow with it, or even a caged piece would have countless poses."""

_ROUNDING = (math.sqrt(2) + 1) / 2
"""In lattice steps: half a step along x and along y, and half a step of turning at the farthest sample."""
_MOVES = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
_POSE_SPAN = 1 << 20
"""More lattice steps than any search takes, so that a pose packs into one integer."""
_BATCH = 6
"""Few, since one piece may take a hundred times as long as another."""


class _Obstacle(NamedTuple):
    """The edges of what is held still, with the free side on their left, and a square grid about the origin in which
    cell `c` lists the edges `members[starts[c]:starts[c + 1]]` that come near it."""

    edges: Floats  # rows of x, y, dx, dy
    cell: float
    side: int
    starts: Starts
    members: Indices


def measure_play(flat: FlatSeams, pieces: Indices, gap: float, neck: float) -> Floats:
    """For each of `pieces`, a bound on how far its middle can move with `gap` between pieces; inf if it comes away.

    A piece that others surround, or that has no neighbour, is not tried and gets 0. `flat` must hold all the seams of
    the pieces. No piece that can come away is missed; one whose undercut is within 0.02 necks or 15% of the gap may be
    taken to come away when it does not.
    """
    cut = flat.cut
    shared = cut.between_pieces
    on_edge = cut.piece_mask(cut.sides[~shared]) & cut.piece_mask(cut.sides[shared])
    play = np.zeros(len(pieces))
    rows = np.flatnonzero(on_edge[pieces])
    if not len(rows):
        return play

    boundaries = Boundaries(flat, pieces[rows], _SAMPLE_STEP * neck)
    edges, owners, neighbours = _collect_edges(cut, flat, pieces[rows], neck)
    found, lengths = np.empty(len(rows)), (float(gap), float(neck))

    def search(start: int) -> None:
        stop = min(start + _BATCH, len(rows))
        samples, starts = boundaries.sample(start, stop)
        obstacles = edges, owners, neighbours, cut.parts
        _search_pieces(samples, starts, pieces[rows[start:stop]], *obstacles, *lengths, found[start:stop])

    map_in_parallel(search, range(0, len(rows), _BATCH))
    play[rows] = found
    return play


def _collect_edges(cut: Cut, flat: FlatSeams, pieces: Indices, neck: float) -> tuple[Floats, Indices, Indices]:
    """The straight edges that `pieces` may run into, as rows of x, y, dx, dy.

    Each has on its right the piece that owns it, and on its left a neighbour, or NOTHING at the edge of the puzzle.
    """
    faces = cut.faces
    across = faces[halfedge.twin(np.arange(len(faces)))]
    playable = look_up(~cut.is_frame, faces, False)
    shared = np.repeat(cut.between_pieces, 2)
    half_edges = np.flatnonzero(playable & (~shared | look_up(cut.piece_mask(pieces), across, False)))

    seams = halfedge.seam_of(half_edges)
    if len(flat.seams) == len(cut.seams):
        index, starts = ragged.gather(flat.lines.starts, seams)
        lines = Polylines(flat.lines.points[index], starts)
    else:
        lines = cut.chains.take(seams).flatten(COARSE_FLATNESS * neck)
    heads = lines.heads
    line = ragged.owners(lines.starts)[heads]
    # A half-edge has its own piece on the left, so each edge runs against it.
    backward = halfedge.side_of(half_edges)[line]
    tails, tips = lines.points[heads + 1 - backward], lines.points[heads + backward]
    neighbours = np.where(shared[half_edges], across[half_edges], NOTHING)
    return np.hstack([tails, tips - tails]), faces[half_edges][line], neighbours[line]


@kernel
def _search_pieces(
    samples: Records,
    starts: Starts,
    pieces: Indices,
    edges: Floats,
    owners: Indices,
    neighbours: Indices,
    parts: Labels,
    gap: float,
    neck: float,
    play: Floats,
) -> None:
    scale = max(neck, _GAPS_PER_NECK * gap)
    for row, piece in enumerate(pieces):
        points, middle_x, middle_y = _centre_samples(samples[starts[row] : starts[row + 1]])
        radius = 0.0
        for i in range(len(points)):
            radius = max(radius, math.hypot(points[i, 0], points[i, 1]))
        reach = radius + FREE_DISTANCE * neck + scale

        near, count = np.empty((len(edges), 4)), 0
        for edge in range(len(edges)):
            if neighbours[edge] == piece or (neighbours[edge] == NOTHING and owners[edge] != piece):
                x, y, dx, dy = edges[edge, 0] - middle_x, edges[edge, 1] - middle_y, edges[edge, 2], edges[edge, 3]
                within = abs(x + dx / 2) < reach + abs(dx) / 2 and abs(y + dy / 2) < reach + abs(dy) / 2
                if within and parts[owners[edge]] == parts[piece]:
                    near[count, 0], near[count, 1], near[count, 2], near[count, 3] = x, y, dx, dy
                    count += 1

        play[row] = math.inf
        for step, stride, most_poses in _list_lattices(radius, neck, scale):
            depth = gap + _ROUNDING * step
            # A point moves at most one step at a time, so it is stopped before it is any deeper than this.
            obstacle = _index_edges(
                near[:count], reach, max(_CELL * neck, _CELL_STEPS * step, reach / 100), depth + 1.01 * step
            )
            play[row] = _search(points, stride, radius, obstacle, depth, step, FREE_DISTANCE * neck, most_poses)
            if play[row] < math.inf:
                break


@kernel
def _list_lattices(radius: float, neck: float, scale: float) -> list[tuple[float, int, int]]:
    """The step in mm, the stride and the most poses of each lattice for one piece, coarsest first."""
    lattices = [(step * scale, stride, most_poses) for step, stride, most_poses in _LATTICES]
    step, place = min(_FIRST_STEP_SHARE * radius, _LONGEST_STEP * neck), 0
    while step > math.sqrt(_REFINEMENT) * lattices[place][0]:
        lattices.insert(place, (step, int(_SAMPLE_SPACING * step / (_SAMPLE_STEP * neck)) + 1, _MOST_FIRST_POSES))
        step, place = step / _REFINEMENT, place + 1
    return lattices


@kernel
def _centre_samples(path: Records) -> tuple[Points, float, float]:
    """The middles of the steps round the outside of a piece, measured from its centroid; and that centroid.

    The middles leave out the very corners, which the beam rounds off.
    """
    count = 0
    while count + 1 < len(path) and path[count + 1].ring == 0:
        count += 1
    area = moment_x = moment_y = 0.0
    for i in range(count):
        ax, ay = path[i].x - path[0].x, path[i].y - path[0].y
        bx, by = path[i + 1].x - path[0].x, path[i + 1].y - path[0].y
        swept = ax * by - ay * bx
        area, moment_x, moment_y = area + swept, moment_x + (ax + bx) * swept, moment_y + (ay + by) * swept
    per_moment = 1 / (3 * area) if area > 0 else 0.0
    middle_x, middle_y = path[0].x + moment_x * per_moment, path[0].y + moment_y * per_moment

    points, count = np.empty((len(path), 2)), 0
    for i in range(len(path) - 1):
        if path[i + 1].ring == path[i].ring:
            points[count, 0] = (path[i].x + path[i + 1].x) / 2 - middle_x
            points[count, 1] = (path[i].y + path[i + 1].y) / 2 - middle_y
            count += 1
    return points[:count], middle_x, middle_y


@kernel
def _index_edges(edges: Floats, reach: float, cell: float, band: float) -> _Obstacle:
    """List each edge in every cell within `band` of its bounding box, by a counting sort."""
    side = 2 * int(reach / cell + 1)
    starts, members = np.zeros(side * side + 2, np.int64), np.empty(0, np.int64)
    for counting in (True, False):
        for edge in range(len(edges)):
            x, y, dx, dy = edges[edge, 0], edges[edge, 1], edges[edge, 2], edges[edge, 3]
            left, right = (min(x, x + dx) - band) / cell + side / 2, (max(x, x + dx) + band) / cell + side / 2
            top, bottom = (min(y, y + dy) - band) / cell + side / 2, (max(y, y + dy) + band) / cell + side / 2
            for row in range(max(int(top), 0), min(int(bottom) + 1, side)):
                for column in range(max(int(left), 0), min(int(right) + 1, side)):
                    if counting:
                        starts[row * side + column + 2] += 1
                    else:
                        members[starts[row * side + column + 1]] = edge
                        starts[row * side + column + 1] += 1
        if counting:
            for slot in range(1, len(starts)):
                starts[slot] += starts[slot - 1]
            members = np.empty(starts[-1], np.int64)
    return _Obstacle(edges, cell, side, starts, members)


@kernel
def _search(
    points: Points,
    stride: int,
    radius: float,
    obstacle: _Obstacle,
    depth: float,
    step: float,
    free_distance: float,
    most_poses: int,
) -> float:
    """How far the middle can move, trying the farthest free pose first; inf if no cage is found."""
    seen, queue = {0}, [(0.0, 0, 0, 0)]
    farthest, blocker = 0.0, 0
    while queue:
        _, from_i, from_j, from_k = heapq.heappop(queue)
        for move_i, move_j, move_k in _MOVES:
            i, j, k = from_i + move_i, from_j + move_j, from_k + move_k
            pose = (k * _POSE_SPAN + j) * _POSE_SPAN + i
            if pose in seen or abs(k) * step > math.tau * radius:
                continue
            seen.add(pose)
            hit = _find_blocker(points, stride, blocker, i * step, j * step, k * step / radius, obstacle, depth, step)
            if hit >= 0:
                blocker = hit
                continue
            distance = math.hypot(i, j) * step
            farthest = max(farthest, distance)
            if distance >= free_distance or len(seen) > most_poses:
                return math.inf
            heapq.heappush(queue, (-distance, i, j, k))
    return farthest + step


@kernel
def _find_blocker(
    points: Points,
    stride: int,
    first: int,
    shift_x: float,
    shift_y: float,
    angle: float,
    obstacle: _Obstacle,
    depth: float,
    step: float,
) -> int:
    """A sample that this pose puts deeper than `depth` in the obstacle, or -1. It starts at `first`, the likeliest."""
    edges, cell, side, starts, members = obstacle
    cos, sin, band = math.cos(angle), math.sin(angle), depth + 1.01 * step
    sample = first
    for _ in range((len(points) + stride - 1) // stride):
        x = points[sample, 0] * cos - points[sample, 1] * sin + shift_x
        y = points[sample, 0] * sin + points[sample, 1] * cos + shift_y
        home = int(y / cell + side / 2) * side + int(x / cell + side / 2)
        nearest, inside = band * band, False
        for slot in range(starts[home], starts[home + 1]):
            edge = members[slot]
            px, py, dx, dy = x - edges[edge, 0], y - edges[edge, 1], edges[edge, 2], edges[edge, 3]
            per_length_squared = 1 / (dx * dx + dy * dy + 1e-18)
            foot, aside = min(1.0, max(0.0, (px * dx + py * dy) * per_length_squared)), dx * py - dy * px
            # Of two edges equally near at their corner, the one that the point is more squarely beside tells the side.
            squared = (px - foot * dx) ** 2 + (py - foot * dy) ** 2 - 1e-6 * aside * aside * per_length_squared
            if squared < nearest:
                nearest, inside = squared, aside < 0
            if nearest <= depth * depth:
                break
        if inside and nearest > depth * depth:
            return sample
        sample = sample + stride if sample + stride < len(points) else 0
    return -1

"""The packer's moves, as kernels. Each lowers one energy: a penalty for coming too near, less a reward for area.

`relax` moves, turns and scales each figure by a damped Gauss-Newton step. `refit` takes a figure out and searches its
hole, by successive halving, for the shape and pose that fill it best. They call each other's parts, so share a file.
"""

import math
from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry.arrays import ComplexPoints, Floats, Indices, Mask, Singles
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.regions.whimsies.packing.fields import FIELD_CELLS, FIELD_SPAN, Field, Shapes

X, Y, ANGLE, RADIUS, FLIP = range(5)
"""The columns of a pose. A shape is mirrored if FLIP is -1, then turned by ANGLE radians, scaled and moved."""
PICK, TURN, MIRROR, SHIFT_X, SHIFT_Y = range(5)
"""The columns of a trial, each a random number in [0, 1)."""

_HOLE_CELLS = 48
_HOLE_SPAN = 1.4
"""In radii of the figure that is expected to fill it."""
_TRIAL_SHIFT = 0.3
"""In radii."""
_ROUNDS = ((96, 3), (20, 4), (4, 5))
"""How many of the best trials go on to each round, and the steps that they take in it. The last uses fine points."""
_GROWTH_POWER = 0.4
"""The reward is area to this power. At 0 all figures would want one size; at 1 the large would crush the small."""
_TOUCHING_SHARE = 0.1
"""About so much of a contour presses on neighbours. It turns the softness into the reward that causes it."""
_DAMPING = 0.035
"""A step is held back as if this share of the contour touched something."""
_LONGEST_STEP = 0.12
"""In radii."""
_NODES_PER_RADIUS = (FIELD_CELLS - 1) / (2 * FIELD_SPAN)
_FAR = 1e6


class Slots(NamedTuple):
    """One row for each figure in the packing. Those not `present` are ignored."""

    poses: Floats
    shapes: Indices
    present: Mask
    groups: Indices
    """The row of `Choices` that holds for it."""


class Choices(NamedTuple):
    """What each group of slots may be. The first three have a row for each group and a column for each shape."""

    allowed: Mask
    least_radii: Floats
    most_radii: Floats
    angles: Floats
    leeways: Floats
    """How far it may turn from its angle, either way."""
    flips: Floats
    """1 or -1, or 0 for either."""


class Forces(NamedTuple):
    """Lengths are in mm."""

    reach: float
    """Nearer than this, figures and walls push each other away."""
    softness: float
    """About how far into the reach a figure's wish to grow presses it."""
    usual_area: float
    solidity_price: float
    """What a solidity of 1 costs, as a share of a figure's area."""


@kernel
def _read_field(values: Singles, x: float, y: float) -> tuple[float, complex]:
    """The bilinear value at a column and row, and its gradient. Beyond the field, its edge holds."""
    x, y = min(max(x, 0.0), values.shape[1] - 1.001), min(max(y, 0.0), values.shape[0] - 1.001)
    column, row = np.uintp(x), np.uintp(y)
    right, below = column + np.uintp(1), row + np.uintp(1)
    across, down = x - column, y - row
    top_slope, bottom_slope = values[row, right] - values[row, column], values[below, right] - values[below, column]
    top, bottom = values[row, column] + across * top_slope, values[below, column] + across * bottom_slope
    return top + down * (bottom - top), complex(top_slope + down * (bottom_slope - top_slope), bottom - top)


@kernel
def _find_axis(pose: Floats) -> complex:
    return complex(math.cos(pose[ANGLE]), math.sin(pose[ANGLE]))


@kernel
def _place_points(points: ComplexPoints, pose: Floats, placed: ComplexPoints) -> None:
    centre, axis, flip = complex(pose[X], pose[Y]), pose[RADIUS] * _find_axis(pose), pose[FLIP]
    for index in range(len(points)):
        placed[index] = centre + axis * complex(flip * points[index].real, points[index].imag)


@kernel
def _probe_field(
    values: Singles, origin: complex, cell: float, points: ComplexPoints, distances: Floats, normals: ComplexPoints
) -> None:
    """Set each point's distance, and the direction in which it grows."""
    per_cell = 1 / cell
    for index in range(len(points)):
        offset = points[index] - origin
        distances[index], slope = _read_field(values, offset.real * per_cell, offset.imag * per_cell)
        normals[index] = complex(slope.real * per_cell, slope.imag * per_cell)


@kernel
def _probe_figure(
    values: Singles, pose: Floats, far: float, points: ComplexPoints, distances: Floats, normals: ComplexPoints
) -> None:
    """Lower the distances of those points that are nearer to this figure than to all before, and than `far`."""
    centre, axis, radius, flip = complex(pose[X], pose[Y]), _find_axis(pose), pose[RADIUS], pose[FLIP]
    inverse = axis.conjugate() / radius
    for index in range(len(points)):
        offset = points[index] - centre
        square = offset.real**2 + offset.imag**2
        if square > (radius + min(far, max(distances[index], 0.0))) ** 2:
            continue
        local, beyond = offset * inverse, 0.0
        if square > (FIELD_SPAN * radius) ** 2:
            beyond = math.sqrt(square) - FIELD_SPAN * radius
            local *= FIELD_SPAN * radius / math.sqrt(square)
        x, y = (flip * local.real + FIELD_SPAN) * _NODES_PER_RADIUS, (local.imag + FIELD_SPAN) * _NODES_PER_RADIUS
        value, slope = _read_field(values, x, y)
        if value * radius + beyond < distances[index]:
            distances[index] = value * radius + beyond
            normals[index] = axis * complex(flip * slope.real * _NODES_PER_RADIUS, slope.imag * _NODES_PER_RADIUS)


@kernel
def _probe_surroundings(
    fields: Singles,
    room: Field,
    slots: Slots,
    own: int,
    centre: complex,
    radius: float,
    far: float,
    points: ComplexPoints,
    distances: Floats,
    normals: ComplexPoints,
) -> None:
    """Set the distance to the walls and to all figures but `own`, of points that lie within a circle."""
    _probe_field(room.values, room.origin, room.cell, points, distances, normals)
    poses, present = slots.poses, slots.present
    for other in range(len(poses)):
        square = (poses[other, X] - centre.real) ** 2 + (poses[other, Y] - centre.imag) ** 2
        if square < (radius + poses[other, RADIUS] + far) ** 2 and other != own and present[other]:
            _probe_figure(fields[slots.shapes[other]], poses[other], far, points, distances, normals)


@kernel
def _find_pressure(forces: Forces) -> float:
    return _TOUCHING_SHARE * forces.softness * math.sqrt(forces.usual_area)


@kernel
def _score_pose(distances: Floats, area: float, solidity: float, forces: Forces) -> float:
    """The negative of a figure's energy, in units of relative area."""
    penalty = 0.0
    for distance in distances:
        penalty += max(forces.reach - distance, 0.0) ** 2
    reward = (area / forces.usual_area) ** _GROWTH_POWER / _GROWTH_POWER - forces.solidity_price * solidity
    return reward - penalty / len(distances) / _find_pressure(forces)


@kernel
def _step_pose(
    pose: Floats,
    unit_area: float,
    bounds: tuple[float, float, float, float],
    forces: Forces,
    points: ComplexPoints,
    distances: Floats,
    normals: ComplexPoints,
    system: Floats,
) -> None:
    """One Levenberg-Marquardt step, within `bounds` on the angle and the radius. `system` is scratch, 4 by 5.

    The four unknowns are the shifts in x and y, and how far the turn and the growth move a point at the full radius.
    """
    least_angle, most_angle, least_radius, most_radius = bounds
    centre, radius = complex(pose[X], pose[Y]), pose[RADIUS]
    system.fill(0.0)
    for index in range(len(points)):
        depth = forces.reach - distances[index]
        if depth > 0:
            normal = normals[index]
            lever = (points[index] - centre).conjugate() * normal
            slopes = (normal.real, normal.imag, lever.imag / radius, lever.real / radius)
            for row in range(4):
                for column in range(4):
                    system[row, column] += slopes[row] * slopes[column]
                system[row, 4] += slopes[row] * depth
    relative_area = unit_area * radius**2 / forces.usual_area
    push = len(points) * _find_pressure(forces) * relative_area**_GROWTH_POWER / radius
    system[RADIUS, 4] += push
    for row in range(4):
        system[row, row] += _DAMPING * len(points)
    if pose[ANGLE] >= most_angle if system[ANGLE, 4] > 0 else pose[ANGLE] <= least_angle:
        system[ANGLE, ANGLE] = _FAR
    if radius >= most_radius if system[RADIUS, 4] > 0 else radius <= least_radius:
        system[RADIUS, RADIUS] = _FAR

    for pivot in range(4):  # Gauss-Jordan elimination
        for row in range(4):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(pivot + 1, 5):
                    system[row, column] -= factor * system[pivot, column]
    longest = _LONGEST_STEP * radius
    for row in range(4):
        system[row, 4] /= system[row, row]
        longest = max(longest, abs(system[row, 4]))
    share = _LONGEST_STEP * radius / longest
    pose[X] += share * system[X, 4]
    pose[Y] += share * system[Y, 4]
    pose[ANGLE] = min(max(pose[ANGLE] + share * system[ANGLE, 4] / radius, least_angle), most_angle)
    pose[RADIUS] = min(max(radius + share * system[RADIUS, 4], least_radius), most_radius)


@kernel
def _find_bounds(choices: Choices, group: int, shape: int) -> tuple[float, float, float, float]:
    angle, leeway = choices.angles[group], choices.leeways[group]
    leeway = _FAR if leeway >= math.pi else leeway
    return angle - leeway, angle + leeway, choices.least_radii[group, shape], choices.most_radii[group, shape]


@kernel
def relax(
    shapes: Shapes, room: Field, slots: Slots, choices: Choices, forces: Forces, steps: int
) -> tuple[Floats, Floats]:
    """Step every figure so many times. Returns each one's clearance and score after that."""
    count, size = len(slots.poses), shapes.fine.shape[1]
    points, distances, normals = np.empty(size, np.complex128), np.empty(size), np.empty(size, np.complex128)
    system = np.empty((4, 5))
    clearances, scores = np.full(count, np.inf), np.full(count, np.inf)
    for step in range(steps + 1):
        for slot in range(count):
            if not slots.present[slot]:
                continue
            pose, shape = slots.poses[slot], slots.shapes[slot]
            centre, radius = complex(pose[X], pose[Y]), pose[RADIUS]
            _place_points(shapes.fine[shape], pose, points)
            _probe_surroundings(
                shapes.fields, room, slots, slot, centre, radius, forces.reach, points, distances, normals
            )
            if step < steps:
                bounds = _find_bounds(choices, slots.groups[slot], shape)
                _step_pose(pose, shapes.areas[shape], bounds, forces, points, distances, normals, system)
            else:
                clearances[slot] = min(distances)  # an array's own min needs numba's runtime, which loads slowly
                scores[slot] = _score_pose(distances, shapes.areas[shape] * radius**2, shapes.solidities[shape], forces)
    return clearances, scores


@kernel
def measure_clearances(shapes: Shapes, room: Field, slots: Slots, points: ComplexPoints, far: float) -> Floats:
    """How far each of the points is from the nearest wall or figure. Figures beyond `far` are not seen."""
    distances, normals = np.empty(len(points)), np.empty(len(points), np.complex128)
    _probe_surroundings(shapes.fields, room, slots, -1, 0j, _FAR, far, points, distances, normals)
    return distances


@kernel
def _sample_hole(
    shapes: Shapes, room: Field, slots: Slots, own: int, centre: complex, span: float, far: float
) -> Field:
    """The field of everything but one figure, on a square round `centre`. Its edge is a wall."""
    cell, origin = 2 * span / (_HOLE_CELLS - 1), centre - complex(span, span)
    nodes = np.empty(_HOLE_CELLS**2, np.complex128)
    for row in range(_HOLE_CELLS):
        for column in range(_HOLE_CELLS):
            nodes[row * _HOLE_CELLS + column] = origin + complex(column * cell, row * cell)
    distances, normals = np.empty(len(nodes)), np.empty_like(nodes)
    _probe_surroundings(shapes.fields, room, slots, own, centre, span, far, nodes, distances, normals)
    values = np.empty((_HOLE_CELLS, _HOLE_CELLS), np.float32)
    for row in range(_HOLE_CELLS):
        for column in range(_HOLE_CELLS):
            to_edge = cell * min(row, column, _HOLE_CELLS - 1 - row, _HOLE_CELLS - 1 - column)
            values[row, column] = min(distances[row * _HOLE_CELLS + column], to_edge)
    return Field(values, origin, cell)


@kernel
def _list_candidates(shapes: Shapes, slots: Slots, choices: Choices, slot: int, most_solidity: float) -> Indices:
    """The least used of the shapes that a slot may take, less those that would lift the total solidity too high."""
    uses, others = np.zeros(len(shapes.areas), np.int64), 0.0
    for other in range(len(slots.present)):
        if slots.present[other] and other != slot:
            uses[slots.shapes[other]] += 1
            others += shapes.solidities[slots.shapes[other]]
    allowed, least_uses = choices.allowed[slots.groups[slot]], len(slots.present)
    for shape in range(len(uses)):
        if allowed[shape]:
            least_uses = min(least_uses, uses[shape])
    limit = max(most_solidity - others, shapes.solidities[slots.shapes[slot]])
    candidates, count = np.empty(len(uses), np.int64), 0
    for shape in range(len(uses)):
        if allowed[shape] and uses[shape] == least_uses and shapes.solidities[shape] <= limit:
            candidates[count] = shape
            count += 1
    return candidates[:count]


@kernel
def _keep_best(picks: Indices, poses: Floats, scores: Floats, count: int) -> tuple[Indices, Floats]:
    """The trials with the highest scores, best first. `argsort` would take seconds to compile."""
    count, is_kept = min(count, len(scores)), np.zeros(len(scores), np.int64)
    best_picks, best_poses = np.empty(count, np.int64), np.empty((count, poses.shape[1]))
    for rank in range(count):
        best = -1
        for trial in range(len(scores)):
            if not is_kept[trial] and (best < 0 or scores[trial] > scores[best]):
                best = trial
        is_kept[best], best_picks[rank] = 1, picks[best]
        for column in range(poses.shape[1]):
            best_poses[rank, column] = poses[best, column]
    return best_picks, best_poses


@kernel
def _lay_trials(
    shapes: Shapes, choices: Choices, group: int, picks: Indices, trials: Floats, centre: complex, hull_area: float
) -> Floats:
    """A pose for each trial, at which the hull of its shape has about this area."""
    poses = np.empty((len(trials), 5))
    for index in range(len(trials)):
        shape = picks[index]
        radius = math.sqrt(hull_area * shapes.solidities[shape] / shapes.areas[shape])
        radius = min(max(radius, choices.least_radii[group, shape]), choices.most_radii[group, shape])
        poses[index, X] = centre.real + (trials[index, SHIFT_X] - 0.5) * _TRIAL_SHIFT * radius
        poses[index, Y] = centre.imag + (trials[index, SHIFT_Y] - 0.5) * _TRIAL_SHIFT * radius
        poses[index, ANGLE] = choices.angles[group] + (2 * trials[index, TURN] - 1) * choices.leeways[group]
        poses[index, RADIUS] = radius
        poses[index, FLIP] = choices.flips[group] or (1.0 if trials[index, MIRROR] < 0.5 else -1.0)
    return poses


@kernel
def _fit_trials(
    shapes: Shapes,
    contours: ComplexPoints,
    hole: Field,
    choices: Choices,
    group: int,
    forces: Forces,
    picks: Indices,
    poses: Floats,
    steps: int,
) -> Floats:
    """Step each trial's pose so many times in the hole, and return the scores."""
    size = contours.shape[1]
    points, distances, normals = np.empty(size, np.complex128), np.empty(size), np.empty(size, np.complex128)
    system, scores = np.empty((4, 5)), np.empty(len(picks))
    values, areas, solidities = hole.values, shapes.areas, shapes.solidities
    for index in range(len(picks)):
        shape, pose = picks[index], poses[index]
        for step in range(steps + 1):
            _place_points(contours[shape], pose, points)
            _probe_field(values, hole.origin, hole.cell, points, distances, normals)
            if step < steps:
                bounds = _find_bounds(choices, group, shape)
                _step_pose(pose, areas[shape], bounds, forces, points, distances, normals, system)
        scores[index] = _score_pose(distances, areas[shape] * pose[RADIUS] ** 2, solidities[shape], forces)
    return scores


@kernel
def _score_in_place(
    shapes: Shapes,
    room: Field,
    slots: Slots,
    slot: int,
    shape: int,
    pose: Floats,
    islands: ComplexPoints,
    forces: Forces,
) -> float:
    """The score of a shape and pose in a slot, among the true neighbours. Swallowing anything whole rules it out."""
    size = shapes.fine.shape[1]
    points, distances, normals = np.empty(size, np.complex128), np.empty(size), np.empty(size, np.complex128)
    centre, radius = complex(pose[X], pose[Y]), pose[RADIUS]
    _place_points(shapes.fine[shape], pose, points)
    _probe_surroundings(shapes.fields, room, slots, slot, centre, radius, forces.reach, points, distances, normals)
    score = _score_pose(distances, shapes.areas[shape] * radius**2, shapes.solidities[shape], forces)

    marks = np.full(len(slots.poses) + len(islands), complex(_FAR, _FAR))
    marks[len(slots.poses) :] = islands
    for other in range(len(slots.poses)):
        near = abs(slots.poses[other, X] - pose[X]) < radius and abs(slots.poses[other, Y] - pose[Y]) < radius
        if near and other != slot and slots.present[other]:
            _place_points(shapes.coarse[slots.shapes[other], :1], slots.poses[other], marks[other : other + 1])
    depths = np.zeros(len(marks))
    _probe_figure(shapes.fields[shape], pose, 0.0, marks, depths, np.empty_like(marks))
    return score - _FAR if min(depths) < 0 else score


@kernel
def refit(
    shapes: Shapes,
    room: Field,
    slots: Slots,
    choices: Choices,
    forces: Forces,
    islands: ComplexPoints,
    trials: Floats,
    most_solidity: float,
    slot: int,
    centre: complex,
    hull_area: float,
) -> bool:
    """Try shapes and poses of about `hull_area` round `centre`. The slot takes the best, if that beats what it has."""
    candidates = _list_candidates(shapes, slots, choices, slot, most_solidity)
    if not len(candidates):
        return False
    group = slots.groups[slot]
    picks = np.empty(len(trials), np.int64)
    for trial in range(len(trials)):
        picks[trial] = candidates[int(trials[trial, PICK] * len(candidates))]
    poses = _lay_trials(shapes, choices, group, picks, trials, centre, hull_area)
    span = _HOLE_SPAN * poses[:, RADIUS].mean() + forces.reach
    hole = _sample_hole(shapes, room, slots, slot, centre, span, 1.5 * forces.reach)

    scores = _fit_trials(shapes, shapes.coarse, hole, choices, group, forces, picks, poses, 0)
    for number, (kept, steps) in enumerate(_ROUNDS):
        picks, poses = _keep_best(picks, poses, scores, kept)
        contours = shapes.fine if number == len(_ROUNDS) - 1 else shapes.coarse
        scores = _fit_trials(shapes, contours, hole, choices, group, forces, picks, poses, steps)

    shape, pose = picks[scores.argmax()], poses[scores.argmax()]
    present = _score_in_place(shapes, room, slots, slot, slots.shapes[slot], slots.poses[slot], islands, forces)
    if _score_in_place(shapes, room, slots, slot, shape, pose, islands, forces) <= present:
        return False
    slots.shapes[slot] = shape
    for column in range(len(pose)):
        slots.poses[slot, column] = pose[column]
    return True

"""How long the machine takes, by GRBL's method: trapezoidal speed profiles, with junction deviation at the corners.

The head is taken to be at rest at both ends of every pass and every travel.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from jigsawstudio.cam.arcs import Moves, fit_moves
from jigsawstudio.cam.operations import Kind, Operation
from jigsawstudio.geometry.arrays import ComplexPoints, Floats, Points
from jigsawstudio.model.own_machine import OwnMachine
from jigsawstudio.storage.beds import Size

SCORE_SPEED = 80.0
"""mm/s, for the estimate of scoring that has no speed of its own."""

_JUNCTION_DEVIATION = 0.01
"""mm; GRBL's $11. A corner is taken as fast as an arc that misses it by this much."""
_ARC_TOLERANCE = 0.002
"""mm; GRBL's $12. It follows an arc by chords that stray this far, and slows for the corners between them."""
_TINY = 1e-12


class Timing(NamedTuple):
    """The moves of one operation.

    The head comes to path `i` from `origins[i]` in `approach_seconds[i]`. Curve `j` of the
    paths takes `curve_seconds[j]` in each pass. Between passes, going back to the start takes `return_seconds[i]`.
    """

    operation: Operation
    origins: Points
    approach_seconds: Floats
    return_seconds: Floats
    curve_seconds: Floats

    @property
    def seconds(self) -> float:
        passes = self.operation.passes or 1
        repeated = passes * self.curve_seconds.sum() + (passes - 1) * self.return_seconds.sum()
        return float(self.approach_seconds.sum() + repeated)


def time_operations(
    operations: Sequence[Operation], page: Size, machine: OwnMachine, cut_speed: float
) -> Iterator[Timing]:
    """Time one sheet's operations, done in turn from the start of the first path. Guides take no time.

    `cut_speed` (mm/s) stands in for cuts that have no speed of their own.
    """
    head = None
    for operation in operations:
        starts, ends = operation.paths.ends.transpose(1, 0, 2)
        curve_count = len(operation.paths.curves)
        if operation.kind == Kind.GUIDE:
            nothing = np.zeros(len(starts))
            yield Timing(operation, starts, nothing, nothing, np.zeros(curve_count))
            continue
        origins = np.vstack([starts[0] if head is None else head, ends[:-1]])
        head = ends[-1]
        speed = operation.speed or (cut_speed if operation.kind == Kind.CUT else SCORE_SPEED)
        moves = fit_moves(operation.paths, page)
        move_seconds = time_moves(moves, speed, machine.acceleration)
        curve_seconds = np.bincount(moves.curves, move_seconds, curve_count).astype(float)
        approach, back = (_time_travels(starts - places, machine) for places in (origins, ends))
        yield Timing(operation, origins, approach, back, curve_seconds)


def time_moves(moves: Moves, speed: float, acceleration: float) -> Floats:
    """The seconds that each move takes at `speed` (mm/s), on a machine with this `acceleration` along each axis."""
    lengths, chords = moves.lengths, moves.heads - moves.tails
    accelerations = _accelerate_along(chords, acceleration)
    chord_turns = _turn_per_chord(moves)
    inner_limits = accelerations * _find_corner_radii(np.cos(chord_turns / 2))
    top_squares = np.where(chord_turns == moves.sweeps, speed**2, np.minimum(speed**2, inner_limits))
    corner_limits = _limit_corners(chords, moves.sweeps - chord_turns, acceleration)

    # Junction i is where move i starts. All speeds are squared, since those change evenly with distance.
    limits = np.zeros(len(lengths) + 1)
    limits[1:-1] = np.minimum.reduce([top_squares[:-1], top_squares[1:], corner_limits])
    limits[moves.starts] = 0
    gains = np.append(0, np.cumsum(2 * accelerations * lengths))
    can_reach = np.minimum.accumulate(limits - gains) + gains
    can_brake = np.minimum.accumulate((limits + gains)[::-1])[::-1] - gains
    squares = np.minimum(can_reach, can_brake).clip(0)
    return _time_trapezoids(lengths, accelerations, top_squares, squares[:-1], squares[1:])


def _turn_per_chord(moves: Moves) -> Floats:
    """The part of each move's sweep that falls to one of the chords by which GRBL follows it."""
    lengths = moves.lengths
    radii = lengths / np.maximum(np.abs(moves.sweeps), _TINY)
    longest_chords = np.sqrt(8 * _ARC_TOLERANCE * radii + _TINY)
    return moves.sweeps / np.maximum(lengths // longest_chords, 1)


def _limit_corners(chords: ComplexPoints, turns: Floats, acceleration: float) -> Floats:
    """The highest squared speed from each move into the next. On its way, a move turns by `turns` about its chord."""
    directions, half_turns = chords / np.maximum(np.abs(chords), _TINY), np.exp(0.5j * turns)
    arriving, leaving = (directions * half_turns)[:-1], (directions / half_turns)[1:]
    return _accelerate_along(leaving - arriving, acceleration) * _find_corner_radii(np.abs(arriving + leaving) / 2)


def _find_corner_radii(cosines: Floats) -> Floats:
    """The radius of the arc that stands for a corner, from the cosine of half its turn."""
    return _JUNCTION_DEVIATION * cosines / np.maximum(1 - cosines, _TINY)


def _time_travels(offsets: Points, machine: OwnMachine) -> Floats:
    """The axis that has farther to go sets the time."""
    return _time_trapezoids(np.abs(offsets).max(axis=1), machine.acceleration, machine.travel_speed**2, 0.0, 0.0)


def _accelerate_along(directions: ComplexPoints, acceleration: float) -> Floats:
    """Along a diagonal both axes share the work."""
    larger = np.maximum(np.abs(directions.real), np.abs(directions.imag))
    return acceleration * np.maximum(np.abs(directions) / np.maximum(larger, _TINY), 1)


def _time_trapezoids(
    lengths: Floats, accelerations: Floats | float, top: Floats | float, entry: Floats | float, exit: Floats | float
) -> Floats:
    """Speed up from `entry`, cruise at no more than `top`, and brake to `exit`: all squared speeds."""
    peak = np.minimum(top, accelerations * lengths + (entry + exit) / 2)
    ramp_seconds = (2 * np.sqrt(peak) - np.sqrt(entry) - np.sqrt(exit)) / accelerations
    ramp_lengths = (2 * peak - entry - exit) / (2 * accelerations)
    return (ramp_seconds + (lengths - ramp_lengths).clip(0) / np.maximum(np.sqrt(peak), _TINY)).clip(0)

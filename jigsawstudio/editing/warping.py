"""Bending one chain of cubics so that smooth joints stay smooth and straight sides stay straight."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import MARKS_PER_CURVE, arclength_table
from jigsawstudio.geometry.arrays import Curves, Floats, Mask, Points

Shift = Callable[[Points, Floats], Points]
"""How far to move some points, given where they are and how far along the chain."""

_SMOOTH = np.cos(np.radians(2))
"""A joint that turns by less than 2° looks smooth, and fitted curves meet within that."""
_PROBE = 1e-6
"""The share of a handle over which the derivative of a shift is taken, by finite differences."""


def start_directions(curves: Curves) -> Points:
    """The direction in which each curve starts, even if its first handle has no length."""
    arms = curves[:, 1:] - curves[:, :1]
    return bezier.units(arms[np.arange(len(arms)), (bezier.norms(arms) > 1e-9).argmax(axis=1)])


def are_opposed(a: Points, b: Points) -> Mask:
    """Whether curves that leave one point in these directions make a smooth line."""
    return (a * b).sum(axis=-1) < -_SMOOTH


def smooth_joints(chain: Curves) -> Mask:
    """For each anchor, whether the chain runs smoothly through it. The two ends count as corners."""
    backward, forward = start_directions(chain[:-1, ::-1]), start_directions(chain[1:])
    return np.concatenate([[False], are_opposed(backward, forward), [False]])


def is_straight(curves: Curves) -> Mask:
    """Which curves have both handles on the line between their ends."""
    chord = bezier.units(curves[:, 3] - curves[:, 0])
    return np.abs(bezier.cross(chord[:, None], curves[:, 1:3] - curves[:, :1])).max(axis=1) < 1e-6


def sides_of(chain: Curves) -> Mask:
    """Which curves are straight lines from corner to corner."""
    smooth = smooth_joints(chain)
    return is_straight(chain) & ~smooth[:-1] & ~smooth[1:]


def straighten_sides(old: Curves, new: Curves) -> Curves:
    """`new`, with each curve that was a straight side in `old`, and has moved, straight again."""
    sides = sides_of(old) & (old != new).any(axis=(1, 2))
    return np.where(sides[:, None, None], bezier.lines(new[:, 0], new[:, 3]), new)


def anchors_of(chain: Curves) -> Points:
    """The points on the line at which curves begin and end."""
    return np.concatenate([chain[:, 0], chain[-1:, 3]])


def insert_anchors(chain: Curves, places: ArrayLike) -> Curves:
    """The same line, with a joint at each of the places."""
    stops = np.union1d(places, np.arange(len(chain) + 1))
    index = stops[:-1].astype(int)
    parts = bezier.portions(chain[index], stops[:-1] - index, stops[1:] - index)
    return np.where((np.diff(stops) < 1)[:, None, None], parts, chain[index])


def fuse_curves(first: Curves, second: Curves) -> tuple[Points, float]:
    """One cubic in place of two, and the t of their joint on it. Exact if the two were once one."""
    # The halves of a divided cubic have handles at their joint in the ratio t : 1 - t (de Casteljau).
    before, after = bezier.norms(np.stack([first[3] - first[2], second[1] - second[0]]))
    if min(before, after) < 0.01 * max(before, after, 1e-9):
        before, after = bezier.lengths(np.stack([first, second]))
    t = float(before / (before + after))
    handles = first[0] + (first[1] - first[0]) / t, second[3] + (second[2] - second[3]) / (1 - t)
    return np.stack([first[0], *handles, second[3]]), t


def warp_chain(chain: Curves, shift: Shift) -> Curves:
    """Move each anchor by `shift`, and turn its handles as the line beside it turns."""
    anchors, along = anchors_of(chain), arclength_table(chain)[1][::MARKS_PER_CURVE]
    moves, result = shift(anchors, along), chain.copy()
    # For each end of a curve: its anchor, its handle, its rows among the anchors, and the handle's way along the chain.
    for anchor, handle, rows, way in ((0, 1, slice(-1), 1), (3, 2, slice(1, None), -1)):
        arms = _PROBE * (chain[:, handle] - chain[:, anchor])
        beside = shift(anchors[rows] + arms, along[rows] + way * bezier.norms(arms))
        result[:, anchor] += moves[rows]
        result[:, handle] += moves[rows] + (beside - moves[rows]) / _PROBE
    return straighten_sides(chain, result)


def pull_chain(chain: Curves, stops: ArrayLike, shift: Callable[[Points], Points]) -> Curves:
    """Move a stretch of the chain by `shift`, fading out on both sides.

    The four `stops` are distances along the chain: nothing moves outside the outer two, and all between the inner
    two moves fully. A stop takes a joint that is near it, so that repeated pulls do not heap up anchors.
    """
    marks = _snap_stops(chain, np.asarray(stops, float))
    stop_anchors = np.searchsorted(np.union1d(marks, np.arange(len(chain) + 1)), marks)
    chain = insert_anchors(chain, marks)
    anchor_distances = arclength_table(chain)[1][::MARKS_PER_CURVE]

    def fade(points: Points, distances: Floats) -> Points:
        share = np.interp(distances, anchor_distances[stop_anchors], [0, 1, 1, 0])
        smoothstep = share * share * (3 - 2 * share)
        return smoothstep[:, None] * shift(points)

    first, last = stop_anchors[0], stop_anchors[-1]
    return np.concatenate([chain[:first], warp_chain(chain, fade)[first:last], chain[last:]])


def _snap_stops(chain: Curves, stops: Floats) -> Floats:
    """The parameter of each stop: that of a joint, if one is near beside the stretch over which the pull fades."""
    parameters, distances = arclength_table(chain)
    joints = distances[::MARKS_PER_CURVE]
    nearest = np.abs(stops[:, None] - joints).argmin(axis=1)
    fade_in, fade_out = stops[1] - stops[0], stops[3] - stops[2]
    inner_reach = min(fade_in, fade_out) / 8
    reach = np.array([fade_in / 4, inner_reach, inner_reach, fade_out / 4])
    is_near = np.abs(joints[nearest] - stops) <= reach
    return np.where(is_near, nearest, np.interp(stops, distances, parameters))

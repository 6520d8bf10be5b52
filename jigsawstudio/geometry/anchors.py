"""Editing a chain as a drawing program does: by its anchors, where its curves meet, and their handles.

Anchor `i` starts curve `i`. An open chain has one more anchor, at its end. No function changes its argument.
"""

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Points

Handle = tuple[int, int]
"""A curve, and its control point 1 or 2."""

_STRAIGHT = 1e-4
"""Of a curve's chord: handles this near to it leave the curve straight."""
_SMOOTH = np.cos(np.radians(2))
"""Curves that meet at less than this turn look like one."""


def list_anchors(chain: Curves) -> Points:
    return chain[:, 0] if bezier.is_closed(chain) else np.concatenate([chain[:, 0], chain[-1:, 3]])


def list_handles(chain: Curves, anchor: int) -> list[Handle]:
    """The handle before an anchor and the one after it. An end has only one."""
    before = [((anchor - 1) % len(chain), 2)] if anchor or bezier.is_closed(chain) else []
    return before + ([(anchor, 1)] if anchor < len(chain) else [])


def draw_through(anchors: Points, pulls: Points) -> Curves:
    """The chain that leaves each anchor along its pull, which is the offset of its handle. No pull makes a corner."""
    chain = np.stack([anchors[:-1], anchors[:-1] + pulls[:-1], anchors[1:] - pulls[1:], anchors[1:]], axis=1)
    # A handle on its anchor would leave the curve with no direction there.
    is_corner = np.count_nonzero(pulls, axis=1) == 0
    aimed = bezier.lines(chain[:, 0], chain[:, 2])[:, 1], bezier.lines(chain[:, 1], chain[:, 3])[:, 2]
    chain[is_corner[:-1], 1], chain[is_corner[1:], 2] = aimed[0][is_corner[:-1]], aimed[1][is_corner[1:]]
    return chain


def move_anchor(chain: Curves, anchor: int, place: Points) -> Curves:
    """The handles go along, and a straight curve stays straight."""
    moved, shift = chain.copy(), place - list_anchors(chain)[anchor]
    handles = list_handles(chain, anchor)
    for curve, control in handles:
        moved[curve, control] += shift
        moved[curve, 0 if control == 1 else 3] = place
    for curve, _ in handles:
        if _is_straight(chain[curve]):
            moved[curve] = bezier.lines(moved[curve, 0], moved[curve, 3])[0]
    return moved


def move_handle(chain: Curves, anchor: int, handle: Handle, place: Points, alone: bool = False) -> Curves:
    """At a smooth anchor the other handle turns to stay opposite, unless this one is to move `alone`."""
    moved, at = chain.copy(), list_anchors(chain)[anchor]
    moved[handle] = place
    for other in set(list_handles(chain, anchor)) - {handle}:
        is_smooth = bezier.units(chain[handle] - at) @ bezier.units(at - chain[other]) > _SMOOTH
        if is_smooth and not alone:
            moved[other] = at - bezier.units(place - at) * bezier.norms(chain[other] - at)
    return moved


def insert_anchor(chain: Curves, parameter: float) -> tuple[Curves, int]:
    """The same line with one more anchor, and that anchor."""
    curve = min(int(parameter), len(chain) - 1)
    t = parameter - curve
    halves = bezier.portions(chain[[curve, curve]], [0, t], [t, 1])
    halves[0, 0], halves[1, 0], halves[1, 3] = chain[curve, 0], halves[0, 3], chain[curve, 3]
    return np.concatenate([chain[:curve], halves, chain[curve + 1 :]]), curve + 1


def remove_anchor(chain: Curves, anchor: int) -> Curves | None:
    """The chain without an anchor, or None if too few would be left: two for an open chain, three for a loop."""
    if len(chain) <= (3 if bezier.is_closed(chain) else 1):
        return None
    curves = [curve for curve, _ in list_handles(chain, anchor)]
    if len(curves) == 1:
        return np.delete(chain, curves, axis=0)
    before, after = chain[curves]
    if _is_straight(before) and _is_straight(after):
        joined = bezier.lines(before[0], after[3])[0]
    else:
        # Each outer handle grows as its curve does, which undoes `insert_anchor` on an even curve.
        lengths = bezier.lengths(chain[curves]).clip(min=1e-9)
        first, second = (lengths.sum() / lengths).clip(max=4)
        handles = before[0] + first * (before[1] - before[0]), after[3] + second * (after[2] - after[3])
        joined = np.array([before[0], *handles, after[3]])
    shortened = chain.copy()
    shortened[curves[0]] = joined
    return np.delete(shortened, curves[1], axis=0)


def _is_straight(curve: Curves) -> bool:
    chord = curve[3] - curve[0]
    return bool(np.abs(bezier.cross(curve[1:3] - curve[0], chord)).max() < _STRAIGHT * (chord @ chord))

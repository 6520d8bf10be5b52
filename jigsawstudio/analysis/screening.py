"""A quick pass along every piece's boundary: it finds crossings, and picks out the pieces that may be weak.

Every two steps of a boundary that come near each other are compared. A *waist* is a link across the piece that no
move of either end makes shorter. Its *detour* is the shorter way round the boundary from one end to the other, which
tells how much hangs on it. Only suspect pieces need the disc test of `necks`, which is exact but far slower.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from jigsawstudio.analysis.boundaries import WALL, Boundaries, FlatSeams, batches
from jigsawstudio.geometry.arrays import Boxes, Floats, Indices, Mask, Points, Records, Starts
from jigsawstudio.geometry.kernel import in_parallel, kernel

# Lengths in minimum necks.
STEP = 0.4
"""The boundary is probed at least this often."""
_WIDEST_PINCH, _LEVEL = 0.5, 0.975
_NECK_DETOUR = 1.45
"""With a shorter way round, nothing that a disc of one neck fits in can hang on the waist."""
_SPIKE_DETOUR = 2.8
"""Across the root of a spike the way round is over three necks; the rest allows for the margins of the caller."""
_STALK_DETOUR = 3.6
"""With a longer way round, a waist can only be a thin neck or a spike's root."""
_BLUNT_DETOUR, _BLUNT_DEPTH, _BLUNT_RADIUS = 4.0, 1.9, 0.53
"""A point with a shorter way round is no spike if, so far behind its tip, there is room for a disc of this radius."""
_SHORTEST_RING = 8
"""A shorter ring may hold no disc at all, and yet have no waist."""

_PINCH_DETOUR = 3
"""In widths of the waist. A shorter way round is only a rounded end."""
_SHORT_PINCH_STEPS = 0.3
_STRAIGHT = 0.8
"""A stretch is nearly straight if the square of its chord is this share of the square of its length."""
_HAIR, _SHORTEST_STEP = 1e-4, 0.1
"""In mm. Two seams that stay within a hair of each other for so long a step are as good as crossed."""
_AT_CORNER = 1e-7
"""Of a step. Steps that only share a corner do not cross, and a crossing at a corner is counted for one of them."""
_BLOCK = 6
"""So many steps share a bounding box, by which far ones are passed over together."""
_GROUP = 8
"""So many blocks share a bounding box in turn, which keeps the long boundaries of large pieces quick."""
_THREAD_SHARE = 30

_WAISTS = ("level", "pinch", "short_pinch", "stalk")
_FINDING = np.dtype(
    (
        np.record,
        [
            *((name, np.float64) for name in ("neck", "crossing_x", "crossing_y")),
            *((kind + part, np.float64) for kind in _WAISTS for part in ("", "_x", "_y")),
            ("blunt_tip", np.int64),  # one more than the last sample that was found to be the tip of no spike
            ("suspect", np.bool_),
            ("at_seam", np.bool_),
        ],
    ),
    align=True,
)
_Record = Any
"""One row of a record array, whose columns a kernel reads as attributes."""


class _Gauge(NamedTuple):
    neck: float
    widest: float
    taper: float


class Waists(NamedTuple):
    """For each piece, the width (or inf) and the middle of its narrowest waist of some kind."""

    widths: Floats
    middles: Points


@dataclass(frozen=True, eq=False)
class Screening:
    """Each array has a row for each piece. Only waists with an end on an inner seam are measured."""

    suspect: Mask
    """Whether it may be weak."""
    at_seam: Mask
    """Whether an inner seam has a part in what may be weak."""
    crossings: Points
    """Where its boundary crosses itself, or nan."""
    necks: Floats
    """The narrowest waist on which a disc of one neck might hang, or inf."""
    levels: Waists
    """Such waists that are only just under a neck wide, where the least rounding decides whether a disc is trapped."""
    pinches: Waists
    """Waists under half a neck, however small the scrap behind them."""
    short_pinches: Waists
    """Those whose detour falls just short of a pinch's. It is known only to a step, so a margin counts them too."""
    stalks: Waists
    """Waists with so much behind them that they are surely faults."""


def screen(flat: FlatSeams, pieces: Indices, neck: float, widest: float, taper: float = 0.0) -> Screening:
    """Look for crossings, and for places narrower than `widest`, in `pieces`, whose seams must all be in `flat`.

    Coarse lines can straighten a shallow waist out, so with a `taper` (a slope) sides that close in by less than that
    over one step count as a waist too.
    """
    boundaries = Boundaries(flat, pieces, STEP * neck)
    gauge = _Gauge(float(neck), float(widest), float(taper))
    found = np.zeros(len(pieces), _FINDING)
    for name in ("neck", *_WAISTS):
        found[name] = np.inf
    found["crossing_x"] = found["crossing_y"] = np.nan

    def work(first: int, last: int) -> None:
        for start, stop in batches(first, last):
            samples, starts = boundaries.sample(start, stop)
            _screen(samples, starts, gauge, np.empty((2, len(samples) // _BLOCK + 1, 4)), found[start:stop])

    def points(name: str) -> Points:
        return np.stack([found[f"{name}_x"], found[f"{name}_y"]], axis=1)

    in_parallel(work, len(pieces), _THREAD_SHARE)
    waists = (Waists(found[name], points(name)) for name in _WAISTS)
    return Screening(found["suspect"], found["at_seam"], points("crossing"), found["neck"], *waists)


@kernel
def _screen(samples: Records, starts: Starts, gauge: _Gauge, boxes: Boxes, found: Records) -> None:
    for piece in range(len(found)):
        path = samples[starts[piece] : starts[piece + 1]]
        for sample in path:
            if sample.ring_length < _SHORTEST_RING * gauge.neck:
                found[piece].suspect = True
                found[piece].at_seam = found[piece].at_seam or sample.seam != WALL
        _compare_near_steps(path, gauge, boxes[0], boxes[1], found[piece])


@kernel
def _compare_near_steps(path: Records, gauge: _Gauge, boxes: Boxes, group_boxes: Boxes, found: _Record) -> None:
    """Step `i` runs from sample `i` to the next."""
    steps = len(path) - 1
    blocks = (steps + _BLOCK - 1) // _BLOCK
    for block in range(blocks):
        left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
        for i in range(block * _BLOCK, min((block + 1) * _BLOCK, steps) + 1):
            left, right = min(left, path[i].x), max(right, path[i].x)
            top, bottom = min(top, path[i].y), max(bottom, path[i].y)
        boxes[block, 0], boxes[block, 1], boxes[block, 2], boxes[block, 3] = left, top, right, bottom

    groups = (blocks + _GROUP - 1) // _GROUP
    for group in range(groups):
        left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
        for block in range(group * _GROUP, min((group + 1) * _GROUP, blocks)):
            left, right = min(left, boxes[block, 0]), max(right, boxes[block, 2])
            top, bottom = min(top, boxes[block, 1]), max(bottom, boxes[block, 3])
        group_boxes[group, 0], group_boxes[group, 1] = left, top
        group_boxes[group, 2], group_boxes[group, 3] = right, bottom

    near_groups = np.empty(groups, np.int64)
    for own in range(groups):
        near_count = 0
        for group in range(own, groups):
            near_groups[near_count] = group
            near_count += _are_near(group_boxes, own, group_boxes, group, gauge.widest)
        for a in range(own * _GROUP, min((own + 1) * _GROUP, blocks)):
            first = a + 2 if _runs_straight(path, a * _BLOCK, min((a + 2) * _BLOCK, steps)) else a
            for slot in range(near_count):
                group = near_groups[slot]
                if not _are_near(boxes, a, group_boxes, group, gauge.widest):
                    continue
                for b in range(max(first, group * _GROUP), min((group + 1) * _GROUP, blocks)):
                    if _are_near(boxes, a, boxes, b, gauge.widest):
                        _compare_blocks(path, a, b, gauge, found)


@kernel
def _are_near(boxes: Boxes, one: int, other_boxes: Boxes, other: int, distance: float) -> bool:
    gap_x = max(0.0, boxes[one, 0] - other_boxes[other, 2], other_boxes[other, 0] - boxes[one, 2])
    gap_y = max(0.0, boxes[one, 1] - other_boxes[other, 3], other_boxes[other, 1] - boxes[one, 3])
    return bool(gap_x * gap_x + gap_y * gap_y < distance * distance)


@kernel
def _runs_straight(path: Records, first: int, last: int) -> bool:
    """Whether every step from one sample to another heads nearly along their chord, so that no two need comparing."""
    dx, dy = path[last].x - path[first].x, path[last].y - path[first].y
    least = math.sqrt(_STRAIGHT * (dx * dx + dy * dy))
    for i in range(first, last):
        here, after = path[i], path[i + 1]
        if (after.x - here.x) * dx + (after.y - here.y) * dy <= least * (after.along - here.along):
            return False
    return bool(path[first].ring == path[last].ring)


@kernel
def _compare_blocks(path: Records, a: int, b: int, gauge: _Gauge, found: _Record) -> None:
    steps, reach = len(path) - 1, gauge.widest + STEP * gauge.neck
    for i in range(a * _BLOCK, min((a + 1) * _BLOCK, steps)):
        one, after_one = path[i], path[i + 1]
        ux, uy = after_one.x - one.x, after_one.y - one.y
        for j in range(max(b * _BLOCK, i + 2), min((b + 1) * _BLOCK, steps)):
            other, after_other = path[j], path[j + 1]
            dx, dy = other.x - one.x, other.y - one.y
            chord_squared, arc = dx * dx + dy * dy, other.along - one.along
            if chord_squared > reach * reach:
                continue
            vx, vy = after_other.x - other.x, after_other.y - other.y
            # A short stretch that runs on ahead, nearly straight, neither crosses nor pinches itself.
            straight = one.ring == other.ring and chord_squared > _STRAIGHT * arc * arc
            if straight and ux * dx + uy * dy > 0 and vx * dx + vy * dy > 0:
                continue
            if after_one.ring != one.ring or after_other.ring != other.ring:
                continue  # no step leads from one ring to the next
            _test_crossing(one, other, ux, uy, vx, vy, found)
            _test_waist(path, i, j, gauge, found)
            _test_waist(path, j, i, gauge, found)


@kernel
def _test_crossing(one: _Record, other: _Record, ux: float, uy: float, vx: float, vy: float, found: _Record) -> None:
    """Whether step u, from sample `one`, crosses step v, from sample `other`, or runs back along it."""
    dx, dy = other.x - one.x, other.y - one.y
    turn = ux * vy - uy * vx
    if abs(turn) > 1e-10:
        on_u, on_v = (dx * vy - dy * vx) / turn, (dx * uy - dy * ux) / turn
        if _AT_CORNER < on_u <= 1 + _AT_CORNER and -_AT_CORNER <= on_v < 1 - _AT_CORNER:
            found.suspect, found.crossing_x, found.crossing_y = True, one.x + on_u * ux, one.y + on_u * uy

    v_along_u, u_squared = ux * vx + uy * vy, ux * ux + uy * uy
    opposed = one.seam != other.seam and v_along_u <= -(_SHORTEST_STEP**2)
    if opposed and 0 <= dx * ux + dy * uy + v_along_u / 2 <= u_squared:
        aside = max(abs(dx * uy - dy * ux), abs((dx + vx) * uy - (dy + vy) * ux))
        if aside < _HAIR * math.sqrt(u_squared):
            found.suspect, found.crossing_x, found.crossing_y = True, one.x + dx + vx / 2, one.y + dy + vy / 2


@kernel
def _test_waist(path: Records, i: int, j: int, gauge: _Gauge, found: _Record) -> None:
    """Try the link from sample `i` to the nearest point of step `j`, its foot."""
    corner, start, end = path[i], path[j], path[j + 1]
    px, py = corner.x - start.x, corner.y - start.y
    vx, vy = end.x - start.x, end.y - start.y
    if vx * py - vy * px <= 1e-9:
        return  # the link would cross the neighbour, not the piece
    foot = min(1.0, max(0.0, (px * vx + py * vy) / (vx * vx + vy * vy)))
    dx, dy = foot * vx - px, foot * vy - py
    width = math.sqrt(dx * dx + dy * dy)
    if width >= gauge.widest:
        return
    detour = math.inf
    if corner.ring == start.ring:
        arc = abs(start.along + foot * (end.along - start.along) - corner.along)
        detour = min(arc, corner.ring_length - arc)

    # How much the link shortens, times its width, when one of its ends takes a step.
    gain = max(0.0, (path[i + 1].x - corner.x) * dx + (path[i + 1].y - corner.y) * dy)
    if i > corner.ring:
        gain = max(gain, (path[i - 1].x - corner.x) * dx + (path[i - 1].y - corner.y) * dy)
    if (foot == 0 and j > start.ring) or (foot == 1 and end.along < end.ring_length):
        beyond = path[j - 1 if foot == 0 else j + 2]
        gain = max(gain, (corner.x + dx - beyond.x) * dx + (corner.y + dy - beyond.y) * dy)
    neck = gauge.neck
    is_waist = gain <= 1e-9 + gauge.taper * width * STEP * neck

    at_seam = corner.seam != WALL or start.seam != WALL
    x, y = corner.x + dx / 2, corner.y + dy / 2
    if is_waist and at_seam:
        spare_steps = (detour - _PINCH_DETOUR * width) / (STEP * neck)
        if width < min(_WIDEST_PINCH * gauge.widest, found.pinch) and spare_steps > 1:
            found.suspect, found.pinch, found.pinch_x, found.pinch_y = True, width, x, y
        if width < min(_WIDEST_PINCH * gauge.widest, found.short_pinch) and _SHORT_PINCH_STEPS < spare_steps <= 1:
            found.suspect, found.short_pinch, found.short_pinch_x, found.short_pinch_y = True, width, x, y
        if width < found.stalk and detour > _STALK_DETOUR * neck:
            found.stalk, found.stalk_x, found.stalk_y = width, x, y
    may_be_neck = is_waist and detour > _NECK_DETOUR * neck
    is_known = found.at_seam if at_seam else found.suspect  # then a spike would tell nothing new
    may_be_spike = detour > _SPIKE_DETOUR * neck and not is_known
    if may_be_neck or (may_be_spike and not _is_blunt_point(path, i, j, detour, neck, found)):
        found.suspect = True
        found.at_seam = found.at_seam or at_seam
        if may_be_neck and at_seam:
            found.neck = min(found.neck, width)
            if _LEVEL * neck < width < neck:
                found.level, found.level_x, found.level_y = width, x, y


@kernel
def _is_blunt_point(path: Records, i: int, j: int, detour: float, neck: float, found: _Record) -> bool:
    """Whether what hangs on the link from sample `i` to sample `j` is surely too short to be a spike."""
    steps = len(path) - 1
    if detour > _BLUNT_DETOUR * neck or path[steps].ring != 0:
        return False
    first, last = min(i, j), max(i, j)
    if path[last].along - path[first].along > path[0].ring_length / 2:
        first, last = last, first + steps
    root_x, root_y = (path[i].x + path[j].x) / 2, (path[i].y + path[j].y) / 2
    tip, length = 0, 1e-9
    for at in range(first, last + 1):
        distance = math.hypot(path[at % steps].x - root_x, path[at % steps].y - root_y)
        if distance > length:
            tip, length = at % steps, distance
    if found.blunt_tip == tip + 1:
        return True

    one = complex(path[i].x - path[tip].x, path[i].y - path[tip].y)
    other = complex(path[j].x - path[tip].x, path[j].y - path[tip].y)
    bisector = one * abs(other) + other * abs(one)
    behind = bisector * (_BLUNT_DEPTH * neck / (abs(bisector) + 1e-18))
    x, y = path[tip].x + behind.real, path[tip].y + behind.imag
    for at in range(steps):
        px, py = x - path[at].x, y - path[at].y
        if px * px + py * py < neck * neck:
            vx, vy = path[at + 1].x - path[at].x, path[at + 1].y - path[at].y
            foot = min(1.0, max(0.0, (px * vx + py * vy) / (vx * vx + vy * vy + 1e-18)))
            if math.hypot(px - foot * vx, py - foot * vy) < _BLUNT_RADIUS * neck:
                return False
    found.blunt_tip = tip + 1
    return True

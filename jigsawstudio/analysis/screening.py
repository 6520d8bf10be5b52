"""A quick pass along every piece's boundary: it finds crossings, and picks out the pieces that may be weak."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import in_parallel, kernel
from jigsawstudio.model.cut import Cut

PINCH = 0.5
"""The widest pinch that is looked for, in necks."""
_BLOCK = 6
STEP = 0.4
"""The boundary is probed at least this often, in necks."""
_NECK_DETOUR = 1.45
"""A waist hangs something on itself only if the way round is this many necks long."""
_SPIKE_DETOUR = 2.8
"""Across the root of a spike the way round is over three necks; the rest allows for the margins of the caller."""
_STALK_DETOUR = 3.6
_HAIR, _SHORTEST_STEP = 1e-4, 0.1
"""In mm. Two seams that stay within a hair of each other for so long a step are as good as crossed."""

_Gauge = tuple[float, float, float]
"""The neck, the width and the taper of `screen`."""


@dataclass(frozen=True, eq=False)
class Screening:
    """For each piece: whether it may be weak, its narrowest waist at an inner seam (or inf), a crossing (or nan).

    `at_seam` if an inner seam has a part in what may be weak.
    A pinch is a waist with any crumb behind it, however small: its width (or inf), x and y.
    A stalk, given likewise, is a waist with so much behind it that it can only be a thin neck or a spike's root.
    """

    suspect: np.ndarray
    at_seam: np.ndarray
    waist: np.ndarray
    crossing: np.ndarray
    pinch: np.ndarray
    stalk: np.ndarray


def screen(
    cut: Cut, pieces: np.ndarray, seams: np.ndarray, lines: Polylines, neck: float, width: float, taper: float = 0.0
) -> Screening:
    """`lines` are the flattened `seams`, which are sorted and include all that bound `pieces`.

    Places narrower than `width` are looked for. Coarse lines can straighten a shallow waist out, so with a `taper`
    (a slope) sides that close in by less than that over one step count as a waist too.
    """
    rings, of_piece = ragged.gather(cut.rings.of_piece, pieces)
    index, starts = ragged.gather(cut.rings.starts, rings)
    edges = cut.rings.edges[index]
    line = np.searchsorted(seams, edges >> 1)
    probes = np.diff(lines.starts) + np.diff(lines.distances()[lines.starts[1:] - 1], prepend=0) / (STEP * neck)
    room = int(ragged.sums(probes[line] + 1, starts[of_piece]).max()) + 8
    local_edges, inner = 2 * line + (edges & 1), cut.seams.inner[seams]
    gauge = float(neck), float(width), float(taper)
    found = np.full((len(pieces), 11), (0, np.inf, np.nan, np.nan, np.inf, 0, 0, 0, np.inf, 0, 0))

    def work(first: int, last: int) -> None:
        scratch = np.empty((room, 6)), np.empty((room, 4))
        _screen(lines.points, lines.starts, inner, local_edges, starts, of_piece, gauge, first, last, *scratch, found)

    in_parallel(work, len(pieces), 30)
    return Screening(found[:, 0] > 0, found[:, 7] > 0, found[:, 1], found[:, 2:4], found[:, 4:7], found[:, 8:])


@kernel
def _screen(
    points: np.ndarray,
    line_starts: np.ndarray,
    inner: np.ndarray,
    edges: np.ndarray,
    ring_starts: np.ndarray,
    of_piece: np.ndarray,
    gauge: _Gauge,
    first: int,
    last: int,
    path: np.ndarray,
    boxes: np.ndarray,
    found: np.ndarray,
) -> None:
    """Rows of `path` are x, y, distance along the ring, the ring's length, its first row, and which inner seam."""
    neck = gauge[0]
    step = STEP * neck
    for piece in range(first, last):
        count = 0
        for ring in range(of_piece[piece], of_piece[piece + 1]):
            start, along = count, 0.0
            for slot in range(ring_starts[ring], ring_starts[ring + 1]):
                line, way = edges[slot] >> 1, 1 - 2 * (edges[slot] & 1)
                at = line_starts[line] if way > 0 else line_starts[line + 1] - 1
                for _ in range(line_starts[line + 1] - line_starts[line] - 1):
                    dx, dy = points[at + way, 0] - points[at, 0], points[at + way, 1] - points[at, 1]
                    length = math.sqrt(dx * dx + dy * dy)
                    parts = int(length / step) + 1
                    for part in range(parts):
                        path[count, 0] = points[at, 0] + dx * part / parts
                        path[count, 1] = points[at, 1] + dy * part / parts
                        path[count, 2], path[count, 5] = along + length * part / parts, inner[line] * (line + 1)
                        count += 1
                    along += length
                    at += way
            path[count, 0], path[count, 1], path[count, 2] = path[start, 0], path[start, 1], along
            count += 1
            for row in range(start, count):
                path[row, 3], path[row, 4] = along, start
            if along < 8 * neck:
                found[piece, 0] = 1
        _compare_sides(path, count, gauge, boxes, found, piece)


@kernel
def _compare_sides(
    path: np.ndarray, count: int, gauge: _Gauge, boxes: np.ndarray, found: np.ndarray, piece: int
) -> None:
    """Look at every two steps of the path that come near each other, passing over far blocks of them at once."""
    neck, widest, _ = gauge
    step, blocks = STEP * neck, (count + _BLOCK - 2) // _BLOCK
    for block in range(blocks):
        left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
        for i in range(block * _BLOCK, min((block + 1) * _BLOCK + 1, count)):
            left, right = min(left, path[i, 0]), max(right, path[i, 0])
            top, bottom = min(top, path[i, 1]), max(bottom, path[i, 1])
        boxes[block, 0], boxes[block, 1], boxes[block, 2], boxes[block, 3] = left, top, right, bottom
    for a in range(blocks):
        for b in range(a, blocks):
            dx = max(0.0, boxes[a, 0] - boxes[b, 2], boxes[b, 0] - boxes[a, 2])
            dy = max(0.0, boxes[a, 1] - boxes[b, 3], boxes[b, 1] - boxes[a, 3])
            if dx * dx + dy * dy >= widest * widest:
                continue
            for i in range(a * _BLOCK, min((a + 1) * _BLOCK, count - 1)):
                x, y = path[i, 0], path[i, 1]
                ux, uy = path[i + 1, 0] - x, path[i + 1, 1] - y
                for j in range(max(b * _BLOCK, i + 2), min((b + 1) * _BLOCK, count - 1)):
                    dx, dy = path[j, 0] - x, path[j, 1] - y
                    apart, gap = dx * dx + dy * dy, path[j, 2] - path[i, 2]
                    if apart > (widest + step) * (widest + step):
                        continue
                    vx, vy = path[j + 1, 0] - path[j, 0], path[j + 1, 1] - path[j, 1]
                    same_ring = path[j, 4] == path[i, 4]
                    # A short stretch that runs on ahead, nearly straight, neither crosses nor pinches itself.
                    if same_ring and apart > 0.8 * gap * gap and ux * dx + uy * dy > 0 and vx * dx + vy * dy > 0:
                        continue
                    if path[i + 1, 4] != path[i, 4] or path[j + 1, 4] != path[j, 4]:
                        continue
                    turn = ux * vy - uy * vx
                    if abs(turn) > 1e-10:
                        s, t = (dx * vy - dy * vx) / turn, (dx * uy - dy * ux) / turn
                        if 1e-7 < s <= 1 + 1e-7 and -1e-7 <= t < 1 - 1e-7:
                            found[piece, 0], found[piece, 2], found[piece, 3] = 1, x + s * ux, y + s * uy
                    if path[i, 5] != path[j, 5] and _doubles_back(ux, uy, dx, dy, vx, vy):
                        found[piece, 0], found[piece, 2], found[piece, 3] = 1, x + dx + vx / 2, y + dy + vy / 2
                    _look_across(path, i, j, gauge, found, piece)
                    _look_across(path, j, i, gauge, found, piece)


@kernel
def _doubles_back(ux: float, uy: float, dx: float, dy: float, vx: float, vy: float) -> bool:
    """Whether step v, which starts d from the start of step u, runs back along it."""
    along, squared = ux * vx + uy * vy, ux * ux + uy * uy
    if along > -(_SHORTEST_STEP**2) or not 0 <= dx * ux + dy * uy + along / 2 <= squared:
        return False
    return max(abs(dx * uy - dy * ux), abs((dx + vx) * uy - (dy + vy) * ux)) < _HAIR * math.sqrt(squared)


@kernel
def _look_across(path: np.ndarray, i: int, j: int, gauge: _Gauge, found: np.ndarray, piece: int) -> None:
    """From corner `i` to the nearest point of step `j`."""
    neck, widest, taper = gauge
    x, y = path[i, 0], path[i, 1]
    px, py = x - path[j, 0], y - path[j, 1]
    vx, vy = path[j + 1, 0] - path[j, 0], path[j + 1, 1] - path[j, 1]
    if vx * py - vy * px <= 1e-9:
        return
    t = min(1.0, max(0.0, (px * vx + py * vy) / (vx * vx + vy * vy)))
    dx, dy = t * vx - px, t * vy - py
    width = math.sqrt(dx * dx + dy * dy)
    if width >= widest:
        return
    detour = math.inf
    if path[i, 4] == path[j, 4]:
        gap = abs(path[j, 2] + t * (path[j + 1, 2] - path[j, 2]) - path[i, 2])
        detour = min(gap, path[i, 3] - gap)
    # The link is a waist if no step from either of its ends makes it shorter.
    onward = (path[i + 1, 0] - x) * dx + (path[i + 1, 1] - y) * dy
    back = 0.0 if i == path[i, 4] else (path[i - 1, 0] - x) * dx + (path[i - 1, 1] - y) * dy
    beyond = -1 if t == 0 and j > path[j, 4] else 2 if t == 1 and path[j + 1, 2] < path[j, 3] else 0
    past = (x + dx - path[j + beyond, 0]) * dx + (y + dy - path[j + beyond, 1]) * dy if beyond else 0.0
    narrowest = max(onward, back, past) <= 1e-9 + taper * width * STEP * neck
    at_seam = path[i, 5] + path[j, 5] > 0
    if narrowest and at_seam and width < min(PINCH * neck, found[piece, 4]) and detour > 3 * width + STEP * neck:
        found[piece, 0], found[piece, 4] = 1, width
        found[piece, 5], found[piece, 6] = x + dx / 2, y + dy / 2
    if narrowest and at_seam and width < found[piece, 8] and detour > _STALK_DETOUR * neck:
        found[piece, 8], found[piece, 9], found[piece, 10] = width, x + dx / 2, y + dy / 2
    is_waist = narrowest and detour > _NECK_DETOUR * neck
    if is_waist or detour > _SPIKE_DETOUR * neck:
        found[piece, 0] = 1
        if at_seam:
            found[piece, 1], found[piece, 7] = min(found[piece, 1], width if is_waist else math.inf), 1

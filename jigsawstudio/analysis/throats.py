"""How narrow and how strong each piece is, from its medial axis.

Each sample of the boundary gets the largest disc that touches it from inside. Where the disc touches the far side
nearly opposite, the chord between the two contacts is a *throat*. A throat divides the piece, and the part that
reaches less far from it is taken as a cantilever, loaded at its farthest point. The forces rank pieces; they are
not tested loads.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from jigsawstudio.analysis.boundaries import WALL, Boundaries, FlatSeams, batches
from jigsawstudio.geometry.arrays import Floats, Indices, Points, Records, Singles, Starts
from jigsawstudio.geometry.kernel import in_parallel, kernel
from jigsawstudio.model.limits import BENDING_STRENGTH, SPIKE_NECKS, Limits, section_modulus

_STEP = 0.3
"""In necks: the boundary is sampled at least this often."""
_OPPOSITE = 1.8
"""A throat is at least this many radii of its disc, so that the sides are within about 50° of parallel."""
_NEAREST_CONTACT = 0.25
"""In necks. A disc looks past the samples this near to its own along the boundary, where the corners of the polyline
would stop it."""
_CHAMBER = 1.02
"""A throat is a neck if a disc this much wider fits on both sides of it. Less may come of flattening the curves."""
_TIP_WIDTH = 0.4
"""In necks. A shorter part than a spike that is cut narrower than this is a pointed tip, and carries no load."""
_THREAD_SHARE = 30

_FINDING = np.dtype(
    (np.record, [(name, np.float64) for name in ("neck", "force", "x", "y", "drawn_force", "drawn_x", "drawn_y")])
)
"""The forces are those for a bending strength of 1."""
_Record = Any


class Breaks(NamedTuple):
    """For each piece, the least force in newtons that breaks it (or inf), and the middle of the throat that gives."""

    forces: Floats
    points: Points


@dataclass(frozen=True, eq=False)
class Throats:
    """Each array has a row for each piece."""

    necks: Floats
    """The narrowest passage between two wider parts that each hold a disc of one minimum neck, or beside a hole.
    For a piece with none, it is the width of the largest disc that fits."""
    at_seams: Breaks
    """Among the throats with an end on an inner seam."""
    drawn: Breaks
    """Among the throats between two walls, which no change of the seams would widen."""


def measure_throats(flat: FlatSeams, pieces: Indices, limits: Limits) -> Throats:
    """The least neck and the breaking force of `pieces`, whose seams must all be in `flat`."""
    boundaries = Boundaries(flat, pieces, _STEP * limits.neck)
    material = float(limits.neck), float(limits.kerf), float(limits.thickness)
    found = np.full(len(pieces), np.nan, _FINDING)
    found["force"] = found["drawn_force"] = np.inf

    def work(first: int, last: int) -> None:
        for start, stop in batches(first, last):
            _measure_pieces(*boundaries.sample(start, stop), *material, found[start:stop])

    in_parallel(work, len(pieces), _THREAD_SHARE)
    at_seams = Breaks(BENDING_STRENGTH * found["force"], np.stack([found["x"], found["y"]], axis=1))
    drawn = Breaks(BENDING_STRENGTH * found["drawn_force"], np.stack([found["drawn_x"], found["drawn_y"]], axis=1))
    return Throats(found["neck"], at_seams, drawn)


@kernel
def _measure_pieces(
    samples: Records, starts: Starts, neck: float, kerf: float, thickness: float, found: Records
) -> None:
    for piece in range(len(found)):
        path = samples[starts[piece] : starts[piece + 1]]
        # Plain rows in single precision let the processor compare several samples at once.
        x, y = np.empty(len(path), np.float32), np.empty(len(path), np.float32)
        for i in range(len(path)):
            x[i], y[i] = path[i].x - path[0].x, path[i].y - path[0].y
        radii, contacts = _fit_discs(path, x, y, _NEAREST_CONTACT * neck)
        _judge_throats(path, x, y, radii, contacts, neck, kerf, thickness, found[piece])


@kernel
def _fit_discs(path: Records, x: Singles, y: Singles, nearest: float) -> tuple[Singles, np.ndarray]:
    """For each sample, the radius of the largest disc that touches it from inside, and the disc's other contact.

    The disc with unit normal n that passes through a point at offset d has the curvature 2 n·d / d·d.
    """
    count = len(path)
    normal_x, normal_y = np.empty(count, np.float32), np.empty(count, np.float32)
    first = 0
    for last in range(count):
        if last + 1 < count and path[last + 1].ring == first:
            continue
        for i in range(first, last + 1):
            before, after = i - 1 if i > first else last - 1, i + 1 if i < last else first + 1
            ax, ay, bx, by = x[i] - x[before], y[i] - y[before], x[after] - x[i], y[after] - y[i]
            a, b = math.sqrt(ax * ax + ay * ay) + 1e-9, math.sqrt(bx * bx + by * by) + 1e-9
            tangent_x, tangent_y = ax / a + bx / b, ay / a + by / b
            length = math.sqrt(tangent_x * tangent_x + tangent_y * tangent_y) + 1e-9
            normal_x[i], normal_y[i] = -tangent_y / length, tangent_x / length
        first = last + 1

    half_curvatures, contacts = np.zeros(count, np.float32), np.zeros(count, np.int32)
    least_squared = np.float32(nearest * nearest)
    for other in range(count):
        other_x, other_y, contact = x[other], y[other], np.int32(other)
        for i in range(count):
            dx, dy = other_x - x[i], other_y - y[i]
            half_curvature = (normal_x[i] * dx + normal_y[i] * dy) / max(dx * dx + dy * dy, least_squared)
            tighter = half_curvature > half_curvatures[i]
            contacts[i] = contact if tighter else contacts[i]
            half_curvatures[i] = half_curvature if tighter else half_curvatures[i]
    for i in range(count):
        half_curvatures[i] = 0.5 / half_curvatures[i] if half_curvatures[i] else 0.0
    return half_curvatures, contacts


@kernel
def _judge_throats(
    path: Records,
    x: Singles,
    y: Singles,
    radii: Singles,
    contacts: np.ndarray,
    neck: float,
    kerf: float,
    thickness: float,
    found: _Record,
) -> None:
    found.neck = 2 * radii.max()
    lows, highs = np.empty(len(path), np.int32), np.empty(len(path), np.int32)
    widths, count = np.empty(len(path)), 0
    for i in range(len(path)):
        j = contacts[i]
        chord = math.sqrt((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2)
        if radii[i] == 0 or chord <= _OPPOSITE * min(radii[i], chord * chord / _NEAREST_CONTACT / neck):
            continue
        if path[i].ring != path[j].ring:  # the piece goes round a hole, so nothing hangs on this alone
            found.neck = min(found.neck, _measure_clearance(path, i, j))
            continue
        lows[count], highs[count], widths[count] = min(i, j), max(i, j), _measure_clearance(path, i, j)
        count += 1
    lows, highs = lows[:count], highs[:count]

    middle_x, middle_y = (x[lows] + x[highs]) * np.float32(0.5), (y[lows] + y[highs]) * np.float32(0.5)
    levers, chambers = _measure_sides(x, y, radii, lows, highs, middle_x, middle_y)
    for k in range(count):
        width, lever = widths[k], levers[k]
        if 2 * chambers[k] >= max(neck, _CHAMBER * width):
            found.neck = min(found.neck, width)
        low, high = path[lows[k]], path[highs[k]]
        chord = math.sqrt((low.x - high.x) ** 2 + (low.y - high.y) ** 2)
        if chord - kerf < _TIP_WIDTH * neck and lever < (SPIKE_NECKS + 0.5) * neck:
            continue
        force = section_modulus(max(chord - kerf, 0.0), thickness) / lever
        if low.seam == WALL and high.seam == WALL:
            if force < found.drawn_force:
                found.drawn_force, found.drawn_x, found.drawn_y = force, (low.x + high.x) / 2, (low.y + high.y) / 2
        elif force < found.force:
            found.force, found.x, found.y = force, (low.x + high.x) / 2, (low.y + high.y) / 2


@kernel
def _measure_sides(
    x: Singles, y: Singles, radii: Singles, lows: np.ndarray, highs: np.ndarray, middle_x: Singles, middle_y: Singles
) -> tuple[Singles, Singles]:
    """For each throat, the lesser over its two sides of: the reach from its middle, and the largest disc's radius.

    One side has the samples from `lows` to `highs`, and the other has the rest.
    """
    count, zero = len(lows), np.float32(0)
    reach_within, reach_beyond = np.zeros(count, np.float32), np.zeros(count, np.float32)
    disc_within, disc_beyond = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for i in range(len(x)):
        sample, sample_x, sample_y, radius = np.int32(i), x[i], y[i], radii[i]
        for k in range(count):
            dx, dy = sample_x - middle_x[k], sample_y - middle_y[k]
            squared, within = dx * dx + dy * dy, (lows[k] <= sample) & (sample <= highs[k])
            reach_within[k] = max(reach_within[k], squared if within else zero)
            reach_beyond[k] = max(reach_beyond[k], zero if within else squared)
            disc_within[k] = max(disc_within[k], radius if within else zero)
            disc_beyond[k] = max(disc_beyond[k], zero if within else radius)
    for k in range(count):
        reach_within[k] = math.sqrt(min(reach_within[k], reach_beyond[k]))
        disc_within[k] = min(disc_within[k], disc_beyond[k])
    return reach_within, disc_within


@kernel
def _measure_clearance(path: Records, i: int, j: int) -> float:
    """The distance from sample `i` to the two steps that meet at sample `j`."""
    least = math.inf
    for beside in (j - 1, j + 1):
        if 0 <= beside < len(path) and path[beside].ring == path[j].ring:
            px, py = path[i].x - path[j].x, path[i].y - path[j].y
            vx, vy = path[beside].x - path[j].x, path[beside].y - path[j].y
            foot = min(1.0, max(0.0, (px * vx + py * vy) / (vx * vx + vy * vy + 1e-18)))
            least = min(least, math.sqrt((px - foot * vx) ** 2 + (py - foot * vy) ** 2))
    return least

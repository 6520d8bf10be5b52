"""Fitting connectors on seams one after another, each where it stays clear of all that is already there.

Lines are rows of closely spaced samples, so that clearance is a distance between points. A connector can only come
near the seams of its own two pieces, and only those are looked at.
"""

import math
from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry.arrays import ComplexPoints, Floats, IndexPairs, Indices, Records, Singles, Starts
from jigsawstudio.geometry.inline import measure_length
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.styles.tabs.connectors import SHOULDER_HANDLE

X, Y, FROM_END, GAP = range(4)
"""The rows of an array of samples. FROM_END is the distance along the seam to its nearer end, and GAP how far other
lines must keep away; both are in mm."""
MOST_SAMPLES = 320
"""On one seam with its connector. The most winding head takes about 70, and a drawing of many curves one for each."""
SAMPLES_PER_GAP = 3

FIT = np.dtype([("head", np.int64), ("position", float), ("side", np.int64)], align=True)
NO_HEAD = -1

_MOST_SHOULDER_SAMPLES = 32
_WEDGE = 0.42
"""Seams that meet must part at 50°: their samples may be this share of their distances from the end apart."""
_LEAST_COSINE = 0.5  # a shoulder's chord lies within 60° of its heading at both ends
_BEHIND_COSINE = 0.3  # a point over 72° from the way that a seam leaves its junction lies behind it
_STRIDE = 7  # a head is tested at every seventh sample first, which finds most clashes at once


class Surroundings(NamedTuple):
    """Seam `s` has `counts[s]` samples from column `starts[s]`, and room for more if it is to take a connector.

    Piece `p` has the seams `piece_seams[piece_starts[p]:piece_starts[p + 1]]`, which keep `gaps[p]` mm apart.
    No two pieces and the obstacles together have more than `most_near` samples.
    """

    samples: Singles
    starts: Starts
    counts: Indices
    sides: IndexPairs
    piece_seams: Indices
    piece_starts: Starts
    gaps: Floats
    obstacle_samples: Singles
    most_near: int


class Heads(NamedTuple):
    """Head `h` has the samples `starts[h]` to `starts[h + 1]`, with their distances `along` it from its start.

    `headings` are its unit directions at its two ends, and `reaches` its greatest distance from its foot.
    """

    points: ComplexPoints
    along: Floats
    starts: Starts
    headings: ComplexPoints
    reaches: Floats


@kernel
def fit_connectors(
    seams: Indices,
    bases: ComplexPoints,
    choices: Indices,
    positions: Floats,
    first_sides: Indices,
    heads: Heads,
    surroundings: Surroundings,
    neck: float,
    least_radius: float,
    corner_reach: float,
) -> Records:
    """A FIT for each of `seams`, in order, whose samples in `surroundings` become those of its connector.

    Each seam has a row of `choices` (heads) and of `positions` on its base, best first. It takes the first head that
    is clear at any of them, on either side; NO_HEAD if there is none. A head stays `neck` mm from its own shoulders,
    and they bend no tighter than `least_radius` times its length. A corner of a piece is a short lever, so within
    `corner_reach` mm of the seam's junctions the lines that meet there need only be a neck away.
    """
    fits = np.zeros(len(seams), FIT)
    samples = surroundings.samples
    near = np.empty((4, surroundings.most_near), np.float32)
    line = np.empty(MOST_SAMPLES, np.complex128)
    from_end = np.empty(len(line))
    for row, seam in enumerate(seams):
        fit, base = fits[row], bases[row]
        fit["head"] = NO_HEAD
        near_count = _gather_near(seam, base, _find_range(heads.reaches, choices[row])[1], surroundings, near)
        _narrow_gaps_at_corners(base, corner_reach, neck, near, near_count)
        spacing = _find_range(surroundings.gaps, surroundings.sides[seam])[0] / SAMPLES_PER_GAP
        for trial in range(choices.shape[1] * positions.shape[1] * 2):
            head = choices[row, trial // (2 * positions.shape[1])]
            position, side = positions[row, trial // 2 % positions.shape[1]], first_sides[row] * (1 - trial % 2 * 2)
            first, stop = heads.starts[head], heads.starts[head + 1]
            if stop - first + 2 * _MOST_SHOULDER_SAMPLES > MOST_SAMPLES:
                continue
            count = _trace_if_clear(
                heads.points[first:stop], heads.along[first:stop], heads.headings[head, 0], heads.headings[head, 1],
                base, position, side, neck, least_radius, spacing, near, near_count, line, from_end,
            )  # fmt: skip
            if count:
                fit["head"], fit["position"], fit["side"] = head, position, side
                surroundings.counts[seam], start = count, surroundings.starts[seam]
                for at in range(count):
                    samples[X, start + at], samples[Y, start + at] = line[at].real, line[at].imag
                    samples[FROM_END, start + at] = from_end[at]
                break
    return fits


@kernel
def _find_range(values: Floats, chosen: Indices) -> tuple[float, float]:
    """The least and greatest of `values[chosen]`. Indexing with an array would take seconds to compile."""
    least, greatest = math.inf, -math.inf
    for index in chosen:
        least, greatest = min(least, values[index]), max(greatest, values[index])
    return least, greatest


@kernel
def _gather_near(seam: int, base: ComplexPoints, reach: float, surroundings: Surroundings, near: Singles) -> int:
    """Fill `near` with the samples that a connector on the seam might touch, and return their number."""
    samples, obstacles, count = surroundings.samples, surroundings.obstacle_samples, 0
    middle = (base[0] + 3 * base[1] + 3 * base[2] + base[3]) / 8
    half = max(abs(base[0] - middle), abs(base[3] - middle))
    radius = max(half, reach + half / 2) + _find_range(surroundings.gaps, surroundings.sides[seam])[1]
    for piece in surroundings.sides[seam]:
        for slot in range(surroundings.piece_starts[piece], surroundings.piece_starts[piece + 1]):
            other = surroundings.piece_seams[slot]
            first = surroundings.starts[other]
            for at in range(first, first + (surroundings.counts[other] if other != seam else 0)):
                if (samples[X, at] - middle.real) ** 2 + (samples[Y, at] - middle.imag) ** 2 < radius * radius:
                    near[X, count], near[Y, count] = samples[X, at], samples[Y, at]
                    near[FROM_END, count], near[GAP, count] = samples[FROM_END, at], surroundings.gaps[piece]
                    count += 1
    for at in range(obstacles.shape[1]):
        if (obstacles[X, at] - middle.real) ** 2 + (obstacles[Y, at] - middle.imag) ** 2 < radius * radius:
            for field in range(4):
                near[field, count] = obstacles[field, at]
            count += 1
    return count


@kernel
def _narrow_gaps_at_corners(base: ComplexPoints, reach: float, neck: float, near: Singles, count: int) -> None:
    """What lies behind a junction, such as the far side of a slit, is also treated as a line that starts there."""
    is_short = measure_length(base[3] - base[0]) <= 2 * reach
    for junction, handle in ((base[0], base[1]), (base[3], base[2])):
        leaving = (handle - junction) * (1 / measure_length(handle - junction))
        for at in range(count):
            offset = complex(near[X, at], near[Y, at]) - junction
            distance = measure_length(offset)
            if is_short and distance - 1e-3 <= near[FROM_END, at] <= reach:  # on a line that starts at this junction
                near[GAP, at] = min(near[GAP, at], neck)
            if (offset * leaving.conjugate()).real < _BEHIND_COSINE * distance:
                near[FROM_END, at] = min(near[FROM_END, at], distance)


@kernel
def _clashes(point: complex, from_end: float, near: Singles, count: int) -> bool:
    """Counted in single precision and with no early exit, so that the compiler can vectorise the loop."""
    x, y, own, wedge = np.float32(point.real), np.float32(point.imag), np.float32(from_end), np.float32(_WEDGE)
    clash = False
    for at in range(count):
        dx, dy = near[X, at] - x, near[Y, at] - y
        squared, gap, opening = dx * dx + dy * dy, near[GAP, at], wedge * (own + near[FROM_END, at])
        clash |= (squared < gap * gap) & (squared < opening * opening)
    return clash


@kernel
def _mirror(point: complex, side: int) -> complex:
    return complex(point.real, side * point.imag)


@kernel
def _is_gentle(chord: complex, leaving: complex, arriving: complex, least_radius: float) -> bool:
    """Whether a shoulder with these unit headings runs forward, and bends no tighter than `least_radius` mm."""
    length = measure_length(chord)
    out, back = leaving * chord.conjugate() * (1 / length), arriving * chord.conjugate() * (1 / length)
    curvature = 2 * max(abs(2 * out.imag + back.imag), abs(out.imag + 2 * back.imag)) / length  # at an end, roughly
    return min(out.real, back.real) > _LEAST_COSINE and curvature * least_radius < 1


@kernel
def _trace_if_clear(
    head: ComplexPoints,
    along_head: Floats,
    first_heading: complex,
    last_heading: complex,
    base: ComplexPoints,
    position: float,
    side: int,
    neck: float,
    least_radius: float,
    spacing: float,
    near: Singles,
    near_count: int,
    line: ComplexPoints,
    from_end: Floats,
) -> int:
    """Sample the seam that `tabs.heads.lay_heads` would draw into `line`. Returns the count, or 0 for a clash."""
    t, s = position, 1 - position
    foot = s * s * (s * base[0] + 3 * t * base[1]) + t * t * (3 * s * base[2] + t * base[3])
    along = s * s * (base[1] - base[0]) + 2 * s * t * (base[2] - base[1]) + t * t * (base[3] - base[2])
    along *= 1 / measure_length(along)
    # Both shoulders are taken from their junction towards the head.
    junctions = (base[0], base[3])
    chords = (foot + along * _mirror(head[0], side) - base[0], foot + along * _mirror(head[-1], side) - base[3])
    handles = (base[1] - base[0], base[2] - base[3])
    leaving = (handles[0] * (1 / measure_length(handles[0])), handles[1] * (1 / measure_length(handles[1])))
    arriving = (along * _mirror(first_heading, side), -along * _mirror(last_heading, side))
    for end in range(2):
        if not _is_gentle(chords[end], leaving[end], arriving[end], least_radius * along_head[-1]):
            return 0

    lengths = (measure_length(chords[0]), measure_length(chords[1]))
    for offset in range(_STRIDE):
        for at in range(_STRIDE - 1 - offset, len(head), _STRIDE):
            line[at] = foot + along * _mirror(head[at], side)
            from_end[at] = min(lengths[0] + along_head[at], lengths[1] + along_head[-1] - along_head[at])
            if _clashes(line[at], from_end[at], near, near_count):
                return 0

    count = len(head)
    for end in range(2):
        start, stop, handle = junctions[end], junctions[end] + chords[end], SHOULDER_HANDLE * lengths[end]
        second, third = start + handle * leaving[end], stop - handle * arriving[end]
        steps = min(int(lengths[end] / spacing) + 1, _MOST_SHOULDER_SAMPLES)
        for step in range(steps):
            t, s = step / steps, 1 - step / steps
            line[count] = s * s * (s * start + 3 * t * second) + t * t * (3 * s * third + t * stop)
            from_end[count] = t * lengths[end]
            if step and _clashes(line[count], from_end[count], near, near_count):
                return 0
            for at in range(len(head)):
                way = s * lengths[end] + (along_head[-1] - along_head[at] if end else along_head[at])
                across = line[at] - line[count]
                if across.real * across.real + across.imag * across.imag < min(neck, _WEDGE * way) ** 2:
                    return 0
            count += 1
    return count

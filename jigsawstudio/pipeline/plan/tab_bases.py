"""Making a fixed seam ready for tabs. A tab is drawn on a base of one cubic, about as long as a piece is wide."""

import numpy as np

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arclength import MARKS_PER_CURVE
from jigsawstudio.geometry.arrays import (
    ComplexPoints,
    Curves,
    Floats,
    Ids,
    IndexPairs,
    Indices,
    Mask,
    Parameters,
    Starts,
)
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import Seams
from jigsawstudio.pipeline.plan.skeleton import number_seams

_STEPS_PER_PITCH = 16
_SHORTEST_BASE, _LONGEST_BASE = 7, 24
"""In steps."""
_LONG_STRETCH = 26
"""In steps: a seam gets one base for each stretch of this length that it has begun."""
_TOLERANCE = 0.035
"""In pitches: how far a base may stray from the line that it stands for."""
_PROBE_STEPS = 9
"""A base is compared with its line at the points that divide it into this many parts."""
_MOST_BEND = 1.12
"""The length of a base over its chord. On a tighter bend a tab's shoulders would fold."""


def lay_tab_bases(cut: Cut, seams: Indices, pitches: Floats) -> tuple[Cut, Ids]:
    """The cut with the smooth stretches of some seams made into seams of one cubic each, and the ids of those.

    `pitches` are the piece sizes at the seams. What is left between the stretches stays as it is, in seams of its own.
    """
    is_long = cut.chains.lengths[seams] > pitches * _SHORTEST_BASE / _STEPS_PER_PITCH
    seams, pitches = seams[is_long], pitches[is_long]
    if not len(seams):
        return cut, np.empty(0, np.int64)
    parts, sources, is_base = _divide_into_bases(cut.chains.take(seams), pitches)
    side_ids = cut.seams.side_ids[seams[sources]]
    new = number_seams(Seams.of(parts, left=side_ids[:, 0], right=side_ids[:, 1]), cut)
    return assemble(Seams.concatenate(cut.seams.without(seams), new), cut), new.ids[is_base]


def _divide_into_bases(chains: Chains, pitches: Floats) -> tuple[Chains, Indices, Mask]:
    """The chains in consecutive parts, the chain of each part, and whether it is a base."""
    parameters, starts = _space_steps(chains, pitches / _STEPS_PER_PITCH)
    points = bezier.point_at(chains.curves, parameters)
    points[starts[:-1]], points[starts[1:] - 1] = chains.ends.transpose(1, 0, 2)
    spans, bases, is_base = _fit_bases(bezier.as_complex(points), starts, chains.closed, _TOLERANCE * pitches)

    exact = _take_between(chains.curves, *parameters[spans[~is_base]].T)
    exact = exact.with_ends(points[spans[~is_base]], copy=False)
    parts = Chains.concatenate([exact, Chains.of_single_curves(bezier.as_pairs(bases[is_base]))])
    places = np.argsort(np.argsort(is_base, kind="stable"))
    return parts.take(places), np.searchsorted(starts, spans[:, 0], side="right") - 1, is_base


def _space_steps(chains: Chains, spacings: Floats) -> tuple[Parameters, Starts]:
    """Evenly spaced parameters along each chain, counted along the curves of all; and each chain's first."""
    marks = np.linspace(0, 1, MARKS_PER_CURVE + 1)
    chords = bezier.norms(np.diff(bezier.evaluate(chains.curves[:, None], marks), axis=1))
    along = np.concatenate([[0], np.cumsum(chords)])
    at_ends = along[MARKS_PER_CURVE * chains.starts]
    steps = np.maximum(2, np.rint(np.diff(at_ends) / spacings)).astype(np.int64)
    starts = ragged.starts_of(steps + 1)
    owners = ragged.owners(starts)
    distances = at_ends[owners] + (np.diff(at_ends) / steps)[owners] * ragged.ranks(starts)
    parameters = np.interp(distances, along, np.arange(len(along)) / MARKS_PER_CURVE)
    parameters[starts[:-1]], parameters[starts[1:] - 1] = chains.starts[:-1], chains.starts[1:]
    return parameters, starts


def _take_between(curves: Curves, begins: Parameters, ends: Parameters) -> Chains:
    """The chain between each two parameters. Whole curves are kept bit for bit."""
    first = begins.astype(np.int64)
    starts = ragged.starts_of(np.ceil(ends).astype(np.int64) - first)
    owners = ragged.owners(starts)
    index = first[owners] + ragged.ranks(starts)
    from_t, to_t = np.maximum(begins[owners] - index, 0), np.minimum(ends[owners] - index, 1)
    parts, partial = curves[index], (from_t > 0) | (to_t < 1)
    parts[partial] = bezier.portions(parts[partial], from_t[partial], to_t[partial])
    return Chains(parts, starts)


@kernel
def _fit_bases(
    points: ComplexPoints, starts: Starts, closed: Mask, tolerances: Floats
) -> tuple[IndexPairs, ComplexPoints, Mask]:
    """Each line of evenly spaced points in parts: their first and last points, their cubics, and which are bases."""
    spans, bases = np.empty((len(points), 2), np.int64), np.empty((len(points), 4), np.complex128)
    is_base, count = np.zeros(len(points), np.bool_), 0
    for line in range(len(closed)):
        offset, done = starts[line], 0
        own = points[offset : starts[line + 1]]
        last = len(own) - 1
        stretches = max(-(-last // _LONG_STRETCH), 2 if closed[line] else 1)
        for stretch in range(stretches):
            first, final = round(last * stretch / stretches), round(last * (stretch + 1) / stretches)
            start, stop = _find_longest_base(own, first, final, tolerances[line])
            if stop > start > done:
                spans[count, 0], spans[count, 1] = offset + done, offset + start
                count += 1
            if stop > start:
                spans[count, 0], spans[count, 1], is_base[count] = offset + start, offset + stop, True
                bases[count, 0], bases[count, 1], bases[count, 2], bases[count, 3] = _draw_base(own, start, stop)
                count, done = count + 1, stop
        if last > done:
            spans[count, 0], spans[count, 1] = offset + done, offset + last
            count += 1
    return spans[:count], bases[:count], is_base[:count]


@kernel
def _find_longest_base(points: ComplexPoints, first: int, final: int, tolerance: float) -> tuple[int, int]:
    """The ends of the longest run of the points that one Hermite cubic follows. They are equal if there is none."""
    for length in range(min(_LONGEST_BASE, final - first), _SHORTEST_BASE - 1, -1):
        best, least = -1, np.inf
        for start in range(first, final - length + 1):
            a, b, c, d = _draw_base(points, start, start + length)
            error = 0.0
            for probe in range(1, _PROBE_STEPS):
                step = round(probe * length / _PROBE_STEPS)
                t, s = step / length, 1 - step / length
                on_base = s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)
                error = max(error, abs(on_base - points[start + step]))
            if error <= tolerance and error < least and 3 * abs(b - a) <= _MOST_BEND * abs(d - a):
                best, least = start, error
        if best >= 0:
            return best, best + length
    return first, first


@kernel
def _draw_base(points: ComplexPoints, start: int, stop: int) -> tuple[complex, complex, complex, complex]:
    """The Hermite cubic between two of the points, with the slopes that the line has there."""
    before, after, third = max(start - 1, 0), min(stop + 1, len(points) - 1), (stop - start) / 3
    leaving = (points[start + 1] - points[before]) / (start + 1 - before) * third
    arriving = (points[after] - points[stop - 1]) / (after - stop + 1) * third
    return points[start], points[start] + leaving, points[stop] - arriving, points[stop]

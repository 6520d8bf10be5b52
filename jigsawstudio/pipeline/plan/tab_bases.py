"""Making a fixed seam ready for tabs. A tab is drawn on a base of one cubic, about as long as a piece is wide."""

from itertools import pairwise

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import space_parameters
from jigsawstudio.geometry.arrays import Curves, Floats, Ids, Indices, Points
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import Seams
from jigsawstudio.pipeline.plan.skeleton import number_seams
from jigsawstudio.styles.tabs.shapes import hermite

_STEPS_PER_PITCH = 16
_SHORTEST_BASE, _LONGEST_BASE = 7, 24
"""In steps."""
_LONG_STRETCH = 26
"""In steps: a seam gets one base for each stretch of this length that it has begun."""
_TOLERANCE = 0.035
"""In pitches: how far a base may stray from the line that it stands for."""
_PROBES = np.linspace(0, 1, 10)[1:-1]
_MOST_BEND = 1.12
"""The length of a base over its chord. On a tighter bend a tab's shoulders would fold."""


def lay_tab_bases(cut: Cut, seams: Indices, pitches: Floats) -> tuple[Cut, Ids]:
    """The cut with the smooth stretches of some seams made into seams of one cubic each, and the ids of those.

    `pitches` are the piece sizes at the seams. What is left between the stretches stays as it is, in seams of its own.
    """
    replaced, parts, sources, is_base = [], [], [], []
    for seam, pitch in zip(seams.tolist(), pitches.tolist(), strict=True):
        if cut.chains.lengths[seam] > pitch * _SHORTEST_BASE / _STEPS_PER_PITCH:
            replaced.append(seam)
            for part, base in _divide_into_bases(cut.chains[seam], pitch):
                parts.append(part)
                sources.append(seam)
                is_base.append(base)
    if not parts:
        return cut, np.empty(0, np.int64)
    side_ids = cut.seams.side_ids[sources]
    new = number_seams(Seams.of(parts, left=side_ids[:, 0], right=side_ids[:, 1]), cut)
    return assemble(Seams.joined(cut.seams.without(replaced), new), cut), new.ids[is_base]


def _divide_into_bases(chain: Curves, pitch: float) -> list[tuple[Curves, bool]]:
    """The chain in consecutive parts, each with whether it is a base."""
    parameters = space_parameters(chain, pitch / _STEPS_PER_PITCH)
    points = bezier.point_at(chain, parameters)
    points[0], points[-1] = chain[0, 0], chain[-1, 3]
    last = len(points) - 1
    stretch_count = max(-(-last // _LONG_STRETCH), 2 if bezier.is_closed(chain) else 1)
    stops = np.rint(np.linspace(0, last, stretch_count + 1)).astype(int).tolist()

    def keep_exactly(start: int, stop: int) -> list[tuple[Curves, bool]]:
        if stop == start:
            return []
        part = bezier.between(chain, parameters[start], parameters[stop])
        part[0, 0], part[-1, 3] = points[start], points[stop]
        return [(part, False)]

    parts, done = [], 0
    for first, final in pairwise(stops):
        if found := _fit_longest_base(points, first, final, _TOLERANCE * pitch):
            start, stop, base = found
            parts += [*keep_exactly(done, start), (base, True)]
            done = stop
    return parts + keep_exactly(done, last)


def _fit_longest_base(points: Points, first: int, final: int, tolerance: float) -> tuple[int, int, Curves] | None:
    """The longest run of the evenly spaced points that one Hermite cubic follows: its two ends, and that cubic."""
    steps = np.arange(final - first + 1)
    spans = steps - steps[:, None]
    starts, stops = np.add(np.nonzero((spans >= _SHORTEST_BASE) & (spans <= _LONGEST_BASE)), first)
    lengths = (stops - starts)[:, None]
    places = bezier.as_complex(points)
    slopes = np.gradient(places)
    leaving, arriving = slopes[starts] * lengths[:, 0] / 3, slopes[stops] * lengths[:, 0] / 3
    curves = bezier.as_pairs(hermite(places[starts], leaving, arriving, places[stops]))
    probes = np.rint(_PROBES * lengths).astype(np.int64)
    fitted = bezier.evaluate(curves[:, None], probes / lengths)
    errors = bezier.norms(fitted - points[starts[:, None] + probes]).max(axis=1, initial=0)
    is_gentle = 3 * np.abs(leaving) <= _MOST_BEND * np.abs(places[stops] - places[starts])
    fitting = np.flatnonzero((errors <= tolerance) & is_gentle)
    if not len(fitting):
        return None
    best = fitting[np.lexsort((errors[fitting], -lengths[fitting, 0]))[0]]
    return int(starts[best]), int(stops[best]), curves[best, None]

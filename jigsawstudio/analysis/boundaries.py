"""The boundaries of pieces as closely spaced samples, which the compiled checks walk along."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jigsawstudio.geometry import halfedge, ragged
from jigsawstudio.geometry.arrays import Floats, HalfEdges, Indices, Mask, Points, Records, Starts
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.model.cut import Cut

WALL = -1
SAMPLE = np.dtype(
    (
        np.record,
        [
            ("x", np.float64),
            ("y", np.float64),
            ("along", np.float64),  # the distance from the start of its ring
            ("ring_length", np.float64),
            ("ring", np.int32),  # the index of its ring's first sample among those of the piece
            ("seam", np.int32),  # tells the inner seams apart that the steps from samples lie on; else WALL
        ],
    )
)
"""A point of a piece's boundary. Each ring has the piece on its left, and ends with a copy of its first sample."""

BATCH = 32
"""The samples of so many pieces stay in the processor's cache while they are worked on."""


@dataclass(frozen=True, eq=False)
class FlatSeams:
    """Some seams of a cut as polylines: `lines[i]` is seam `seams[i]`, and `seams` is sorted."""

    cut: Cut
    seams: Indices
    lines: Polylines

    @staticmethod
    def of(cut: Cut, flatness: float, pieces: Indices | None = None) -> "FlatSeams":
        """The seams that bound `pieces` (default: all), within `flatness` of their curves."""
        seams = np.arange(len(cut.seams)) if pieces is None else cut.seams_of(pieces)
        chains = cut.chains if len(seams) == len(cut.seams) else cut.chains.take(seams)
        return FlatSeams(cut, seams, chains.flatten(flatness))

    @cached_property
    def lengths(self) -> Floats:
        return np.diff(self.lines.distances()[self.lines.starts[1:] - 1], prepend=0)


class Boundaries:
    """Samples round some pieces, all of whose seams are in `flat`: every corner of the lines, and more between them
    so that no step is as long as `step`. They are made a batch at a time."""

    def __init__(self, flat: FlatSeams, pieces: Indices, step: float) -> None:
        self._lines, self._step = flat.lines, float(step)
        self._rings = flat.cut.rings.take(pieces)
        line = np.searchsorted(flat.seams, halfedge.seam_of(self._rings.edges))
        self._edges = halfedge.forward(line) + halfedge.side_of(self._rings.edges)
        self._inner = flat.cut.seams.inner[flat.seams]
        most_per_line = np.diff(flat.lines.starts) + np.ceil(flat.lengths / step).astype(np.int64) + 1
        self._room = ragged.starts_of(most_per_line[line])[self._rings.starts[self._rings.of_piece]]

    def sample(self, first: int, last: int) -> tuple[Records, Starts]:
        """The `SAMPLE`s of `pieces[first:last]`, as a ragged array."""
        samples = np.empty(self._room[last] - self._room[first], SAMPLE)
        starts = np.zeros(last - first + 1, np.int64)
        rings = self._edges, self._rings.starts, self._rings.of_piece[first : last + 1]
        _sample_rings(self._lines.points, self._lines.starts, self._inner, *rings, self._step, samples, starts)
        return samples, starts


def batches(first: int, last: int) -> list[tuple[int, int]]:
    return [(start, min(start + BATCH, last)) for start in range(first, last, BATCH)]


@kernel
def _sample_rings(
    points: Points,
    line_starts: Starts,
    inner: Mask,
    edges: HalfEdges,
    ring_starts: Starts,
    of_piece: Starts,
    step: float,
    samples: Records,
    starts: Starts,
) -> None:
    count = 0
    for piece in range(len(of_piece) - 1):
        for ring in range(of_piece[piece], of_piece[piece + 1]):
            first, along = count, 0.0
            for slot in range(ring_starts[ring], ring_starts[ring + 1]):
                line, way = halfedge.seam_of(edges[slot]), halfedge.direction_of(edges[slot])
                at = line_starts[line] if way > 0 else line_starts[line + 1] - 1
                for _ in range(line_starts[line + 1] - line_starts[line] - 1):
                    dx, dy = points[at + way, 0] - points[at, 0], points[at + way, 1] - points[at, 1]
                    length = math.sqrt(dx * dx + dy * dy)
                    parts = int(length / step) + 1
                    for part in range(parts):
                        sample = samples[count]
                        sample.x, sample.y = points[at, 0] + dx * part / parts, points[at, 1] + dy * part / parts
                        sample.along, sample.seam = along + length * part / parts, line if inner[line] else WALL
                        count += 1
                    along += length
                    at += way
            samples[count] = samples[first]
            samples[count].along = along
            count += 1
            for row in range(first, count):
                samples[row].ring_length, samples[row].ring = along, first - starts[piece]
        starts[piece + 1] = count

"""The boundaries of pieces as closely spaced samples, which the compiled checks walk along."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jigsawstudio.geometry import halfedge, ragged
from jigsawstudio.geometry.arrays import ComplexPoints, Floats, HalfEdges, Indices, Mask, Points, Records, Starts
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
_GRADING = 0.15
"""Near a sharp corner, a step is this share of the way to it."""
_POINT_SLOPE, _ROOT_SLOPE = 0.4, 1.4
"""Cotangents: a point turns by over 112° to the left, and a root by over 35° to the right."""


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
    so that no step is as long as `step`. Towards a sharp corner the steps shrink to `corner_step`.
    They are made a batch at a time."""

    def __init__(self, flat: FlatSeams, pieces: Indices, step: float, corner_step: float = math.inf) -> None:
        self._lines, self._steps = flat.lines, (float(step), float(corner_step))
        self._rings = flat.cut.rings.take(pieces)
        line = np.searchsorted(flat.seams, halfedge.seam_of(self._rings.edges))
        self._edges = halfedge.forward(line) + halfedge.side_of(self._rings.edges)
        self._inner = flat.cut.seams.inner[flat.seams]
        shortest = step if corner_step >= step else min(corner_step, step / 2)
        most_per_line = np.diff(flat.lines.starts) + np.ceil(flat.lengths / shortest).astype(np.int64) + 1
        self._room = ragged.starts_of(most_per_line[line])[self._rings.starts[self._rings.of_piece]]

    def sample(self, first: int, last: int) -> tuple[Records, Starts]:
        """The `SAMPLE`s of `pieces[first:last]`, as a ragged array."""
        samples = np.empty(self._room[last] - self._room[first], SAMPLE)
        starts = np.zeros(last - first + 1, np.int64)
        rings = self._edges, self._rings.starts, self._rings.of_piece[first : last + 1]
        _sample_rings(self._lines.points, self._lines.starts, self._inner, *rings, *self._steps, samples, starts)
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
    corner_step: float,
    samples: Records,
    starts: Starts,
) -> None:
    count, corners, seams = 0, np.empty(len(samples) + 3, np.complex128), np.empty(len(samples) + 3, np.int32)
    for piece in range(len(of_piece) - 1):
        for ring in range(of_piece[piece], of_piece[piece + 1]):
            size = 0
            for slot in range(ring_starts[ring], ring_starts[ring + 1]):
                line, way = halfedge.seam_of(edges[slot]), halfedge.direction_of(edges[slot])
                at = line_starts[line] if way > 0 else line_starts[line + 1] - 1
                for _ in range(line_starts[line + 1] - line_starts[line] - 1):
                    size += 1
                    corners[size], seams[size] = complex(points[at, 0], points[at, 1]), line if inner[line] else WALL
                    at += way
            # The ring is padded at both ends, so that each side has one before it and one after it.
            corners[0], corners[size + 1] = corners[size], corners[1]
            corners[size + 2] = corners[2]
            first = count
            count = _sample_sides(corners[: size + 3], seams, step, corner_step, samples, count)
            for row in range(first, count):
                samples[row].ring_length, samples[row].ring = samples[count - 1].along, first - starts[piece]
        starts[piece + 1] = count


@kernel
def _sample_sides(
    corners: ComplexPoints, seams: NDArray[np.int32], step: float, corner_step: float, samples: Records, count: int
) -> int:
    """Write the samples of one padded ring from row `count` on, and return the row after them."""
    first, along = count, 0.0
    for corner in range(1, len(corners) - 2):
        start, side = corners[corner], corners[corner + 1] - corners[corner]
        length = math.sqrt(side.real * side.real + side.imag * side.imag)
        is_graded = corner_step < min(step, length)
        from_sharp = is_graded and _is_sharp(start - corners[corner - 1], side)
        to_sharp = is_graded and _is_sharp(side, corners[corner + 2] - corners[corner + 1])
        even_step, done = length / (int(length / step) + 1), 0.0
        while True:
            sample, share = samples[count], done / length if done else 0.0
            sample.x, sample.y = start.real + side.real * share, start.imag + side.imag * share
            sample.along, sample.seam = along + done, seams[corner]
            count += 1
            to_corner = min(done if from_sharp else math.inf, length - done if to_sharp else math.inf)
            stride = min(even_step, max(corner_step, _GRADING * to_corner))
            done += stride
            if not done < length - stride / 100:
                break
        along += length
    samples[count] = samples[first]
    samples[count].along = along
    return count + 1


@kernel
def _is_sharp(arriving: complex, leaving: complex) -> bool:
    """Whether the corner between two sides is the tip of a point, or could be the root of an arm."""
    turn = leaving * arriving.conjugate()
    return turn.real < (-_POINT_SLOPE if turn.imag > 0 else _ROOT_SLOPE) * abs(turn.imag)

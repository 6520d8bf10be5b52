"""How points on lines push each other away, and are pushed by walls. Lengths are in point spacings.

Neighbours are found by spatial hashing, and kept for several iterations (Verlet lists).
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import (
    Indices,
    Singles,
    Starts,
)
from jigsawstudio.geometry.kernel import in_parallel, kernel

Slots: TypeAlias = NDArray[np.uint32]
"""Indices without a sign, which a kernel need not test for wrapping round."""
Particles: TypeAlias = Singles
"""Shape (n, 3), with these columns."""
_X, _Y, _STRENGTH = range(3)

_MOST_NEIGHBOURS = 32
"""Only a tangle has more within reach, and the rest are then left out."""
_ROW_SHARE = 1.3
"""A row of the hash table is this much longer than a square's, as most puzzles are wider than high."""
_THREAD_SHARE = 12_000


class Repulsion:
    """Every point is a particle that pushes and is pushed, or every second if `sparse`: those between then follow them.

    `points` are two rows, x and y: the lines that `starts` divides, then the walls. Neighbours are found once.
    """

    def __init__(
        self, points: Singles, starts: Starts, reach: float, strengths: tuple[float, float], sparse: bool
    ) -> None:
        stride, inside = 1 + sparse, np.diff(starts) - 2  # the ends of a line belong to its junctions
        self._starts, self._line_starts = starts, ragged.starts_of((inside + stride - 1) // stride)
        self._moving, self._reach, self._stride = self._line_starts[-1], reach, stride
        firsts = starts[:-1] + 1 - stride * self._line_starts[:-1]
        on_lines = np.repeat(firsts, np.diff(self._line_starts)) + np.arange(0, stride * self._moving, stride)
        self._sources = np.concatenate([on_lines, np.arange(starts[-1], points.shape[1], stride)])
        self._particles = np.empty((len(self._sources), 3), np.float32)
        self._particles[: self._moving, _STRENGTH], self._particles[self._moving :, _STRENGTH] = np.multiply(
            strengths, stride
        )
        _copy_positions(points, self._sources, self._particles)
        self._neighbours, self._neighbour_counts = self._find_neighbours()

    def _find_neighbours(self) -> tuple[Slots, Slots]:
        """The particles within reach of each moving particle, and how many they are."""
        particles, count = self._particles, len(self._particles)
        size = 1 << max(8, count.bit_length())
        row = int(math.sqrt(size) * _ROW_SHARE) | 1
        keys, members, ordered = (
            np.empty(count, np.uint32),
            np.empty(count, np.uint32),
            np.empty((count, 2), np.float32),
        )
        buckets = np.zeros(size + 4, np.uint32)
        _sort_into_cells(particles, self._reach, row, keys, buckets, members, ordered)
        table, counts = np.empty((self._moving, _MOST_NEIGHBOURS), np.uint32), np.empty(self._moving, np.uint32)
        cells, own = (keys, row, buckets, members, ordered), int(self._reach / self._stride)

        def work(first: int, last: int) -> None:
            _search(particles, self._line_starts, own, self._reach, *cells, first, last, table, counts)

        in_parallel(work, len(self._line_starts) - 1, max(1, len(self._line_starts) * _THREAD_SHARE // (4 * count + 1)))
        return table, counts

    def push(self, points: Singles, pushes: Singles) -> None:
        """Write the force on each point of the lines into the two rows of `pushes`."""
        _copy_positions(points, self._sources, self._particles)

        def work(first: int, last: int) -> None:
            _repel(
                self._particles,
                self._sources,
                self._neighbours,
                self._neighbour_counts,
                self._reach,
                first,
                last,
                pushes,
            )

        in_parallel(work, self._moving, _THREAD_SHARE)
        if self._stride > 1:
            _fill_between(self._starts, pushes)


@kernel
def _copy_positions(points: Singles, sources: Indices, particles: Particles) -> None:
    for particle in range(len(sources)):
        at = np.uint64(sources[particle])
        particles[particle, _X], particles[particle, _Y] = points[0, at], points[1, at]


@kernel
def _sort_into_cells(
    particles: Particles,
    reach: float,
    row: int,
    keys: Slots,
    buckets: Slots,
    members: Slots,
    ordered: Singles,
) -> None:
    """Cells are numbered row by row, and wrap round. Cell `k` gets `members[buckets[k + 1]:buckets[k + 2]]`."""
    mask = len(buckets) - 5
    for particle in range(len(particles)):
        keys[particle] = (
            math.floor(particles[particle, _X] / reach) + math.floor(particles[particle, _Y] / reach) * row
        ) & mask
        buckets[keys[particle] + 3] += 1
    for key in range(1, len(buckets)):
        buckets[key] += buckets[key - 1]
    for particle in range(len(particles)):
        slot = buckets[keys[particle] + 2]
        buckets[keys[particle] + 2] += 1
        members[slot], ordered[slot, 0], ordered[slot, 1] = particle, particles[particle, _X], particles[particle, _Y]


@kernel
def _search(
    particles: Particles,
    line_starts: Starts,
    own: int,
    reach: float,
    keys: Slots,
    row: int,
    buckets: Slots,
    members: Slots,
    ordered: Singles,
    first: int,
    last: int,
    table: Slots,
    counts: Slots,
) -> None:
    """List the neighbours of the particles of some lines. Three cells in a row are one run, unless they wrap round."""
    mask, reach_squared = len(buckets) - 5, np.float32(reach * reach)
    for line in range(first, last):
        for particle in range(line_starts[line], line_starts[line + 1]):
            x, y, found, near = particles[particle, _X], particles[particle, _Y], np.uint64(0), table[particle]
            # A line does not repel the stretch of itself that would be within reach if it were straight.
            low = max(particle - own, line_starts[line])
            span = np.uint64(min(particle + own, line_starts[line + 1] - 1) - low)
            for rise in (-row, 0, row):
                key, cells = (keys[particle] + rise - 1) & mask, 3
                while cells:
                    run = min(cells, mask + 1 - key)
                    for slot in range(np.uint64(buckets[key + 1]), np.uint64(buckets[key + 1 + run])):
                        dx, dy, other = ordered[slot, 0] - x, ordered[slot, 1] - y, members[slot]
                        near[found] = other
                        found += np.uint64((dx * dx + dy * dy < reach_squared) & (np.uint64(other - low) > span))
                        found = min(found, np.uint64(_MOST_NEIGHBOURS - 1))
                    key, cells = 0, cells - run
            counts[particle] = found


@kernel
def _repel(
    particles: Particles,
    sources: Indices,
    neighbours: Slots,
    counts: Slots,
    reach: float,
    first: int,
    last: int,
    pushes: Singles,
) -> None:
    """The push from each neighbour falls off as a square, to nothing at `reach`."""
    zero, one, tiny, per_reach = np.float32(0), np.float32(1), np.float32(1e-9), np.float32(1 / reach)
    for particle in range(np.uint64(first), np.uint64(last)):
        x, y, fx, fy = particles[particle, _X], particles[particle, _Y], zero, zero
        for slot in range(np.uint64(counts[particle])):
            other = neighbours[particle, slot]
            dx, dy = x - particles[other, _X], y - particles[other, _Y]
            distance = np.sqrt(dx * dx + dy * dy) + tiny
            near = one - distance * per_reach
            near = near if near > zero else zero  # quicker than max, which minds nan
            push = near * near * particles[other, _STRENGTH] / distance
            fx, fy = fx + push * dx, fy + push * dy
        at = np.uint64(sources[particle])
        pushes[0, at], pushes[1, at] = fx, fy


@kernel
def _fill_between(starts: Starts, pushes: Singles) -> None:
    """Give each point that is no particle the mean push of its two neighbours."""
    half = np.float32(0.5)
    for line in range(len(starts) - 1):
        last = starts[line + 1] - 2
        for at in range(starts[line] + 2, last + 1, 2):
            before, here, after = np.uint64(at - 1), np.uint64(at), np.uint64(at + 1 if at < last else at - 1)
            pushes[0, here] = half * (pushes[0, before] + pushes[0, after])
            pushes[1, here] = half * (pushes[1, before] + pushes[1, after])

"""How points on lines push each other away, and are pushed by walls. Lengths are in point spacings."""

import math

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.kernel import in_parallel, kernel

_MOST_NEIGHBOURS = 32
_THREAD_SHARE = 12_000


class Repulsion:
    """Every point is a bead that pushes and is pushed, or every second if `sparse`: those between then follow them.

    `points` are two rows, x and y: the lines that `starts` divides, then the walls. Neighbours are found once.
    """

    def __init__(
        self, points: np.ndarray, starts: np.ndarray, reach: float, strengths: tuple[float, float], sparse: bool
    ) -> None:
        stride, inside = 1 + sparse, np.diff(starts) - 2  # the ends of a line belong to its junctions
        self._starts, self._strings = starts, ragged.starts_of(-(-inside // stride))
        self._moving, self._reach, self._stride = self._strings[-1], reach, stride
        firsts = starts[:-1] + 1 - stride * self._strings[:-1]
        on_lines = np.repeat(firsts, np.diff(self._strings)) + np.arange(0, stride * self._moving, stride)
        self._beads = np.concatenate([on_lines, np.arange(starts[-1], points.shape[1], stride)])
        self._places = np.empty((len(self._beads), 3), np.float32)
        self._places[: self._moving, 2], self._places[self._moving :, 2] = np.multiply(strengths, stride)
        _place_beads(points, self._beads, self._places)
        self._neighbours, self._crowd = self._search()

    def _search(self) -> tuple[np.ndarray, np.ndarray]:
        """The beads within reach of each moving bead, and how many they are."""
        places, count = self._places, len(self._places)
        size = 1 << max(8, count.bit_length())
        row = int(math.sqrt(size) * 1.3) | 1
        keys, members, ordered = (
            np.empty(count, np.uint32),
            np.empty(count, np.uint32),
            np.empty((count, 2), np.float32),
        )
        buckets = np.zeros(size + 4, np.uint32)
        _sort_into_cells(places, self._reach, row, keys, buckets, members, ordered)
        table, crowd = np.empty((self._moving, _MOST_NEIGHBOURS), np.uint32), np.empty(self._moving, np.uint32)
        cells, own = (keys, row, buckets, members, ordered), int(self._reach / self._stride)

        def work(first: int, last: int) -> None:
            _search(places, self._strings, own, self._reach, *cells, first, last, table, crowd)

        in_parallel(work, len(self._strings) - 1, max(1, len(self._strings) * _THREAD_SHARE // (4 * count + 1)))
        return table, crowd

    def push(self, points: np.ndarray, pushes: np.ndarray) -> None:
        """Write the force on each point of the lines into the two rows of `pushes`."""
        _place_beads(points, self._beads, self._places)

        def work(first: int, last: int) -> None:
            _repel(self._places, self._beads, self._neighbours, self._crowd, self._reach, first, last, pushes)

        in_parallel(work, self._moving, _THREAD_SHARE)
        if self._stride > 1:
            _fill_between(self._starts, pushes)


@kernel
def _place_beads(points: np.ndarray, beads: np.ndarray, places: np.ndarray) -> None:
    for bead in range(len(beads)):
        at = np.uint64(beads[bead])
        places[bead, 0], places[bead, 1] = points[0, at], points[1, at]


@kernel
def _sort_into_cells(
    places: np.ndarray,
    reach: float,
    row: int,
    keys: np.ndarray,
    buckets: np.ndarray,
    members: np.ndarray,
    ordered: np.ndarray,
) -> None:
    """Cells are numbered row by row, and wrap round. Cell `k` gets `members[buckets[k + 1]:buckets[k + 2]]`."""
    mask = len(buckets) - 5
    for bead in range(len(places)):
        keys[bead] = (math.floor(places[bead, 0] / reach) + math.floor(places[bead, 1] / reach) * row) & mask
        buckets[keys[bead] + 3] += 1
    for key in range(1, len(buckets)):
        buckets[key] += buckets[key - 1]
    for bead in range(len(places)):
        slot = buckets[keys[bead] + 2]
        buckets[keys[bead] + 2] += 1
        members[slot], ordered[slot, 0], ordered[slot, 1] = bead, places[bead, 0], places[bead, 1]


@kernel
def _search(
    places: np.ndarray,
    strings: np.ndarray,
    own: int,
    reach: float,
    keys: np.ndarray,
    row: int,
    buckets: np.ndarray,
    members: np.ndarray,
    ordered: np.ndarray,
    first: int,
    last: int,
    table: np.ndarray,
    crowd: np.ndarray,
) -> None:
    mask, reach_squared = len(buckets) - 5, np.float32(reach * reach)
    for line in range(first, last):
        for bead in range(strings[line], strings[line + 1]):
            x, y, found, near = places[bead, 0], places[bead, 1], np.uint64(0), table[bead]
            # A line does not repel the stretch of itself that would be within reach if it were straight.
            low = max(bead - own, strings[line])
            span = np.uint64(min(bead + own, strings[line + 1] - 1) - low)
            for rise in (-row, 0, row):
                key, cells = (keys[bead] + rise - 1) & mask, 3
                while cells:
                    run = min(cells, mask + 1 - key)
                    for slot in range(np.uint64(buckets[key + 1]), np.uint64(buckets[key + 1 + run])):
                        dx, dy, other = ordered[slot, 0] - x, ordered[slot, 1] - y, members[slot]
                        near[found] = other
                        found += np.uint64((dx * dx + dy * dy < reach_squared) & (np.uint64(other - low) > span))
                        found = min(found, np.uint64(_MOST_NEIGHBOURS - 1))
                    key, cells = 0, cells - run
            crowd[bead] = found


@kernel
def _repel(
    places: np.ndarray,
    beads: np.ndarray,
    neighbours: np.ndarray,
    crowd: np.ndarray,
    reach: float,
    first: int,
    last: int,
    pushes: np.ndarray,
) -> None:
    zero, one, tiny, per_reach = np.float32(0), np.float32(1), np.float32(1e-9), np.float32(1 / reach)
    for bead in range(np.uint64(first), np.uint64(last)):
        x, y, fx, fy = places[bead, 0], places[bead, 1], zero, zero
        for slot in range(np.uint64(crowd[bead])):
            other = neighbours[bead, slot]
            dx, dy = x - places[other, 0], y - places[other, 1]
            distance = np.sqrt(dx * dx + dy * dy) + tiny
            near = one - distance * per_reach
            near = near if near > zero else zero  # quicker than max, which minds nan
            push = near * near * places[other, 2] / distance
            fx, fy = fx + push * dx, fy + push * dy
        at = np.uint64(beads[bead])
        pushes[0, at], pushes[1, at] = fx, fy


@kernel
def _fill_between(starts: np.ndarray, pushes: np.ndarray) -> None:
    half = np.float32(0.5)
    for line in range(len(starts) - 1):
        last = starts[line + 1] - 2
        for at in range(starts[line] + 2, last + 1, 2):
            before, here, after = np.uint64(at - 1), np.uint64(at), np.uint64(at + 1 if at < last else at - 1)
            pushes[0, here] = half * (pushes[0, before] + pushes[0, after])
            pushes[1, here] = half * (pushes[1, before] + pushes[1, after])

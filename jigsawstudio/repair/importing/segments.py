"""Strokes as short straight steps, to find where they cross, touch or run along each other.

A position is a distance along all the strokes in turn. It leads back to the true curves, which are never refitted.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.bezier import Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import SNAP
from jigsawstudio.model.errors import InputError

MOST_STEPS = 16_000_000
_MOST_PAIRS = 60_000_000
_BATCH = 200_000
_FLATNESS = 0.01
_TOUCH = 0.012
SHORTEST_DOUBLE = 1.0
"""Lines that stay near each other for less (mm) only meet."""
_PARALLEL = 0.9
_BETWEEN_STROKES = 100.0


def build_point_tree(points: Points) -> Any:
    from scipy.spatial import KDTree

    return KDTree(points, balanced_tree=False, compact_nodes=False)


def find_close_pairs(points: Points, reach: float, tree: Any = None) -> np.ndarray:
    """Every two points within `reach` of each other, the lower index first."""
    cells = np.floor(points / reach).astype(np.int64)
    crowds = np.unique((cells[:, 0] << 32) + cells[:, 1], return_counts=True)[1]
    if crowds @ crowds > _MOST_PAIRS + 4 * len(points):
        raise InputError("its lines lie too densely to be a cut: remove hatching and repeated copies")
    return (tree or build_point_tree(points)).query_pairs(reach, output_type="ndarray")


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[:, 0] * b[:, 0] + a[:, 1] * b[:, 1]


@dataclass(frozen=True, eq=False)
class Steps:
    """Step `i` leaves `origin[i]`, at position `along[i]`, and follows `curve[i]`, whose steps begin at `of_curve`."""

    strokes: Chains
    near: float
    of_curve: np.ndarray
    curve: np.ndarray
    origin: Points
    heading: Points
    length: np.ndarray
    along: np.ndarray

    @staticmethod
    def of(strokes: Chains, near: float) -> "Steps":
        """Lines within `near` of each other count as one."""
        counts, lengths = bezier.steps_for(strokes.curves, _FLATNESS), bezier.lengths(strokes.curves)
        if counts.sum() > MOST_STEPS / 2:
            raise InputError("it has too much detail to be a cut: simplify its paths")
        # The search for neighbours reaches as far as the longest step, so none may be far above the usual.
        longest = max(1.5 * np.median(np.repeat(lengths / counts, counts)), 2 * near, lengths.sum() / (MOST_STEPS / 2))
        of_curve = ragged.starts_of(np.maximum(counts, np.ceil(lengths / longest)).astype(np.int64))
        curve = ragged.owners(of_curve)
        origin = bezier.evaluate(strokes.curves[curve], ragged.ranks(of_curve) / np.diff(of_curve)[curve])
        span = np.roll(origin, -1, axis=0)
        span[of_curve[1:] - 1] = strokes.curves[:, 3]
        span -= origin
        length = np.maximum(bezier.norms(span), 1e-7)
        advance = length.copy()
        advance[of_curve[strokes.starts[1:]] - 1] += _BETWEEN_STROKES
        along = np.concatenate([[0], np.cumsum(advance[:-1])])
        return Steps(strokes, near, of_curve, curve, origin, span / length[:, None], length, along)

    @cached_property
    def ends(self) -> np.ndarray:
        """The position of the start and of the end of each stroke."""
        first, last = self.of_curve[self.strokes.starts[:-1]], self.of_curve[self.strokes.starts[1:]] - 1
        return np.stack([self.along[first], self.along[last] + self.length[last]], axis=1)

    def stroke_at(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.ends[:, 0], positions + _BETWEEN_STROKES / 2) - 1

    def places(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The curve and its t at each position. One beside a joint between curves takes the joint."""
        step = np.searchsorted(self.along, positions + 1e-8, side="right") - 1
        curve = self.curve[step]
        first, last = self.of_curve[curve], self.of_curve[curve + 1] - 1
        t = (step - first + (positions - self.along[step]) / self.length[step]) / (last - first + 1)
        behind, ahead = positions - self.along[first], self.along[last] + self.length[last] - positions
        return curve, np.where(np.minimum(behind, ahead) < SNAP, ahead < behind, t.clip(0, 1))

    def between(self, starts: np.ndarray, stops: np.ndarray) -> tuple[Chains, np.ndarray]:
        """The true curves between pairs of positions, and which of the pairs have any between them."""
        start, stop = np.add(*self.places(starts)), np.add(*self.places(stops))
        some = stop > start
        start, stop = start[some], stop[some]
        bounds = ragged.starts_of((np.ceil(stop) - np.floor(start)).astype(np.int64))
        owner = ragged.owners(bounds)
        index = start.astype(np.int64)[owner] + ragged.ranks(bounds)
        low, high = np.maximum(start[owner] - index, 0), np.minimum(stop[owner] - index, 1)
        curves, partial = self.strokes.curves[index], high - low < 1
        curves[partial] = bezier.portions(curves[partial], low[partial], high[partial])
        return Chains(curves, bounds), some

    def overlaps(self, within: float) -> np.ndarray:
        """The first and last position of each stretch that runs along an earlier one, in order."""
        covered = np.concatenate([self._covered(*batch, within) for batch in self._neighbours])
        if not len(covered):
            return covered
        covered = covered[np.argsort(covered[:, 0], kind="stable")]
        reached = np.maximum.accumulate(covered[:, 1])
        breaks = np.flatnonzero(covered[1:, 0] > reached[:-1] + self.near)
        return np.stack([covered[np.append(0, breaks + 1), 0], reached[np.append(breaks, -1)]], axis=1)

    def meetings(self) -> np.ndarray:
        """Pairs of positions at which lines cross, or come nearest as they brush past each other."""
        approaches = np.concatenate([self._approaches(*batch) for batch in self._neighbours])
        pairs, distance = approaches[:, :2], approaches[:, 2]
        encounter = halfedge.components(len(pairs), find_close_pairs(pairs, SHORTEST_DOUBLE))
        nearest = np.full(len(pairs), np.inf)
        np.minimum.at(nearest, encounter, distance)
        return pairs[distance <= np.maximum(nearest[encounter], _TOUCH)]

    def landings(self, reach: np.ndarray) -> np.ndarray:
        """Pairs of positions: an end of a stroke, and the nearest point of each line within that end's `reach`."""
        tips, positions, reach = self.strokes.ends.reshape(-1, 2), self.ends.ravel(), reach.ravel()
        found = build_point_tree(tips).sparse_distance_matrix(
            self._tree, self.length.max() / 2 + reach.max(), output_type="ndarray"
        )
        order = np.lexsort((found["j"], found["i"]))
        tip, step = found["i"][order], found["j"][order]
        on_step, distance = self._project(step, tips[tip])
        landing = self.along[step] + on_step
        hit = (distance <= reach[tip]) & (np.abs(landing - positions[tip]) > 3 * reach[tip])
        tip, step, landing, distance = tip[hit], step[hit], landing[hit], distance[hit]
        new_line = (np.diff(tip, prepend=-1) != 0) | (np.diff(landing, prepend=0) > 2 * reach[tip])
        nearest = np.lexsort((distance, np.cumsum(new_line)))[new_line]
        return np.stack([positions[tip[nearest]], landing[nearest]], axis=1)

    @cached_property
    def _tree(self) -> Any:
        return build_point_tree(self.origin + self.heading * (self.length / 2)[:, None])

    @cached_property
    def _neighbours(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """In batches, the pairs of steps that may come near each other, other than by following each other."""
        middles, halves = self._tree.data.view(complex)[:, 0], self.length / 2
        position, batches = self.along + halves, []
        pairs = find_close_pairs(self._tree.data, self.length.max() + self.near, self._tree)
        for batch in np.array_split(pairs, len(pairs) // _BATCH + 1):
            a, b = batch.T
            distance = np.abs(middles[a] - middles[b])
            close = (distance <= halves[a] + halves[b] + self.near) & (distance < 0.9 * (position[b] - position[a]))
            batches.append((a[close].astype(np.int32), b[close].astype(np.int32)))
        return batches

    def _covered(self, earlier: np.ndarray, later: np.ndarray, within: float) -> np.ndarray:
        """The first and last position of each part of a later step that lies along the earlier one."""
        parallel = np.abs(_dot(self.heading[earlier], self.heading[later])) > _PARALLEL
        earlier, later = earlier[parallel], later[parallel]
        tips = self.origin[earlier], self._point(earlier, self.length[earlier])
        spans = np.sort([self._project(later, tip)[0] for tip in tips], axis=0)
        apart = np.max([self._project(earlier, self._point(later, span))[1] for span in spans], axis=0)
        return (self.along[later] + spans).T[(apart <= within) & (spans[1] - spans[0] > 1e-6)]

    def _approaches(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """For the steps that do come near each other: the position on each, and the distance between them."""
        apart = self.along[b] - self.along[a] - self.length[a] > 4 * _TOUCH
        a, b = a[apart], b[apart]
        offset, turn = self.origin[b] - self.origin[a], bezier.cross(self.heading[a], self.heading[b])
        crossing = bezier.cross(offset, self.heading[b]) / np.where(np.abs(turn) < 1e-9, np.inf, turn)
        # Where the steps do not cross, projecting to and fro from their lines' crossing finds their nearest points.
        on_b = self._project(b, self._point(a, crossing.clip(0, self.length[a])))[0]
        on_a, distance = self._project(a, self._point(b, on_b))
        first, second = self.along[a] + on_a, self.along[b] + on_b
        close = (distance <= _TOUCH) | ((distance <= self.near) & (second - first > SHORTEST_DOUBLE))
        return np.stack([first, second, distance], axis=1)[close]

    def _point(self, step: np.ndarray, distance: np.ndarray) -> Points:
        return self.origin[step] + self.heading[step] * distance[:, None]

    def _project(self, step: np.ndarray, points: Points) -> tuple[np.ndarray, np.ndarray]:
        """How far along each step its nearest point lies, and how far off."""
        offset, heading = points - self.origin[step], self.heading[step]
        forward = _dot(offset, heading).clip(0, self.length[step])
        return forward, bezier.norms(offset - heading * forward[:, None])

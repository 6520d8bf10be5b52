"""Strokes as short straight segments in a k-d tree, to find where they cross, touch or run along each other.

A *position* is a distance along all the strokes in turn. It leads back to the true curves, which are never refitted.
A *span* is two positions on one stroke, and a *meeting* is two positions that are at one point.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Floats, IndexPairs, Indices, Mask, Points, Starts
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.assembly import SNAP
from jigsawstudio.model.errors import InputError

if TYPE_CHECKING:
    from scipy.spatial import KDTree

Positions: TypeAlias = Floats
Spans: TypeAlias = Floats
Meetings: TypeAlias = Floats

SHORTEST_DOUBLE = 1.0
"""Lines that stay near each other for less (mm) only meet."""

_MOST_SEGMENTS = 8_000_000
"""For following the curves, and as many again for keeping the segments short. More would take gigabytes."""
_MOST_PAIRS = 60_000_000
_PAIRS_PER_BATCH = 200_000
_FLATNESS = 0.01
_TOUCH = 1.2 * _FLATNESS
"""Segments this near may stand for curves that touch."""
_PARALLEL = 0.9
"""The least cosine between segments that run along each other."""
_STRAIGHT = 0.9
"""Two segments that are this share as far apart as they are along their stroke merely follow each other."""
_BETWEEN_STROKES = 100.0
"""Positions skip this far after each stroke, so that no test of nearness runs on into the next."""


def build_point_tree(points: Points) -> "KDTree":
    """A k-d tree that is quick to build."""
    from scipy.spatial import KDTree

    return KDTree(points, balanced_tree=False, compact_nodes=False)


def find_close_pairs(points: Points, reach: float, tree: "KDTree | None" = None) -> IndexPairs:
    """Every two points within `reach` of each other, the lower index first. Refuses if they would fill the memory."""
    column, row = np.floor(points / reach).astype(np.int64).T
    per_cell = np.unique((column << 32) + row, return_counts=True)[1]
    if per_cell @ per_cell > _MOST_PAIRS + 4 * len(points):
        raise InputError("its lines lie too densely to be a cut: remove hatching and repeated copies")
    return (tree or build_point_tree(points)).query_pairs(reach, output_type="ndarray")


def _dot(a: Points, b: Points) -> Floats:
    return a[:, 0] * b[:, 0] + a[:, 1] * b[:, 1]


def _count_segments(strokes: Chains, snap: float) -> Indices:
    """How many segments each curve needs."""
    counts, lengths = bezier.steps_for(strokes.curves, _FLATNESS), bezier.lengths(strokes.curves)
    if counts.sum() > _MOST_SEGMENTS:
        raise InputError("it has too much detail to be a cut: simplify its paths")
    # The search for neighbours reaches as far as the longest segment, so none may be far above the usual.
    usual = np.median(np.repeat(lengths / counts, counts))
    longest = max(1.5 * usual, 2 * snap, lengths.sum() / _MOST_SEGMENTS)
    return np.maximum(counts, np.ceil(lengths / longest)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Segments:
    """Segment `i` leaves `origin[i]`, at `position[i]`, and follows `curve[i]`, whose segments begin at `of_curve`.

    Lines within `snap` (mm) of each other count as one.
    """

    strokes: Chains
    snap: float
    of_curve: Starts
    curve: Indices
    origin: Points
    heading: Points
    length: Floats
    position: Positions

    @staticmethod
    def of(strokes: Chains, snap: float) -> "Segments":
        counts = _count_segments(strokes, snap)
        of_curve = ragged.starts_of(counts)
        curve = ragged.owners(of_curve)
        origin = bezier.evaluate(strokes.curves[curve], ragged.ranks(of_curve) / counts[curve])
        chord = np.roll(origin, -1, axis=0)
        chord[of_curve[1:] - 1] = strokes.curves[:, 3]
        chord -= origin
        length = np.maximum(bezier.norms(chord), 1e-7)
        advance = length.copy()
        advance[of_curve[strokes.starts[1:]] - 1] += _BETWEEN_STROKES
        position = np.concatenate([[0], np.cumsum(advance[:-1])])
        return Segments(strokes, snap, of_curve, curve, origin, chord / length[:, None], length, position)

    @cached_property
    def stroke_spans(self) -> Spans:
        """The position of the start and of the end of each stroke."""
        first, last = self.of_curve[self.strokes.starts[:-1]], self.of_curve[self.strokes.starts[1:]] - 1
        return np.stack([self.position[first], self.position[last] + self.length[last]], axis=1)

    def stroke_at(self, positions: Positions) -> Indices:
        return np.searchsorted(self.stroke_spans[:, 0], positions + _BETWEEN_STROKES / 2) - 1

    def locate(self, positions: Positions) -> tuple[Indices, Floats]:
        """The curve and its t at each position. One beside a joint between curves takes the joint."""
        segment = np.searchsorted(self.position, positions + 1e-8, side="right") - 1
        curve = self.curve[segment]
        first, last = self.of_curve[curve], self.of_curve[curve + 1] - 1
        share = (positions - self.position[segment]) / self.length[segment]
        t = (segment - first + share) / (last - first + 1)
        behind = positions - self.position[first]
        ahead = self.position[last] + self.length[last] - positions
        return curve, np.where(np.minimum(behind, ahead) < SNAP, ahead < behind, t.clip(0, 1))

    def extract(self, starts: Positions, stops: Positions) -> tuple[Chains, Mask]:
        """The true curves between pairs of positions, and which of the pairs have any between them."""
        start, stop = np.add(*self.locate(starts)), np.add(*self.locate(stops))
        has_length = stop > start
        start, stop = start[has_length], stop[has_length]
        of_chain = ragged.starts_of((np.ceil(stop) - np.floor(start)).astype(np.int64))
        chain = ragged.owners(of_chain)
        curve = start.astype(np.int64)[chain] + ragged.ranks(of_chain)
        low, high = np.maximum(start[chain] - curve, 0), np.minimum(stop[chain] - curve, 1)
        curves, partial = self.strokes.curves[curve], high - low < 1
        curves[partial] = bezier.portions(curves[partial], low[partial], high[partial])
        return Chains(curves, of_chain), has_length

    def find_overlaps(self, within: float) -> Spans:
        """Each stretch that runs along an earlier one, in order."""
        spans = np.concatenate([self._find_covered_spans(*batch, within) for batch in self._neighbours])
        if not len(spans):
            return spans
        spans = spans[np.argsort(spans[:, 0], kind="stable")]
        starts, reached = spans[:, 0], np.maximum.accumulate(spans[:, 1])
        breaks = np.flatnonzero(starts[1:] > reached[:-1] + self.snap)
        return np.stack([starts[np.append(0, breaks + 1)], reached[np.append(breaks, -1)]], axis=1)

    def find_intersections(self) -> Meetings:
        """Where lines cross, or come nearest as they brush past each other."""
        batches = [self._find_approaches(*batch) for batch in self._neighbours]
        meetings, distances = (np.concatenate(column) for column in zip(*batches, strict=True))
        encounter = label_components(len(meetings), find_close_pairs(meetings, SHORTEST_DOUBLE))
        nearest = np.full(len(meetings), np.inf)
        np.minimum.at(nearest, encounter, distances)
        return meetings[distances <= np.maximum(nearest[encounter], _TOUCH)]

    def find_end_snaps(self, reaches: Floats) -> Meetings:
        """Each end of a stroke with the nearest point of each line within its reach, given in shape (strokes, 2)."""
        tips, tip_positions, reaches = self.strokes.ends.reshape(-1, 2), self.stroke_spans.ravel(), reaches.ravel()
        search = self.length.max() / 2 + reaches.max()
        found = build_point_tree(tips).sparse_distance_matrix(self._tree, search, output_type="ndarray")
        found = found[np.lexsort((found["j"], found["i"]))]
        tip, segment = found["i"], found["j"]
        on_segment, distance = self._project(segment, tips[tip])
        target = self.position[segment] + on_segment
        is_own_end = np.abs(target - tip_positions[tip]) <= 3 * reaches[tip]
        hit = (distance <= reaches[tip]) & ~is_own_end
        tip, target, distance = tip[hit], target[hit], distance[hit]
        begins_line = (np.diff(tip, prepend=-1) != 0) | (np.diff(target, prepend=0) > 2 * reaches[tip])
        nearest = np.lexsort((distance, np.cumsum(begins_line)))[begins_line]
        return np.stack([tip_positions[tip[nearest]], target[nearest]], axis=1)

    @cached_property
    def _tree(self) -> "KDTree":
        return build_point_tree(self.origin + self.heading * (self.length / 2)[:, None])

    @cached_property
    def _neighbours(self) -> list[tuple[Indices, Indices]]:
        """In batches, the pairs of segments that may come near each other, other than by following each other."""
        middles, halves = bezier.as_complex(self._tree.data), self.length / 2
        middle_positions, batches = self.position + halves, []
        pairs = find_close_pairs(self._tree.data, self.length.max() + self.snap, self._tree)
        for batch in np.array_split(pairs, len(pairs) // _PAIRS_PER_BATCH + 1):
            earlier, later = batch.T
            distance = np.abs(middles[earlier] - middles[later])
            close = distance <= halves[earlier] + halves[later] + self.snap
            close &= distance < _STRAIGHT * (middle_positions[later] - middle_positions[earlier])
            batches.append((earlier[close].astype(np.int32), later[close].astype(np.int32)))
        return batches

    def _find_covered_spans(self, earlier: Indices, later: Indices, within: float) -> Spans:
        """Each part of a later segment that lies along the earlier one."""
        parallel = np.abs(_dot(self.heading[earlier], self.heading[later])) > _PARALLEL
        earlier, later = earlier[parallel], later[parallel]
        tips = self.origin[earlier], self._point_on(earlier, self.length[earlier])
        low, high = np.sort([self._project(later, tip)[0] for tip in tips], axis=0)
        apart = np.maximum(*(self._project(earlier, self._point_on(later, at))[1] for at in (low, high)))
        spans = self.position[later, None] + np.stack([low, high], axis=1)
        return spans[(apart <= within) & (high - low > 1e-6)]

    def _find_approaches(self, earlier: Indices, later: Indices) -> tuple[Meetings, Floats]:
        """For the segments that do come near each other: the position on each, and the distance between them."""
        apart = self.position[later] - self.position[earlier] - self.length[earlier] > 4 * _TOUCH
        earlier, later = earlier[apart], later[apart]
        offset = self.origin[later] - self.origin[earlier]
        sine = bezier.cross(self.heading[earlier], self.heading[later])
        crossing = bezier.cross(offset, self.heading[later]) / np.where(np.abs(sine) < 1e-9, np.inf, sine)
        # Where the segments do not cross, projecting to and fro from their lines' crossing finds their nearest points.
        on_later = self._project(later, self._point_on(earlier, crossing.clip(0, self.length[earlier])))[0]
        on_earlier, distance = self._project(earlier, self._point_on(later, on_later))
        first, second = self.position[earlier] + on_earlier, self.position[later] + on_later
        close = (distance <= _TOUCH) | ((distance <= self.snap) & (second - first > SHORTEST_DOUBLE))
        return np.stack([first, second], axis=1)[close], distance[close]

    def _point_on(self, segment: Indices, distance: Floats) -> Points:
        return self.origin[segment] + self.heading[segment] * distance[:, None]

    def _project(self, segment: Indices, points: Points) -> tuple[Floats, Floats]:
        """How far along each segment its nearest point lies, and how far off."""
        offset, heading = points - self.origin[segment], self.heading[segment]
        forward = _dot(offset, heading).clip(0, self.length[segment])
        return forward, bezier.norms(offset - heading * forward[:, None])

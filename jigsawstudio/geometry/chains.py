"""Many chains of cubics, or many polylines, in flat arrays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import (
    Boxes,
    Curves,
    Floats,
    Geometries,
    Indices,
    Mask,
    Parameters,
    Points,
    Starts,
)
from jigsawstudio.geometry.bezier import NO_CURVES
from jigsawstudio.geometry.nearest import CurveIndex


@dataclass(frozen=True, eq=False)
class Polylines:
    """Line `i` is `points[starts[i]:starts[i + 1]]`, with both its ends."""

    points: Points
    starts: Starts

    @staticmethod
    def of(lines: Sequence[Points]) -> "Polylines":
        return Polylines(np.concatenate([np.empty((0, 2)), *lines]), ragged.starts_of([len(line) for line in lines]))

    @staticmethod
    def concatenate(groups: Sequence["Polylines"]) -> "Polylines":
        """The lines of all the groups, in order."""
        counts = np.concatenate([np.diff(group.starts) for group in groups])
        return Polylines(np.concatenate([group.points for group in groups]), ragged.starts_of(counts))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Points:
        return self.points[self.starts[index] : self.starts[index + 1]]

    def __iter__(self) -> Iterator[Points]:
        return (self[index] for index in range(len(self)))

    def linestrings(self) -> Geometries:
        return shapely.linestrings(self.points, indices=ragged.owners(self.starts))

    def rings(self) -> Geometries:
        """A loop so small that it has flattened to nothing repeats its last point, since a ring must have four."""
        repeats = np.ones(len(self.points), np.int64)
        repeats[self.starts[1:] - 1] += np.maximum(4 - np.diff(self.starts), 0)
        return shapely.linearrings(self.points.repeat(repeats, 0), indices=ragged.owners(self.starts).repeat(repeats))

    @property
    def heads(self) -> Indices:
        """The point at which each straight step starts."""
        return np.delete(np.arange(len(self.points)), self.starts[1:] - 1)

    def distances(self) -> Floats:
        """The distance to each point from the very first, walking along every line in turn."""
        steps = np.zeros(len(self.points))
        steps[1:] = bezier.norms(self.points[1:] - self.points[:-1])
        steps[self.starts[:-1]] = 0
        return np.cumsum(steps)

    def resample(self, spacing: ArrayLike, least: int = 1) -> "Polylines":
        """Evenly spaced points on each line, in at least `least` steps, with the same ends."""
        if not len(self):
            return self
        along = self.distances()
        first, last = self.starts[:-1], self.starts[1:] - 1
        lengths = along[last] - along[first]
        steps = np.maximum(np.rint(lengths / np.asarray(spacing)), least).astype(np.int64)
        starts = ragged.starts_of(steps + 1)
        stride = lengths / steps
        wanted = np.repeat(stride, steps + 1) * np.arange(starts[-1])
        wanted += np.repeat(along[first] - stride * starts[:-1], steps + 1)
        points = bezier.as_pairs(np.interp(wanted, along, bezier.as_complex(self.points)))
        points[starts[:-1]], points[starts[1:] - 1] = self.points[first], self.points[last]
        return Polylines(points, starts)

    def chains(self) -> "Chains":
        """The same lines as straight cubics."""
        heads = self.heads
        return Chains(bezier.lines(self.points[heads], self.points[heads + 1]), self.starts - np.arange(len(self) + 1))


@dataclass(frozen=True, eq=False)
class Chains:
    """Chain `i` is `curves[starts[i]:starts[i + 1]]`. No chain is empty."""

    curves: Curves
    starts: Starts

    @staticmethod
    def of(chains: Sequence[Curves]) -> "Chains":
        return Chains(np.concatenate([NO_CURVES, *chains]), ragged.starts_of([len(chain) for chain in chains]))

    @staticmethod
    def of_single_curves(curves: Curves) -> "Chains":
        """Each curve as a chain of its own."""
        return Chains(curves, np.arange(len(curves) + 1))

    @staticmethod
    def concatenate(groups: Sequence["Chains"]) -> "Chains":
        """The chains of all the groups, in order."""
        counts = np.concatenate([np.diff(group.starts) for group in groups])
        return Chains(np.concatenate([group.curves for group in groups]), ragged.starts_of(counts))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Curves:
        return self.curves[self.starts[index] : self.starts[index + 1]]

    def __iter__(self) -> Iterator[Curves]:
        return (self[index] for index in range(len(self)))

    @property
    def ends(self) -> Points:
        """The first and the last point of each chain, shape (n, 2, 2)."""
        return np.stack([self.curves[self.starts[:-1], 0], self.curves[self.starts[1:] - 1, 3]], axis=1)

    @property
    def closed(self) -> Mask:
        """Which chains end exactly where they start."""
        ends = self.ends
        return (ends[:, 0] == ends[:, 1]).all(axis=1)

    @cached_property
    def lengths(self) -> Floats:
        return ragged.sums(bezier.lengths(self.curves), self.starts)

    @cached_property
    def swept_areas(self) -> Floats:
        """The signed area of each closed chain; for an open one, its share of any ring that it is part of."""
        return ragged.sums(bezier.swept_areas(self.curves), self.starts)

    @cached_property
    def boxes(self) -> Boxes:
        """Left, top, right and bottom of each chain's control points."""
        points, first = self.curves.reshape(-1, 2), 4 * self.starts[:-1]
        return np.hstack([np.minimum.reduceat(points, first), np.maximum.reduceat(points, first)])

    def take(self, which: ArrayLike, backward: Mask | None = None) -> "Chains":
        """The chains chosen by index or mask; those marked `backward` are reversed."""
        chosen = np.arange(len(self))[np.asarray(which)] if np.size(which) else np.arange(0)
        index, starts = ragged.gather(self.starts, chosen)
        if backward is None:
            return Chains(self.curves.take(index, axis=0), starts)
        owner = ragged.owners(starts)
        turned = backward[owner]
        first, last = index[starts[:-1]][owner], index[starts[1:] - 1][owner]
        index = np.where(turned, first + last - index, index)
        curves = self.curves.take(index, axis=0)
        points = bezier.as_complex(curves)
        points[turned] = points[turned, ::-1]
        return Chains(curves, starts)

    def replace_chains(self, changes: Mapping[int, Curves]) -> "Chains":
        """The same chains, but with other curves for those whose indices are given."""
        parts, counts, done = [], np.diff(self.starts), 0
        for index in sorted(changes):
            parts += [self.curves[done : self.starts[index]], changes[index]]
            counts[index], done = len(changes[index]), self.starts[index + 1]
        changed = Chains(np.concatenate([*parts, self.curves[done:]]), ragged.starts_of(counts))
        # A drag or a repair changes a few chains among thousands, so what is known of the others is passed on.
        for name in {"swept_areas", "boxes"} & self.__dict__.keys() if changes else ():
            values = changed.__dict__[name] = getattr(self, name).copy()
            values[list(changes)] = getattr(Chains.of(list(changes.values())), name)
        return changed

    def with_ends(self, ends: Points, copy: bool = True) -> "Chains":
        """Nudge the ends to the given points; the handles beside them follow. With no `copy`, this one is spent."""
        curves, shift = self.curves.copy() if copy else self.curves, ends - self.ends
        first, last = self.starts[:-1], self.starts[1:] - 1
        curves[first, 0], curves[last, 3] = ends[:, 0], ends[:, 1]
        curves[first, 1] += shift[:, 0]
        curves[last, 2] += shift[:, 1]
        return Chains(curves, self.starts)

    def flatten(self, tolerance: float) -> Polylines:
        """A polyline within `tolerance` of each chain."""
        steps = bezier.steps_for(self.curves, tolerance)
        counts = steps.copy()
        counts[self.starts[1:] - 1] += 1
        starts = ragged.starts_of(counts)
        points = np.empty((starts[-1], 2))
        for first in range(0, len(counts), bezier.BATCH):
            last = min(first + bezier.BATCH, len(counts))
            batch = self.curves[first:last], steps[first:last], counts[first:last]
            points[starts[first] : starts[last]] = bezier.sample_evenly(*batch)
        points[starts[self.starts[1:]] - 1] = self.curves[self.starts[1:] - 1, 3]  # exactly, so that chains still meet
        return Polylines(points, starts[self.starts])

    def nearest(self, points: Points) -> tuple[Indices, Parameters, Floats]:
        """For each point: the nearest chain, the parameter of its nearest point, and the distance."""
        curve, t, distance = self._index.find_nearest(points)
        chain = np.searchsorted(self.starts, curve, side="right") - 1
        return chain, curve - self.starts[chain] + t, distance

    @cached_property
    def _index(self) -> CurveIndex:
        return CurveIndex(self.curves)


NO_CHAINS = Chains.of([])

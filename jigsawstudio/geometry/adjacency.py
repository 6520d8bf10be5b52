"""A region adjacency graph, in which neighbouring regions are merged one pair at a time."""

import heapq
from collections.abc import Callable, Iterable
from typing import Generic, Protocol, Self, TypeVar

import numpy as np

from jigsawstudio.geometry.arrays import Labels
from jigsawstudio.geometry.components import label_components


class _Summable(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


Border = TypeVar("Border", bound=_Summable)


class RegionGraph(Generic[Border]):
    """`borders[a][b]` describes all that regions `a` and `b` share, such as its length. Borders that join are added.

    A region that has been merged into another has no entry in `borders`.
    """

    def __init__(self, sizes: list[float], borders: Iterable[tuple[int, int, Border]]) -> None:
        self.sizes = sizes
        self.borders: dict[int, dict[int, Border]] = {region: {} for region in range(len(sizes))}
        self._merged: list[tuple[int, int]] = []
        for one, other, border in borders:
            if one != other:
                self._add_border(one, other, border)

    def _add_border(self, one: int, other: int, border: Border) -> None:
        known = self.borders[one].get(other)
        self.borders[one][other] = self.borders[other][one] = border if known is None else known + border

    def merge(self, region: int, into: int) -> None:
        """`into` takes over the size and the borders of `region`."""
        for other, border in self.borders.pop(region).items():
            del self.borders[other][region]
            if other != into:
                self._add_border(into, other, border)
        self.sizes[into] += self.sizes[region]
        self._merged.append((region, into))

    def merge_smallest(
        self, weight: Callable[[int], float], limit: float, merge_away: Callable[[int], int], most_merges: float
    ) -> None:
        """Merge away each region that weighs under `limit` and has a neighbour, the lightest first.

        `merge_away` merges a region with the neighbour of its choice, and returns the one that remains.
        """
        queue = sorted((weight(region), region) for region in self.borders if weight(region) < limit)
        while queue and most_merges > 0:
            queued_weight, region = heapq.heappop(queue)
            if self.borders.get(region) and queued_weight == weight(region):
                remaining = merge_away(region)
                most_merges -= 1
                if weight(remaining) < limit:
                    heapq.heappush(queue, (weight(remaining), remaining))

    def label_groups(self) -> Labels:
        """For each region that there was at the start, the lowest that it has been merged with."""
        return label_components(len(self.sizes), np.array(self._merged, np.int64).reshape(-1, 2))

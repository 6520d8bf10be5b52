"""Merging the faces of a plain cut into pieces: slivers into a neighbour, and cells fused on purpose."""

import math

import numpy as np

from jigsawstudio.geometry import halfedge, rng
from jigsawstudio.geometry.adjacency import RegionGraph
from jigsawstudio.geometry.arrays import Floats, HalfEdges, IndexPairs, Indices, Mask
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.cut import Cut

SHARPEST_CORNER = math.radians(39)
"""It leaves 35° after the shoulders of two tabs have bent it."""
_MOST_FUSINGS = 3
_LEAST_FUSED_BORDER = 0.25
"""Of a cell's longest border. Cells fused across a shorter one would hang together by a neck."""


def corners(cut: Cut) -> tuple[HalfEdges, Floats]:
    """For each half-edge: the next one to its left around its origin, and the angle between the two."""
    headings = halfedge.headings(cut.chains)
    fans = np.lexsort((headings, cut.origins))
    following = np.arange(1, len(fans) + 1)
    last_of_fan = np.flatnonzero(np.diff(cut.origins[fans], append=-1))
    following[last_of_fan] = np.concatenate([[0], last_of_fan[:-1] + 1])
    beside = np.empty_like(fans)
    beside[fans] = fans[following]
    return beside, (headings[beside] - headings) % math.tau


def find_seams_at_sharp_corners(cut: Cut) -> Indices:
    """For each corner that is too sharp, the shorter of the inner seams that make it."""
    beside, angles = corners(cut)
    sharp = np.flatnonzero(angles < SHARPEST_CORNER)
    pairs = halfedge.seam_of(np.stack([sharp, beside[sharp]], axis=1))
    pairs = pairs[cut.seams.inner[pairs].any(axis=1)]
    lengths = np.where(cut.seams.inner, cut.chains.lengths, np.inf)
    return pairs[np.arange(len(pairs)), lengths[pairs].argmin(axis=1)]


class Merger:
    """The faces of a cut, as they are merged across its inner seams. `count` is how many pieces they now make."""

    def __init__(self, cut: Cut, sizes: Floats, has_room: Mask) -> None:
        """`sizes` are the faces' areas in cells, and `has_room` tells which inner seams could carry a tab."""
        self._sides = cut.sides[cut.seams.inner]
        self.count = int((cut.counted & cut.is_plain).sum())
        lengths = cut.chains.lengths[cut.seams.inner]
        left, right = self._sides.T.tolist()
        self._graph = RegionGraph[float](sizes.tolist(), zip(left, right, lengths.tolist(), strict=True))
        self._is_held = np.bincount(self._sides[has_room].ravel(), minlength=len(sizes)) > 0

    def kept(self) -> Mask:
        """Which inner seams still part two pieces."""
        left, right = self._graph.label_groups()[self._sides].T
        return left != right

    def merge_pairs(self, pairs: IndexPairs) -> None:
        """Merge the two faces of each pair. Call this first, and only once."""
        for face, group in enumerate(label_components(len(self._graph.sizes), pairs).tolist()):
            if face != group:
                self._merge(face, group)

    def absorb(self, smaller_than: float, down_to: int = 0) -> None:
        """Merge small faces, and those that no tab could hold, smallest first, while there are over `down_to`."""

        def weight(face: int) -> float:
            return self._graph.sizes[face] if self._is_held[face] else 0

        self._graph.merge_smallest(weight, smaller_than, self._merge_compactly, self.count - down_to)

    def fuse(self, down_to: int, seed: int) -> None:
        """Fuse cells at random into pieces of two to four, while there are over `down_to`."""
        faces = np.arange(len(self._graph.sizes))
        order, appetite, *choices = rng.uniform(seed, "fuse", faces, np.arange(2 + _MOST_FUSINGS)[:, None])
        fused = set()
        for face in np.argsort(order).tolist():
            for choice in choices[: 1 + int(_MOST_FUSINGS * appetite[face])]:
                borders = self._graph.borders.get(face, {})
                least = _LEAST_FUSED_BORDER * max(borders.values(), default=0)
                free = [other for other, length in borders.items() if other not in fused and length > least]
                if not free or self.count <= down_to:
                    break
                fused.add(face)
                self._merge(free[int(choice[face] * len(free))], face)

    def _merge(self, face: int, into: int) -> None:
        self._graph.merge(face, into)
        self._is_held[into] |= self._is_held[face]
        self.count -= 1

    def _merge_compactly(self, face: int) -> int:
        """Merge a face into the neighbour that makes the most compact piece: a small one, across a long border."""
        borders, sizes = self._graph.borders[face], self._graph.sizes
        into = max(borders, key=lambda other: borders[other] / (sizes[face] + sizes[other]))
        self._merge(face, into)
        return into

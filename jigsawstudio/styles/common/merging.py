"""Merging the faces of a plain cut into pieces: slivers into a neighbour, and cells fused on purpose."""

import heapq
import math

import numpy as np

from jigsawstudio.geometry import bezier, halfedge, rng
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.model.cut import Cut, PieceKind

SHARPEST_CORNER = math.radians(39)  # leaves 35° after the shoulders of two tabs have bent it


def middles(cut: Cut) -> np.ndarray:
    """Roughly the centre of each piece, as a complex number: the mean of its outline."""
    places = np.add.reduceat(
        as_complex(cut.chains.curves).mean(axis=1) * bezier.lengths(cut.chains.curves), cut.chains.starts[:-1]
    )
    sums = np.zeros(len(cut.pieces) + 1, complex)
    np.add.at(sums, cut.sides, places[:, None])
    return sums[:-1] / perimeters(cut)


def perimeters(cut: Cut) -> np.ndarray:
    return np.bincount(cut.sides.ravel() + 1, np.repeat(cut.chains.lengths, 2), len(cut.pieces) + 1)[1:]


def corners(cut: Cut) -> tuple[np.ndarray, np.ndarray]:
    """For each half-edge: the next one to its left around the junction that it leaves, and the angle between them."""
    origin, heading = cut.ends.ravel(), halfedge.headings(cut.chains)
    fan = np.lexsort((heading, origin))
    following = np.arange(1, len(fan) + 1)
    last = np.flatnonzero(np.diff(origin[fan], append=-1))
    following[last] = np.concatenate([[0], last[:-1] + 1])
    beside = np.empty_like(fan)
    beside[fan] = fan[following]
    return beside, (heading[beside] - heading) % math.tau


def seams_at_sharp_corners(cut: Cut) -> np.ndarray:
    """For each corner that is too sharp, the shorter of the inner seams that make it."""
    beside, angles = corners(cut)
    sharp = np.flatnonzero(angles < SHARPEST_CORNER)
    pairs = np.stack([sharp, beside[sharp]], axis=1) >> 1
    pairs = pairs[cut.seams.inner[pairs].any(axis=1)]
    lengths = np.where(cut.seams.inner, cut.chains.lengths, np.inf)
    return pairs[np.arange(len(pairs)), lengths[pairs].argmin(axis=1)]


class Merger:
    """Groups of faces. `sizes` are in cells, and an inner seam `holds` if it has room for a tab."""

    def __init__(self, cut: Cut, sizes: np.ndarray, holds: np.ndarray) -> None:
        self.sides = cut.sides[cut.seams.inner]
        self.count = int((cut.counted & (cut.pieces["kind"] == PieceKind.PIECE)).sum())
        self.sizes: list[float] = sizes.tolist()
        self.merged: list[tuple[int, int]] = []
        self.borders: list[dict[int, float]] = [{} for _ in self.sizes]
        for (left, right), length in zip(
            self.sides.tolist(), cut.chains.lengths[cut.seams.inner].tolist(), strict=True
        ):
            if left != right:
                self.borders[left][right] = self.borders[right][left] = self.borders[left].get(right, 0) + length
        self.held = np.bincount(self.sides[holds].ravel(), minlength=len(sizes)) > 0

    def _groups(self) -> np.ndarray:
        return halfedge.components(len(self.sizes), np.array(self.merged, np.int64).reshape(-1, 2))

    def kept(self) -> np.ndarray:
        """Which inner seams still part two pieces."""
        groups = self._groups()[self.sides]
        return groups[:, 0] != groups[:, 1]

    def _join(self, face: int, into: int) -> None:
        for other, length in self.borders[face].items():
            del self.borders[other][face]
            if other != into:
                self.borders[other][into] = self.borders[into][other] = self.borders[into].get(other, 0) + length
        self.borders[face] = {}
        self.sizes[into] += self.sizes[face]
        self.held[into] |= self.held[face]
        self.merged.append((face, into))
        self.count -= 1

    def _best_neighbour(self, face: int) -> int:
        """The one that makes the most compact piece: small, and across a long border."""
        borders = self.borders[face]
        return max(borders, key=lambda other: borders[other] / (self.sizes[face] + self.sizes[other]))

    def remove(self, sides: np.ndarray) -> None:
        """Merge the two faces of each pair. Call this first."""
        for face, group in enumerate(halfedge.components(len(self.sizes), sides).tolist()):
            if face != group:
                self._join(face, group)

    def absorb(self, smaller_than: float, down_to: int = 0) -> None:
        """Merge small faces, and those that no tab could hold, smallest first, while there are over `down_to`."""

        def weight(face: int) -> float:
            return self.sizes[face] if self.held[face] else 0

        queue = [(weight(face), face) for face in range(len(self.sizes)) if weight(face) < smaller_than]
        heapq.heapify(queue)
        while queue and self.count > down_to:
            size, face = heapq.heappop(queue)
            if self.borders[face] and size == weight(face):
                self._join(face, into := self._best_neighbour(face))
                if weight(into) < smaller_than:
                    heapq.heappush(queue, (weight(into), into))

    def fuse(self, down_to: int, seed: int) -> None:
        """Fuse cells by chance into pieces of two to four."""
        luck = rng.uniform(seed, "fuse", np.arange(len(self.sizes)), np.arange(5)[:, None])
        taken = set()
        for face in np.argsort(luck[0]).tolist():
            for step in range(1 + int(3 * luck[1, face])):
                borders = self.borders[face]
                free = [other for other in borders if other not in taken and borders[other] > max(borders.values()) / 4]
                if not free or self.count <= down_to:
                    break
                taken.add(face)
                self._join(free[int(luck[2 + step, face] * len(free))], face)

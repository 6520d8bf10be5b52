"""Dividing a picture into patches of colour with strong edges between them.

Small patches grow from the calmest cells until they meet, which they do on the edges. Then the faintest borders are
dissolved, one by one, until only strong ones are left.
"""

import heapq
import math
from functools import lru_cache

import numpy as np

from jigsawstudio.geometry.bezier import Box
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.segmentation.sampling import colours_on, contrast_of

FAINTEST = 12.0
"""The weakest colour difference (CIELAB) that is followed, at full strength."""

_BLUR = 0.8  # cells; takes out grain
_REACH = 2  # cells to either side of a border at which its colours are compared
_STEP_COST = 0.15  # keeps patches compact where the picture is flat
_SWEEPS = 4
_FEWEST, _MOST = 0.03, 0.15
"""Patches for each unit of weight, at no strength and at full. More would leave the style no room."""


def segment_colours(
    grid: Raster, picture: Picture, bounds: Box, weights: np.ndarray, strength: float, spacing: int
) -> np.ndarray:
    """A label for each cell. `strength` runs from 0, the boldest edges only, to 1.

    A patch's `weights` add up to at least 1. Details narrower than `spacing` cells may be missed.
    """
    labels, colours, contrast = _finest(grid, picture, bounds, spacing)
    patches = _Patches(labels, colours, contrast, weights)
    patches.absorb_small()
    boldest = max(patches.boldest(), FAINTEST)
    most = 2 + weights.sum() * (_FEWEST + (_MOST - _FEWEST) * strength)
    patches.dissolve(0.9 * boldest * (FAINTEST / boldest) ** strength, most)
    return patches.owners()[labels]


@lru_cache(2)
def _finest(grid: Raster, picture: Picture, bounds: Box, spacing: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each cell's label, colour and contrast. This is the slow part, and the same for every strength and count."""
    from scipy import ndimage

    colours = ndimage.gaussian_filter(colours_on(grid, picture, bounds), (_BLUR, _BLUR, 0))
    contrast = contrast_of(colours, _REACH)
    labels = find_superpixels(colours, contrast, spacing)
    patches = _Patches(labels, colours, contrast, np.zeros(labels.shape))
    patches.dissolve(FAINTEST)
    return np.unique(patches.owners(), return_inverse=True)[1][labels], colours, contrast


def find_superpixels(colours: np.ndarray, contrast: np.ndarray, spacing: int) -> np.ndarray:
    """A label for each cell, with one patch to each square of `spacing` cells."""
    labels = _seeds(contrast, spacing)
    _spread(colours, labels, np.where(labels < 0, np.inf, 0.0))
    return labels


def _seeds(contrast: np.ndarray, spacing: int) -> np.ndarray:
    """-1 everywhere but at the calmest cell of each block, which gets the block's number."""
    rows, columns = (-(-count // spacing) for count in contrast.shape)
    padded = np.full((rows * spacing, columns * spacing), np.inf)
    padded[: contrast.shape[0], : contrast.shape[1]] = contrast
    calmest = padded.reshape(rows, spacing, columns, spacing).swapaxes(1, 2).reshape(rows * columns, -1).argmin(axis=1)
    block = np.arange(rows * columns)
    labels = np.full(contrast.shape, -1, np.int64)
    labels[block // columns * spacing + calmest // spacing, block % columns * spacing + calmest % spacing] = block
    return labels


@kernel
def _spread(colours: np.ndarray, labels: np.ndarray, costs: np.ndarray) -> None:
    """Give each cell the label of the seed that it reaches with the least change of colour on the way."""
    rows, columns = labels.shape
    for sweep in range(4 * _SWEEPS):
        down, across = 1 - 2 * (sweep & 1), 1 - 2 * ((sweep ^ (sweep >> 1)) & 1)
        for i in range(rows):
            row = i if down > 0 else rows - 1 - i
            for j in range(columns):
                column = j if across > 0 else columns - 1 - j
                for side in range(2):
                    r, c = row - down * side, column - across * (1 - side)
                    if 0 <= r < rows and 0 <= c < columns and costs[r, c] + _STEP_COST < costs[row, column]:
                        change = 0.0
                        for channel in range(3):
                            change += (colours[row, column, channel] - colours[r, c, channel]) ** 2
                        cost = costs[r, c] + _STEP_COST + change**0.5
                        if cost < costs[row, column]:
                            costs[row, column], labels[row, column] = cost, labels[r, c]


class _Patches:
    """The graph of patches. A border is its length and the logarithm of the contrast summed along it.

    Logarithms let a faint stretch count against a border that is bold elsewhere.
    """

    def __init__(self, labels: np.ndarray, colours: np.ndarray, contrast: np.ndarray, weights: np.ndarray) -> None:
        count = labels.max() + 1
        self.weights = np.bincount(labels.ravel(), weights.ravel(), count).tolist()
        cells = np.bincount(labels.ravel(), minlength=count)
        paint = np.stack([np.bincount(labels.ravel(), channel, count) for channel in colours.reshape(-1, 3).T], axis=1)
        self.cells, self.colours = cells.tolist(), (paint / cells[:, None]).tolist()
        self.owner = np.arange(count)
        self.borders: dict[int, dict[int, tuple[int, float]]] = {patch: {} for patch in range(count)}
        keys, sums = [], []
        for one, other in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
            meeting = labels[one] != labels[other]
            a, b = labels[one][meeting], labels[other][meeting]
            keys.append(np.minimum(a, b) * count + np.maximum(a, b))
            sums.append(np.log1p(np.maximum(contrast[one][meeting], contrast[other][meeting])))
        pairs, which, lengths = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
        totals = np.bincount(which, np.concatenate(sums))
        for pair, length, total in zip(pairs.tolist(), lengths.tolist(), totals.tolist(), strict=True):
            first, second = divmod(pair, int(count))
            self.borders[first][second] = self.borders[second][first] = (length, total)

    def _contrast(self, a: int, b: int) -> float:
        """An edge is sharp, unlike a gradient, and parts different colours, unlike the grain of a texture."""
        length, total = self.borders[a][b]
        return min(math.expm1(total / length), math.dist(self.colours[a], self.colours[b]))

    def _all(self) -> list[tuple[float, int, int]]:
        return [(self._contrast(a, b), a, b) for a, others in self.borders.items() for b in others if a < b]

    def boldest(self) -> float:
        """The contrast of the strongest tenth of all the borders, by length."""
        borders = sorted(self._all())
        walked = np.cumsum([self.borders[a][b][0] for _, a, b in borders])
        return borders[np.searchsorted(walked, 0.9 * walked[-1])][0] if borders else 0.0

    def _merge(self, a: int, b: int) -> tuple[int, list[int]]:
        """Returns the patch that remains, and its neighbours whose border changed."""
        kept, gone = (a, b) if len(self.borders[a]) >= len(self.borders[b]) else (b, a)
        self.owner[gone] = kept
        self.weights[kept] += self.weights[gone]
        self.cells[kept] += self.cells[gone]
        share = self.cells[gone] / self.cells[kept]
        self.colours[kept] = [x + share * (y - x) for x, y in zip(self.colours[kept], self.colours[gone], strict=True)]
        moved = self.borders.pop(gone)
        del moved[kept], self.borders[kept][gone]
        for other, (length, total) in moved.items():
            del self.borders[other][gone]
            had_length, had_total = self.borders[kept].get(other, (0, 0.0))
            self.borders[kept][other] = self.borders[other][kept] = (length + had_length, total + had_total)
        return kept, list(moved)

    def dissolve(self, limit: float, most: float = math.inf) -> None:
        """Merge across the faintest border until none is under `limit` and at most `most` patches are left."""

        def unfinished() -> bool:
            return bool(queue) and (queue[0][0] < limit or len(self.borders) > most)

        # A merge shifts a patch's colour, and so all its borders: the queue only estimates, and is renewed at the end.
        queue = sorted(self._all())
        while unfinished():
            while unfinished():
                estimate, a, b = heapq.heappop(queue)
                if b in self.borders.get(a, ()):
                    kept, changed = self._merge(a, b) if self._contrast(a, b) <= estimate else (a, [b])
                    for other in changed:
                        heapq.heappush(queue, (self._contrast(kept, other), kept, other))
            queue = sorted(self._all())

    def absorb_small(self) -> None:
        """Merge each patch that is too small, the smallest first, across its faintest long border."""
        queue = sorted((self.weights[patch], patch) for patch in self.borders)
        while queue and queue[0][0] < 1:
            weight, patch = heapq.heappop(queue)
            if weight == self.weights[patch] and (others := self.borders.get(patch)):
                _, mate = min((self._contrast(patch, other) / math.sqrt(others[other][0]), other) for other in others)
                kept, _ = self._merge(patch, mate)
                heapq.heappush(queue, (self.weights[kept], kept))

    def owners(self) -> np.ndarray:
        owner = self.owner
        while (owner[owner] != owner).any():
            owner = owner[owner]
        return owner

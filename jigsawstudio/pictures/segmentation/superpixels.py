"""Dividing a picture into segments of one colour, with strong edges between them.

Superpixels grow from the calmest cells until they meet, which they do on the edges. Then the faintest borders in their
region adjacency graph are dissolved, one by one, until only strong ones are left.
"""

import heapq
import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry.adjacency import RegionGraph
from jigsawstudio.geometry.arrays import Box, Floats, IndexPairs, Indices, Labels, Singles
from jigsawstudio.geometry.cells import grid_of
from jigsawstudio.geometry.components import label_components
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.segmentation.sampling import colours_on, contrast_of

FAINTEST = 12.0
"""The weakest colour difference (CIELAB) that is followed, at full strength."""

_FLAT = FAINTEST / 3
"""A border with less contrast would be dissolved in whatever order they were taken."""
_CELLS, _LEAST_CELL_NECKS = 500_000, 0.25
_SPACING_NECKS, _LEAST_SPACING = 2.5, 6
"""The width of a superpixel is the larger of so many necks and so many cells. No narrower detail could be cut."""
_BLUR = 0.8
"""In cells. It takes out grain."""
_REACH = 2
"""The cells to either side of a border at which its colours are compared."""
_STEP_COST = 0.15
"""It keeps superpixels compact where the picture is flat."""
_SWEEPS = 4
_FEWEST, _MOST = 0.067, 0.33
"""Segments for each piece, at no strength and at full. More would leave the style no room."""
_BOLD_SHARE = 0.9
"""The boldest edges are those with more contrast than this share of all, by length."""
_UNDER_BOLDEST = 0.9
"""Of the boldest edges' contrast: the least that is kept at no strength, so that those edges themselves stay."""


@dataclass(frozen=True, eq=False)
class Segments:
    """The finest segments of a picture: the label, colour and contrast of each cell of `grid`."""

    grid: Raster
    spacing: int
    """In cells. Narrower details may have been missed."""
    labels: Labels
    colours: Singles
    contrast: Singles


def segment_picture(picture: Picture, bounds: Box, neck: float) -> Segments:
    """The slow part of following a picture, which is the same for every strength, count and style."""
    from scipy import ndimage

    grid = grid_of(bounds, _CELLS, _LEAST_CELL_NECKS * neck)
    spacing = max(math.ceil(_SPACING_NECKS * neck / math.sqrt(grid.cell_width * grid.cell_height)), _LEAST_SPACING)
    colours = ndimage.gaussian_filter(colours_on(grid, picture, bounds), (_BLUR, _BLUR, 0))
    contrast = contrast_of(colours, _REACH)
    superpixels = _join_flat_superpixels(find_superpixels(colours, contrast, spacing), contrast)
    graph = _ColourGraph(superpixels, colours, contrast, np.zeros(superpixels.shape))
    graph.dissolve(FAINTEST)
    labels = np.unique(graph.label_groups(), return_inverse=True)[1][superpixels]
    return Segments(grid, spacing, labels, colours, contrast)


def merge_segments(segments: Segments, pieces: Floats, least_pieces: float, strength: float) -> Labels:
    """A label for each cell, after merging. `strength` runs from 0, the boldest edges only, to 1.

    `pieces` is the share of a piece that each cell makes up, and no segment is left with under `least_pieces`.
    """
    graph = _ColourGraph(segments.labels, segments.colours, segments.contrast, pieces)
    graph.merge_smallest(graph.sizes.__getitem__, least_pieces, graph.merge_across_faintest, math.inf)
    boldest = max(graph.measure_boldest(), FAINTEST)
    most = 2 + pieces.sum() * (_FEWEST + (_MOST - _FEWEST) * strength)
    graph.dissolve(_UNDER_BOLDEST * boldest * (FAINTEST / boldest) ** strength, most)
    return graph.label_groups()[segments.labels]


def find_superpixels(colours: Singles, contrast: Singles | Floats, spacing: int) -> Labels:
    """A label for each cell, with one superpixel to each square of `spacing` cells."""
    labels = _plant_seeds(contrast, spacing)
    _spread(colours, labels, np.where(labels < 0, np.inf, 0.0))
    return labels


def _plant_seeds(contrast: Singles | Floats, spacing: int) -> Labels:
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
def _spread(colours: Singles, labels: Labels, costs: Floats) -> None:
    """Give each cell the label of the seed that it reaches with the least change of colour on the way.

    This is a geodesic distance transform by fast sweeping, from each corner in turn.
    """
    rows, columns = labels.shape
    for sweep in range(4 * _SWEEPS):
        down = 1 if sweep % 2 == 0 else -1
        across = 1 if sweep % 4 in (0, 3) else -1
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


@dataclass(slots=True)
class _Border:
    length: int
    log_contrast: float
    """Summed along it. Logarithms let a faint stretch count against a border that is bold elsewhere."""

    def __add__(self, other: "_Border") -> "_Border":
        return _Border(self.length + other.length, self.log_contrast + other.log_contrast)


def _join_flat_superpixels(labels: Labels, contrast: Singles) -> Labels:
    """Join each superpixel across its faintest border, if that is flat. This step of Borůvka's method is quick."""
    pairs, lengths, totals = _measure_borders(labels, contrast)
    contrasts = np.expm1(totals / lengths)
    pairs = pairs[np.argsort(contrasts, kind="stable")[: np.count_nonzero(contrasts < _FLAT)]]
    faintest = np.unique(pairs.ravel(), return_index=True)[1] // 2
    return np.unique(label_components(int(labels.max()) + 1, pairs[faintest]), return_inverse=True)[1][labels]


def _measure_borders(labels: Labels, contrast: Singles) -> tuple[IndexPairs, Indices, Floats]:
    """Each pair of neighbouring labels, with the two measures of their `_Border`."""
    count, keys, logs = int(labels.max()) + 1, [], []
    for one, other in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        meeting = labels[one] != labels[other]
        a, b = labels[one][meeting], labels[other][meeting]
        keys.append(np.minimum(a, b) * count + np.maximum(a, b))
        logs.append(np.log1p(np.maximum(contrast[one][meeting], contrast[other][meeting])))
    pairs, pair_of_step, lengths = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    totals = np.bincount(pair_of_step, np.concatenate(logs))
    return np.stack(np.divmod(pairs, count), axis=1), lengths, totals.astype(float)


class _ColourGraph(RegionGraph[_Border]):
    """Segments with their mean colours. The size of each is the sum of its cells' `weights`."""

    def __init__(self, labels: Labels, colours: Singles, contrast: Singles, weights: Floats) -> None:
        flat = labels.ravel()
        pairs, lengths, totals = _measure_borders(labels, contrast)
        one, other = pairs.T.tolist()
        borders = zip(one, other, map(_Border, lengths.tolist(), totals.tolist()), strict=True)
        super().__init__(np.bincount(flat, weights.ravel()).tolist(), borders)
        cells = np.bincount(flat)
        sums = np.stack([np.bincount(flat, channel) for channel in colours.reshape(-1, 3).T], axis=1)
        self._cells, self._colours = cells.tolist(), (sums / cells[:, None]).tolist()

    def measure_boldest(self) -> float:
        """The contrast that only the boldest borders reach."""
        borders = self._sort_borders()
        walked = np.cumsum([self.borders[a][b].length for _, a, b in borders])
        return borders[np.searchsorted(walked, _BOLD_SHARE * walked[-1])][0] if borders else 0.0

    def merge_across_faintest(self, segment: int) -> int:
        """Merge a segment across its faintest long border. Returns the one that remains."""
        borders = self.borders[segment]
        mate = min(borders, key=lambda other: self._measure_contrast(segment, other) / math.sqrt(borders[other].length))
        return self._blend(segment, mate)[0]

    def dissolve(self, limit: float, most: float = math.inf) -> None:
        """Merge across the faintest border until none is under `limit` and at most `most` segments are left."""

        def is_unfinished() -> bool:
            return bool(queue) and (queue[0][0] < limit or len(self.borders) > most)

        # A merge shifts a colour, and so all its borders: the queue only estimates, and is renewed at the end.
        queue = self._sort_borders()
        while is_unfinished():
            while is_unfinished():
                estimate, a, b = heapq.heappop(queue)
                if b in self.borders.get(a, ()):
                    kept, changed = self._blend(a, b) if self._measure_contrast(a, b) <= estimate else (a, [b])
                    for other in changed:
                        heapq.heappush(queue, (self._measure_contrast(kept, other), kept, other))
            queue = self._sort_borders()

    def _measure_contrast(self, a: int, b: int) -> float:
        """An edge is sharp, unlike a gradient, and parts different colours, unlike the grain of a texture."""
        border = self.borders[a][b]
        return min(math.expm1(border.log_contrast / border.length), math.dist(self._colours[a], self._colours[b]))

    def _sort_borders(self) -> list[tuple[float, int, int]]:
        pairs = ((a, b) for a, others in self.borders.items() for b in others if a < b)
        return sorted((self._measure_contrast(a, b), a, b) for a, b in pairs)

    def _blend(self, a: int, b: int) -> tuple[int, list[int]]:
        """Merge two segments. Returns the one that remains, and its neighbours whose border changed."""
        kept, gone = (a, b) if len(self.borders[a]) >= len(self.borders[b]) else (b, a)
        self._cells[kept] += self._cells[gone]
        share = self._cells[gone] / self._cells[kept]
        channels = zip(self._colours[kept], self._colours[gone], strict=True)
        self._colours[kept] = [mine + share * (theirs - mine) for mine, theirs in channels]
        changed = [other for other in self.borders[gone] if other != kept]
        self.merge(gone, kept)
        return kept, changed

"""What pieces cover: an area, or the exact share of each pixel, so that neighbours add up to full cover.

The shares come from signed-area accumulation, as in font rasterisers: each fragment of an outline adds to the pixels
that it bounds, and a running sum along the rows gives the cover.
"""

from collections.abc import Iterator

import numpy as np
import shapely

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import Floats, Indices
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import Cut

_FLATNESS_PIXELS = 0.05
_FLATNESS_MM = 0.02


def area_of(cut: Cut, pieces: Indices) -> shapely.Geometry:
    """The pieces as one area, from the seams that have one of them on a single side."""
    border = cut.chains.take(np.isin(cut.sides, pieces).sum(axis=1) == 1)
    return shapely.build_area(shapely.multilinestrings(border.flatten(_FLATNESS_MM).linestrings()))


def piece_masks(cut: Cut, pieces: Indices, raster: Raster) -> Iterator[tuple[int, int, np.ndarray]]:
    """For each piece, the left and top of its pixels on the raster, and their alphas. A clear pixel surrounds it."""
    outlines, of_piece = cut.outlines(pieces)
    flat = Chains(raster.to_cells(outlines.curves), outlines.starts).flatten(_FLATNESS_PIXELS)
    points = flat.points.clip(0, raster.size)
    first_points = flat.starts[of_piece[:-1]]
    low = (np.floor(np.minimum.reduceat(points, first_points)).astype(int) - 1).clip(0)
    high = (np.ceil(np.maximum.reduceat(points, first_points)).astype(int) + 1).clip(max=raster.size)
    width, height = (high - low).T

    heads = flat.heads
    piece = np.searchsorted(first_points, heads, side="right") - 1
    (x0, y0), (x1, y1) = points[heads].T, points[heads + 1].T
    y0, x0, y1, x1, piece = _split_at_whole(y0, x0, y1, x1, piece)
    x0, y0, x1, y1, piece = _split_at_whole(x0, y0, x1, y1, piece)

    # Each fragment lies in one pixel. It changes the cover of that pixel in part, and of all to its right in full.
    column, left_share = np.divmod((x0 + x1) / 2, 1)
    rise = 255 * (y0 - y1)
    row = ((y0 + y1) / 2).astype(int) - low[piece, 1]
    cell = row * width[piece] + column.astype(int) - low[piece, 0]
    cells = np.stack([cell, cell + 1], axis=1).ravel()
    changes = np.stack([rise * (1 - left_share), rise * left_share], axis=1).ravel()
    starts = 2 * np.searchsorted(piece, np.arange(len(pieces) + 1))
    for index, (left, top) in enumerate(low.tolist()):
        mine, count = slice(*starts[index : index + 2]), width[index] * height[index]
        yield left, top, _accumulate_cover(cells[mine], changes[mine], count).reshape(height[index], -1)


def _accumulate_cover(cells: Indices, changes: Floats, count: int) -> np.ndarray:
    """The running sum over `count` pixels, as bytes. It is taken at the changes alone, since a frame may be huge."""
    order = cells.argsort()
    levels = np.append(0, changes[order].cumsum()).clip(0, 255).round().astype(np.uint8)
    return levels.repeat(np.diff(cells[order].clip(0, count), prepend=0, append=count))


def _split_at_whole(
    u0: Floats, v0: Floats, u1: Floats, v1: Floats, owner: Indices
) -> tuple[Floats, Floats, Floats, Floats, Indices]:
    """Divide the segments from (u0, v0) to (u1, v1) wherever u is a whole number. Each part keeps its owner."""
    low, high = np.minimum(u0, u1), np.maximum(u0, u1)
    counts = np.maximum(np.ceil(high) - np.floor(low), 1).astype(int)
    starts = ragged.starts_of(counts)
    segment = ragged.owners(starts)
    rising = u1 > u0
    whole_before, step = np.where(rising, np.floor(u0), np.ceil(u0)), np.where(rising, 1, -1)
    u: Floats = whole_before[segment] + (step[segment] * ragged.ranks(starts)).astype(float)
    u[starts[:-1]] = u0
    slope = np.divide(v1 - v0, u1 - u0, out=np.zeros(len(u0)), where=counts > 1)
    v = v0[segment] + (u - u0[segment]) * slope[segment]
    next_u, next_v = np.roll(u, -1), np.roll(v, -1)
    next_u[starts[1:] - 1], next_v[starts[1:] - 1] = u1, v1
    return u, v, next_u, next_v, owner[segment]

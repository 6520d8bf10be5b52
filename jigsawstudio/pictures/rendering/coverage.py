"""What pieces cover: an area, or the exact share of each pixel, so that neighbours add up to full cover."""

from collections.abc import Iterator

import numpy as np
import shapely

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import Cut

_FLATNESS = 0.05
"""In pixels."""


def area_of(cut: Cut, pieces: np.ndarray) -> shapely.Geometry:
    """The pieces as one area, from the seams that have one of them on a single side."""
    border = cut.chains.take(np.isin(cut.sides, pieces).sum(axis=1) == 1)
    return shapely.build_area(shapely.multilinestrings(border.flatten(0.02).linestrings()))


def piece_masks(cut: Cut, pieces: np.ndarray, raster: Raster) -> Iterator[tuple[int, int, np.ndarray]]:
    """For each piece, the left and top of its pixels on the raster, and their alphas. A clear pixel surrounds it."""
    outlines, of_piece = cut.outlines(pieces)
    flat = Chains(raster.to_cells(outlines.curves), outlines.starts).flatten(_FLATNESS)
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
    column, beside = np.divmod((x0 + x1) / 2, 1)
    rise = 255 * (y0 - y1)
    row = ((y0 + y1) / 2).astype(int) - low[piece, 1]
    cell = row * width[piece] + column.astype(int) - low[piece, 0]
    cells = np.stack([cell, cell + 1], axis=1).ravel()
    changes = np.stack([rise * (1 - beside), rise * beside], axis=1).ravel()
    starts = 2 * np.searchsorted(piece, np.arange(len(pieces) + 1))
    for index, (left, top) in enumerate(low.tolist()):
        mine, count = slice(*starts[index : index + 2]), width[index] * height[index]
        cover = np.bincount(cells[mine], changes[mine], count)[:count].cumsum()
        yield left, top, cover.clip(0, 255, out=cover).round(out=cover).astype(np.uint8).reshape(height[index], -1)


def _split_at_whole(
    u0: np.ndarray, v0: np.ndarray, u1: np.ndarray, v1: np.ndarray, owner: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Divide the segments from (u0, v0) to (u1, v1) wherever u is a whole number."""
    low, high = np.minimum(u0, u1), np.maximum(u0, u1)
    counts = np.maximum(np.ceil(high) - np.floor(low), 1).astype(int)
    starts = ragged.starts_of(counts)
    of = ragged.owners(starts)
    rising = u1 > u0
    u = np.where(rising, np.floor(u0), np.ceil(u0))[of] + np.where(rising, 1, -1)[of] * ragged.ranks(starts)
    u[starts[:-1]] = u0
    slope = np.divide(v1 - v0, u1 - u0, out=np.zeros(len(u0)), where=counts > 1)
    v = v0[of] + (u - u0[of]) * slope[of]
    next_u, next_v = np.roll(u, -1), np.roll(v, -1)
    next_u[starts[1:] - 1], next_v[starts[1:] - 1] = u1, v1
    return u, v, next_u, next_v, owner[of]

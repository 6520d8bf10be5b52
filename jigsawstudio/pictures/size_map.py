"""Piece size that varies across the puzzle."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Box, Floats, Points, Singles
from jigsawstudio.geometry.cells import centres_of, grid_of, interpolate_cells, rasterize
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.guides import Guides
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.segmentation.sampling import colours_on, contrast_of, stroke_area

_CELLS = 30_000
_DETAIL_BLUR = 7  # cells: about half a piece in a puzzle of 150
_PAINT_BLUR = 3
_LEAST_DETAIL = 0.5  # a spread of contrast below this is a plain picture


def size_field(guides: Guides, picture: Picture | None, bounds: Box) -> Callable[[Points], Floats] | None:
    """The relative width of the pieces wanted at each of some points, or None if it is the same everywhere."""
    mapped = size_map(guides, picture, bounds)
    if mapped is None or guides.size_ratio == 1:
        return None
    grid, levels = mapped
    return partial(interpolate_cells, grid, guides.size_ratio ** (levels / 2))


def size_map(guides: Guides, picture: Picture | None, bounds: Box) -> tuple[Raster, Floats] | None:
    """A level for each cell, from -1 for the smallest pieces to 1 for the largest."""
    grid = grid_of(bounds, _CELLS)
    corners = np.reshape(bounds, (2, 2))
    middle, half = corners.mean(axis=0), (corners[1] - corners[0]) / 2
    if guides.size_map == "radial":
        return grid, 2 * bezier.norms((centres_of(grid) - middle) / half).clip(max=1) - 1
    if guides.size_map == "linear":
        way = np.array([math.cos(math.radians(guides.size_angle)), math.sin(math.radians(guides.size_angle))])
        return grid, ((centres_of(grid) - middle) @ way / (half @ np.abs(way))).clip(-1, 1)
    if guides.size_map == "detail" and picture:
        return grid, _measure_plainness(colours_on(grid, picture, bounds))
    if guides.size_map == "painted" and guides.size_strokes:
        return grid, _paint_levels(grid, guides, bounds)
    return None


def _measure_plainness(colours: Singles) -> Floats:
    from scipy import ndimage

    # The root keeps one hard edge from outweighing a whole field of fine texture.
    detail = ndimage.gaussian_filter(np.sqrt(contrast_of(colours, 1), dtype=float), _DETAIL_BLUR)
    plain, busy = np.percentile(detail, [10, 90])
    return (((plain + busy) - 2 * detail) / max(busy - plain, _LEAST_DETAIL)).clip(-1, 1)


def _paint_levels(grid: Raster, guides: Guides, bounds: Box) -> Floats:
    from scipy import ndimage

    levels = np.zeros((grid.rows, grid.columns))
    for stroke in guides.size_strokes:
        levels[rasterize(grid, stroke_area(stroke, bounds))] = stroke.value
    return ndimage.gaussian_filter(levels, _PAINT_BLUR)

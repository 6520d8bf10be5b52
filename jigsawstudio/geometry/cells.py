"""Areas and values on a grid of square cells."""

import math

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import (
    Box,
    Floats,
    Mask,
    Points,
)
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.raster import Raster


def grid_of(bounds: Box, cells: int, least_cell: float = 0.0) -> Raster:
    """A raster over `bounds` with about so many cells, or fewer if they would be smaller than `least_cell`."""
    left, top, right, bottom = bounds
    return Raster.over(bounds, max(math.sqrt((right - left) * (bottom - top) / cells), least_cell))


def centres_of(grid: Raster) -> Points:
    """The middle of each cell, shape (rows, columns, 2)."""
    return grid.from_cells(np.stack(np.meshgrid(np.arange(grid.columns), np.arange(grid.rows)), axis=-1) + 0.5)


def rasterize(grid: Raster, area: shapely.Geometry) -> Mask:
    """Which cells have their middle in `area`."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    return grid.inside(Polylines.of([shapely.get_coordinates(ring) for ring in rings]))


def interpolate_cells(grid: Raster, values: np.ndarray, points: Points) -> Floats:
    """The cells' values, interpolated bilinearly at points in mm."""
    from scipy import ndimage

    columns, rows = np.moveaxis(grid.to_cells(points) - 0.5, -1, 0)
    return ndimage.map_coordinates(values, [rows, columns], order=1, mode="nearest")

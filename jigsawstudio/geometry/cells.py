"""Areas and values on a grid of square cells."""

import math

import numpy as np
import shapely

from jigsawstudio.geometry.bezier import Box
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.raster import Raster


def grid_of(bounds: Box, cells: int, least_cell: float = 0.0) -> Raster:
    """About so many cells in all, or fewer if they would be smaller than `least_cell`."""
    return Raster.over(bounds, max(math.sqrt((bounds[2] - bounds[0]) * (bounds[3] - bounds[1]) / cells), least_cell))


def centres_of(grid: Raster) -> np.ndarray:
    """The middle of each cell, shape (rows, columns, 2)."""
    return grid.from_cells(np.stack(np.meshgrid(np.arange(grid.columns), np.arange(grid.rows)), axis=-1) + 0.5)


def rasterize(grid: Raster, area: shapely.Geometry) -> np.ndarray:
    """Which cells have their middle in `area`."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    return grid.inside(Polylines.of([shapely.get_coordinates(ring) for ring in rings]))


def interpolate_cells(grid: Raster, values: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The cells' values, interpolated at points in mm."""
    from scipy import ndimage

    return ndimage.map_coordinates(
        values, np.moveaxis(grid.to_cells(points) - 0.5, -1, 0)[::-1], order=1, mode="nearest"
    )

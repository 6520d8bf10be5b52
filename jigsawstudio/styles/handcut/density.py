"""How many pieces are wanted per square millimetre, from place to place."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Floats
from jigsawstudio.geometry.cells import centres_of, rasterize
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.styles.contract import SizeField

_CELLS_PER_PITCH = 4
_OBSTACLE_MASS = 0.4
"""The most pieces that an obstacle counts for, however large, since it all goes into one, with a margin round it."""


class Density(NamedTuple):
    """Values at the middles of a raster's cells. The *mass* of an area is the number of pieces that it should hold.

    `potential` is the density summed along each row, so by Green's theorem a ring's mass is the integral of
    potential × dy around it. `pitch` is the width of a piece. `origin` is the first cell's middle and `cell` the
    size of a cell, both as x + iy.
    """

    potential: Floats
    pitch: Floats
    origin: complex
    cell: complex


def map_density(
    area: shapely.Geometry, count: int, size_field: SizeField | None, obstacles: list[shapely.Polygon]
) -> Density:
    """The density that gives `area` a mass of about `count`."""
    even = size_field is None and not obstacles
    pitch = np.sqrt(area.area / count)
    left, top, right, bottom = area.bounds
    grid = Raster.over(area.bounds, max(right - left, bottom - top) if even else pitch / _CELLS_PER_PITCH)
    centres, cell_area = centres_of(grid), grid.cell_width * grid.cell_height
    pitches = np.full(centres.shape[:2], pitch)
    shares = np.ones_like(pitches)
    if not even and (inside := rasterize(grid, area)).any():
        if size_field:
            widths = size_field(centres.reshape(-1, 2)).reshape(pitches.shape)
            pitches *= widths * np.sqrt(np.mean(widths[inside] ** -2.0))
        for obstacle in obstacles:
            covered = rasterize(grid, obstacle)
            mass = cell_area * (pitches[covered & inside] ** -2).sum()
            shares[covered] = _OBSTACLE_MASS / max(mass, _OBSTACLE_MASS)
        pitches *= np.sqrt(np.average(shares[inside], weights=pitches[inside] ** -2))
    density = shares / pitches**2
    potential = grid.cell_width * (np.cumsum(density, axis=1) - density / 2)
    return Density(potential, pitches, complex(*centres[0, 0]), complex(grid.cell_width, grid.cell_height))

"""The lines along a picture's strong colour edges, between areas that are wide enough for pieces.

Narrow areas are removed by a morphological opening: only the cores of the areas claim ground.
"""

import math
from collections.abc import Callable

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Floats, Labels, Mask, Points
from jigsawstudio.geometry.cells import centres_of, rasterize
from jigsawstudio.geometry.chains import NO_CHAINS, Chains, Polylines
from jigsawstudio.geometry.fitting import fit_curves
from jigsawstudio.geometry.labels import trace_borders
from jigsawstudio.pictures.segmentation.superpixels import Segments, merge_segments

LEAST_AREA = 0.6
"""The smallest area of one colour that is followed, in pieces."""
LEAST_HALF_WIDTH = 0.24
"""In pitches. An area that is narrower than twice this could only be cut into pieces with no room for tabs."""

_OBSTACLE_MARGIN = 0.3
"""In pitches: the room that a line leaves round an area that is kept whole, for the rest of its piece."""
_SMOOTHING = 2.2
"""In cells: the width of the Gaussian that turns a staircase into a line."""
_FIT = 1 / 6
"""In cells."""
_OUTSIDE = -1


def find_colour_edges(
    segments: Segments,
    strength: float,
    material: shapely.Geometry,
    obstacles: shapely.Geometry,
    piece_area: Callable[[Points], Floats],
) -> Chains:
    """Smooth lines that meet each other exactly, keep out of the obstacles, and run on beyond the material.

    `strength` runs from 0, the boldest edges only, to 1.
    """
    from scipy import ndimage

    grid = segments.grid
    cell = math.sqrt(grid.cell_width * grid.cell_height)
    inside = rasterize(grid, material)
    piece_cells = piece_area(centres_of(grid).reshape(-1, 2)).reshape(inside.shape) / cell**2
    labels = merge_segments(segments, inside / piece_cells, LEAST_AREA, strength)
    labels[~inside] = _OUTSIDE

    pitch = cell * math.sqrt(np.median(piece_cells))
    kept_whole = np.zeros(inside.shape, bool)
    for obstacle in shapely.get_parts(obstacles.buffer(_OBSTACLE_MARGIN * pitch + 2 * cell)):
        cells = rasterize(grid, obstacle) & inside
        if cells.any():
            labels[cells] = np.bincount(labels[cells]).argmax()
            kept_whole |= cells

    half_width = np.maximum(LEAST_HALF_WIDTH * np.sqrt(piece_cells), segments.spacing / 2)
    cores = inside & (ndimage.distance_transform_edt(_are_interior(labels)) >= half_width - 0.5)
    if not cores.any():
        return NO_CHAINS
    nearest_core = ndimage.distance_transform_edt(~(cores | kept_whole), return_distances=False, return_indices=True)
    staircases = trace_borders(labels[tuple(nearest_core)]).lines
    lines = [grid.from_cells(_smooth(staircase)) for staircase in staircases]
    return Chains.of([fit_curves(line, _FIT * cell) for line in lines])


def _are_interior(labels: Labels) -> Mask:
    """Which cells have the same label as their four neighbours."""
    same = np.ones(labels.shape, bool)
    for one, other in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        alike = labels[one] == labels[other]
        same[one] &= alike
        same[other] &= alike
    return same


def _smooth(line: Points) -> Points:
    """A staircase as an even, flowing line with the same ends."""
    from scipy import ndimage

    ends, pad = line[[0, -1]], math.ceil(4 * _SMOOTHING)
    for _ in range(2):
        padded = np.pad(line, [(pad, pad), (0, 0)], mode="reflect", reflect_type="odd")
        middle = ndimage.gaussian_filter1d(padded, _SMOOTHING, axis=0)[pad + 1 : -pad - 1]
        line = Polylines.of([np.concatenate([ends[:1], middle, ends[1:]])]).resample(1).points
    return line

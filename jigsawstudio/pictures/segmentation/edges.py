"""The lines that a cut must take: along strong colour edges, and around what is to be kept whole."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.bezier import Box, Curves
from jigsawstudio.geometry.cells import centres_of, grid_of, rasterize
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.fitting import fit_curves
from jigsawstudio.model.guides import Guides
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.region import Region
from jigsawstudio.pictures.segmentation.sampling import brushed_area
from jigsawstudio.pictures.segmentation.superpixels import segment_colours

Density = Callable[[np.ndarray], np.ndarray]
"""The pieces per square mm that are wanted at each of some points."""

LEAST_ZONE = 0.45
"""The smallest zone, in pieces."""

_CELLS = 500_000
_LEAST_CELL = 0.25  # in necks
_HALF_WIDTH = 1.25  # in necks: a zone is nowhere narrower than twice this
_SMOOTHING = 2.2  # cells
_KEPT, _OUTSIDE = -1, -2


class Steering(NamedTuple):
    """All of a design that the lines depend on. `bounds` are the whole puzzle's."""

    picture: Picture | None
    guides: Guides
    neck: float
    bounds: Box


def find_guide_lines(steering: Steering, region: Region, density: Density) -> list[Curves]:
    """Smooth lines that meet each other exactly, or end on the region's walls."""
    from scipy import ndimage

    picture, guides, neck, bounds = steering
    grid = grid_of(region.bounds, _CELLS, _LEAST_CELL * neck)
    cell = math.sqrt(grid.cell_width * grid.cell_height)
    half_width = max(_HALF_WIDTH * neck / cell, 3)
    inside = rasterize(grid, region.area)
    labels = np.zeros(inside.shape, np.int64)
    if picture and guides.follow:
        weights = inside * density(centres_of(grid)) * cell**2 / LEAST_ZONE
        spacing = math.ceil(2 * half_width)
        labels = segment_colours(grid, picture, bounds, weights, guides.follow, spacing)

    labels[~inside] = _OUTSIDE
    whole = rasterize(grid, _rounded(brushed_area(guides.keep_whole, bounds), cell * half_width)) & inside
    labels[whole] = _KEPT
    # Only the cores of the patches claim ground, so that a thin strip or a sharp point goes to its neighbours.
    depth = ndimage.distance_transform_edt(_interior(labels))
    cores = inside & (depth >= half_width - 0.5)
    cores |= whole & (ndimage.distance_transform_edt(whole | ~inside) >= half_width)
    if not cores.any():
        return []
    labels = labels[tuple(ndimage.distance_transform_edt(~cores, return_distances=False, return_indices=True))]
    labels[whole] = _KEPT

    lines = [shapely.linestrings(grid.from_cells(_smoothed(line))) for line in _borders(labels)]
    # A line that grazed a wall would cross it once fitted, so each stops a cell short and goes straight on from there.
    inland = region.area.simplify(cell / 20).buffer(-cell)
    clipped = shapely.get_parts(shapely.line_merge(shapely.intersection(lines, inland)))
    fitted = [fit_curves(shapely.get_coordinates(line), cell / 6) for line in clipped if line.length]
    return _led_ashore(fitted, region, cell)


def _led_ashore(lines: list[Curves], region: Region, near: float) -> list[Curves]:
    """Carry each end that meets no other on to the nearest wall. Ends `near` each other meet, and go on as one."""
    if not lines:
        return lines
    places, ends = halfedge.junctions_of(chains := Chains.of(lines))
    lone, spots = np.flatnonzero(np.bincount(ends.ravel()) == 1), shapely.points(places)
    merged = halfedge.components(len(places), lone[shapely.STRtree(spots[lone]).query(spots[lone], "dwithin", near).T])
    ends, landing = merged[ends], np.unique(merged[lone])
    leads = bezier.lines(places, shapely.get_coordinates(shapely.shortest_line(region.area.boundary, spots))[::2])
    alone = np.bincount(ends.ravel(), minlength=len(places)) == 1
    return [
        np.concatenate([bezier.reverse(leads[pair[:1]][alone[pair[:1]]]), line, leads[pair[1:]][alone[pair[1:]]]])
        for line, pair in zip(chains.with_ends(places[ends]), ends, strict=True)
    ] + list(leads[landing[~alone[landing]], None])


def _rounded(area: shapely.Geometry, radius: float) -> shapely.Geometry:
    """`area` with a margin of `radius`, and its notches filled."""
    return area.buffer(3 * radius).buffer(-2 * radius)


def _interior(labels: np.ndarray) -> np.ndarray:
    same = np.ones(labels.shape, bool)
    for one, other in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        alike = labels[one] == labels[other]
        same[one] &= alike
        same[other] &= alike
    return same


def _borders(labels: np.ndarray) -> list[np.ndarray]:
    """The staircases between labels, from junction to junction, in cell corners."""
    flat = np.argwhere(labels[:-1] != labels[1:])[:, None, ::-1] + np.array([(0, 1), (1, 1)])
    upright = np.argwhere(labels[:, :-1] != labels[:, 1:])[:, None, ::-1] + np.array([(1, 0), (1, 1)])
    steps = shapely.multilinestrings(shapely.linestrings(np.concatenate([flat, upright]).astype(float)))
    return [shapely.get_coordinates(line) for line in shapely.get_parts(shapely.line_merge(steps))]


def _smoothed(line: np.ndarray) -> np.ndarray:
    """A staircase as an even, flowing line with the same ends."""
    from scipy import ndimage

    pad = math.ceil(4 * _SMOOTHING)
    closed = (line[0] == line[-1]).all()
    for _ in range(2):
        if closed:
            line = ndimage.gaussian_filter1d(line[:-1], _SMOOTHING, axis=0, mode="wrap")
            line = np.concatenate([line, line[:1]])
        else:
            padded = np.pad(line, [(pad, pad), (0, 0)], mode="reflect", reflect_type="odd")
            middle = ndimage.gaussian_filter1d(padded, _SMOOTHING, axis=0)[pad + 1 : -pad - 1]
            line = np.concatenate([line[:1], middle, line[-1:]])
        line = Polylines.of([line]).resampled(1).points
    return line

"""Figures and the room in the form that the packer works on: points along a contour, and signed distance fields."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import ComplexPoints, Floats, Singles
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.geometry.kernel import kernel, map_in_parallel
from jigsawstudio.geometry.polygons import holes_of, polygons_in

FIELD_CELLS, FIELD_SPAN = 56, 1.3
"""A figure's field has so many nodes each way, and reaches so many radii from its centroid."""
_FINE_POINTS, _COARSE_POINTS = 128, 32
_DENSE_POINTS = 4 * _FINE_POINTS
_FLATNESS = 0.003
"""In radii: about 0.1 mm on a usual figure."""
_FIGURE_BAND = 0.75
"""In radii: distances from a figure are exact up to this."""
_MOST_ROOM_CELLS = 1_500_000


class Shapes(NamedTuple):
    """One row for each figure, moved so that its centroid is at 0, and scaled so that its radius about that is 1."""

    fine: ComplexPoints
    coarse: ComplexPoints
    fields: Singles
    """Positive outside the figure."""
    areas: Floats
    solidities: Floats
    """Area over that of the convex hull: 1 for a blob."""
    centroids: ComplexPoints
    radii: Floats
    """This and the centroid are those of the polygon as it was given."""


class Field(NamedTuple):
    """Signed distances in mm, positive where there is room. `values[row, column]` has (0, 0) at `origin`."""

    values: Singles
    origin: complex
    cell: float


def sample_shapes(polygons: Sequence[shapely.Polygon]) -> Shapes:
    """The shapes of polygons that have no holes."""
    figures = shapely.orient_polygons(np.array(polygons, object))
    centroids = as_complex(shapely.get_coordinates(shapely.centroid(figures)))
    count = len(figures)
    fine, coarse = np.empty((count, _FINE_POINTS), complex), np.empty((count, _COARSE_POINTS), complex)
    fields = np.empty((count, FIELD_CELLS, FIELD_CELLS), np.float32)
    radii = np.empty(count)
    corner, cell = -FIELD_SPAN * (1 + 1j), 2 * FIELD_SPAN / (FIELD_CELLS - 1)

    def sample(index: int) -> None:
        corners = as_complex(shapely.get_coordinates(figures[index])) - centroids[index]
        simple = shapely.simplify(figures[index].exterior, _FLATNESS * np.abs(corners).max(), preserve_topology=False)
        ring = as_complex(shapely.get_coordinates(simple)) - centroids[index]
        radii[index] = np.abs(ring).max()
        ring /= radii[index]
        along = np.concatenate([[0], np.abs(np.diff(ring)).cumsum()])
        dense = np.interp(np.arange(_DENSE_POINTS) * along[-1] / _DENSE_POINTS, along, ring)
        _pick_tips(dense, fine[index])
        _pick_tips(dense, coarse[index])
        _measure_distances(ring[:-1], ring[1:], corner, cell, _FIGURE_BAND, fields[index])

    map_in_parallel(sample, range(count))
    areas = shapely.area(figures)
    solidities = areas / shapely.area(shapely.convex_hull(figures))
    return Shapes(fine, coarse, -fields, areas / radii**2, solidities, centroids, radii)


def sample_room(area: shapely.Geometry, cell: float, band: float) -> Field:
    """The field of a polygonal area, exact up to `band` from its boundary. A vast area gets larger cells."""
    left, top, right, bottom = area.bounds
    cell = max(cell, math.sqrt((right - left) * (bottom - top) / _MOST_ROOM_CELLS))
    rings = shapely.get_rings(polygons_in(area.simplify(cell / 20)))
    points, ring = shapely.get_coordinates(shapely.segmentize(rings, 2 * band), return_index=True)
    corners, is_side = as_complex(points), ring[1:] == ring[:-1]
    margin = band / 2 + 2 * cell
    rows, columns = (math.ceil((side + 2 * margin) / cell) + 1 for side in (bottom - top, right - left))
    field = Field(np.empty((rows, columns), np.float32), complex(left - margin, top - margin), cell)
    _measure_distances(corners[:-1][is_side], corners[1:][is_side], field.origin, cell, band, field.values)
    return field


def find_islands(area: shapely.Geometry) -> ComplexPoints:
    """A point of each hole in the area. A figure could cover a small one without its own contour coming near it."""
    holes, _ = holes_of(polygons_in(area))
    return as_complex(shapely.get_coordinates(shapely.point_on_surface(holes)))


@kernel
def _pick_tips(dense: ComplexPoints, picked: ComplexPoints) -> None:
    """From each run of a ring's evenly spaced points, the one that bulges most, so that no tip is missed."""
    count = len(dense)
    run = count // len(picked)
    for index in range(len(picked)):
        best = -np.inf
        for place in range(index * run, (index + 1) * run):
            arriving = dense[place] - dense[place - run // 2]
            leaving = dense[(place + run // 2) % count] - dense[place]
            turn = arriving.conjugate() * leaving
            bulge = math.atan2(turn.imag, turn.real) - 0.2 * abs((place + 0.5) / run - index - 0.5)
            if bulge > best:
                best, picked[index] = bulge, dense[place]


@kernel
def _measure_distances(
    starts: ComplexPoints, ends: ComplexPoints, origin: complex, cell: float, band: float, values: Singles
) -> None:
    """Fill `values` with the distance to the sides of closed rings, up to `band`: positive inside, by even and odd."""
    rows, columns = values.shape
    reach = band / cell
    values[:] = reach * reach
    crossings = np.zeros((rows, columns + 1), np.bool_)
    xs = np.arange(columns).astype(np.float32)
    zero, one = np.float32(0), np.float32(1)
    for side in range(len(starts)):
        start, end = (starts[side] - origin) / cell, (ends[side] - origin) / cell
        x, dx, dy = np.float32(start.real), np.float32(end.real - start.real), np.float32(end.imag - start.imag)
        per_square = one / max(dx * dx + dy * dy, np.float32(1e-12))
        low, high = min(start.imag, end.imag), max(start.imag, end.imag)
        first = max(int(min(start.real, end.real) - reach), 0)
        stop = min(int(max(start.real, end.real) + reach) + 2, columns)
        near_xs = xs[first:stop]
        for row in range(max(int(low - reach), 0), min(int(high + reach) + 2, rows)):
            down = np.float32(row - start.imag)
            squares = values[row, first:stop]
            for column in range(len(squares)):
                across = near_xs[column] - x
                share = min(max((across * dx + down * dy) * per_square, zero), one)
                off_x, off_y = across - share * dx, down - share * dy
                squares[column] = min(squares[column], off_x * off_x + off_y * off_y)
            if low <= row < high:
                column = min(max(math.ceil(x + down / dy * dx), 0), columns)
                crossings[row, column] = not crossings[row, column]
    for row in range(rows):
        sign = -1.0
        for column in range(columns):
            sign = -sign if crossings[row, column] else sign
            values[row, column] = sign * cell * math.sqrt(values[row, column])

"""The area that filled shapes cover when they are painted in order (the painter's algorithm, on polygons)."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Floats, Indices, Points
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.polygons import polygonize, polygons_in, steps_of
from jigsawstudio.readers.shapes import BLACK, Clip, DrawnShape
from jigsawstudio.regions.areas.gaps import fill_cracks

Area: TypeAlias = shapely.Geometry


class _Coat(NamedTuple):
    """Shapes in a row that all add to the area, or all take from it."""

    area: Area
    adds: bool


class Painter:
    """Flattens curves to `tolerance`, and closes cracks narrower than `hairline` between adjoining shapes."""

    def __init__(self, tolerance: float, hairline: float) -> None:
        self.tolerance, self.hairline = tolerance, hairline
        self._windows: dict[Clip, Area] = {}

    def paint(self, shapes: Sequence[DrawnShape], adds: Callable[[DrawnShape], bool]) -> Area:
        """Lay the shapes on each other, bottom first. One for which `adds` is false erases what is under it."""
        coats = []
        for run_adds, run in groupby(shapes, adds):
            polygons = polygons_in([self.clip(fill_shape(shape, self.tolerance), shape.clips) for shape in run])
            if len(polygons) > 1:
                polygons = np.concatenate([polygons, fill_cracks(polygons, self.hairline)])
            coats.append(_Coat(polygons[0] if len(polygons) == 1 else shapely.union_all(polygons), run_adds))
        return _stack(coats) if coats else shapely.Polygon()

    def clip(self, area: Area, clips: Sequence[Clip]) -> Area:
        """The part of the area that lies inside all the clips."""
        for window in map(self.window_of, clips):
            if not window.covers(area):
                area = shapely.multipolygons(polygons_in(area & window)) or shapely.Polygon()
        return area

    def window_of(self, clip: Clip) -> Area:
        """The area that a clip lets show."""
        if clip not in self._windows:
            self._windows[clip] = self.paint(clip.shapes, lambda shape: shape.fill != BLACK)
            shapely.prepare(self._windows[clip])
        return self._windows[clip]


def fill_shape(shape: DrawnShape, tolerance: float) -> Area:
    """What the shape fills by its fill rule, before any clip. Open chains are closed by a straight line."""
    loops = [np.concatenate([line, line[:1]]) for line in shape.chains.flatten(tolerance) if len(line) > 2]
    if len(loops) == 1 and (polygon := shapely.Polygon(loops[0])).is_valid:
        return polygon
    lines = Polylines.of(loops)
    faces, _ = polygonize(lines.linestrings())
    if not len(faces):
        return shapely.Polygon()
    windings = _count_windings(shapely.get_coordinates(shapely.point_on_surface(faces)), steps_of(lines))
    return shapely.union_all(faces[(windings % 2 if shape.even_odd else windings) != 0])


def _count_windings(points: Points, steps: Floats) -> Indices:
    """The winding number of the steps around each point, counted along a ray to the right."""
    ray_ends = np.column_stack([np.full(len(points), steps[..., 0].max()), points[:, 1]])
    rays = shapely.linestrings(np.stack([points, ray_ends], axis=1))
    point, step = shapely.STRtree(shapely.linestrings(steps)).query(rays)
    start, end = steps[step, 0] - points[point], steps[step, 1] - points[point]
    direction = (start[:, 1] <= 0).astype(int) - (end[:, 1] <= 0)  # 0 for a step that stays on one side of the ray
    crosses_ray = direction * bezier.cross(start, end) > 0
    return np.bincount(point, direction * crosses_ray, len(points)).astype(int)


def _stack(coats: list[_Coat]) -> Area:
    """By halves, since laying thousands of coats one by one takes quadratic time."""
    if len(coats) == 1:
        return coats[0].area if coats[0].adds else shapely.Polygon()
    lower, upper = coats[: len(coats) // 2], coats[len(coats) // 2 :]
    erased = shapely.union_all([coat.area for coat in upper if not coat.adds])
    return (_stack(lower) - erased) | _stack(upper)

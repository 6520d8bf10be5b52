"""The area that unfilled lines enclose: they are noded into faces, and those at an odd depth are material."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Geometries, Mask
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.polygons import polygonize, polygons_in, shells_of
from jigsawstudio.readers.shapes import Clip, DrawnShape, chains_of
from jigsawstudio.regions.areas.gaps import snap_ends
from jigsawstudio.regions.areas.painting import Area, Painter

_DOUBLED_CONTOUR = 5
"""In hairlines. A ring this thin lies between two drawings of one contour, such as the two sides of a kerf."""
_SAME_LOOP = 1.02
"""A loop whose area is at most this many times another's is no larger, but for rounding."""


@dataclass(frozen=True, eq=False)
class Enclosure:
    """The area inside some lines, the `open_lines` among them that enclose nothing, and all their snapped `chains`."""

    area: Area
    open_lines: Geometries
    chains: Chains


def enclose(shapes: Sequence[DrawnShape], painter: Painter, find_enclaves: bool) -> Enclosure:
    """Loops that meet are united. A loop inside another is a hole, one inside that an island, and so on.

    With `find_enclaves`, a hole in one shape that another shape fills is material.
    """
    chains = snap_ends(chains_of(shapes), painter.hairline)
    lines = chains.flatten(painter.tolerance).linestrings()
    shape_of_line = np.repeat(np.arange(len(shapes)), [len(shape.chains) for shape in shapes])
    shown = _join(_clip_lines(lines, shapes, painter))

    faces, open_lines = polygonize(shown)
    is_material = _find_material(faces, painter.hairline)
    if find_enclaves and not is_material.all():
        is_material[~is_material] = _find_enclaves(faces[~is_material], lines, shape_of_line)
    area = _restore_crossed_holes(shapely.union_all(faces[is_material]), shown, painter.hairline)
    return Enclosure(area, _join(open_lines), chains)


def _join(lines: Geometries) -> Geometries:
    """Loose fragments joined end to end, since an overlay takes time for each separate line."""
    return shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines))) if len(lines) else lines


def _clip_lines(lines: Geometries, shapes: Sequence[DrawnShape], painter: Painter) -> Geometries:
    """Each line within its own clips. Where a clip cuts through a loop, the clip's edge closes it."""
    lines_by_clips: dict[tuple[Clip, ...], list[shapely.LineString]] = defaultdict(list)
    first = 0
    for shape in shapes:
        own = lines[first : first + len(shape.chains)]
        first += len(own)
        cutting = tuple(clip for clip in shape.clips if not shapely.covers(painter.window_of(clip), own).all())
        lines_by_clips[cutting].extend(own)

    shown = lines_by_clips.pop((), [])
    for clips, clipped in lines_by_clips.items():
        faces, open_lines = polygonize(_join(np.array(clipped)))
        area = painter.clip(shapely.union_all(faces[_find_material(faces, painter.hairline)]), clips)
        shown.extend(shapely.get_parts(shapely.boundary(polygons_in(area))))
        for clip in clips:
            open_lines = shapely.get_parts(open_lines & painter.window_of(clip))
        shown.extend(open_lines[shapely.length(open_lines) > 0])
    return np.array(shown, object)


def _find_material(faces: Geometries, hairline: float) -> Mask:
    mean_widths = 2 * shapely.area(faces) / shapely.length(faces)
    is_doubling = (shapely.get_num_interior_rings(faces) > 0) & (mean_widths < _DOUBLED_CONTOUR * hairline)
    _, enclosed = shapely.STRtree(shapely.point_on_surface(faces)).query(shells_of(faces[~is_doubling]), "contains")
    depths = np.bincount(enclosed, minlength=len(faces))
    return is_doubling | (depths % 2 == 1)


def _find_enclaves(holes: Geometries, lines: Geometries, shape_of_line: np.ndarray) -> Mask:
    """Which holes are a region of a map: one shape leaves room, and another that is no larger lies there."""
    is_loop = shapely.is_closed(lines) & (shapely.get_num_coordinates(lines) > 3)
    points, loop_of_point = shapely.get_coordinates(lines[is_loop], return_index=True)
    is_enclave = np.zeros(len(holes), bool)
    if not len(points):
        return is_enclave
    loops, shape_of_loop = shapely.polygons(shapely.linearrings(points, indices=loop_of_point)), shape_of_line[is_loop]
    around_hole: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for loop, hole in shapely.STRtree(shapely.point_on_surface(holes)).query(loops, "contains").T:
        around_hole[hole][shape_of_loop[loop]].append(loops[loop].area)
    for hole, areas_by_shape in around_hole.items():
        rooms = [min(areas) for areas in areas_by_shape.values() if len(areas) % 2 == 0]
        regions = [min(areas) for areas in areas_by_shape.values() if len(areas) % 2 == 1]
        is_enclave[hole] = bool(rooms and regions) and min(regions) <= _SAME_LOOP * min(rooms)
    return is_enclave


def _restore_crossed_holes(area: Area, lines: Geometries, hairline: float) -> Area:
    """An open line that ties a hole to the contour around it, as a centre line does, would have made it material."""
    is_loop = shapely.is_closed(lines)
    is_tie = np.zeros(len(lines), bool)
    is_tie[shapely.STRtree(lines[is_loop]).query(lines, "intersects")[0]] = True
    is_tie &= ~is_loop
    if not is_tie.any():
        return area
    faces, _ = polygonize(lines[~is_tie])
    is_material = _find_material(faces, hairline)
    if is_material.all():
        return area
    return area - shapely.union_all(faces[~is_material])

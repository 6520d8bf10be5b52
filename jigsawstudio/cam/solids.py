"""Pieces as bodies to print: an inset first layer, engravings as grooves, and a floor under a frame."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from jigsawstudio.cam.batches import run_on_every_core
from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import Geometries, Mask, Points
from jigsawstudio.model.progress import Progress

FIRST_LAYER = 0.2
GROOVE_DEPTH = 0.6
"""mm, or less in a thin piece."""
GROOVE_WIDTH = 0.6
"""mm; a slicer closes a gap that is narrower than its nozzle, which is usually 0.4 mm."""
TRAY_FLOOR = 1.6
"""mm; eight usual layers, which carry the pieces without sagging."""

_GROOVE_MARGIN = 0.4
"""mm; one line of filament is left between a groove and the edge, so that the piece keeps its outline."""
_LEAST_INSET = 0.01
_SPECK_AREA = 0.05
"""mm²; a smaller scrap of a groove or of a first layer would not be printed."""
_FOOT_FLATNESS = 0.07
_GROOVE_FLATNESS = 0.025
"""mm. No fit depends on these outlines."""

Rings = list[Points]
"""Closed polylines, without their repeated last point."""


@dataclass(frozen=True, eq=False)
class Prism:
    """Upright sides on `rings`, from the height `bottom` to `top`. Seen from above, the material is to their left."""

    rings: Rings
    bottom: float
    top: float


@dataclass(frozen=True, eq=False)
class Solid:
    """A body that is given by its sides, in mm on the printer's plate, with y and z up.

    No two sides touch. The level faces follow from them, and all those at one height face the same way.
    """

    name: str
    prisms: tuple[Prism, ...]


@dataclass(frozen=True, eq=False)
class Plate:
    """What lies on a plate, with y up: a polygon for each piece, and the lines that are engraved on either side."""

    names: list[str]
    shapes: Geometries
    is_tray: Mask
    lines_above: Geometries
    lines_below: Geometries


def build_solids(plate: Plate, thickness: float, inset: float, progress: Progress) -> list[Solid]:
    """A solid for each shape. A tray's holes become pockets as deep as the pieces are thick."""
    first_layer, depth = min(FIRST_LAYER, thickness / 5), min(GROOVE_DEPTH, thickness / 4)
    undersides = plate.shapes.copy()
    undersides[plate.is_tray] = fill_holes(plate.shapes[plate.is_tray])
    feet = _list_rings(_inset_shapes(undersides, inset, progress))
    sides = _list_rings(plate.shapes)
    grooves_above = _list_rings(_draw_grooves(plate.shapes, plate.lines_above, _GROOVE_MARGIN), hollow=True)
    grooves_below = _list_rings(_draw_grooves(undersides, plate.lines_below, _GROOVE_MARGIN + inset), hollow=True)

    solids = []
    for index, name in enumerate(plate.names):
        floor = TRAY_FLOOR if plate.is_tray[index] else 0.0
        top, ledge = floor + thickness, first_layer if feet[index] else 0.0
        outside, *holes = sides[index]
        prisms = (
            Prism(feet[index], 0.0, ledge),
            Prism([outside], ledge, top),
            Prism(holes, floor or ledge, top),
            Prism(grooves_above[index], top - depth, top),
            Prism(grooves_below[index], 0.0, depth),
        )
        solids.append(Solid(name, tuple(prism for prism in prisms if prism.rings)))
    return solids


def fill_holes(polygons: Geometries) -> Geometries:
    return shapely.polygons(shapely.get_exterior_ring(polygons))


def _inset_shapes(shapes: Geometries, inset: float, progress: Progress) -> Geometries:
    """Each lies strictly inside its shape. It is empty if there is no inset, or no room for one."""
    if inset < _LEAST_INSET:
        return shapely.empty(len(shapes), shapely.GeometryType.POLYGON)

    def inset_batch(batch: Geometries) -> Geometries:
        flatness = min(_FOOT_FLATNESS, inset / 3)
        return shapely.simplify(shapely.buffer(batch, -inset, quad_segs=2), flatness, preserve_topology=False)

    return np.concatenate(run_on_every_core(inset_batch, shapes, "Building solids", progress))


def _draw_grooves(shapes: Geometries, lines: Geometries, margin: float) -> Geometries:
    """For each shape, the area that the lines take out of it. That keeps `margin` from its edge."""
    grooves = shapely.empty(len(shapes), shapely.GeometryType.POLYGON)
    shape, line = shapely.STRtree(lines).query(shapes, "intersects")
    if len(shape):
        engraved, owners = np.unique(shape, return_inverse=True)
        strokes = shapely.buffer(shapely.multilinestrings(lines[line], indices=owners), GROOVE_WIDTH / 2, quad_segs=3)
        rooms = shapely.buffer(shapes[engraved], -margin, quad_segs=2)
        grooves[engraved] = shapely.simplify(shapely.intersection(strokes, rooms), _GROOVE_FLATNESS)
    return grooves


def _list_rings(areas: Geometries, hollow: bool = False) -> list[Rings]:
    """Each area's rings, with the area on their left or, if it is `hollow`, on their right. Outsides come first."""
    parts, area_of_part = shapely.get_parts(areas, return_index=True)
    is_only_part = np.bincount(area_of_part)[area_of_part] == 1
    kept = is_only_part | (shapely.area(parts) >= _SPECK_AREA)
    rings, part_of_ring = shapely.get_rings(shapely.orient_polygons(parts[kept], exterior_cw=hollow), return_index=True)
    points, starts = shapely.get_coordinates(rings), ragged.starts_of(shapely.get_num_coordinates(rings))
    listed: list[Rings] = [[] for _ in areas]
    for area, (start, stop) in zip(area_of_part[kept][part_of_ring].tolist(), pairwise(starts.tolist()), strict=True):
        listed[area].append(points[start : stop - 1])
    return listed

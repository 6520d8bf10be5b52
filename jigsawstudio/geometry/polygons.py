"""Between shapely's geometries and flat arrays."""

import numpy as np
import shapely

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import Floats, Geometries, Indices
from jigsawstudio.geometry.chains import Polylines


def polygons_in(geometry: shapely.Geometry) -> Geometries:
    """The polygons of an overlay's result, which may also hold lines and points."""
    parts = shapely.get_parts(geometry)
    return parts[shapely.area(parts) > 0]


def shells_of(polygons: Geometries) -> Geometries:
    """The polygons with their holes filled."""
    return shapely.polygons(shapely.get_exterior_ring(polygons))


def holes_of(polygons: Geometries) -> tuple[Geometries, Indices]:
    """Every hole as a polygon, and the index of the polygon that has it."""
    rings, owner = shapely.get_rings(polygons, return_index=True)
    is_hole = np.diff(owner, prepend=-1) == 0  # each polygon's first ring is its shell
    return shapely.polygons(rings[is_hole]), owner[is_hole]


def polylines_of(lines: Geometries) -> Polylines:
    """The points of line strings or rings."""
    return Polylines(shapely.get_coordinates(lines), ragged.starts_of(shapely.get_num_coordinates(lines)))


def steps_of(lines: Polylines) -> Floats:
    """The two ends of every straight step, shape (n, 2, 2)."""
    return lines.points[lines.heads[:, None] + (0, 1)]


def polygonize(lines: Geometries) -> tuple[Geometries, Geometries]:
    """Node the lines. Gives the faces between them, and the stretches of line that bound no face."""
    faces, bridges, dangles, _ = shapely.polygonize_full(shapely.get_parts(shapely.union_all(lines)))
    return shapely.get_parts(faces), shapely.get_parts([bridges, dangles])


def fill_between(one: shapely.Polygon, other: shapely.Polygon, gap: float) -> list[shapely.Polygon]:
    """What a morphological closing adds between the two, but not in the notches of either."""
    both, overlap = one.union(other), gap / 50
    closed = both.buffer(gap, quad_segs=6).buffer(-gap, quad_segs=6)
    added = shapely.buffer(polygons_in(closed.difference(both.buffer(overlap))), 2 * overlap)
    return list(added[shapely.intersects(added, one) & shapely.intersects(added, other)])

"""The kerf offset: each piece as a polygon of its own, grown or shrunk for the fit, and fitted with curves again."""

import numpy as np
import shapely

from jigsawstudio.analysis.locking import LOCKED, find_loose_groups
from jigsawstudio.cam.batches import map_batches, run_on_every_core
from jigsawstudio.cam.operations import COARSE, FINE
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Geometries, Indices, Mask, Starts
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent

_FIT_TOLERANCE = 0.006
"""mm; with the flattening before it, a path strays at most 0.01 mm from the true offset."""
_SAMPLE_SPACING = 0.12
"""mm between the points that curves are fitted to; about a kerf offset's own radius."""
_SAMPLES_PER_CURVE = 20
"""At most. Few curves come out longer, and starting from longer ones only takes more rounds of halving."""
_CORNER = np.radians(15)
"""A sharper turn is a corner. Flattening at FINE gives less on any curve that a cutter can follow."""
_SPECK_AREA = 0.2
"""mm²; anything smaller burns away."""


def trace_pieces(cut: Cut, pieces: Indices, progress: Progress, flatness: float = FINE) -> Geometries:
    """A valid polygon for each piece. Of one that crosses itself, in a faulty cut, the largest part is kept."""
    shapes = map_batches(lambda batch: cut.polygons(batch, flatness), pieces, "Tracing pieces", progress)
    for index in np.flatnonzero(~shapely.is_valid(shapes)):
        parts = shapely.get_parts(shapely.make_valid(shapes[index], method="structure", keep_collapsed=False))
        shapes[index] = max(parts, key=shapely.area, default=shapes[index].convex_hull.buffer(FINE))
    return shapes


def offset_pieces(shapes: Geometries, pieces: Indices, offset: float, progress: Progress) -> Geometries:
    """Grow the `shapes` of `pieces` by `offset`, in place, as they are too large to keep twice. Each stays whole."""

    def offset_batch(batch: Geometries) -> None:
        batch[:] = [remove_specks(shape, _SPECK_AREA) for shape in offset_polygons(batch, offset)]

    run_on_every_core(offset_batch, shapes, "Offsetting", progress)
    broken = (shapely.get_type_id(shapes) != shapely.GeometryType.POLYGON) | shapely.is_empty(shapes)
    if broken.any():
        raise InputError(
            f"piece {pieces[broken][0] + 1} falls apart where it is narrower than the gap between pieces: "
            "make the clearance smaller, or widen it there"
        )
    return shapes


def offset_polygons(shapes: Geometries, distance: float) -> Geometries:
    """The true offset, with round joins whose chords stay within FINE of the arc."""
    chords_per_quarter = int(np.ceil(np.pi / 4 * np.sqrt(abs(distance) / FINE)))
    return shapely.buffer(shapes, distance, quad_segs=max(chords_per_quarter, 2))


def remove_specks(shape: shapely.Geometry, area: float) -> shapely.Geometry:
    """Offsetting can leave specks and pinholes. Drops those under `area`, but never the largest part."""
    if shape.geom_type == "Polygon" and not shapely.get_num_interior_rings(shape):
        return shape
    largest, *others = sorted(shapely.get_parts(shape), key=shapely.area, reverse=True)
    parts = [
        shapely.Polygon(part.exterior, [ring for ring in part.interiors if shapely.Polygon(ring).area >= area])
        for part in (largest, *(part for part in others if part.area >= area))
    ]
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)


def fit_outlines(shapes: Geometries, progress: Progress = silent) -> tuple[Chains, Starts]:
    """The polygons' rings as closed chains of curves, and where each polygon's start. Its outside comes first."""
    rings, shape_of_ring = shapely.get_rings(shapely.orient_polygons(shapes), return_index=True)
    chains = run_on_every_core(_fit_rings, rings, "Fitting curves", progress)
    return Chains.concatenate(chains), ragged.starts_of(np.bincount(shape_of_ring))


def _fit_rings(rings: Geometries) -> Chains:
    """Smooth from each corner to the next."""
    rings = shapely.remove_repeated_points(rings)
    points, starts = shapely.get_coordinates(rings), ragged.starts_of(shapely.get_num_coordinates(rings))
    headings = bezier.units(np.diff(points, axis=0))
    is_corner = np.pad((headings[:-1] * headings[1:]).sum(axis=1) < np.cos(_CORNER), 1)
    is_corner[starts[:-1]] = is_corner[starts[1:] - 1] = False

    # A corner is listed twice: it ends one smooth line and starts the next.
    copies = 1 + is_corner
    new_index = ragged.starts_of(copies)
    ring_starts = new_index[starts]
    line_starts = np.union1d(ring_starts, new_index[:-1][is_corner] + 1)
    lines = Polylines(np.repeat(points, copies, axis=0), line_starts).resample(_SAMPLE_SPACING)
    chains = fit_lines(lines, _FIT_TOLERANCE, longest=_SAMPLES_PER_CURVE)
    return Chains(chains.curves, chains.starts[np.searchsorted(line_starts, ring_starts)])


def find_unlocked(cut: Cut, pieces: Indices, kerf: float, gap: float, shapes: Geometries | None = None) -> Mask:
    """Which of the sorted `pieces` lock as designed, but not with `gap` between them or when cut as `shapes`."""
    seams = cut.seams_of(pieces)
    lines = cut.chains.take(seams).flatten(COARSE)
    locked_before = find_loose_groups(cut, pieces, seams, lines, kerf)[pieces] == LOCKED
    if shapes is not None:
        # Move each seam onto the boundary of a shape beside it.
        left, right = cut.sides[seams].T
        shape_of_seam = np.searchsorted(pieces, np.where(np.isin(left, pieces), left, right))
        boundaries = shapely.boundary(shapes)
        shapely.prepare(boundaries)
        boundary_of_point = boundaries[shape_of_seam[ragged.owners(lines.starts)]]
        moves = shapely.shortest_line(boundary_of_point, shapely.points(lines.points))
        lines = Polylines(shapely.get_coordinates(moves)[::2].copy(), lines.starts)
    return locked_before & (find_loose_groups(cut, pieces, seams, lines, gap)[pieces] != LOCKED)

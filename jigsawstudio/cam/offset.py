"""Each piece as a shape of its own, offset for the fit."""

from collections.abc import Callable

import numpy as np
import shapely

from jigsawstudio.analysis.locking import find_loose_groups
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.readers.areas import polylines_of

FLATNESS = 0.004
_FIT = 0.006
_SAMPLE = 0.12
_CORNER = np.radians(15)
_BATCH = 32
_SPECK = 0.2
"""mm²; anything smaller burns away."""


def shapes_of(cut: Cut, pieces: np.ndarray, progress: Progress) -> np.ndarray:
    """A forced, faulty cut has pieces that cross themselves; the largest part stands for each."""
    shapes = in_batches(lambda batch: cut.polygons(batch, FLATNESS), pieces, "Tracing pieces", progress)
    for index in np.flatnonzero(~shapely.is_valid(shapes)):
        parts = shapely.get_parts(shapely.make_valid(shapes[index], method="structure", keep_collapsed=False))
        shapes[index] = max(parts, key=shapely.area, default=shapes[index].convex_hull.buffer(FLATNESS))
    return shapes


def offset_shapes(shapes: np.ndarray, pieces: np.ndarray, offset: float, progress: Progress) -> np.ndarray:
    """Each takes the place of its own in `shapes`, which are too large to keep twice."""

    def work(batch: np.ndarray) -> np.ndarray:
        batch[:] = [remove_specks(shape, _SPECK) for shape in offset_polygons(batch, offset)]
        return batch

    shapes = in_batches(work, shapes, "Offsetting", progress)
    broken = (shapely.get_type_id(shapes) != shapely.GeometryType.POLYGON) | shapely.is_empty(shapes)
    if broken.any():
        raise InputError(f"the clearance is so wide that piece {pieces[broken][0] + 1} falls apart: make it smaller")
    return shapes


def offset_polygons(shapes: np.ndarray, distance: float) -> np.ndarray:
    """The true offset, with arcs as flat as everything else."""
    steps = int(np.ceil(np.pi / 4 * np.sqrt(abs(distance) / FLATNESS)))
    return shapely.buffer(shapes, distance, quad_segs=max(steps, 2))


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


def outlines_of(shapes: np.ndarray, progress: Progress = silent) -> tuple[Chains, np.ndarray]:
    """The polygons' rings as closed chains of curves, and where each polygon's start. Its outside comes first."""
    rings, shape = shapely.get_rings(shapely.orient_polygons(shapes), return_index=True)
    fitted = []
    for start in range(0, len(rings), _BATCH):
        progress("Fitting curves", start / len(rings))
        fitted.append(_fitted(shapely.remove_repeated_points(rings[start : start + _BATCH])))
    return Chains.joined(fitted), ragged.starts_of(np.bincount(shape))


def _fitted(rings: np.ndarray) -> Chains:
    """Smooth from each sharp corner to the next."""
    flat = polylines_of(rings)
    points, starts = flat.points, flat.starts
    steps = bezier.units(np.diff(points, axis=0))
    corner = np.concatenate([[False], (steps[:-1] * steps[1:]).sum(axis=1) < np.cos(_CORNER), [False]])
    corner[starts[:-1]] = corner[starts[1:] - 1] = False
    # A corner is written twice: it ends one line and starts the next.
    position = ragged.starts_of(1 + corner)
    breaks = np.union1d(position[starts], position[:-1][corner] + 1)
    lines = Polylines(np.repeat(points, 1 + corner, axis=0), breaks).resampled(_SAMPLE)
    chains = fit_lines(lines, _FIT, longest=64)
    return Chains(chains.curves, chains.starts[np.searchsorted(breaks, position[starts])])


def unlocked_by(cut: Cut, pieces: np.ndarray, kerf: float, gap: float, shapes: np.ndarray | None = None) -> np.ndarray:
    """Which of the sorted `pieces` lock as designed, but not with `gap` between them or when cut as `shapes`."""
    seams = cut.seams_of(pieces)
    lines = cut.chains.take(seams).flatten(0.02)
    locked = find_loose_groups(cut, pieces, seams, lines, kerf)[pieces] < 0
    if shapes is not None:
        sides = cut.sides[seams]
        owners = np.searchsorted(pieces, np.where(np.isin(sides[:, 0], pieces), sides[:, 0], sides[:, 1]))
        rims = shapely.boundary(shapes)
        shapely.prepare(rims)
        moves = shapely.shortest_line(rims[owners[ragged.owners(lines.starts)]], shapely.points(lines.points))
        lines = Polylines(shapely.get_coordinates(moves)[::2].copy(), lines.starts)
    return locked & (find_loose_groups(cut, pieces, seams, lines, gap)[pieces] >= 0)


def in_batches(
    work: Callable[[np.ndarray], np.ndarray], items: np.ndarray, stage: str, progress: Progress
) -> np.ndarray:
    """Short calls, so that the work can be cancelled and never holds up the window."""
    results = []
    for start in range(0, len(items), _BATCH):
        progress(stage, start / len(items))
        results.append(work(items[start : start + _BATCH]))
    return np.concatenate(results)

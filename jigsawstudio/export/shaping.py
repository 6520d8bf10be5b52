"""Each piece as a shape of its own: rounded for a router bit, and offset for the fit."""

from collections.abc import Callable

import numpy as np
import shapely

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Chains, Polylines
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress

FLATNESS = 0.004
BITS = (12.7, 10, 8, 6.35, 6, 5, 4, 3.175, 3, 2.5, 2, 1.588, 1.5, 1.2, 1, 0.794, 0.6, 0.5, 0.4, 0.3, 0.2)
"""Diameters that shops sell, in mm."""

_EASE = 1.05
"""Seams are rounded a little wider than the bit, which would otherwise chatter in the corners."""
_HAIR = 0.008
"""mm; thinner differences between two shapes come from flattening."""
_MOST_LOST = 0.02
"""The share of a piece that rounding may take in one place. A tab is about three times that."""
_BATCH = 32


def shapes_of(cut: Cut, pieces: np.ndarray, tool: float, offset: float, progress: Progress) -> np.ndarray:
    """One polygon for each piece, such that a bit of diameter `tool` can follow all of its boundary."""
    shapes = _routed(cut, pieces, tool, progress) if tool else _polygons(cut, pieces)
    if not offset:
        return shapes
    # Shrinking only widens the inside curves, so the bit still fits them.
    grown = _in_batches(lambda batch: grow(batch, offset), shapes, "Offsetting", progress)
    broken = (shapely.get_num_geometries(grown) != 1) | shapely.is_empty(grown)
    if broken.any():
        raise InputError(f"the clearance is so wide that piece {pieces[broken][0] + 1} falls apart: make it smaller")
    return shapely.simplify(shapely.get_geometry(grown, 0), FLATNESS / 4)


def outlines_of(shapes: np.ndarray) -> tuple[Chains, np.ndarray]:
    """The polygons' rings as closed chains, and where each polygon's start. Its outside comes first."""
    rings, shape = shapely.get_rings(shapely.orient_polygons(shapes), return_index=True)
    lines = Polylines(shapely.get_coordinates(rings), ragged.starts_of(shapely.get_num_coordinates(rings)))
    return lines.chains(), ragged.starts_of(np.bincount(shape))


def grow(shapes: np.ndarray, distance: float) -> np.ndarray:
    """The true offset, with arcs as flat as everything else."""
    steps = int(np.ceil(np.pi / 4 * np.sqrt(abs(distance) / FLATNESS)))
    return shapely.buffer(shapes, distance, quad_segs=max(steps, 2))


def _polygons(cut: Cut, pieces: np.ndarray) -> np.ndarray:
    """A forced, faulty cut has pieces that cross themselves; the largest part stands for each."""
    shapes = cut.polygons(pieces, FLATNESS)
    for index in np.flatnonzero(~shapely.is_valid(shapes)):
        shapes[index] = _largest(shapely.make_valid(shapes[index], method="structure", keep_collapsed=False))
    return shapes


def _largest(shape: shapely.Geometry) -> shapely.Polygon:
    return max(shapely.get_parts(shape), key=shapely.area)


def _in_batches(
    work: Callable[[np.ndarray], np.ndarray], items: np.ndarray, stage: str, progress: Progress
) -> np.ndarray:
    results = []
    for start in range(0, len(items), _BATCH):
        progress(stage, start / len(items))
        results.append(work(items[start : start + _BATCH]))
    return np.concatenate(results)


class _TooTight(Exception):
    def __init__(self, shape: int) -> None:
        self.shape = shape


def _routed(cut: Cut, pieces: np.ndarray, tool: float, progress: Progress) -> np.ndarray:
    around = cut.pieces_of(cut.seams_of(pieces))
    shapes, wanted = _polygons(cut, around), np.searchsorted(around, pieces)
    try:
        return _rounded(shapes, wanted, tool, progress)
    except _TooTight as error:
        tightest = error.shape
    spot = shapely.point_on_surface(shapes[tightest])
    problem = f"a {tool:g} mm bit cannot follow the seams of piece {around[tightest] + 1}"
    for bit in (bit for bit in BITS if bit < tool):
        try:
            # The piece that failed last is the likeliest to fail again, and trying it alone is quick.
            near = np.flatnonzero(shapely.intersects(shapely.envelope(shapes), shapely.envelope(shapes[tightest])))
            try:
                _rounded(shapes[near], np.flatnonzero(near == tightest), bit, progress)
            except _TooTight:
                continue
            _rounded(shapes, wanted, bit, progress)
        except _TooTight as error:
            tightest = error.shape
        else:
            raise InputError(f"{problem}: a {bit:g} mm bit would, or make the pieces larger", (spot.x, spot.y))
    raise InputError(f"{problem}, and no smaller one can: make the pieces larger", (spot.x, spot.y))


def _rounded(shapes: np.ndarray, wanted: np.ndarray, tool: float, progress: Progress) -> np.ndarray:
    """The wanted shapes, with the corners filled that the bit cannot enter, and those taken off that would meet them.

    Corners that face no fillet, as at most junctions and on the outline, stay sharp.
    """
    radius, stage = tool / 2 * _EASE, f"Rounding for a {tool:g} mm bit"

    def filled(batch: np.ndarray) -> np.ndarray:
        return grow(grow(batch, radius), -radius)

    closed = _in_batches(filled, shapes, stage, progress)
    fillets, filler = shapely.get_parts(shapely.difference(closed, grow(shapes, _HAIR)), return_index=True)
    tree = shapely.STRtree(fillets)

    def rounded(shape: int) -> shapely.Polygon:
        core = grow(shapes[shape], -radius)
        corners = shapely.get_parts(shapes[shape] - grow(core, radius + _HAIR))
        corner, fillet = tree.query(corners, "intersects")
        lost = corners[np.unique(corner[filler[fillet] != shape])]
        if len(lost) and shapely.area(lost).max() > _MOST_LOST * shapes[shape].area:
            raise _TooTight(shape)
        result = filled(shapes[shape] - shapely.union_all(grow(lost, _HAIR))) if len(lost) else closed[shape]
        if result.geom_type != "Polygon" or len(result.interiors) != len(shapes[shape].interiors):
            raise _TooTight(shape)
        return result

    results = _in_batches(lambda batch: np.array([rounded(shape) for shape in batch]), wanted, stage, progress)
    inside = grow(results, -2 * _HAIR)
    first, second = shapely.STRtree(inside).query(inside, "intersects")
    if (first != second).any():
        raise _TooTight(int(wanted[first[first != second][0]]))
    return results

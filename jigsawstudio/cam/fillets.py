"""Cutter-radius fillets for a router bit, by morphological closing and opening.

A bit leaves a fillet in every inside corner. Each piece is given those fillets, and loses the corners that would meet
its neighbours'. Corners that face no fillet, as at most junctions and on the outline, stay sharp.
"""

import numpy as np
import shapely

from jigsawstudio.cam.batches import map_batches
from jigsawstudio.cam.offset import find_unlocked, offset_polygons, remove_specks, trace_pieces
from jigsawstudio.cam.operations import FINE
from jigsawstudio.geometry.arrays import Geometries, Indices
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress

BITS = (12.7, 10, 8, 6.35, 6, 5, 4, 3.175, 3, 2.5, 2, 1.588, 1.5, 1.2, 1, 0.794, 0.6, 0.5, 0.4, 0.3, 0.2)
"""Diameters that shops sell, in mm."""

_RADIUS_ALLOWANCE = 1.05
"""Fillets are a little wider than the bit, which would otherwise chatter in the corners."""
_FLATTENING_ERROR = 2 * FINE
"""mm; two flattened shapes may differ by this much where their curves agree."""
_MOST_LOST = 0.025
"""The share of a piece that filleting may take in one place. A tab is two or three times that."""


class _BitTooLarge(Exception):
    def __init__(self, piece: int, problem: str) -> None:
        self.piece, self.problem = int(piece), problem


def fillet_pieces(cut: Cut, pieces: Indices, tool: float, grip: float, progress: Progress) -> Geometries:
    """Shapes that a bit of diameter `tool` can follow, and that fit together and still lock by more than `grip`.

    If there are none, the refusal names the largest bit that would do.
    """
    try:
        return _fillet_for_bit(cut, pieces, tool, grip, progress)
    except _BitTooLarge as error:
        failure = error
    advice, suspect = "no smaller one would do: make the pieces larger", failure.piece
    for bit in (bit for bit in BITS if bit < tool):
        try:
            # The piece that failed last is the likeliest to fail again, and trying it alone is quick.
            _fillet_for_bit(cut, np.array([suspect]), bit, grip, progress)
            _fillet_for_bit(cut, pieces, bit, grip, progress)
        except _BitTooLarge as error:
            suspect = error.piece
        else:
            advice = f"a bit of {bit:g} mm would do, or larger pieces"
            break
    spot = shapely.point_on_surface(cut.polygons([failure.piece])[0])
    raise InputError(f"a bit of {tool:g} mm {failure.problem} piece {failure.piece + 1}; {advice}", (spot.x, spot.y))


def _fillet_for_bit(cut: Cut, pieces: Indices, tool: float, grip: float, progress: Progress) -> Geometries:
    radius, stage = tool / 2 * _RADIUS_ALLOWANCE, f"Rounding for a bit of {tool:g} mm"
    with_neighbours = cut.pieces_of(cut.seams_of(pieces))
    shapes = trace_pieces(cut, with_neighbours, progress)

    def find_fillets(batch: Geometries) -> Geometries:
        return shapely.difference(_fill_inside_corners(batch, radius), offset_polygons(batch, _FLATTENING_ERROR))

    fillets, shape_of_fillet = shapely.get_parts(map_batches(find_fillets, shapes, stage, progress), return_index=True)
    tree = shapely.STRtree(fillets)

    def fillet_shape(index: int) -> shapely.Polygon:
        corners = _find_outside_corners(shapes[index], radius)
        corner, fillet = tree.query(corners, "intersects")
        colliding = corners[np.unique(corner[shape_of_fillet[fillet] != index])]
        return _trim_and_fill(shapes[index], colliding, radius, with_neighbours[index])

    wanted = np.searchsorted(with_neighbours, pieces)
    results = map_batches(lambda batch: np.array([fillet_shape(index) for index in batch]), wanted, stage, progress)
    _check_fit(cut, pieces, results, grip)
    return results


def _fill_inside_corners(shapes: Geometries, radius: float) -> Geometries:
    """The closing: each shape with all that a disc cannot reach from outside."""
    return offset_polygons(offset_polygons(shapes, radius), -radius)


def _find_outside_corners(shape: shapely.Polygon, radius: float) -> Geometries:
    """What the opening removes: the parts of the shape that a disc cannot reach from inside."""
    return shapely.get_parts(shape - offset_polygons(offset_polygons(shape, -radius), radius + _FLATTENING_ERROR))


def _trim_and_fill(shape: shapely.Polygon, corners: Geometries, radius: float, piece: int) -> shapely.Polygon:
    """The shape without `corners`, and with its own fillets."""
    trimmed = shape
    if len(corners):
        if shapely.area(corners).max() > _MOST_LOST * shape.area:
            raise _BitTooLarge(piece, "cannot follow the seams of")
        trimmed = shape - shapely.union_all(offset_polygons(corners, _FLATTENING_ERROR))
    result = remove_specks(_fill_inside_corners(trimmed, radius), radius**2)
    if result.geom_type != "Polygon" or result.is_empty or len(result.interiors) > len(shape.interiors):
        raise _BitTooLarge(piece, "cannot enter a socket of")
    return result


def _check_fit(cut: Cut, pieces: Indices, shapes: Geometries, grip: float) -> None:
    """Put together, the filleted shapes must neither overlap nor come apart."""
    insides = offset_polygons(shapes, -2 * _FLATTENING_ERROR)
    first, second = shapely.STRtree(insides).query(insides, "intersects")
    overlapping = first[first != second]
    if len(overlapping):
        raise _BitTooLarge(pieces[overlapping[0]], "cannot follow the seams of")
    loose = find_unlocked(cut, pieces, grip, grip, shapes)
    if loose.any():
        raise _BitTooLarge(pieces[loose][0], "would round away the tabs that hold")

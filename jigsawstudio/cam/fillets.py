"""Rounding pieces for a router bit.

A bit leaves a fillet in every inside corner. Each piece is given those fillets, and loses the corners that would meet
its neighbours'. Corners that face no fillet, as at most junctions and on the outline, stay sharp.
"""

import numpy as np
import shapely

from jigsawstudio.cam.offset import in_batches, offset_polygons, remove_specks, shapes_of, unlocked_by
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress

BITS = (12.7, 10, 8, 6.35, 6, 5, 4, 3.175, 3, 2.5, 2, 1.588, 1.5, 1.2, 1, 0.794, 0.6, 0.5, 0.4, 0.3, 0.2)
"""Diameters that shops sell, in mm."""

_EASE = 1.05
"""Seams are rounded a little wider than the bit, which would otherwise chatter in the corners."""
_HAIR = 0.008
"""mm; thinner differences between two shapes come from flattening."""
_MOST_LOST = 0.025
"""The share of a piece that rounding may take in one place. A tab is two or three times that."""


class _TooTight(Exception):
    def __init__(self, piece: int, problem: str) -> None:
        self.piece, self.problem = int(piece), problem


def fillet_shapes(cut: Cut, pieces: np.ndarray, tool: float, grip: float, progress: Progress) -> np.ndarray:
    """Shapes that a bit of diameter `tool` can follow, and that fit together and still lock by more than `grip`."""
    try:
        return _rounded(cut, pieces, tool, grip, progress)
    except _TooTight as error:
        failure = error
    advice, suspect = "no smaller one would do: make the pieces larger", failure.piece
    for bit in (bit for bit in BITS if bit < tool):
        try:
            # The piece that failed last is the likeliest to fail again, and trying it alone is quick.
            _rounded(cut, np.array([suspect]), bit, grip, progress)
            _rounded(cut, pieces, bit, grip, progress)
        except _TooTight as error:
            suspect = error.piece
        else:
            advice = f"a bit of {bit:g} mm would do, or larger pieces"
            break
    spot = shapely.point_on_surface(cut.polygons([failure.piece])[0])
    raise InputError(f"a bit of {tool:g} mm {failure.problem} piece {failure.piece + 1}; {advice}", (spot.x, spot.y))


def _rounded(cut: Cut, pieces: np.ndarray, tool: float, grip: float, progress: Progress) -> np.ndarray:
    radius, stage = tool / 2 * _EASE, f"Rounding for a bit of {tool:g} mm"
    around = cut.pieces_of(cut.seams_of(pieces))
    shapes = shapes_of(cut, around, progress)

    def filled(batch: np.ndarray) -> np.ndarray:
        return offset_polygons(offset_polygons(batch, radius), -radius)

    added = in_batches(
        lambda batch: shapely.difference(filled(batch), offset_polygons(batch, _HAIR)), shapes, stage, progress
    )
    fillets, filler = shapely.get_parts(added, return_index=True)
    tree = shapely.STRtree(fillets)

    def rounded(index: int) -> shapely.Polygon:
        shape = shapes[index]
        corners = shapely.get_parts(shape - offset_polygons(offset_polygons(shape, -radius), radius + _HAIR))
        corner, fillet = tree.query(corners, "intersects")
        lost = corners[np.unique(corner[filler[fillet] != index])]
        if len(lost) and shapely.area(lost).max() > _MOST_LOST * shape.area:
            raise _TooTight(around[index], "cannot follow the seams of")
        result = remove_specks(
            filled(shape - shapely.union_all(offset_polygons(lost, _HAIR)) if len(lost) else shape), radius**2
        )
        if result.geom_type != "Polygon" or result.is_empty or len(result.interiors) > len(shape.interiors):
            raise _TooTight(around[index], "cannot enter a socket of")
        return result

    wanted = np.searchsorted(around, pieces)
    results = in_batches(lambda batch: np.array([rounded(index) for index in batch]), wanted, stage, progress)
    inside = offset_polygons(results, -2 * _HAIR)
    first, second = shapely.STRtree(inside).query(inside, "intersects")
    if (first != second).any():
        raise _TooTight(pieces[first[first != second][0]], "cannot follow the seams of")
    loose = unlocked_by(cut, pieces, grip, grip, results)
    if loose.any():
        raise _TooTight(pieces[loose][0], "would round away the tabs that hold")
    return results

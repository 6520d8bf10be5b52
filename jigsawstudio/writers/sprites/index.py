"""The JSON file that describes the piece images. docs/reference/file-formats.md explains each field."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.pictures.rendering.piece_images import PieceImage
from jigsawstudio.writers.sprites.sides import piece_sides

FORMAT = 1
_FLATNESS = 0.05
_COLLISION_SLACK = 0.025
"""How far, in piece sizes, the collision polygon may stray from the outline."""


class Sprite(NamedTuple):
    """Where a piece's pixels belong on the board, and where they are kept."""

    x: int
    y: int
    width: int
    height: int
    file: str
    file_x: int = 0
    file_y: int = 0

    @staticmethod
    def of(image: PieceImage, file: str, file_x: int = 0, file_y: int = 0) -> "Sprite":
        height, width, _ = image.pixels.shape
        return Sprite(image.left, image.top, width, height, file, file_x, file_y)


def index_bytes(cut: Cut, raster: Raster, sprites: Sequence[Sprite], bevel: bool) -> bytes:
    """`raster` is the board, and `sprites` has an entry for each piece of the cut, in order."""
    sides = piece_sides(cut)
    outlines, of_piece = cut.outlines()
    shells = shapely.polygons(shapely.get_exterior_ring(cut.polygons(tolerance=_FLATNESS)))
    collisions = shapely.simplify(shells, _COLLISION_SLACK * np.sqrt(np.abs(cut.areas)))
    centres = shapely.get_coordinates(shapely.centroid(shells))

    def describe(piece: int, sprite: Sprite) -> dict[str, Any]:
        def to_image(points: Points) -> Points:
            # Adding zero turns -0.0 into 0.0.
            return (raster.to_cells(points) - (sprite.x, sprite.y)).round(2) + 0.0

        kind, row, column = (int(cut.pieces[field][piece]) for field in ("kind", "row", "column"))
        return {
            "number": piece + 1,
            "kind": PieceKind(kind).name.lower(),
            **sprite._asdict(),
            "centre": to_image(centres[piece]).tolist(),
            "row": row if row >= 0 else None,
            "column": column if column >= 0 else None,
            "neighbours": sorted({side.neighbour for side in sides[piece] if side.neighbour}),
            "sides": sides[piece],
            "outline": "".join(_format_path(to_image(outlines[ring])) for ring in range(*of_piece[piece : piece + 2])),
            "collision": to_image(shapely.get_coordinates(collisions[piece])[:-1]).tolist(),
        }

    on_border = [side.neighbour is None for piece in sides for side in piece]
    index = {
        "format": FORMAT,
        "width": raster.size[0],
        "height": raster.size[1],
        "width_mm": round(cut.size[0], 3),
        "height_mm": round(cut.size[1], 3),
        "bevel": bevel,
        "inner_seams": on_border.count(False) // 2,
        "flat_edges": on_border.count(True),
        "pieces": [msgspec.Raw(msgspec.json.encode(describe(piece, sprite))) for piece, sprite in enumerate(sprites)],
    }
    return msgspec.json.encode(index) + b"\n"


def _format_path(chain: Curves) -> str:
    """SVG path data for a closed chain."""
    start, rest = (msgspec.json.encode(part.ravel().tolist())[1:-1].decode() for part in (chain[0, 0], chain[:, 1:]))
    return f"M{start}C{rest}Z"

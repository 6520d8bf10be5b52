"""The JSON file that describes the piece images. docs/pictures.md explains each field."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
import shapely

from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.pictures.rendering.piece_images import PieceImage
from jigsawstudio.writers.sprites.sides import piece_sides

FORMAT = 1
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
    sides = piece_sides(cut)
    outlines, of_piece = cut.outlines()
    shells = shapely.polygons(shapely.get_exterior_ring(cut.polygons(tolerance=0.05)))
    collisions = shapely.simplify(shells, _COLLISION_SLACK * np.sqrt(np.abs(cut.areas)))
    centres = shapely.get_coordinates(shapely.centroid(shells))

    def described(piece: int, sprite: Sprite) -> dict[str, Any]:
        def local(points: np.ndarray) -> np.ndarray:
            return (raster.to_cells(points) - (sprite.x, sprite.y)).round(2) + 0.0

        _, kind, row, column = cut.pieces[piece].tolist()
        return {
            "number": piece + 1,
            "kind": PieceKind(kind).name.lower(),
            **sprite._asdict(),
            "centre": local(centres[piece]).tolist(),
            "row": row if row >= 0 else None,
            "column": column if column >= 0 else None,
            "neighbours": sorted({side.neighbour for side in sides[piece] if side.neighbour}),
            "sides": sides[piece],
            "outline": "".join(_path(local(outlines[ring])) for ring in range(*of_piece[piece : piece + 2])),
            "collision": local(shapely.get_coordinates(collisions[piece])[:-1]).tolist(),
        }

    border = [side.neighbour is None for piece in sides for side in piece]
    index = {
        "format": FORMAT,
        "width": raster.size[0],
        "height": raster.size[1],
        "width_mm": round(cut.size[0], 3),
        "height_mm": round(cut.size[1], 3),
        "bevel": bevel,
        "inner_seams": border.count(False) // 2,
        "flat_edges": border.count(True),
        "pieces": [msgspec.Raw(msgspec.json.encode(described(piece, sprite))) for piece, sprite in enumerate(sprites)],
    }
    return msgspec.json.encode(index) + b"\n"


def _path(chain: np.ndarray) -> str:
    start, rest = (msgspec.json.encode(part.ravel().tolist())[1:-1].decode() for part in (chain[0, 0], chain[:, 1:]))
    return f"M{start}C{rest}Z"

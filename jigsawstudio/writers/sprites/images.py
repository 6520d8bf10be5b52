"""Piece images for games: a PNG for each piece, or an atlas, and a JSON index."""

import io
import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import TypeVar

import numpy as np
from PIL import Image

from jigsawstudio.cam.engraving import front_engravings
from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.geometry.kernel import CORES
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.placement import picture_bounds, picture_box, pixels_per_mm
from jigsawstudio.pictures.rendering.artwork import face_image
from jigsawstudio.pictures.rendering.piece_images import PieceImage, clip_pieces
from jigsawstudio.writers.grooves import choose_groove_colour, paint_lines
from jigsawstudio.writers.sprites.atlas import draw_page, pack_images
from jigsawstudio.writers.sprites.index import Sprite, index_bytes
from jigsawstudio.writers.sprites.names import INDEX, name_piece_image

MOST_BOARD_PIXELS = 250_000_000

_PLAIN_PIECE_PIXELS = 128
"""Without a picture to set the resolution, a piece is about this wide..."""
_PLAIN_BOARD_PIXELS = (3e6, 50e6)
"""...as long as the whole board stays within this range."""
_ENGRAVING_WIDTH = 0.2
"""mm, but never under a pixel."""
_BATCH_PIECES = 25

Item = TypeVar("Item")
Result = TypeVar("Result")


def sprite_files(puzzle: Puzzle, atlas: bool, bevel: bool, progress: Progress) -> dict[str, bytes]:
    """The files of the folder by name, the index last. The pieces are at the picture's own resolution."""
    cut, count = puzzle.cut, len(puzzle.cut.pieces)
    progress("Placing the picture", 0)
    board = _choose_board(puzzle)
    face = face_image(puzzle, board)
    raster = Raster(cut.bounds, board.size)  # stretches the cut by under a pixel, so that its edges lie on whole ones
    line_width = max(_ENGRAVING_WIDTH / raster.cell_width, 1)
    paint_lines(face, front_engravings(puzzle), raster, line_width, choose_groove_colour(puzzle.design))
    batches = np.array_split(np.arange(count), math.ceil(count / _BATCH_PIECES))

    def clip(pieces: Indices) -> list[PieceImage]:
        return list(clip_pieces(cut, pieces, face, raster, bevel))

    def clip_and_encode(pieces: Indices) -> list[tuple[Sprite, bytes]]:
        return [
            (Sprite.of(image, name_piece_image(piece + 1, count)), _encode_png(image.pixels))
            for piece, image in zip(pieces.tolist(), clip(pieces), strict=True)
        ]

    def encode_page(page: str) -> bytes:
        return _encode_png(draw_page(page, sprites, images))

    if atlas:
        images = list(chain.from_iterable(_map_on_all_cores(clip, batches, "Clipping pieces", progress)))
        sprites = pack_images(images)
        pages = list(dict.fromkeys(sprite.file for sprite in sprites))
        files = dict(zip(pages, _map_on_all_cores(encode_page, pages, "Packing the atlas", progress), strict=True))
    else:
        encoded = list(chain.from_iterable(_map_on_all_cores(clip_and_encode, batches, "Clipping pieces", progress)))
        sprites = [sprite for sprite, _ in encoded]
        files = {sprite.file: data for sprite, data in encoded}
    return files | {INDEX: index_bytes(cut, raster, sprites, bevel)}


def _choose_board(puzzle: Puzzle) -> Raster:
    """The picture's own pixels that come nearest to the puzzle's bounds."""
    picture, cut = puzzle.design.picture, puzzle.cut
    if picture is None:
        pixels = np.clip(len(cut.pieces) * _PLAIN_PIECE_PIXELS**2, *_PLAIN_BOARD_PIXELS)
        scale, origin = math.sqrt(pixels / math.prod(cut.size)), cut.bounds[:2]
    else:
        bounds = picture_bounds(cut)
        scale, origin = pixels_per_mm(picture, bounds), picture_box(picture, bounds)[:2]
    first, last = ((np.reshape(cut.bounds, (2, 2)) - origin) * scale).round()
    box = np.array([first, np.maximum(last, first + 1)]) / scale + origin
    raster = Raster.around(tuple(box.ravel().tolist()), scale, origin)
    if math.prod(raster.size) > MOST_BOARD_PIXELS:
        raise InputError(
            f"the piece images would cover over {MOST_BOARD_PIXELS // 10**6} megapixels: zoom in on the picture"
        )
    return raster


def _map_on_all_cores(
    work: Callable[[Item], Result], items: Sequence[Item], stage: str, progress: Progress
) -> Iterator[Result]:
    """The results in order. Progress is reported from this thread, and cancelling drops the work not yet begun."""
    pool = ThreadPoolExecutor(CORES)
    try:
        for done, result in enumerate(pool.map(work, items), 1):
            progress(stage, done / len(items))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)


def _encode_png(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    # Run lengths take the clear corners, and photographs gain little from the slower search for matches.
    Image.fromarray(pixels).save(file, "PNG", compress_level=1, compress_type=zlib.Z_RLE)
    return file.getvalue()

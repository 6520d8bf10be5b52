"""Piece images for games: a PNG for each piece, or an atlas, and a JSON index."""

import io
import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image

from jigsawstudio.geometry.kernel import CORES
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.placement import picture_bounds, picture_box, pixels_per_mm
from jigsawstudio.pictures.rendering.artwork import face_image
from jigsawstudio.pictures.rendering.piece_images import PieceImage, clip_pieces
from jigsawstudio.storage.files import make_folder, write_files
from jigsawstudio.writers.sprites.index import Sprite, index_bytes

INDEX = "pieces.json"
ATLAS_SIDE = 4096
MOST_BOARD_PIXELS = 250_000_000

_GUTTER = 2
_PLAIN_PIECE_PIXELS = 128
_PLAIN_BOARD_PIXELS = (3e6, 50e6)
_BATCH = 25

Item = TypeVar("Item")
Result = TypeVar("Result")


def write_sprites(
    puzzle: Puzzle, folder: Path | str, atlas: bool = False, bevel: bool = False, progress: Progress = silent
) -> list[Path]:
    """Write the pieces at the picture's own resolution, all or nothing. Returns the paths, the index last."""
    return write_folder(Path(folder), sprite_files(puzzle, atlas, bevel, progress))


def write_folder(folder: Path, files: dict[str, bytes]) -> list[Path]:
    make_folder(folder)
    write_files({folder / name: data for name, data in files.items()}, durable=False)
    return [folder / name for name in files]


def sprite_files(puzzle: Puzzle, atlas: bool, bevel: bool, progress: Progress) -> dict[str, bytes]:
    cut = puzzle.cut
    progress("Placing the picture", 0)
    board = _board(puzzle)
    face = face_image(puzzle, board)
    raster = Raster(cut.bounds, board.size)  # stretches the cut by under a pixel, so that its edges lie on whole ones
    batches = np.array_split(np.arange(len(cut.pieces)), math.ceil(len(cut.pieces) / _BATCH))

    def clipped(pieces: np.ndarray) -> list[PieceImage]:
        return list(clip_pieces(cut, pieces, face, raster, bevel))

    def separate(pieces: np.ndarray) -> list[tuple[Sprite, bytes]]:
        names = (f"piece-{piece + 1:0{len(str(len(cut.pieces)))}}.png" for piece in pieces)
        return [(_sprite(image, name), _png(image.pixels)) for image, name in zip(clipped(pieces), names, strict=True)]

    if atlas:
        images = [image for batch in _each(clipped, batches, "Clipping pieces", progress) for image in batch]
        sprites = _packed(images)
        pages = list(dict.fromkeys(sprite.file for sprite in sprites))
        drawn = _each(lambda page: _page(page, sprites, images), pages, "Packing the atlas", progress)
        files = dict(zip(pages, drawn, strict=True))
    else:
        written = [pair for batch in _each(separate, batches, "Clipping pieces", progress) for pair in batch]
        sprites, files = [sprite for sprite, _ in written], {sprite.file: data for sprite, data in written}
    files[INDEX] = index_bytes(cut, raster, sprites, bevel)
    progress("Writing", 1)
    return files


def _board(puzzle: Puzzle) -> Raster:
    """The picture's own pixels that come nearest to the puzzle's bounds."""
    picture, cut = puzzle.design.picture, puzzle.cut
    if picture is None:
        pixels = np.clip(len(cut.pieces) * _PLAIN_PIECE_PIXELS**2, *_PLAIN_BOARD_PIXELS)
        scale, origin = math.sqrt(pixels / math.prod(cut.size)), cut.bounds[:2]
    else:
        scale, origin = pixels_per_mm(picture, picture_bounds(cut)), picture_box(picture, picture_bounds(cut))[:2]
    first, last = ((np.reshape(cut.bounds, (2, 2)) - origin) * scale).round()
    box = np.array([first, np.maximum(last, first + 1)]) / scale + origin
    raster = Raster.around(tuple(box.ravel().tolist()), scale, origin)
    if math.prod(raster.size) > MOST_BOARD_PIXELS:
        raise InputError(
            f"the piece images would cover over {MOST_BOARD_PIXELS // 10**6} megapixels: zoom in on the picture"
        )
    return raster


def _each(work: Callable[[Item], Result], items: Sequence[Item], stage: str, progress: Progress) -> Iterator[Result]:
    """Work on every core, with progress reported from this thread."""
    pool = ThreadPoolExecutor(CORES)
    try:
        for done, result in enumerate(pool.map(work, items), 1):
            progress(stage, done / len(items))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)


def _sprite(image: PieceImage, file: str, file_x: int = 0, file_y: int = 0) -> Sprite:
    height, width, _ = image.pixels.shape
    return Sprite(image.left, image.top, width, height, file, file_x, file_y)


def _png(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    # Run lengths take the clear corners, and photographs gain little from the slower search for matches.
    Image.fromarray(pixels).save(file, "PNG", compress_level=1, compress_type=zlib.Z_RLE)
    return file.getvalue()


def _packed(images: Sequence[PieceImage]) -> list[Sprite]:
    """Shelves from the tallest piece down, on pages that are about square."""
    heights, widths = np.array([image.pixels.shape[:2] for image in images]).T + _GUTTER
    side = max(min(ATLAS_SIDE, int(1.1 * math.sqrt(heights @ widths))), widths.max())
    sprites, page, x, y, shelf = {}, 1, 0, 0, 0
    for piece in np.argsort(-heights, kind="stable"):
        if x + widths[piece] > side:
            x, y, shelf = 0, y + shelf, 0
        if y and y + heights[piece] > ATLAS_SIDE:
            page, y = page + 1, 0
        sprites[piece] = _sprite(images[piece], f"atlas-{page}.png", x, y)
        x, shelf = x + int(widths[piece]), max(shelf, int(heights[piece]))
    return [sprites[piece] for piece in range(len(images))]


def _page(file: str, sprites: Sequence[Sprite], images: Sequence[PieceImage]) -> bytes:
    placed = [(sprite, image) for sprite, image in zip(sprites, images, strict=True) if sprite.file == file]
    height, width = np.max([(sprite.file_y + sprite.height, sprite.file_x + sprite.width) for sprite, _ in placed], 0)
    pixels = np.zeros((height, width, 4), np.uint8)
    for sprite, image in placed:
        pixels[sprite.file_y :, sprite.file_x :][: sprite.height, : sprite.width] = image.pixels
    return _png(pixels)

"""Packing piece images onto shared pages, by shelf packing in order of decreasing height."""

import math
from collections.abc import Sequence

import numpy as np

from jigsawstudio.pictures.rendering.piece_images import PieceImage
from jigsawstudio.writers.sprites.index import Sprite
from jigsawstudio.writers.sprites.names import name_atlas_page

ATLAS_SIDE = 4096
"""The largest texture that nearly every graphics card takes."""

_GUTTER = 2
"""Clear pixels between images, so that a game's texture filtering does not mix neighbours."""
_SHELF_WASTE = 1.1
"""A page is made this much wider than a square of the images' area, since shelves leave gaps."""


def pack_images(images: Sequence[PieceImage]) -> list[Sprite]:
    """A place for each image. Pages are about square, and at most `ATLAS_SIDE` unless one image is larger."""
    heights, widths = np.array([image.pixels.shape[:2] for image in images]).T + _GUTTER
    square_side = int(_SHELF_WASTE * math.sqrt(heights @ widths))
    page_width = max(min(ATLAS_SIDE, square_side), widths.max())
    sprites = {}
    page, x, y, shelf_height = 1, 0, 0, 0
    for piece in np.argsort(-heights, kind="stable"):
        if x + widths[piece] > page_width:
            x, y, shelf_height = 0, y + shelf_height, 0
        if y and y + heights[piece] > ATLAS_SIDE:
            page, y = page + 1, 0
        sprites[piece] = Sprite.of(images[piece], name_atlas_page(page), x, y)
        x += int(widths[piece])
        shelf_height = max(shelf_height, int(heights[piece]))
    return [sprites[piece] for piece in range(len(images))]


def draw_page(file: str, sprites: Sequence[Sprite], images: Sequence[PieceImage]) -> np.ndarray:
    """The RGBA pixels of the page named `file`, no larger than its images need."""
    placed = [(sprite, image) for sprite, image in zip(sprites, images, strict=True) if sprite.file == file]
    height = max(sprite.file_y + sprite.height for sprite, _ in placed)
    width = max(sprite.file_x + sprite.width for sprite, _ in placed)
    pixels = np.zeros((height, width, 4), np.uint8)
    for sprite, image in placed:
        pixels[sprite.file_y :, sprite.file_x :][: sprite.height, : sprite.width] = image.pixels
    return pixels

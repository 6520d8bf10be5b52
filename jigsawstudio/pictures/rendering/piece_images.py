"""Each piece as pixels, clipped from the puzzle's face."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from jigsawstudio.geometry.arrays import Indices, Mask
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.rendering.artwork import face_image
from jigsawstudio.pictures.rendering.coverage import piece_masks

if TYPE_CHECKING:
    from PIL.Image import Image

BEVEL_PIXELS = 2
_LIGHT, _SHADE = 0.5, 0.45
"""How far the steepest edge is blended towards white, or towards black."""
_BATCH = 32


@dataclass(frozen=True, eq=False)
class PieceImage:
    """`pixels` is RGBA, not premultiplied, in shape (height, width, 4); its corner is at `left`, `top` in pixels."""

    left: int
    top: int
    pixels: np.ndarray


def piece_images(puzzle: Puzzle, pixels_per_mm: float, bevel: bool = False) -> Iterator[PieceImage]:
    """An image for every piece of the cut, in order. Pixel (0, 0) has its corner at (0, 0) mm."""
    raster = Raster.around((0, 0, *puzzle.cut.bounds[2:]), pixels_per_mm)
    return clip_pieces(puzzle.cut, np.arange(len(puzzle.cut.pieces)), face_image(puzzle, raster), raster, bevel)


def clip_pieces(cut: Cut, pieces: Indices, face: "Image", raster: Raster, bevel: bool) -> Iterator[PieceImage]:
    """An image for each of `pieces`, in order, cut from `face`, which lies on `raster`."""
    for start in range(0, len(pieces), _BATCH):
        for left, top, alpha in piece_masks(cut, pieces[start : start + _BATCH], raster):
            height, width = alpha.shape
            pixels = np.array(face.crop((left, top, left + width, top + height)).convert("RGBA"))
            pixels[..., 3] = alpha
            # Colour reaches one pixel past the edge, so that a game's texture filter blends in no black.
            pixels.view(np.uint32)[..., 0] *= _dilate(alpha > 0)
            if bevel:
                _add_bevel(pixels, alpha)
            yield PieceImage(left, top, pixels)


def _dilate(mask: Mask) -> Mask:
    """By one pixel in all eight directions. Quicker than a general filter on these small images."""
    tall = mask.copy()
    tall[1:] |= mask[:-1]
    tall[:-1] |= mask[1:]
    wide = tall.copy()
    wide[:, 1:] |= tall[:, :-1]
    wide[:, :-1] |= tall[:, 1:]
    return wide


def _add_bevel(pixels: np.ndarray, alpha: np.ndarray) -> None:
    """Lighten the edges that face the top left, and darken those that face away."""
    height, width = alpha.shape
    padded = np.zeros((height + 2 * BEVEL_PIXELS, width + 2 * BEVEL_PIXELS), np.int16)
    padded[BEVEL_PIXELS:-BEVEL_PIXELS, BEVEL_PIXELS:-BEVEL_PIXELS] = alpha

    def shift(right: int, down: int) -> np.ndarray:
        return padded[BEVEL_PIXELS + down :, BEVEL_PIXELS + right :][:height, :width]

    steps = ((BEVEL_PIXELS, 1), (1, BEVEL_PIXELS))
    slope = np.add(*(shift(right, down) - shift(-right, -down) for right, down in steps)).ravel()
    edge = np.flatnonzero((slope != 0) & (alpha.ravel() > 0))
    light = slope[edge, None] / np.float32(2 * 255)
    colours = pixels.reshape(-1, 4)[edge, :3]
    pixels.reshape(-1, 4)[edge, :3] = colours + light * np.where(light > 0, _LIGHT * (255 - colours), _SHADE * colours)

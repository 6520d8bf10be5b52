"""The face of the puzzle as pixels: the picture where it is placed, or the bare material."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from jigsawstudio.model.material import Material
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.loading import load_image, on_paper, pixel_size
from jigsawstudio.pictures.placement import Box, picture_bounds, picture_box
from jigsawstudio.pictures.surfaces import TILE_MM, surface_of, surface_tile

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Raster:
    """A grid of `size` pixels across and down, over `box` in mm."""

    box: Box
    size: tuple[int, int]

    @staticmethod
    def around(box: Box, pixels_per_mm: float, origin: tuple[float, float] = (0, 0)) -> "Raster":
        """The square pixels that cover `box`, from a grid that has a corner at `origin`."""
        corners = (np.reshape(box, (2, 2)) - origin) * pixels_per_mm
        first = np.floor(corners[0] + 1e-6)
        last = np.maximum(np.ceil(corners[1] - 1e-6), first + 1)
        left, top, right, bottom = (np.array([first, last]) / pixels_per_mm + origin).ravel().tolist()
        return Raster((left, top, right, bottom), (int(last[0] - first[0]), int(last[1] - first[1])))

    @property
    def scale(self) -> np.ndarray:
        """Pixels per mm, across and down."""
        return np.divide(self.size, np.subtract(self.box[2:], self.box[:2]))

    def pixels(self, points: np.ndarray) -> np.ndarray:
        return (points - self.box[:2]) * self.scale


def face_image(puzzle: Puzzle, raster: Raster) -> "Image":
    picture = puzzle.design.picture
    if picture is None:
        return material_image(puzzle.design.material, raster)
    return picture_image(picture, picture_bounds(puzzle.cut), raster)


def material_image(material: Material, raster: Raster) -> "Image":
    from PIL import Image

    tile = surface_tile(surface_of(material))
    window = np.reshape(raster.box, (2, 2)) / TILE_MM * tile.shape[1::-1]
    first, last = np.floor(window[0]), np.ceil(window[1])
    # Far fewer pixels than the tiles have are picked, not filtered.
    step = max(1, int((last - first)[0] / raster.size[0] / 2))
    columns, rows = (np.arange(first[axis], last[axis], step, dtype=int) for axis in (0, 1))
    tiled = Image.fromarray(tile.take(rows, 0, mode="wrap").take(columns, 1, mode="wrap"))
    return tiled.resize(raster.size, Image.Resampling.BICUBIC, tuple(((window - first) / step).ravel()))


def picture_image(picture: Picture, bounds: Box, raster: Raster) -> "Image":
    """The picture on white. On a raster that lies on its own pixels, those pixels exactly."""
    from PIL import Image

    placed = Raster(picture_box(picture, bounds), pixel_size(picture.file))
    # Reduced copies come in powers of two, so that few are decoded and kept.
    longest = 2 ** math.ceil(math.log2(max(1, max(placed.size) * raster.scale[0] / placed.scale[0])))
    source = on_paper(load_image(picture.file, longest))
    window = Raster(placed.box, source.size).pixels(np.reshape(raster.box, (2, 2)))
    if np.abs(window - window.round()).max() < 1e-3 and (np.diff(window.round(), axis=0) == raster.size).all():
        corner = window[0].round().astype(int)
        part = source.crop((*np.maximum(corner, 0), *np.minimum(corner + raster.size, source.size).clip(0)))
        start = np.maximum(-corner, 0)
    else:
        start, stop = raster.pixels(np.reshape(placed.box, (2, 2))).round().clip(0, raster.size).astype(int)
        if (stop <= start).any():
            return Image.new("RGB", raster.size, "white")
        seen = (window[0] + np.array([start, stop]) / raster.size * np.diff(window, axis=0)).clip(0, source.size)
        part = source.resize(tuple(stop - start), Image.Resampling.LANCZOS, tuple(seen.ravel()))
    if part.size == raster.size:
        return part
    paper = Image.new("RGB", raster.size, "white")
    paper.paste(part, tuple(start.tolist()))
    return paper

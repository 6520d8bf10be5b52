"""The face of the puzzle as pixels: the picture where it is placed, or the bare material."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.material import Material
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.pictures.loading import load_image, on_paper, pixel_size
from jigsawstudio.pictures.placement import BLEND_OVERLAP, picture_bounds, picture_box
from jigsawstudio.pictures.rendering.coverage import piece_masks
from jigsawstudio.pictures.rendering.surfaces import TILE_MM, surface_of, surface_tile
from jigsawstudio.pictures.rendering.tiling import tile_image

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_HALVINGS = 8
_BICUBIC_REACH = 2
"""How many pixels beyond its box the filter reads."""
_WHOLE_PIXEL_SLACK = 1e-3


def face_image(puzzle: Puzzle, raster: Raster) -> "Image":
    """The picture on the pieces. A tray's frame stays bare, as does a puzzle with no picture."""
    from PIL import Image

    cut, picture, material = puzzle.cut, puzzle.design.picture, puzzle.design.material
    if picture is None:
        return material_image(material, raster)
    face = picture_image(picture, picture_bounds(cut), raster, bool(cut.repeat))
    frames = np.flatnonzero(cut.is_frame)
    if len(frames):
        bare = material_image(material, raster)
        for left, top, alpha in piece_masks(cut, frames, raster):
            box = (left, top, left + alpha.shape[1], top + alpha.shape[0])
            face.paste(bare.crop(box), box, Image.fromarray(alpha > 127))
    return face


def material_image(material: Material, raster: Raster) -> "Image":
    """The bare material: its tile at the nearest mipmap level, repeated over the raster."""
    from PIL import Image

    whole = Image.fromarray(surface_tile(surface_of(material)))
    excess_resolution = whole.width / TILE_MM[0] / raster.scale[0]
    halvings = np.clip(round(math.log2(excess_resolution)), 0, _MOST_HALVINGS)
    tile = whole.reduce(2 ** int(halvings))
    window = np.reshape(raster.box, (2, 2)) / TILE_MM * tile.size
    first, last = np.floor(window[0]) - _BICUBIC_REACH, np.ceil(window[1]) + _BICUBIC_REACH
    columns, rows = (np.arange(first[axis], last[axis], dtype=int) for axis in (0, 1))
    tiled = Image.fromarray(np.asarray(tile).take(rows % tile.height, 0).take(columns % tile.width, 1))
    return tiled.resize(raster.size, Image.Resampling.BICUBIC, tuple((window - first).ravel()))


def picture_image(picture: Picture, bounds: Box, raster: Raster, repeats: bool = False) -> "Image":
    """The placed picture, on white. One that `repeats`, or is blended, starts again past each side of the bounds."""
    if repeats or picture.blend:
        return tile_image(partial(_render_once, picture, bounds), bounds, BLEND_OVERLAP * picture.blend, raster)
    return _render_once(picture, bounds, raster)


def _render_once(picture: Picture, bounds: Box, raster: Raster) -> "Image":
    placed = Raster(picture_box(picture, bounds), pixel_size(picture.file))
    # Reduced copies come in powers of two, so that few are decoded and kept.
    needed = max(placed.size) * raster.scale[0] / placed.scale[0]
    longest = 2 ** math.ceil(math.log2(max(1, needed)))
    return resample_image(on_paper(load_image(picture.file, longest)), placed.box, raster)


def resample_image(source: "Image", box: Box, raster: Raster) -> "Image":
    """A new image of `source` lying in `box`, on white. On a raster of its own pixels, those pixels exactly."""
    from PIL import Image

    # `window` and `seen` are in the source's pixels; `start` and `stop` bound the source in the raster's.
    window = Raster(box, source.size).to_cells(np.reshape(raster.box, (2, 2)))
    start, stop = raster.to_cells(np.reshape(box, (2, 2))).round().clip(0, raster.size).astype(int)
    if (stop <= start).any():
        return Image.new("RGB", raster.size, "white")
    seen = (window[0] + np.array([start, stop]) / raster.size * np.diff(window, axis=0)).clip(0, source.size)
    on_whole_pixels = np.abs(seen - seen.round()).max() < _WHOLE_PIXEL_SLACK
    at_own_scale = (np.diff(seen.round(), axis=0) == stop - start).all()
    if on_whole_pixels and at_own_scale:
        part = source.crop(tuple(seen.round().ravel()))
    else:
        part = source.resize(tuple(stop - start), Image.Resampling.LANCZOS, tuple(seen.ravel()))
    if part.size == raster.size:
        return part
    paper = Image.new("RGB", raster.size, "white")
    paper.paste(part, tuple(start.tolist()))
    return paper

"""Carrying the picture past its own edge, so that a cut a little off the line shows no white."""

from typing import TYPE_CHECKING

import numpy as np

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.loading import load_image
from jigsawstudio.pictures.placement import BLANK_SLACK, picture_box
from jigsawstudio.pictures.rendering.artwork import picture_image, resample_image

if TYPE_CHECKING:
    from PIL.Image import Image

_SPREAD_PIXELS = 1024


def add_bleed(picture: Picture, bounds: Box, raster: Raster) -> "Image":
    """The picture on `raster`, mirrored outward on each side where it reaches the puzzle's edge."""
    placed = picture_box(picture, bounds)
    if picture.fit == "traced" and load_image(picture.file).mode == "RGBA":
        image = resample_image(_spread_colours(picture), placed, raster)
    else:
        image = picture_image(picture, bounds, raster)
    margins = np.subtract(placed, bounds) * (1, 1, -1, -1)
    reaches_edge = (margins <= BLANK_SLACK).reshape(2, 2)
    edges = raster.to_cells(np.reshape(placed, (2, 2))).round().clip(0, raster.size).astype(int)
    for is_far_side, axis in np.argwhere(reaches_edge).tolist():
        _mirror_outward(image, axis, int(edges[is_far_side, axis]), bool(is_far_side))
    return image


def _mirror_outward(image: "Image", axis: int, edge: int, is_far_side: bool) -> None:
    """Fill the band between `edge` and the image's side with the reflection of the band just inside `edge`."""
    from PIL import Image

    depth = image.size[axis] - edge if is_far_side else edge
    if not depth:
        return
    inside = np.array([(0, 0), image.size])
    inside[:, axis] = (edge - depth, edge) if is_far_side else (edge, edge + depth)
    flip = Image.Transpose.FLIP_TOP_BOTTOM if axis else Image.Transpose.FLIP_LEFT_RIGHT
    start = edge if is_far_side else 0
    image.paste(image.crop(tuple(inside.ravel().tolist())).transpose(flip), (0, start) if axis else (start, 0))


def _spread_colours(picture: Picture) -> "Image":
    """The picture over a backing on which each clear pixel has the colour of the nearest opaque one."""
    from PIL import Image
    from scipy.ndimage import distance_transform_edt

    whole, small = load_image(picture.file), np.asarray(load_image(picture.file, _SPREAD_PIXELS))
    rows, columns = distance_transform_edt(small[..., 3] < 128, return_distances=False, return_indices=True)
    backing = Image.fromarray(small[rows, columns, :3]).resize(whole.size, Image.Resampling.BILINEAR)
    backing.paste(whole, mask=whole)
    return backing

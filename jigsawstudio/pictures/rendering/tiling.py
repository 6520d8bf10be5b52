"""Repeating a picture across the joins of a puzzle that wraps, with or without a cross-fade."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from jigsawstudio.geometry.arrays import Box
from jigsawstudio.geometry.raster import Raster

if TYPE_CHECKING:
    from PIL.Image import Image

Render = Callable[[Raster], "Image"]


def tile_image(render: Render, repeat: Box, overlap: float, raster: Raster) -> "Image":
    """What `render` draws in the box `repeat`, with a copy on every side of it.

    Each copy runs on past its box by the share `overlap` of it, and fades into the next meanwhile.
    """

    def render_row(row: Raster) -> "Image":
        return _tile_along(0, render, repeat, overlap, row)

    return _tile_along(1, render_row, repeat, overlap, raster)


def _tile_along(axis: int, render: Render, repeat: Box, overlap: float, raster: Raster) -> "Image":
    from PIL import Image

    image = Image.new("RGB", raster.size, "white")
    period = repeat[axis + 2] - repeat[axis]
    for shift in (-period, 0, period):
        reach = np.reshape(repeat, (2, 2)).astype(float)
        reach[:, axis] += (shift - overlap * period, shift + overlap * period)
        span = raster.to_cells(reach)[:, axis]
        cells = np.array([(0, 0), raster.size])
        cells[:, axis] = first, last = span.round().clip(0, raster.size[axis])
        if last <= first:
            continue
        box = raster.from_cells(cells)
        box[:, axis] -= shift
        width, height = np.diff(cells, axis=0)[0].tolist()
        left, top, right, bottom = box.ravel().tolist()
        copy = render(Raster((left, top, right, bottom), (width, height)))
        mask = None
        if overlap and shift >= 0:
            ramp = ((np.arange(first, last) + 0.5 - span[0]) / (2 * overlap * period * raster.scale[axis])).clip(0, 1)
            alpha = np.rint(255 * ramp**2 * (3 - 2 * ramp)).astype(np.uint8)  # smoothstep
            mask = Image.fromarray(np.expand_dims(alpha, axis)).resize(copy.size, Image.Resampling.NEAREST)
        image.paste(copy, tuple(cells[0].tolist()), mask)
    return image

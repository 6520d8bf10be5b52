"""What steers a cut: the areas that brush strokes cover, and the picture's colours on a grid."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from jigsawstudio.geometry.arrays import Box, Singles
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.rendering.artwork import picture_image


def stroke_area(stroke: Stroke, bounds: Box) -> shapely.Polygon:
    """What the stroke covers on pieces with the given bounds."""
    then, now = np.reshape(stroke.painted_on or bounds, (2, 2)), np.reshape(bounds, (2, 2))
    scale = math.dist(*now) / max(math.dist(*then), 1)
    points = now.mean(axis=0) + scale * (np.array([stroke.points[0], *stroke.points]) - then.mean(axis=0))
    return shapely.LineString(points).buffer(scale * stroke.radius, quad_segs=16)


def brushed_area(strokes: Sequence[Stroke], bounds: Box) -> shapely.Geometry:
    """What the strokes cover. One with a negative value rubs out what came before it."""
    area = shapely.Polygon()
    for stroke in strokes:
        area = (shapely.union if stroke.value >= 0 else shapely.difference)(area, stroke_area(stroke, bounds))
    return area


def colours_on(grid: Raster, picture: Picture, bounds: Box) -> Singles:
    """The CIELAB colour of each cell, in which a distance is how different two colours look.

    The outermost cells repeat their neighbours, so that the picture's own border is not taken for a colour edge.
    """
    left, top, right, bottom = grid.from_cells(np.array([(1, 1), (grid.columns - 1, grid.rows - 1)])).ravel().tolist()
    image = picture_image(picture, bounds, Raster((left, top, right, bottom), (grid.columns - 2, grid.rows - 2)))
    return _convert_to_lab(np.pad(np.asarray(image), [(1, 1), (1, 1), (0, 0)], mode="edge"))


def _convert_to_lab(srgb: NDArray[np.uint8]) -> Singles:
    """The CIE formulas for sRGB under D65. The matrix is already divided by the white point."""
    levels = np.arange(256, dtype=np.float32) / 255
    linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)[srgb]
    to_xyz = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8727]], np.float32)
    xyz = np.einsum("...j,ij->...i", linear, to_xyz)
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def contrast_of(colours: Singles, reach: int) -> Singles:
    """At each cell, the difference between the colours `reach` cells to either side of it."""
    padded = np.pad(colours, [(reach, reach), (reach, reach), (0, 0)], mode="edge")
    across = padded[reach:-reach, 2 * reach :] - padded[reach:-reach, : -2 * reach]
    down = padded[2 * reach :, reach:-reach] - padded[: -2 * reach, reach:-reach]
    return np.sqrt(np.einsum("ijk,ijk->ij", across, across) + np.einsum("ijk,ijk->ij", down, down))

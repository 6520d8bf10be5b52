"""The picture and the brush strokes, sampled on square cells over the puzzle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.loading import load_image, on_paper
from jigsawstudio.pictures.placement import Box, picture_box

_MARGIN = 4  # cells around the bounds, so that lines run on past the outline


@dataclass(frozen=True)
class Grid:
    bounds: Box
    cell: float

    @staticmethod
    def over(bounds: Box, most_cells: int, least_cell: float = 0.0) -> "Grid":
        """About `most_cells` in all, or fewer if they would be smaller than `least_cell`."""
        width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        return Grid(bounds, max(math.sqrt(width * height / most_cells), least_cell))

    @property
    def origin(self) -> np.ndarray:
        return np.array(self.bounds[:2]) - _MARGIN * self.cell

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        left, top, right, bottom = self.bounds
        rows, columns = (math.ceil(side / self.cell) + 2 * _MARGIN for side in (bottom - top, right - left))
        return rows, columns

    @property
    def box(self) -> Box:
        """What the cells cover, in mm."""
        left, top = self.origin.tolist()
        return left, top, left + self.shape[1] * self.cell, top + self.shape[0] * self.cell

    def centres(self) -> np.ndarray:
        """The middle of each cell, shape (rows, columns, 2)."""
        return self.origin + (np.stack(np.indices(self.shape)[::-1], axis=-1) + 0.5) * self.cell

    def covered(self, area: shapely.Geometry) -> np.ndarray:
        """Which cells have their middle in `area`."""
        shapely.prepare(area)
        centres = self.centres()
        return shapely.contains_xy(area, centres[..., 0], centres[..., 1])

    def sample(self, values: np.ndarray, points: np.ndarray) -> np.ndarray:
        """The cells' values, interpolated at points in mm."""
        from scipy import ndimage

        places = np.moveaxis((points - self.origin) / self.cell - 0.5, -1, 0)[::-1]
        return ndimage.map_coordinates(values, places, order=1, mode="nearest")


def brushed_area(strokes: Sequence[Stroke]) -> shapely.Geometry:
    """What the strokes cover. One with a negative value rubs out what came before it."""
    area = shapely.Polygon()
    for stroke in strokes:
        area = area.union(stroke.area) if stroke.value >= 0 else area.difference(stroke.area)
    return area


@lru_cache(4)
def colours_on(grid: Grid, picture: Picture) -> np.ndarray:
    """The CIELAB colour of each cell, in which a distance is how different two colours look. Do not change it."""
    from PIL import Image

    left, top, right, bottom = (np.array(picture_box(picture, grid.bounds)) - np.tile(grid.origin, 2)) / grid.cell
    longest = 2 ** math.ceil(math.log2(max(right - left, bottom - top, 1)))  # few sizes, so that the cache hits
    image = on_paper(load_image(picture.file, longest))
    across, down = image.width / (right - left), image.height / (bottom - top)
    mapping = (across, 0, -left * across, 0, down, -top * down)
    cells = image.transform(
        grid.shape[::-1], Image.Transform.AFFINE, mapping, Image.Resampling.BILINEAR, fillcolor="white"
    )
    # The margin repeats the rim, so that the picture's own border is not taken for a colour edge.
    rows, columns = (np.arange(count).clip(_MARGIN, count - _MARGIN - 2) for count in grid.shape)
    return _lab(np.asarray(cells)[rows][:, columns])


def _lab(srgb: np.ndarray) -> np.ndarray:
    levels = np.arange(256, dtype=np.float32) / 255
    linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)[srgb]
    to_xyz = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8727]], np.float32)
    xyz = np.einsum("...j,ij->...i", linear, to_xyz)
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def contrast_of(colours: np.ndarray, reach: int) -> np.ndarray:
    """At each cell, the difference between the colours `reach` cells to either side of it."""
    padded = np.pad(colours, [(reach, reach), (reach, reach), (0, 0)], mode="edge")
    across = padded[reach:-reach, 2 * reach :] - padded[reach:-reach, : -2 * reach]
    down = padded[2 * reach :, reach:-reach] - padded[: -2 * reach, reach:-reach]
    return np.sqrt(np.einsum("ijk,ijk->ij", across, across) + np.einsum("ijk,ijk->ij", down, down))

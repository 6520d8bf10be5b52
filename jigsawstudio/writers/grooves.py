"""Seams and engravings as pixels, for the formats that show the finished puzzle."""

from PIL import Image, ImageDraw

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.design import Design
from jigsawstudio.pictures.rendering.surfaces import EDGE_COLOURS, Surface, surface_of

Colour = tuple[int, int, int]

_ON_PRINTED_ACRYLIC = (48, 36, 28)
"""Acrylic's own pale edge would not show on a picture."""
_OVERSAMPLING = 3
_FLATNESS_PIXELS = 0.3
_BAND_ROWS = 512


def choose_groove_colour(design: Design) -> Colour:
    surface = surface_of(design.material)
    return _ON_PRINTED_ACRYLIC if surface == Surface.ACRYLIC and design.picture else EDGE_COLOURS[surface]


def draw_line_mask(chains: Chains, raster: Raster, width: float) -> Image.Image:
    """A mask of lines `width` pixels wide, smoothed by oversampling."""
    image = Image.new("L", [side * _OVERSAMPLING for side in raster.size])
    draw = ImageDraw.Draw(image)
    for line in Chains(raster.to_cells(chains.curves) * _OVERSAMPLING, chains.starts).flatten(_FLATNESS_PIXELS):
        draw.line(line.ravel().tolist(), 255, round(width * _OVERSAMPLING))
    return image.reduce(_OVERSAMPLING)


def paint_lines(image: Image.Image, chains: Chains, raster: Raster, width: float, colour: Colour) -> None:
    """On an image that lies on `raster`. It goes band by band, since a whole photo is too large to oversample."""
    if not len(chains):
        return
    first_rows, last_rows = raster.to_cells(chains.boxes.reshape(-1, 2, 2))[..., 1].T
    for top in range(0, raster.rows, _BAND_ROWS):
        bottom = min(top + _BAND_ROWS, raster.rows)
        in_band = (first_rows - width < bottom) & (last_rows + width > top)
        if in_band.any():
            (left, upper), (right, lower) = raster.from_cells([(0, top), (raster.columns, bottom)]).tolist()
            band = Raster((left, upper, right, lower), (raster.columns, bottom - top))
            image.paste(colour, (0, top), draw_line_mask(chains.take(in_band), band, width))

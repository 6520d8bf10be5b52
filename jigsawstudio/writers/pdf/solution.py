"""The solution sheet: the assembled puzzle with each piece's number."""

import math

import numpy as np
import shapely
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from jigsawstudio.cam.digits import find_inscribed_discs
from jigsawstudio.cam.engraving import front_engravings
from jigsawstudio.cam.transforms import UNMOVED, Transform, translation_matrices
from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.arrays import Floats, Geometries, Indices, Points
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.units import number_of
from jigsawstudio.pictures.placement import picture_bounds
from jigsawstudio.pictures.rendering.artwork import picture_image
from jigsawstudio.pictures.rendering.coverage import area_of
from jigsawstudio.writers.pdf.page import BOLD, GREY, Page

# In mm.
_PAPERS = ((297, 210), (420, 297), (594, 420), (841, 594), (1189, 841), (1682, 1189), (2378, 1682))
_MARGIN, _HEADING = 12.0, 14.0
_HEADING_BASELINE = _MARGIN + 6
_TITLE_SIZE, _FACTS_SIZE = 7.0, 3.4
_LEGIBLE_SIZE, _LARGEST_SIZE = 1.9, 6.0
_WIDEST_LINE = 0.3
_FLATNESS = 0.05

_DIGIT_WIDTH, _DIGIT_HEIGHT = 0.56, 0.72
"""Helvetica's, as shares of the type size."""
_DISC_FILL = 0.9
"""The share of a piece's free disc that the diagonal of its number may span."""
_ILLEGIBLE_PERCENT = 20
"""So many of the numbers may be too small before a larger paper is taken."""
_USUAL_SIZE_SHARE = 0.75
"""Numbers are no larger than this share of the median that would fit, so that most have one size."""
_ROOM_AT_MIDDLE = 0.7
"""A number stands at its piece's middle if that has this share of the room of the roomiest spot."""
_LINES_TO_A_PIECE = 60
_INK = "#1c1c24"
_PICTURE_PIXELS, _PICTURE_FADE, _PICTURE_QUALITY = 2000, 0.55, 80


def draw_solution(canvas: Canvas, puzzle: Puzzle) -> None:
    """Add one page, of the smallest A-series paper on which most numbers can be read."""
    cut = puzzle.cut
    pieces = np.flatnonzero(~cut.is_frame)
    centres, radii = _find_label_spots(cut.polygons(pieces, _FLATNESS))
    digits = np.char.str_len((pieces + 1).astype(str))
    fitting_sizes = 2 * _DISC_FILL * radii / np.hypot(_DIGIT_WIDTH * digits, _DIGIT_HEIGHT)
    width, height, scale = _choose_paper(cut, fitting_sizes)
    middle = np.reshape(cut.bounds, (2, 2)).mean(axis=0)
    corner = np.array([width, height + _HEADING]) / 2 - middle * scale
    transform = translation_matrices(UNMOVED * scale, corner)

    page = Page(canvas, width, height)
    page.text("Solution", _MARGIN, _HEADING_BASELINE, _TITLE_SIZE, _INK, BOLD)
    page.text(_describe(cut), width - _MARGIN, _HEADING_BASELINE, _FACTS_SIZE, GREY, anchor=1)
    if puzzle.design.picture:
        _draw_faded_picture(page, cut, pieces, puzzle.design.picture, transform)
    line_width = min(_WIDEST_LINE, math.sqrt(cut.usual_area) * scale / _LINES_TO_A_PIECE)
    if len(engravings := front_engravings(puzzle)):
        page.stroke(transform_chains(engravings, transform), GREY, line_width / 2)
    page.stroke(transform_chains(cut.chains, transform), _INK, line_width)
    _draw_numbers(page, pieces + 1, centres * scale + corner, fitting_sizes * scale)
    page.finish()


def _find_label_spots(polygons: Geometries) -> tuple[Points, Floats]:
    """A free disc in each piece: at its middle if that has room, so that numbers stand in rows, or else the largest."""
    spots, radii = find_inscribed_discs(polygons)
    middles = shapely.centroid(polygons)
    room = shapely.distance(middles, shapely.boundary(polygons)) * shapely.contains(polygons, middles)
    roomy = room > _ROOM_AT_MIDDLE * radii
    return np.where(roomy[:, None], shapely.get_coordinates(middles), spots), np.where(roomy, room, radii)


def _choose_paper(cut: Cut, fitting_sizes: Floats) -> tuple[float, float, float]:
    """The paper's width and height, and the scale at which the puzzle fills it."""
    small_size = np.percentile(fitting_sizes, _ILLEGIBLE_PERCENT)
    for paper in _PAPERS:
        width, height = paper if cut.size[0] > cut.size[1] else paper[::-1]
        room = np.array([width, height - _HEADING]) - 2 * _MARGIN
        scale = float((room / cut.size).min())
        if small_size * scale >= _LEGIBLE_SIZE:
            break
    return width, height, scale


def _draw_faded_picture(page: Page, cut: Cut, pieces: Indices, picture: Picture, transform: Transform) -> None:
    raster = Raster.around(cut.bounds, _PICTURE_PIXELS / max(cut.size))
    image = picture_image(picture, picture_bounds(cut), raster, bool(cut.repeat))
    faded = Image.blend(image, Image.new("RGB", image.size, "white"), _PICTURE_FADE)
    with page.transform(transform):
        page.clip(area_of(cut, pieces))
        page.picture(faded, raster.box, quality=_PICTURE_QUALITY)


def _draw_numbers(page: Page, numbers: Indices, centres: Points, fitting_sizes: Floats) -> None:
    usual_size = np.clip(_USUAL_SIZE_SHARE * np.median(fitting_sizes), _LEGIBLE_SIZE, _LARGEST_SIZE)
    sizes = np.minimum(fitting_sizes, usual_size)
    for number, (x, y), size in zip(numbers.tolist(), centres.tolist(), sizes.tolist(), strict=True):
        page.text(str(number), x, y + _DIGIT_HEIGHT / 2 * size, size, _INK, anchor=0.5)


def _describe(cut: Cut) -> str:
    width, height = cut.size
    return f"{number_of(cut.piece_count, 'piece')}  ·  {round(width, 1):g} × {round(height, 1):g} mm"

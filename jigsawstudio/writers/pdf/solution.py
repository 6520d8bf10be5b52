"""The solution sheet: the assembled puzzle with each piece's number."""

import math

import numpy as np
import shapely
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from jigsawstudio.cam.digits import find_inscribed_discs
from jigsawstudio.cam.transforms import UNMOVED, translation_matrices
from jigsawstudio.geometry.affine import transform_chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.cut import PieceKind
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.units import number_of
from jigsawstudio.pictures.placement import picture_bounds
from jigsawstudio.pictures.rendering.artwork import picture_image
from jigsawstudio.pictures.rendering.coverage import area_of
from jigsawstudio.writers.pdf.page import BOLD, GREY, Page

_PAPERS = ((297, 210), (420, 297), (594, 420), (841, 594), (1189, 841), (1682, 1189), (2378, 1682))
_MARGIN, _HEADING = 12.0, 14.0
_LEGIBLE, _LARGEST = 1.9, 6.0
"""Type sizes in mm."""
_INK = "#1c1c24"
_PICTURE_PIXELS = 2000


def draw_solution(canvas: Canvas, puzzle: Puzzle) -> None:
    """On the smallest A-series paper on which most numbers can be read."""
    cut = puzzle.cut
    pieces = np.flatnonzero(cut.pieces["kind"] != PieceKind.FRAME)
    centres, radii = _label_spots(cut.polygons(pieces, 0.05))
    # A figure is 0.56 of the type size wide and 0.72 high.
    sizes = 1.8 * radii / np.hypot(0.56 * np.char.str_len((pieces + 1).astype(str)), 0.72)
    for paper in _PAPERS:
        width, height = paper if cut.size[0] > cut.size[1] else paper[::-1]
        room = np.array([width, height - _HEADING]) - 2 * _MARGIN
        scale = float((room / cut.size).min())
        if np.percentile(sizes, 20) * scale >= _LEGIBLE:
            break
    corner = np.array([width, height + _HEADING]) / 2 - np.reshape(cut.bounds, (2, 2)).mean(axis=0) * scale
    transform = translation_matrices(UNMOVED * scale, corner)

    page = Page(canvas, width, height)
    page.text("Solution", _MARGIN, _MARGIN + 6, 7, _INK, BOLD)
    page.text(_facts(puzzle), width - _MARGIN, _MARGIN + 6, 3.4, GREY, anchor=1)
    if picture := puzzle.design.picture:
        raster = Raster.around(cut.bounds, _PICTURE_PIXELS / max(cut.size))
        image = picture_image(picture, picture_bounds(cut), raster)
        with page.moved(transform):
            page.clip(area_of(cut, pieces))
            page.picture(Image.blend(image, Image.new("RGB", image.size, "white"), 0.55), raster.box, quality=80)
    line = min(0.3, math.sqrt(cut.usual_area) * scale / 60)
    page.stroke(transform_chains(cut.engravings, transform), GREY, line / 2)
    page.stroke(transform_chains(cut.chains, transform), _INK, line)
    sizes = np.minimum(sizes * scale, min(_LARGEST, max(_LEGIBLE, 0.75 * np.median(sizes) * scale)))
    for piece, (x, y), size in zip(pieces.tolist(), (centres * scale + corner).tolist(), sizes.tolist(), strict=True):
        page.text(str(piece + 1), x, y + 0.36 * size, size, _INK, anchor=0.5)
    canvas.showPage()


def _label_spots(polygons: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A piece's middle where that has room, so that the numbers stand in rows, and else its roomiest spot."""
    spots, radii = find_inscribed_discs(polygons)
    middles = shapely.centroid(polygons)
    room = shapely.distance(middles, shapely.boundary(polygons)) * shapely.contains(polygons, middles)
    roomy = room > 0.7 * radii
    return np.where(roomy[:, None], shapely.get_coordinates(middles), spots), np.where(roomy, room, radii)


def _facts(puzzle: Puzzle) -> str:
    count, (width, height) = puzzle.cut.piece_count, puzzle.cut.size
    return f"{number_of(count, 'piece')}  ·  {round(width, 1):g} × {round(height, 1):g} mm"

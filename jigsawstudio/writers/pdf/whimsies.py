"""The page that shows all of a puzzle's whimsies, upright and with their names."""

import math
from pathlib import PurePath

import numpy as np
import shapely
from reportlab.pdfgen.canvas import Canvas

from jigsawstudio.cam.engraving import front_engravings
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply, transform_chains
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.poses import make_pose
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.units import number_of
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.writers.figures import CutFigure, list_cut_figures
from jigsawstudio.writers.pdf.page import BOLD, GREY, REGULAR, Page

# In mm.
_WIDTH, _HEIGHT = 210.0, 297.0
_MARGIN, _HEADING = 14.0, 16.0
_TITLE_SIZE, _FACTS_SIZE, _CAPTION_SIZE = 7.0, 3.4, 2.8
_CAPTION_ROOM = 5.0
_LINE = 0.25

_MOST_TO_A_PAGE, _FEWEST_COLUMNS = 80, 3
_CELL_FILL = 0.84
_INK, _WOOD = "#3b2a1a", "#e9cf9f"


def draw_whimsy_pages(canvas: Canvas, puzzle: Puzzle) -> None:
    """Add an A4 page, or several for very many whimsies, or none for none. No figure is shown larger than it is."""
    figures, engravings = list_cut_figures(puzzle), front_engravings(puzzle)
    if not figures:
        return
    each = math.ceil(len(figures) / math.ceil(len(figures) / _MOST_TO_A_PAGE))
    room = np.array([_WIDTH, _HEIGHT - _HEADING]) - 2 * _MARGIN
    columns = max(math.ceil(math.sqrt(each * room[0] / room[1])), _FEWEST_COLUMNS)
    width = room[0] / columns
    cell = np.array([width, min(room[1] / math.ceil(each / columns), width + _CAPTION_ROOM)])
    for first in range(0, len(figures), each):
        page = Page(canvas, _WIDTH, _HEIGHT)
        page.text("Whimsies", _MARGIN, _MARGIN + _TITLE_SIZE, _TITLE_SIZE, _INK, BOLD)
        facts = f"{number_of(len(figures), 'figure')} to find"
        page.text(facts, _WIDTH - _MARGIN, _MARGIN + _TITLE_SIZE, _FACTS_SIZE, GREY, anchor=1)
        for place, figure in enumerate(figures[first : first + each]):
            corner = (_MARGIN, _MARGIN + _HEADING) + cell * divmod(place, columns)[::-1]
            box = cell - (0, _CAPTION_ROOM)
            _draw_figure(page, puzzle.cut, figure, engravings, corner + box / 2, _CELL_FILL * box)
            below = np.add(corner, (width / 2, box[1] + _CAPTION_SIZE / 2))
            _draw_caption(page, figure.whimsy, below, _CELL_FILL * width)
        page.finish()


def _draw_figure(page: Page, cut: Cut, figure: CutFigure, engravings: Chains, middle: Points, box: Points) -> None:
    angle = -figure.whimsy.angle
    upright = apply(make_pose((0, 0), 1, angle, False), shapely.get_coordinates(figure.area))
    low, high = upright.min(axis=0), upright.max(axis=0)
    scale = min(float((box / (high - low)).min()), 1.0)
    pose = make_pose(tuple(middle - scale * (low + high) / 2), scale, angle, False)
    with page.transform(pose[:2]):
        left, top, right, bottom = figure.area.bounds
        page.clip(figure.area)
        page.canvas.setFillColor(_WOOD)
        page.canvas.rect(left, top, right - left, bottom - top, stroke=0, fill=1)
        if len(engravings):
            is_own = shapely.dwithin(figure.area, shapely.points(bezier.evaluate(engravings.curves, 0.5)), _LINE)
            page.stroke(Chains.of_single_curves(engravings.curves[is_own]), _INK, _LINE / 2 / scale)
    page.stroke(transform_chains(cut.chains.take(cut.seams_of(figure.pieces)), pose), _INK, _LINE)


def _draw_caption(page: Page, whimsy: Whimsy, middle: Points, width: float) -> None:
    """Lettering speaks for itself, and a name that the page's font cannot set is left out."""
    name = PurePath(whimsy.file.name).stem if whimsy.file else whimsy.name.rpartition(":")[2]
    name = name.replace("-", " ").replace("_", " ").capitalize()
    if len(name) > 1 and not whimsy.text and name.encode("cp1252", "ignore").decode("cp1252") == name:
        size = min(_CAPTION_SIZE, width / page.canvas.stringWidth(name, REGULAR, 1))
        x, y = middle.tolist()
        page.text(name, x, y, size, GREY, anchor=0.5)

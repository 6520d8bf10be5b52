"""The shop picture and the PDF page that show the whimsies."""

import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from jigsawstudio import Design, Machine, Packing, Whimsy, export, generate
from jigsawstudio.writers.figures import choose_best_figures, list_cut_figures
from jigsawstudio.writers.png import png_bytes


@pytest.fixture(scope="module")
def puzzle():
    whimsies = Whimsy(name="butterfly", divide="lines", size=70), Whimsy(name="swan", angle=120)
    return generate(Design(size=(300.0, 200.0), pieces=120, whimsies=whimsies, packing=Packing(count=4, theme="cats")))


def read_pages(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path.read_bytes())]


def test_a_divided_figure_is_listed_once_and_stays_in_the_puzzle(puzzle):
    figures = list_cut_figures(puzzle)
    assert [figure.whimsy for figure in figures] == list(puzzle.design.whimsies) and len(figures[0].pieces) > 1
    best = [figure.whimsy.name for figure in choose_best_figures(puzzle)]
    assert best[0] == "swan" and len(best) == 5 and "butterfly" not in best


def test_the_shop_picture_lays_the_best_figure_beside_the_puzzle():
    heart = Whimsy(name="heart", size=60, centred=True, angle=180)
    picture = Image.open(io.BytesIO(png_bytes(generate(Design(size=(200.0, 140.0), pieces=40, whimsies=(heart,))))))
    red, _, blue = np.moveaxis(np.asarray(picture, int), -1, 0)
    is_wood = red - blue > 45
    columns = np.flatnonzero(is_wood.any(axis=0))
    gap = np.diff(columns).argmax()
    assert not is_wood[picture.height // 2, (columns[0] + columns[gap]) // 2]
    widths = is_wood[:, columns[gap + 1] :].sum(axis=1)
    widths = widths[widths > 0]
    assert widths.argmax() < 0.45 * len(widths)  # upright, a heart is widest near its top


def test_the_pdf_adds_a_page_with_every_figure_when_asked(puzzle, tmp_path):
    export(puzzle, tmp_path / "plain.pdf")
    export(puzzle.with_design(puzzle.design.but(machine=Machine(whimsy_page=True))), tmp_path / "more.pdf")
    *usual, page = read_pages(tmp_path / "more.pdf")
    assert usual == read_pages(tmp_path / "plain.pdf") and "6 figures" in page
    assert all(whimsy.name.replace("-", " ") in page.lower() for whimsy in puzzle.design.whimsies)

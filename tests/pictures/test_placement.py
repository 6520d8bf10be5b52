import pytest
from picture_files import asset_of, ramp

from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.picture import MOST_ZOOM, Picture
from jigsawstudio.pictures.placement import picture_bounds, picture_box, print_dpi, print_warnings, zoom_picture
from jigsawstudio.pipeline.generation import generate

FILE = asset_of(ramp(800, 400))
SQUARE = (10, 10, 60, 60)


def test_fill_crops_and_fit_leaves_a_margin():
    assert picture_box(Picture(file=FILE), SQUARE) == pytest.approx((-15, 10, 85, 60))
    assert picture_box(Picture(file=FILE, fit="fit"), SQUARE) == pytest.approx((10, 22.5, 60, 47.5))
    assert picture_box(Picture(file=FILE, zoom=2, offset=(1, 2)), SQUARE) == pytest.approx((-64, -13, 136, 87))


def test_zooming_keeps_the_spot_under_the_pointer():
    assert picture_box(zoom_picture(Picture(file=FILE), SQUARE, 2, (-15, 10)), SQUARE) == pytest.approx(
        (-15, 10, 185, 110)
    )
    assert zoom_picture(Picture(file=FILE), SQUARE, 1000, (0, 0)).zoom == MOST_ZOOM


def test_warnings_name_the_trouble_and_its_fix():
    assert print_dpi(Picture(file=FILE), SQUARE) == 203
    assert print_warnings(Picture(file=FILE), SQUARE) == []
    (coarse,) = print_warnings(Picture(file=FILE), (0, 0, 254, 127))
    assert "80 dpi" in coarse and "1,500 pixels" in coarse
    (blank,) = print_warnings(Picture(file=FILE, fit="fit"), SQUARE)
    assert "12.5 mm" in blank


def test_the_pieces_take_the_pictures_proportions_inside_a_frame():
    cut = generate(Design(pieces=8, outline=Outline(frame=10), picture=Picture(file=FILE))).cut
    assert picture_box(Picture(file=FILE), picture_bounds(cut)) == pytest.approx((10, 10, 310, 160))


@pytest.mark.parametrize("length", [1e300, float("nan")])
def test_an_absurd_offset_is_refused(length):
    with pytest.raises(InputError, match="offset must be within"):
        Picture(file=FILE, offset=(length, 0))


def test_a_picture_beside_the_puzzle_is_not_measured_as_a_margin():
    assert "all blank" in print_warnings(Picture(file=FILE, offset=(5000, 0)), SQUARE)[-1]

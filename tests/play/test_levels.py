import io

import pytest
from PIL import Image

from jigsawstudio.model.asset import Asset
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.play.levels import LEVELS, quick_design


def photo(width, height):
    file = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(file, "PNG")
    return Asset("photo.png", file.getvalue())


def test_easy_is_four_by_three_and_upright_for_a_portrait():
    assert quick_design(photo(300, 200), "easy").grid == (4, 3)
    assert quick_design(photo(200, 300), "easy").grid == (3, 4)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("pixels", [(400, 300), (300, 300), (160, 90), (100, 500), (900, 100)])
def test_any_picture_gives_a_puzzle_of_its_own_proportions(level, pixels):
    cut = generate(quick_design(photo(*pixels), level), force=True).cut
    columns, rows = LEVELS[level]
    assert cut.size[0] / cut.size[1] == pytest.approx(pixels[0] / pixels[1])
    assert cut.piece_count == pytest.approx(columns * rows, rel=0.1)

import math

import numpy as np
import pytest
import shapely
from picture_files import asset_of, ramp, ring
from PIL import Image

from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.placement import picture_box
from jigsawstudio.pictures.tracing import trace_mask, trace_outline
from jigsawstudio.pipeline.generation import generate


def test_a_soft_edge_is_traced_within_a_fraction_of_a_pixel():
    y, x = np.mgrid[:100, :100] + 0.5
    disc = trace_mask((30.5 - np.hypot(x - 50, y - 40)).clip(0, 1))
    assert disc.bounds == pytest.approx((20, 10, 80, 70), abs=0.05)
    assert disc.area == pytest.approx(math.pi * 900, rel=0.002)


def test_any_mask_gives_a_valid_area():
    for seed in range(10):
        mask = np.random.default_rng(seed).random((20, 30)) > 0.5
        area = trace_mask(mask)
        y, x = np.mgrid[:20, :30] + 0.5
        assert area.is_valid
        assert (shapely.contains_xy(area, x, y) == mask).all()


def test_the_picture_lies_on_its_traced_outline_at_any_size():
    picture = Picture(file=asset_of(ring()), fit="traced")
    puzzle = generate(Design(size=150.0, pieces=12, outline=Outline(file=trace_outline(picture.file)), picture=picture))
    assert puzzle.cut.size == pytest.approx((150, 100), abs=0.2)
    assert puzzle.cut.areas.sum() == pytest.approx(math.pi * (75 * 50 - 12.5**2), rel=0.005)
    assert picture_box(picture, puzzle.cut.bounds) == pytest.approx((-25, -12.5, 200, 137.5), abs=0.2)


@pytest.mark.parametrize(
    ("image", "cause"), [(ramp(), "no transparency"), (Image.new("RGBA", (9, 9)), "nothing opaque")]
)
def test_nothing_to_trace_is_refused(image, cause):
    with pytest.raises(InputError, match=cause):
        trace_outline(asset_of(image))

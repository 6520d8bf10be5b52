import numpy as np
import pytest
import shapely
from PIL import Image
from steering_aids import asset_of

from jigsawstudio.model.design import Design
from jigsawstudio.model.guides import Guides, Stroke
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.size_map import size_field
from jigsawstudio.pipeline.generation import generate

BOUNDS = (0, 0, 450, 300)
DABS = (Stroke(points=((90, 150),), radius=100, value=-1), Stroke(points=((360, 150),), radius=100, value=1))


def busy_on_the_left():
    pixels = np.full((40, 60, 3), 128, np.uint8)
    pixels[:, :30] = np.random.default_rng(1).integers(0, 256, (40, 30, 3))
    return Picture(file=asset_of("busy", Image.fromarray(pixels).resize((600, 400), Image.Resampling.NEAREST)))


MAPS = {
    "radial": (Guides(size_map="radial"), (225, 150), (10, 10)),
    "linear": (Guides(size_map="linear", size_angle=90), (225, 0), (225, 300)),
    "detail": (Guides(size_map="detail"), (90, 150), (380, 150)),
    "painted": (Guides(size_map="painted", size_strokes=DABS), (90, 150), (360, 150)),
}


@pytest.mark.parametrize("name", MAPS)
def test_each_map_spans_the_size_range(name):
    guides, small, large = MAPS[name]
    widths = size_field(guides, busy_on_the_left(), BOUNDS)(np.array([small, large], float))
    assert widths[1] / widths[0] == pytest.approx(2, rel=0.06)


@pytest.mark.parametrize(
    "guides",
    [Guides(), Guides(size_map="detail"), Guides(size_map="painted"), Guides(size_map="radial", size_ratio=1)],
)
def test_there_is_no_field_when_nothing_varies(guides):
    assert size_field(guides, None, BOUNDS) is None


@pytest.mark.parametrize("style", ["voronoi", "starfish", "maze"])
@pytest.mark.parametrize("name", MAPS)
def test_the_pieces_follow_the_map(name, style):
    guides, small, large = MAPS[name]
    cut = generate(Design(style=style, size=(450.0, 300.0), pieces=100, guides=guides, picture=busy_on_the_left())).cut
    centres = shapely.centroid(cut.polygons())
    around = [
        cut.areas[np.argsort(shapely.distance(centres, shapely.Point(spot)))[:6]].mean() for spot in (small, large)
    ]
    assert around[1] > 1.8 * around[0]
    assert cut.piece_count == pytest.approx(100, rel=0.1)

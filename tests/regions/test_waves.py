import numpy as np
import pytest
import shapely
from drawings import svg

from jigsawstudio import Design, Outline, generate
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.pipeline.resolving import ResolvedDesign

EDGES = ("wavy", "scalloped")
KEY = '<path d="M0 0H120V46H220V54H120V100H0Z"/>'
KEY += '<circle fill="white" cx="60" cy="50" r="9"/><circle cx="180" cy="85" r="6"/>'


def region_of(edge, pieces=150, size=(300, 200), **outline):
    return ResolvedDesign(Design(size=size, pieces=pieces, outline=Outline(edge=edge, **outline))).region


def find_crests(region):
    """Where the top side's depth has a least value."""
    xs = np.arange(12, 288, 0.25)
    depths = shapely.bounds(shapely.intersection(region.area, shapely.linestrings([[(x, -1), (x, 50)] for x in xs])))[
        :, 1
    ]
    is_high = depths < 0.15 * depths.max()
    return xs[np.flatnonzero(np.diff(is_high.astype(int)) == 1)], depths.max()


@pytest.mark.parametrize("edge", EDGES)
def test_a_rectangle_keeps_its_size_and_has_waves_in_scale_with_the_pieces(edge):
    coarse, fine = region_of(edge, 100), region_of(edge, 400)
    assert coarse.bounds == pytest.approx((0, 0, 300, 200), abs=1e-6)
    (few, deep), (many, shallow) = find_crests(coarse), find_crests(fine)
    assert np.diff(few).mean() / np.diff(many).mean() == pytest.approx(2, rel=0.15)
    assert deep / shallow == pytest.approx(2, rel=0.15)
    assert np.ptp(np.diff(few)) < (0.03 if edge == "scalloped" else 0.35) * np.diff(few).mean()


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("shape", ["heart", "star", "circle", "hexagon"])
def test_any_shape_gets_a_sound_edge_within_its_size(edge, shape):
    plain, shaped = region_of("plain", shape=shape), region_of(edge, shape=shape)
    assert shaped.area.is_valid
    assert 0.85 < shaped.area.area / plain.area.area < 1.03
    assert shaped.area.convex_hull.area - shaped.area.area > 0.01 * shaped.area.area
    assert (np.array(shaped.bounds[2:]) / plain.bounds[2:]).max() == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize("edge", EDGES)
def test_a_narrow_limb_a_small_hole_and_a_small_part_survive(edge):
    region = region_of(edge, 60, size=220, file=svg(KEY))
    assert sorted(region.walls.kinds) == [SeamKind.OUTLINE, SeamKind.OUTLINE, SeamKind.HOLE]
    widths = [region.area.intersection(shapely.LineString([(x, 0), (x, 70)])).length for x in range(130, 190, 2)]
    assert min(widths) > 6
    assert -region.walls.chains.swept_areas.min() == pytest.approx(np.pi * 81, rel=0.03)


@pytest.mark.parametrize("edge", EDGES)
def test_a_frame_is_plain_outside_and_a_new_seed_keeps_the_edge(edge):
    design = Design(size=(150, 100), pieces=30, outline=Outline(edge=edge, frame=10))
    one, other = generate(design), generate(design.but(seed=2))
    assert one.cut.size == pytest.approx((170, 120), abs=0.1)
    assert one.cut.areas.sum() == pytest.approx(170 * 120, rel=2e-3)
    assert one.cut.areas[one.cut.is_frame] == pytest.approx(other.cut.areas[other.cut.is_frame])


def test_an_outline_too_small_for_waves_says_so():
    assert [note.code for note in region_of("wavy", 1, size=(10, 8)).notes] == ["edge"]

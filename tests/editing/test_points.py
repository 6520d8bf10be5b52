import numpy as np
import pytest
import shapely
from editing_aids import assert_partition, sample, seam_near
from plain_regions import region_from

from jigsawstudio.editing import warping
from jigsawstudio.editing.junctions import find_partners
from jigsawstudio.editing.patch import Crossing
from jigsawstudio.editing.points import add_point, control_points, move_point, pull_seam, remove_point
from jigsawstudio.geometry import bezier
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import Seams


def zigzag(hole=None):
    """A sheet of 100 x 60 with one angular seam down its middle."""
    sheet = shapely.box(0, 0, 100, 60)
    region = region_from(sheet.difference(hole) if hole else sheet)
    cut = region.divided_by(Seams.of([bezier.polyline([(50, 0), (45, 20), (55, 40), (50, 60)])]))
    return cut, seam_near(cut, 50, 30)


@pytest.mark.parametrize("point", [5, 6, 7])
def test_smooth_joints_stay_smooth(point):
    cut = sample("classic").cut
    seam = seam_near(cut, 80, 60)
    edited = move_point(cut, seam, point, (0.4, 0.3))
    before, after = cut.chains[seam], edited.chains[seam]
    assert control_points(after)[point] == pytest.approx(control_points(before)[point] + (0.4, 0.3))
    assert bezier.cross(after[1, 3] - after[1, 2], after[2, 1] - after[2, 0]) == pytest.approx(0, abs=1e-9)
    assert np.flatnonzero(edited.seams.records["pinned"]).tolist() == [seam]


def test_a_handle_can_break_its_joint():
    cut = sample("classic").cut
    seam = seam_near(cut, 80, 60)
    assert not warping.smooth_joints(move_point(cut, seam, 5, (0.5, 0.5), keep_smooth=False).chains[seam])[2]


def test_a_row_stays_smooth_through_its_junction():
    cut = sample("classic").cut
    seam = seam_near(cut, 80, 60)
    edited = move_point(cut, seam, 1, (1, 0.5))
    assert find_partners(edited, np.array([seam]))[0, 0] == find_partners(cut, np.array([seam]))[0, 0] >= 0
    assert edited.seams.records["pinned"].sum() == 2


def test_straight_sides_stay_straight():
    cut, seam = zigzag()
    assert np.allclose(
        move_point(cut, seam, 3, (-10, 2)).chains[seam], bezier.polyline([(50, 0), (35, 22), (55, 40), (50, 60)])
    )
    assert np.allclose(remove_point(cut, seam, 3).chains[seam], bezier.polyline([(50, 0), (55, 40), (50, 60)]))


def test_a_point_comes_and_goes_without_a_trace():
    cut = sample("classic").cut
    seam = seam_near(cut, 80, 60)
    added = add_point(cut, seam, 3.3)
    assert len(added.chains[seam]) == len(cut.chains[seam]) + 1
    assert added.areas == pytest.approx(cut.areas)
    assert np.allclose(remove_point(added, seam, 12).chains[seam], cut.chains[seam])


def test_a_pull_is_whole_at_the_pointer_and_fades_to_nothing():
    cut = sample("starfish").cut
    seam = int(np.argmax(cut.chains.lengths * cut.seams.inner))
    chain = cut.chains[seam]
    place = len(chain) / 2 + 0.3
    edited = pull_seam(cut, seam, place, (0.8, 0.6), 10)
    after = edited.chains[seam]
    assert edited.chains.take([seam]).nearest(bezier.point_at(chain, [place]) + np.array([0.8, 0.6]))[2] < 0.05
    assert np.array_equal(after[[0, -1]], chain[[0, -1]])
    assert warping.smooth_joints(after)[1:-1].all()
    assert_partition(edited, 160 * 120)


def test_repeated_pulls_do_not_heap_up_points():
    cut, seam = zigzag()
    for _ in range(30):
        cut = pull_seam(cut, seam, cut.chains.take([seam]).nearest(np.array([[50.0, 30.0]]))[1][0], (0.05, 0), 8)
    assert len(cut.chains[seam]) <= 7


def test_a_seam_cannot_cross_the_outline():
    cut, seam = zigzag()
    with pytest.raises(Crossing):
        move_point(cut, seam, 3, (-50, 0))


def test_a_seam_cannot_jump_over_a_hole():
    cut, seam = zigzag(hole=shapely.box(38, 19, 40, 21))
    with pytest.raises(Crossing):
        move_point(cut, seam, 3, (-30, 0))


def test_walls_keep_their_shape():
    cut, _ = zigzag()
    with pytest.raises(InputError, match="outline"):
        pull_seam(cut, int(np.flatnonzero(cut.seams.on_boundary)[0]), 0.5, (1, 1), 10)

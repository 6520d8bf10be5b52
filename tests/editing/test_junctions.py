import numpy as np
import pytest
import shapely
from editing_aids import assert_partition, sample, seam_near
from plain_regions import region_from

from jigsawstudio.editing import warping
from jigsawstudio.editing.junctions import find_partners, move_junctions
from jigsawstudio.editing.patch import seams_at
from jigsawstudio.geometry import bezier
from jigsawstudio.model.seams import SeamKind, Seams


def test_every_seam_follows_its_junction_and_rows_stay_smooth():
    cut = sample("classic").cut
    seam = seam_near(cut, 80, 60)
    junction = cut.ends[seam, 0]
    edited = move_junctions(cut, [junction], (3, -2))
    assert edited.junctions[junction] == pytest.approx(cut.junctions[junction] + (3, -2))
    assert np.array_equal(np.flatnonzero(edited.seams.records["pinned"]), seams_at(cut, [junction]))
    assert warping.smooth_joints(edited.chains[seam])[1:-1].all()
    assert (find_partners(edited, seams_at(cut, [junction])) >= 0).sum() >= 6
    assert np.array_equal(*(find_partners(either, np.flatnonzero(cut.seams.inner)) for either in (cut, edited)))
    assert_partition(edited, 160 * 120)


def test_a_seam_with_both_ends_moved_keeps_its_shape():
    cut = sample("classic").cut
    seam = seam_near(cut, 80, 60)
    assert np.allclose(move_junctions(cut, cut.ends[seam], (2, 1)).chains[seam], cut.chains[seam] + (2, 1))


@pytest.mark.parametrize("kind", [SeamKind.FRAME, SeamKind.WHIMSY])
def test_a_junction_slides_along_its_wall_which_keeps_its_shape(kind):
    cut = sample("tray").cut
    walls = np.flatnonzero(cut.seams.records["kind"] == kind)
    junction, chain = cut.ends[walls[0], 0], cut.chains[walls[0]]
    edited = move_junctions(cut, [junction], warping.start_directions(chain)[0] + (0.2, 0.2))
    assert bezier.norms(edited.junctions[junction] - cut.junctions[junction]) > 0.5
    assert cut.chains.take(walls).nearest(edited.chains.take(walls).flatten(0.05).points)[2].max() < 1e-5
    assert not edited.seams.records["pinned"][walls].any()
    assert_partition(edited, cut.areas.sum())


def test_sliding_leaves_no_joints_behind_and_goes_round_a_corner():
    cut = region_from(shapely.box(0, 0, 100, 60)).divided_by(Seams.of([bezier.lines((50, 0), (50, 60))]))
    junction = cut.ends[seam_near(cut, 50, 30), 0]
    for offset in ((10, 3), (10, -3), (40, 20)):
        cut = move_junctions(cut, [junction], offset)
    assert cut.junctions[junction] == pytest.approx((100, 20), abs=1e-4)
    assert len(cut.chains.curves) == 7
    assert sorted(cut.areas) == pytest.approx([1000, 5000], abs=0.01)

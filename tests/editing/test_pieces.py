import numpy as np
import pytest
import shapely
from editing_aids import assert_partition, sample, seam_near
from plain_regions import region_from

from jigsawstudio.editing import warping
from jigsawstudio.editing.pieces import merge_pieces, seams_between, split_pieces, stroke_curves
from jigsawstudio.editing.pins import pin_pieces, pinned_pieces
from jigsawstudio.geometry import bezier
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import Seams


def strips():
    """Three pieces of 30 x 40."""
    seams = Seams.of([bezier.lines((x, 0), (x, 40)) for x in (30, 60)])
    return region_from(shapely.box(0, 0, 90, 40)).divided_by(seams)


def test_four_cells_merge_into_one_pinned_piece():
    cut = sample("classic").cut
    four = [cut.piece_at(x, y) for x in (20, 60) for y in (20, 60)]
    merged = merge_pieces(cut, seams_between(cut, four))
    assert len(merged.pieces) == 9
    assert merged.areas[pinned_pieces(merged)] == pytest.approx([cut.areas[four].sum()])
    assert merged.seams.inner.sum() == 17 - 4
    assert_partition(merged, 160 * 120)


def test_a_merge_mends_the_outline():
    cut = strips()
    assert len(merge_pieces(cut, [seam_near(cut, 30, 20)]).junctions) == 2
    whole = merge_pieces(cut, np.flatnonzero(cut.seams.inner))
    assert len(whole.seams) == 1
    assert_partition(whole, 3600)


def test_a_line_splits_the_pieces_that_it_runs_right_across():
    split = split_pieces(strips(), bezier.lines((-5, 10), (70, 10)))
    assert sorted(split.areas) == pytest.approx([300, 300, 900, 900, 1200], abs=0.01)
    assert_partition(split, 3600)


def test_a_line_may_stop_a_little_short():
    with pytest.raises(InputError, match="right across"):
        split_pieces(strips(), bezier.lines((31, 10), (59, 10)))
    assert len(split_pieces(strips(), bezier.lines((31, 10), (59, 10)), reach=2).pieces) == 4


def test_a_corner_that_the_line_only_grazes_stays_whole():
    assert len(split_pieces(strips(), bezier.lines((23, -2), (65, 19))).pieces) == 4


def test_a_line_from_corner_to_corner_takes_the_junctions():
    split = split_pieces(strips(), bezier.lines((30.1, 0.05), (59.9, 39.95)), reach=1)
    assert (len(split.pieces), len(split.junctions)) == (4, 4)


def test_a_line_that_crosses_itself_is_refused():
    with pytest.raises(InputError, match="itself"):
        split_pieces(strips(), bezier.polyline([(25, 20), (50, 20), (45, 10), (40, 45)]))


def test_a_shaky_stroke_comes_out_smooth_and_close():
    x = np.linspace(0, 40, 200)
    stroke = np.stack([x, 6 * np.sin(x / 6) + np.random.default_rng(1).uniform(-0.1, 0.1, 200)], axis=1)
    line = stroke_curves(stroke, 0.4)
    assert len(line) < 15
    assert warping.smooth_joints(line)[1:-1].all()
    assert (
        shapely.hausdorff_distance(shapely.linestrings(stroke), shapely.linestrings(bezier.flatten(line, 0.01))) < 0.6
    )


def test_a_piece_is_pinned_and_unpinned():
    cut = sample("classic").cut
    pinned = pin_pieces(cut, [5])
    assert pinned_pieces(pinned).tolist() == [5]
    assert not pin_pieces(pinned, [5], False).seams.records["pinned"].any()


def test_a_line_that_would_only_slit_a_ring_is_refused():
    ring = region_from(shapely.box(0, 0, 90, 90) - shapely.box(30, 30, 60, 60)).divided_by(Seams.of([]))
    with pytest.raises(InputError, match="only slit"):
        split_pieces(ring, bezier.lines((-5, 45), (45, 45)))
    assert len(split_pieces(ring, bezier.lines((-5, 45), (95, 45))).pieces) == 2

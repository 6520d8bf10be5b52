import numpy as np
import pytest
from editing_aids import assert_partition, sample, seam_near

from jigsawstudio.editing import tabs
from jigsawstudio.editing.patch import Crossing
from jigsawstudio.editing.points import move_point
from jigsawstudio.editing.tab_finding import find_tab
from jigsawstudio.editing.tabs import tab_context
from jigsawstudio.geometry import bezier
from jigsawstudio.model.errors import InputError
from jigsawstudio.pipeline.checking import checked
from jigsawstudio.styles.tabs.shapes import measure


@pytest.fixture(params=["as drawn", "shaped by hand", "imported"])
def tabbed(request):
    puzzle = sample("imported" if request.param == "imported" else "classic")
    cut, seam = puzzle.cut, seam_near(puzzle.cut, 80, 60)
    if request.param == "shaped by hand":
        cut = move_point(cut, seam, 12, (0.3, 0.3))
    return cut, seam, tab_context(puzzle.design)


def rise(cut, seam):
    tab = find_tab(cut, seam)
    return bezier.cross(tab.along, tab.tip - tab.foot)


def test_flip_turns_the_tab_over_and_back(tabbed):
    cut, seam, context = tabbed
    flipped = tabs.flip_tab(cut, seam, context)
    assert rise(flipped, seam) == pytest.approx(-rise(cut, seam), rel=0.03)
    assert np.allclose(tabs.flip_tab(flipped, seam, context).chains[seam], cut.chains[seam], atol=1e-3)


def test_slide_moves_the_head_and_keeps_its_shape(tabbed):
    cut, seam, context = tabbed
    before, slid = find_tab(cut, seam), tabs.slide_tab(cut, seam, 3, context)
    assert (find_tab(slid, seam).tip - before.tip) @ before.along == pytest.approx(3, abs=0.4)
    assert measure(slid.chains[seam]) == pytest.approx(measure(cut.chains[seam]), abs=0.15)


def test_resize_scales_the_head(tabbed):
    cut, seam, context = tabbed
    larger = tabs.resize_tab(cut, seam, 1.25, context)
    assert rise(larger, seam) == pytest.approx(1.25 * rise(cut, seam), rel=0.03)
    assert_partition(larger, cut.areas.sum())


def test_a_tab_cannot_grow_through_a_neighbour(tabbed):
    cut, seam, context = tabbed
    with pytest.raises(Crossing):
        tabs.resize_tab(tabs.resize_tab(cut, seam, 2, context), seam, 3, context)


def test_swap_keeps_the_side(tabbed):
    cut, seam, context = tabbed
    swapped = tabs.swap_tab(cut, seam, "heart", context)
    assert swapped.seams.records["tab_shape"][seam] == b"heart"
    assert rise(swapped, seam) * rise(cut, seam) > 0
    assert find_tab(tabs.swap_tab(swapped, seam, "", context), seam) is None


def test_each_roll_gives_another_sound_tab():
    puzzle = sample("spline")
    cut, seam, seen = puzzle.cut, seam_near(puzzle.cut, 80, 60), set()
    for _ in range(5):
        cut = tabs.reroll_tab(cut, seam, tab_context(puzzle.design))
        seen.add(cut.chains[seam].tobytes())
        assert not checked(puzzle.design, cut).faults
    assert len(seen) == 5


def test_a_tab_from_a_library_that_is_gone_still_flips():
    puzzle = sample("classic")
    seam = seam_near(puzzle.cut, 80, 60)
    cut = puzzle.cut.with_seams(puzzle.cut.seams.set_fields(seam, tab_shape=b"a friend's"))
    assert rise(tabs.flip_tab(cut, seam, tab_context(puzzle.design)), seam) * rise(cut, seam) < 0


def test_a_seam_without_a_tab_says_what_to_do():
    puzzle = sample("starfish")
    with pytest.raises(InputError, match="give it one"):
        tabs.reroll_tab(puzzle.cut, seam_near(puzzle.cut, 80, 60), tab_context(puzzle.design))


def test_many_tabs_are_edited_though_some_refuse():
    puzzle = sample("classic")
    flipped = tabs.edit_each(puzzle.cut, np.arange(len(puzzle.cut.seams)), tabs.flip_tab, tab_context(puzzle.design))
    assert np.array_equal(flipped.seams.records["tab_side"], -puzzle.cut.seams.records["tab_side"])
    assert_partition(flipped, 160 * 120)

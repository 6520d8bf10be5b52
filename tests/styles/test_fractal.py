import numpy as np
import pytest
from tabbed_jobs import ACRYLIC, PLYWOOD, circle, faults_in, filled, islands, rectangle

from jigsawstudio.analysis.rules import Rules
from jigsawstudio.geometry import bezier
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.repair.mending import repair


def inner_arcs(cut):
    curves = cut.chains.take(cut.seams.inner).curves
    return curves[(np.abs(curves - (150, 100)) < (120, 70)).all(axis=(1, 2))]


@pytest.mark.parametrize("count", [1, 2, 5, 12, 150, 500])
def test_a_rectangle_gets_its_count_and_no_gap_is_left_over(count):
    cut = filled("fractal", count=count)
    assert cut.piece_count == pytest.approx(count, rel=0.05)
    assert cut.areas.sum() == pytest.approx(300 * 200)
    assert faults_in(cut, locks=False) == []


@pytest.mark.parametrize("region", [circle(), islands()], ids=["circle", "islands"])
@pytest.mark.parametrize("material", [PLYWOOD, ACRYLIC], ids=["plywood", "acrylic"])
def test_any_outline_is_filled_and_leaves_repair_only_a_few_places_at_the_wall(region, material):
    cut = filled("fractal", region, 100, material=material)
    assert len(faults_in(cut, material, locks=False)) <= 3
    cut = repair(cut, material, Rules(locks=False))
    assert cut.piece_count == pytest.approx(100, rel=0.1)
    assert faults_in(cut, material, locks=False) == []


def test_seams_are_quarter_circles_that_end_only_where_three_meet():
    cut = filled("fractal", count=150)
    arcs = inner_arcs(cut)
    shares = bezier.lengths(arcs) / (np.abs(arcs[:, 3] - arcs[:, 0]).mean(axis=1) * np.pi / 2)
    assert np.mean(np.abs(shares - 1) < 1e-3) > 0.85  # the rest are flattened beside a link that bears much
    assert shares.min() > 0.9
    assert np.bincount(cut.ends[cut.seams.inner].ravel(), minlength=1).max() <= 4
    assert np.bincount(cut.ends.ravel())[cut.ends[cut.seams.inner]].min() >= 3


@pytest.mark.parametrize(("smallest", "largest"), [(4, 8), (12, 24)])
def test_most_pieces_have_the_number_of_discs_asked_for(smallest, largest):
    cut = filled("fractal", count=100, settings={"smallest": smallest, "largest": largest})
    arc = inner_arcs(cut)[0]
    discs = cut.areas / (4 * np.abs(arc[3] - arc[0]).prod())
    assert ((discs > smallest - 0.5) & (discs < largest + 0.5)).mean() > 0.75


def test_the_seed_decides_the_cut():
    first, again, other = (filled("fractal", seed=seed).chains.curves.tobytes() for seed in (1, 1, 2))
    assert first == again != other


def test_a_puzzle_with_too_many_discs_is_refused():
    with pytest.raises(InputError, match="use fewer pieces"):
        settings = {"smallest": 60, "largest": 60}
        filled("fractal", rectangle(20_000, 20_000), 50_000, settings=settings, material=Material(thickness=12))


@pytest.mark.parametrize("scale", [3, 10])
def test_discs_grow_with_the_puzzle_and_their_gaps_end_in_no_spike(scale):
    small, large = (filled("fractal", rectangle(300 * factor, 200 * factor), 60) for factor in (1, scale))
    assert len(large.chains.curves) == pytest.approx(len(small.chains.curves), rel=0.1)
    assert faults_in(large, locks=False) == []

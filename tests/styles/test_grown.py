from dataclasses import replace

import numpy as np
import pytest
import shapely
from plain_regions import region_from
from scipy import ndimage

from jigsawstudio import Design, InputError, Outline, generate
from jigsawstudio.geometry import bezier, kernel
from jigsawstudio.pipeline.jobs import job_for
from jigsawstudio.styles.common.sites import spread_sites
from jigsawstudio.styles.grown.automaton import Automaton

SMALL = Design(style="starfish", size=(200, 150), pieces=30)


def cut_of(style="starfish", **settings):
    return generate(SMALL.but(style=style, settings=settings)).cut


@pytest.mark.parametrize("settings", [{}, {"pointy_growth": True, "thickness": 5, "body": 0, "growth_radius": 99}])
def test_no_colony_is_split_or_encloses_another(settings):
    job = job_for(SMALL.but(settings=settings))
    automaton = Automaton(job)
    start = automaton.colonies().labels
    for _ in range(40):
        automaton.step(job.settings)
    labels = automaton.colonies().labels
    assert (labels != start).mean() > 0.1
    for colony in range(30):
        assert ndimage.label(labels == colony)[1] == 1
        assert ndimage.label(labels != colony, np.ones((3, 3)))[1] == 1


def test_arms_stay_within_the_growth_radius():
    job = job_for(SMALL.but(settings={"growth_radius": 7}))
    automaton = Automaton(job)
    start = automaton.colonies().labels
    for _ in range(30):
        automaton.step(job.settings)
    rows, columns = np.nonzero(automaton.colonies().labels != start)
    homes = automaton.world.homes[automaton.world.labels[rows, columns]]
    assert 6 < np.hypot(columns - homes[:, 0], rows - homes[:, 1]).max() <= 7


def heading_shares(cut):
    """The share of the inner seams' length that runs within 10° of level, and of upright."""
    steps = np.concatenate([np.diff(line, axis=0) for line in cut.chains.take(cut.seams.inner).flatten(0.01)])
    lengths, slant = bezier.norms(steps), np.degrees(np.arctan2(*np.abs(steps).T[::-1]))
    return lengths[slant < 10].sum() / lengths.sum(), lengths[slant > 80].sum() / lengths.sum()


def test_smoothing_runs_from_the_staircase_to_curves_with_no_trace_of_it():
    assert sum(heading_shares(cut_of(smoothing=0))) > 0.9
    assert sum(heading_shares(cut_of())) < 0.36  # 0.22 if every heading were equally likely


@pytest.mark.parametrize("style", ["starfish", "dendrite", "coral", "maze"])
def test_seams_have_no_kinks(style):
    cut = cut_of(style)
    for chain in cut.chains.take(cut.seams.inner):
        turn = bezier.cross(bezier.units(chain[:-1, 3] - chain[:-1, 2]), bezier.units(chain[1:, 1] - chain[1:, 0]))
        assert np.abs(turn).max(initial=0) < 0.05


def test_a_maze_goes_farther_with_more_steps_and_keeps_its_lobe_width():
    assert cut_of("maze", steps=30).length > 1.5 * cut_of("maze", steps=2).length
    cut = cut_of("maze", lobe_width=6)
    assert cut.areas.sum() / cut.length == pytest.approx(6, rel=0.15)


def test_flow_combs_the_maze():
    level, upright = heading_shares(cut_of("maze", flow=1, flow_direction=90))
    assert upright > 2 * level


def test_auto_leaves_the_cell_size_to_the_studio():
    assert cut_of(cell_size="Auto").length == cut_of().length != cut_of(cell_size="4mm").length


def test_cells_too_small_for_the_material_are_refused():
    with pytest.raises(InputError, match=r"at least 1\.6 mm in 3 mm plywood"):
        cut_of(cell_size=1)


def test_the_number_of_cores_changes_nothing(monkeypatch):
    design = Design(style="starfish", size=(400, 300), pieces=300)
    cuts = []
    for cores in (1, 3):
        monkeypatch.setattr(kernel, "CORES", cores)
        cuts.append(generate(design).cut.chains.curves.tobytes())
    assert cuts[0] == cuts[1]


@pytest.mark.parametrize("seed", range(3))
def test_seams_land_on_the_near_side_of_a_ragged_outline(seed):
    turns = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    outline = (150 + np.random.default_rng(seed).normal(0, 0.5, len(turns))) * np.exp(1j * turns)
    region = region_from(shapely.Polygon(np.stack([outline.real, outline.imag], axis=1)))
    job = replace(job_for(SMALL), region=region, count=100)
    cut = Automaton(job).cut(job.settings)
    assert not cut.misplaced_seams.any()
    assert cut.areas.sum() == pytest.approx(region.area.area)
    assert cut.piece_count >= 98


def test_sites_are_even_and_reach_every_part():
    job = job_for(Design(size=600, pieces=90, outline=Outline(shape="text", text="JOY")))
    sites = shapely.points(spread_sites(job))
    for part in shapely.get_parts(job.region.area):
        assert shapely.contains(part, sites).sum() == pytest.approx(part.area / job.pitch**2, abs=1.5)

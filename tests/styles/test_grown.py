import numpy as np
import pytest
import shapely
from plain_regions import region_from
from scipy import ndimage
from tabbed_jobs import frame_region

from jigsawstudio import Design, InputError, Material, Outline, generate
from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.geometry import bezier, kernel, lloyd, repulsion
from jigsawstudio.model.settings import change_settings
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.styles.common.sites import spread_sites
from jigsawstudio.styles.contract import Count, Job
from jigsawstudio.styles.grown.automaton import Automaton
from jigsawstudio.styles.grown.settings import advise_on_size
from jigsawstudio.styles.registry import style_named

SMALL = Design(style="starfish", size=(200, 150), pieces=30)


def job_in(region, count, style="starfish", seed=1, obstacles=None, **settings):
    settings = change_settings(style_named(style).defaults, settings)
    frame = frame_region(region, count)
    return Job(region, settings, Count(count), seed, Material(), frame, obstacles=obstacles or shapely.Polygon())


def grown(style, job):
    growth = style_named(style).grow(job)
    for _ in range(growth.usual_steps(job.settings)):
        growth.step(job.settings)
    return growth.cut(job.settings)


def cut_of(style="starfish", **settings):
    return generate(SMALL.but(style=style, settings=settings)).cut


@pytest.mark.parametrize("settings", [{}, {"pointy_growth": True, "thickness": 5, "body": 0, "growth_radius": 99}])
def test_no_colony_is_split_or_encloses_another(settings):
    job = ResolvedDesign(SMALL.but(settings=settings)).job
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
    job = ResolvedDesign(SMALL.but(settings={"growth_radius": 7})).job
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


@pytest.mark.parametrize("style", ["dendrite", "coral"])
def test_a_staircase_too_fine_for_the_material_is_rounded_before_repair(style):
    job = ResolvedDesign(SMALL.but(style=style, settings={"smoothing": 0})).job
    faults = find_faults(grown(style, job), job.material)
    assert sum(fault.kind == "thin neck" for fault in faults) < SMALL.pieces / 3


@pytest.mark.parametrize("style", ["starfish", "dendrite", "coral", "maze"])
def test_seams_have_no_kinks(style):
    cut = cut_of(style)
    for chain in cut.chains.take(cut.seams.inner):
        arriving, leaving = bezier.units(chain[:-1, 3] - chain[:-1, 2]), bezier.units(chain[1:, 1] - chain[1:, 0])
        assert (arriving * leaving).sum(axis=1).min(initial=1) > 0.9987  # under 3°


def test_cells_too_small_for_the_material_are_refused():
    with pytest.raises(InputError, match=r"at least 1\.6 mm in 3 mm plywood"):
        cut_of(cell_size=1)


def test_the_number_of_cores_changes_nothing(monkeypatch):
    design = Design(style="starfish", size=(400, 300), pieces=300)
    for module in (lloyd, repulsion):
        monkeypatch.setattr(module, "_THREAD_SHARE", 500)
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
    job = job_in(region, 100)
    cut = Automaton(job).cut(job.settings)
    assert not cut.misplaced_seams.any()
    assert cut.areas.sum() == pytest.approx(region.area.area)
    assert cut.piece_count >= 98


def test_sites_are_even_and_reach_every_part():
    job = ResolvedDesign(Design(size=600, pieces=90, outline=Outline(shape="text", text="JOY"))).job
    sites = shapely.points(spread_sites(job))
    for part in shapely.get_parts(job.region.area):
        assert shapely.contains(part, sites).sum() == pytest.approx(part.area / job.pitch**2, abs=1.5)


@pytest.mark.parametrize("style", ["starfish", "dendrite", "coral", "maze", "fractal"])
@pytest.mark.parametrize("seed", [1, 2])
def test_each_obstacle_lies_whole_in_one_piece_and_the_count_is_kept(style, seed):
    obstacles = [shapely.Point(60, 60).buffer(22), shapely.box(130, 100, 200, 115), shapely.Point(5, 150).buffer(12)]
    region = region_from(shapely.box(0, 0, 300, 200))
    job = job_in(region, 70, style, seed, shapely.MultiPolygon(obstacles))
    cut = style_named(style).fill(job) if style == "fractal" else grown(style, job)
    seams = shapely.multilinestrings(cut.chains.take(cut.seams.inner).flatten(0.01).linestrings())
    assert not shapely.intersects(seams, obstacles).any()
    assert cut.piece_count == pytest.approx(70, rel=0.06 if style == "fractal" else 0)


@pytest.mark.parametrize("width", [5, 8])
def test_arms_are_as_wide_as_asked(width):
    cut = grown("coral", job_in(region_from(shapely.box(0, 0, 300, 200)), 40, "coral", arm_width=width))
    assert 2 * cut.areas.sum() / cut.perimeters.sum() == pytest.approx(width, rel=0.15)


@pytest.mark.parametrize("length", [8, 20])
def test_arms_are_as_long_as_asked(length):
    job = job_in(region_from(shapely.box(0, 0, 300, 200)), 40, "coral", arm_length=length, position_noise=0)
    automaton = Automaton(job)
    start = automaton.colonies().labels
    for _ in range(100):
        automaton.step(job.settings)
    labels = automaton.colonies().labels
    lengths = [ndimage.distance_transform_edt(start != colony)[labels == colony].max() for colony in range(40)]
    assert np.median(lengths) * automaton.cell == pytest.approx(length, abs=2.5)


def test_arms_too_narrow_for_the_material_are_refused():
    with pytest.raises(InputError, match=r"arm_width must be at least [\d.]+ mm in 3 mm plywood"):
        cut_of(arm_width=2)


@pytest.mark.parametrize("style", ["dendrite", "coral"])
def test_pieces_too_small_to_branch_are_noted_with_the_largest_count_that_would_do(style):
    region = region_from(shapely.box(0, 0, 300, 200))
    (note,) = advise_on_size(job_in(region, 250, style))
    assert advise_on_size(job_in(region, note.measure, style)) == ()
    assert advise_on_size(job_in(region, note.measure + 1, style)) != ()
    assert advise_on_size(job_in(region, 250, "starfish")) == ()

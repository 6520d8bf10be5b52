import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from plain_regions import region_from
from tabbed_jobs import (
    ACRYLIC,
    PLYWOOD,
    STYLES,
    TABBED,
    circle,
    cut_of,
    faults_in,
    filled,
    islands,
    job_for,
    rectangle,
    tabbed,
)

from jigsawstudio.analysis.lookalikes import find_lookalike_seams
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Cancelled
from jigsawstudio.styles.contract import Grid, Sites
from jigsawstudio.styles.lattices.tabbing import add_tabs
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_tabs


@pytest.mark.parametrize("style", TABBED)
@pytest.mark.parametrize("count", [1, 2, 4, 7, 12, 13, 37, 150])
def test_a_rectangle_gets_its_count_in_sound_pieces(style, count):
    cut = filled(style, count=count)
    assert cut.piece_count == pytest.approx(count, rel=0.05)
    assert faults_in(cut) == []


@pytest.mark.parametrize("style", TABBED)
@pytest.mark.parametrize("material", [PLYWOOD, ACRYLIC], ids=["plywood", "acrylic"])
def test_parts_holes_and_whimsies_are_filled_soundly(style, material):
    region = islands()
    cut = filled(style, region, 110, material=material)
    assert cut.piece_count - 1 == pytest.approx(110, rel=0.1)
    assert faults_in(cut, material) == []
    assert shapely.union_all(cut.polygons()).area == pytest.approx(cut.areas.sum(), rel=1e-3)


@pytest.mark.parametrize("style", TABBED)
def test_pieces_are_sound_at_the_least_pitch(style):
    pitch = STYLES[style].least_pitch(STYLES[style].defaults, PLYWOOD)
    cut = filled(style, rectangle(6 * pitch, 4 * pitch), 24)
    assert cut.piece_count == pytest.approx(24, rel=0.1)
    assert faults_in(cut) == []


def test_tabs_still_lock_under_a_wide_kerf():
    material = Material(kerf=0.5)
    assert faults_in(filled(region=rectangle(80, 60), count=48, material=material), material) == []


@pytest.mark.parametrize("region", [rectangle(100, 75), circle(50)], ids=["rectangle", "circle"])
def test_the_largest_and_wildest_tabs_never_run_into_each_other(region):
    for seed in range(60):
        cut = filled("classic", region, 12, seed, settings={"tab_size": 0.3, "jitter": 1})
        faces = shapely.polygonize([shapely.union_all(cut.chains.flatten(0.02).linestrings())])
        assert len(faces.geoms) == cut.piece_count, seed


def test_a_seam_is_the_drawing_of_its_record():
    job = job_for("brick", circle(), 120, settings={"tab": "library"})
    cut = cut_of("brick", job)
    seams = cut.seams.take(cut.seams.inner)
    assert set(seams.records["tab_shape"]) >= {b"heart", b"dovetail", b"arrow", b"keyhole"}
    assert np.array_equal(draw_tabs(seams.records, TabContext.of_job(job)).curves, seams.chains.curves)


@pytest.mark.parametrize("style", TABBED)
def test_the_seed_decides_the_cut(style):
    first, again, other = (filled(style, circle(), 30, seed).chains.curves.tobytes() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("style", TABBED)
def test_no_two_seams_are_alike(style):
    assert len(find_lookalike_seams(filled(style, count=150), PLYWOOD.kerf)) == 0


def test_lookalikes_are_left_when_the_user_allows_them():
    assert len(find_lookalike_seams(filled("hex", count=150, settings={"unique": False}), PLYWOOD.kerf)) > 0


def test_classic_lines_run_smoothly_through_the_junctions():
    cut = filled(count=60)
    seams = cut.seams.take(cut.seams.inner)
    leaving = {}
    for chain in seams.chains:
        for end, handle in (chain[0, :2], chain[-1, :1:-1]):
            leaving.setdefault(tuple(end), []).append(complex(*(handle - end)))
    crossings = [np.sort(np.angle(handles)) for handles in leaving.values() if len(handles) == 4]
    assert len(crossings) == 45
    assert np.array([angles[2:] - angles[:2] for angles in crossings]) == pytest.approx(math.pi, abs=1e-6)


def share_with_two_blanks(regular):
    cut = filled(region=rectangle(600, 400), amount=Grid(30, 20, 600), settings={"regular": regular})
    inner = cut.seams.inner
    blanks = np.where(cut.seams.records["tab_side"] > 0, *cut.sides.T)[inner]
    return (np.bincount(blanks, minlength=600)[np.bincount(cut.sides[inner].ravel()) == 4] == 2).mean()


def test_the_share_of_pieces_with_two_tabs_and_two_blanks_follows_its_setting():
    assert share_with_two_blanks(1) > 0.98
    assert share_with_two_blanks(0.8) == pytest.approx(0.8 + 0.2 * 3 / 8, abs=0.05)
    assert share_with_two_blanks(0) == pytest.approx(3 / 8, abs=0.07)


@pytest.mark.parametrize("style", ["classic", "hex", "rings"])
def test_false_edges_are_straight_and_all_stays_locked(style):
    usual, cut = (filled(style, count=150, settings={"false_edges": share}) for share in (0, 0.25))
    false = cut.chains.take(tabbed(usual) & ~tabbed(cut))
    assert len(false) == pytest.approx(tabbed(usual).sum() / 4, abs=2)
    assert false.lengths == pytest.approx(np.linalg.norm(np.diff(false.ends, axis=1)[:, 0], axis=1))
    assert faults_in(cut) == []


def test_a_patch_gets_one_piece_around_each_site_and_the_styles_own_tab():
    patch = shapely.union_all(filled(amount=Grid(15, 10, 150)).polygons([16, 17, 18, 31, 32, 33])).exterior
    sites = np.array([(x, y) for x in (30, 50, 70) for y in (30, 50)], float)
    cut = filled("voronoi", region_from(shapely.Polygon(patch)), amount=Sites(sites), settings={"tab": "bulb"})
    assert sorted(cut.piece_at(*site) for site in sites) == list(range(6))
    assert set(cut.seams.records["tab_shape"][tabbed(cut)]) == {b"bulb"}


def test_reroll_changes_only_the_given_seams():
    job = job_for(count=60)
    cut = cut_of("classic", job)
    seams = np.flatnonzero(cut.seams.inner)[10:30]
    new = add_tabs(cut, seams, replace(job, seed=2))
    differs = [not np.array_equal(old, now) for old, now in zip(cut.chains, new.chains, strict=True)]
    assert np.array_equal(np.flatnonzero(differs), seams)
    assert np.array_equal(new.chains.ends, cut.chains.ends)
    assert faults_in(new) == []


def test_reroll_follows_a_dragged_junction():
    job = job_for(count=60)
    cut = cut_of("classic", job)
    junction = np.bincount(cut.ends.ravel()).argmax()
    ends = cut.chains.ends + (cut.ends == junction)[..., None] * (4, -3)
    dragged = cut.with_seams(replace(cut.seams, chains=cut.chains.with_ends(ends)))
    new = add_tabs(dragged, np.flatnonzero((cut.ends == junction).any(axis=1)), job)
    assert np.array_equal(new.chains.ends, ends)
    assert faults_in(new) == []


def test_reroll_keeps_false_edges_unless_one_is_rolled_by_itself():
    job = job_for(count=60, settings={"false_edges": 0.2})
    cut = cut_of("classic", job)
    assert np.array_equal(tabbed(add_tabs(cut, np.flatnonzero(cut.seams.inner), job)), tabbed(cut))
    false = np.flatnonzero(cut.seams.inner & ~tabbed(cut))[:1]
    assert tabbed(add_tabs(cut, false, job))[false].all()


def test_filling_can_be_cancelled():
    def cancel(stage, done):
        raise Cancelled

    with pytest.raises(Cancelled):
        filled(progress=cancel)

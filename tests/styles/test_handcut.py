import numpy as np
import pytest
import shapely
from plain_regions import region_from
from tabbed_jobs import ACRYLIC, PLYWOOD, circle, frame_region, islands, rectangle

from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.analysis.lookalikes import find_lookalike_seams
from jigsawstudio.editing import tabs as edits
from jigsawstudio.geometry import bezier
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.model.settings import change_settings
from jigsawstudio.styles.contract import Count, Job
from jigsawstudio.styles.registry import STYLES
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_tabs

both_styles = pytest.mark.parametrize("style", ["victorian", "swirl"])


def job_for(style="victorian", region=None, count=60, seed=1, material=PLYWOOD, settings=None, **others):
    region, settings = region or rectangle(), change_settings(STYLES[style].defaults, settings or {})
    return Job(region, settings, Count(count), seed, material, frame_region(region, count), **others)


def plain(style="victorian", *arguments, **options):
    return STYLES[style].fill(job_for(style, *arguments, **options))


def made(style="victorian", *arguments, **options):
    job = job_for(style, *arguments, **options)
    cut = STYLES[style].fill(job)
    return STYLES[style].add_tabs(cut, np.flatnonzero(cut.seams.inner), job)


def faults_in(cut, material=PLYWOOD):
    return [str(fault) for fault in find_faults(cut, material)]


def star(x, y, radius, turn=0.0):
    """A five-pointed whimsy's wall, and its tips."""
    corners = x + 1j * y + radius * np.tile([1, 0.5], 5) * np.exp(-1j * (turn + np.arange(10) * np.pi / 5))
    points = bezier.as_pairs(corners)
    return bezier.polyline([*points, points[0]]), points[::2]


def with_whimsies(width, height, walls):
    outline = bezier.polyline([(0, 0), (width, 0), (width, height), (0, height), (0, 0)])
    return Region(Seams.of([outline, *walls], kind=[SeamKind.OUTLINE] + [SeamKind.WHIMSY] * len(walls)))


@both_styles
@pytest.mark.parametrize(
    ("region", "count"), [(rectangle, 2), (rectangle, 13), (rectangle, 167), (circle, 80), (islands, 71)]
)
def test_the_count_is_exact_and_nothing_needs_repair(style, region, count):
    cut = made(style, region(), count)
    assert cut.is_plain.sum() == count
    assert faults_in(cut) == []
    assert not len(find_lookalike_seams(cut, PLYWOOD.kerf))


@both_styles
@pytest.mark.parametrize("material", [PLYWOOD, ACRYLIC], ids=["plywood", "acrylic"])
def test_the_smallest_pieces_are_sound(style, material):
    pitch = STYLES[style].least_pitch(STYLES[style].defaults, material)
    assert faults_in(made(style, rectangle(9 * pitch, 6 * pitch), 54, material=material), material) == []


@pytest.mark.parametrize("tab", ["classic", "spline", "bump", "angular", "heart", "spiral"])
def test_any_tab_goes_on_the_lattice(tab):
    cut = made(settings={"tab": tab})
    assert np.mean(cut.seams.tab_shapes[cut.seams.has_tab] == tab.encode()) > 0.85
    assert faults_in(cut) == []


def test_lines_run_on_smoothly_through_t_junctions():
    cut = plain(count=150)
    curves = bezier.as_complex(cut.chains.take(cut.seams.inner).curves)
    leaving = np.angle(curves[:, 1:3] - curves[:, ::3]).ravel()
    junctions = cut.ends[cut.seams.inner].ravel()
    assert np.bincount(junctions).max() == 3
    for junction in np.flatnonzero(np.bincount(junctions) == 3):
        headings = leaving[junctions == junction]
        assert np.cos(headings - np.roll(headings, 1)).min() < -0.99


def test_flow_bends_the_lines():
    calm, flowing = (plain(settings={"flow": flow}) for flow in (0, 1))
    calm, flowing = (
        cut.chains.lengths / bezier.norms(np.diff(cut.chains.ends, axis=1)[:, 0]) - 1 for cut in (calm, flowing)
    )
    assert np.median(flowing) > 3 * np.median(calm)


def test_size_variety_spreads_the_areas():
    even, varied = (plain(count=150, settings={"size_variety": variety}).areas for variety in (0, 1))
    assert varied.std() > 1.4 * even.std()


def test_mix_sets_the_share_of_the_first_shape():
    cuts = (made(settings={"mix": mix}) for mix in (0, 1))
    pure, mixed = (np.mean(cut.seams.tab_shapes[cut.seams.has_tab] == b"earlet") for cut in cuts)
    assert pure > 0.75
    assert mixed < 0.3


def test_pieces_follow_a_size_field():
    cut = made(count=90, size_field=lambda points: 1 + points[:, 0] / 300)
    x = cut.centroids[:, 0]
    assert cut.piece_count == 90
    assert cut.areas[x > 200].mean() / cut.areas[x < 100].mean() == pytest.approx((1.83 / 1.17) ** 2, rel=0.2)


@both_styles
def test_an_obstacle_lies_in_one_piece_that_locks(style):
    obstacles = shapely.MultiPoint([(80, 90), (220, 120), (290, 20)]).buffer(26)
    cut = made(style, count=90, obstacles=obstacles)
    assert cut.piece_count == 90
    assert not shapely.intersects(cut.chains.take(cut.seams.inner).flatten(0.01).linestrings(), obstacles).any()
    assert faults_in(cut) == []


def test_lines_leave_a_whimsy_at_its_tips():
    walls, tips = zip(*(star(x, 100, 30, x) for x in (70, 150, 230)), strict=True)
    cut = plain(region=with_whimsies(300, 200, walls), count=100)
    used = shapely.dwithin(
        shapely.points(np.concatenate(tips)), shapely.multipoints(cut.chains.ends[cut.seams.inner].reshape(-1, 2)), 0.01
    )
    assert used.mean() > 0.6


@both_styles
def test_channels_between_close_whimsies_make_sound_pieces(style):
    walls = [star(27 + 43 * column, 27 + 43 * row, 19, row + 2 * column)[0] for row in range(4) for column in range(6)]
    cut = made(style, with_whimsies(269, 183, walls), 70)
    assert (cut.is_plain.sum(), cut.is_whimsy.sum()) == (70, 24)
    assert faults_in(cut) == []


def test_a_seam_that_ends_beside_the_tip_of_a_slit_takes_a_connector():
    region = region_from(shapely.box(0, 0, 60, 60) - shapely.Polygon([(-1, 29), (33, 30), (-1, 31)]))
    cut = region.divided_by(Seams.of([bezier.lines((30, 29.9), (30, 0))]))
    cut = STYLES["victorian"].add_tabs(cut, np.flatnonzero(cut.seams.inner), job_for(region=region, count=2))
    assert cut.seams.has_tab.sum() == 1


def test_a_long_drawn_line_is_divided_and_takes_connectors_along_its_course():
    region = region_from(shapely.box(0, 0, 200, 50))
    x = np.linspace(0, 200, 81)
    line = np.column_stack([x, 25 + 2 * np.sin(x / 15)])
    cut = region.divided_by(Seams.of([bezier.polyline(line)]))
    cut = STYLES["victorian"].add_tabs(cut, np.flatnonzero(cut.seams.inner), job_for(region=region, count=2))
    assert cut.piece_count == 2
    assert cut.seams.has_tab.sum() >= 3
    assert shapely.dwithin(shapely.points(cut.chains.ends[cut.seams.inner]), shapely.linestrings(line), 0.05).all()
    assert find_faults(cut, PLYWOOD) == ()


def test_new_connectors_on_some_seams_leave_the_others():
    cut = made()
    chosen = np.flatnonzero(cut.seams.has_tab)[::5]
    again = STYLES["victorian"].add_tabs(cut, chosen, job_for(seed=2))
    changed = [seam for seam in range(len(cut.seams)) if not np.array_equal(cut.chains[seam], again.chains[seam])]
    assert set(changed) <= set(chosen)
    assert len(changed) > 0.8 * len(chosen)
    assert faults_in(again) == []


def test_false_edges_are_straight_and_all_still_locks():
    cut = made(settings={"false_edges": 0.3})
    chords = bezier.norms(np.diff(cut.chains.ends, axis=1)[:, 0])
    assert (cut.seams.inner & (cut.chains.lengths < chords + 1e-6) & (chords > 20)).sum() > 12
    assert faults_in(cut) == []


@both_styles
def test_every_connector_is_as_its_record_draws_it_and_can_be_edited(style):
    job, cut = job_for(style, count=24), made(style, count=24)
    context, seams = TabContext(job.settings, PLYWOOD), np.flatnonzero(cut.seams.has_tab)
    assert draw_tabs(cut.seams.records[seams], context).curves == pytest.approx(cut.chains.take(seams).curves)
    changes = {
        "flip": lambda seam: edits.flip_tab(cut, seam, context),
        "slide": lambda seam: edits.slide_tab(cut, seam, 1.0, context),
        "resize": lambda seam: edits.resize_tab(cut, seam, 1.1, context),
        "swap": lambda seam: edits.swap_tab(cut, seam, "keyhole", context),
        "roll": lambda seam: edits.reroll_tab(cut, seam, context),
    }
    for name, change in changes.items():
        done = 0
        for seam in seams[:20]:
            try:
                done += not np.array_equal(change(seam).chains[seam], cut.chains[seam])
            except InputError as refusal:
                assert "cross" in str(refusal)
        assert done >= 14, name

import typing

import numpy as np
import pytest
import shapely
from scipy.interpolate import BSpline
from tabbed_jobs import ACRYLIC, PLYWOOD, faults_in, filled, job_for, tabbed

from jigsawstudio.geometry import bezier
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import Seams
from jigsawstudio.model.tab_shape import TabShape
from jigsawstudio.styles.tabs import library, shapes
from jigsawstudio.styles.tabs.connectors import KNOTS
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_tabs
from jigsawstudio.styles.tabs.library import ticked_names
from jigsawstudio.styles.tabs.settings import Tab

NAMES = [*shapes.KINDS, *(shape.name for shape in library.built_in_shapes())]
WEDGE = bezier.polyline([(0, 0), (42, 0), (35, 20), (65, 20), (58, 0), (100, 0)])


def tabs(name, size=100, length=None, count=1, side=1, **options):
    lines = bezier.lines(np.zeros((count, 2)), np.tile((length or size, 0), (count, 1)))
    fields = {"tab_shape": name, "tab_side": side, "tab_position": 0.5, "tab_size": size, "tab_seed": np.arange(count)}
    job = job_for(**options)
    context = TabContext(job.settings, job.material, job.tab_shapes)
    return draw_tabs(Seams.of(lines[:, None], base=lines, **fields).records, context)


def exact(name, **options):
    return tabs(name, settings={"jitter": 0}, **options)[0]


def test_the_tab_setting_offers_every_kind_and_built_in_shape():
    assert set(typing.get_args(Tab)) == {*NAMES, library.LIBRARY}


@pytest.mark.parametrize("name", [name for name in NAMES if name not in KNOTS])
@pytest.mark.parametrize(("size", "length"), [(12, 12), (20, 14), (20, 32)])
@pytest.mark.parametrize("material", [PLYWOOD, ACRYLIC], ids=["plywood", "acrylic"])
def test_a_tab_reaches_its_junctions_and_suits_the_material(name, size, length, material):
    drawn = tabs(name, size, length, 40, material=material)
    assert (drawn.ends == [(0, 0), (length, 0)]).all()
    assert shapely.is_simple(drawn.flatten(0.01).linestrings()).all()
    necks, undercuts = np.transpose([shapes.measure(chain) for chain in drawn])
    assert necks.min() > 0.9 * material.min_neck  # measured along the edge, which is too little for a leaning tab
    assert undercuts.min() > material.kerf


@pytest.mark.parametrize("name", KNOTS)
@pytest.mark.parametrize("material", [PLYWOOD, ACRYLIC], ids=["plywood", "acrylic"])
def test_a_connector_is_enlarged_until_both_its_pieces_are_sound(name, material):
    drawn = tabs(name, 12, 60, 20, material=material, settings={"jitter": 1})
    assert (drawn.ends == [(0, 0), (60, 0)]).all()
    for line in drawn.flatten(0.005):
        for edge in (-50, 50):
            core = shapely.Polygon([*line, (60, edge), (0, edge)]).buffer(-material.min_neck / 2)
            assert core.geom_type == "Polygon"


def test_the_head_is_sized_by_the_piece_and_not_by_the_edge():
    short, long = (exact("classic", length=length)[2:-2] - (length / 2, 0) for length in (70, 150))
    assert short == pytest.approx(long)


def test_the_side_mirrors_the_tab():
    assert exact("heart", side=-1) == pytest.approx(exact("heart") * (1, -1))
    assert exact("heart")[..., 1].max() > 20


def test_a_record_without_a_shape_is_its_base():
    assert np.array_equal(exact(""), bezier.lines((0, 0), (100, 0)))


def test_the_spline_is_the_uniform_b_spline_of_its_points():
    points = np.array([(0.55, -0.1), (0.25, 0.3), (0.75, 0.35), (0.42, 0.02)])
    spline = BSpline(np.arange(14) - 3, np.vstack([np.zeros((3, 2)), points, np.tile((1, 0), (3, 1))]), 3)
    chain, places = shapes.curves_through("spline", points), np.linspace(0, 7, 50)
    assert len(chain) == 7
    assert bezier.point_at(chain, places) == pytest.approx(spline(places))


def test_shrinking_the_splines_regions_makes_its_tabs_alike():
    middles = shapes.controls_of("spline").reshape(4, 2, 2).mean(axis=1)
    narrow = shapes.move_controls((), "spline", np.repeat(middles, 2, axis=0))
    free, same = (tabs("spline", count=9, settings={"jitter": 0}, tab_shapes=given) for given in ((), narrow))
    assert np.ptp(free.boxes[:, 3]) > 5
    assert all(chain == pytest.approx(100 * shapes.curves_through("spline", middles)) for chain in same)


@pytest.mark.parametrize("t", [0.2, 0.28])
def test_the_bulb_passes_through_its_points(t):
    half = [(0.38, 0), (0.42, 0.3 * t), (0.35, 1.05 * t)]
    points = [*half, (0.5, 1.15 * t), *((1 - x, y) for x, y in half[::-1])]
    assert tabs("bulb", settings={"jitter": 0, "tab_size": t})[0][1:, 0] == pytest.approx(100 * np.array(points))


def test_the_bump_is_two_cubics():
    assert exact("bump")[0] == pytest.approx(np.array([(0, 0), (90, -5), (10, 28), (50, 28)]))
    assert len(tabs("bump", 12, 9, material=ACRYLIC)[0]) == 2


def test_moved_control_points_change_the_tab_until_they_are_reset():
    points = shapes.controls_of("classic")
    points[3, 1] = 0.35
    moved = shapes.move_controls((), "classic", points)
    assert exact("classic", tab_shapes=moved)[..., 1].max() == pytest.approx(35)
    assert shapes.move_controls(moved, "classic", None) == ()


def test_measure_gives_neck_and_undercut_on_any_edge():
    assert shapes.measure(WEDGE) == pytest.approx((16, 7))
    assert shapes.measure(WEDGE[..., ::-1] + 40) == pytest.approx((16, 7))


@pytest.mark.parametrize("name", KNOTS)
def test_every_connector_measures_a_neck_and_an_undercut(name):
    neck, undercut = shapes.measure(exact(name))
    assert 8 < neck < 20
    assert undercut > 3


def test_a_saved_shape_is_carried_by_the_design_that_ticks_it():
    shape = library.shape_from("Keil ü/2", WEDGE[..., ::-1] * 3)
    assert library.chain_of(shape) == pytest.approx(WEDGE / 100, abs=1e-5)
    library.save_shape(shape)
    assert library.user_shapes() == (shape,)
    design = library.use_library_shapes(Design(), [shape.name, "heart", "bump"])
    library.delete_shape(shape.name)
    assert library.user_shapes() == ()

    cut = filled(settings=design.settings, tab_shapes=design.tab_shapes)
    assert {name.decode() for name in cut.seams.records["tab_shape"][tabbed(cut)]} == {shape.name, "heart", "bump"}
    assert faults_in(cut) == []


@pytest.mark.parametrize(
    ("name", "chain", "message"),
    [
        ("peak", bezier.polyline([(0, 0), (5, 2), (10, 0)]), "would not lock"),
        ("ring", bezier.arc((0, 0), 1, 0, 2 * np.pi), "open line"),
        ("a, b", WEDGE, "without commas"),
        ("heart", WEDGE, "built-in"),
    ],
)
def test_an_unusable_shape_is_refused(name, chain, message):
    with pytest.raises(InputError, match=message):
        library.save_shape(library.shape_from(name, chain))


@pytest.mark.parametrize(
    ("ticked", "carried", "message"),
    [
        ("hart", (), "did you mean heart"),
        (" , ", (), "no tab shape is ticked"),
        ("odd", (TabShape(name="odd", points=((0, 0), (1, 0))),), "damaged"),
        ("bump", (TabShape(name="bump", points=((0, 0),)),), "control points"),
    ],
)
def test_a_bad_ticked_set_gets_a_clear_message(ticked, carried, message):
    with pytest.raises(InputError, match=message):
        filled(settings={"tab": "library", "library": ticked}, tab_shapes=carried)


def test_the_kinds_of_tab_are_named_as_loosely_as_the_drawn_shapes():
    assert ticked_names("Bump, HEART") == ["bump", "heart"]

import io
from dataclasses import replace

import numpy as np
import pytest
import shapely
from msgspec.structs import replace as change
from PIL import Image

import jigsawstudio as studio
from jigsawstudio import Asset, Design, InputError, Outline, Picture, Whimsy
from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.editing.changes import CutChange
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.fault import FaultKind
from jigsawstudio.model.region import Region
from jigsawstudio.pictures.rendering.artwork import face_image
from jigsawstudio.pipeline.checking import checked
from jigsawstudio.pipeline.edges.corners import draw_corner_lines
from jigsawstudio.pipeline.edges.sharing import measure_edge_lengths
from jigsawstudio.pipeline.edges.torus import forget_join_tabs, glue, roll
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.writers.pdf.printing import Print

WIDTH, HEIGHT = 160, 120
FAMILIES = ("classic", "hex", "voronoi", "victorian", "starfish", "maze", "fractal")


def design_of(edge, style="classic", **fields):
    return Design(**{"style": style, "size": (WIDTH, HEIGHT), "pieces": 48, "outline": Outline(edge=edge)} | fields)


def assert_tiles_the_plane(cut, width=WIDTH, height=HEIGHT):
    """Four copies of the pieces leave no gap or overlap over 0.01 mm where they meet."""
    pieces = cut.polygons(tolerance=0.001)
    moves = [(across * width, down * height) for across in (0, 1) for down in (0, 1)]
    copies = np.concatenate([shapely.transform(pieces, np.array(move).__add__) for move in moves])
    middle = shapely.box(width / 2, height / 2, 1.5 * width, 1.5 * height)
    assert middle.difference(shapely.union_all(copies)).buffer(-0.005).is_empty
    inset = shapely.buffer(copies, -0.005, quad_segs=2)
    one, other = shapely.STRtree(inset).query(inset, "intersects")
    assert (one == other).all()


def pin_nearest_seam(puzzle, x, y):
    cut = puzzle.cut
    inner = np.flatnonzero(cut.seams.inner)
    seam = inner[cut.chains.take(inner).nearest(np.array([(x, y)], float))[0][0]]
    return checked(puzzle.design, cut.with_seams(cut.seams.set_fields(seam, pinned=True))), cut.chains[seam]


@pytest.fixture(scope="module")
def wrapped():
    return studio.generate(design_of("wrap"))


@pytest.mark.parametrize("style", FAMILIES)
def test_a_puzzle_that_wraps_fits_itself_and_is_sound_with_its_pieces_moved_round(style, tmp_path):
    puzzle = studio.generate(design_of("wrap", style, whimsies=(Whimsy(name="fish"),)))
    assert puzzle.cut.piece_count == pytest.approx(48, abs=4)
    assert_tiles_the_plane(puzzle.cut)
    for shares in (0.5, 0), (0, 0.5):
        rolled = forget_join_tabs(roll(puzzle.cut, shares))
        assert np.abs(rolled.centroids - puzzle.cut.centroids).max() >= HEIGHT - 0.01
        assert not find_faults(rolled, puzzle.design.material, puzzle.resolved.rules)
    studio.export(puzzle, tmp_path / "cut.svg")
    again = studio.check(tmp_path / "cut.svg")
    assert len(again.cut.pieces) == len(puzzle.cut.pieces)
    assert style == "fractal" or not again.faults


def test_every_seam_of_a_classic_join_locks(wrapped):
    torus = glue(wrapped.cut)
    joins = torus.seams.chains.take(torus.is_join)
    assert len(joins) == 8 + 6
    assert (joins.lengths > 1.3 * bezier.norms(np.diff(joins.ends, axis=1)[:, 0])).all()


def test_joins_that_do_not_lock_are_a_fault_and_both_copies_are_mended():
    plain = studio.generate(design_of("plain", size=(80, 60), pieces=12))
    bare = checked(design_of("wrap", size=(80, 60), pieces=12), replace(plain.cut, repeat=(0, 0, 80, 60)))
    assert {fault.kind for fault in bare.faults} == {FaultKind.UNLOCKED}
    mended = studio.check(bare, repair=True)
    assert not mended.faults
    assert_tiles_the_plane(mended.cut, 80, 60)


def test_a_join_whose_copies_differ_is_a_fault(wrapped):
    cut = wrapped.cut
    seam = int(np.flatnonzero(cut.seams.on_boundary)[0])
    broken = checked(wrapped.design, cut.redraw({seam: bezier.lines(*cut.chains.ends[seam])}))
    assert "the opposite side differs" in [fault.detail for fault in broken.faults]


@pytest.mark.parametrize(
    ("outline", "pieces", "cause"),
    [
        ({"frame": 10}, 48, "frame"),
        ({"shape": "heart"}, 48, "only a rectangle"),
        ({"corner_radius": 5}, 48, "corner radius"),
        ({}, 4, "three pieces each way"),
    ],
)
def test_what_cannot_wrap_is_refused_with_the_cause(outline, pieces, cause):
    with pytest.raises(InputError, match=cause):
        studio.generate(design_of("wrap", pieces=pieces, outline=Outline(edge="wrap", **outline)))


@pytest.mark.parametrize("edge", ["wavy", "scalloped", "disguised", "wrap"])
@pytest.mark.parametrize(("style", "place"), [("classic", (80, 60)), ("classic", (4, 4)), ("starfish", (8, 60))])
def test_an_edge_survives_pins_a_new_seed_a_resize_and_a_file(edge, style, place, tmp_path):
    puzzle, pin = pin_nearest_seam(studio.generate(design_of(edge, style)), *place)
    studio.save(puzzle, tmp_path / "design.jigsaw")
    puzzle = studio.load(tmp_path / "design.jigsaw")
    rolled = studio.update(puzzle, puzzle.design.but(seed=2))
    larger = studio.update(rolled, rolled.design.but(size=(1.25 * WIDTH, 1.25 * HEIGHT)))
    assert not np.array_equal(rolled.cut.chains.curves, puzzle.cut.chains.curves)
    for result, scale in (rolled, 1), (larger, 1.25):
        cut = result.cut
        assert not result.faults
        assert cut.chains.take(cut.seams.pinned).nearest(scale * pin[:, 0])[2].max() < 0.01
        assert cut.areas.sum() == pytest.approx(scale**2 * puzzle.cut.areas.sum(), rel=1e-4)
        if edge == "wrap":
            assert_tiles_the_plane(cut, scale * WIDTH, scale * HEIGHT)
        if edge == "disguised":
            assert count_whole_corners(cut) == 0


def test_undo_gives_back_the_repeat(wrapped):
    plain = studio.generate(design_of("plain")).cut
    step = CutChange.between(wrapped.cut, plain)
    assert (step.apply(wrapped.cut).repeat, step.revert(plain).repeat) == (None, (0, 0, WIDTH, HEIGHT))


@pytest.mark.parametrize("style", ["classic", "starfish"])
@pytest.mark.parametrize("centre", [(70, 50), (21, 60)])
def test_a_whimsy_can_be_moved_anywhere_in_a_puzzle_that_wraps(style, centre):
    puzzle = studio.generate(design_of("wrap", style, whimsies=(Whimsy(name="fish", centre=(110, 70), size=32),)))
    moved = studio.update(puzzle, puzzle.design.but(whimsies=(change(puzzle.design.whimsies[0], centre=centre),)))
    assert not moved.faults
    assert moved.cut.centroids[moved.cut.is_whimsy][0] == pytest.approx(centre, abs=5)
    assert_tiles_the_plane(moved.cut)


def ramp_picture(**settings):
    """Red grows to the right and green downward, so opposite sides differ as much as they can."""
    green, red = np.meshgrid(np.linspace(0, 255, 300), np.linspace(0, 255, 400), indexing="ij")
    file = io.BytesIO()
    Image.fromarray(np.dstack([red, green, 0 * red]).astype(np.uint8)).save(file, "PNG")
    return Picture(Asset("ramp.png", file.getvalue()), **settings)


@pytest.mark.parametrize("blend", [False, True])
def test_the_print_runs_on_across_the_joins(wrapped, blend):
    puzzle = studio.update(wrapped, wrapped.design.but(picture=ramp_picture(blend=blend)))
    assert puzzle.cut is wrapped.cut
    face = np.asarray(face_image(puzzle, Raster((-10, -10, WIDTH + 10, HEIGHT + 10), (360, 280)))).astype(int)
    assert np.abs(face[:, :40] - face[:, -40:]).max() <= 2
    assert np.abs(face[:40] - face[-40:]).max() <= 2
    steepest = max(np.abs(np.diff(face, axis=axis)).max() for axis in (0, 1))
    assert steepest < 16 if blend else steepest > 240

    printed = Print(puzzle, puzzle.design.picture)
    assert shapely.box(*printed.raster.box).contains(shapely.box(*puzzle.cut.bounds))
    past, within = (printed.image.getpixel(tuple(printed.raster.to_cells(np.array([x, 50.0])))) for x in (WIDTH + 4, 4))
    assert past == pytest.approx(within, abs=4)


def count_whole_corners(cut):
    left, top, right, bottom = cut.bounds
    ends = shapely.multipoints(cut.chains.ends[cut.seams.inner].reshape(-1, 2))
    corners = shapely.points([(left, top), (right, top), (right, bottom), (left, bottom)])
    return int((shapely.distance(ends, corners) > 0.05).sum())


@pytest.mark.parametrize("style", FAMILIES)
def test_a_disguised_edge_has_split_corners_and_short_sides(style):
    plain, disguised = (
        studio.generate(design_of(edge, style, size=(220, 160), pieces=80)).cut for edge in ("plain", "disguised")
    )
    assert count_whole_corners(plain) >= 3
    assert count_whole_corners(disguised) == 0
    before, after = (lengths[lengths > 0].mean() for lengths in map(measure_edge_lengths, (plain, disguised)))
    assert after < 0.72 * before
    assert disguised.piece_count == pytest.approx(80, abs=4)


@pytest.mark.parametrize(("shape", "count"), [("rectangle", 4), ("hexagon", 6), ("circle", 0)])
def test_each_corner_gets_one_line(shape, count):
    region = ResolvedDesign(Design(outline=Outline(shape=shape))).region
    assert len(draw_corner_lines(region, 20, is_tabbed=True)) == count


def test_a_point_too_sharp_to_halve_gets_no_line():
    wedge = Region.of_polygons(np.array([shapely.Polygon([(0, 0), (200, 0), (0, 150)])]))
    assert [line.chain[0, 0].tolist() for line in draw_corner_lines(wedge, 20, is_tabbed=True)] == [[0, 0]]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_disguised_grid_has_tabs_into_its_corners_and_no_daggers_behind_them(seed):
    cut = studio.generate(design_of("disguised", size=(300, 200), pieces=60, seed=seed)).cut
    at_corner = np.isin(bezier.as_complex(cut.chains.ends).round(1), [0, 300, 200j, 300 + 200j]).any(axis=1)
    assert cut.seams.has_tab[at_corner & cut.seams.inner].sum() >= 3
    assert np.bincount(cut.origins).max() <= 4

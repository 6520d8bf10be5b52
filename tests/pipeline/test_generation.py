"""The rules that every style is held to."""

import numpy as np
import pytest
import shapely

from jigsawstudio import Design, FaultsRemain, Material, Outline, Whimsy, export
from jigsawstudio.analysis.lookalikes import find_lookalike_seams
from jigsawstudio.model.cut import PieceKind
from jigsawstudio.model.progress import silent
from jigsawstudio.pipeline.checking import check_and_repair
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.pipeline.patches import move_whimsies, redo_pieces
from jigsawstudio.pipeline.watching import GrowthRun
from jigsawstudio.styles.registry import STYLES

every_style = pytest.mark.parametrize("style", STYLES)


def lines_of(cut, which=slice(None)):
    return {chain.tobytes() for chain in cut.chains.take(np.arange(len(cut.seams))[which])}


def assert_partition(cut, area):
    polygons = cut.polygons(tolerance=0.005)
    assert shapely.is_valid(polygons).all()
    assert shapely.union_all(polygons).area == pytest.approx(area, rel=2e-4)
    assert cut.areas.sum() == pytest.approx(area, rel=2e-4)


@every_style
def test_a_rectangle_has_its_size_its_count_and_no_fault(style):
    puzzle = generate(Design(style=style, size=(300, 200), pieces=150, seed=5))
    assert puzzle.faults == ()
    assert puzzle.cut.bounds == pytest.approx((0, 0, 300, 200), abs=1e-6)
    assert puzzle.cut.piece_count == pytest.approx(150, rel=0.05)
    assert_partition(puzzle.cut, 60_000)
    assert not STYLES[style].locks or not len(find_lookalike_seams(puzzle.cut, 0.2))


@every_style
def test_a_heart_with_whimsies_is_sound(style):
    whimsies = (Whimsy(name="cat"), Whimsy(name="fish"))
    puzzle = generate(Design(style=style, size=320, pieces=80, outline=Outline(shape="heart"), whimsies=whimsies))
    assert puzzle.faults == ()
    assert (puzzle.cut.pieces["kind"] == PieceKind.WHIMSY).sum() == 2
    assert puzzle.cut.piece_count == pytest.approx(80, rel=0.1)


@every_style
@pytest.mark.parametrize("pieces", [1, 2, 4])
def test_the_smallest_counts_work(style, pieces):
    puzzle = generate(Design(style=style, size=(120, 90), pieces=pieces))
    assert puzzle.cut.piece_count == pytest.approx(pieces, abs=pieces // 4)


@every_style
def test_the_seed_decides_the_bytes(style, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        export(generate(Design(style=style, size=(150, 100), pieces=24, seed=seed)), tmp_path / f"{name}.svg")
    a, b, c = ((tmp_path / f"{name}.svg").read_bytes() for name in "abc")
    assert a == b != c


@every_style
def test_too_many_pieces_are_refused_with_a_count_that_works(style):
    design = Design(style=style, size=(150, 100), pieces=2000, material=Material(title="3 mm acrylic", min_neck=3))
    with pytest.raises(FaultsRemain, match="fit this size in 3 mm acrylic") as refusal:
        generate(design)
    most = refusal.value.most
    assert generate(design.but(pieces=most)).cut.piece_count == pytest.approx(most, rel=0.15)


@pytest.mark.parametrize("style", ["classic", "voronoi", "starfish"])
def test_a_strip_too_narrow_for_tabs_is_refused_rather_than_left_in_one_piece(style):
    with pytest.raises(FaultsRemain, match="too narrow"):
        generate(Design(style=style, size=(5, 2000), pieces=20))


@pytest.mark.parametrize("style", ["starfish", "maze"])
def test_watched_growth_can_be_made_again_from_its_design(style):
    run = GrowthRun(Design(style=style, size=(150, 100), pieces=20))
    change = {"thickness": 6.5} if style == "starfish" else {"flow": 1}
    for step in range(16):
        run.step({} if step < 8 else change)
        if step == 4:
            run.draft()
    watched = check_and_repair(run.design, run.draft(), silent)
    assert [phase.steps for phase in watched.design.growth] == [8, 8]
    assert lines_of(generate(watched.design).cut) == lines_of(watched.cut)


@pytest.mark.parametrize("style", ["classic", "hex", "starfish", "maze", "fractal"])
def test_redoing_an_area_leaves_the_rest(style):
    puzzle = generate(Design(style=style, size=(300, 200), pieces=60))
    before = puzzle.cut.polygons()
    chosen = shapely.intersects(before, shapely.box(110, 70, 190, 130))
    redone = redo_pieces(puzzle, np.flatnonzero(chosen), seed=9)
    assert redone.faults == ()
    assert lines_of(redone.cut) != lines_of(puzzle.cut)
    assert_partition(redone.cut, 60_000)
    assert redone.cut.length == pytest.approx(puzzle.cut.length, rel=0.04), "the patch is as rich as what it replaces"
    far = ~shapely.dwithin(before, shapely.union_all(before[chosen]), 10)
    assert lines_of(puzzle.cut, puzzle.cut.seams_of(np.flatnonzero(far))) <= lines_of(redone.cut)


@pytest.mark.parametrize("style", ["classic", "starfish", "maze", "fractal"])
def test_a_new_variation_keeps_pinned_pieces(style):
    puzzle = generate(Design(style=style, size=(300, 200), pieces=60))
    cut, piece = puzzle.cut, puzzle.cut.piece_at(151, 103)
    pinned = cut.with_seams(cut.seams.set_fields(cut.seams_of([piece]), pinned=True))
    again = generate(puzzle.design.but(seed=2), keep=pinned).cut
    now = again.piece_at(151, 103)
    assert again.areas[now] == pytest.approx(cut.areas[piece], rel=1e-9)
    assert again.perimeters[now] == pytest.approx(cut.perimeters[piece], rel=1e-4)
    assert again.centroids[now] == pytest.approx(cut.centroids[piece], abs=1e-6)
    assert len(lines_of(again, again.seams.inner) & lines_of(cut)) < 0.4 * cut.seams.inner.sum()


@pytest.mark.parametrize("style", ["classic", "voronoi", "starfish", "maze", "fractal"])
def test_moving_a_whimsy_redoes_only_the_pieces_around_it(style):
    design = Design(style=style, size=(400, 200), pieces=130, whimsies=(Whimsy(name="cat", centre=(60, 60)),))
    puzzle = generate(design)
    moved = move_whimsies(puzzle, design.but(whimsies=(Whimsy(name="cat", centre=(100, 130), angle=30),)))
    assert moved.faults == ()
    assert_partition(moved.cut, 80_000)
    assert moved.cut.piece_count == pytest.approx(puzzle.cut.piece_count, abs=4)
    (cat,) = moved.cut.polygons(np.flatnonzero(moved.cut.pieces["kind"] == PieceKind.WHIMSY))
    assert cat.distance(shapely.Point(100, 130)) < 5
    assert lines_of(puzzle.cut, puzzle.cut.chains.boxes[:, 0] > 230) <= lines_of(moved.cut)

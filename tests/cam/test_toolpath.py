import numpy as np
import pytest
import shapely
from cutting import cut_while_loose, cuts_of, faces_of, lines_of, on_machine, paths_of, puzzle_in, puzzle_of

from jigsawstudio import Design, generate
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.cam.timeline import Timeline
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.lines import Line, points_of
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.whimsy import Whimsy

CAT = (Whimsy(name="cat"),)


def assert_safe_and_whole(puzzle):
    """Returns the only sheet."""
    (sheet,) = lay_out(puzzle).sheets
    assert not cut_while_loose(cuts_of(sheet))
    assert cuts_of(sheet).lengths.sum() == pytest.approx(puzzle.cut.length)
    assert shapely.union_all(lines_of(cuts_of(sheet))).length == pytest.approx(puzzle.cut.length, rel=2e-3)
    return sheet


def test_the_replay_notices_a_line_cut_inside_a_freed_square():
    square, divider = (
        bezier.polyline([(0, 0), (5, 0), (9, 0), (9, 9), (5, 9), (0, 9), (0, 0)]),
        bezier.lines((5, 0), (5, 9)),
    )
    assert cut_while_loose(Chains.of([square, divider]))
    assert not cut_while_loose(Chains.of([divider, square]))


@pytest.mark.parametrize(
    ("style", "share"), [("classic", 0.06), ("starfish", 0.15), ("hex", 0.22), ("brick", 0.22), ("voronoi", 0.22)]
)
def test_travel_is_short(style, share):
    layout = lay_out(puzzle_of(style, 150, (300.0, 200.0)))
    assert layout.travel <= share * layout.cut_length


@pytest.mark.parametrize("style", ["classic", "triangle", "rings", "voronoi", "starfish", "fractal"])
@pytest.mark.parametrize("seed", [1, 2])
def test_each_seam_is_cut_once_on_held_material_and_the_outline_last(style, seed):
    sheet = assert_safe_and_whole(puzzle_of(style, 30, (180.0, 120.0), seed=seed))
    assert [step.role for step in sheet.operations] == ["seams", "outline"]
    assert sheet.operations[-1].paths.closed.tolist() == [True]
    assert sheet.operations[-1].paths.lengths.sum() == pytest.approx(600)


@pytest.mark.parametrize("grid", [(6, 4), (7, 5), (7, 4), (1, 5), (1, 1)])
def test_a_grid_takes_one_stroke_for_each_line(grid):
    puzzle = puzzle_of(grid=grid, size=(25.0 * grid[0], 25.0 * grid[1]))
    assert len(cuts_of(assert_safe_and_whole(puzzle))) <= sum(grid) - 1


def test_the_cut_is_half_of_all_perimeters_and_the_outline():
    puzzle = puzzle_of()
    perimeters = shapely.length(puzzle.cut.polygons(tolerance=0.001)).sum()
    assert lay_out(puzzle).cut_length == pytest.approx((perimeters + 500) / 2, rel=1e-3)


def test_engraving_comes_first_then_whimsies_and_a_tray_last():
    puzzle = puzzle_of(pieces=40, size=240.0, outline=Outline(shape="heart", frame=10), whimsies=CAT)
    sheet = assert_safe_and_whole(puzzle)
    assert [step.role for step in sheet.operations] == ["score", "whimsies", "seams", "tray", "outline"]
    assert sheet.operations[1].paths.closed.tolist() == [True]
    wall, outside = np.abs(paths_of(sheet, "tray", "outline").swept_areas)
    assert wall < outside


def test_a_hole_is_cut_before_the_seams_that_would_free_it():
    area = shapely.box(0, 0, 90, 90) - shapely.box(40, 40, 50, 50)
    ring = [[(20, 20), (70, 20), (70, 70)], [(70, 70), (20, 70), (20, 20)]]
    spokes = [[(0, 0), (20, 20)], [(20, 20), (40, 40)], [(50, 50), (70, 70)], [(70, 70), (90, 90)]]
    sheet = assert_safe_and_whole(puzzle_in(area, ring + spokes))
    assert [step.role for step in sheet.operations] == ["holes", "seams", "outline"]


def test_an_island_is_cut_before_the_hole_around_it_and_all_outlines_come_last():
    moated = shapely.box(0, 0, 90, 90) - shapely.box(20, 20, 70, 70)
    area = shapely.union_all([moated, shapely.box(30, 30, 60, 60), shapely.box(100, 0, 130, 90)])
    sheet = assert_safe_and_whole(puzzle_in(area, [[(45, 30), (45, 60)], [(0, 45), (20, 45)], [(100, 9), (130, 9)]]))
    assert sorted(np.abs(sheet.operations[-1].paths.swept_areas)) == pytest.approx([2700, 8100])


def test_dangling_stray_and_crossing_seams_can_be_exported():
    lines = [[(0, 20), (25, 20)], [(10, 40), (20, 45)], [(30, 0), (50, 60)], [(50, 0), (30, 60)]]
    puzzle = puzzle_in(shapely.box(0, 0, 80, 60), lines)
    assert lay_out(on_machine(puzzle, layout="spaced", numbers=True)).pierces == len(puzzle.cut.pieces)
    assert lay_out(puzzle).cut_length == pytest.approx(puzzle.cut.length)


@pytest.mark.parametrize(
    "puzzle",
    [
        lambda: puzzle_of("voronoi"),
        lambda: puzzle_of(size=(200.0, 150.0), whimsies=CAT),
        lambda: puzzle_of(grid=(1, 1)),
    ],
)
@pytest.mark.parametrize("layout", ["cut", "spaced"])
def test_bridges_leave_nothing_free(puzzle, layout):
    plain, tied = (lay_out(on_machine(puzzle(), layout=layout, bridges=width)) for width in (0, 0.6))
    assert len(faces_of(lines_of(cuts_of(tied.sheets[0])))) == 0
    bridges = (plain.cut_length - tied.cut_length) / (0.6 + 0.2)
    assert bridges == pytest.approx(round(bridges), abs=0.1)
    assert len(puzzle().cut.pieces) <= round(bridges) <= 2 * len(puzzle().cut.pieces) + 5


def test_the_timeline_takes_as_long_as_the_estimate_and_never_jumps():
    layout = lay_out(on_machine(puzzle_of(), numbers=True))
    timeline = Timeline.of(layout)
    assert timeline.seconds == pytest.approx(layout.seconds)
    assert layout.cut_length / 15 < lay_out(puzzle_of()).seconds < min(layout.seconds, 1.1 * layout.cut_length / 15)
    assert np.array_equal(timeline.curves[1:, 0], timeline.curves[:-1, 3])


def test_a_hole_in_the_side_of_a_whimsy_is_still_cut_first():
    hole = Line(points_of(bezier.arc((100, 75), 7, 0, 2 * np.pi)), role="hole")
    square = Asset("square.svg", b'<svg xmlns="http://www.w3.org/2000/svg"><rect width="40" height="40"/></svg>')
    whimsy = Whimsy(file=square, centre=(120, 75), size=40, touches=True)
    sheet = assert_safe_and_whole(generate(Design(size=(200.0, 150.0), pieces=24, lines=(hole,), whimsies=(whimsy,))))
    assert [step.role for step in sheet.operations] == ["holes", "seams", "outline"]
    assert sheet.operations[0].paths.closed.tolist() == [True]

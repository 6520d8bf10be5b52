"""The user's own lines, loops and areas, through new variations, resizing, saving and checking."""

import numpy as np
import pytest
import shapely
from msgspec.structs import replace

import jigsawstudio as js
from jigsawstudio import Design, InputError, Line, Whimsy
from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.geometry import bezier, primitives
from jigsawstudio.model.lines import points_of
from jigsawstudio.pipeline.patches import redo_pieces
from jigsawstudio.pipeline.plan.planning import plan_puzzle
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.pipeline.sections import _extract

WAVE = Line(points=((60, 60), (120, 20), (170, 170), (240, 130)), tabs=False)
ACROSS = Line(points=((170, -20), (160, 60), (130, 140), (120, 220)), tabs=False)


def disc(x, y, radius, role="area", **fields):
    circle = primitives.ellipse(2 * radius, 2 * radius) + np.array([x, y]) - radius
    return Line(points=points_of(circle), role=role, **fields)


def make(*lines, style="classic", **fields):
    return js.generate(Design(style=style, size=(300, 200), pieces=70, exact=True, lines=lines, **fields))


def share_on_seams(line, cut):
    seams = shapely.multilinestrings(cut.chains.flatten(0.005).linestrings())
    drawn = shapely.LineString(bezier.flatten(line.chain, 0.005)).intersection(shapely.box(*cut.bounds))
    return drawn.intersection(seams.buffer(0.03)).length / drawn.length


def are_inside(cut, x, y, radius):
    return np.linalg.norm(cut.inner_points(np.arange(len(cut.pieces))) - (x, y), axis=1) < radius


@pytest.mark.parametrize("style", ["classic", "voronoi", "victorian", "starfish", "fractal"])
def test_lines_that_cross_each_other_and_the_outline_become_seams(style):
    cut = make(WAVE, ACROSS, style=style).cut
    assert [share_on_seams(line, cut) for line in (WAVE, ACROSS)] == pytest.approx([1, 1], abs=0.01)
    assert cut.piece_count == 70
    assert not cut.seams.pinned.any()


def test_a_line_with_tabs_leaves_one_puzzle_and_an_exact_one_two():
    tabbed, exact = make(replace(ACROSS, tabs=True)), make(ACROSS)
    assert share_on_seams(ACROSS, tabbed.cut) < 0.8
    line = shapely.LineString(bezier.flatten(ACROSS.chain, 0.005))
    assert shapely.dwithin(line, shapely.points(tabbed.cut.junctions), 0.1).sum() >= 7
    assert find_faults(tabbed.cut, tabbed.design.material) == ()
    assert [note.measure for note in (*tabbed.notes, *exact.notes) if note.code == "sections"] == [2]


def test_a_line_may_cross_itself():
    knot = Line(points=((40, 160), (380, -20), (-80, -20), (260, 160)), tabs=False)
    assert share_on_seams(knot, make(knot).cut) > 0.97


def test_an_area_has_its_own_style_and_piece_size():
    cut = make(disc(150, 100, 70, style="hex", piece_size=22), style="starfish").cut
    inside = are_inside(cut, 150, 100, 70)
    assert np.array_equal(cut.piece_zones == 1, inside)
    assert (inside.sum(), cut.piece_count) == (round(np.pi * 70**2 / 22**2), 70)
    assert cut.seams.has_tab[~cut.on_sides(inside, False).any(axis=1)].mean() < 0.05, "only repair adds one outside"
    assert cut.seams.has_tab[cut.on_sides(inside, False).all(axis=1)].mean() > 0.8


@pytest.mark.parametrize("tabs", [True, False])
def test_a_loop_can_be_one_piece_or_a_hole(tabs):
    cut = make(disc(80, 100, 35, "piece", tabs=tabs), disc(210, 100, 30, "hole"), replace(WAVE, tabs=True)).cut
    assert cut.areas[cut.piece_zones == 1] == pytest.approx([np.pi * 35**2], rel=0.15 if tabs else 1e-3)
    assert cut.areas.sum() == pytest.approx(60_000 - np.pi * 30**2, rel=1e-4)
    assert cut.piece_count == 70


def test_the_smaller_of_two_areas_has_what_they_share():
    cut = make(disc(150, 100, 35, style="hex"), disc(150, 100, 85, style="voronoi")).cut
    assert np.array_equal(cut.piece_zones == 1, are_inside(cut, 150, 100, 35))


def test_a_round_puzzle_inside_locks_by_itself_and_is_faulted_if_it_does_not():
    puzzle = make(disc(150, 100, 70, style="rings", tabs=False))
    cut, inside = puzzle.cut, are_inside(puzzle.cut, 150, 100, 70)
    assert find_faults(_extract(cut, inside), puzzle.design.material) == ()
    piece = next(p for p in np.flatnonzero(inside) if not inside[cut.pieces_of(cut.seams_of([p]))].all())
    tabbed = [seam for seam in cut.seams_of([piece]) if cut.seams.has_tab[seam]]
    bare = cut.redraw({seam: cut.seams.bases[[seam]] for seam in tabbed}, tab_shape=b"")
    assert "unlocked" in {fault.kind for fault in js.check(puzzle.with_cut(bare)).faults}


def test_a_saved_design_checks_under_its_areas_own_rules(tmp_path):
    puzzle = make(disc(90, 100, 80, style="fractal"), disc(250, 100, 30, style="classic", piece_size=12))
    js.save(puzzle, tmp_path / "a.jigsaw")
    opened = js.check(tmp_path / "a.jigsaw")
    assert (opened.design.lines, opened.faults) == (puzzle.design.lines, ())
    kinds = {fault.kind for fault in js.check(opened.with_design(opened.design.but(lines=()))).faults}
    assert "sliver" in kinds


def test_a_locking_area_in_a_tray_puzzle_must_still_lock():
    puzzle = make(disc(150, 100, 70, style="classic"), style="fractal")
    cut = puzzle.cut
    tabbed = np.flatnonzero(cut.seams.has_tab)
    bare = cut.redraw({seam: cut.seams.bases[[seam]] for seam in tabbed}, tab_shape=b"")
    loose = [fault.piece for fault in js.check(puzzle.with_cut(bare)).faults if fault.kind == "unlocked"]
    assert loose and (cut.piece_zones[cut.piece_index(loose)] == 1).all()


def test_lines_stay_through_a_new_seed_and_a_resize_and_leave_nothing_when_deleted():
    puzzle = make(WAVE, disc(250, 50, 20, "hole"))
    puzzle = js.update(puzzle, puzzle.design.but(seed=5))
    assert share_on_seams(WAVE, puzzle.cut) == pytest.approx(1)
    puzzle = js.update(puzzle, puzzle.design.but(size=(600, 300)))
    wave, hole = puzzle.design.lines
    assert wave.points[0] == (120, 90) and share_on_seams(wave, puzzle.cut) == pytest.approx(1)
    assert np.ptp(hole.points, axis=0) == pytest.approx([40 * 3**0.5] * 2)
    assert share_on_seams(wave, js.update(puzzle, puzzle.design.but(lines=())).cut) < 0.2


@pytest.mark.parametrize("tabs", [True, False])
def test_an_area_keeps_its_line_and_style_as_a_whimsy_passes_over_it(tabs):
    area = disc(150, 100, 75, style="maze", tabs=tabs)
    puzzle = make(area, style="voronoi")
    for centre in ((150, 100), (78, 100), (255, 100)):
        cat = Whimsy(name="cat", centre=centre, size=45)
        puzzle = js.update(puzzle, puzzle.design.but(whimsies=(cat,)))
        assert (puzzle.faults, puzzle.cut.piece_count) == ((), 70)
    cut = puzzle.cut
    assert share_on_seams(area, cut) > (0.02 if tabs else 0.99)
    assert np.array_equal(cut.piece_zones == 1, are_inside(cut, 150, 100, 75))


def test_pieces_are_made_again_in_their_own_style():
    puzzle = make(disc(150, 100, 75, style="maze", tabs=False))
    again = redo_pieces(puzzle, np.arange(70), seed=9)
    within = again.cut.on_sides(again.cut.piece_zones == 1, False).all(axis=1)
    assert again.cut.seams.has_tab[within].mean() < 0.2 and again.cut.length != puzzle.cut.length
    assert (again.faults, share_on_seams(puzzle.design.lines[0], again.cut)) == ((), pytest.approx(1))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (replace(WAVE, role="hole"), "only a closed loop"),
        (Line(points=((0, 0), (1, 1))), "two handles"),
        (Line(points=((0, 0), (1, 1), (2, float("nan")), (9, 9))), "not an x and a y"),
        (
            Line(
                points=points_of(bezier.polyline(np.array([[9, 9], [99, 99], [99, 9], [9, 99], [9, 9.0]]))), role="area"
            ),
            "crosses itself",
        ),
        (disc(150, 100, 400, "hole"), "whole puzzle"),
        (disc(150, 100, 30, style="victorian", piece_size=8), "need 13 mm"),
        (disc(150, 100, 90, piece_size=10), "leaves too few"),
        (disc(150, 100, 30, style="mace"), "did you mean maze"),
    ],
)
def test_a_line_that_cannot_work_is_refused_with_the_cause(line, words):
    with pytest.raises(InputError, match=words):
        make(line)


def test_an_area_keeps_a_piece_however_large_the_surplus_was():
    resolved = ResolvedDesign(make(disc(150, 100, 40)).design)
    assert [zone.job.count for zone in plan_puzzle(resolved, extra=-200).zones] == [1, 1]

import re
from dataclasses import replace

import numpy as np
import pytest
import shapely
from cutting import cut_while_loose, cuts_of, loops_of, on_machine, paths_of, puzzle_in, puzzle_of

from jigsawstudio.cam.planning import lay_out
from jigsawstudio.geometry.affine import apply
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.outline import Outline


def spaced(puzzle, piece=None, **settings):
    return lay_out(on_machine(puzzle, layout="spaced", **settings), piece)


def put_back(shapes, sheet):
    """In the order of the pieces."""
    undo = [np.linalg.inv(np.vstack([transform, (0, 0, 1)]))[:2] for transform in sheet.transforms]
    homes = [shapely.transform(s, lambda p, t=t: apply(t, p)) for s, t in zip(shapes, undo, strict=True)]
    return np.array(homes)[np.argsort(sheet.pieces)]


def least_gap(shapes):
    first, second = shapely.STRtree(shapes).query(shapes, "dwithin", 10)
    return shapely.distance(shapes[first], shapes[second])[first != second].min()


def test_twelve_closed_paths_add_up_to_the_outline():
    (sheet,) = spaced(puzzle_of(grid=(4, 3)), compensate=False).sheets
    assert sheet.operations[0].paths.closed.tolist() == [True] * 12
    assert np.abs(cuts_of(sheet).swept_areas).sum() == pytest.approx(150 * 100)


def test_each_outline_grows_by_half_the_kerf_and_none_touches_another():
    puzzle = puzzle_of()
    (sheet,) = spaced(puzzle).sheets
    assert (sheet.transforms[:, :, :2] == np.eye(2)).all()
    assert 1.2 <= least_gap(loops_of(sheet)) < 1.7
    for grown, piece in zip(put_back(loops_of(sheet), sheet), puzzle.cut.polygons(tolerance=0.001), strict=True):
        assert shapely.distance(shapely.points(grown.exterior.coords), piece) == pytest.approx(0.1, abs=0.01)


def test_a_clearance_is_real_and_a_wide_one_is_warned_of():
    puzzle = puzzle_of()
    layout = spaced(puzzle, clearance=2, compensate=False)
    (sheet,) = layout.sheets
    assert least_gap(put_back(loops_of(sheet), sheet)) == pytest.approx(2, abs=0.02)
    assert not spaced(puzzle, clearance=0.3).notes
    assert "no longer lock" in spaced(puzzle, clearance=2.5).notes[0].text
    with pytest.raises(InputError, match="falls apart"):
        spaced(puzzle, clearance=6)


def test_a_sharp_star_offsets_to_a_simple_outline():
    angles = np.arange(14) * np.pi / 7
    star = shapely.Polygon(50 + np.tile([50, 6], 7)[:, None] * np.stack([np.cos(angles), np.sin(angles)], axis=1))
    puzzle = replace(puzzle_in(star), design=puzzle_of().design.but(material=Material(kerf=1)))
    for settings in ({}, {"tool": 3}):
        (loop,) = loops_of(spaced(puzzle, **settings).sheets[0])
        assert loop.is_valid and loop.area > star.area


@pytest.mark.parametrize(("style", "tool"), [("classic", 3.175), ("voronoi", 2), ("starfish", 1.5), ("shatter", 1.5)])
def test_a_swept_bit_touches_no_other_piece_and_the_routed_pieces_fit_together(style, tool):
    puzzle = puzzle_of(style)
    (sheet,) = spaced(puzzle, tool=tool).sheets
    drawn = loops_of(sheet)
    swept = shapely.buffer(shapely.boundary(shapely.buffer(drawn, tool / 2, quad_segs=32)), tool / 2, quad_segs=32)
    assert shapely.contains(shapely.box(-0.01, -0.01, sheet.width + 0.01, sheet.height + 0.01), swept).all()
    bit, piece = shapely.STRtree(drawn).query(swept, "intersects")
    assert (bit == piece).all()

    routed = put_back(shapely.difference(shapely.buffer(drawn, tool / 2), swept), sheet)
    first, second = shapely.STRtree(routed).query(shapely.buffer(routed, -0.02), "intersects")
    assert (first == second).all()
    assert shapely.union_all(routed).area > 0.995 * 150 * 100
    assert shapely.total_bounds(routed) == pytest.approx((0, 0, 150, 100), abs=0.03)


def test_without_rounding_that_bit_would_leave_pieces_that_collide():
    shapes = puzzle_of("shatter").cut.polygons()
    routed = shapely.buffer(shapely.buffer(shapes, 0.75), -0.75)
    first, second = shapely.STRtree(routed).query(shapely.buffer(routed, -0.02), "intersects")
    assert (first != second).any()


def test_too_large_a_bit_names_one_that_works():
    puzzle = puzzle_of("spline")
    with pytest.raises(InputError, match=r"a bit of 6\.35 mm") as refusal:
        spaced(puzzle, tool=6.35)
    smaller = float(re.search(r"a bit of ([\d.]+) mm would do", str(refusal.value))[1])
    assert spaced(puzzle, tool=smaller).pierces == len(puzzle.cut.pieces)


def test_one_routed_piece_matches_the_rest():
    (whole,), (single,) = (spaced(puzzle_of(), piece, tool=3).sheets for piece in (None, 10))
    assert put_back(loops_of(whole), whole)[9].hausdorff_distance(put_back(loops_of(single), single)[0]) < 0.005


def test_a_tray_is_routed_last_after_the_pieces_packed_inside_it():
    puzzle = puzzle_of(outline=Outline(frame=10))
    (sheet,) = spaced(puzzle, tool=2, profile="router").sheets
    wall, outside = (shapely.Polygon(line) for line in paths_of(sheet, "outline").flatten(0.01))
    assert outside.contains(wall)
    assert shapely.contains(wall, loops_of(sheet)).sum() >= 3
    assert least_gap(np.append(loops_of(sheet), outside - wall)) >= 3
    assert not cut_while_loose(cuts_of(sheet))


@pytest.mark.parametrize("rotate", [False, True])
def test_sheets_are_filled(rotate):
    puzzle = puzzle_of("voronoi", 150, (300.0, 200.0))
    first, _ = spaced(puzzle, bed="300x240", rotate=rotate).sheets
    assert (first.width, first.height) == (300, 240)
    assert puzzle.cut.areas[first.pieces].sum() > 0.5 * 300 * 240
    assert least_gap(loops_of(first)) >= 1.2
    assert shapely.contains(shapely.box(0, 0, 300, 240), loops_of(first)).all()

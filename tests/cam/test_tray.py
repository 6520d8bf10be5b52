"""Bases, notches, frames and name puzzles."""

import numpy as np
import pytest
import shapely
from cutting import cut_while_loose, cuts_of, faces_of, lines_of, on_machine, paths_of, puzzle_in, puzzle_of

import jigsawstudio as js
from jigsawstudio import Outline, Tray
from jigsawstudio.analysis.small_parts import measure_oversize
from jigsawstudio.cam.job import PartKind
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.cam.tray.notches import add_notches


def tray(shape="rectangle", frame=20.0, frame_shape="follow", notch=20.0, **outline):
    outline = Outline(shape=shape, frame=frame, frame_shape=frame_shape, **outline)
    return puzzle_of(pieces=12, size=(240.0, 180.0), outline=outline, tray=Tray(notch=notch))


def frame_of(cut):
    (frame,) = cut.polygons(np.flatnonzero(cut.is_frame), 0.01)
    return frame


@pytest.mark.parametrize("frame_shape", ["follow", "rectangle", "rounded"])
@pytest.mark.parametrize("shape", ["rectangle", "heart", "star"])
def test_the_base_matches_the_frame_and_shows_where_the_pieces_go(shape, frame_shape):
    puzzle = on_machine(tray(shape, frame_shape=frame_shape), base=True, base_lines=True)
    job = lay_out(puzzle)
    (top,), (base,) = job.sheets, job.sheets_of(PartKind.BASE)
    edges = [shapely.multilinestrings(lines_of(paths_of(sheet, "outline"))) for sheet in (top, base)]
    assert shapely.hausdorff_distance(*edges) < 0.02 and len(cuts_of(base)) == 1
    outlines = shapely.multilinestrings(lines_of(paths_of(base, "score")))
    pieces = shapely.boundary(puzzle.cut.polygons(np.flatnonzero(puzzle.cut.counted), 0.01))
    assert shapely.hausdorff_distance(outlines, shapely.union_all(pieces)) < 0.05
    assert outlines.distance(edges[1]) == pytest.approx(20, abs=0.1)
    if frame_shape != "follow":
        corners = (4 - np.pi) * 20**2 * (frame_shape == "rounded")
        assert shapely.Polygon(frame_of(puzzle.cut).exterior).area == pytest.approx(
            top.width * top.height - corners, abs=2
        )


@pytest.mark.parametrize("outline", [{}, {"shape": "circle"}, {"shape": "heart"}, {"shape": "star"}, {"edge": "wavy"}])
def test_a_notch_takes_a_bite_of_the_frame_alone_and_is_cut_while_it_is_held(outline):
    puzzle = tray(**outline)
    notched, notes = add_notches(puzzle)
    counted = puzzle.cut.counted
    assert not notes and notched.cut.areas[notched.cut.counted] == pytest.approx(puzzle.cut.areas[counted])
    frame = frame_of(notched.cut)
    assert 55 < frame_of(puzzle.cut).area - frame.area < 190 and frame.exterior.distance(frame.interiors[0]) >= 5
    (sheet,) = lay_out(puzzle).sheets
    assert not cut_while_loose(cuts_of(sheet))
    assert (shapely.area(faces_of(lines_of(cuts_of(sheet)))) > 1).sum() == counted.sum() + 2


@pytest.mark.parametrize("machine", [{"layout": "spaced"}, {"tool": 3.0}, {"mirror": True, "jig": True}])
def test_the_notch_and_the_base_come_with_any_layout(machine):
    job, plain = (lay_out(on_machine(tray(notch=notch), base=True, **machine)) for notch in (20.0, 0.0))
    assert job.cut_length > plain.cut_length + 8 and len(job.sheets_of(PartKind.BASE)) == 1


@pytest.mark.parametrize(("style", "pieces"), [("classic", 12), ("classic", 150), ("voronoi", 150)])
def test_the_notch_is_cut_first_as_a_hole_so_check_takes_it_for_no_piece(tmp_path, style, pieces):
    puzzle = puzzle_of(style, pieces, (200.0, 150.0), outline=Outline(frame=25.0), tray=Tray(notch=30.0))
    (sheet,) = js.export(puzzle, tmp_path / "a.svg").layout.sheets
    assert paths_of(sheet, "holes").closed.tolist() == [True] and not cut_while_loose(cuts_of(sheet))
    checked = js.check(tmp_path / "a.svg")
    assert checked.cut.piece_count == puzzle.cut.piece_count and not checked.faults


def test_a_frame_too_narrow_for_a_notch_stays_whole_and_says_so():
    puzzle = tray(frame=8.0)
    notched, (note,) = add_notches(puzzle)
    assert notched.cut is puzzle.cut and "widen the frame" in note.text


@pytest.mark.parametrize("name", ["Mia", "ZOË", "Jürgen", "Ann Li", "WILLIAM", "Ava-Mae", "D'Arcy", "Åsa Maj"])
def test_a_name_puzzle_has_one_sound_piece_to_a_letter(name):
    letters = sum(map(str.isalpha, name))
    outline = Outline(shape="text", text=name, whole_parts=True, frame=18.0, frame_shape="rounded")
    puzzle = js.generate(js.Design(outline=outline, size=75.0 * letters))
    assert puzzle.cut.piece_count == letters and puzzle.cut.is_frame.sum() == 1
    assert [note.code for note in puzzle.notes] == ["size"]


@pytest.mark.parametrize(
    ("width", "length", "may_fit"),
    [(31, 31, True), (32.5, 32.5, False), (31.8, 31.8, True), (25, 55, True), (10, 70, False)],
)
def test_small_parts_are_measured_after_the_kerf_however_they_lie(width, length, may_fit):
    piece = shapely.affinity.rotate(shapely.box(50, 50, 50 + width, 50 + length), 33)
    assert (measure_oversize(puzzle_in(piece).cut, 0.2)[0] <= 0) == may_fit


def test_the_note_counts_small_parts_and_claims_no_certification():
    large, small = (puzzle_of(pieces=count, tray=Tray(small_parts=True)) for count in (6, 54))
    (clear,), (warning,) = ([note for note in each.notes if note.code == "small parts"] for each in (large, small))
    assert "not a safety certification" in clear.text and (js.measure(large).oversize > 0).all()
    assert warning.measure == (js.measure(small).oversize <= 0).sum() == small.cut.piece_count

from dataclasses import replace

import numpy as np
import pytest
import shapely
from cutting import as_cut, cut_while_loose, cuts_of, faces_of, lines_of, on_machine, paths_of, puzzle_of

from jigsawstudio.cam.beds import bed_of
from jigsawstudio.cam.job import PartKind
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.geometry import bezier
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.storage.beds import beds


def centres(marks):
    return np.array([np.reshape(bezier.bounds(mark), (2, 2)).mean(axis=0) for mark in marks])


def test_every_bed_can_be_named():
    assert {name: bed_of(Machine(bed=name.upper())) for name in beds()} == beds()
    assert bed_of(Machine(bed="20x12in")) == (508, 304.8)
    assert bed_of(Machine(bed="3018")) == (3018, 3018)


@pytest.mark.parametrize(
    ("settings", "piece", "cause"),
    [
        ({"bed": "glowforg"}, None, "did you mean Glowforge"),
        ({"bed": "0x100"}, None, "sides must be"),
        ({"bed": "20x20"}, None, "choose a larger bed"),
        ({"bed": "20x20", "layout": "spaced"}, None, "choose a larger bed"),
        ({"bed": "30x30", "jig": True}, None, "marks need"),
        ({"tool": -1}, None, "tool must be"),
        ({}, 0, "from 1 to 24"),
        ({}, 25, "from 1 to 24"),
    ],
)
def test_what_cannot_be_laid_out_is_refused(settings, piece, cause):
    with pytest.raises(InputError, match=cause):
        lay_out(on_machine(puzzle_of(), **settings), piece)


@pytest.mark.parametrize(("bed", "size"), [("150x100", (150, 100)), ("110x160", (100, 150))])
def test_a_puzzle_that_fits_either_way_stays_whole(bed, size):
    (sheet,) = lay_out(on_machine(puzzle_of(), bed=bed)).sheets
    assert (sheet.width, sheet.height) == pytest.approx(size)


@pytest.mark.parametrize("style", ["classic", "starfish"])
@pytest.mark.parametrize("layout", ["cut", "spaced"])
def test_on_a_small_bed_each_piece_is_cut_once_where_its_print_will_be(style, layout):
    puzzle = puzzle_of(style)
    job = lay_out(on_machine(puzzle, layout=layout, bed="120x100", mirror=True, marks="on", compensate=False))
    sheets = job.with_marks_merged().sheets
    assert len(sheets) > 1
    assert sorted(np.concatenate([sheet.pieces for sheet in sheets])) == list(range(len(puzzle.cut.pieces)))
    for sheet in sheets:
        assert sheet.width <= 120 + 1e-6 and sheet.height <= 100 + 1e-6
        assert not cut_while_loose(cuts_of(sheet))
        faces = faces_of(lines_of(cuts_of(sheet)))
        for piece in as_cut(puzzle, sheet):
            assert shapely.area(shapely.symmetric_difference(faces, piece)).min() < 0.5
        left, top, right, bottom = bezier.bounds(paths_of(sheet, "regmarks", "seams", "outline").curves)
        assert min(left, top, sheet.width - right, sheet.height - bottom) > 0


def test_a_frame_cannot_be_split():
    with pytest.raises(InputError, match="the frame is"):
        lay_out(on_machine(puzzle_of(outline=Outline(frame=8)), bed="90x90"))


def test_one_piece_is_cut_again_as_it_was():
    puzzle = puzzle_of()
    (sheet,) = lay_out(puzzle, 9).sheets
    assert sheet.pieces.tolist() == [8]
    assert np.abs(cuts_of(sheet).swept_areas) == pytest.approx([puzzle.cut.areas[8]])
    assert bezier.bounds(cuts_of(sheet).curves) == pytest.approx((0, 0, sheet.width, sheet.height))


@pytest.mark.parametrize("settings", [{}, {"mirror": True}, {"layout": "spaced", "rotate": True, "bed": "150x120"}])
def test_numbers_and_whimsy_lines_lie_inside_their_pieces(settings):
    puzzle = puzzle_of("starfish", size=(200.0, 150.0), whimsies=(Whimsy(name="cat"),))
    digits = 0
    for sheet in lay_out(on_machine(puzzle, numbers=True, **settings)).sheets:
        assert sheet.operations[0].kind == "score"
        lines = lines_of(paths_of(sheet, "score", "score-numbers"))
        piece, line = shapely.STRtree(lines).query(as_cut(puzzle, sheet), "contains")
        assert sorted(line) == list(range(len(lines)))
        assert (np.bincount(piece) >= [len(str(index + 1)) for index in sheet.pieces]).all()
        digits += len(lines)
    points_after_6_and_9 = 2
    numbered = sum(len(str(index + 1)) for index in range(len(puzzle.cut.pieces)))
    assert digits == numbered + points_after_6_and_9 + len(puzzle.cut.engravings)


def test_numbers_read_the_right_way_on_a_mirrored_sheet():
    plain, mirrored = (lay_out(on_machine(puzzle_of(), numbers=True, mirror=m), 7).sheets[0] for m in (False, True))
    seven, other = paths_of(plain, "score-numbers").curves, paths_of(mirrored, "score-numbers").curves
    assert seven - seven[0, 0] == pytest.approx(other - other[0, 0])


def test_a_picture_brings_marks_clear_of_its_bleed():
    puzzle = puzzle_of()
    pictured = replace(puzzle, design=puzzle.design.but(picture=Picture(file=gallery_asset("koi"), bleed=5)))
    (sheet,) = lay_out(pictured).with_marks_merged().sheets
    printed = shapely.box(*bezier.bounds(cuts_of(sheet).curves)).buffer(5, join_style="mitre")
    assert len(sheet.marks) == 3
    assert np.array_equal(paths_of(sheet, "regmarks").curves, sheet.marks.curves)
    assert not shapely.intersects(lines_of(sheet.marks), printed).any()
    assert lay_out(on_machine(pictured, marks="off")).sheets[0].width == 150


def test_mirrored_marks_meet_the_print_face_down():
    (sheet,) = lay_out(on_machine(puzzle_of(), marks="on", mirror=True)).sheets_of(PartKind.MARKS)
    assert centres(paths_of(sheet, "regmarks")) == pytest.approx(centres(sheet.marks) * (-1, 1) + (sheet.width, 0))


@pytest.mark.parametrize("mirror", [False, True])
def test_the_cut_jig_touches_the_trim_lines(mirror):
    layout = lay_out(on_machine(puzzle_of(), jig=True, mirror=mirror))
    (sheet,), (jig,) = layout.sheets_of(PartKind.MARKS), layout.sheets_of(PartKind.JIG)
    assert (jig.width, jig.height) == (sheet.width, sheet.height)
    board = shapely.box(*bezier.bounds(paths_of(sheet, "regmarks")[3]))
    bracket = faces_of(lines_of(cuts_of(jig)))[0].buffer(-0.1, join_style="mitre")
    assert bracket.intersection(board).area < 1e-3
    for nudge in ((-0.01, 0), (0, -0.01)):
        assert bracket.intersection(shapely.affinity.translate(board, *nudge)).area > 0.5


@pytest.mark.parametrize("bed", ["A4", "letter", "210x297"])
@pytest.mark.parametrize("layout", ["cut", "spaced"])
def test_on_paper_the_marks_lie_where_a_printer_can_print(bed, layout):
    for sheet in lay_out(on_machine(puzzle_of(size=(280.0, 195.0)), marks="on", bed=bed, layout=layout)).sheets:
        left, top, right, bottom = bezier.bounds(sheet.marks.curves)
        assert min(left, top, sheet.width - right, sheet.height - bottom) >= 6.35
        assert sheet.width <= bed_of(Machine(bed=bed))[0] + 1e-6


def test_an_operations_own_speed_and_passes_set_its_time():
    job = lay_out(puzzle_of())
    (sheet,) = job.sheets
    slow = replace(sheet, operations=tuple(replace(step, speed=5.0, passes=2) for step in sheet.operations))
    slow_job = replace(job, parts=(replace(job.parts[0], sheets=(slow,)),))
    # At so low a speed, acceleration and the travels add little.
    assert 1 < slow_job.seconds / (2 * job.cut_length / 5) < 1.03

"""Repair keeps another maker's pieces and tabs, and says what it changed."""

import json

import numpy as np
import pytest
from cut_files import BOTTOM, FAULTY, LEFT, OUTLINE, RIGHT, SOUND, TOP, write_svg

from jigsawstudio import InputError, Material
from jigsawstudio.cli import main
from jigsawstudio.pipeline.importing import import_cut
from jigsawstudio.pipeline.repairing import repair_puzzle
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_tabs


def read_and_repair(folder, paths, **options):
    found = import_cut(write_svg(folder, paths, **options), Material())
    return found, repair_puzzle(found)


def run_check(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["check", *map(str, arguments)])
    return stopped.value.code


def kinds_of(items):
    return {item.kind for item in items}


@pytest.mark.parametrize("neck", [6, 2.01])
def test_a_file_that_passes_is_not_changed_even_if_it_only_just_passes(tmp_path, neck):
    top = f"M40 0 V{20 - neck / 2} H43 V14 H52 V26 H43 V{20 + neck / 2} H40 V40"
    found, repaired = read_and_repair(tmp_path, (top, *SOUND[1:]))
    assert (found.faults, repaired.changes) == ((), ())
    assert repaired.cut is found.cut


@pytest.mark.parametrize(
    ("fault", "change"),
    [
        ("loose end", "gap closed"),
        ("double cut", "double cut removed"),
        ("thin neck", "thin place widened"),
        ("sliver", "sliver merged"),
        ("crossing", "loop removed"),
        ("unlocked", "tab added"),
    ],
)
def test_each_change_is_listed_at_its_place(tmp_path, fault, change):
    place, paths = FAULTY[fault]
    changes = read_and_repair(tmp_path, paths)[1].changes
    assert kinds_of(changes) == {change}
    assert (changes[0].x, changes[0].y) == pytest.approx(place, abs=21 if fault == "unlocked" else 2.5)


def test_an_added_tab_is_what_its_record_draws(tmp_path):
    cut = read_and_repair(tmp_path, FAULTY["unlocked"][1])[1].cut
    tab = cut.seams.take(cut.seams.has_tab)
    assert len(tab) == 1
    assert draw_tabs(tab.records, TabContext.of(None, Material())).curves == pytest.approx(tab.chains.curves)


def test_a_small_piece_of_25_square_mm_or_more_stays_and_is_noted(tmp_path):
    found, repaired = read_and_repair(tmp_path, (*SOUND, "M68 68 h6 v6 h-6 Z"))
    assert (found.faults, len(repaired.cut.pieces)) == ((), 5)
    assert any("small piece (36 mm²)" in note.text for note in repaired.notes)


def test_tabs_too_small_to_widen_are_reported_and_left_as_drawn(tmp_path):
    found, repaired = read_and_repair(tmp_path, SOUND, size="11mm")
    assert kinds_of(found.faults) == kinds_of(repaired.faults) == {"thin neck"}
    assert repaired.changes == ()
    assert np.array_equal(repaired.cut.chains.curves, found.cut.chains.curves)


@pytest.mark.parametrize(
    "top",
    [
        "M40 0 V12 L37 21 L50 13 V27 L37 19 L40 28 V40",
        "M40 0 V14 C40 24 43 24 46 17 C56 5 56 35 46 23 C43 16 40 16 40 26 V40",
        "M40 0 V14 L42 20 L50 14 V26 L42 20 L40 26 V40",
    ],
    ids=["four crossings", "two crossings", "touching"],
)
def test_a_crossed_neck_is_parted_and_the_head_stays_on_its_piece(tmp_path, top):
    found, repaired = read_and_repair(tmp_path, (top, *SOUND[1:]))
    assert "crossing" in kinds_of(found.faults) and "lines parted" in kinds_of(repaired.changes)
    assert (len(repaired.cut.pieces), repaired.faults) == (4, ())
    assert repaired.cut.piece_at(48.5, 20) == repaired.cut.piece_at(30, 10)


def test_a_line_under_a_tab_goes_and_the_tab_stays(tmp_path):
    found, repaired = read_and_repair(tmp_path, (OUTLINE, "M40 0 V80", "M40 34 A9.5 9.5 0 1 1 40 46"))
    assert [fault.detail for fault in found.faults] == ["a line under a tab frees 270 mm²"]
    assert sorted(repaired.cut.areas) == pytest.approx([3200 - 266, 3200 + 266], abs=1)


def test_a_round_piece_that_barely_touches_a_seam_is_not_taken_for_a_tab(tmp_path):
    found, _ = read_and_repair(tmp_path, (OUTLINE, "M40 0 V80", "M40 38 A9.5 9.5 0 1 1 40 42"))
    assert "crossing" not in kinds_of(found.faults) and len(found.cut.pieces) == 3


@pytest.mark.parametrize(
    "top",
    [
        TOP.replace("M40 0 V17", "M40 0 l0.9 0.05 l-0.25 0 L39 4 L40 8 V17"),
        TOP.replace("V17", "V5 l0.02 0.9 l0.02 -0.6 L40 7 V17"),
        TOP.replace("V17", "V5 C40 7.4 40 7 40 7 V17"),
    ],
    ids=["hook", "zigzag", "cusp"],
)
def test_a_slip_of_the_pen_costs_no_piece(tmp_path, top):
    repaired = read_and_repair(tmp_path, (top, *SOUND[1:]))[1]
    assert (len(repaired.cut.pieces), repaired.faults) == (4, ())
    assert repaired.cut.areas.sum() == pytest.approx(6400)


def test_sides_that_overshoot_at_the_corners_add_no_area(tmp_path):
    sides = "M-2 0 H82", "M80 -2 V82", "M82 80 H-2", "M0 82 V-2"
    repaired = read_and_repair(tmp_path, (*SOUND[:4], *sides))[1]
    assert kinds_of(repaired.changes) == {"stray line removed"}
    assert (len(repaired.cut.pieces), repaired.cut.areas.sum()) == (4, pytest.approx(6400))


def test_a_wide_gap_in_the_outline_loses_no_piece(tmp_path):
    repaired = read_and_repair(tmp_path, (*SOUND[:4], "M18 0 H80 V80 H0 V0 H10"))[1]
    assert (len(repaired.cut.pieces), repaired.cut.areas.sum()) == (4, pytest.approx(6400))
    with pytest.raises(InputError, match=r"outline is open at \d"):
        read_and_repair(tmp_path, (TOP, BOTTOM, LEFT, RIGHT, "M40 0 H80 V80 H0 V25 L5 20 L0 15"))


def test_loose_pieces_in_a_frame_are_a_tray_puzzle_and_get_no_tabs(tmp_path):
    found, repaired = read_and_repair(tmp_path, (OUTLINE, "M10 10 H70 V70 H10 Z", "M40 10 V70", "M10 40 H70"))
    assert (found.faults, repaired.changes, repaired.cut.piece_count) == ((), (), 4)


def test_the_command_lists_its_changes_and_takes_a_size_and_colours(tmp_path, capsys):
    source = write_svg(tmp_path, FAULTY["loose end"][1], extra='<path stroke="blue" d="M0 5 H80"/>')
    options = ["--size", "16cm", "--cut-colour", "red", "--repair", "-o", str(tmp_path / "out.svg")]
    assert run_check(source, *options, "--json") == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["pieces"], report["width_mm"]) == (4, 160)
    assert report["changes"] == [{"kind": "gap closed", "x": 80, "y": 1}]


def test_the_command_refuses_what_only_merging_would_mend_and_says_where(tmp_path, capsys):
    assert run_check(write_svg(tmp_path, size="11mm"), "--repair", "-o", tmp_path / "out.svg") == 1
    assert "only merging" in (error := capsys.readouterr().err) and " mm" in error
    assert not (tmp_path / "out.svg").exists()

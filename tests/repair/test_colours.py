"""Which lines of a cut file are cut, and at what size."""

import ezdxf
import pytest
from cut_files import BOTTOM, LEFT, OUTLINE, RIGHT, SOUND, TOP, write_svg

from jigsawstudio import InputError, Material
from jigsawstudio.model.import_options import ImportOptions
from jigsawstudio.pipeline.importing import import_cut
from jigsawstudio.pipeline.repairing import repair_puzzle

GRID = ("M20 0 V80", "M60 0 V80", "M0 20 H80", "M0 60 H80")
RINGS = tuple(f"M{x} {y} a4 4 0 1 0 0.01 0 Z" for x in (10, 70) for y in (5, 65))


def group(paths, stroke="none", **attributes):
    more = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f'<g stroke="{stroke}"{more}>' + "".join(f'<path d="{path}"/>' for path in paths) + "</g>"


def read(folder, *groups, **options):
    return import_cut(write_svg(folder, (), extra="".join(groups)), Material(), options=ImportOptions(**options))


def remark_of(puzzle):
    return next(note.text for note in puzzle.notes if note.code == "colours")


@pytest.mark.parametrize("lines", [("M0 8 L80 12", "M8 0 V80"), GRID, RINGS, ("M5 5 L15 9",)])
def test_lines_of_another_colour_stay_engraving_through_repair(tmp_path, lines):
    puzzle = repair_puzzle(read(tmp_path, group(SOUND, "black"), group(lines, "blue")))
    assert (len(puzzle.cut.pieces), len(puzzle.cut.engravings), puzzle.faults, puzzle.changes) == (
        4,
        len(lines),
        (),
        (),
    )
    assert "#000000 as cuts and #0000ff as engraving" in remark_of(puzzle)


def test_filled_artwork_is_engraving_even_in_the_colour_of_the_cuts(tmp_path):
    puzzle = read(tmp_path, group(SOUND, "black"), group(RINGS, fill="black"))
    assert (len(puzzle.cut.pieces), len(puzzle.cut.engravings), puzzle.faults) == (4, 4, ())


@pytest.mark.parametrize("scored", [(), RINGS])
def test_three_colours_that_are_all_cuts_are_all_taken(tmp_path, scored):
    cuts = group([OUTLINE], "black"), group([TOP, BOTTOM], "red"), group([LEFT, RIGHT], "blue")
    puzzle = read(tmp_path, *cuts, group(scored, "lime"))
    assert (len(puzzle.cut.pieces), len(puzzle.cut.engravings), puzzle.faults) == (4, len(scored), ())


def test_seams_that_lock_are_preferred_to_a_scored_grid(tmp_path):
    puzzle = read(tmp_path, group([OUTLINE], "black"), group(SOUND[:4], "red"), group(GRID, "blue"))
    assert (len(puzzle.cut.pieces), len(puzzle.cut.engravings)) == (4, 4)


def test_a_score_across_two_pieces_does_not_make_four(tmp_path):
    puzzle = read(tmp_path, group([OUTLINE, TOP, BOTTOM], "black"), group(["M0 40 H80"], "blue"))
    assert (len(puzzle.cut.pieces), len(puzzle.cut.engravings)) == (2, 1)


def test_two_readings_are_refused_until_the_user_chooses(tmp_path):
    groups = group([OUTLINE], "black"), group(["M40 0 V80", "M0 40 H80"], "red"), group(GRID, "blue")
    with pytest.raises(InputError, match=r"could be.*--cut-colour"):
        read(tmp_path, *groups)
    assert len(read(tmp_path, *groups, cut_colours=("black", "00F")).cut.pieces) == 9
    assert len(read(tmp_path, *groups, engrave_colours=("blue",)).cut.pieces) == 4


@pytest.mark.parametrize("name", ["Score", "my etching", "ENGRAVE-1"])
def test_the_name_of_a_layer_decides_before_its_colour(tmp_path, name):
    puzzle = read(tmp_path, group(SOUND, "black"), group(GRID, "black", id=name))
    assert (len(puzzle.cut.pieces), len(puzzle.cut.engravings)) == (4, 4)


def test_a_layer_named_for_cutting_is_cut_whatever_its_colour(tmp_path):
    puzzle = read(tmp_path, group(SOUND, "black", id="cut"), group(RINGS, "blue", id="holes"))
    assert (puzzle.cut.piece_at(10, 9), len(puzzle.cut.engravings)) == (-1, 0)


def test_colours_decide_in_a_dxf_with_all_on_one_layer(tmp_path):
    document = ezdxf.new(units=ezdxf.units.MM)
    space = document.modelspace()
    for line in import_cut(write_svg(tmp_path), Material()).cut.chains.flatten(0.005):
        space.add_lwpolyline(line, dxfattribs={"layer": "Cuts", "color": 1})
    space.add_line((0, 8), (80, 12), dxfattribs={"layer": "Cuts", "color": 5})
    document.saveas(tmp_path / "cut.dxf")
    cut = import_cut(tmp_path / "cut.dxf", Material()).cut
    assert (len(cut.pieces), len(cut.engravings)) == (4, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cut_colours": ("green",)}, "nothing drawn in #008000, only in #000000"),
        ({"cut_colours": ("reddish",)}, "not a colour"),
        ({"engrave_colours": ("black",)}, "none is left to cut"),
        ({"cut_colours": ("black",), "engrave_colours": ("#000",)}, "both cut and engraved"),
        ({"scale": 0}, "above zero"),
        ({"size": (100, -1)}, "above zero"),
    ],
)
def test_options_that_cannot_be_met_are_refused(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, group(SOUND, "black"), **options)


@pytest.mark.parametrize(("options", "side"), [({"size": 120}, 120), ({"size": (300, 100)}, 100), ({"scale": 2}, 160)])
def test_the_size_asked_for_is_that_of_the_pieces(tmp_path, options, side):
    puzzle = read(tmp_path, group(SOUND, "black"), group(["M-20 5 H40"], "blue"), **options)
    assert puzzle.cut.bounds == pytest.approx((0, 0, side, side), abs=0.005)
    assert puzzle.cut.engravings.ends.ravel() / side * 80 == pytest.approx([-20, 5, 40, 5], abs=0.01)


def test_seams_that_are_only_a_pattern_are_refused(tmp_path):
    pattern = '<pattern id="p" width="40" height="40" patternUnits="userSpaceOnUse"><path d="M0 20 H40"/></pattern>'
    with pytest.raises(InputError, match="convert the pattern to paths"):
        read(tmp_path, pattern, group([OUTLINE], "black", fill="url(#p)"))


@pytest.mark.parametrize("layer", ["Artwork", "Scoresby"])
def test_a_layer_that_holds_the_whole_drawing_is_cut_whatever_its_name(tmp_path, layer):
    assert read(tmp_path, group(SOUND, "black", id=layer)).cut.piece_count == 4

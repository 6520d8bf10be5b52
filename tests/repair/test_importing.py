import ezdxf
import pytest
from cut_files import FAULTY, SOUND, write_svg

import jigsawstudio
from jigsawstudio import Design, InputError, Machine, Material, Outline, Whimsy
from jigsawstudio.model.design import NO_STYLE
from jigsawstudio.pipeline.importing import import_cut
from jigsawstudio.pipeline.repairing import repair_puzzle


def test_a_sound_file_has_no_fault_and_states_its_size(tmp_path):
    puzzle = import_cut(write_svg(tmp_path), Material())
    assert (puzzle.design.style, puzzle.cut.piece_count, puzzle.faults) == (NO_STYLE, 4, ())
    assert "80.00 × 80.00 mm" in puzzle.notes[0].text


@pytest.mark.parametrize("kind", FAULTY)
def test_a_planted_fault_is_found_at_its_place(tmp_path, kind):
    place, paths = FAULTY[kind]
    faults = import_cut(write_svg(tmp_path, paths), Material()).faults
    assert [fault.kind for fault in faults] == [kind, *["unlocked"] * (kind == "sliver")]
    assert (faults[0].x, faults[0].y) == pytest.approx(place, abs=2.5)


@pytest.mark.parametrize("kind", FAULTY)
def test_repair_gives_four_sound_pieces_in_the_same_outline(tmp_path, kind):
    repaired = repair_puzzle(import_cut(write_svg(tmp_path, FAULTY[kind][1]), Material()))
    jigsawstudio.export(repaired, tmp_path / "repaired.svg")
    again = import_cut(tmp_path / "repaired.svg", Material())
    assert (again.cut.piece_count, again.faults) == (4, ())
    assert (*again.cut.size, again.cut.areas.sum()) == pytest.approx((80, 80, 6400), rel=1e-4)


def test_a_dxf_of_loose_lines_in_inches_is_read_at_its_true_size(tmp_path):
    document = ezdxf.new(units=ezdxf.units.IN)
    for line in import_cut(write_svg(tmp_path), Material()).cut.chains.flatten(0.005):
        for start, end in zip(line[:-1] / 25.4, line[1:] / 25.4, strict=True):
            document.modelspace().add_line(start.round(5), end.round(5))
    document.saveas(tmp_path / "cut.dxf")
    puzzle = import_cut(tmp_path / "cut.dxf", Material())
    assert (puzzle.cut.piece_count, len(puzzle.cut.seams), puzzle.faults) == (4, 8, ())
    assert puzzle.cut.size == pytest.approx((80, 80), abs=0.001)


def test_engraving_is_kept_and_guides_are_not(tmp_path):
    extra = '<g id="engrave-name"><path d="M5 5 L15 5"/></g><g id="guides"><path d="M0 9 H80"/></g>'
    puzzle = import_cut(write_svg(tmp_path, extra=extra), Material())
    assert (puzzle.cut.piece_count, puzzle.faults) == (4, ())
    assert puzzle.cut.engravings.ends.round(3).tolist() == [[[5, 5], [15, 5]]]


def test_positions_are_from_the_top_left_of_the_pieces(tmp_path):
    puzzle = import_cut(write_svg(tmp_path, (*SOUND, "M-9 -5 H-3")), Material())
    assert puzzle.cut.bounds == pytest.approx((0, 0, 80, 80), abs=1e-3)
    assert sorted((round(fault.x), round(fault.y)) for fault in puzzle.faults) == [(-9, -5), (-3, -5)]


@pytest.mark.parametrize("size", ["3mm", "25000mm", "9000000mm"])
def test_a_file_of_no_possible_size_is_refused(tmp_path, size):
    with pytest.raises(InputError, match=r"cut\.svg.*check its units"):
        import_cut(write_svg(tmp_path, size=size), Material())


@pytest.mark.parametrize(
    "design",
    [
        Design(pieces=24, size=(150, 100)),
        Design(style="starfish", pieces=20, size=120, outline=Outline(shape="circle", frame=8)),
        Design(style="voronoi", pieces=30, size=180, whimsies=(Whimsy(name="cat"),), machine=Machine(numbers=True)),
        Design(pieces=30, size=200, outline=Outline(shape="text", text="O")),
        Design(pieces=12, size=(120, 90), machine=Machine(layout="spaced")),
    ],
    ids=["plain", "tray", "whimsy", "hole", "spaced"],
)
def test_our_own_files_check_clean(tmp_path, design):
    puzzle = jigsawstudio.generate(design)
    for path in jigsawstudio.export(puzzle, tmp_path / "a.svg", tmp_path / "a.dxf").paths:
        again = import_cut(path, design.material)
        assert again.faults == ()
        assert sorted(again.cut.pieces["kind"]) == sorted(puzzle.cut.pieces["kind"])

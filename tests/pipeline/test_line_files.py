"""Where the lines of a file land on the puzzle."""

import ezdxf
import numpy as np
import pytest

import jigsawstudio as js
from jigsawstudio import Asset, Design, InputError, Outline
from jigsawstudio.cli.design import lines as options
from jigsawstudio.geometry import bezier
from jigsawstudio.pipeline.line_files import read_lines

DESIGN = Design(size=(300, 200), pieces=24)
CIRCLE = '<circle cx="100" cy="80" r="40" fill="none" stroke="black"/>'


def svg(body, page='width="300mm" height="200mm" viewBox="0 0 300 200"'):
    return Asset("lines.svg", f'<svg xmlns="http://www.w3.org/2000/svg" {page}>{body}</svg>'.encode())


def boxes(lines):
    return [pytest.approx(bezier.bounds(line.chain), abs=0.05) for line in lines]


@pytest.mark.parametrize(
    ("file", "box"),
    [
        (svg(CIRCLE), (60, 40, 140, 120)),
        (svg(CIRCLE, 'viewBox="0 0 600 400"'), (30, 20, 70, 60)),
        (svg(CIRCLE, 'width="80mm" height="80mm" viewBox="60 40 80 80"'), (110, 60, 190, 140)),
        (
            svg(
                f'<rect x="50" y="30" width="150" height="100" fill="none" stroke="red"/>{CIRCLE}',
                'width="210mm" height="297mm" viewBox="0 0 210 297"',
            ),
            (20, 20, 180, 180),
        ),
    ],
    ids=["the puzzle's page", "no unit", "a tight page", "a smaller copy of the outline"],
)
def test_a_drawing_lands_where_it_was_meant(file, box):
    assert boxes(read_lines(file, DESIGN)) == [box]


@pytest.mark.parametrize("outline", [Outline(), Outline(shape="heart"), Outline(shape="star", frame=12)])
def test_lines_drawn_over_an_exported_cut_keep_their_place(outline, tmp_path):
    design = DESIGN.but(outline=outline)
    js.export(js.generate(design), tmp_path / "cut.svg")
    drawn = '<path d="M100 80 L130 120" transform="scale(3.7795276)" stroke="blue"/></svg>'
    file = Asset("over.svg", (tmp_path / "cut.svg").read_text().replace("</svg>", drawn).encode())
    assert boxes(read_lines(file, design)) == [(100, 80, 130, 120)]


def test_a_dxf_is_measured_from_the_bottom_left(tmp_path):
    document = ezdxf.new(units=4)
    document.modelspace().add_circle((100, 50), 30)
    document.saveas(tmp_path / "a.dxf")
    assert boxes(read_lines(Asset.read(tmp_path / "a.dxf"), DESIGN)) == [(70, 120, 130, 180)]


def test_the_middle_of_a_ring_keeps_the_puzzles_style():
    ring = svg(CIRCLE + CIRCLE.replace('r="40"', 'r="20"'))
    assert [line.style for line in read_lines(ring, DESIGN, "area", style="maze")] == ["maze", ""]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<path d="M9 9 L99 99" stroke="red" fill="none"/>', "no closed shape"),
        ('<rect width="300" height="200" stroke="red" fill="none"/>', "only the puzzle's outline"),
    ],
)
def test_a_file_with_no_area_is_refused(body, words):
    with pytest.raises(InputError, match=words):
        read_lines(svg(body), DESIGN, "area")


def test_the_options_say_what_each_file_is(tmp_path):
    path = tmp_path / "a=b.svg"
    path.write_bytes(svg(CIRCLE).data)
    given = {"lines": [f"{path}", f"{path}=exact"], "area": [f"{path}=Hex,exact,18,5mm,jitter=0,5", f"{path}=hole"]}
    lines = options.apply(DESIGN, given).lines
    assert [(line.role, line.tabs) for line in lines[:3]] == [("seam", True), ("seam", False), ("area", False)]
    assert (lines[2].style, lines[2].piece_size, lines[2].settings) == ("hex", 18.5, {"jitter": 0.5})
    assert lines[3].role == "hole" and np.allclose(lines[3].points, lines[0].points)
    with pytest.raises(InputError, match="say what fills it"):
        options.apply(DESIGN, {"lines": [], "area": [str(path)]})


def test_separate_lines_that_meet_are_one_loop():
    sides = ("M50 50H120", "M120 110V50.1", "M120 110H50", "M50 110V50")
    (line,) = read_lines(svg("".join(f'<path d="{d}" stroke="black"/>' for d in sides)), DESIGN, "hole")
    assert line.is_loop and boxes([line]) == [(50, 50, 120, 110)]


def test_a_shape_that_crosses_itself_gives_what_it_encloses():
    lines = js.read_lines(svg('<path d="M50 50L250 150V50L50 150Z"/>'), DESIGN, "area", style="classic")
    assert sorted(round(bezier.bounds(line.chain)[0]) for line in lines) == [50, 150]
    assert not js.generate(DESIGN.but(lines=lines)).faults

import math

import numpy as np
import pytest
import shapely
import svgelements
from drawings import LINE, dxf, svg
from ezdxf.math import rational_bspline_from_arc

from jigsawstudio.geometry import bezier
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.readers.drawing import read_drawing
from jigsawstudio.readers.shapes import corner_and_size
from jigsawstudio.readers.svg.paths import parse_path
from jigsawstudio.regions.silhouette import read_outline

SQUARE = '<rect x="10" y="10" width="50" height="50"/>'
INKSCAPE = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'


def size_of(asset):
    return tuple(corner_and_size(read_drawing(asset).cuts)[1])


@pytest.mark.parametrize(
    "data",
    [
        "M10 10h20v20H5V12l1-1-2 .5z l5 5",
        "m1,2 3,4c1 2 3 4 5 0s4-4 6 0 1 1 2 0S30 30 40 10",
        "M0 0Q10 20 20 0T40 0t10 10q1e1-.5.5 9",
        "M10 10a20 10 30 1020 20A5 5 0 0 1 0 0a9 9 0 11-3 4",
    ],
)
def test_path_data_agrees_with_another_reader(data):
    lines = shapely.multilinestrings(parse_path(data).flatten(0.0005).linestrings())
    path = svgelements.Path(data)
    points = [tuple(segment.point(t)) for segment in path[1:] for t in np.linspace(0, 1, 9)]
    assert shapely.distance(lines, shapely.points(points)).max() < 0.002
    assert lines.length == pytest.approx(path.length(error=1e-6), rel=1e-4)


@pytest.mark.parametrize(
    ("page", "before", "side", "millimetres", "reason"),
    [
        ('width="10in" height="10in" viewBox="0 0 1000 1000"', "", 500, 127, "states"),
        ('width="20cm" viewBox="-5 -5 40 80"', "", 36, 180, "states"),
        ('width="210mm" height="297mm"', "", 480, 127, "states"),
        (f'{INKSCAPE} inkscape:version="0.48" width="210mm" height="297mm"', "", 450, 127, "states"),
        (f'{INKSCAPE} inkscape:version="1.2" width="500" height="500"', "", 480, 127, "96 dpi"),
        ('viewBox="0 0 600 600"', "<!-- Generator: Adobe Illustrator 24 -->", 283.4646, 100, "72 dpi"),
        ('viewBox="0 0 24 24" data-name="icon"', "", 20, 300, "300 mm long"),
        ('width="100%" viewBox="0 0 600 600"', "", 450, 450, "1 mm to the unit"),
        ('width="1056px" height="816px"', "", 768, 203.2, "96 dpi"),
        ('width="1056" height="816"', "", 768, 203.2, "96 dpi"),
        ('width="300" height="200"', "", 150, 150, "1 mm to the unit"),
        ('width="24px" height="24px"', "", 20, 300, "300 mm long"),
        ('width="400" height="400" zoomAndPan="magnify" viewBox="0 0 300 300"', "", 144, 50.8, "Canva"),
        ("", "", 4000, 300, "300 mm long"),
    ],
)
def test_the_size_rule(page, before, side, millimetres, reason):
    asset = svg(f'<rect width="{side}" height="{side}"/>', page, before)
    assert size_of(asset) == pytest.approx((millimetres, millimetres), abs=1e-4)
    assert reason in read_drawing(asset).size_reason


@pytest.mark.parametrize(
    "hidden",
    [
        '<g display="none"><circle r="90"/></g>',
        '<g opacity="0"><circle r="90" opacity="1"/></g>',
        '<circle r="90" style="visibility: hidden"/>',
        '<circle r="90" fill-opacity="0"/>',
        '<circle r="90" fill="transparent"/>',
        '<circle r="90" class="a b"/><style>/* x */ circle.b{fill:none} .a{fill:red}</style>',
        '<defs><circle r="90"/></defs><symbol><circle r="90"/></symbol><mask><circle r="90"/></mask>',
        '<rect width="100%" height="100%" fill="none"/>',
    ],
)
def test_what_is_hidden_or_only_defined_is_skipped(hidden):
    assert size_of(svg(SQUARE + hidden)) == pytest.approx((50, 50))


def test_transforms_uses_and_symbols_are_applied():
    body = """<symbol id="s" viewBox="0 0 1 1"><rect width="1" height="1"/></symbol>
        <g transform="translate(100) rotate(90) scale(2 1)"><use xlink:href="#s" x="5" width="20" height="20"/></g>
        <svg x="150" y="10" width="10" height="10" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>"""
    assert size_of(svg(body)) == pytest.approx((80, 40))


def test_layers_that_are_not_cuts_are_told_apart():
    line = f'<path {LINE} d="M0 0H190"/>'
    body = f'{SQUARE}<g id="Engrave-1"><g>{line}</g></g><g {INKSCAPE} inkscape:label="guides">{line}</g>'
    drawing = read_drawing(svg(body))
    assert [shape.role for shape in drawing.shapes] == ["cut", "engrave", "guide"]
    assert drawing.engravings.ends.tolist() == pytest.approx(np.array([[(-10, -10), (180, -10)]]))


@pytest.mark.parametrize(
    ("name", "role"),
    [("score-numbers", "engrave"), ("regmarks", "mark"), ("mark-1", "mark"), ("Markham", "cut"), ("Scoresby", "cut")],
)
def test_a_role_is_named_by_a_whole_word(name, role):
    assert read_drawing(svg(f'{SQUARE}<circle id="{name}" r="9"/>')).shapes[1].role == role


def test_nothing_outside_the_file_is_opened(tmp_path):
    other = tmp_path / "other.svg"
    other.write_bytes(svg('<circle id="c" r="90"/>').data)
    drawing = read_drawing(svg(f'{SQUARE}<use href="{other}#c"/><image href="{other.as_uri()}"/>'))
    assert len(drawing.shapes) == 1
    assert "not followed" in str(drawing.notes)
    with pytest.raises(InputError):
        read_drawing(svg(f"{SQUARE}&x;", before=f'<!DOCTYPE svg [<!ENTITY x SYSTEM "{other.as_uri()}">]>'))


@pytest.mark.parametrize("binary", [False, True])
def test_a_dxf_in_inches_with_y_up(binary):
    drawing = read_drawing(dxf(lambda space: space.add_lwpolyline([(0, 0), (4, 0), (0, 2)]), 1, binary))
    assert drawing.cuts.ends[0] == pytest.approx(np.array([(0, 50.8), (0, 0)]))


@pytest.mark.parametrize(
    "draw",
    [
        lambda space: space.add_circle((7, 7), 500),
        lambda space: space.add_lwpolyline([(0, 0, 1), (1000, 0, 1)], "xyb", close=True),
        lambda space: space.add_ellipse((0, 0), (500, 0), 1),
        lambda space: space.add_spline().apply_construction_tool(rational_bspline_from_arc(radius=500)),
    ],
    ids=["circle", "bulges", "ellipse", "spline"],
)
def test_every_kind_of_dxf_circle_is_round(draw):
    points = read_drawing(dxf(draw)).cuts.flatten(0.001).points
    assert np.abs(bezier.norms(points - 500) - 500).max() < 0.01


@pytest.mark.parametrize("ending", [b"\r\n", b"\r", b"  \n"])
def test_a_dxf_with_other_line_endings(ending):
    data = dxf(lambda space: space.add_circle((0, 0), 9)).data
    assert size_of(Asset("a.DXF", data.replace(b"\n", ending))) == pytest.approx((18, 18))


def test_dxf_blocks_and_layers():
    def draw(space):
        space.doc.blocks.new("bar", base_point=(1, 1)).add_line((1, 1), (11, 1))
        space.doc.layers.add("old").off()
        space.add_blockref("bar", (0, 0), {"xscale": -2, "rotation": 45})
        space.add_blockref("bar", (0, 0), {"layer": "MARKS"}).grid((2, 3), (20, 20))
        space.add_circle((0, 0), 99, {"layer": "old"})

    drawing = read_drawing(dxf(draw))
    assert [shape.role for shape in drawing.shapes] == ["cut"] + ["mark"] * 6
    assert drawing.cuts.ends[0] == pytest.approx(np.array([(1, 0), (0, 1)]) * 20 / math.sqrt(2))


def _block_in_itself(space):
    space.doc.blocks.new("a").add_blockref("a", (0, 0))
    space.add_blockref("a", (0, 0))


DOUBLING = "".join(f'<g id="g{n}"><use href="#g{n + 1}"/><use href="#g{n + 1}"/></g>' for n in range(40))


@pytest.mark.parametrize(
    ("asset", "words"),
    [
        (Asset("a.svg", b""), "empty"),
        (Asset("a.txt", b"hello"), "not an .svg"),
        (Asset("a.svg", svg(SQUARE).data[:-9]), "cut short"),
        (Asset("a.dxf", dxf(lambda space: space.add_circle((0, 0), 9)).data[:-900]), "cut short"),
        (Asset("a.svg", b" " * 2**26), "limit"),
        (svg(f'<path d="M0 0{"h1v1" * 150_000}"/>'), "more than 250,000 points"),
        (svg(""), "no visible lines"),
        (svg("<text>Hi</text>"), "convert it to paths"),
        (svg('<rect width="200" height="200" fill="white"/><image href="data:,"/>'), "trace it"),
        (dxf(lambda space: space.add_text("Hi")), "convert it to paths"),
        (svg('<path d="M0 0L5 NaN"/>'), "damaged"),
        (svg('<path d="M0 0L5 1e999L1 1"/>'), "out of range"),
        (svg('<g id="a"><use href="#a"/></g>'), "refers to itself"),
        (dxf(lambda space: space.doc.paperspace().add_line((0, 0), (9, 9))), "move it to model space"),
        (svg(f'<g id="Picture frame">{SQUARE}</g>'), "starts with 'picture'"),
        (dxf(_block_in_itself), "refers to itself"),
        (svg(f'{DOUBLING}<g id="g40"/>'), "elements"),
    ],
)
def test_a_bad_file_gets_one_clear_line(asset, words):
    with pytest.raises(InputError, match=words) as refusal:
        read_outline(asset)
    assert asset.name in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_an_svg_in_an_encoding_that_is_not_read_names_the_fix():
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_drawing(svg(SQUARE, before='<?xml version="1.0" encoding="Shift_JIS"?>'))

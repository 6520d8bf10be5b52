import re
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from cutting import cut_lines, cuts_of, dxf_document, dxf_paths, on_machine, puzzle_of, svg_paths

from jigsawstudio.cam.operations import Operation
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.cam.profiles import profile_of
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.material import Material
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.profiles import PROFILES
from jigsawstudio.readers.drawing import read_drawing
from jigsawstudio.readers.dxf import runs as dxf_runs
from jigsawstudio.writers.dxf import dxf_bytes
from jigsawstudio.writers.numerals import format_numbers
from jigsawstudio.writers.svg import svg_bytes

SVG = "{http://www.w3.org/2000/svg}"


def written(write, puzzle=None, **settings):
    puzzle = on_machine(puzzle or puzzle_of(), **settings)
    return write(lay_out(puzzle).with_marks_merged().sheets[0], profile_of(puzzle.design.machine))


def paths_in(data):
    return list(ElementTree.fromstring(data).iter(f"{SVG}path"))


def test_numbers_are_spelled_plainly():
    numbers = np.array([0, -0.0004, -0.25, 1.9996, 1200.05, 7e-3])
    assert format_numbers(np.full(6, b" "), numbers, 3) == b" 0 0 -0.25 2 1200.05 0.007"


@pytest.mark.parametrize("profile", [name for name, profile in PROFILES.items() if not profile.tool])
def test_both_formats_agree_with_the_cut_in_every_laser_profile(profile):
    puzzle = puzzle_of()
    for paths in (svg_paths(written(svg_bytes, profile=profile)), dxf_paths(written(dxf_bytes, profile=profile))):
        lines = cut_lines(paths)
        assert len(lines) == lay_out(puzzle).pierces
        assert shapely.length(lines).sum() == pytest.approx(puzzle.cut.length, rel=2e-3)
        assert shapely.total_bounds(lines) == pytest.approx((0, 0, 150, 100), abs=0.002)
        assert paths[-1][0] == "outline"


def test_the_dxf_follows_the_curves_the_right_way_up():
    puzzle = puzzle_of(size=(120.0, 120.0), outline=Outline(shape="circle"))
    drawn = cuts_of(lay_out(puzzle).sheets[0]).flatten(0.0005).linestrings()
    errors = shapely.hausdorff_distance(cut_lines(dxf_paths(written(dxf_bytes, puzzle))), drawn)
    assert errors.max() <= 0.0206 and errors[-1] <= 0.005


@pytest.mark.parametrize(("profile", "dpi"), [("standard", 96), ("cricut", 72)])
def test_the_size_is_right_with_or_without_the_units(profile, dpi):
    root = ElementTree.fromstring(written(svg_bytes, puzzle_of(size=(152.4, 101.6)), profile=profile))
    assert (root.get("width"), root.get("height")) == ("152.4mm", "101.6mm")
    assert root.get("viewBox") == f"0 0 {6 * dpi} {4 * dpi}"


def test_the_svg_holds_only_plain_unfilled_paths():
    heart = puzzle_of(size=150.0, outline=Outline(shape="heart"))
    data = written(svg_bytes, heart, profile="k40")
    root, paths = ElementTree.fromstring(data), paths_in(data)
    assert {element.tag.removeprefix(SVG) for element in root.iter()} == {"svg", "g", "path"}
    assert [group.get("id") for group in root] == ["seams", "outline"]
    assert len({path.get("id") for path in paths}) == len(paths)
    for path in paths:
        assert set(path.attrib) == {"id", "d", "fill", "stroke", "stroke-width", "style"}
        assert path.get("fill") == "none" and f"stroke:{path.get('stroke')}" in path.get("style")
        assert re.fullmatch(r"M[-\d. LC]+Z?", path.get("d"))
    assert "C" in paths[-1].get("d")
    lines = cut_lines(svg_paths(data))
    ends = cuts_of(lay_out(heart).sheets[0]).ends
    assert [path.get("d").endswith("Z") for path in paths] == (ends[:, 0] == ends[:, 1]).all(axis=1).tolist()
    assert shapely.contains(shapely.Polygon(lines[-1]).buffer(0.02), lines).all()


@pytest.mark.parametrize(
    "settings", [{}, {"jig": True, "mirror": True}, {"layout": "spaced", "numbers": True}, {"bed": "90x90"}]
)
def test_everything_is_on_the_page(settings):
    data = written(svg_bytes, puzzle_of(size=(152.4, 101.6)), **settings)
    page = [float(ElementTree.fromstring(data).get(side).removesuffix("mm")) for side in ("width", "height")]
    points = np.concatenate([points for _, points in svg_paths(data)])
    assert (points > -1e-3).all() and (points < np.add(page, 1e-3)).all()


def test_the_default_svg_has_one_path_for_each_colour():
    scores, cuts = paths_in(written(svg_bytes, numbers=True))
    assert (scores.get("stroke"), cuts.get("stroke")) == ("#0000FF", "#FF0000")
    assert cuts.get("data-layers") == f"seams:{lay_out(puzzle_of()).pierces - 1} outline:1"


def test_a_path_too_long_for_xml_parsers_is_divided(monkeypatch):
    whole = svg_paths(written(svg_bytes))
    monkeypatch.setattr(sys.modules[svg_bytes.__module__], "_LONGEST_PATH", 2000)
    data = written(svg_bytes)
    assert len(paths_in(data)) > 2
    assert [(layer, points.tolist()) for layer, points in svg_paths(data)] == [(a, b.tolist()) for a, b in whole]


def test_a_hairline_survives_and_owes_nothing_to_the_kerf():
    wide_beam = replace(puzzle_of(), design=puzzle_of().design.but(material=Material(kerf=0.5)))
    for puzzle in (puzzle_of(), wide_beam):
        (width,) = {path.get("stroke-width") for path in paths_in(written(svg_bytes, puzzle, stroke=0.001))}
        assert float(width) * 25.4 / 96 == pytest.approx(0.001, rel=1e-3)
    assert float(paths_in(written(svg_bytes, profile="epilog"))[0].get("stroke-width")) * 25.4 / 96 < 0.0101


@pytest.mark.parametrize("profile", ["lightburn", "glowforge", "xtool"])
def test_sorting_by_colour_keeps_the_order(profile):
    colours = [path.get("stroke") for path in paths_in(written(svg_bytes, profile=profile, numbers=True))]
    assert colours == sorted(colours) and len(set(colours)) == 3 and colours[-1] != colours[-2]


@pytest.mark.parametrize(
    ("version", "code", "entity"), [("r2000", "AC1015", "LWPOLYLINE"), ("r12", "AC1009", "POLYLINE")]
)
def test_the_dxf_is_sound_and_has_one_straight_polyline_per_stroke(version, code, entity):
    data = written(dxf_bytes, dxf=version, numbers=True, marks="on")
    document = dxf_document(data)
    audit = document.audit()
    assert (document.dxfversion, audit.errors, audit.fixes) == (code, [], [])
    assert {line.dxftype() for line in document.modelspace()} == {entity}
    assert not any(line.has_arc for line in document.modelspace())
    assert [document.layers.get(name).color for name in ("score-numbers", "seams", "outline")] == [5, 1, 1]
    assert (b"LWPOLYLINE" in data) == (version == "r2000")


def test_the_dxf_is_in_millimetres_and_its_handles_are_unique():
    data = written(dxf_bytes)
    header = dxf_document(data).header
    assert (header["$INSUNITS"], header["$MEASUREMENT"], header["$EXTMAX"][:2]) == (4, 1, (150, 100))
    lines = data.decode().splitlines()
    seed, *handles = (int(value, 16) for code, value in zip(lines[::2], lines[1::2], strict=True) if int(code) == 5)
    assert len(set(handles)) == len(handles) and max(handles) < seed


@pytest.mark.parametrize("repeat", [False, True])
def test_a_repeated_point_keeps_the_last_side_for_readers_that_ignore_the_flag(repeat):
    outline = dxf_document(written(dxf_bytes, repeat_point=repeat)).modelspace()[-1]
    assert outline.closed
    assert (shapely.LineString(outline.get_points("xy")).length == pytest.approx(500)) == repeat


@pytest.mark.parametrize(("write", "version"), [(svg_bytes, "auto"), (dxf_bytes, "r2000"), (dxf_bytes, "r12")])
def test_a_file_is_the_same_however_it_is_batched(monkeypatch, write, version):
    whole = written(write, dxf=version)
    monkeypatch.setattr(sys.modules[Operation.__module__], "_CURVES_PER_BATCH", 7)
    assert written(write, dxf=version) == whole


@pytest.mark.parametrize("version", ["r2000", "r12"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_dxf_reads_the_same_however_it_is_batched(monkeypatch, version, line_end):
    file = Asset("a.dxf", written(dxf_bytes, dxf=version).replace(b"\n", line_end))
    whole = read_drawing(file)
    monkeypatch.setattr(dxf_runs, "_BATCH", 50)
    batched = read_drawing(file)
    assert len(batched.shapes) > len(whole.shapes)
    assert np.array_equal(batched.cuts.curves, whole.cuts.curves)

import io
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import shapely
from drawings import LINE, area_of, assert_sound, build_region, counts_of, notes_of, region_of, size_of, svg
from PIL import Image

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.cut import PieceKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.regions.shapes import SHAPES

OVAL = svg('<ellipse cx="100" cy="100" rx="90" ry="45"/>')
PLATE = svg(
    f'<g {LINE}><rect width="180" height="100"/><circle cx="130" cy="60" r="20"/><circle cx="130" cy="60" r="5"/>'
    '<circle cx="40" cy="30" r="15"/></g>'
)


def built(size=None, **outline):
    region = build_region(Design(size=size, outline=Outline(**outline)))[0]
    assert_sound(region)
    return region


@pytest.mark.parametrize("shape", SHAPES)
def test_a_built_in_shape_has_the_size_asked_for(qapp, shape):
    region = built(400, shape=shape)
    assert region.bounds[:2] == pytest.approx((0, 0), abs=1e-9)
    assert max(size_of(region)) == pytest.approx(400, abs=1e-9)
    assert not region.notes


def test_width_and_height_stretch_an_ellipse_but_distort_nothing_else():
    assert size_of(built((300, 100), shape="ellipse")) == pytest.approx((300, 100))
    for region, size in ((built((300, 100), shape="circle"), (100, 100)), (region_of(OVAL, (300, 100)), (200, 100))):
        assert size_of(region) == pytest.approx(size)
        assert "fitted inside 300 × 100 mm" in notes_of(region)


def test_a_corner_radius_over_half_the_side_is_clamped():
    assert area_of(built((300, 100), corner_radius=900)) == pytest.approx(200 * 100 + math.pi * 2500, abs=0.1)


def test_a_file_keeps_its_size_unless_it_is_scaled():
    assert notes_of(region_of(OVAL)) == "The outline is 180.00 × 90.00 mm, as the file states"
    assert size_of(region_of(OVAL, scale=1.5)) == pytest.approx((270, 135), abs=1e-9)
    with pytest.raises(InputError, match="set a size"):
        region_of(OVAL, scale=1000)


def test_a_rectangle_follows_its_picture_and_fits_whole_pieces():
    data = io.BytesIO()
    Image.new("RGB", (30, 60)).save(data, "PNG")
    design = Design(picture=Picture(file=Asset("a.png", data.getvalue())))
    assert size_of(build_region(design)[0]) == (150, 300)
    assert size_of(build_region(design.but(piece_size=22))[0]) == (132, 286)
    assert size_of(build_region(Design())[0]) == (300, 200)


def test_an_inner_contour_switches_to_a_whimsy_and_its_inner_lines_to_engraving():
    assert counts_of(region_of(PLATE)) == (2, 2)
    for size in (None, 900):
        region = region_of(PLATE, size, whimsy_holes=(1,))
        assert (counts_of(region), region.whimsy_count, len(region.engravings)) == ((1, 1), 1, 1)
    cut = region_of(PLATE, whimsy_holes=(1,)).divided_by(Seams.of([]))
    assert cut.pieces["kind"][cut.piece_at(130, 60)] == PieceKind.WHIMSY


@pytest.mark.parametrize("outline", [{"shape": shape} for shape in SHAPES] + [{"file": PLATE}])
def test_a_frame_is_one_piece_of_its_width_around_the_puzzle(qapp, outline):
    region = built(300, frame=12, **outline)
    cut = region.divided_by(Seams.of([]))
    assert cut.bounds[:3] == pytest.approx((0, 0, 324), abs=0.02 if outline.get("shape") != "hexagon" else 4)
    assert (cut.pieces["kind"] == PieceKind.FRAME).sum() == 1
    assert region.area.distance(shapely.LineString(region.frame.flatten(0.005)[0])) == pytest.approx(12, abs=0.04)
    assert SeamKind.FRAME in region.walls.records["kind"]


def test_a_frame_joins_parts_that_lie_far_apart():
    region = region_of(svg('<circle cx="20" cy="20" r="20"/><circle cx="180" cy="90" r="20"/>'), frame=5)
    assert len(region.frame) == 1
    assert shapely.Polygon(region.frame.flatten(0.01)[0]).contains(region.area)


def test_letters_are_parts_with_holes_until_they_are_joined(qapp):
    with ThreadPoolExecutor(1) as thread:
        assert counts_of(thread.submit(built, shape="text", text="HOB").result()) == (3, 3)
    assert counts_of(built(shape="text", text="HOB", spacing=-0.6))[0] == 1
    assert area_of(built(shape="text", text="H", weight=1)) > 1.2 * area_of(built(shape="text", text="H", weight=0))


def test_text_needs_no_display_and_leaves_no_application_behind():
    script = """
import sys
from jigsawstudio import Design, Outline
from jigsawstudio.regions.building import border_of
border_of(Design())
assert "PySide6" not in sys.modules
for text in ("I", "II"):
    print(len(border_of(Design(outline=Outline(shape="text", text=text))).region.walls))
assert sys.modules["PySide6.QtGui"].QGuiApplication.instance() is None
"""
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    result = subprocess.run([sys.executable, "-c", script], env=bare, capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["1", "2"]


@pytest.mark.parametrize(
    ("outline", "words"),
    [
        ({"shape": "hart"}, "did you mean heart"),
        ({"frame": 0.5}, "would break"),
        ({"shape": "text", "text": " "}, "no letters"),
        ({"shape": "text", "text": "A" * 500}, "at most"),
        ({"shape": "text", "font": "No Such Face"}, "unknown font"),
        ({"file": svg('<rect width="100" height="1"/>')}, "make it larger"),
    ],
)
def test_an_impossible_outline_is_refused(qapp, outline, words):
    with pytest.raises(InputError, match=words):
        built(**outline)

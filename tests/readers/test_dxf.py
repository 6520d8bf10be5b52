import math

import numpy as np
import pytest
from cutting import on_machine, puzzle_of
from drawings import area_of, counts_of, dxf, region_of, size_of

from jigsawstudio import export
from jigsawstudio.model.asset import Asset
from jigsawstudio.readers.drawing import read_drawing, scale_drawing
from jigsawstudio.readers.shapes import corner_and_size

SQUARE = [(0, 0), (100, 0), (100, 100), (0, 100)]


@pytest.mark.parametrize("binary", [False, True])
def test_colours_come_from_the_entity_its_layer_or_its_block(binary):
    def draw(space):
        space.doc.layers.add("blue", color=5)
        space.doc.layers.add("teal").rgb = (0, 128, 128)
        space.doc.blocks.new("bar").add_line((0, 0), (9, 9), {"color": 0})
        for settings in ({}, {"color": 1}, {"true_color": 0x123456}, {"layer": "blue"}, {"layer": "teal"}):
            space.add_line((0, 0), (90, 9), settings)
        space.add_blockref("bar", (0, 0), {"color": 3})
        space.add_hatch(color=2).paths.add_polyline_path(SQUARE)

    *lines, hatch = read_drawing(dxf(draw, binary=binary)).shapes
    assert [line.stroke for line in lines] == ["#000000", "#ff0000", "#123456", "#0000ff", "#008080", "#00ff00"]
    assert (hatch.fill, hatch.stroke) == ("#ffff00", None)


@pytest.mark.parametrize("size", [(80, 60), (1800, 900)])
def test_our_own_r12_file_reads_back_at_its_size(size, tmp_path):
    export(on_machine(puzzle_of(size=size, pieces=6), profile="rdworks"), tmp_path / "cut.dxf")
    drawing = read_drawing(Asset.read(tmp_path / "cut.dxf"))
    assert corner_and_size(drawing.cuts)[1] == pytest.approx(size, abs=0.01)


@pytest.mark.parametrize(("side", "millimetres"), [(12, 304.8), (200, 200), (2, 300)])
def test_imperial_measurement_means_inches_if_that_gives_a_likely_size(side, millimetres):
    def draw(space):
        space.doc.header["$MEASUREMENT"] = 0
        space.add_circle((0, 0), side / 2)

    assert size_of(region_of(dxf(draw, units=0)))[0] == pytest.approx(millimetres, abs=0.01)


def test_a_drawing_takes_another_size():
    drawing = scale_drawing(read_drawing(dxf(lambda space: space.add_circle((7, 7), 50))), 2, "as asked")
    assert np.concatenate(corner_and_size(drawing.cuts)) == pytest.approx((0, 0, 200, 200))
    assert (drawing.unit, drawing.size_reason) == (2, "as asked")


@pytest.mark.parametrize("with_boundary", [False, True])
def test_a_hatch_counts_as_its_boundary(with_boundary):
    def draw(space):
        hatch = space.add_hatch()
        hatch.paths.add_polyline_path(SQUARE)
        hatch.paths.add_edge_path().add_arc((50, 50), 20)
        if with_boundary:
            space.add_lwpolyline(SQUARE, close=True)
            space.add_circle((50, 50), 20)

    region = region_of(dxf(draw))
    assert area_of(region) == pytest.approx(10_000 - math.pi * 400, abs=5)
    assert counts_of(region) == (1, 1)


def test_a_closed_spline_of_fit_points_is_a_loop_through_them():
    def draw(space):
        space.add_spline([(100, 0), (200, 100), (100, 200), (0, 100)]).closed = True

    region = region_of(dxf(draw))
    assert size_of(region) == pytest.approx((200, 200))
    assert area_of(region) == pytest.approx(30_500)  # four cubics with handles of 50


def test_the_frame_of_a_spline_fit_polyline_is_not_drawn():
    def draw(space):
        polyline = space.add_polyline2d([], close=True, dxfattribs={"flags": 4})
        polyline.append_vertices(np.multiply(SQUARE, 3), {"flags": 16})
        polyline.append_vertices(SQUARE, {"flags": 8})

    assert area_of(region_of(dxf(draw))) == pytest.approx(10_000)


@pytest.mark.parametrize(("switch", "layers"), [("off", [("part",), ("0",)]), ("freeze", [("0",)])])
def test_a_layer_that_is_off_hides_only_layer_0_of_a_block(switch, layers):
    def draw(space):
        getattr(space.doc.layers.add("hidden"), switch)()
        block = space.doc.blocks.new("b")
        block.add_circle((0, 0), 90)
        block.add_circle((0, 0), 50, {"layer": "part"})
        space.add_blockref("b", (0, 0), {"layer": "hidden"})
        space.add_circle((0, 0), 20)

    assert [shape.layers for shape in read_drawing(dxf(draw)).shapes] == layers

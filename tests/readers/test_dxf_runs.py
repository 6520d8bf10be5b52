"""Straight lines are read in bulk from a text DXF, and one by one from a binary one. Both must agree."""

import io

import ezdxf
import numpy as np
import pytest

from jigsawstudio.model.asset import Asset
from jigsawstudio.readers.drawing import read_drawing

CORNERS = [(0, 0), (90, 5), (90, 5), (120, 70), (10, 60)]


def medley(version):
    document = ezdxf.new(version)
    document.layers.add("off").off()
    block, space = document.blocks.new("part"), document.modelspace()
    for layout in (block, space, document.paperspace()):
        layout.add_point((1, 1))
        for step, layer in enumerate(("0", "0", "off", "engrave", "cut", "cut")):
            layout.add_line((step, 3, 9), (40, 7 * step), {"layer": layer})
        layout.add_line((5, 5), (5, 5))
        layout.add_arc((30, 30), 8, 0, 100)
        layout.add_polyline2d(CORNERS, close=True)
        layout.add_polyline2d([(0, 0, 0.5), (30, 9, 0)], format="xyb")
        layout.add_polyline2d(CORNERS, dxfattribs={"extrusion": (0, 0, -1)})
        layout.add_polyline3d([(1, 2, 3), (40, 50, 60), (7, 80, 9)])
        layout.add_polyline2d([(3, 3)])
        layout.add_polyface().append_face([(0, 0, 0), (500, 0, 0), (0, 500, 0)])
        if version != "R12":
            layout.add_line((0, 0), (900, 900), {"invisible": 1})
            layout.add_lwpolyline(CORNERS)
            layout.add_lwpolyline([*CORNERS, CORNERS[0]], close=True)
            layout.add_lwpolyline([(0, 0, 1), (20, 0, 1)], format="xyb", close=True)
            layout.add_lwpolyline(CORNERS, dxfattribs={"extrusion": (0, 0, -1)})
    space.add_blockref("part", (200, 50), {"rotation": 30, "xscale": -2, "layer": "holes"}).add_attrib("A", "b")
    return document


@pytest.mark.parametrize("version", ["R12", "R2000", "R2018"])
def test_runs_read_as_their_entities_do(version):
    document, text, binary = medley(version), io.StringIO(), io.BytesIO()
    document.write(text)
    document.write(binary, "bin")
    bulk, singly = (read_drawing(Asset("a.dxf", data)) for data in (text.getvalue().encode(), binary.getvalue()))

    def layers(drawing):
        return [shape.layers for shape in drawing.shapes for _ in shape.chains]

    assert len(bulk.shapes) < len(singly.shapes)
    assert layers(bulk) == layers(singly)
    assert np.array_equal(bulk.cuts.starts, singly.cuts.starts)
    assert bulk.cuts.curves == pytest.approx(singly.cuts.curves)
    assert bulk.engravings.curves == pytest.approx(singly.engravings.curves)

"""An outline whose points are moved."""

import io

import numpy as np
import pytest
from PIL import Image

from jigsawstudio import Asset, Design, Outline, Picture
from jigsawstudio.geometry import anchors, bezier
from jigsawstudio.pictures.placement import picture_box
from jigsawstudio.pipeline.outline_points import find_outline_loops, redraw_outline

PLATE = Asset(
    "plate.svg",
    b'<svg xmlns="http://www.w3.org/2000/svg" width="220mm" height="120mm" viewBox="-10 -10 220 120">'
    b'<path fill-rule="evenodd" d="M0 0H200V100H0ZM30 32h30v30H30ZM120 30h40v40h-40Z"/>'
    b'<g id="engrave"><path d="M80 80H100" stroke="blue"/></g></svg>',
)


def pull(design, loop=0, shift=(-3, -4)):
    """The design with the loop's most top left anchor moved, and the loops that it should have."""
    old = find_outline_loops(design)
    anchor = int(old.loops[loop][:, 0].sum(axis=1).argmin())
    loops = old.loops.replace_chains(
        {loop: anchors.move_anchor(old.loops[loop], anchor, old.loops[loop][anchor, 0] + shift)}
    )
    return redraw_outline(design, old, loops), loops


@pytest.mark.parametrize(
    "outline",
    [
        *(Outline(shape=shape) for shape in ("rectangle", "circle", "heart", "star")),
        Outline(corner_radius=20, frame=10, edge="wavy"),
        Outline(file=PLATE),
    ],
)
def test_the_outline_has_the_very_points_that_it_was_given(outline):
    design, wanted = pull(Design(outline=outline))
    loops = find_outline_loops(design).loops
    assert len(loops.curves) == len(wanted.curves)
    assert np.sort(loops.swept_areas) == pytest.approx(np.sort(wanted.swept_areas), rel=1e-6)
    assert pull(design)[0].outline.file.name == design.outline.file.name


def test_a_whimsy_of_the_outline_stays_one_when_the_holes_change_order():
    design = Design(outline=Outline(file=PLATE, whimsy_holes=(0,)))
    old = find_outline_loops(design)
    other = int(np.flatnonzero((old.loops.swept_areas < 0) & ~old.is_whimsy)[0])
    new = find_outline_loops(pull(design, other, (0, -8))[0])
    assert new.loops.swept_areas[new.is_whimsy] == pytest.approx([-1600])
    assert new.engravings.lengths == pytest.approx([20])


def test_a_traced_picture_stays_on_its_outline():
    Image.new("RGB", (400, 300)).save(data := io.BytesIO(), "PNG")
    picture = Picture(file=Asset("a.png", data.getvalue()), fit="traced", subject=(50, 50, 350, 250))
    design, _ = pull(Design(size=(150, 100), picture=picture))
    bounds = bezier.bounds(find_outline_loops(design).loops.curves)
    assert picture_box(design.picture, bounds) == pytest.approx((-22, -21, 178, 129), abs=1e-4)

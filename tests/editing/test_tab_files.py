from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw

from jigsawstudio.editing.tab_files import read_tab
from jigsawstudio.geometry import bezier
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.styles.tabs.library import chain_of
from jigsawstudio.styles.tabs.shapes import measure


def svg(body):
    return Asset("tab.svg", f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200">{body}</svg>'.encode())


def png(mode, ground, ink, boxes=(), disc=None):
    image, file = Image.new(mode, (400, 240), ground), BytesIO()
    for box in boxes:
        ImageDraw.Draw(image).rectangle(box, ink)
    if disc:
        ImageDraw.Draw(image).ellipse(disc, ink)
    image.save(file, "PNG")
    return Asset("tab.png", file.getvalue())


@pytest.mark.parametrize("path", ["M10 90H55L45 70H80L65 90H110", "M110 90H65L80 70H45L55 90H10"])
def test_an_open_path_is_the_edge_as_drawn(path):
    shape = read_tab(svg(f'<path fill="none" stroke="red" d="{path}"/>'), "wedge")
    corners = [(0, 0), (0.45, 0), (0.35, 0.2), (0.7, 0.2), (0.55, 0), (1, 0)]
    assert np.allclose(shape.points[::3], corners)


@pytest.mark.parametrize(
    "asset",
    [
        svg('<circle cx="90" cy="90" r="50"/>'),
        png("L", 255, 0, disc=(100, 20, 300, 220)),
        png("L", 0, 255, disc=(100, 20, 300, 220)),
        png("RGBA", (0, 0, 0, 0), "red", disc=(100, 20, 300, 220)),
    ],
)
def test_a_lone_figure_gets_a_neck(asset):
    chain = chain_of(read_tab(asset, "disc"))
    neck, undercut = measure(chain)
    assert neck + 2 * undercut == pytest.approx(0.255, abs=0.015)
    assert undercut > 0.04
    assert len(chain) < 40


def test_a_mask_with_shoulders_keeps_its_proportions():
    chain = chain_of(read_tab(png("L", 255, 0, [(0, 200, 399, 239), (170, 150, 229, 200)], (140, 80, 259, 170)), "key"))
    assert measure(chain) == pytest.approx((0.16, 0.08), abs=0.01)
    assert bezier.bounds(chain)[3] == pytest.approx(0.32, abs=0.01)


@pytest.mark.parametrize(
    ("asset", "cause"),
    [
        (png("L", 255, 0), "nothing to trace"),
        (Asset("tab.png", b"not a picture"), "tab.png"),
        (svg(""), "tab.svg"),
        (svg('<path fill="none" stroke="red" d="M0 90L50 40L100 90"/>'), "would not lock"),
        (svg('<path fill="none" stroke="red" d="M0 90H70L30 40H70L30 95H100"/>'), "crosses itself"),
    ],
)
def test_what_makes_no_tab_is_refused(asset, cause):
    with pytest.raises(InputError, match=cause):
        read_tab(asset, "bad")

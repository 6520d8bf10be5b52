"""`export --picture`."""

from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from picture_files import asset_of
from PIL import Image

import jigsawstudio as js


@pytest.mark.parametrize("before", ["", "--picture koi --picture-zoom 2 --bleed 5"])
def test_a_new_picture_goes_on_the_very_same_cut(studio, before):
    Path("tall.png").write_bytes(asset_of(Image.new("RGB", (100, 300), "red")).data)
    studio(f"generate --size 150 --pieces 12 --whimsy cat {before} -o a.jigsaw")
    done = studio("export a.jigsaw --picture tall.png --picture-offset 0,4 -o b.jigsaw -o b.pdf")
    old, new = js.load("a.jigsaw"), js.load("b.jigsaw")
    assert done.status == 0 and "too coarse" in done.out
    assert np.array_equal(old.cut.chains.curves, new.cut.chains.curves)
    assert new.design.size == pytest.approx(old.cut.size)
    picture = new.design.picture
    assert (picture.file.name, picture.zoom, picture.offset) == ("tall.png", 1, (0, 4))
    assert picture.bleed == (5 if before else 3)
    page = pypdfium2.PdfDocument("b.pdf")[0].render().to_pil()
    assert page.getpixel((page.width // 2, page.height // 2))[:3] == pytest.approx((255, 0, 0), abs=3)


def test_the_saved_picture_can_be_placed_again_and_a_new_one_is_an_input(studio):
    Path("a.png").write_bytes(asset_of(Image.new("RGB", (30, 20))).data)
    studio("generate --pieces 4 -o bare.jigsaw")
    assert "add --picture" in studio("export bare.jigsaw --bleed 1").err
    assert "also an input" in studio("export bare.jigsaw --picture a.png -o a.png").err
    studio("export bare.jigsaw --picture a.png -o a.jigsaw")
    assert "also an input" in studio("export a.jigsaw -o a.png").err
    studio("export a.jigsaw --picture-zoom 2 -o b.jigsaw")
    assert js.load("b.jigsaw").design.picture.zoom == 2


def test_a_new_picture_on_a_puzzle_that_wraps_is_blended_as_the_old_one_was(studio):
    studio("generate --pieces 12 --edge wrap --picture koi --picture-blend -o a.jigsaw")
    studio("export a.jigsaw --picture harbour -o b.jigsaw")
    assert js.load("b.jigsaw").design.picture.blend

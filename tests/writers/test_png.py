import io

import numpy as np
import pytest
from picture_files import asset_of
from PIL import Image
from scipy import ndimage

from jigsawstudio.model.design import Design
from jigsawstudio.model.picture import Picture
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.storage.materials import material_named
from jigsawstudio.writers.png import png_bytes


def pixels_of(design):
    return np.asarray(Image.open(io.BytesIO(png_bytes(generate(design))))).astype(int)


def test_every_piece_shows_the_picture_between_its_seams():
    picture = Picture(file=asset_of(Image.new("RGB", (400, 300), (20, 200, 20))))
    pixels = pixels_of(Design(grid=(4, 3), picture=picture))
    green = np.abs(pixels - (20, 200, 20)).max(axis=2) < 4
    assert pixels.shape[1] == 2400
    assert (np.bincount(ndimage.label(green)[0].ravel())[1:] > 1000).sum() == 12
    assert not (green[[0, -1]].any() or green[:, [0, -1]].any())


@pytest.mark.parametrize(("material", "warm"), [("plywood-3mm", True), ("acrylic-3mm", False)])
def test_without_a_picture_it_shows_the_material(material, warm):
    pixels = pixels_of(Design(size=(100.0, 160.0), pieces=2, material=material_named(material)))
    red, _, blue = pixels[800:1600, 600:1200].mean(axis=(0, 1))
    assert pixels.shape[:2] == (2400, 1800)
    assert (red - blue) * (1 if warm else -1) > 40

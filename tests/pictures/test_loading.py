import struct
import sys

import numpy as np
import pytest
from picture_files import asset_of, ramp, ring
from PIL import Image, ImageCms

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.pictures import gallery
from jigsawstudio.pictures.loading import load_image, on_paper, pixel_size

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")

NAMES = ["a.jpg", "a.png", "a.webp", "a.tif"]
TURN = Image.Transpose
STORED_AS = {
    2: TURN.FLIP_LEFT_RIGHT,
    3: TURN.ROTATE_180,
    4: TURN.FLIP_TOP_BOTTOM,
    5: TURN.TRANSPOSE,
    6: TURN.ROTATE_90,
    7: TURN.TRANSVERSE,
    8: TURN.ROTATE_270,
}


def difference(a, b):
    return np.abs(np.asarray(a, int) - np.asarray(b, int)).mean()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("orientation", STORED_AS)
def test_comes_upright(name, orientation):
    upright, exif = ramp(240, 160), Image.Exif()
    exif[0x0112] = orientation
    asset = asset_of(upright.transpose(STORED_AS[orientation]), name, exif=exif)
    assert pixel_size(asset) == (240, 160)
    assert difference(load_image(asset), upright) < 3
    assert difference(load_image(asset, 60), upright.resize((60, 40))) < 3


def red_and_blue_swapped():
    """A profile that is sRGB but for its red and blue primaries, and still carries sRGB's name."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")


@pytest.mark.parametrize("name", NAMES)
def test_a_profile_gives_the_colours_their_meaning(name):
    asset = asset_of(Image.new("RGB", (32, 32), (200, 90, 20)), name, icc_profile=red_and_blue_swapped())
    assert load_image(asset).getpixel((9, 9)) == pytest.approx((20, 90, 200), abs=4)


def test_a_profile_leaves_transparency_alone():
    asset = asset_of(Image.new("RGBA", (8, 8), (200, 90, 20, 77)), icc_profile=red_and_blue_swapped())
    assert load_image(asset).getpixel((1, 1)) == pytest.approx((20, 90, 200, 77), abs=2)


def test_a_broken_profile_is_ignored():
    asset = asset_of(Image.new("RGB", (8, 8), (200, 90, 20)), icc_profile=b"not a profile")
    assert load_image(asset).getpixel((1, 1)) == (200, 90, 20)


@pytest.mark.parametrize(
    ("image", "name", "colour"),
    [
        (Image.new("CMYK", (16, 16), (255, 0, 255, 0)), "a.jpg", (0, 255, 0)),
        (Image.new("CMYK", (16, 16), (0, 255, 255, 0)), "a.tif", (255, 0, 0)),
        (Image.new("I;16", (16, 16), 0x4040), "a.png", (64, 64, 64)),
        (Image.new("I;16", (16, 16), 0xC0C0), "a.tif", (192, 192, 192)),
        (Image.new("F", (16, 16), 0.5), "a.tif", (128, 128, 128)),
        (Image.new("1", (16, 16), 1), "a.tif", (255, 255, 255)),
        (Image.new("LA", (16, 16), (90, 40)), "a.png", (90, 90, 90, 40)),
        (Image.new("RGB", (16, 16), (10, 200, 90)).quantize(), "a.png", (10, 200, 90)),
        (Image.new("RGB", (16, 16), (60, 150, 90)).convert("LAB"), "a.tif", (60, 150, 90)),
        (Image.new("RGBA", (16, 16), (10, 200, 90, 255)), "a.png", (10, 200, 90)),
    ],
)
@pytest.mark.parametrize("longest", [None, 8])
def test_every_kind_of_pixel_gets_its_colour(image, name, colour, longest):
    assert load_image(asset_of(image, name), longest).getpixel((3, 3)) == pytest.approx(colour, abs=3)


def test_transparency_prints_white():
    image = load_image(asset_of(ring().quantize()))
    assert image.getpixel((0, 0))[3] == 0
    assert on_paper(image).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("share", [0, 0.001, 0.5])
def test_a_file_cut_short_is_refused(name, share):
    data = asset_of(ramp(), name).data
    with pytest.raises(InputError, match=f"{name} is damaged"):
        load_image(Asset(name, data[: int(len(data) * share)]))


@pytest.mark.parametrize("name", NAMES)
def test_a_garbled_file_loads_or_is_refused(name):
    data, chance, refused = asset_of(ramp(40, 30), name).data, np.random.default_rng(1), 0
    for _ in range(150):
        garbled = np.frombuffer(data, np.uint8).copy()
        garbled[chance.integers(min(len(data), 200), size=2)] = chance.integers(256, size=2)
        try:
            assert max(load_image(Asset(name, garbled.tobytes()), 20).size) <= 20
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize("size", [(20_000, 15_000), (60_000, 60_000), (65_000, 10)])
def test_an_oversized_picture_is_refused_from_its_header(size):
    data = bytearray(asset_of(ramp(8, 8), "huge.jpg").data)
    struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, *size)
    with pytest.raises(InputError, match="limit of 250 megapixels"):
        pixel_size(Asset("huge.jpg", bytes(data)))


def test_a_100_megapixel_scan_loads():
    scan = asset_of(Image.new("L", (12_500, 8_000), 99), "scan.jpg")
    assert pixel_size(scan) == (12_500, 8_000)
    assert load_image(scan, 1000).size == (1000, 640)
    assert load_image(scan).getpixel((12_499, 7_999)) == (99, 99, 99)


def test_the_gallery_prints_sharply_at_300_mm():
    assert len(gallery.names()) == 5
    assert all(max(pixel_size(gallery.gallery_asset(name))) / 300 * 25.4 > 250 for name in gallery.names())
    with pytest.raises(InputError, match="did you mean harbour"):
        gallery.gallery_asset("harbor")


@pytest.mark.skipif(sys.platform == "win32", reason="libtiff cannot be silenced there")
@pytest.mark.parametrize("compression", ["tiff_lzw", "tiff_adobe_deflate"])
def test_a_damaged_tiff_is_refused_in_our_words_only(capfd, compression):
    data = asset_of(ramp(), "scan.tif", compression=compression).data
    with pytest.raises(InputError, match="damaged"):
        load_image(Asset("scan.tif", data[:100] + b"\xff" * 900 + data[1000:]))
    assert capfd.readouterr().err == ""

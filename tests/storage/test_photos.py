"""A photo's pixels, orientation and colours are kept, and nothing else of its file."""

import base64
import io
import struct
import sys
import zipfile
import zlib

import numpy as np
import pillow_heif
import pytest
from picture_files import asset_of, ramp, ring
from PIL import Image, ImageCms
from PIL.ExifTags import GPS, IFD
from PIL.ExifTags import Base as Tag
from PIL.PngImagePlugin import PngInfo
from PIL.TiffImagePlugin import ImageFileDirectory_v2

import jigsawstudio as js
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pictures.loading import load_image, pixel_size
from jigsawstudio.storage.photos.opening import FORMATS
from jigsawstudio.storage.photos.stripping import strip_metadata

SECRET = "12 Acacia Avenue"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
NAMES = [f"a{each.suffixes[0]}" for each in FORMATS]
WITHOUT_EXIF = ("a.gif", "a.bmp")

pillow_heif.register_heif_opener()


def photo(name, orientation=6, image=None, **options):
    """With the secret wherever the format has room for it, and after its end."""
    exif, text = Image.Exif(), PngInfo()
    exif.update({Tag.Orientation: orientation, Tag.Artist: SECRET, IFD.GPSInfo: {GPS.GPSAreaInformation: SECRET}})
    text.add_text("Author", SECRET)
    xmp = f"<x:xmpmeta xmlns:x='adobe:ns:meta/'>{SECRET}</x:xmpmeta>".encode()
    metadata = {"exif": exif.tobytes(), "xmp": xmp, "comment": SECRET, "pnginfo": text, "icc_profile": PROFILE}
    data = asset_of(image or ramp(60, 40), name, **metadata | options).data
    return Asset(name, data + struct.pack(">I4s", 8 + len(SECRET), b"free") + SECRET.encode())


def opened(asset):
    return Image.open(io.BytesIO(asset.data))


def assert_stripped(original):
    stripped = strip_metadata(original)
    assert SECRET.encode() in original.data and SECRET.encode() not in stripped.data
    assert set(opened(stripped).getexif()).isdisjoint({Tag.Artist, IFD.GPSInfo, IFD.Exif})
    assert np.array_equal(load_image(stripped), load_image(original))
    assert pixel_size(stripped) == pixel_size(original) == load_image(original).size
    assert getattr(opened(stripped), "n_frames", 1) == 1
    assert strip_metadata(stripped) is stripped
    return stripped


@pytest.mark.parametrize("orientation", [1, 3, 6])
@pytest.mark.parametrize("name", NAMES)
def test_every_format_loads_and_keeps_only_pixels_orientation_and_profile(name, orientation):
    stripped = assert_stripped(photo(name, orientation))
    if name not in WITHOUT_EXIF:
        assert pixel_size(stripped) == ((40, 60) if orientation == 6 else (60, 40))
        assert opened(stripped).info["icc_profile"] == PROFILE


@pytest.mark.parametrize("name", ["a.mpo", "a.png", "a.webp", "a.tif", "a.gif", "a.avif", "a.heic"])
def test_further_frames_go(name):
    no_exif = {"exif": b""} if name == "a.avif" else {}  # Pillow 11.3 crashes as it writes an animation with it
    original = photo(name, save_all=True, append_images=[Image.new("RGB", (60, 40), "blue")], **no_exif)
    assert opened(original).n_frames == 2
    assert_stripped(original)


@pytest.mark.parametrize(
    ("name", "image", "options"),
    [
        ("a.jpg", ramp(), {"progressive": True, "restart_marker_rows": 1}),
        ("a.jpg", ramp().convert("CMYK"), {}),
        ("a.png", ring().quantize(), {}),
        ("a.gif", ring(), {}),
        ("a.webp", ring(), {}),
        ("a.avif", ring().reduce(6), {}),
        ("a.tif", ramp().convert("CMYK"), {}),
        ("a.tif", ramp().quantize(), {}),
        ("a.tif", Image.new("I;16B", (30, 20), 0x1234), {}),
        *(("a.tif", ramp(), {"compression": way, "exif": {Tag.Artist: SECRET}}) for way in ("tiff_lzw", "jpeg")),
    ],
)
def test_every_way_of_coding_pixels_survives(name, image, options):
    original = photo(name, image=image, **options)
    assert opened(assert_stripped(original)).mode == opened(original).mode


def test_a_tiled_tiff_keeps_its_tiles():
    tags = ImageFileDirectory_v2()
    tags.update({Tag.ImageWidth: 32, Tag.ImageLength: 16, Tag.BitsPerSample: 8, Tag.PhotometricInterpretation: 1})
    tags.update({Tag.TileWidth: 16, Tag.TileLength: 16, Tag.TileOffsets: (8, 264), Tag.TileByteCounts: (256, 256)})
    tags[Tag.Artist] = SECRET
    data = b"II" + struct.pack("<HI", 42, 520) + b"\x10" * 256 + b"\xf0" * 256 + tags.tobytes(520)
    assert opened(assert_stripped(Asset("a.tif", data))).getpixel((20, 5)) == 0xF0


def test_a_jpegs_thumbnails_go_and_its_scan_is_not_coded_again():
    plain, thumbnail = asset_of(ramp(), "a.jpg").data, photo("a.jpg").data
    body = b"JFXX\0\x10" + thumbnail
    original = Asset("a.jpg", plain[:20] + struct.pack(">HH", 0xFFE0, len(body) + 2) + body + plain[20:] + thumbnail)
    assert assert_stripped(original).data == plain


def test_a_pngs_orientation_may_follow_its_pixels():
    exif = Image.Exif()
    exif.update({Tag.Orientation: 8, Tag.Artist: SECRET})
    plain, chunk = asset_of(ramp(60, 40)).data, b"eXIf" + exif.tobytes()[6:]
    chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    assert pixel_size(assert_stripped(Asset("a.png", plain[:-12] + chunk + plain[-12:]))) == (40, 60)


def test_a_photo_inside_a_drawing_is_stripped_too():
    wrapped = base64.encodebytes(photo("a.jpg").data).replace(b"\n", b"&#10;")
    drawing = Asset("a.svg", b'<svg><image href="data:image/jpeg;base64,' + wrapped + b'"/><rect/></svg>')
    before, embedded, after = strip_metadata(drawing).data.split(b'"')
    assert (before, after) == (b"<svg><image href=", b"/><rect/></svg>")
    assert base64.b64decode(embedded.split(b",")[1]) == strip_metadata(photo("a.jpg")).data


def test_a_clean_file_is_left_as_it_is():
    for asset in (gallery_asset("koi"), asset_of(ring()), Asset("a.svg", b"<svg/>")):
        assert strip_metadata(asset) is asset


def test_no_export_carries_the_metadata(tmp_path):
    original = photo("a.jpg", 1, ramp())
    puzzle = js.generate(js.Design(size=90, pieces=4, picture=js.Picture(file=original)))
    names = [tmp_path / f"a.{suffix}" for suffix in ("jigsaw", "pdf", "png", "svg")]
    for path in js.export(puzzle, *names, js.PieceImages(tmp_path)).paths:
        assert SECRET.encode() not in path.read_bytes(), path.name
    with zipfile.ZipFile(names[0]) as archive:
        assert not any(SECRET.encode() in archive.read(member) for member in archive.namelist())
    assert np.array_equal(load_image(js.load(names[0]).design.picture.file), load_image(original))


def test_heic_without_its_extra_names_the_extra(monkeypatch):
    original = photo("a.heic", 1, ramp(50, 50))
    kept = strip_metadata(original)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(InputError, match="extra `heic`"):
        load_image(original)
    assert load_image(kept).size == (50, 50)

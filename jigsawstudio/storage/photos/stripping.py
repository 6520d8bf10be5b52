"""Taking a photo's location, and all other metadata, out of its file.

What stays is the first frame's pixels, its orientation and its colour profile. JPEG, PNG, WebP and TIFF keep their
compressed pixels byte for byte. Any other picture becomes a PNG of exactly the pixels that it decodes to.
"""

import base64
import html
import io
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.storage.photos.containers import strip_jpeg, strip_png, strip_webp
from jigsawstudio.storage.photos.opening import ORIENTATION_TAG, UPRIGHT, find_format, open_picture, read_orientation

if TYPE_CHECKING:
    from PIL.Image import Image

_EMBEDDED_PICTURE = re.compile(rb"""data:image/(?!svg)[\w.+-]+;base64,([^"')]*)""")


def strip_metadata(asset: Asset) -> Asset:
    """The asset without the metadata of its picture, or of the pictures embedded in its drawing.

    It is the asset itself if there was none, so stripping twice changes nothing.
    """
    data = _strip_picture(asset) if find_format(asset.data) else _EMBEDDED_PICTURE.sub(_strip_embedded, asset.data)
    return asset if data == asset.data else Asset(asset.name, data, asset.source)


def _strip_picture(asset: Asset) -> bytes:
    from jigsawstudio.storage.photos.tiff import can_copy_tiff, copy_tiff

    with open_picture(asset) as image:
        orientation = read_orientation(image, asset.data)
        exif = _make_exif(orientation)
        if image.format in ("JPEG", "MPO"):
            return strip_jpeg(asset.data, exif)
        if image.format == "PNG":
            return strip_png(asset.data, exif)
        if image.format == "WEBP" and not getattr(image, "is_animated", False):
            return strip_webp(asset.data, exif)
        if can_copy_tiff(image):
            return copy_tiff(image, asset.data, orientation)  # type: ignore[arg-type]
        # Pillow turns a TIFF upright as it decodes it.
        return strip_png(_encode_png(image), b"" if image.format == "TIFF" else exif)


def _make_exif(orientation: int) -> bytes:
    """An EXIF block, from its TIFF header on, that holds only the orientation. Empty for an upright picture."""
    from PIL.Image import Exif

    if orientation == UPRIGHT:
        return b""
    exif = Exif()
    exif[ORIENTATION_TAG] = orientation
    return exif.tobytes().removeprefix(b"Exif\0\0")


def _encode_png(image: "Image") -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _strip_embedded(match: re.Match[bytes]) -> bytes:
    """An SVG often still holds the photo that it was traced over. One that cannot be read is left out."""
    try:
        data = base64.b64decode(unquote(html.unescape(match[1].decode())) + "==")
        stripped = _strip_picture(Asset("", data))
    except (InputError, ValueError):
        return b"data:,"
    if stripped == data:
        return match[0]
    picture_format = find_format(stripped)
    assert picture_format
    return f"data:image/{picture_format.name.lower()};base64,".encode() + base64.b64encode(stripped)

"""The picture formats, and opening one. Pillow is imported late, since most puzzles start without it."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 250_000_000
LONGEST_SIDE = 60_000
ORIENTATION_TAG = 0x0112
UPRIGHT = 1


class PictureFormat(NamedTuple):
    """`name` is Pillow's. `signature` is a regular expression for the first bytes of a file."""

    name: str
    title: str
    suffixes: tuple[str, ...]
    signature: bytes


FORMATS = (
    PictureFormat("JPEG", "JPEG", (".jpg", ".jpeg", ".jfif"), rb"\xff\xd8\xff"),
    PictureFormat("PNG", "PNG", (".png",), rb"\x89PNG\r\n"),
    PictureFormat("WEBP", "WebP", (".webp",), rb"RIFF....WEBP"),
    PictureFormat("TIFF", "TIFF", (".tif", ".tiff"), rb"II[*+]\0|MM\0[*+]"),
    PictureFormat("GIF", "GIF", (".gif",), rb"GIF8[79]a"),
    PictureFormat("BMP", "BMP", (".bmp",), rb"BM"),
    # These two share a container, which lists its brands in any order.
    PictureFormat("AVIF", "AVIF", (".avif",), rb"....ftyp(....){0,8}avi[fs]"),
    PictureFormat("HEIF", "HEIC", (".heic", ".heif"), rb"....ftyp(he[iv][cxms]|m[is]f1)"),
)
TITLES = f"{', '.join(each.title for each in FORMATS[:-1])} or {FORMATS[-1].title}"

# Pillow warns of odd metadata and of large pictures; we check what matters ourselves.
warnings.filterwarnings("ignore", module=r"PIL\.")


def find_format(data: bytes) -> PictureFormat | None:
    """By a file's content, since pictures often carry the wrong suffix."""
    return next((each for each in FORMATS if re.match(each.signature, data, re.DOTALL)), None)


@contextmanager
def open_picture(asset: Asset) -> Iterator["Image"]:
    """The first frame, not yet decoded. Any failure to decode it inside the block becomes an `InputError`."""
    from PIL import Image

    picture_format = find_format(asset.data)
    if picture_format is None:
        raise InputError(f"{asset.name} is damaged or not a picture: save it as {TITLES}")
    if picture_format.name == "HEIF":
        _register_heif(asset)
    Image.MAX_IMAGE_PIXELS = MOST_PIXELS
    try:
        image = Image.open(io.BytesIO(asset.data), formats=[picture_format.name])
        if image.width * image.height > MOST_PIXELS or max(image.size) > LONGEST_SIDE:
            raise Image.DecompressionBombError
        yield image
    except (Image.DecompressionBombError, MemoryError):
        raise InputError(
            f"{asset.name} is larger than the limit of {MOST_PIXELS // 10**6} megapixels "
            f"and {LONGEST_SIDE:,} pixels a side: scale it down"
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError, TypeError, RuntimeError):
        raise InputError(f"{asset.name} is damaged or cut short: copy or export the picture again") from None


def read_orientation(image: "Image", data: bytes) -> int:
    """The EXIF orientation, from 1 to 8, of an image that was opened from `data`."""
    from PIL import Image

    # A PNG's own method decodes all the pixels to look behind them, so it is called only if there is cause.
    may_follow_pixels = image.format == "PNG" and re.search(rb"eXIf|Raw profile type exif|tiff:Orientation", data)
    exif = image.getexif() if may_follow_pixels else Image.Image.getexif(image)
    orientation = exif.get(ORIENTATION_TAG, UPRIGHT)
    return int(orientation) if orientation in range(1, 9) else UPRIGHT


def _register_heif(asset: Asset) -> None:
    try:
        import pillow_heif
    except ImportError:
        raise InputError(
            f"{asset.name} is a HEIC picture, which needs the optional extra `heic`: "
            "run `pip install pillow-heif` where Jigsaw Studio is installed, or save the picture as JPEG"
        ) from None
    pillow_heif.register_heif_opener(thumbnails=False)

"""Pictures as upright sRGB images. Pillow is imported late, since most puzzles start without it."""

import ctypes
import threading
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from jigsawstudio.model.asset import Asset
from jigsawstudio.storage.photos.opening import FORMATS, open_picture, read_orientation
from jigsawstudio.storage.photos.stripping import strip_metadata

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = tuple(suffix for each in FORMATS for suffix in each.suffixes)

_PERSONAL_INFO = ("comment", "exif", "xmp")
"""Pillow hands these on to every copy of an image, and writes some into the files that we save."""
_SMALL_PIXELS = 1024
"""Up to this length an image takes 4 MB at most. Thumbnails and analyses use several such sizes of one picture."""
_SIDEWAYS = (5, 6, 7, 8)
"""The EXIF orientations that swap width and height."""


def read_picture(path: Path | str) -> Asset:
    """A picture file as a design keeps it. For a design that is saved often, which then has nothing left to strip."""
    return strip_metadata(Asset.read(path))


def fingerprint(asset: Asset) -> str:
    """What tells one picture from another. A picture keeps it when a design file takes its metadata out."""
    return asset.derive(_take_fingerprint)


def _take_fingerprint(asset: Asset) -> str:
    return strip_metadata(asset).digest


def pixel_size(asset: Asset) -> tuple[int, int]:
    """Width and height when upright, without decoding the pixels."""
    return asset.derive(_read_pixel_size)


def _read_pixel_size(asset: Asset) -> tuple[int, int]:
    with open_picture(asset) as image:
        is_sideways = read_orientation(image, asset.data) in _SIDEWAYS
        if is_sideways and image.format != "TIFF":  # whose size Pillow already gives upright
            return image.height, image.width
        return image.size


def load_image(asset: Asset, longest: int | None = None) -> "Image":
    """The picture in sRGB, at most `longest` pixels a side: RGBA if it has transparency, else RGB.

    The image is shared with other callers, so do not change it.
    """
    if longest is None or longest >= max(pixel_size(asset)):
        find, longest = _find_whole, None
    else:
        find = _find_small if longest <= _SMALL_PIXELS else _find_large
    with _finding:
        decoding = find(asset, longest)
    return decoding.finish()


def on_paper(image: "Image") -> "Image":
    """The image as it prints: white where it is transparent."""
    from PIL import Image

    if image.mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


def _decode(asset: Asset, longest: int | None = None) -> "Image":
    from PIL import Image, ImageOps

    from jigsawstudio.pictures.colour import convert_to_srgb, reduce_to_eight_bits

    with open_picture(asset) as image:
        profile = image.info.get("icc_profile")
        if image.format == "TIFF":
            _silence_libtiff()
        if longest:
            image.draft(None, _fit_size(image.size, longest))
        ImageOps.exif_transpose(image, in_place=True)
        image = reduce_to_eight_bits(image)
        if longest:
            image = image.resize(_fit_size(pixel_size(asset), longest), Image.Resampling.LANCZOS, reducing_gap=2)
        image = convert_to_srgb(image, profile)
    for key in _PERSONAL_INFO:
        image.info.pop(key, None)
    return image


class _Decoding:
    """Threads that ask for the same image at once share the work, and its memory."""

    def __init__(self, asset: Asset, longest: int | None) -> None:
        self._decode, self._lock = cache(partial(_decode, asset, longest)), threading.Lock()

    def finish(self) -> "Image":
        with self._lock:
            return self._decode()


# Decoded pixels are too large to live as long as their asset, which every undo step holds. So only the latest stay.
_find_whole, _find_large, _find_small = (lru_cache(count)(_Decoding) for count in (1, 3, 8))
_finding = threading.Lock()


@cache
def _silence_libtiff() -> None:
    """It prints each error besides reporting it, and Pillow has no switch for that. On Windows it cannot be reached."""
    from PIL import Image

    with suppress(AttributeError, OSError):
        ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler(None)


def _fit_size(size: tuple[int, int], longest: int) -> tuple[int, int]:
    width, height = (max(1, round(side * longest / max(size))) for side in size)
    return width, height

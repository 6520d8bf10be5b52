"""Pictures as upright sRGB images. Pillow is imported late, since most puzzles start without it."""

import ctypes
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff")
MOST_PIXELS = 250_000_000
LONGEST_SIDE = 60_000

_ORIENTATION = 0x0112
_SIDEWAYS = (5, 6, 7, 8)
_COLOUR_MODES = {"GRAY": "L", "RGB": "RGB", "CMYK": "CMYK", "Lab": "LAB"}
_PROBE = (51 * np.indices((6, 6, 6), np.uint8)).T.reshape(1, -1, 3)

# Pillow warns of odd metadata and of large pictures; we check what matters ourselves.
warnings.filterwarnings("ignore", module=r"PIL\.")


@contextmanager
def _opened(asset: Asset) -> Iterator[tuple["Image", int | None]]:
    """The image, not yet decoded, and its EXIF orientation."""
    from PIL import Image, UnidentifiedImageError

    Image.MAX_IMAGE_PIXELS = MOST_PIXELS
    too_large = InputError(
        f"{asset.name} is larger than the limit of {MOST_PIXELS // 10**6} megapixels "
        f"and {LONGEST_SIDE:,} pixels a side: scale it down"
    )
    try:
        image = Image.open(io.BytesIO(asset.data), formats=("JPEG", "PNG", "WEBP", "TIFF"))
        if image.width * image.height > MOST_PIXELS or max(image.size) > LONGEST_SIDE:
            raise Image.DecompressionBombError
        # The base method reads only the header, where a PNG's own would decode all its pixels.
        yield image, Image.Image.getexif(image).get(_ORIENTATION)
    except (Image.DecompressionBombError, MemoryError):
        raise too_large from None
    except UnidentifiedImageError:
        raise InputError(f"{asset.name} is damaged or not a picture: save it as JPEG, PNG, WebP or TIFF") from None
    except (OSError, SyntaxError, ValueError, EOFError, TypeError):
        raise InputError(f"{asset.name} is damaged or cut short: copy or export the picture again") from None


@lru_cache(16)
def pixel_size(asset: Asset) -> tuple[int, int]:
    """Width and height when upright."""
    with _opened(asset) as (image, orientation):
        sideways = orientation in _SIDEWAYS and image.format != "TIFF"  # whose size Pillow already gives upright
        return (image.height, image.width) if sideways else image.size


def load_image(asset: Asset, longest: int | None = None) -> "Image":
    """The picture in sRGB, at most `longest` pixels a side: RGBA if it has transparency, else RGB. Do not change it."""
    return _whole(asset) if longest is None or longest >= max(pixel_size(asset)) else _reduced(asset, longest)


def _decoded(asset: Asset, longest: int | None = None) -> "Image":
    from PIL import Image, ImageOps

    with _opened(asset) as (image, _):
        profile = image.info.get("icc_profile")
        if image.format == "TIFF":
            _silence_libtiff()
        if longest:
            image.draft(None, _fitted(image.size, longest))
        ImageOps.exif_transpose(image, in_place=True)
        image = _eight_bit(image)
        if longest:
            image = image.resize(_fitted(pixel_size(asset), longest), Image.Resampling.LANCZOS, reducing_gap=2)
        return _in_srgb(image, profile)


_whole = lru_cache(1)(_decoded)
_reduced = lru_cache(16)(_decoded)


@cache
def _silence_libtiff() -> None:
    """It prints each error besides reporting it, and Pillow has no switch for that. On Windows it cannot be reached."""
    from PIL import Image

    with suppress(AttributeError, OSError):
        ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler(None)


def _fitted(size: tuple[int, int], longest: int) -> tuple[int, int]:
    width, height = (max(1, round(side * longest / max(size))) for side in size)
    return width, height


def _eight_bit(image: "Image") -> "Image":
    """One of L, LA, RGB, RGBA, CMYK and LAB. Pillow's own conversion would clip deep greys to white."""
    from PIL import Image

    if image.mode == "F":
        return Image.fromarray((np.nan_to_num(np.asarray(image)).clip(0, 1) * 255).round().astype(np.uint8))
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image).clip(0, 0xFFFF) >> 8).astype(np.uint8))
    if image.mode in ("CMYK", "LAB"):
        return image
    mode = ("L" if image.mode in ("1", "L", "LA") else "RGB") + ("A" if image.has_transparency_data else "")
    return image if image.mode == mode else image.convert(mode)


def _in_srgb(image: "Image", profile: bytes | None) -> "Image":
    alpha = image.getchannel("A") if image.mode in ("LA", "RGBA") else None
    colours = image.convert(image.mode[:-1]) if alpha else image
    colours = _by_profile(colours, profile) if profile else colours
    colours = colours if colours.mode == "RGB" else colours.convert("RGB")
    if alpha and alpha.getextrema() != (255, 255):
        colours.putalpha(alpha)
    return colours


def _by_profile(image: "Image", profile: bytes) -> "Image":
    """A broken or unfitting profile is ignored, as viewers do."""
    from PIL import Image, ImageCms

    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if _COLOUR_MODES.get(source.profile.xcolor_space.strip()) != image.mode:
            return image
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), image.mode, "RGB")
    except (OSError, ValueError, ImageCms.PyCMSError):
        return image
    # Most photographs carry some edition of sRGB itself, and converting those would take longer than decoding them.
    if image.mode == "RGB" and np.abs(np.asarray(transform.apply(Image.fromarray(_PROBE)), int) - _PROBE).max() <= 1:
        return image
    return transform.apply(image)


def on_paper(image: "Image") -> "Image":
    """The image as it prints: white where it is transparent."""
    from PIL import Image

    if image.mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper

"""From a decoded picture of any mode and colour profile to 8-bit sRGB."""

import io

import numpy as np
from PIL import Image, ImageCms

_MODE_OF_COLOUR_SPACE = {"GRAY": "L", "RGB": "RGB", "CMYK": "CMYK", "Lab": "LAB"}
_PROBE = (51 * np.indices((6, 6, 6), np.uint8)).T.reshape(1, -1, 3)
"""A row of 216 colours that span the RGB cube."""


def reduce_to_eight_bits(image: Image.Image) -> Image.Image:
    """One of L, LA, RGB, RGBA, CMYK and LAB. Pillow's own conversion would clip deep greys to white."""
    if image.mode == "F":
        shares = np.nan_to_num(np.asarray(image)).clip(0, 1)
        return Image.fromarray((shares * 255).round().astype(np.uint8))
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image).clip(0, 0xFFFF) >> 8).astype(np.uint8))
    if image.mode in ("CMYK", "LAB"):
        return image
    mode = ("L" if image.mode in ("1", "L", "LA") else "RGB") + ("A" if image.has_transparency_data else "")
    return image if image.mode == mode else image.convert(mode)


def convert_to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """RGB, or RGBA if any pixel is not opaque. `image` has eight bits, and `profile` is its ICC profile."""
    alpha = image.getchannel("A") if image.mode in ("LA", "RGBA") else None
    colours = image.convert(image.mode[:-1]) if alpha else image
    if profile:
        colours = _apply_profile(colours, profile)
    if colours.mode != "RGB":
        colours = colours.convert("RGB")
    if alpha and alpha.getextrema() != (255, 255):
        colours.putalpha(alpha)
    return colours


def _apply_profile(image: Image.Image, profile: bytes) -> Image.Image:
    """A broken or unfitting profile is ignored, as viewers do."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if _MODE_OF_COLOUR_SPACE.get(source.profile.xcolor_space.strip()) != image.mode:
            return image
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), image.mode, "RGB")
    except (OSError, ValueError, ImageCms.PyCMSError):
        return image
    # Most photographs carry some edition of sRGB itself, and converting those would take longer than decoding them.
    if image.mode == "RGB" and _changes_nothing(transform):
        return image
    return transform.apply(image)


def _changes_nothing(transform: ImageCms.ImageCmsTransform) -> bool:
    converted = np.asarray(transform.apply(Image.fromarray(_PROBE)), int)
    return bool(np.abs(converted - _PROBE).max() <= 1)

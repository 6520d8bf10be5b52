"""Where the picture lies on the puzzle, and how sharply it prints."""

import numpy as np
from msgspec.structs import replace

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Box
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.picture import LEAST_ZOOM, MOST_ZOOM, Picture
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.model.units import INCH
from jigsawstudio.pictures.loading import pixel_size
from jigsawstudio.pictures.tracing import opaque_area

LEAST_DPI = 150
BLANK_SLACK = 0.3
"""A picture that stops this near (mm) to the edge counts as reaching it."""
BLEND_OVERLAP = 0.06
"""The share of the puzzle by which a blended picture runs past each side, to fade into the opposite one."""


def picture_bounds(cut: Cut) -> Box:
    """What the picture is placed on: the pieces, without a tray's frame. The same as `Region.bounds`."""
    if cut.repeat:
        return cut.repeat
    tray = cut.seams.kinds == SeamKind.FRAME
    return bezier.bounds(cut.chains.take(tray).curves) if tray.any() else cut.bounds


def picture_box(picture: Picture, bounds: Box) -> Box:
    """Where the whole picture lies, in mm, on pieces with the given bounds."""
    pixels = np.array(pixel_size(picture.file), float)
    subject_box = (picture.subject or opaque_area(picture.file).bounds) if picture.fit == "traced" else (0, 0, *pixels)
    subject = np.reshape(subject_box, (2, 2))
    target = np.reshape(bounds, (2, 2))
    scales = np.diff(target, axis=0) * (1 + 2 * BLEND_OVERLAP * picture.blend) / np.diff(subject, axis=0)
    scale = (scales.min() if picture.fit == "fit" else scales.max()) * picture.zoom
    corner = target.mean(axis=0) + picture.offset - subject.mean(axis=0) * scale
    return tuple(np.append(corner, corner + pixels * scale).tolist())


def pixels_per_mm(picture: Picture, bounds: Box) -> float:
    """The resolution of the picture as it is placed."""
    left, _, right, _ = picture_box(picture, bounds)
    return pixel_size(picture.file)[0] / (right - left)


def print_dpi(picture: Picture, bounds: Box) -> int:
    """The same, in pixels to the inch."""
    return round(pixels_per_mm(picture, bounds) * INCH)


def print_warnings(picture: Picture, bounds: Box) -> list[str]:
    """What would disappoint in the print, each with its fix."""
    warnings = []
    dpi = print_dpi(picture, bounds)
    if dpi < LEAST_DPI:
        needed = max(pixel_size(picture.file)) * LEAST_DPI / (pixels_per_mm(picture, bounds) * INCH)
        warnings.append(
            f"At {dpi} dpi the picture is too coarse to print sharply: "
            f"make the puzzle smaller, or use a picture at least {needed:,.0f} pixels long"
        )
    gaps = (np.array(picture_box(picture, bounds)) - bounds) * (1, 1, -1, -1)
    if (gaps >= np.tile(np.subtract(bounds[2:], bounds[:2]), 2)).any():
        warnings.append("The picture lies beside the puzzle, which is all blank: move it back")
    elif gaps.max() > BLANK_SLACK:
        warnings.append(f"The picture leaves up to {gaps.max():.1f} mm of the puzzle blank: fill, or zoom in")
    return warnings


def zoom_picture(picture: Picture, bounds: Box, factor: float, pivot: tuple[float, float]) -> Picture:
    """The picture enlarged by `factor`, with the spot at `pivot` staying where it is."""
    zoom = min(max(picture.zoom * factor, LEAST_ZOOM), MOST_ZOOM)
    arm = np.reshape(bounds, (2, 2)).mean(axis=0) + picture.offset - pivot
    return move_picture(replace(picture, zoom=zoom), *(arm * (zoom / picture.zoom - 1)).tolist())


def move_picture(picture: Picture, right: float, down: float) -> Picture:
    """The picture shifted by these lengths in mm."""
    return replace(picture, offset=(picture.offset[0] + right, picture.offset[1] + down))

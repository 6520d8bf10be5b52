"""From pixels to outlines."""

from pathlib import PurePath
from typing import Any

import numpy as np
import shapely

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.pictures.loading import load_image, pixel_size

TRACED_SIDE = 300.0
"""The longer side, in mm, of a traced outline."""

_WORKING_PIXELS = 1500
_SMOOTHING_PIXELS = 1.2
"""The blur that takes the pixels' steps out of a hard edge."""
_FLATNESS_PIXELS = 0.05
_MOST_POINTS = 200_000
_SPECK = 0.012
"""Parts and holes narrower than this share of the whole could not be cut."""
_LEVEL, _LEVEL_MARGIN = 0.5, 1e-3


def trace_mask(mask: np.ndarray) -> shapely.MultiPolygon:
    """The area where a mask (boolean, or 0 to 1) is over a half, by marching squares. Pixel (0, 0) spans 0 to 1."""
    from contourpy import contour_generator

    field = np.pad(np.asarray(mask, float), 1)
    # A contour through a sample could touch itself there.
    field[np.abs(field - _LEVEL) < _LEVEL_MARGIN] = _LEVEL + _LEVEL_MARGIN
    x, y = (np.arange(length) - 0.5 for length in field.shape[::-1])
    polygons: Any = contour_generator(x, y, field, fill_type="OuterOffset").filled(_LEVEL, np.inf)
    all_points, all_ring_starts = polygons
    if sum(map(len, all_points)) > _MOST_POINTS:
        raise InputError("the picture's edge is too ragged to trace: clean up its transparency")
    rings = (np.split(points, starts[1:-1]) for points, starts in zip(all_points, all_ring_starts, strict=True))
    return shapely.MultiPolygon([(shell, holes) for shell, *holes in rings])


def opaque_area(asset: Asset) -> shapely.MultiPolygon:
    """The picture's opaque part in its own pixels, smooth and without specks."""
    return asset.derive(_trace_opaque_area)


def _trace_opaque_area(asset: Asset) -> shapely.MultiPolygon:
    from scipy.ndimage import gaussian_filter

    image = load_image(asset, _WORKING_PIXELS)
    if image.mode != "RGBA":
        raise InputError(f"{asset.name} has no transparency to trace: use a PNG with its background removed")
    opacity = np.asarray(image.getchannel("A"), np.float32) / 255
    area = trace_mask(gaussian_filter(opacity, _SMOOTHING_PIXELS))
    parts = shapely.get_parts(area.simplify(_FLATNESS_PIXELS))
    if not len(parts):
        raise InputError(f"{asset.name} has nothing opaque to trace: use a picture with a solid subject")
    largest = parts[shapely.area(parts).argmax()]
    radius = _SPECK / 2 * np.ptp(np.reshape(largest.bounds, (2, 2)), axis=0).max()

    def is_wide_enough(polygon: shapely.Polygon) -> bool:
        return polygon.area > np.pi * radius**2 and not polygon.buffer(-radius).is_empty

    kept = [
        shapely.Polygon(part.exterior, [hole for hole in part.interiors if is_wide_enough(shapely.Polygon(hole))])
        for part in parts
        if part is largest or is_wide_enough(part)
    ]
    scale = np.divide(pixel_size(asset), image.size)
    return shapely.transform(shapely.MultiPolygon(kept), lambda points: points * scale)


def trace_outline(asset: Asset) -> Asset:
    """An SVG of the picture's opaque part. A picture placed as "traced" lies exactly on it."""
    return draw_outline(opaque_area(asset), asset)


def draw_outline(area: shapely.MultiPolygon, asset: Asset) -> Asset:
    """An SVG of an area of the picture, named after it."""
    corner, far = np.reshape(area.bounds, (2, 2))
    scale = TRACED_SIDE / (far - corner).max()
    width, height = (far - corner) * scale
    path = "".join(
        "M" + " ".join(f"{x:.3f},{y:.3f}" for x, y in (shapely.get_coordinates(ring)[:-1] - corner) * scale) + "Z"
        for ring in shapely.get_rings(shapely.get_parts(area))
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.3f}mm" height="{height:.3f}mm" '
        f'viewBox="0 0 {width:.3f} {height:.3f}"><path fill-rule="evenodd" d="{path}"/></svg>'
    )
    return Asset(f"{PurePath(asset.name).stem}.svg", svg.encode(), asset.source)

"""From pixels to outlines."""

from functools import lru_cache
from pathlib import PurePath

import numpy as np
import shapely

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.pictures.loading import load_image, pixel_size

TRACED_SIDE = 300.0
"""The longer side, in mm, of a traced outline."""

_WORKING_PIXELS = 1500
_MOST_SEGMENTS = 200_000
_SPECK = 0.012
"""Parts and holes narrower than this share of the whole could not be cut."""


def trace_mask(mask: np.ndarray) -> shapely.MultiPolygon:
    """The area where a mask (boolean, or 0 to 1) is over a half, in pixels: pixel (0, 0) spans 0 to 1."""
    field = np.pad(np.asarray(mask, np.float32), 1) - 0.5
    field[np.abs(field) < 1e-3] = 1e-3  # so that no contour runs through a sample
    inside = field > 0
    # Marching squares. A cell's sides are its top, right, bottom and left; a contour joins its crossed sides in pairs.
    corners = [inside[:-1, :-1], inside[:-1, 1:], inside[1:, 1:], inside[1:, :-1]]
    row, column, side = np.nonzero(np.stack([corners[i] != corners[(i + 1) % 4] for i in range(4)], axis=2))
    if len(side) > 2 * _MOST_SEGMENTS:
        raise InputError("the picture's edge is too ragged to trace: clean up its transparency")
    row, column, upright = row + (side == 2), column + (side == 1), side % 2
    near, far = field[row, column], field[row + upright, column + 1 - upright]
    along = near / (near - far)
    points = np.stack([column + along * (1 - upright), row + along * upright], axis=1) - 0.5
    area = shapely.build_area(shapely.multilinestrings(shapely.linestrings(points.reshape(-1, 2, 2))))
    return shapely.MultiPolygon(shapely.get_parts(area).tolist())


@lru_cache(4)
def opaque_area(asset: Asset) -> shapely.MultiPolygon:
    """The picture's opaque part in its own pixels, smooth and without specks."""
    from scipy.ndimage import gaussian_filter

    image = load_image(asset, _WORKING_PIXELS)
    if image.mode != "RGBA":
        raise InputError(f"{asset.name} has no transparency to trace: use a PNG with its background removed")
    area = trace_mask(gaussian_filter(np.asarray(image.getchannel("A"), np.float32) / 255, 1.2))
    parts = shapely.get_parts(area.simplify(0.05))
    if not len(parts):
        raise InputError(f"{asset.name} has nothing opaque to trace: use a picture with a solid subject")
    largest = parts[shapely.area(parts).argmax()]
    reach = _SPECK / 2 * np.ptp(np.reshape(largest.bounds, (2, 2)), axis=0).max()

    def holds_a_disc(polygon: shapely.Polygon) -> bool:
        return polygon.area > np.pi * reach**2 and not polygon.buffer(-reach).is_empty

    kept = [
        shapely.Polygon(part.exterior, [hole for hole in part.interiors if holds_a_disc(shapely.Polygon(hole))])
        for part in parts
        if part is largest or holds_a_disc(part)
    ]
    scale = np.divide(pixel_size(asset), image.size)
    return shapely.transform(shapely.MultiPolygon(kept), lambda points: points * scale)


def trace_outline(asset: Asset) -> Asset:
    """An SVG of the picture's opaque part. A picture placed as "traced" lies exactly on it."""
    area = opaque_area(asset)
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

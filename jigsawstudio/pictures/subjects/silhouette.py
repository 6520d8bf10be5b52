"""From a ragged mask to an outline that is smooth and sturdy enough to cut."""

import cv2
import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Mask
from jigsawstudio.pictures.subjects.masks import choose_parts, grow, label_parts, parts_touching, shrink
from jigsawstudio.pictures.tracing import trace_mask

_SIDE_PIXELS = 500
"""The subject is drawn this long, whatever its size in the picture. The lengths below are in these pixels."""
_MARGIN = 2.0
"""The background left around the subject, so that the beam does not trim its fur: about 1 mm of 300."""
_HAIR = 2.2
"""The radius of whiskers and blades of grass, which are left out."""
_LIMB = 10.0
"""The least radius of a leg or a tail, which is fattened to it: 12 mm wide on a puzzle of 300."""
_LONGEST_CORNER = 2 * _LIMB
_GAP = 6.0
"""The radius of the narrowest gap that is cut into the outline."""
_SMOOTHING = 3.5
_PADDING = 40
_FLATNESS = 0.02


def draw_silhouette(subject: Mask, kept: Mask, removed: Mask) -> shapely.MultiPolygon:
    """The outline in the mask's pixels. It has holes only where strokes `removed` something, and may be empty."""
    subject = choose_parts(subject) | parts_touching(subject, kept)
    if not subject.any():
        return shapely.MultiPolygon()
    left, top, width, height = cv2.boundingRect(subject.astype(np.uint8))
    zoom = _SIDE_PIXELS / max(width, height)
    corner = np.array([left, top]) - _PADDING / zoom
    size = round(width * zoom) + 2 * _PADDING, round(height * zoom) + 2 * _PADDING

    def enlarge(mask: Mask, border: int) -> Mask:
        matrix = np.column_stack([np.eye(2) * zoom, (0.5 - corner) * zoom - 0.5])
        return cv2.warpAffine(mask.astype(np.float32), matrix, size, borderMode=border) > 0.5

    on_picture = enlarge(np.ones_like(subject), cv2.BORDER_CONSTANT)
    body = enlarge(subject, cv2.BORDER_CONSTANT)
    opened = _open(body, _HAIR)
    if opened.any():
        body = choose_parts(opened) | parts_touching(opened, enlarge(kept, cv2.BORDER_CONSTANT))
    body = _fatten_limbs(grow(body, _MARGIN))
    body = _fill_holes(shrink(grow(body, _GAP), _GAP), enlarge(removed, cv2.BORDER_CONSTANT))
    # The outline stays on the picture, so that no part of the puzzle is blank.
    smooth = cv2.GaussianBlur(_open(body & on_picture, _LIMB / 2).astype(np.float32), (0, 0), _SMOOTHING)
    area = shapely.transform(trace_mask(smooth).simplify(_FLATNESS), lambda points: corner + points / zoom)
    return shapely.MultiPolygon(list(shapely.get_parts(area)))


def _open(mask: Mask, radius: float) -> Mask:
    """Without what is too narrow for a disc of this radius."""
    return grow(shrink(mask, radius), radius) & mask


def _fatten_limbs(body: Mask) -> Mask:
    """A disc of the least radius on each point of the medial axis that is thinner, leaving aside mere corners."""
    radii = cv2.distanceTransform(body.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    # On a ridge of the distance field, no neighbour is a whole step further from the edge.
    is_ridge = body & (cv2.dilate(radii, np.ones((3, 3), np.uint8)) - radii < 0.6)
    return body | grow(is_ridge & _find_limbs(body) & (radii > _MARGIN), _LIMB)


def _find_limbs(body: Mask) -> Mask:
    """The thin parts that are long or join two thick ones. The rest are corners, such as the tip of an ear."""
    thick = grow(_open(body, _LIMB), _MARGIN)
    thin = body & ~thick
    limbs = parts_touching(thin, ~grow(thick, _LONGEST_CORNER))
    labels, areas = label_parts(thick)
    if len(areas) > 2:
        parts_met = sum(parts_touching(thin, grow(labels == label, 1)).astype(int) for label in range(1, len(areas)))
        limbs |= np.greater(parts_met, 1)
    return limbs


def _fill_holes(body: Mask, removed: Mask) -> Mask:
    outside = removed.copy()
    outside[0, 0] = True
    return ~parts_touching(~body, outside)

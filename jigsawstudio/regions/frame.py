"""The solid border that makes a tray: an offset of the outline with its bays closed, or a rectangle around it."""

from collections.abc import Sequence

import shapely

from jigsawstudio.geometry import primitives
from jigsawstudio.geometry.affine import translate_chains
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.polygons import polygons_in, shells_of
from jigsawstudio.model.outline import Outline
from jigsawstudio.readers.shapes import corner_and_size
from jigsawstudio.regions.fitting import fit_walls

_FLATNESS = 0.001
_FIT_TOLERANCE = 0.01
_ARC_STEPS = 64
"""In a quarter circle."""
_DETAILED = 2000
"""An outline with more curves is simplified first, by _SIMPLIFY_SHARE of the width, or its offset takes seconds."""
_SIMPLIFY_SHARE = 1 / 50
_LEAST_WIDTH_SHARE = 0.95
"""A frame that has this much of its width beside a figure stays as it is."""
_SHARP_FRAMED = ("rectangle", "hexagon")
"""The shapes whose frame has mitred corners."""


def draw_frame(parts: Chains, outline: Outline) -> Chains:
    """One loop around all the parts, in the outline's `frame_shape`, and nowhere nearer to them than its `frame`."""
    width = outline.frame
    if outline.frame_shape == "follow":
        return build_frame(parts, width, sharp=not outline.file and outline.shape in _SHARP_FRAMED)
    corner, size = corner_and_size(parts)
    is_rectangle = not outline.file and outline.shape == "rectangle"
    # Around round corners, the frame's are concentric with them.
    radius = width + (min(outline.corner_radius, size.min() / 2) if is_rectangle else 0.0)
    across, down = size + 2 * width
    loop = primitives.rectangle(across, down, radius if outline.frame_shape == "rounded" else 0.0)
    return translate_chains(Chains.of([loop]), corner - width)


def build_frame(parts: Chains, width: float, sharp: bool) -> Chains:
    """The offset also bridges the narrow bays, and the spaces between the parts."""
    inside = shapely.union_all([shapely.Polygon(loop) for loop in parts.flatten(_FLATNESS)])
    if len(parts.curves) > _DETAILED:
        inside = inside.simplify(_SIMPLIFY_SHARE * width).buffer(_SIMPLIFY_SHARE * width)
    tray = inside.buffer(width, quad_segs=_ARC_STEPS, join_style="mitre" if sharp else "round")
    islands = polygons_in(tray if sharp else _close_bays(tray, width))
    outer = shapely.multipolygons(islands).convex_hull if len(islands) > 1 else shells_of(islands)[0]
    return fit_walls(outer, _FIT_TOLERANCE)


def widen_frame(frame: Chains, figures: Sequence[shapely.Polygon], width: float) -> Chains:
    """The frame, with its full width round figures that stand out of the puzzle's edge."""
    if not len(frame) or not figures:
        return frame
    tray, hulls = shapely.Polygon(frame.flatten(_FLATNESS)[0]), shapely.convex_hull(figures)
    if not shapely.dwithin(tray.exterior, hulls, _LEAST_WIDTH_SHARE * width).any() and tray.covers(hulls).all():
        return frame
    widened = shapely.union_all([tray, *shapely.buffer(hulls, width, quad_segs=_ARC_STEPS)])
    return fit_walls(shells_of(polygons_in(_close_bays(widened, width)))[0], _FIT_TOLERANCE)


def _close_bays(tray: shapely.Geometry, width: float) -> shapely.Geometry:
    """The closing shrinks a hair more than it grew, so that it adds nothing outside the bays."""
    return tray | tray.buffer(width, quad_segs=_ARC_STEPS).buffer(-width - 2 * _FLATNESS, quad_segs=_ARC_STEPS)

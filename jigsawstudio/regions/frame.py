"""The solid border that makes a tray: an offset of the outline, with its bays closed."""

import shapely

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.polygons import polygons_in, shells_of
from jigsawstudio.regions.fitting import fit_walls

_FLATNESS = 0.001
_FIT_TOLERANCE = 0.01
_ARC_STEPS = 64
"""In a quarter circle."""
_DETAILED = 2000
"""An outline with more curves is simplified first, by _SIMPLIFY_SHARE of the width, or its offset takes seconds."""
_SIMPLIFY_SHARE = 1 / 50


def build_frame(parts: Chains, width: float, sharp: bool) -> Chains:
    """One loop at least `width` from the parts, which bridges the narrow bays and the spaces between them.

    A `sharp` frame has mitred corners.
    """
    inside = shapely.union_all([shapely.Polygon(loop) for loop in parts.flatten(_FLATNESS)])
    if len(parts.curves) > _DETAILED:
        inside = inside.simplify(_SIMPLIFY_SHARE * width).buffer(_SIMPLIFY_SHARE * width)
    tray = inside.buffer(width, quad_segs=_ARC_STEPS, join_style="mitre" if sharp else "round")
    if not sharp:  # the closing shrinks a hair more than it grew, so that it adds nothing outside the bays
        tray |= tray.buffer(width, quad_segs=_ARC_STEPS).buffer(-width - 2 * _FLATNESS, quad_segs=_ARC_STEPS)
    islands = polygons_in(tray)
    return fit_walls(tray.convex_hull if len(islands) > 1 else shells_of(islands)[0], _FIT_TOLERANCE)

"""The solid border that makes a tray."""

import numpy as np
import shapely

from jigsawstudio.geometry.chains import Chains
from jigsawstudio.readers import areas
from jigsawstudio.regions.walls import fit_walls


def frame_around(parts: Chains, width: float, sharp: bool) -> Chains:
    """One loop at least `width` from the parts, which bridges the narrow bays and the spaces between them."""
    inside = shapely.union_all([shapely.Polygon(loop) for loop in parts.flatten(0.001)])
    join = "mitre" if sharp else "round"
    if len(parts.curves) > 2000:
        inside = inside.simplify(width / 50).buffer(width / 50)
    tray = inside.buffer(width, quad_segs=64, join_style=join)
    if not sharp:
        tray |= tray.buffer(width, quad_segs=64).buffer(-width - 0.002, quad_segs=64)
    islands = areas.polygons_in(tray)
    return fit_walls(tray.convex_hull if len(islands) > 1 else np.take(areas.shells_of(islands), 0), 0.01)

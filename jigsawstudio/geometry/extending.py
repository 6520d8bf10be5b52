"""Extending lines to the nearest point of a boundary. No part of the boundary can be in the way of such a step."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Mask, Points


def project_to_boundary(points: Points, boundary: shapely.Geometry) -> Points:
    """The nearest point of `boundary` to each point."""
    return shapely.get_coordinates(shapely.shortest_line(boundary, shapely.points(points)))[::2]


def extend_to_boundary(chain: Curves, which_ends: Mask, boundary: shapely.Geometry, trim: float = 0.0) -> Curves:
    """The chain with a straight step to `boundary` added at its start, its end or both, as the pair `which_ends` says.

    Each such end is first shortened by `trim`, a share of its last curve.
    """
    for extends in which_ends:
        chain = bezier.reverse(chain)  # each end is the last in turn
        if extends:
            kept = bezier.between(chain, 0, len(chain) - trim)
            chain = np.concatenate([kept, bezier.lines(kept[-1, 3], project_to_boundary(kept[-1:, 3], boundary))])
    return chain

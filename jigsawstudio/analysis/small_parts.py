"""Which pieces could fit the small-parts cylinder of toy safety standards. This is a measure, not a certification.

The cylinder is 31.7 mm across, and its slanted floor is 57.1 mm deep at most. Any flat section of it lies in a strip
of its diameter, and is no longer than its diagonal. So a piece that is wider than the one in every direction, or longer
than the other, cannot fit however it is turned. Any other is taken to fit, which errs on the side of caution.
"""

import math

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Floats
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Note
from jigsawstudio.model.units import number_of

DIAMETER, DEPTH = 31.7, 57.1
_DIAGONAL = math.hypot(DIAMETER, DEPTH)
_FLATNESS = 0.02


def measure_oversize(cut: Cut, kerf: float) -> Floats:
    """For each piece, by how many mm it is too large for the cylinder once it is cut. At 0 or under, it may fit."""
    oversizes = []
    for hull in shapely.convex_hull(cut.polygons(tolerance=_FLATNESS)):
        corners = shapely.get_coordinates(hull)
        # Rotating calipers: the least width of a convex shape is square to one of its sides.
        normals = bezier.to_left(bezier.units(np.diff(corners, axis=0)))
        width = np.ptp(corners @ normals.T, axis=0).min()
        length = bezier.norms(corners - corners[:, None]).max()
        oversizes.append(max(width - DIAMETER, length - _DIAGONAL) - kerf)
    return np.array(oversizes)


def note_small_parts(cut: Cut, kerf: float) -> Note:
    """Its measure is the number of pieces that may fit, and its place is on the smallest."""
    oversizes = measure_oversize(cut, kerf)
    count, cylinder = int((oversizes <= 0).sum()), f"the {DIAMETER} mm small-parts cylinder"
    if not count:
        text = f"No whole piece fits {cylinder}. That is a measure of size only, not a safety certification"
        return Note(text, code="small parts", measure=0)
    x, y = cut.inner_points([oversizes.argmin()])[0].tolist()
    text = f"{number_of(count, 'piece')} may fit {cylinder}, and could choke a small child; the smallest is"
    return Note(text, x, y, "small parts", count)

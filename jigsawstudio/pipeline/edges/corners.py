"""Splitting an outline's corners, so that no piece shows one."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.model.region import FLATNESS, Region
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.pipeline.plan.zones import DrawnLine

_SIDE = 0.6
"""In pitches: a corner's angle is taken between the points this far along the outline on both sides."""
_SHARPEST, _BLUNTEST = np.radians(80), np.radians(130)
"""Each half of a sharper corner would be a spike, and a blunter one does not look like a corner."""
_TABBED_LENGTH, _BARE_LENGTH = 1.1, 0.55
"""In pitches. A line that takes a tab nearly crosses the piece that would have been there. Among winding seams a
straight one is kept short."""
_LEAST_ROOM = 0.45
"""As a share of its length, from the end of a line to the walls."""
_LEAST_GAP = 2.0
"""In pitches, between the ends of two lines."""
_SAMPLES_PER_PITCH = 12


def draw_corner_lines(region: Region, pitch: float, is_tabbed: bool) -> list[DrawnLine]:
    """A short seam from each convex corner of the region's parts along its bisector, where there is room for one."""
    outlines = region.walls.chains.take(np.isin(region.walls.kinds, (SeamKind.OUTLINE, SeamKind.FRAME)))
    length = pitch * (_TABBED_LENGTH if is_tabbed else _BARE_LENGTH)
    lines, tips = [], shapely.MultiPoint()
    for ring in outlines.flatten(FLATNESS).linestrings():
        for corner, inward in _find_corners(ring, pitch):
            end = corner + length * inward
            tip = shapely.Point(end)
            has_room = region.area.contains(tip) and region.area.boundary.distance(tip) > _LEAST_ROOM * length
            if has_room and not tips.dwithin(tip, _LEAST_GAP * pitch):
                lines.append(DrawnLine(bezier.lines(corner, end), takes_tabs=True))
                tips = tips.union(tip)
    return lines


def _find_corners(ring: shapely.LineString, pitch: float) -> list[tuple[Points, Points]]:
    """Each corner of a loop that has its material on the left, with the direction of its bisector."""
    points = shapely.get_coordinates(ring.segmentize(pitch / _SAMPLES_PER_PITCH))
    along = np.concatenate([[0], np.cumsum(bezier.norms(np.diff(points, axis=0)))])
    places, length, along = bezier.as_complex(points)[:-1], along[-1], along[:-1]
    before, after = (np.interp(along + way * _SIDE * pitch, along, places, period=length) - places for way in (-1, 1))
    angles = np.angle(before * after.conj()) % (2 * np.pi)
    corners: list[int] = []
    for point in np.argsort(angles)[: np.count_nonzero(angles < _BLUNTEST)].tolist():
        if (np.abs(places[corners] - places[point]) > 2 * _SIDE * pitch).all():
            corners.append(point)
    bisectors = bezier.as_pairs(np.exp(1j * (np.angle(after) + angles / 2)))
    return [(points[corner], bisectors[corner]) for corner in corners if angles[corner] >= _SHARPEST]

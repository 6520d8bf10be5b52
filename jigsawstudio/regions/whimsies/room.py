"""The material that whimsies may lie in: how large they are there, and the exact test of whether one fits."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.figure import Motif
from jigsawstudio.regions.whimsies.motifs import polygon_of

LEAST_GAP = 1.5
"""In minimum necks: the material that must be left between a whimsy and any other wall."""

_PIECES_EACH = 2.4
"""The usual area of a whimsy: large enough to recognise, and small enough to handle as a piece."""
_SPRINKLE = 0.16
"""Of the material. Unless a cover is asked for, whimsies shrink from their usual size so as to cover no more."""
_MOST_SPAN = 0.42
"""Of the side of a square with the material's area."""
_LEAST_PIECES = 0.4
"""The least area of a whimsy, well clear of a sliver."""
_SPOTS_ACROSS, _MOST_SPOTS_ACROSS = 77, 500
"""The places that are tried: so many across a square of the material's area, but no more than that across its box."""
_BATCHES = [64, 512]
"""Most searches succeed among the first few spots, so those are tested by themselves."""
_PROBES = 16
"""So many points of a contour rule out most spots before the whole of it is tested."""


class Room:
    """`pitch` is the side of the average piece, and `size` that of a square with the material's area."""

    def __init__(
        self, area: shapely.Geometry, kept_whole: shapely.Geometry, pitch: float, neck: float, has_frame: bool = False
    ) -> None:
        self.size, self.pitch, self.neck, self.has_frame = math.sqrt(area.area), pitch, neck, has_frame
        self.material, self.kept_whole = area, kept_whole
        self.area = area.simplify(neck / 50).difference(kept_whole)
        self._insets: dict[float, shapely.Geometry] = {}

    @cached_property
    def middle(self) -> tuple[float, float]:
        """The middle of the material's box; or, if that is not on the material, its point farthest from the edge."""
        middle = self.material.envelope.centroid
        if not self.material.contains(middle):
            middle = shapely.get_point(shapely.maximum_inscribed_circle(self.material), 0)
        return round(middle.x, 2), round(middle.y, 2)

    def usual_size(self, motif: Motif, count: int) -> float:
        """That of two or three pieces together, less among a crowd of `count`, but never so small that it breaks."""
        area = min(_PIECES_EACH * self.pitch**2, _SPRINKLE * self.size**2 / count)
        return max(min(math.sqrt(area / motif.polygon.area), _MOST_SPAN * self.size), self.least_size(motif))

    def least_size(self, motif: Motif) -> float:
        """The least at which a figure keeps its looks and is no sliver."""
        not_a_sliver = self.pitch * math.sqrt(_LEAST_PIECES / motif.polygon.area)
        return math.ceil(10 * max(motif.least_necks * self.neck, min(not_a_sliver, _MOST_SPAN * self.size))) / 10

    def fits(self, whimsy: Whimsy, others: Sequence[shapely.Geometry]) -> bool:
        """Whether a whimsy keeps the least gap where it is. One that may touch walls needs only to reach the room."""
        polygon = polygon_of(whimsy)
        if whimsy.meets_walls:
            return bool(self.area.intersects(polygon))
        gap = 0.98 * LEAST_GAP * self.neck  # a little under what a search keeps, so that what it has placed fits
        near = np.array(others, object)
        near = near[shapely.dwithin(polygon.envelope, near, gap)]
        return bool(self._inset(gap).covers(polygon)) and not shapely.dwithin(polygon, near, gap).any()

    def nearest(self, whimsy: Whimsy, others: Sequence[shapely.Geometry], gap: float, reach: float) -> Whimsy | None:
        """The whimsy at the nearest spot within `reach` of its centre where it keeps `gap` from everything."""
        distances = bezier.norms(self._spots - np.array(whimsy.centre))
        spots = self._spots[np.argsort(distances, kind="stable")[: (distances < reach).sum()]]
        outline = shapely.get_coordinates(polygon_of(replace(whimsy, centre=None)))
        room, tree = self._inset(gap), shapely.STRtree(others)
        for batch in np.split(spots, _BATCHES):
            for point in outline[:: max(len(outline) // _PROBES, 1)]:
                batch = batch[shapely.contains_xy(room, *(batch + point).T)]
                batch = np.delete(batch, tree.query(shapely.points(batch + point), "dwithin", gap)[0], axis=0)
            for spot in batch:
                polygon = shapely.polygons(outline + spot)
                if room.covers(polygon) and not len(tree.query(polygon, "dwithin", gap)):
                    return replace(whimsy, centre=(float(spot[0]), float(spot[1])))
        return None

    @cached_property
    def _spots(self) -> Points:
        """Some 6,000 points that cover the material evenly."""
        if self.area.is_empty:
            return np.empty((0, 2))
        left, top, right, bottom = self.area.bounds
        step = max(self.size / _SPOTS_ACROSS, math.sqrt((right - left) * (bottom - top)) / _MOST_SPOTS_ACROSS)
        x, y = np.meshgrid(np.arange(left + step / 2, right, step), np.arange(top + step / 2, bottom, step))
        return np.stack([x, y], axis=-1)[shapely.contains_xy(self.area, x, y)].round(2)

    def _inset(self, gap: float) -> shapely.Geometry:
        if gap not in self._insets:
            self._insets[gap] = self.area.buffer(-gap, quad_segs=16)
            shapely.prepare(self._insets[gap])
        return self._insets[gap]

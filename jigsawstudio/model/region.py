"""The material to divide."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Box, Geometries, Mask
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.sides import Sides
from jigsawstudio.model.assembly import assemble, attach
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Note
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams

Result = TypeVar("Result")

FLATNESS = 0.01
"""How far (mm) `Region.area` may stray from the true curves."""
_MOST_DERIVED = 12


@dataclass(frozen=True, eq=False)
class Region:
    """In mm, with y down and the top left of everything, frame included, at (0, 0).

    `walls` are exactly closed loops that neither cross nor touch, with the material to divide on their left: parts
    have positive area, holes and whimsies negative. In a tray the parts' kind is FRAME, and `frame` holds the
    tray's own outline.
    """

    walls: Seams
    frame: Chains = NO_CHAINS
    engravings: Chains = NO_CHAINS
    notes: tuple[Note, ...] = ()

    @staticmethod
    def of_polygons(polygons: Geometries) -> "Region":
        """The region with the straight sides of some shapely polygons, which must not touch."""
        rings = shapely.get_rings(shapely.orient_polygons(polygons))
        loops = [bezier.polyline(shapely.get_coordinates(ring)) for ring in rings]
        return Region(Seams.of(loops, kind=np.where(shapely.is_ccw(rings), SeamKind.OUTLINE, SeamKind.HOLE)))

    @cached_property
    def area(self) -> shapely.MultiPolygon:
        """What a style divides: the parts, less holes and whimsies. Prepared for fast tests."""
        flat = self.walls.chains.flatten(FLATNESS)
        rings = flat.rings()
        signed_areas = self.walls.chains.swept_areas
        shells = np.flatnonzero(signed_areas > 0)
        shells = shells[np.argsort(-signed_areas[shells], kind="stable")]
        filled = shapely.polygons(rings[shells])
        part = np.full(len(rings), NOTHING)
        part[shells] = np.arange(len(shells))
        holes = np.flatnonzero(signed_areas <= 0)
        hole, shell = shapely.STRtree(filled).query(shapely.points(flat.points[flat.starts[holes]]), "within")
        np.maximum.at(part, holes[hole], shell)  # of the shells around a hole, the last is the smallest
        order = np.lexsort((-signed_areas, part))
        order = order[part[order] != NOTHING]
        area = shapely.multipolygons(shapely.polygons(rings[order], indices=part[order]))
        shapely.prepare(area)
        return area

    @cached_property
    def wall_sides(self) -> Sides:
        """The straight sides of `area`, for finding the nearest wall."""
        return Sides.of_area(self.area)

    @cached_property
    def bounds(self) -> Box:
        """Left, top, right and bottom of the parts, without the frame."""
        return bezier.bounds(self.walls.chains.curves)

    def derive(self, compute: Callable[..., Result], *arguments: Hashable) -> Result:
        """`compute(region, *arguments)`. The last few results are kept, since each new seed fills the same region."""
        known, key = self._derived, (compute, arguments)
        known[key] = known.pop(key) if key in known else compute(self, *arguments)
        if len(known) > _MOST_DERIVED:
            del known[next(iter(known))]
        return known[key]

    @cached_property
    def _derived(self) -> dict[Hashable, Any]:
        """The most recently used comes last."""
        return {}

    @property
    def whimsy_count(self) -> int:
        return int((self.walls.kinds == SeamKind.WHIMSY).sum())

    def divided_by(self, seams: Seams, landing: Mask | None = None) -> Cut:
        """The Cut made by inner seams that meet each other exactly, and end on or beside the walls."""
        frame = Seams.of(self.frame, kind=SeamKind.OUTLINE)
        return assemble(Seams.concatenate(frame, attach(self.walls, seams, landing)), engravings=self.engravings)

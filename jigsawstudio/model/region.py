"""The material to divide."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.bezier import Box
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.assembly import assemble, attach
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Note
from jigsawstudio.model.seams import SeamKind, Seams

FLATNESS = 0.01
"""How far (mm) `Region.area` may stray from the true curves."""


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

    @cached_property
    def area(self) -> shapely.MultiPolygon:
        """What a style divides: the parts, less holes and whimsies. Prepared for fast tests."""
        flat = self.walls.chains.flatten(FLATNESS)
        rings = flat.rings()
        sizes = self.walls.chains.swept_areas
        shells = np.flatnonzero(sizes > 0)
        shells = shells[np.argsort(-sizes[shells], kind="stable")]
        filled = shapely.polygons(rings[shells])
        part = np.full(len(rings), -1)
        part[shells] = np.arange(len(shells))
        holes = np.flatnonzero(sizes <= 0)
        hole, shell = shapely.STRtree(filled).query(shapely.points(flat.points[flat.starts[holes]]), "within")
        np.maximum.at(part, holes[hole], shell)
        order = np.lexsort((-sizes, part))
        order = order[part[order] >= 0]
        area = shapely.multipolygons(shapely.polygons(rings[order], indices=part[order]))
        shapely.prepare(area)
        return area

    @cached_property
    def bounds(self) -> Box:
        """Left, top, right and bottom of the parts, without the frame."""
        return bezier.bounds(self.walls.chains.curves)

    @property
    def whimsy_count(self) -> int:
        return int((self.walls.records["kind"] == SeamKind.WHIMSY).sum())

    def divide(self, seams: Seams, landing: np.ndarray | None = None) -> Cut:
        """The Cut made by inner seams that meet each other exactly, and end on or beside the walls."""
        frame = Seams.of(self.frame, kind=SeamKind.OUTLINE)
        return assemble(Seams.joined(frame, attach(self.walls, seams, landing)), engravings=self.engravings)

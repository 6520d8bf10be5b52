"""What a style is given, and what it must offer.

A style works in two steps. `fill` or `grow` divides the region of one zone into pieces. Once all zones are stitched
into one cut, `add_tabs` puts the style's connectors on those seams and on the fixed seams that may take tabs.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Box, Floats, Geometries, Indices, Labels, Points
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Note
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.region import Region
from jigsawstudio.model.settings import Settings
from jigsawstudio.model.tab_shape import TabShape

SizeField = Callable[[Points], Floats]
"""The relative width of the pieces wanted at each of some points."""

_LEAST_FREE_SHARE = 0.05
"""Of a region. Where obstacles leave less, the pitch is that of this share, so that it never comes to nothing."""


@dataclass(frozen=True)
class Count:
    """So many pieces, or as near as the style's pattern allows."""

    count: int


@dataclass(frozen=True)
class Grid:
    """So many columns and rows over the lattice frame. A style without rows makes `count` pieces."""

    columns: int
    rows: int
    count: int


@dataclass(frozen=True)
class PieceSize:
    """Pieces about `width` mm wide. A style without rows makes `count` pieces."""

    width: float
    count: int


@dataclass(frozen=True, eq=False)
class Sites:
    """One piece around each point. A style that does not start from points makes as many pieces."""

    points: Points

    @property
    def count(self) -> int:
        return len(self.points)


Amount = Count | Grid | PieceSize | Sites
"""How finely a region is to be divided. Each kind has a `count`, so a style may ignore which it is."""


@dataclass(frozen=True, eq=False)
class LatticeFrame:
    """Where a repeating pattern lies, so that it runs on in step through every part of a puzzle that is filled.

    `bounds` and `pitch` are those of the whole puzzle without its whimsies. `region` holds the job's region, and is
    more than it only if the seams between the two were cut from this same pattern.
    """

    bounds: Box
    pitch: float
    region: Region
    grid: tuple[int, int] | None = None
    """The columns and rows that pinned seams lie in. A lattice keeps to them if that gives about the count."""
    repeat: Box | None = None
    """For a puzzle that wraps, the rectangle that it repeats at. A pattern may lie so that it runs on across it."""


@dataclass(frozen=True, eq=False)
class Job:
    """Divide `region` into pieces; whimsies are not among them.

    The region may have many parts, holes, and hairline slits where a fixed seam runs. No seam may enter `obstacles`:
    each polygon of it is to lie inside one ordinary piece, which counts like any other.
    """

    region: Region
    settings: Any
    amount: Amount
    seed: int
    material: Material
    frame: LatticeFrame
    obstacles: shapely.Geometry = field(default_factory=shapely.Polygon)
    size_field: SizeField | None = None
    tab_shapes: tuple[TabShape, ...] = ()
    progress: Progress = silent
    exact: bool = False
    """Whether the very count matters more than an even pattern. Too many pieces are then better than too few."""

    @property
    def count(self) -> int:
        return self.amount.count

    @property
    def obstacle_parts(self) -> Geometries:
        """The polygons of the obstacles, as far as they lie in the region."""
        return np.empty(0, object) if self.obstacles.is_empty else self.region.derive(_clip_obstacles, self.obstacles)

    @cached_property
    def pitch(self) -> float:
        """The side of a square with the area of the average piece, the obstacles left aside."""
        area = self.region.area.area
        taken = shapely.area(self.obstacle_parts).sum()
        return math.sqrt(max(area - taken, _LEAST_FREE_SHARE * area) / self.count)


def _clip_obstacles(region: Region, obstacles: shapely.Geometry) -> Geometries:
    parts = shapely.get_parts(obstacles.intersection(region.area))
    return parts[shapely.area(parts) > 0]


@dataclass(frozen=True, eq=False)
class Colonies:
    """A picture of growth: the piece that owns each cell (-1 for none), over `bounds`."""

    labels: Labels
    bounds: Box


class Growth(Protocol):
    def step(self, settings: Any) -> None: ...

    def usual_steps(self, settings: Any) -> int:
        """How many steps are taken when nobody is watching."""

    def colonies(self) -> Colonies: ...

    def cut(self, settings: Any) -> Cut:
        """The cut as it stands. Growth can go on afterwards as if it had not been asked."""


@dataclass(frozen=True)
class Handle:
    """A point to drag on the canvas. It sets two settings, as shares of the puzzle's width and height."""

    title: str
    x_setting: str
    y_setting: str


def _always(settings: Any) -> bool:
    return True


@dataclass(frozen=True, eq=False)
class Style:
    """A way to divide a region, with all that the window and the checks need to know of it."""

    name: str
    title: str
    summary: str
    defaults: Settings
    least_pitch: Callable[[Any, Material], float]
    """The smallest `Job.pitch` that gives sound pieces. Raises `InputError` for settings that can give none."""
    fill: Callable[[Job], Cut] | None = None
    """The cut of `job.region`, without the connectors of `add_tabs`. A style has either this or `grow`."""
    grow: Callable[[Job], Growth] | None = None
    add_tabs: Callable[[Cut, Indices, Job], Cut] | None = None
    """Draws connectors on the given seams of the whole puzzle, where they have room, and changes no other seam.

    The seams are of any shape and length. Those that have a connector already get a new one.
    """
    locks: bool = True
    varies_size: bool = False
    """Whether it heeds `Job.size_field`."""
    exact_count: bool = True
    """Whether its puzzles always have the very count that is asked for. Rows stay even instead, unless `Job.exact`."""
    is_unique: Callable[[Any], bool] = _always
    """Whether, with these settings, no two seams are meant to be alike."""
    handles: tuple[Handle, ...] = ()
    cell_size: Callable[[Any, float, Material], float] | None = None
    """For a style that grows on a raster: the side of a cell in mm, given the settings, the pitch and the material."""
    advise: Callable[[Job], tuple[Note, ...]] | None = None
    """What the user should know of a job before judging its cut."""

    @property
    def draws_tabs(self) -> bool:
        """Whether the tab shapes and their settings have a say in its cuts."""
        return self.add_tabs is not None

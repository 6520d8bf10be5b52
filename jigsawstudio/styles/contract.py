"""What a style is given, and what it must offer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from jigsawstudio.geometry.bezier import Box
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.material import Material
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.region import Region
from jigsawstudio.model.settings import Settings
from jigsawstudio.model.tab_shape import TabShape

SizeField = Callable[[np.ndarray], np.ndarray]
"""The relative width of the pieces wanted at each of some points."""


@dataclass(frozen=True, eq=False)
class Job:
    """Divide `region` into `count` pieces; whimsies are not among them.

    `grid` and `piece_size` are set when the user asked in those terms, and `count` is then an estimate. `sites` are
    set when a patch of an existing cut is made again: put one piece around each. `whole` is then the job of the
    whole puzzle, for a style whose pattern must run on through the patch.
    """

    region: Region
    settings: Any
    count: int
    seed: int
    material: Material
    grid: tuple[int, int] | None = None
    piece_size: float | None = None
    sites: np.ndarray | None = None
    whole: "Job | None" = None
    size_field: SizeField | None = None
    tab_shapes: tuple[TabShape, ...] = ()
    progress: Progress = silent

    @property
    def pitch(self) -> float:
        """The side of a square with the area of the average piece."""
        return float(np.sqrt(self.region.area.area / self.count))


@dataclass(frozen=True, eq=False)
class Colonies:
    """A picture of growth: the piece that owns each cell (-1 for none), over `bounds` (left, top, right, bottom)."""

    labels: np.ndarray
    bounds: Box


class Growth(Protocol):
    def step(self, settings: Any) -> None: ...

    def usual_steps(self, settings: Any) -> int:
        """How many steps are taken when nobody is watching."""

    def colonies(self) -> Colonies: ...

    def cut(self, settings: Any) -> Cut:
        """The cut as it stands. Growth can go on afterwards as if it had not been asked."""


@dataclass(frozen=True, eq=False)
class Style:
    """A style either fills a region at once or grows in steps.

    `reroll(cut, seams, job)` draws the given free seams anew between the same junctions. A style without it has
    pieces made again by filling their patch. `least_pitch` is the smallest `Job.pitch` that can give sound pieces;
    it raises `InputError` for settings that can give none.
    """

    name: str
    title: str
    summary: str
    defaults: Settings
    least_pitch: Callable[[Any, Material], float]
    fill: Callable[[Job], Cut] | None = None
    grow: Callable[[Job], Growth] | None = None
    reroll: Callable[[Cut, np.ndarray, Job], Cut] | None = None
    locks: bool = True
    varies_size: bool = False

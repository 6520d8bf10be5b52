"""The tab being designed, on an edge from (0, 0) to (1, 0) with y up, and what dragging its grips does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from jigsawstudio.editing.points import anchor_of, chain_through, control_points, move_control_point
from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.model.tab_shape import TabShape
from jigsawstudio.styles.tabs.library import chain_of, shape_named
from jigsawstudio.styles.tabs.shapes import KINDS, SPLINE, controls_of, curves_through

LIMITS = np.array([[0.02, -0.2], [0.98, 0.5]])
_MIRROR = np.array([-1, 1])
_CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))


class ControlRole(Enum):
    POINT = auto()
    HANDLE = auto()
    CORNER = auto()
    REGION = auto()


@dataclass(frozen=True)
class TabControl:
    """`index` is a point, or for the spline also its region. `corner` tells low (0) from high (1) in x and y."""

    role: ControlRole
    index: int
    corner: tuple[int, int] = (0, 0)


@dataclass(frozen=True, eq=False)
class Draft:
    """The spline alone has `regions`, shaped (point, low or high, x or y), from which its points are drawn."""

    name: str
    points: Points
    regions: np.ndarray | None = None

    @staticmethod
    def of(name: str, carried: Sequence[TabShape]) -> "Draft":
        if name == SPLINE:
            regions = controls_of(name, carried).reshape(4, 2, 2)
            return Draft(name, regions.mean(axis=1), regions)
        if name in KINDS:
            return Draft(name, controls_of(name, carried))
        return Draft(name, control_points(chain_of(shape_named(name, carried))))

    @property
    def controls(self) -> Points:
        """What the design keeps."""
        return self.points if self.regions is None else self.regions.reshape(-1, 2)

    @property
    def chain(self) -> Curves:
        return curves_through(self.name, self.points) if self.name in KINDS else chain_through(self.points)

    def is_good(self, point: int) -> bool:
        assert self.regions is not None
        low, high = self.regions[point]
        return bool(((low - 1e-9 <= self.points[point]) & (self.points[point] <= high + 1e-9)).all())

    def grips(self, active: TabControl | None) -> list[TabControl]:
        """A library shape shows the handles of its active anchor only, as it has many."""
        count = len(self.points)
        if self.regions is not None:
            corners = [TabControl(ControlRole.CORNER, region, corner) for region in range(count) for corner in _CORNERS]
            return [TabControl(ControlRole.POINT, point) for point in range(count)] + corners
        if self.name in KINDS:
            return [TabControl(ControlRole.POINT, point) for point in range(count)]
        anchor = anchor_of(active.index) if active else count
        handles = [TabControl(ControlRole.HANDLE, point) for point in (anchor - 1, anchor + 1) if anchor < count]
        return [TabControl(ControlRole.POINT, point) for point in range(3, count - 1, 3)] + handles

    def place(self, grip: TabControl) -> Points:
        if self.regions is None or grip.role is ControlRole.POINT:
            return self.points[grip.index]
        region = self.regions[grip.index]
        return region[grip.corner, (0, 1)] if grip.role is ControlRole.CORNER else region.mean(axis=0)

    def move(self, grip: TabControl, offset: Points, symmetric: bool) -> "Draft":
        """With `symmetric`, the grip that mirrors this one mirrors its move."""
        start = self.place(grip)
        offset = (start + offset).clip(*LIMITS) - start
        corner = (1 - grip.corner[0], grip.corner[1]) if grip.role is ControlRole.CORNER else grip.corner
        twin = TabControl(grip.role, len(self.points) - 1 - grip.index, corner)
        if not symmetric or np.abs(self.place(twin) - ((1, 0) + start * _MIRROR)).max() > 0.02:
            return self._shift(grip, offset)
        if twin == grip:
            return self._shift(grip, offset * (0, 1))
        result = self._shift(grip, offset)
        return result._shift(twin, self.place(twin) + offset * _MIRROR - result.place(twin))

    def centre_regions(self) -> "Draft":
        """With each of the spline's regions moved to lie around its point."""
        assert self.regions is not None
        return replace(self, regions=self.regions + (self.points - self.regions.mean(axis=1))[:, None])

    def _shift(self, grip: TabControl, offset: Points) -> "Draft":
        if self.name not in KINDS:
            return replace(self, points=control_points(move_control_point(self.chain, grip.index, offset)))
        points = self.points.copy()
        if grip.role is not ControlRole.CORNER:
            points[grip.index] += offset
        if self.regions is None or grip.role is ControlRole.POINT:
            return replace(self, points=points)
        regions = self.regions.copy()
        regions[(grip.index, grip.corner, (0, 1)) if grip.role is ControlRole.CORNER else grip.index] += offset
        return replace(self, points=points, regions=np.sort(regions, axis=1))

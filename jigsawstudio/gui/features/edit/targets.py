"""What lies under the pointer, inside a marquee, or next in some direction."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from jigsawstudio.editing.points import anchor_of, control_points
from jigsawstudio.editing.tab_finding import find_tab
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING
from jigsawstudio.pipeline.resizing import pitch_of

_ROOM = 10
"""Control points that would be nearer to each other than this many pixels wait for a closer zoom."""
_GRIP_STANDOFF = 17
_FEW_CURVES = 10
"""A tab of this many curves shows all its handles. On other seams they would leave no curve to pull."""


class TargetKind(Enum):
    JUNCTION = auto()
    ANCHOR = auto()
    HANDLE = auto()
    TAB_SLIDE = auto()
    TAB_SIZE = auto()
    SEAM = auto()
    PIECE = auto()


@dataclass(frozen=True)
class Target:
    """`index` is a piece for a PIECE, else a seam. `point` is a control point of it, and `place` a place on it."""

    kind: TargetKind
    index: int
    at: tuple[float, float] = (0, 0)
    point: int = NOTHING
    place: float = 0


def point_grips(cut: Cut, seam: int, pixel: float, chosen: tuple[int, ...] = ()) -> list[Target]:
    """The control points to show on a selected seam, at a zoom of `pixel` mm to the pixel."""
    points = control_points(cut.chains[seam])
    last, room = len(points) - 1, _ROOM * pixel
    anchors = [0]
    for point in range(3, last, 3):
        if point in chosen or bezier.norms(points[[anchors[-1], last]] - points[point]).min() >= room:
            anchors.append(point)
    anchors.append(last)
    arms = bezier.norms(points - points[[anchor_of(point) for point in range(last + 1)]])
    in_use = {anchor_of(point) for point in chosen}
    simple = last <= 3 * (_FEW_CURVES if cut.seams.has_tab[seam] else 2)
    handles = [
        handle
        for anchor in (anchors if simple else in_use)
        for handle in (anchor - 1, anchor + 1)
        if 0 < handle < last and (arms[handle] >= (room / 2 if anchor in in_use else room) or handle in chosen)
    ]
    parts = dict.fromkeys(handles, TargetKind.HANDLE) | dict.fromkeys(anchors, TargetKind.ANCHOR)
    parts |= dict.fromkeys((0, last), TargetKind.JUNCTION)
    return [Target(part, seam, tuple(points[point]), point) for point, part in parts.items()]


def tab_grips(cut: Cut, seam: int, pixel: float) -> list[Target]:
    tab = find_tab(cut, seam)
    if tab is None or bezier.norms(rise := tab.tip - tab.foot) < _ROOM * pixel:
        return []
    return [
        Target(TargetKind.TAB_SLIDE, seam, tuple(tab.foot + 0.5 * rise)),
        Target(TargetKind.TAB_SIZE, seam, tuple(tab.tip + _GRIP_STANDOFF * pixel * bezier.units(rise))),
    ]


def target_at(cut: Cut, point: Points, reach: float, grips: list[Target]) -> Target | None:
    """A grip before a junction, that before a seam, and that before a piece."""
    if grips:
        gaps = bezier.norms(np.array([grip.at for grip in grips]) - point)
        if gaps.min() <= 0.85 * reach:
            return grips[gaps.argmin()]
    reach = min(0.75 * reach, 0.12 * pitch_of(cut))  # from afar, leave something of the piece to point at
    near = cut.seams_near(*(point - reach), *(point + reach))
    near = near[cut.seams.inner[near]]
    if len(near):
        chains = cut.chains.take(near)
        gaps = bezier.norms(chains.ends - point)
        row, end = divmod(int(gaps.argmin()), 2)
        if gaps.min() <= 1.2 * reach:
            return Target(TargetKind.JUNCTION, int(near[row]), tuple(chains.ends[row, end]), 3 * len(chains[row]) * end)
        (row,), (place,), (gap,) = chains.nearest(point[None])
        if gap <= reach:
            return Target(
                TargetKind.SEAM, int(near[row]), tuple(bezier.point_at(chains[row], place)), place=float(place)
            )
    piece = cut.piece_at(*point)
    return None if piece == NOTHING else Target(TargetKind.PIECE, piece)


def seam_middles(cut: Cut) -> Points:
    return cut.chains.boxes.reshape(-1, 2, 2).mean(axis=1)


def piece_middles(cut: Cut) -> Points:
    """The middle of the box around each piece. The frame has none, as it is no piece to pick among others."""
    return np.where((cut.is_frame)[:, None], np.nan, cut.piece_boxes.mean(axis=1))


def within(points: Points, corners: Points) -> np.ndarray:
    return np.flatnonzero(((points >= corners.min(axis=0)) & (points <= corners.max(axis=0))).all(axis=1))


def next_towards(points: Points, start: Points, way: Points) -> int:
    """The nearest of the points that lies ahead, preferring those straight ahead; NOTHING if there is none."""
    ahead, aside = (points - start) @ way, np.abs(bezier.cross(way, points - start))
    candidates = np.flatnonzero(ahead > aside / 2)
    return int(candidates[(ahead + aside / 2)[candidates].argmin()]) if len(candidates) else NOTHING

"""What a Plan is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Mask
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.region import FLATNESS
from jigsawstudio.styles.contract import Job, Style

MAIN_ZONE = 0
"""The id of what the design's own style fills."""


class Role(Enum):
    PIECES = auto()
    ONE_PIECE = auto()
    HOLE = auto()


@dataclass(frozen=True, eq=False)
class Inlay:
    """A closed contour whose inside is to be a zone of its own: a whimsy, a hole, or an area.

    It may cross the outline and other inlays. Of two whimsies or holes the earlier stays whole, and of two areas the
    later has what they share. With the role PIECES, what is left as None follows the design.
    """

    id: int
    contour: Curves
    role: Role
    is_whimsy: bool = False
    takes_tabs: bool = False
    """Whether the contour of an area may take tabs. That of a whimsy or a hole is always exact."""
    style: Style | None = None
    settings: Any = None
    piece_size: float | None = None

    @property
    def is_wall(self) -> bool:
        return self.is_whimsy or self.role is Role.HOLE

    @cached_property
    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(bezier.flatten(self.contour, FLATNESS))


@dataclass(frozen=True, eq=False)
class DrawnLine:
    """A chain of cubics that is to be a seam. It may be open, and may cross anything but itself."""

    chain: Curves
    takes_tabs: bool = False


@dataclass(frozen=True, eq=False)
class Zone:
    """Some of the material, and what is to become of it. Its pieces carry its `id`.

    With the role PIECES, `job` holds the region that is still to be filled, with the settings and the count. It is
    None if every piece of the zone is there already.
    """

    id: int
    role: Role
    style: Style
    job: Job | None = None


@dataclass(frozen=True, eq=False)
class Plan:
    """The material, divided by fixed seams into zones. The main zone comes first."""

    skeleton: Cut
    """The walls and the fixed seams. Those that are exact are marked as pinned; some may end loose."""
    zones: tuple[Zone, ...]
    inlays: tuple[Inlay, ...]
    tab_lines: Chains
    """The lines along which the fixed seams may take tabs."""
    pins: Chains
    """The seams that the user has pinned, which alone are still pinned in the result."""
    covered_pins: int = 0
    """How many pinned seams have lost a part under a whimsy."""
    cover: shapely.Geometry | None = None
    """The whimsies that have newly come among the pins, if they cover any, and the pins that a bay has taken."""
    exact_lines: Chains = NO_CHAINS
    """The user's lines without tabs. Their seams are pinned only until the cut has been repaired."""
    drawn_lines: Chains = NO_CHAINS
    """All the user's lines. Those with tabs get them even in a style that has none of its own."""

    def with_seed(self, seed: int) -> "Plan":
        """The same Plan, for the styles to fill in another way."""
        zones = (replace(zone, job=zone.job and replace(zone.job, seed=seed)) for zone in self.zones)
        return replace(self, zones=tuple(zones))

    def find_kept_seams(self, cut: Cut) -> Mask:
        """Which seams of the Plan's cut were there before it was filled, and are to stay as they are."""
        return np.isin(cut.seams.ids, self.skeleton.seams.ids[self.skeleton.seams.pinned])


def sort_by_priority(inlays: Sequence[Inlay]) -> list[Inlay]:
    """The inlays, each before those over which it has what they share: walled ones, single pieces, then areas."""
    unwalled = [inlay for inlay in reversed(inlays) if not inlay.is_wall]
    return [inlay for inlay in inlays if inlay.is_wall] + sorted(unwalled, key=lambda inlay: inlay.role is Role.PIECES)


def label_zones(cut: Cut, inlays: Sequence[Inlay]) -> Cut:
    """The cut with each piece that lies in an inlay marked as of its zone."""
    only_figures = all(inlay.is_wall and inlay.role is not Role.PIECES for inlay in inlays)
    pieces = np.flatnonzero(cut.is_whimsy if only_figures else ~cut.is_frame)
    zones = np.full(len(cut.pieces), MAIN_ZONE)  # also for a piece whose area has been removed
    x, y = cut.inner_points(pieces).T
    for inlay in reversed(sort_by_priority(inlays)):
        zones[pieces[shapely.contains_xy(inlay.polygon, x, y)]] = inlay.id
    return cut.with_piece_fields(slice(None), zone=zones)

"""The course of a packing: figures are spread, and if they crowd each other, nested under a falling pressure.

All through, the gap that they keep is steered so that together they have the area that was asked for. So a sparse
packing ends with wide, even gaps, and a dense one with the widest gaps that its cover allows.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import ComplexPoints, Floats, Indices
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.lloyd import relax_sites
from jigsawstudio.regions.whimsies.packing import moves
from jigsawstudio.regions.whimsies.packing.fields import Shapes, find_islands, sample_room
from jigsawstudio.regions.whimsies.packing.moves import ANGLE, FLIP, RADIUS, Choices, Forces, Slots, X, Y

# Lengths are in sides of a square with the area of the usual figure.
_ROOM_CELL, _ROOM_BAND = 0.04, 1.0
_POCKET_SPACING = 0.2
_FIRST_SOFTNESS, _LAST_SOFTNESS = 0.035, 0.009
_SETTLING = (0.005, 0.0025, 0.001)
"""The softnesses under which the nested figures come to rest."""
_USUAL_PRESS, _DEEPEST_PRESS = 2.0, 4.0
"""In softnesses: about how far the usual tip and the worst come into the reach."""

_SPOTS_EACH, _LEAST_SPOTS = 12, 800
_LLOYD_ROUNDS, _STRAY = 4, 0.12
"""How far evenly spread places are then moved at random, as a share of the distance between them."""
_TILT = math.radians(14)
"""How far a figure leans at random before it is nested."""
_GROWING = (0.4, 0.7, 0.9, 1.0)
"""Figures start at these shares of their size, so that they do not begin entangled."""
_MOST_SPREAD_COVER = 0.33
"""Figures that are spread over more than this would cross, and crossed limbs do not push each other apart."""
_SPREADING_STEPS, _SWEEP_STEPS, _SETTLING_STEPS = 6, 8, 10
_MOST_SWEEPS, _LEAST_SWEEPS, _REFITS = 16, 4, 720
"""Many figures get fewer sweeps, so that all together are refitted about so often."""
_SURE_AFTER, _SURE_GAP = 0.45, 1.12
"""After this share of the sweeps, figures that have their area with this many times the least gap need no more."""
_RESERVE = 1.08
"""Until they settle, figures stay this many times their least size, so that a wedged one can still give way."""
_TRIALS = 900
_TRIAL_HULL = 0.92
"""Of the hull of the figure that a trial might replace. A start that is a little small finds its way in."""
_MOVED_SHARE = 0.1
"""Of the figures: in each sweep, so many of the worst placed try the largest pockets."""
_SOLIDITY_MARGIN = 0.003
_FIRST_PRICE, _PRICE_GAIN = 1.2, 12.0
_MOST_ADJUSTMENTS = 10
_GIVING_WAY = 0.93
_TOLERATED = 0.94
"""Of the least gap."""
_AREA_MARGIN = 1.006
"""Aim this much over the area, so that rounding and the exact check leave no less than was asked."""


@dataclass(frozen=True, eq=False)
class Task:
    """What to pack. `groups`, `shapes` and `radii` have a row for each slot: how it starts out."""

    area: shapely.Geometry
    library: Shapes
    choices: Choices
    groups: Indices
    shapes: Indices
    radii: Floats
    wanted_area: float
    taken: ComplexPoints
    """The centres of figures that are already there, and no part of `area`."""
    least_gap: float
    easy_gap: float
    """Figures that keep this gap when merely spread are not nested."""
    seed: int


Watcher = Callable[[Slots, float], None]
"""Called between steps with the packing as it stands, and the share of the work that is done."""


def nest_figures(task: Task, watch: Watcher) -> Slots:
    """Figures that keep the least gap, to within the fields' accuracy, and have the wanted area.

    If that is too much, they have the most that was reached. If even their least sizes are, some are not `present`.
    """
    packer = _Packer(task)
    if packer.spread() >= task.easy_gap:
        return packer.slots
    packer.balance_solidity()
    sweeps = min(max(_REFITS // len(task.groups), _LEAST_SWEEPS), _MOST_SWEEPS)
    for sweep, softness in enumerate(np.geomspace(_FIRST_SOFTNESS, _LAST_SOFTNESS, sweeps)):
        watch(packer.slots, sweep / sweeps)
        clearance = packer.sweep(sweep, softness)
        if clearance >= task.easy_gap or (sweep >= _SURE_AFTER * sweeps and packer.has_room_to_spare()):
            break
    packer.settle()
    return packer.slots


class _Packer:
    def __init__(self, task: Task) -> None:
        self.task, self.library, self.choices = task, task.library, task.choices
        count = len(task.groups)
        self.wanted_area = _AREA_MARGIN * task.wanted_area
        self.first_area = float(task.library.areas[task.shapes] @ task.radii**2)
        self.unit = math.sqrt(self.first_area / count)
        self.room = sample_room(task.area, _ROOM_CELL * self.unit, max(_ROOM_BAND * self.unit, 3.5 * task.easy_gap))
        self.islands = find_islands(task.area)
        self.slots = Slots(np.zeros((count, 5)), task.shapes.copy(), np.ones(count, bool), task.groups)
        self.forces = Forces(task.easy_gap, _FIRST_SOFTNESS * self.unit, self.unit**2, _FIRST_PRICE)
        allowed = task.choices.allowed
        self.usual_solidities = (allowed @ task.library.solidities / allowed.sum(axis=1))[task.groups]
        self.most_solidity = float(self.usual_solidities.sum()) - _SOLIDITY_MARGIN * count

        stride = max(1, round(_POCKET_SPACING * self.unit / self.room.cell))
        self.spot_depths = self.room.values[::stride, ::stride]
        rows, columns = np.indices(self.spot_depths.shape)
        self.spots = np.asarray(self.room.origin + stride * self.room.cell * (columns + 1j * rows))

    @property
    def areas(self) -> Floats:
        return self.library.areas[self.slots.shapes] * self.slots.poses[:, RADIUS] ** 2 * self.slots.present

    def relax(self, steps: int, choices: Choices | None = None) -> tuple[Floats, Floats]:
        return moves.relax(self.library, self.room, self.slots, choices or self.choices, self.forces, steps)

    def spread(self) -> float:
        """Lay the figures evenly, nearly upright and at their first sizes. Returns the least clearance."""
        task, poses, choices = self.task, self.slots.poses, self.choices
        poses[:, [X, Y]] = as_pairs(self._spread_places())
        leeways = np.minimum(choices.leeways, _TILT)
        tilts = rng.signed(task.seed, "whimsy tilt", np.arange(len(poses)))
        poses[:, ANGLE] = choices.angles[task.groups] + tilts * leeways[task.groups]
        poses[:, FLIP] = np.where(choices.flips[task.groups] < 0, -1, 1)
        free_share = task.area.area / self.first_area
        even_gap = self.unit * (math.sqrt(free_share) - 1.3)
        reach = float(np.clip(even_gap, 1.3 * task.easy_gap, 3 * task.easy_gap))
        self.forces = self.forces._replace(reach=reach)
        radii = np.zeros_like(choices.least_radii)
        for share in np.multiply(_GROWING, min(1, math.sqrt(_MOST_SPREAD_COVER * free_share))):
            poses[:, RADIUS] = radii[task.groups, task.shapes] = share * task.radii
            held = choices._replace(least_radii=radii, most_radii=radii, leeways=np.minimum(choices.leeways, 2 * _TILT))
            clearances, _ = self.relax(_SPREADING_STEPS, held)
        self.forces = self.forces._replace(reach=max(min(even_gap, reach), task.least_gap))
        is_done = share == 1 and self.first_area < 1.1 * self.wanted_area and not self._covers_island()
        return float(clearances.min()) if is_done else 0.0

    def _covers_island(self) -> bool:
        open_room = self.room._replace(values=np.ones((2, 2), np.float32))
        return bool((moves.measure_clearances(self.library, open_room, self.slots, self.islands, 0.0) < 0).any())

    def _spread_places(self) -> ComplexPoints:
        """Farthest-point sampling with noise, then Lloyd's method: places that are even, but not in rows."""
        task, count = self.task, len(self.task.groups)
        spots = self.spots[self.spot_depths >= min(self.unit / 3 + task.least_gap, self.spot_depths.max() / 2)]
        spots = spots if len(spots) else self.spots.ravel()
        order = np.argsort(rng.uniform(task.seed, "whimsy spots", np.arange(len(spots))))
        spots = spots[order[: max(_SPOTS_EACH * count, _LEAST_SPOTS)]]
        noise = 1 + 0.3 * rng.uniform(task.seed, "whimsy", np.arange(len(spots)))
        nearest = np.abs(spots[:, None] - task.taken).min(axis=1, initial=math.sqrt(task.area.area))
        places = np.empty(count, complex)
        for index in range(count):
            places[index] = spots[(nearest * noise).argmax()]
            nearest = np.minimum(nearest, np.abs(spots - places[index]))
        sites, fixed = as_pairs(np.concatenate([task.taken, places])), len(task.taken)
        sites = relax_sites(sites, as_pairs(spots), np.ones(len(spots)), _LLOYD_ROUNDS, fixed)[fixed:]
        stray = rng.signed(task.seed, "whimsy stray", np.arange(count)[:, None], np.arange(2))
        sites += stray * _STRAY * math.sqrt(task.area.area / (count + fixed))
        return np.where(shapely.contains_xy(task.area, *sites.T), as_complex(sites), places)

    def balance_solidity(self) -> None:
        """Exchange the most solid figures for unused ones, until the whole is no blobbier than its themes."""
        shapes, solidities = self.slots.shapes, self.library.solidities
        for slot in np.argsort(self.usual_solidities - solidities[shapes], kind="stable"):
            if solidities[shapes].sum() <= self.most_solidity:
                return
            uses = np.bincount(shapes, minlength=len(solidities))
            spare = np.flatnonzero(self.choices.allowed[self.slots.groups[slot]] & (uses < uses[shapes[slot]]))
            if len(spare) and solidities[spare].min() < solidities[shapes[slot]]:
                shapes[slot] = spare[solidities[spare].argmin()]

    def sweep(self, number: int, softness: float) -> float:
        """Let every figure look for a better shape and pose where it is, and the worst placed in the pockets.

        Returns the least clearance.
        """
        choices, poses, solidities = self.task.choices, self.slots.poses, self.library.solidities
        self.choices = choices._replace(least_radii=np.minimum(_RESERVE * choices.least_radii, choices.most_radii))
        self.forces = self.forces._replace(softness=softness * self.unit)
        self._steer_reach(self.task.least_gap + _USUAL_PRESS * self.forces.softness)
        _, scores = self.relax(_SWEEP_STEPS)
        worst = np.argsort(scores, kind="stable")[: math.ceil(_MOVED_SHARE * len(poses))]
        order = np.argsort(rng.uniform(self.task.seed, "whimsy order", number, np.arange(len(poses))))
        self._refit(number, worst, order)
        clearances, _ = self.relax(_SWEEP_STEPS)
        # The price rises while the figures are at the limit of solidity, and falls while they are well under it.
        slack = (self.most_solidity - solidities[self.slots.shapes].sum()) / len(poses)
        price = self.forces.solidity_price + _PRICE_GAIN * (2 * _SOLIDITY_MARGIN - slack)
        self.forces = self.forces._replace(solidity_price=max(price, 0.0))
        return float(clearances.min())

    def has_room_to_spare(self) -> bool:
        gap = self.forces.reach - _USUAL_PRESS * self.forces.softness
        return gap >= _SURE_GAP * self.task.least_gap and self.areas.sum() >= self.wanted_area

    def _refit(self, number: int, into_pockets: Indices, in_place: Indices) -> None:
        trials = rng.uniform(self.task.seed, "whimsy trial", number, np.arange(_TRIALS)[:, None], np.arange(5))
        setting = self.library, self.room, self.slots, self.choices, self.forces, self.islands, trials
        for slot, (pocket, depth) in zip(into_pockets.tolist(), self._find_pockets(len(into_pockets)), strict=False):
            moves.refit(*setting, self.most_solidity, slot, pocket, math.pi * depth**2)
        hulls = _TRIAL_HULL * self.areas / self.library.solidities[self.slots.shapes]
        for slot in in_place.tolist():
            moves.refit(*setting, self.most_solidity, slot, complex(*self.slots.poses[slot, [X, Y]]), hulls[slot])

    def _find_pockets(self, count: int) -> list[tuple[complex, float]]:
        """The centres and radii of the largest empty circles."""
        spots = self.spots[self.spot_depths > self.task.least_gap]
        depths = moves.measure_clearances(self.library, self.room, self.slots, spots, self.unit)
        pockets: list[tuple[complex, float]] = []
        while len(pockets) < count and depths.max(initial=0) > self.task.least_gap:
            deepest = depths.argmax()
            pockets.append((complex(spots[deepest]), float(depths[deepest])))
            depths[np.abs(spots - spots[deepest]) < self.unit] = 0
        return pockets

    def _steer_reach(self, least: float) -> None:
        """Widen the gaps if the figures have more than the wanted area, and narrow them if less."""
        excess = self.areas.sum() / self.wanted_area - 1
        reach = self.forces.reach + 0.3 * self.unit * excess
        self.forces = self.forces._replace(reach=float(max(reach, least)))

    def _free(self, number: int, wedged: Indices, share: float) -> None:
        """Shrink the figures round the wedged ones to a share of their size, refit those, and grow all again."""
        slots, forces = self.slots, self.forces
        least_radii = self.choices.least_radii[slots.groups, slots.shapes]
        centres, radii = as_complex(slots.poses[:, [X, Y]].copy()), slots.poses[:, RADIUS]
        is_near = (np.abs(centres[:, None] - centres[wedged]) < radii[:, None] + radii[wedged]).any(axis=1)
        radii[is_near] = np.maximum(share * radii, least_radii)[is_near]
        self._refit(number, wedged, wedged)
        if share < 1:
            softness = _SETTLING[0] * self.unit
            self.forces = forces._replace(softness=softness, reach=forces.reach + _DEEPEST_PRESS * softness)
            self.relax(_SETTLING_STEPS)
            self.forces = forces
            self.relax(_SETTLING_STEPS)

    def settle(self) -> None:
        """Take the pressure off, so that no tip stays too near, and leave out what even then has no room."""
        gap, self.choices = self.task.least_gap, self.task.choices
        for softness in _SETTLING:
            self.forces = self.forces._replace(softness=softness * self.unit)
            self._steer_reach(gap + _DEEPEST_PRESS * self.forces.softness)
            clearances, _ = self.relax(_SETTLING_STEPS)
        for attempt in range(_MOST_ADJUSTMENTS):
            wedged = np.flatnonzero(clearances < _TOLERATED * gap)
            is_short = self.areas.sum() < self.wanted_area / _AREA_MARGIN**0.5
            if not len(wedged) and not is_short:
                break
            if len(wedged) and attempt % 2:
                self._free(_MOST_SWEEPS + attempt, wedged, _GIVING_WAY ** (attempt // 2))
            self._steer_reach(gap + _DEEPEST_PRESS * self.forces.softness)
            clearances, _ = self.relax(_SETTLING_STEPS)
        while len(wedged := np.flatnonzero(clearances < _TOLERATED * gap)):
            worst = wedged[np.argsort(clearances[wedged], kind="stable")[: math.ceil(len(wedged) / 6)]]
            self.slots.present[worst] = False
            clearances, _ = self.relax(_SETTLING_STEPS)

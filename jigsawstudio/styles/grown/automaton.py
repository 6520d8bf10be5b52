"""A cellular automaton of colonies that eat into each other only where they are thick, and so grow arms.

A cell changes colony only if it is a simple point, in the sense of digital topology, of both the colony that loses it
and the one that gains it. So no colony ever splits or encloses another.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import Floats, IndexPairs, Indices, Mask
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.geometry.relaxation import Forces, relax
from jigsawstudio.model.cut import Cut
from jigsawstudio.styles.contract import Colonies, Job
from jigsawstudio.styles.grown.settings import AutomatonSettings, cell_of, growth_radius_of, longest_arm_of
from jigsawstudio.styles.grown.tracing import cut_along, cut_smoothly, trace_network
from jigsawstudio.styles.grown.world import OUTSIDE, seed_colonies

Neighbours = NDArray[np.uint8]
"""For each cell, one bit for each of its eight neighbours, in turn round it from the east."""
_SIDE_NEIGHBOURS = 0b01010101

_CROWDED, _NEVER_CROWDED = 6, 9
"""A cell with so many neighbours of its own colony is not eaten, which keeps the tips of the arms blunt."""
_LEAST_SUPPORT = 3
"""A cell eats only if it has so many neighbours of its own colony, or arms would be one cell wide."""
_WORD = 8
"""So many cells of a mask make one 64-bit word."""
_CHANCE_BITS = 12
"""One hash gives a number of so many bits for each of a cell's four sides."""

_ITERATIONS = 12
_TENSIONS = (-0.04, -0.1, -0.1, -0.09, -0.04)
"""One round of relaxation each: first the staircase melts, then the arms swell to an even width."""
_FINEST_STAIRCASE, _LEAST_ITERATIONS = 1.2, 4
"""A staircase of cells under so many necks wide has thin necks all over, which a few iterations round off."""
_REACH = 2.9
"""In cells: lines repel each other across an arm of the usual width, and no farther."""


class _Cells(NamedTuple):
    """The state of the automaton, with a row for each cell of the flattened raster."""

    labels: NDArray[np.int32]
    kin: Neighbours  # those of its own colony
    outside: Neighbours
    frozen: Mask
    active: Mask  # those that may be edible: the rest were not, and nothing near them has changed since
    first_labels: NDArray[np.int32]
    roots: NDArray[np.int32]  # where its arm left the cells that its colony had at first


class _Rule(NamedTuple):
    """What a step goes by. The arrays have a row for each colony, and lengths are in cells."""

    homes: IndexPairs
    reaches_squared: Floats
    bodies_squared: Floats
    longest_arm: float
    probability: float
    thickness: float
    crowded: int


class Automaton:
    """The `Growth` of the starfish, dendrite and coral styles."""

    def __init__(self, job: Job) -> None:
        settings: AutomatonSettings = job.settings
        self.job, self.steps = job, 0
        self.cell = cell_of(settings, job.pitch, job.material)
        self.world = seed_colonies(job, self.cell, settings.position_noise)
        labels, width = self.world.labels.ravel(), self.world.grid.columns
        self._offsets = np.array([1, width + 1, width, width - 1, -1, -width - 1, -width, 1 - width])
        kin, outside = self._find_neighbours(labels, labels), self._find_neighbours(labels, OUTSIDE)
        # Seams reach the edge where the flood left them, so that no piece creeps along it as a long strip.
        frozen = (labels == OUTSIDE) | (outside & _SIDE_NEIGHBOURS > 0) | self.world.held.ravel()
        itself = np.arange(len(labels), dtype=np.int32)
        self._cells = _Cells(labels, kin, outside, frozen, ~frozen, labels.copy(), itself)
        self._relative_widths = np.ones(len(self.world.homes))
        if job.size_field is not None:
            sizes = np.bincount(labels[labels != OUTSIDE])
            self._relative_widths = np.sqrt(sizes / sizes.mean())
        self._settings, self._rule = settings, self._make_rule(settings)

    def _find_neighbours(self, labels: NDArray[np.int32], wanted: NDArray[np.int32] | int) -> Neighbours:
        bits = np.zeros(len(labels), np.uint8)
        for bit, offset in enumerate(self._offsets):
            bits |= (np.roll(labels, -offset) == wanted) * np.uint8(1 << bit)
        return bits

    def step(self, settings: AutomatonSettings) -> None:
        if settings != self._settings:
            self._settings, self._rule = settings, self._make_rule(settings)
            self._cells.active[:] = True
        seed = rng.subseed(self.job.seed, "growth", self.steps)
        _step(self._cells, self._offsets, *_tabulate_neighbours(), self._rule, self.steps, seed)
        self.steps += 1

    def _make_rule(self, settings: AutomatonSettings) -> _Rule:
        pitch, widths = self.job.pitch, self._relative_widths
        reaches = widths * growth_radius_of(settings, pitch, self.cell) + self.world.held_reach
        return _Rule(
            homes=self.world.homes,
            reaches_squared=reaches**2,
            bodies_squared=(widths * settings.body * pitch / self.cell / 2) ** 2,
            longest_arm=longest_arm_of(settings, self.cell, self.job.material),
            probability=float(settings.growth_probability),
            thickness=float(settings.thickness),
            crowded=_NEVER_CROWDED if settings.pointy_growth else _CROWDED,
        )

    def usual_steps(self, settings: AutomatonSettings) -> int:
        return settings.steps

    def colonies(self) -> Colonies:
        return Colonies(self.world.labels.astype(np.int64), self.world.grid.box)

    def cut(self, settings: AutomatonSettings) -> Cut:
        network = trace_network(self.world, self.job, self.cell)
        # The first iterations change the most, hence the square. The sum is rounded up, or very nearly.
        iterations = round(settings.smoothing**2 * _ITERATIONS * len(_TENSIONS) + 0.49 * (settings.smoothing > 0))
        if self.cell < _FINEST_STAIRCASE * self.job.material.min_neck:
            iterations = max(iterations, _LEAST_ITERATIONS)
        if not iterations:
            return cut_along(network.lines.chains(), network, self.job.region)
        for done, tension in zip(range(0, iterations, _ITERATIONS), _TENSIONS, strict=False):
            self.job.progress("Smoothing", done / iterations)
            forces = Forces(
                self.cell,
                _REACH * self.cell,
                bending=0.09,
                tension=tension,
                wall_repulsion=0.5,
                sliding=0.1,
                repel_every=3,
            )
            network = relax(network.resample_evenly(self.cell), forces, min(_ITERATIONS, iterations - done))
        return cut_smoothly(network, self.job, self.cell)


@cache
def _tabulate_neighbours() -> tuple[Indices, Mask]:
    """For each of the 256 sets of neighbours: how many they are, and whether the cell among them is a simple point.

    It is simple when its side neighbours of the colony form one run round it (Yokoi's connectivity number is 1).
    """
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little").astype(np.int64)
    side, corner, next_side = bits[:, ::2], bits[:, 1::2], np.roll(bits[:, ::2], -1, axis=1)
    runs = (side - side * corner * next_side).sum(axis=1)
    return bits.sum(axis=1), runs == 1


@kernel
def _step(cells: _Cells, offsets: Indices, counts: Indices, simple: Mask, rule: _Rule, step: int, seed: int) -> None:
    """Give each cell one chance to be eaten. Steps scan the raster to and fro, so that growth favours no direction."""
    labels, kin, outside, frozen, active, first_labels, roots = cells
    homes, width = rule.homes, offsets[2]
    # Late in the growth few cells are active, so the others are passed over a whole word at a time.
    # The few that fill no last word lie at the raster's border, and are frozen.
    words = active[: len(active) // _WORD * _WORD].view(np.uint64)
    way = -1 if step % 2 else 1
    following = _WORD * len(words) - 1 if way < 0 else 0
    while 0 <= following < _WORD * len(words):
        cell = following
        if not words[np.uint64(cell // _WORD)]:
            following = cell // _WORD * _WORD + (_WORD if way > 0 else -1)
            continue
        following += way
        if not active[np.uint64(cell)]:
            continue
        own, active[cell] = kin[cell], False
        if counts[own] >= rule.crowded or not simple[own] or frozen[cell]:
            continue
        # The colony's thickness here is the mean number of kin of the cell's kin. A wall counts as kin.
        bulk = 0
        for k in range(8):
            other = cell + offsets[k]
            bulk += _has_bit(own, k) * counts[kin[other] | outside[other]]
        if bulk <= rule.thickness * counts[own]:
            continue
        dx, dy = cell % width - homes[labels[cell], 0], cell // width - homes[labels[cell], 1]
        if dx * dx + dy * dy < rule.bodies_squared[labels[cell]]:
            continue

        random_bits = _hash(seed + cell)
        first_side = random_bits >> 4 * _CHANCE_BITS
        for attempt in range(4):
            eater = cell + offsets[2 * ((first_side + attempt) % 4)]
            colony = labels[eater]
            if colony == OUTSIDE or colony == labels[cell] or counts[kin[eater]] < _LEAST_SUPPORT:
                continue
            dx, dy = cell % width - homes[colony, 0], cell // width - homes[colony, 1]
            if dx * dx + dy * dy > rule.reaches_squared[colony]:
                continue
            root = cell if first_labels[cell] == colony else roots[eater]
            dx, dy = cell % width - root % width, cell // width - root // width
            if dx * dx + dy * dy > rule.longest_arm**2:
                continue
            joined = 0
            for k in range(8):
                joined |= (labels[cell + offsets[k]] == colony) << k
            if not simple[joined]:
                continue
            active[cell] = True
            chance = (random_bits >> attempt * _CHANCE_BITS) % 2**_CHANCE_BITS / 2**_CHANCE_BITS
            if chance < rule.probability:
                labels[cell], kin[cell], roots[cell] = colony, joined, root
                for k in range(8):
                    opposite = (k + 4) % 8
                    kin[cell + offsets[k]] ^= _has_bit(own ^ joined, k) << opposite
                # The rule looks two cells away. No cell that near the raster's border is ever eaten.
                for row in range(cell - 2 * width, cell + 3 * width, width):
                    for other in range(row - 2, row + 3):
                        active[np.uint64(other)] = True
                break


@kernel
def _has_bit(bits: int, k: int) -> int:
    return (bits >> k) & 1


@kernel
def _hash(key: int) -> int:
    """64 well-mixed bits, by two rounds of multiplying and shifting."""
    bits = key * 0x2545F4914F6CDD1D
    bits = (bits ^ (bits >> 29)) * 0x5851F42D4C957F2D
    return bits ^ (bits >> 32)

"""Colonies that eat into each other only where they are thick, and so grow arms."""

from functools import cache
from typing import Annotated

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.geometry.relaxation import Forces, relax
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import Settings, about
from jigsawstudio.styles.contract import Colonies, Job
from jigsawstudio.styles.grown.tracing import cut_along, smooth_cut, trace
from jigsawstudio.styles.grown.world import OUTSIDE, seed_colonies

NECKS_PER_CELL = 0.8
"""Arms are two or three cells wide, and would break with smaller cells than this."""
_COARSEST_GRID = 8
_FEWEST_CELLS = 4
_ITERATIONS = 12
_TENSIONS = (-0.04, -0.1, -0.1, -0.09, -0.04)
"""One round of relaxation each: first the staircase melts, then the arms swell to an even width."""


class AutomatonSettings(Settings, frozen=True):
    grid_size: Annotated[
        int,
        about(
            "Grid size",
            "Cells across one piece: about 10 gives starfish, 18 or more gives branches. "
            "It is lowered, as far as 8, where the arms would be too thin for the material.",
            _FEWEST_CELLS,
            100,
        ),
    ] = 10
    cell_size: Annotated[
        float,
        about("Cell size", "Arms are two or three cells wide. 0 follows from the grid size.", 0, 100, "mm", auto=True),
    ] = 0.0
    position_noise: Annotated[
        float, about("Position noise", "Moves the seeds off their rows, so that pieces differ more in size.", 0, 1)
    ] = 0.5
    growth_probability: Annotated[
        float, about("Growth probability", "How eagerly a colony eats into its neighbours.", 0, 1, live=True)
    ] = 0.5
    growth_radius: Annotated[
        int, about("Growth radius", "How many cells from its seed a piece's arms may reach.", 1, 500, live=True)
    ] = 12
    body: Annotated[
        float,
        about(
            "Body", "The share of a piece's width that is never eaten, so that arms fan out from it.", 0, 1, live=True
        ),
    ] = 0.3
    thickness: Annotated[
        float,
        about(
            "Thickness",
            "A colony is eaten only where it is thicker than this, so higher values give stouter arms. "
            "Other generators call it the magic number.",
            5,
            8,
            live=True,
        ),
    ] = 6.2
    pointy_growth: Annotated[
        bool, about("Pointy growth", "Lets arms advance one cell wide, which makes them wiry.", live=True)
    ] = False
    smoothing: Annotated[
        float, about("Smoothing", "From the raw staircase of cells to flowing curves.", 0, 1, live=True)
    ] = 1.0
    steps: Annotated[int, about("Steps", "How long the colonies grow when you do not watch them.", 0, 1000)] = 50


def least_pitch(settings: AutomatonSettings, material: Material) -> float:
    finest = NECKS_PER_CELL * material.min_neck
    if 0 < settings.cell_size < finest - 1e-9:
        raise InputError(f"cell_size must be at least {finest:g} mm in {material.title}, or the arms break")
    return max(min(settings.grid_size, _COARSEST_GRID) * finest, _FEWEST_CELLS * settings.cell_size)


def cell_of(settings: AutomatonSettings, pitch: float, material: Material) -> float:
    return settings.cell_size or max(pitch / settings.grid_size, NECKS_PER_CELL * material.min_neck)


class Automaton:
    def __init__(self, job: Job) -> None:
        settings: AutomatonSettings = job.settings
        self.job, self.steps = job, 0
        self.cell = cell_of(settings, job.pitch, job.material)
        self.world = seed_colonies(job, self.cell, settings.position_noise)
        labels = self.world.labels
        width = labels.shape[1]
        self._around = np.array([1, width + 1, width, width - 1, -1, -width - 1, -width, 1 - width])
        self._kin = self._neighbours_where(labels, labels)
        self._shore = self._neighbours_where(labels, OUTSIDE)
        self._changed_at = np.full(labels.size, -1, np.int32)
        self._ranges = np.ones(len(self.world.homes))
        if job.size_field is not None:
            sizes = np.bincount(labels.ravel() + 1)[1:]
            self._ranges = np.sqrt(sizes / sizes.mean())

    def _neighbours_where(self, labels: np.ndarray, wanted: np.ndarray | int) -> np.ndarray:
        """One bit for each of a cell's eight neighbours, in turn round it, that has the wanted label."""
        bits = np.zeros(labels.size, np.uint8)
        for bit, offset in enumerate(self._around):
            bits |= (np.roll(labels, -offset) == wanted).ravel() * np.uint8(1 << bit)
        return bits

    def step(self, settings: AutomatonSettings) -> None:
        _step(
            self.world.labels.ravel(),
            self._kin,
            self._shore,
            self._changed_at,
            self._around,
            _tables(),
            self.world.homes,
            (self._ranges * settings.growth_radius) ** 2,
            (self._ranges * settings.body * self.job.pitch / self.cell / 2) ** 2,
            self.steps,
            rng.subseed(self.job.seed, "growth", self.steps),
            float(settings.growth_probability),
            float(settings.thickness),
            9 if settings.pointy_growth else 6,
        )
        self.steps += 1

    def usual_steps(self, settings: AutomatonSettings) -> int:
        return settings.steps

    def colonies(self) -> Colonies:
        grid = self.world.grid
        return Colonies(self.world.labels.copy(), grid.box)

    def cut(self, settings: AutomatonSettings) -> Cut:
        region = self.job.region
        web = trace(self.world.labels, self.world.grid, region, self.cell)
        budget = round(settings.smoothing**2 * _ITERATIONS * len(_TENSIONS) + 0.49 * (settings.smoothing > 0))
        if not budget:
            return cut_along(web.lines.chains(), web, region)
        for done in range(0, budget, _ITERATIONS):
            self.job.progress("Smoothing", done / budget)
            forces = Forces(
                self.cell,
                2.9 * self.cell,
                bending=0.09,
                repulsion=0.3,
                tension=_TENSIONS[done // _ITERATIONS],
                wall_repulsion=0.5,
                sliding=0.1,
            )
            web = relax(web.resample_evenly(self.cell), forces, min(_ITERATIONS, budget - done))
        return smooth_cut(web, self.job, self.cell)


@cache
def _tables() -> np.ndarray:
    """For each set of neighbours: how many they are, and whether the cell among them is a simple point.

    It is simple when its side neighbours of the colony form one run round it, so that taking or giving it neither
    splits the colony nor closes a ring.
    """
    bits = np.arange(256)[:, None] >> np.arange(10) % 8 & 1
    runs = sum(bits[:, k] - bits[:, k] * bits[:, k + 1] * bits[:, k + 2] for k in range(0, 8, 2))
    return np.stack([bits[:, :8].sum(axis=1), runs == 1])


@kernel
def _step(
    labels: np.ndarray,
    kin: np.ndarray,
    shore: np.ndarray,
    changed_at: np.ndarray,
    around: np.ndarray,
    tables: np.ndarray,
    homes: np.ndarray,
    ranges_squared: np.ndarray,
    bodies_squared: np.ndarray,
    step: int,
    seed: int,
    probability: float,
    thickness: float,
    crowded: int,
) -> None:
    counts, simple, width = tables[0], tables[1], around[2]
    for turn in range(len(labels)):
        cell = len(labels) - 1 - turn if step & 1 else turn
        own = kin[cell]
        if shore[cell] & 0b01010101:
            continue  # seams reach the edge where the flood left them, so no piece creeps along it as a long strip
        if counts[own] >= crowded or not simple[own] or labels[cell] < 0 or changed_at[cell] == step:
            continue
        bulk = 0
        for k in range(8):
            other = cell + around[k]
            bulk += (own >> k & 1) * counts[kin[other] | shore[other]]
        if bulk <= thickness * counts[own]:
            continue
        dx, dy = cell % width - homes[labels[cell], 0], cell // width - homes[labels[cell], 1]
        if dx * dx + dy * dy < bodies_squared[labels[cell]]:
            continue

        dice = (seed + cell) * 0x2545F4914F6CDD1D
        dice = (dice ^ dice >> 29) * 0x5851F42D4C957F2D
        dice ^= dice >> 32
        for attempt in range(4):
            eater = cell + around[2 * (attempt + (dice >> 48) & 3)]
            colony = labels[eater]
            if colony < 0 or colony == labels[cell] or counts[kin[eater]] < 3:
                continue
            dx, dy = cell % width - homes[colony, 0], cell // width - homes[colony, 1]
            if dice >> 12 * attempt & 4095 >= probability * 4096 or dx * dx + dy * dy > ranges_squared[colony]:
                continue
            joined = 0
            for k in range(8):
                joined |= (labels[cell + around[k]] == colony) << k
            if simple[joined]:
                labels[cell], kin[cell], changed_at[cell] = colony, joined, step
                for k in range(8):
                    kin[cell + around[k]] ^= ((own ^ joined) >> k & 1) << (k ^ 4)
                break

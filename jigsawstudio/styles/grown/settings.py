"""The settings of the cell automaton, and the sizes in mm and in cells that follow from them."""

import math
from typing import Annotated

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import Settings, about
from jigsawstudio.styles.contract import Job

NECKS_PER_CELL = 0.8
"""Arms are two or three cells wide, and would break with smaller cells than this."""
CELLS_PER_ARM = 2.5
"""The mean width of the arms, as measured on finished cuts."""
_CELLS_PER_THROAT = 2.0
"""The width of an arm at its narrowest."""
_OUTER_SHARE = 0.5
"""Of an arm's lever. The rest lies within the plain piece, between the arms of its neighbours."""
_COARSEST_GRID = 8
"""With fewer cells across a piece, it has no room for arms that lock."""
_FEWEST_CELLS = 4
_BRANCHING_GRID = 14
"""With fewer cells across a piece, every setting gives a body with a few stout arms."""
TOO_SMALL_TO_BRANCH = "too small to branch"
"""The code of a note, whose measure is the largest count that would branch, if there is one."""


class AutomatonSettings(Settings, frozen=True):
    arm_width: Annotated[
        float,
        about("Arm width", "About how wide the arms are. 0 follows from the piece size.", 0, 250, "mm", auto=True),
    ] = 0.0
    arm_length: Annotated[
        float,
        about(
            "Arm length",
            "How far the arms may reach beyond the plain piece that they grow from. 0 follows from the growth radius. "
            "They stop short where they would break.",
            0,
            500,
            "mm",
            live=True,
            auto=True,
        ),
    ] = 0.0
    body: Annotated[
        float,
        about(
            "Body", "The share of a piece's width that is never eaten, so that arms fan out from it.", 0, 1, live=True
        ),
    ] = 0.3
    grid_size: Annotated[
        int,
        about(
            "Grid size",
            "Cells across one piece: about 10 gives starfish, 18 or more gives branches. "
            "It is lowered, as far as 8, where the arms would be too thin for the material.",
            _FEWEST_CELLS,
            100,
            advanced=True,
        ),
    ] = 10
    cell_size: Annotated[
        float,
        about(
            "Cell size",
            "Arms are two or three cells wide. 0 follows from the grid size. An arm width overrides both.",
            0,
            100,
            "mm",
            auto=True,
            advanced=True,
        ),
    ] = 0.0
    position_noise: Annotated[
        float,
        about(
            "Position noise", "Moves the seeds off their rows, so that pieces differ more in size.", 0, 1, advanced=True
        ),
    ] = 0.5
    growth_probability: Annotated[
        float,
        about("Growth probability", "How eagerly a colony eats into its neighbours.", 0, 1, live=True, advanced=True),
    ] = 0.5
    growth_radius: Annotated[
        int,
        about(
            "Growth radius",
            "How many cells from its seed a piece's arms may reach. An arm length overrides it.",
            1,
            500,
            live=True,
            advanced=True,
        ),
    ] = 12
    thickness: Annotated[
        float,
        about(
            "Thickness",
            "A colony is eaten only where it is thicker than this, so higher values give stouter arms. "
            "Other generators call it the magic number.",
            5,
            8,
            live=True,
            advanced=True,
        ),
    ] = 6.2
    pointy_growth: Annotated[
        bool,
        about("Pointy growth", "Lets arms advance one cell wide, which makes them wiry.", live=True, advanced=True),
    ] = False
    smoothing: Annotated[
        float,
        about(
            "Smoothing",
            "From the raw staircase of cells to flowing curves. Steps too fine for the material are always rounded.",
            0,
            1,
            live=True,
            advanced=True,
        ),
    ] = 1.0
    steps: Annotated[
        int, about("Steps", "How long the colonies grow when you do not watch them.", 0, 1000, advanced=True)
    ] = 50


def least_pitch(settings: AutomatonSettings, material: Material) -> float:
    """The narrowest pieces that these settings allow. Raises `InputError` if the arms asked for would break."""
    finest, asked = NECKS_PER_CELL * material.min_neck, _asked_cell(settings)
    if 0 < asked < finest - 1e-9:
        name, least = ("arm_width", CELLS_PER_ARM * finest) if settings.arm_width else ("cell_size", finest)
        raise InputError(f"{name} must be at least {least:g} mm in {material.title}, or the arms break")
    if settings.arm_width:
        return _COARSEST_GRID * asked
    return max(min(settings.grid_size, _COARSEST_GRID) * finest, _FEWEST_CELLS * asked)


def cell_of(settings: AutomatonSettings, pitch: float, material: Material) -> float:
    """The side of a cell in mm."""
    return _asked_cell(settings) or max(pitch / settings.grid_size, NECKS_PER_CELL * material.min_neck)


def growth_radius_of(settings: AutomatonSettings, pitch: float, cell: float) -> float:
    """How many cells from its home a colony of the usual size may reach."""
    if settings.arm_length:
        return math.inf
    if settings.arm_width:  # the same share of a piece, so that narrower arms are no shorter
        return settings.growth_radius * pitch / settings.grid_size / cell
    return settings.growth_radius


def longest_arm_of(settings: AutomatonSettings, cell: float, material: Material) -> float:
    """How many cells an arm may reach beyond its plain piece: as asked, and no farther than the material bears."""
    limits = Limits.of(material)
    lever = limits.find_longest_lever(_CELLS_PER_THROAT * cell, limits.breaking_force)
    return min(settings.arm_length or math.inf, _OUTER_SHARE * lever) / cell


def advise_on_size(job: Job) -> tuple[Note, ...]:
    """A note if branches are asked for, but the material leaves the pieces too few cells for them."""
    settings: AutomatonSettings = job.settings
    least = _BRANCHING_GRID * NECKS_PER_CELL * job.material.min_neck
    if _asked_cell(settings) or settings.grid_size < _BRANCHING_GRID or job.pitch >= least:
        return ()
    count = int(job.count * (job.pitch / least) ** 2)
    remedy = "make the puzzle larger"
    if count > 1:
        count += job.region.whimsy_count
        remedy = f"use at most {count:,} pieces, or {remedy}"
    text = f"These pieces are too small to branch in {job.material.title}, so they look like starfish: {remedy}"
    return (Note(text, code=TOO_SMALL_TO_BRANCH, measure=count if count > 1 else None),)


def _asked_cell(settings: AutomatonSettings) -> float:
    return settings.arm_width / CELLS_PER_ARM or settings.cell_size

"""Differential growth: the seams of plain cells lengthen and buckle until they wind round each other."""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.geometry.relaxation import Forces, PolylineNetwork, relax
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import Settings, about
from jigsawstudio.styles.contract import Colonies, Job
from jigsawstudio.styles.grown.tracing import cut_along, cut_smoothly, trace_network
from jigsawstudio.styles.grown.world import seed_colonies

_NECKS_PER_LOBE = 1.6
"""Lobes narrow at their roots, so finer ones would have thin necks."""
_LOBES_PER_PITCH = 5.4
"""Unless a lobe width is set: enough for lobes to wind, and few enough to leave each piece a shape of its own."""
_FEWEST_LOBES = 3.8
"""Across a piece. With fewer, a seam is too short to buckle into a lock."""
_POINTS_PER_LOBE = 3.0
_REACH = 3.8
"""In point spacings. Pressure holds the lines somewhat nearer than this, at one lobe's width."""
_POSITION_NOISE = 0.5
_NUDGE = 0.35
"""In point spacings."""
_FLOW_SWING, _FLOW_WAVELENGTH = 0.6, 5
"""How far the flow swings to either side in radians, and over how many pitches."""
_ITERATIONS = 12
_PICTURE_CELLS = 400_000
"""The most cells in a picture of the growth, so that each is drawn in time."""


class MazeSettings(Settings, frozen=True):
    lobe_width: Annotated[
        float,
        about("Lobe width", "How wide the winding arms are. 0 follows from the piece size.", 0, 200, "mm", auto=True),
    ] = 0.0
    steps: Annotated[int, about("How far it goes", "More steps wind the lobes deeper into each other.", 1, 400)] = 20
    stiffness: Annotated[
        float, about("Stiffness", "Stiff seams make long, calm bends; supple ones branch and curl.", 0, 1, live=True)
    ] = 0.5
    flow: Annotated[float, about("Flow", "Combs the lobes into waves.", 0, 1, live=True)] = 0.0
    flow_direction: Annotated[float, about("Flow direction", "The way the waves run.", 0, 360, "°", live=True)] = 0.0


def least_pitch(settings: MazeSettings, material: Material) -> float:
    """The narrowest pieces that these settings allow. Raises `InputError` if the lobes asked for would break."""
    finest = _NECKS_PER_LOBE * material.min_neck
    if 0 < settings.lobe_width < finest - 1e-9:
        raise InputError(f"lobe_width must be at least {finest:g} mm in {material.title}, or the lobes break")
    return _FEWEST_LOBES * (settings.lobe_width or finest)


class Maze:
    """The `Growth` of the maze style."""

    def __init__(self, job: Job) -> None:
        finest = _NECKS_PER_LOBE * job.material.min_neck
        self.job, self.steps = job, 0
        self.spacing = (job.settings.lobe_width or max(job.pitch / _LOBES_PER_PITCH, finest)) / _POINTS_PER_LOBE
        world = seed_colonies(job, self.spacing, _POSITION_NOISE)
        staircases = trace_network(world, job, self.spacing).resample_evenly(self.spacing)
        straightening = Forces(self.spacing, _POINTS_PER_LOBE * self.spacing, tension=0.1)
        self.network = relax(staircases, straightening, _ITERATIONS)

    def step(self, settings: MazeSettings) -> None:
        network = self.network.resample_evenly(self.spacing)
        self.network = relax(network if self.steps else self._nudge(network), self._forces(settings), _ITERATIONS)
        self.steps += 1

    def _nudge(self, network: PolylineNetwork) -> PolylineNetwork:
        """A straight seam under pressure needs a push to choose the side to which it buckles."""
        points, starts = network.lines.points, network.lines.starts
        push = rng.signed(self.job.seed, "buckle", np.arange(points.size)).reshape(-1, 2)
        push[starts[:-1]] = push[starts[1:] - 1] = 0
        return replace(network, lines=Polylines(points + push * self.spacing * _NUDGE, starts))

    def _forces(self, settings: MazeSettings) -> Forces:
        return Forces(
            self.spacing,
            _REACH * self.spacing,
            bending=0.1 + 0.06 * settings.stiffness,
            tension=-0.1,
            repulsion=0.29,
            wall_repulsion=0.35,
            sliding=0.02,
            combing=0.06 * settings.flow,
            flow=math.radians(settings.flow_direction),
            swing=_FLOW_SWING,
            wavelength=_FLOW_WAVELENGTH * self.job.pitch,
            sparse=True,
        )

    def usual_steps(self, settings: MazeSettings) -> int:
        return settings.steps

    def colonies(self) -> Colonies:
        cut = cut_along(self.network.lines.chains(), self.network, self.job.region)
        left, top, right, bottom = self.job.region.bounds
        cell = max(self.spacing / 4, math.sqrt((right - left) * (bottom - top) / _PICTURE_CELLS))
        grid = Raster.over(self.job.region.bounds, cell)
        return Colonies(cut.rasterize(grid), grid.box)

    def cut(self, settings: MazeSettings) -> Cut:
        # Letting the pressure off for a moment rounds the bends that crowding has squared.
        calm = replace(self._forces(settings), tension=-0.01, sparse=False)
        network = relax(self.network.resample_evenly(self.spacing), calm, _ITERATIONS)
        return cut_smoothly(network, self.job, self.spacing)

"""A grid that is turned by an angle: the sample style of docs/architecture.md."""

from typing import Annotated

import numpy as np

from jigsawstudio.model.settings import about
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.lattice import Lattice, roughen
from jigsawstudio.styles.lattices.presets import make_lattice_style
from jigsawstudio.styles.tabs.settings import LatticeSettings
from jigsawstudio.styles.tabs.shapes import straight


class DiamondSettings(LatticeSettings, frozen=True):
    angle: Annotated[float, about("Angle", "Turns the grid.", 0, 90, "°")] = 45.0


def lay_diamonds(job: Job, pitch: float) -> Lattice:
    """Points are complex numbers. The grid may reach beyond the puzzle, since it is clipped afterwards."""
    left, top, right, bottom = job.frame.bounds
    centre = complex(left + right, top + bottom) / 2
    reach = np.ceil(abs(centre - complex(left, top)) / pitch)
    steps = np.arange(-reach, reach + 1)
    points = centre + pitch * np.exp(1j * np.radians(job.settings.angle)) * (steps + 1j * steps[:, None])
    across = straight(points[:, :-1].ravel(), points[:, 1:].ravel())
    down = straight(points[:-1].ravel(), points[1:].ravel())
    return roughen(Lattice(np.concatenate([across, down]), pitch), job, reach=0.07)


STYLE = make_lattice_style("diamond", "A grid on its corner.", lay_diamonds, DiamondSettings(), necks=3.4)

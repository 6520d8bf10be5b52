"""The lattice of rings around a round centre piece."""

import math

import numpy as np
import shapely

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.lattice import Lattice, roughen, snap_values
from jigsawstudio.styles.lattices.rows import lay_grid
from jigsawstudio.styles.tabs.shapes import hermite, straight

_HUB = 0.6
"""The radius of the centre piece, in rings."""
_FEWEST_CELLS = 5
"""With fewer there is no room for a ring, and a grid is laid instead."""
_SNAP = 0.24
"""In cells: a spoke this near to one in the ring inside lines up with it."""


def measure_reach(job: Job, centre: complex) -> float:
    """The distance from a point to the farthest of the lattice frame's region."""
    return float(np.abs(as_complex(shapely.get_coordinates(job.frame.region.area)) - centre).max())


def lay_rings(job: Job, pitch: float) -> Lattice:
    """A round centre piece, and rings of cells of equal area. In a circle the last ring ends on the outline."""
    centre = complex(*shapely.get_coordinates(job.frame.region.area.convex_hull.centroid)[0])
    reach = measure_reach(job, centre)
    cells = round(math.pi * (reach / pitch) ** 2)
    if cells < _FEWEST_CELLS:
        return lay_grid(job, pitch)
    radii = np.linspace(_HUB * pitch, reach, max(round(reach / pitch - _HUB), 1) + 1)
    area_shares = (radii**2 - radii[0] ** 2) / (reach**2 - radii[0] ** 2)
    spoke_counts = np.diff(np.rint((cells - 1) * area_shares)).astype(np.int64)

    edges, inner_spokes = [], np.empty(0)  # angles are in turns
    for ring, count in enumerate(spoke_counts):
        spokes = (np.arange(count) + rng.uniform(job.seed, "ring", ring)) / count
        targets = np.concatenate([inner_spokes[-1:] - 1, inner_spokes, inner_spokes[:1] + 1])
        spokes = np.unique(np.round(snap_values(spokes, targets, _SNAP / count) % 1, 9))
        stops = np.union1d(inner_spokes, spokes)
        points = centre + radii[ring] * np.exp(2j * np.pi * stops)
        following = np.roll(points, -1)
        arc_handle = 4j / 3 * np.tan(np.pi / 2 * np.diff(stops, append=stops[0] + 1))
        edges.append(hermite(points, arc_handle * (points - centre), arc_handle * (following - centre), following))
        outer_ends = centre + radii[ring + 1] * np.exp(2j * np.pi * spokes)
        edges.append(straight(points[np.searchsorted(stops, spokes)], outer_ends))
        inner_spokes = spokes
    return roughen(Lattice(np.concatenate(edges).round(7), pitch, flowing=True), job, reach=0.025)

"""Widening thin places by local relaxation: the seams around them become elastic rods that push each other apart."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Indices, Mask, Points
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.relaxation import FIXED, FREE, WALL_SPACING, Forces, PolylineNetwork, relax
from jigsawstudio.model.cut import Cut
from jigsawstudio.repair.stretches import Stretch, find_seams_within, redraw_stretches, take_stretches

_ITERATIONS_PER_ROUND = 5
_POINTS_PER_NECK = 3
_REACH = 1.5
"""In necks. Lines repel from a little farther than they must stay apart, since the force fades with distance."""
_FIT_TOLERANCE = 1 / 200
"""In necks: well inside the margin that repair aims for."""
_ROUNDS_TO_LEAP = 2
"""In so many rounds, a line in a sharp wedge can be pushed right through the wedge's other side."""
_NO_JUNCTION = -1


class Effort(NamedTuple):
    """How hard a thin place is worked on: within `radius` necks of it, for so many rounds."""

    radius: float
    rounds: int


def relax_locally(
    cut: Cut, movable: Mask, centres: Points, effort: Effort, neck: float, keep_out: shapely.Geometry | None
) -> Cut:
    """Relax the `movable` seams around the centres. Curves farther away stay as they are, bit for bit."""
    from scipy.spatial import KDTree

    spacing, reach, radius = neck / _POINTS_PER_NECK, _REACH * neck, effort.radius * neck
    near = find_seams_within(cut, centres, radius + reach)
    tree = KDTree(centres)
    stretches = take_stretches(cut, near[movable[near]], lambda points: tree.query(points)[0] < radius, spacing)
    if not stretches:
        return cut

    network = _build_network(cut, stretches, near, spacing)
    lines = network.lines
    tips = np.stack([lines.starts[:-1], lines.starts[1:] - 1], axis=1)
    fixed_tips = tips[network.anchors[network.ends] == FIXED]
    forces = Forces(spacing, reach, bending=0.08, tension=0.02, repulsion=0.12, wall_repulsion=0.2)
    for _ in range(effort.rounds):
        distances = tree.query(network.lines.points)[0]
        mobility = (1 - (distances / radius) ** 2).clip(min=0) ** 2
        mobility[fixed_tips] = 0
        if keep_out is not None:
            mobility[shapely.dwithin(keep_out, shapely.points(network.lines.points), 2 * spacing)] = 0
        network = relax(network, forces, _ITERATIONS_PER_ROUND, mobility)

    if effort.rounds >= _ROUNDS_TO_LEAP:
        has_leapt = _are_crossing(network.lines, network.walls) & ~_are_crossing(lines, network.walls)
        if has_leapt.any():
            movable = movable.copy()
            movable[np.array([stretch.seam for stretch in stretches])[has_leapt]] = False
            return relax_locally(cut, movable, centres, effort, neck, keep_out)
    return redraw_stretches(cut, stretches, network.lines, _FIT_TOLERANCE * neck)


def _are_crossing(lines: Polylines, walls: Polylines) -> Mask:
    """Which lines cross a wall, other than with their first or last step, which may end on one."""
    middles = [shapely.LineString(line[1:-1] if len(line) > 3 else None) for line in lines]
    return shapely.intersects(shapely.multilinestrings(walls.linestrings()), middles)


def _build_network(cut: Cut, stretches: list[Stretch], near: Indices, spacing: float) -> PolylineNetwork:
    """The stretches, among all else of the `near` seams as walls."""
    seams = [stretch.seam for stretch in stretches]
    still = [
        *cut.chains.take(np.setdiff1d(near, seams)),
        *(stretch.before for stretch in stretches if len(stretch.before)),
        *(stretch.after for stretch in stretches if len(stretch.after)),
    ]
    walls = Polylines.of([bezier.flatten(chain, spacing / 50) for chain in still]).resample(WALL_SPACING * spacing)

    # A junction moves only if every seam that meets there is being relaxed up to it.
    reaches_junction = np.array([(not len(stretch.before), not len(stretch.after)) for stretch in stretches])
    junctions, ends = np.unique(np.where(reaches_junction, cut.ends[seams], _NO_JUNCTION), return_inverse=True)
    free = (junctions != _NO_JUNCTION) & (np.bincount(ends.ravel()) == np.bincount(cut.origins)[junctions])
    lines = Polylines.of([stretch.points for stretch in stretches])
    return PolylineNetwork(lines, ends.reshape(-1, 2), np.where(free, FREE, FIXED), walls)

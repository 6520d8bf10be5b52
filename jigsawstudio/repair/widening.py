"""Widening thin places by local relaxation: the seams around them become elastic rods that push each other apart."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arclength import space_parameters
from jigsawstudio.geometry.arrays import Curves, Indices, Mask, Points
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.geometry.relaxation import FIXED, FREE, WALL_SPACING, Forces, PolylineNetwork, relax
from jigsawstudio.model.cut import Cut

_ITERATIONS_PER_ROUND = 5
_POINTS_PER_NECK = 3
_REACH = 1.5
"""In necks. Lines repel from a little farther than they must stay apart, since the force fades with distance."""
_LEAD_IN = 3
"""How many points beyond the radius are refitted too, so that the new curves join the old ones smoothly."""
_FIT_TOLERANCE = 1 / 200
"""In necks: well inside the margin that repair aims for."""
_NO_JUNCTION = -1


class Effort(NamedTuple):
    """How hard a thin place is worked on: within `radius` necks of it, for so many rounds."""

    radius: float
    rounds: int


@dataclass(frozen=True, eq=False)
class _Stretch:
    """The part of a seam that may move, as points, and the curves on either side that stay."""

    seam: int
    before: Curves
    points: Points
    after: Curves


def relax_locally(
    cut: Cut, movable: Mask, centres: Points, effort: Effort, neck: float, keep_out: shapely.Geometry | None
) -> Cut:
    """Relax the `movable` seams around the centres. Curves farther away stay as they are, bit for bit."""
    from scipy.spatial import KDTree

    spacing, reach, radius = neck / _POINTS_PER_NECK, _REACH * neck, effort.radius * neck
    near = np.unique(np.concatenate([cut.seams_near(*(p - radius - reach), *(p + radius + reach)) for p in centres]))
    tree = KDTree(centres)
    stretches = []
    for seam in near[movable[near]].tolist():
        chain = cut.chains[seam]
        parameters = space_parameters(chain, spacing)
        points = bezier.point_at(chain, parameters)
        inside = np.flatnonzero(tree.query(points)[0] < radius)
        if len(inside):
            window = slice(max(0, inside[0] - _LEAD_IN), inside[-1] + _LEAD_IN + 1)
            before = bezier.between(chain, 0, parameters[window][0])
            after = bezier.between(chain, parameters[window][-1], len(chain))
            stretches.append(_Stretch(seam, before, points[window], after))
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

    fitted = fit_lines(network.lines, _FIT_TOLERANCE * neck, longest=8)
    moved = np.unique(ragged.owners(lines.starts)[(network.lines.points != lines.points).any(axis=1)])
    return cut.redrawn(
        {stretches[i].seam: np.concatenate([stretches[i].before, fitted[i], stretches[i].after]) for i in moved}
    )


def _build_network(cut: Cut, stretches: list[_Stretch], near: Indices, spacing: float) -> PolylineNetwork:
    """The stretches, among all else of the `near` seams as walls."""
    seams = [stretch.seam for stretch in stretches]
    still = [
        *cut.chains.take(np.setdiff1d(near, seams)),
        *(stretch.before for stretch in stretches if len(stretch.before)),
        *(stretch.after for stretch in stretches if len(stretch.after)),
    ]
    walls = Polylines.of([bezier.flatten(chain, spacing / 50) for chain in still]).resampled(WALL_SPACING * spacing)

    # A junction moves only if every seam that meets there is being relaxed up to it.
    reaches_junction = np.array([(not len(stretch.before), not len(stretch.after)) for stretch in stretches])
    junctions, ends = np.unique(np.where(reaches_junction, cut.ends[seams], _NO_JUNCTION), return_inverse=True)
    free = (junctions != _NO_JUNCTION) & (np.bincount(ends.ravel()) == np.bincount(cut.origins)[junctions])
    lines = Polylines.of([stretch.points for stretch in stretches])
    return PolylineNetwork(lines, ends.reshape(-1, 2), np.where(free, FREE, FIXED), walls)

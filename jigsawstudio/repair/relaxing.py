"""Widening thin places by letting the seams around them push each other apart."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arclength import space_parameters
from jigsawstudio.geometry.bezier import Points
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.geometry.relaxation import FIXED, FREE, WALL_SPACING, Forces, PolylineNetwork, relax
from jigsawstudio.model.cut import Cut

_ITERATIONS = 5


def relax_locally(
    cut: Cut,
    movable: np.ndarray,
    places: Points,
    radius: float,
    rounds: int,
    neck: float,
    keep_out: shapely.Geometry | None,
) -> Cut:
    """Relax the `movable` seams within `radius` of the places. Curves farther away stay as they are, bit for bit."""
    from scipy.spatial import KDTree

    spacing, reach = neck / 3, 1.5 * neck
    near = np.unique(np.concatenate([cut.seams_near(*(p - radius - reach), *(p + radius + reach)) for p in places]))
    tree = KDTree(places)
    seams, windows = [], []
    for seam in near[movable[near]]:
        marks = space_parameters(cut.chains[seam], spacing)
        inside = np.flatnonzero(tree.query(bezier.point_at(cut.chains[seam], marks))[0] < radius)
        if len(inside):
            seams.append(seam)
            windows.append(marks[max(0, inside[0] - 3) : inside[-1] + 4])
    if not seams:
        return cut

    lines = Polylines.of([bezier.point_at(cut.chains[s], marks) for s, marks in zip(seams, windows, strict=True)])
    before = [bezier.between(cut.chains[s], 0, marks[0]) for s, marks in zip(seams, windows, strict=True)]
    after = [bezier.between(cut.chains[s], m[-1], len(cut.chains[s])) for s, m in zip(seams, windows, strict=True)]
    still = [*cut.chains.take(np.setdiff1d(near, seams)), *(chain for chain in before + after if len(chain))]
    walls = Polylines.of([bezier.flatten(chain, spacing / 50) for chain in still]).resampled(WALL_SPACING * spacing)

    # A junction moves only if every seam that meets there is being relaxed up to it.
    whole = np.array([(not len(a), not len(b)) for a, b in zip(before, after, strict=True)])
    junctions, ends = np.unique(np.where(whole, cut.ends[seams], -1), return_inverse=True)
    free = (junctions >= 0) & (np.bincount(ends.ravel()) == np.bincount(cut.ends.ravel())[junctions])
    web = PolylineNetwork(lines, ends.reshape(-1, 2), np.where(free, FREE, FIXED), walls)
    tips = np.stack([lines.starts[:-1], lines.starts[1:] - 1], axis=1)
    forces = Forces(spacing, reach, bending=0.08, tension=0.02, repulsion=0.12, wall_repulsion=0.2)
    for _ in range(rounds):
        mobility = (1 - (tree.query(web.lines.points)[0] / radius) ** 2).clip(min=0) ** 2
        mobility[tips[~free[web.ends]]] = 0
        if keep_out is not None:
            mobility[shapely.dwithin(keep_out, shapely.points(web.lines.points), 2 * spacing)] = 0
        web = relax(web, forces, _ITERATIONS, mobility)

    fitted = fit_lines(web.lines, neck / 200, longest=8)
    owner = ragged.owners(lines.starts)
    moved = np.unique(owner[(web.lines.points != lines.points).any(axis=1)])
    return cut.redrawn({int(seams[i]): np.concatenate([before[i], fitted[i], after[i]]) for i in moved})

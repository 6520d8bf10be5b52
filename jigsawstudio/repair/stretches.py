"""Taking stretches of seams out as points, and fitting them back in once they have been moved."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import space_parameters
from jigsawstudio.geometry.arrays import Curves, Indices, Mask, Points
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.model.cut import Cut

_LEAD_IN = 3
"""How many more points are refitted at each end, so that the new curves join the old ones smoothly."""


@dataclass(frozen=True, eq=False)
class Stretch:
    """The part of a seam that may move, as points, and the curves on either side that stay."""

    seam: int
    before: Curves
    points: Points
    after: Curves


def find_seams_within(cut: Cut, centres: Points, reach: float) -> Indices:
    """The seams that may come within `reach` of any of the centres."""
    return np.unique(np.concatenate([cut.seams_near(*(centre - reach), *(centre + reach)) for centre in centres]))


def take_stretches(cut: Cut, seams: Indices, may_move: Callable[[Points], Mask], spacing: float) -> list[Stretch]:
    """Of each seam, the stretch from its first to its last point that `may_move`, if it has any."""
    stretches = []
    for seam in seams.tolist():
        chain = cut.chains[seam]
        parameters = space_parameters(chain, spacing)
        points = bezier.point_at(chain, parameters)
        inside = np.flatnonzero(may_move(points))
        if len(inside):
            window = slice(max(0, inside[0] - _LEAD_IN), inside[-1] + _LEAD_IN + 1)
            before = bezier.between(chain, 0, parameters[window][0])
            after = bezier.between(chain, parameters[window][-1], len(chain))
            stretches.append(Stretch(seam, before, points[window], after))
    return stretches


def redraw_stretches(cut: Cut, stretches: list[Stretch], lines: Polylines, tolerance: float) -> Cut:
    """The cut with curves through `lines`, one for each stretch. A stretch that has not moved stays bit for bit."""
    fitted = fit_lines(lines, tolerance, longest=8)
    return cut.redraw(
        {
            stretch.seam: _splice(stretch, fitted[row])
            for row, stretch in enumerate(stretches)
            if (lines[row] != stretch.points).any()
        }
    )


def _splice(stretch: Stretch, curves: Curves) -> Curves:
    """The stretch's seam with `curves` in its place, their end handles turned so that they join with no kink."""
    curves = curves.copy()
    if len(stretch.before):
        heading = bezier.units(stretch.before[-1, 3] - stretch.before[-1, 2])
        curves[0, 1] = curves[0, 0] + heading * bezier.norms(curves[0, 1] - curves[0, 0])
    if len(stretch.after):
        heading = bezier.units(stretch.after[0, 1] - stretch.after[0, 0])
        curves[-1, 2] = curves[-1, 3] - heading * bezier.norms(curves[-1, 3] - curves[-1, 2])
    return np.concatenate([stretch.before, curves, stretch.after])

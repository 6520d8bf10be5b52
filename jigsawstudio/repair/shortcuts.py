"""Leaving out the stretch of a seam that is a slip: a loop, or a hairpin that runs out and back in its own kerf."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import space_parameters
from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.geometry.nearest import find_closest_t
from jigsawstudio.model.material import Material

_ON_CROSSING = 0.02
"""In mm: how near the analysis places a crossing."""
_LEAST_LOOP = 0.1
"""In curves. Two passes that are closer along the seam are one pass."""
_HAIRPIN_SPACING = 0.025
_HAIRPIN_REACH = 1.5
"""In necks: how far along the seam, each way from a fault, a hairpin is looked for."""
_HAIRPIN_DETOUR = 8.0
"""A hairpin is at least this many times as long as the chord across its mouth."""


def remove_loop(chain: Curves, crossing: Points) -> Curves | None:
    """The chain without its loop, if it crosses itself at that point."""
    # One cubic can pass the point twice, but a half of it cannot.
    halves = np.concatenate([bezier.portions(chain, 0, 0.5), bezier.portions(chain, 0.5, 1)])
    half, curve = np.divmod(np.arange(len(halves)), len(chain))
    t = find_closest_t(halves, np.tile(crossing, (len(halves), 1)))
    passes = (curve + (half + t) / 2)[bezier.norms(bezier.evaluate(halves, t) - crossing) < _ON_CROSSING]
    if not len(passes) or passes.min() == 0 or passes.max() == len(chain) or np.ptp(passes) < _LEAST_LOOP:
        return None
    before, after = bezier.between(chain, 0, passes.min()), bezier.between(chain, passes.max(), len(chain))
    after[0, 0] = before[-1, 3]
    return np.concatenate([before, after])


def remove_hairpin(chain: Curves, point: Points, material: Material) -> Curves | None:
    """The chain with a chord across its longest hairpin near the point, if it has one."""
    parameters = space_parameters(chain, _HAIRPIN_SPACING)
    points = bezier.point_at(chain, parameters)
    middle = int(bezier.norms(points - point).argmin())
    if bezier.norms(points[middle] - point) > material.min_neck / 2:
        return None
    reach = min(round(_HAIRPIN_REACH * material.min_neck / _HAIRPIN_SPACING), 200)
    window = slice(max(middle - reach, 0), middle + reach + 1)
    parameters, points = parameters[window], points[window]

    first, last = np.triu_indices(len(points), 1)
    mouths, detours = bezier.norms(points[last] - points[first]), (last - first) * _HAIRPIN_SPACING
    is_hairpin = (mouths <= material.kerf) & (detours > _HAIRPIN_DETOUR * np.maximum(mouths, _HAIRPIN_SPACING))
    if not is_hairpin.any():
        return None
    best = np.where(is_hairpin, detours - mouths, 0).argmax()
    start, stop = first[best], last[best]
    enclosed = shapely.make_valid(shapely.polygons(points[start : stop + 1])).area
    if enclosed > material.kerf * detours[best] / 2:
        return None  # it has a head, so it is a tab
    before, after = bezier.between(chain, 0, parameters[start]), bezier.between(chain, parameters[stop], len(chain))
    entry, leaving = before[-1, 3] if len(before) else chain[0, 0], after[0, 0] if len(after) else chain[-1, 3]
    return np.concatenate([before, bezier.lines(entry, leaving), after])

"""A quick refusal of a drawing that would take minutes to overlay. A sample tells how often its lines cross."""

import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.polygons import steps_of
from jigsawstudio.model.errors import InputError

MOST_CROSSINGS = 40_000
MOST_STEPS = 750_000
MOST_OVERLAPS = 100_000

_FEW_CURVES = 100
"""So few cannot pass any limit on crossings."""
_SAMPLED_BOXES, _SAMPLED_STEPS = 100, 300
_USUAL_NEIGHBOURS = 5
"""The boxes that one of a map's regions overlaps, its own included."""
_COARSENESS = 100
"""Crossings are counted on lines flattened this many times less finely."""
_TOUCHES_PER_CROSSING = 20
"""Lines that only lie on each other cost less than those that cross, but not nothing."""


def refuse_tangles(chains: Chains, tolerance: float) -> None:
    """Raise InputError if the chains, flattened to `tolerance`, are past a limit."""
    if bezier.steps_for(chains.curves, tolerance).sum() > MOST_STEPS:
        raise InputError("it has too many curves: simplify it")
    if len(chains.curves) < _FEW_CURVES:
        return
    # Each overlap and each crossing is found from both sides.
    if _estimate_overlaps(chains) > 2 * MOST_OVERLAPS + _USUAL_NEIGHBOURS * len(chains):
        raise InputError("too many of its shapes lie on top of each other: unite or simplify them")
    steps = shapely.linestrings(steps_of(chains.flatten(_COARSENESS * tolerance)))
    tree, stride, crossings = shapely.STRtree(steps), max(len(steps) // _SAMPLED_STEPS, 1), 0
    for step in steps[::stride]:
        touching = steps[tree.query(step, "intersects")]
        crossings += stride * (
            shapely.crosses(step, touching).sum() + max(len(touching) / _TOUCHES_PER_CROSSING - 1, 0)
        )
        if crossings > 2 * MOST_CROSSINGS:
            raise InputError(f"its lines cross more than {MOST_CROSSINGS:,} times: unite or simplify them")


def _estimate_overlaps(chains: Chains) -> int:
    boxes = shapely.box(*chains.boxes.T)
    stride = max(len(boxes) // _SAMPLED_BOXES, 1)
    return stride * len(shapely.STRtree(boxes).query(boxes[::stride])[0])

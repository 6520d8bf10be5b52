"""Inner seams that are cut straight, so that they pass for the border."""

import numpy as np

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Mask
from jigsawstudio.geometry.components import unite
from jigsawstudio.model.cut import Cut

_LEAST_TABS = 2
_STRAIGHTNESS_WEIGHT = 20  # a seam 5% longer than its chord is always passed over for a straight one


def choose_false_edges(cut: Cut, tabbed: Mask, share: float, seed: int) -> Mask:
    """About `share` of the seams that are to be `tabbed`, the straighter ones first. The cut is still plain.

    A spanning tree of tabs (Kruskal's method) still joins all the pieces, and each piece keeps two tabs.
    """
    false = np.zeros(len(tabbed), bool)
    wanted = round(share * tabbed.sum())
    if not wanted:
        return false
    seams = np.flatnonzero(tabbed)
    chords = bezier.norms(np.diff(cut.chains.ends[seams], axis=1)[:, 0])
    bends = bezier.lengths(cut.chains.curves[cut.chains.starts[seams]]) / chords
    seams = seams[np.argsort(rng.uniform(seed, "false edge", seams) - _STRAIGHTNESS_WEIGHT * bends)]
    parents = np.arange(len(cut.pieces))
    spare = [seam for seam in seams.tolist() if not unite(parents, *cut.sides[seam])]
    tabs = np.bincount(cut.sides[seams].ravel())
    for seam in spare[::-1]:
        if wanted and tabs[cut.sides[seam]].min() > _LEAST_TABS:
            tabs[cut.sides[seam]] -= 1
            false[seam], wanted = True, wanted - 1
    return false

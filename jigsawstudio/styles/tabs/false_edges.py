"""Inner seams that are cut straight, so that they pass for the border."""

import numpy as np

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.geometry.components import unite
from jigsawstudio.model.cut import Cut

_LEAST_TABS = 2
_BEND_WEIGHT = 20  # a seam 5% longer than its chord is always passed over for a straight one


def choose_false_edges(cut: Cut, seams: Indices, share: float, seed: int) -> Indices:
    """About `share` of `seams`, which are plain so far and would otherwise all take tabs.

    A spanning tree of tabs (Kruskal's method) still joins all the pieces, and each piece keeps two tabs. The most
    bent seams enter the tree first, since straightening would change them most.
    """
    wanted = round(share * len(seams))
    if not wanted:
        return seams[:0]
    chords = bezier.norms(np.diff(cut.chains.ends[seams], axis=1)[:, 0])
    bends = cut.chains.lengths[seams] / chords
    seams = seams[np.argsort(rng.uniform(seed, "false edge", seams) - _BEND_WEIGHT * bends)]
    parents = np.arange(len(cut.pieces))
    spare = [seam for seam in seams.tolist() if not unite(parents, *cut.sides[seam].tolist())]
    tabs_of_piece = np.bincount(cut.sides[seams].ravel())
    false: list[int] = []
    for seam in reversed(spare):
        if len(false) < wanted and tabs_of_piece[cut.sides[seam]].min() > _LEAST_TABS:
            tabs_of_piece[cut.sides[seam]] -= 1
            false.append(seam)
    return np.array(false, np.int64)

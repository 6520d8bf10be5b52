"""The base of a tray: a board with the frame's outline, on which the frame is glued."""

import numpy as np

from jigsawstudio.cam.toolpath.ordering import plan_toolpath
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import SeamKind


def make_base(cut: Cut) -> Cut:
    """A cut of one piece, in the coordinates of `cut`, which has a frame."""
    return assemble(cut.seams.take(cut.seams.kinds == SeamKind.OUTLINE))


def trace_base_lines(cut: Cut) -> Chains:
    """The pieces' outlines, each seam once and with little travel. The frame's inner edge shows where to glue."""
    toolpath = plan_toolpath(cut.seams.take(np.flatnonzero(cut.seams.kinds != SeamKind.OUTLINE)))
    return Chains.concatenate(
        [NO_CHAINS, *(toolpath.join_edges(edges) for edges in toolpath.stages.values() if len(edges))]
    )

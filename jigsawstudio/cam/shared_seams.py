"""The cut layout: pieces stay where they are, and each seam is cut once."""

from collections.abc import Iterator

import numpy as np

from jigsawstudio.cam.arrangement import Arrangement
from jigsawstudio.cam.bridges import count_bridges, open_bridges
from jigsawstudio.cam.nesting.splitting import split_for_bed
from jigsawstudio.cam.operations import COARSE, FINE, Kind, Operation, Role
from jigsawstudio.cam.toolpath.ordering import plan_toolpath
from jigsawstudio.cam.transforms import QUARTER_TURNS, UNMOVED, Transform, translation_matrices
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply, transform_chains
from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.geometry.halfedge import seam_of
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING, Seams
from jigsawstudio.storage.beds import Size


def arrange_shared(cut: Cut, pieces: Indices, room: Size | None, bridge: float) -> Iterator[Arrangement]:
    """One arrangement for each sheet of size `room`. `bridge` is the length left uncut at each holding bridge, or 0."""
    groups, turned = split_for_bed(cut, pieces, room) if room else ([pieces], False)
    turn = QUARTER_TURNS[1] if turned else UNMOVED
    for group in groups:
        seams = _select_seams(cut, group)
        corners = apply(turn, np.reshape(bezier.bounds(seams.chains.curves), (2, 2)))
        transform = translation_matrices(turn, -corners.min(axis=0))
        width, height = np.ptp(corners, axis=0).tolist()
        cuts = tuple(_plan_cuts(seams, transform, bridge))
        yield Arrangement((width, height), group, np.tile(transform, (len(group), 1, 1)), cuts)


def _select_seams(cut: Cut, pieces: Indices) -> Seams:
    chosen = cut.seams_of(pieces)
    if len(pieces) == len(cut.pieces):
        # An imported file may have stray lines beside no piece. A wall beside none lies in a hole, and is left out.
        chosen = np.union1d(chosen, np.flatnonzero(cut.seams.inner & (cut.sides == NOTHING).all(axis=1)))
    return cut.seams if len(chosen) == len(cut.seams) else cut.seams.take(chosen)


def _plan_cuts(seams: Seams, transform: Transform, bridge: float) -> Iterator[Operation]:
    toolpath = plan_toolpath(seams)
    bridge_counts = count_bridges(toolpath) if bridge else None
    for role, edges in toolpath.stages.items():
        paths, in_order = toolpath.join_edges(edges), seam_of(edges)
        if bridge_counts is not None:
            paths = open_bridges(paths, seams.chains.lengths[in_order], bridge_counts[in_order], bridge)
        all_shared = role == Role.SEAMS and not seams.on_boundary[in_order].any()
        yield Operation(Kind.CUT, role, transform_chains(paths, transform), COARSE if all_shared else FINE)

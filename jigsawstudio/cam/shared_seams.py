"""The cut layout: pieces stay where they are, and each seam is cut once."""

from collections.abc import Iterator

import numpy as np

from jigsawstudio.cam import bridges
from jigsawstudio.cam.arrangement import Arrangement
from jigsawstudio.cam.beds import Size
from jigsawstudio.cam.nesting.splitting import split_for_bed
from jigsawstudio.cam.operations import COARSE, FINE, Kind, Operation, Role
from jigsawstudio.cam.toolpath.ordering import plan_toolpath
from jigsawstudio.cam.transforms import QUARTER_TURNS, translation_matrices
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import apply, transform_chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING


def arrange_shared(cut: Cut, pieces: np.ndarray, room: Size | None, bridge: float) -> Iterator[Arrangement]:
    """One arrangement for each sheet of size `room`. `bridge` is the length left uncut at each holding bridge."""
    groups, turned = split_for_bed(cut, pieces, room) if room else ([pieces], False)
    for group in groups:
        chosen = cut.seams_of(group)
        if len(group) == len(cut.pieces):  # an imported file may have stray lines beside no piece
            chosen = np.union1d(chosen, np.flatnonzero((cut.sides == NOTHING).all(axis=1)))
        seams = cut.seams if len(chosen) == len(cut.seams) else cut.seams.take(chosen)
        corners = apply(QUARTER_TURNS[int(turned)], np.reshape(bezier.bounds(seams.chains.curves), (2, 2)))
        transform = translation_matrices(QUARTER_TURNS[int(turned)], -corners.min(axis=0))

        path = plan_toolpath(seams)
        tied = bridges.count_bridges(path) if bridge else None
        cuts = []
        for role, edges in path.stages.items():
            strokes = path.strokes(edges)
            if tied is not None:
                strokes = bridges.open_bridges(strokes, seams.chains.lengths[edges >> 1], tied[edges >> 1], bridge)
            outlined = role != Role.SEAMS or seams.on_rim[edges >> 1].any()
            cuts.append(Operation(Kind.CUT, role, transform_chains(strokes, transform), FINE if outlined else COARSE))
        width, height = np.ptp(corners, axis=0).tolist()
        yield Arrangement((width, height), group, np.tile(transform, (len(group), 1, 1)), tuple(cuts))

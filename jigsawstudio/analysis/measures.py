"""The numbers that the checks go by, for every piece."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from jigsawstudio.analysis.boundaries import FlatSeams
from jigsawstudio.analysis.locking import BlockingGraphs
from jigsawstudio.analysis.small_parts import measure_oversize
from jigsawstudio.analysis.throats import Breaks, measure_throats
from jigsawstudio.analysis.turning import measure_play
from jigsawstudio.geometry.arrays import Floats, Points
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.material import Material


@dataclass(frozen=True, eq=False)
class PieceMeasures:
    """Each array has a row for each piece of the cut. A frame has only its area, and nan for the rest."""

    area: Floats
    """In mm²."""
    neck: Floats
    """In mm, between the lines as drawn: the narrowest passage between two wider parts, or the width of the largest
    disc that fits if there is none. Under `Limits.neck`, the piece has a thin neck."""
    grip: Floats
    """In mm: the gap between pieces at which a straight pull would take it away, alone or in a group; inf if it has
    no neighbour. At `Limits.grip` or under, the piece is unlocked."""
    play: Floats
    """In mm: a bound on how far a piece at the edge can be slid and turned while the others are held; inf if it comes
    away, and 0 if others surround it."""
    breaking_force: Floats
    """In newtons: the least force at a tip that breaks it; inf if it has no throat. Under `Limits.breaking_force`, the
    piece has a weak arm."""
    breaking_point: Points
    """Where it would break, or nan."""
    oversize: Floats
    """In mm: by how much it is too large for the 31.7 mm small-parts cylinder. At 0 or under, it may fit."""


def measure_pieces(cut: Cut, material: Material) -> PieceMeasures:
    """Measure every piece. Lengths are within about 0.04 minimum necks; the cut need not be sound."""
    limits = Limits.of(material)
    flat = FlatSeams.of(cut, limits.coarse_flatness)
    pieces = np.flatnonzero(~cut.is_frame)
    throats = measure_throats(flat, pieces, limits)
    spread = partial(_spread_over_frame, cut)
    return PieceMeasures(
        area=cut.areas.copy(),
        neck=spread(throats.necks),
        grip=spread(BlockingGraphs(flat).measure_grips(limits.grip)[pieces]),
        play=spread(measure_play(flat, pieces, limits.grip, limits.neck)),
        breaking_force=spread(throats.weakest.forces),
        breaking_point=spread(throats.weakest.points),
        oversize=spread(measure_oversize(cut, material.kerf)[pieces]),
    )


def measure_strength(cut: Cut, material: Material) -> Breaks:
    """Only the `breaking_force` and `breaking_point` of `measure_pieces`."""
    limits = Limits.of(material)
    weakest = measure_throats(FlatSeams.of(cut, limits.coarse_flatness), np.flatnonzero(~cut.is_frame), limits).weakest
    return Breaks(_spread_over_frame(cut, weakest.forces), _spread_over_frame(cut, weakest.points))


def _spread_over_frame(cut: Cut, values: Floats) -> Floats:
    """Given a row for each piece but the frame: a row for every piece, with nan for the frame."""
    for_all = np.full((len(cut.pieces), *values.shape[1:]), np.nan)
    for_all[~cut.is_frame] = values
    return for_all

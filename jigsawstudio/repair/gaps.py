"""Mending a loose end: its seam is carried on to the nearest line, or else removed."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import assemble, split
from jigsawstudio.model.change import Change, ChangeKind
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import Seams

_WIDEST_GAP = 0.5
"""Of the seam's own length. A line that stops farther short than this is a stray, and is removed."""
_LONGEST_OVERSHOOT = 10.0
"""In mm. A shorter seam is never closed onto a line that it has only just crossed, which would free a sliver."""
_JUNCTION_PULL = 1.5
"""In gaps. Two ends that face each other, or an end that just misses a junction, meet at that very point."""
_FLATNESS = 0.002


def mend_loose_ends(cut: Cut, tips: Points) -> tuple[Cut, list[Change]]:
    """Close the gap at each of the `tips`, which are exact ends of seams, or remove the seam if that is less change."""
    seams, changes = cut.seams, []
    # The longest go first, so that a long seam meets the stub across its gap before that is taken for a stray.
    lengths = [cut.chains.lengths[(cut.chains.ends == tip).all(axis=2).any(axis=1)].max(initial=0) for tip in tips]
    for tip in tips[np.argsort(lengths, kind="stable")[::-1]]:
        seam, end = np.nonzero((seams.chains.ends == tip).all(axis=2))
        if len(seam) == 1:
            closed = _close_gap(seams, int(seam[0]), at_end=bool(end[0]))
            seams = seams.without(seam) if closed is None else closed
            kind = ChangeKind.STRAY_LINE_REMOVED if closed is None else ChangeKind.GAP_CLOSED
            changes.append(Change(kind, *tip.tolist()))
    return assemble(seams, cut), changes


def _close_gap(seams: Seams, seam: int, at_end: bool) -> Seams | None:
    chain: Curves = seams.chains[seam] if at_end else bezier.reverse(seams.chains[seam])
    root, tip, length = chain[0, 0], chain[-1, 3], bezier.lengths(chain).sum()
    others, widest = seams.without([seam]), _WIDEST_GAP * length
    boxes = others.chains.boxes
    in_reach = ((boxes[:, :2] < tip + widest) & (boxes[:, 2:] > tip - widest)).all(axis=1)
    if length < _LONGEST_OVERSHOOT:
        in_reach &= ~(others.chains.ends == root).all(axis=2).any(axis=1)
    near = np.flatnonzero(in_reach)
    if not len(near):
        return None
    nearest, parameter, gap = others.chains.take(near).nearest(tip[None])
    if gap[0] > widest:
        return None
    target = near[nearest]
    to_ends = bezier.norms(others.chains.ends[target[0]] - tip)
    to_junction = shapely.linestrings([tip, others.chains.ends[target[0], to_ends.argmin()]])
    target_line = shapely.linestrings(bezier.flatten(others.chains[target[0]], _FLATNESS))
    if to_ends.min() < _JUNCTION_PULL * gap[0] and not to_junction.crosses(target_line):
        parameter = np.array([to_ends.argmin() * len(others.chains[target[0]])], float)
    others, junction = split(others, target, parameter)
    chain = np.concatenate([chain, bezier.lines(tip, junction)])
    extended = Chains.of([chain if at_end else bezier.reverse(chain)])
    return Seams.concatenate(others, Seams(extended, seams.records[[seam]]))

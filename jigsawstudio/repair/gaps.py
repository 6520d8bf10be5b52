"""Mending single lines: closing the gap at a loose end, and cutting out a loop."""

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.bezier import Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import assemble, split
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import Seams

_WIDEST_GAP = 0.5
"""Of the seam's own length. A line that stops farther short than this is a stray, and is removed."""


def close_gaps(cut: Cut, places: Points) -> Cut:
    """Carry the seam that ends at each place on to the nearest other line, or remove it."""
    seams = cut.seams
    for place in places:
        seam, end = np.nonzero((seams.chains.ends == place).all(axis=2))
        if len(seam) == 1:
            seams = _closed(seams, int(seam[0]), bool(end[0]), place)
    return assemble(seams, cut)


def remove_loop(cut: Cut, seam: int, place: Points) -> Cut:
    """If the seam crosses itself at `place`, leave out the loop."""
    chain = cut.chains[seam]
    halves = np.concatenate([bezier.portions(chain, 0, 0.5), bezier.portions(chain, 0.5, 1)])
    t = bezier.closest_t(halves, np.tile(place, (len(halves), 1)))
    index = np.arange(len(halves))
    passes = (index % len(chain) + (index // len(chain) + t) / 2)[
        bezier.norms(bezier.evaluate(halves, t) - place) < 0.02
    ]
    if not len(passes) or passes.min() == 0 or passes.max() == len(chain) or np.ptp(passes) < 0.1:
        return cut
    before, after = bezier.between(chain, 0, passes.min()), bezier.between(chain, passes.max(), len(chain))
    after[0, 0] = before[-1, 3]
    return cut.redrawn({seam: np.concatenate([before, after])})


def _closed(seams: Seams, seam: int, at_end: bool, place: Points) -> Seams:
    chain = seams.chains[seam] if at_end else bezier.reverse(seams.chains[seam])
    others, widest = seams.without([seam]), _WIDEST_GAP * bezier.lengths(chain).sum()
    boxes = others.chains.boxes
    near = np.flatnonzero(((boxes[:, :2] < place + widest) & (boxes[:, 2:] > place - widest)).all(axis=1))
    if not len(near):
        return others
    target, where, gap = others.chains.take(near).nearest(place[None])
    if gap[0] > widest:
        return others
    # Two ends that face each other, or an end that just misses a junction, meet at that very point.
    tips = others.chains.ends[near[target[0]]]
    tip = int(bezier.norms(tips - place).argmin())
    if bezier.norms(tips[tip] - place) < 1.5 * gap[0]:
        where = np.array([tip * len(others.chains[near[target[0]]])], float)
    others, junction = split(others, near[target], where)
    chain = np.concatenate([chain, bezier.lines(place, junction)])
    mended = Chains.of([chain if at_end else bezier.reverse(chain)])
    return Seams.joined(others, Seams(mended, seams.records[[seam]]))

"""Finding where the tab of a seam stands, from the seam's line alone."""

from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.geometry.arrays import Floats, Indices, Points
from jigsawstudio.model.cut import Cut
from jigsawstudio.styles.tabs.drawing import rebase_records

_HEAD_HEIGHT = 0.4
"""What rises above this share of the tab's height is its head. The shoulders of every built-in tab stay below."""
_LEAST_HEIGHT = 0.1
"""A bulge lower than this share of the seam's chord is a wave, not a tab."""
_MOST_DIP = 0.5
"""A seam that dips by more than this share of the bulge's height to the other side has two bulges."""
_LEAST_SHOULDER = 0.03
"""The share of the seam's length that stays outside the feet at each end, so that a bend has room to fade out."""


@dataclass(frozen=True, eq=False)
class TabPose:
    """Where a tab stands: the middle of its foot, its tip, and the unit vector along the seam's chord.

    `stops` are four distances along the seam: its start, the tab's two feet, and its end.
    """

    foot: Points
    tip: Points
    along: Points
    stops: Floats


def find_tab(cut: Cut, seam: int) -> TabPose | None:
    """The pose of the seam's tab: the one that it has a record of, or else a single bulge that overhangs its neck."""
    chain = cut.chains[seam]
    chord = chain[-1, 3] - chain[0, 0]
    span = float(bezier.norms(chord))
    if not cut.seams.inner[seam] or not span:
        return None
    parameters, distances = arclength_table(chain)
    points = bezier.point_at(chain, parameters)
    along = chord / span
    advance = (points - chain[0, 0]) @ along
    on_base = project_onto_base(cut, seam, points)
    offsets = (points - on_base) @ bezier.to_left(along)
    top = int(np.abs(offsets).argmax())
    heights = offsets / (offsets[top] or 1)  # 1 at the tip, whichever side it is on
    head = np.flatnonzero(heights > _HEAD_HEIGHT)
    if not len(head):
        return None
    is_tall = abs(offsets[top]) > _LEAST_HEIGHT * span
    if not cut.seams.has_tab[seam] and not (is_tall and _is_one_overhanging_bulge(advance, heights, head, top)):
        return None

    head_start, head_end = advance[head].min(), advance[head].max()
    first_foot, last_foot = np.flatnonzero(advance >= head_start)[0], np.flatnonzero(advance <= head_end)[-1]
    length = distances[-1]
    feet = distances[[first_foot, last_foot]].clip(_LEAST_SHOULDER * length, (1 - _LEAST_SHOULDER) * length)
    to_middle = along * ((head_start + head_end) / 2 - advance[top])
    return TabPose(on_base[top] + to_middle, points[top] + to_middle, along, np.array([0, *feet, length]))


def find_base(cut: Cut, seam: int) -> Points:
    """The four control points of the plain edge under a seam, between its present ends."""
    return rebase_records(cut.seams.records[[seam]], cut.chains.take([seam]).ends)["base"][0]


def project_onto_base(cut: Cut, seam: int, points: Points) -> Points:
    """The points moved square to the seam's chord until they lie on its base."""
    base = find_base(cut, seam)
    chord = base[3] - base[0]
    left = bezier.to_left(bezier.units(chord))
    share_of_chord = ((points - base[0]) @ chord / (chord @ chord)).clip(0, 1)
    heights = (points - bezier.evaluate(base, share_of_chord)) @ left
    return points - heights[:, None] * left


def _is_one_overhanging_bulge(advance: Floats, heights: Floats, head: Indices, top: int) -> bool:
    # A line that runs backward along the chord on both sides of the tip has an undercut on both.
    overhangs = (np.diff(advance[:top]) < 0).any() and (np.diff(advance[top:]) < 0).any()
    is_single = heights.min() >= -_MOST_DIP and (np.diff(head) == 1).all()
    return bool(overhangs and is_single)

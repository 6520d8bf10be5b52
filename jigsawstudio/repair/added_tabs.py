"""Locking loose pieces by finding room for a round tab on one of their seams.

The tab is drawn by `styles.tabs`, like any other. The stretch that it replaces becomes a seam of its own with a tab
record, so it can be edited afterwards, and the rest of the seam stays bit for bit.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np
import shapely

from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.analysis.locking import LOCKED, find_all_loose_groups
from jigsawstudio.analysis.rules import Rules
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arclength import space_parameters
from jigsawstudio.geometry.arrays import Curves, Indices, Mask, Points, Records
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.material import Material
from jigsawstudio.model.seams import NOTHING, Seams
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import draw_tabs

_SHAPE = b"round"
_MOST_TRIES = 60
_MOST_SEAMS = 3
"""How many of a loose group's longest seams are tried."""
_POSITIONS = (0.5, 0.33, 0.67)
_LEAST_NECKS, _LEAST_KERFS = 6.0, 35.0
"""The least tab size. A smaller tab would be widened to hold, and come out squat."""
_BASE_LENGTH = 0.46
"""In tab sizes: the head and two short shoulders."""
_STEPS_PER_BASE = 16
_SIZE_PLAY, _POSITION_PLAY = 0.08, 0.06
"""Tabs vary by these shares, or all of them would be lookalikes."""
_LEAST_SPEED = 0.2
"""Of a curve's mean speed. On a sharply bent seam a shoulder all but stops, and makes a cusp or a tiny loop."""


@dataclass(frozen=True, eq=False)
class _Placement:
    """The record of a tab on a seam, and what is left of the seam on either side."""

    seam: int
    before: Curves
    after: Curves
    record: Records


@dataclass(frozen=True, eq=False)
class AddedTabs:
    """`places` has the foot of each new tab. `failed` has the best seam of each group that had room for none."""

    cut: Cut
    places: list[Points]
    failed: list[int]


def find_tab_candidates(cut: Cut, movable: Mask, pieces: Indices, material: Material, rules: Rules) -> list[Indices]:
    """For each loose group among the pieces, the movable seams that it shares with others, longest first."""
    groups = find_all_loose_groups(cut, *rules.lock_measures(material))
    seams = cut.seams_of(np.flatnonzero(groups != LOCKED))
    seams = seams[movable[seams]]
    seams = seams[np.argsort(-cut.chains.take(seams).lengths, kind="stable")]
    left, right = cut.on_sides(groups, LOCKED)[seams].T
    candidates = [seams[(left == group) != (right == group)] for group in np.unique(groups[pieces]) if group != LOCKED]
    return [seams for seams in candidates if len(seams)]


def add_locking_tabs(cut: Cut, candidates: list[Indices], material: Material, rules: Rules) -> AddedTabs:
    """Put a tab that weakens no piece on one seam of each set of candidates."""
    context, strength = TabContext.of(None, material), replace(rules, locks=False, slivers=False)
    options = {int(seams[0]): islice(_list_placements(cut, seams, material), _MOST_TRIES) for seams in candidates}
    current = {group: next(placements, None) for group, placements in options.items()}
    placed: dict[int, _Placement] = {}
    tabbed = cut
    while waiting := {group: tab for group, tab in current.items() if tab and tab.seam not in placed}:
        # Tabs are tried together, but no two on one piece, so that a fault points to the tab that caused it.
        busy: set[int] = set()
        trial = {}
        for group, tab in waiting.items():
            if busy.isdisjoint(cut.sides[tab.seam]):
                busy.update(cut.sides[tab.seam])
                trial[group] = tab
        heads = draw_tabs(np.concatenate([tab.record for tab in trial.values()]), context)
        chains = {
            tab.seam: np.concatenate([tab.before, head, tab.after])
            for tab, head in zip(trial.values(), heads, strict=True)
            if _is_smooth(head) and not _enters(head, rules.keep_out)
        }
        faults = find_faults(tabbed.redraw(chains), material, strength, cut.pieces_of(list(chains)), worst_only=True)
        weakened = cut.piece_index([fault.piece for fault in faults])
        for group, tab in trial.items():
            if tab.seam in chains and not np.isin(cut.sides[tab.seam], weakened).any():
                placed[tab.seam] = tab
            else:
                current[group] = next(options[group], None)
        tabbed = tabbed.redraw({seam: chain for seam, chain in chains.items() if seam in placed})
    failed = [group for group, tab in current.items() if tab is None]
    places = [tab.record["base"][0].mean(axis=0) for tab in placed.values()]
    return AddedTabs(_insert_tabs(cut, list(placed.values()), context) if placed else cut, places, failed)


def _insert_tabs(cut: Cut, tabs: list[_Placement], context: TabContext) -> Cut:
    """Divide each seam in three. The first part keeps its id."""
    seams = [tab.seam for tab in tabs]
    plain = cut.seams.take(seams).set_fields(slice(None), tab_shape=b"", base=0).records
    befores = Seams(Chains.of([tab.before for tab in tabs]), plain)
    records = np.concatenate([tab.record for tab in tabs])
    middles = Seams(draw_tabs(records, context), records)
    afters = Seams(Chains.of([tab.after for tab in tabs]), plain)
    new = Seams.concatenate(middles, afters).set_fields(slice(None), id=NOTHING)
    return assemble(Seams.concatenate(cut.seams.without(seams), befores, new), cut)


def _list_placements(cut: Cut, seams: Indices, material: Material) -> Iterator[_Placement]:
    """The best first: of the usual size, in the middle of the longest seam, and reaching into the larger piece."""
    smallest = max(_LEAST_NECKS * material.min_neck, _LEAST_KERFS * material.kerf)
    usual = max(smallest, math.sqrt(cut.usual_area))
    sizes = dict.fromkeys((usual, max(smallest, 0.6 * usual), smallest))
    for size, position, seam in product(sizes, _POSITIONS, seams[:_MOST_SEAMS].tolist()):
        left, right = cut.areas[cut.sides[seam]]
        for side in (1, -1) if left > right else (-1, 1):
            if tab := _place_tab(cut, seam, position, side, size):
                yield tab


def _is_smooth(chain: Curves) -> bool:
    speeds = bezier.norms(bezier.derivative(chain[:, None], np.linspace(0, 1, 17)))
    return bool((speeds.min(axis=1) >= _LEAST_SPEED * speeds.mean(axis=1)).all())


def _enters(chain: Curves, area: shapely.Geometry | None) -> bool:
    return area is not None and area.intersects(shapely.linestrings(bezier.flatten(chain, 0.05)))


def _place_tab(cut: Cut, seam: int, position: float, side: int, size: float) -> _Placement | None:
    """A tab towards the seam's left (`side` 1) or right, or None if the seam is too short."""
    chain, seam_id = cut.chains[seam], int(cut.seams.ids[seam])
    larger, slide = rng.signed(seam_id, "added tab", np.arange(2))
    size *= 1 + _SIZE_PLAY * (1 + larger)
    parameters = space_parameters(chain, _BASE_LENGTH * size / _STEPS_PER_BASE)
    first = round((position + _POSITION_PLAY * slide) * (len(parameters) - 1)) - _STEPS_PER_BASE // 2
    last = first + _STEPS_PER_BASE
    if first <= 0 or last >= len(parameters) - 1:
        return None
    before, after = bezier.between(chain, 0, parameters[first]), bezier.between(chain, parameters[last], len(chain))
    start, end = before[-1, 3], after[0, 0]
    handle = bezier.norms(end - start) / 3
    entering, leaving = bezier.units(start - before[-1, 2]), bezier.units(after[0, 1] - end)

    record = cut.seams.records[[seam]]
    record["base"] = start, start + handle * entering, end - handle * leaving, end
    record["tab_shape"], record["tab_side"], record["tab_position"] = _SHAPE, side, 0.5
    record["tab_size"], record["tab_seed"] = size, rng.subseed(seam_id, "added tab")
    return _Placement(seam, before, after, record)

"""Locking loose pieces with a round tab on one of their seams."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import shapely

from jigsawstudio.analysis.faults import Rules, find_faults
from jigsawstudio.analysis.locking import find_all_loose_groups
from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arclength import space_parameters
from jigsawstudio.geometry.bezier import Curves
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.material import Material

_MOST_TRIES = 60
_FOOT = 1.6
"""How far along the seam each shoulder starts, in radii of the head."""
_CHIN = math.radians(40)
"""How far below its widest point the head turns into the neck."""
_LEAST_SPEED = 0.5
"""In radii. On a sharply bent seam a shoulder's curve all but stops, and makes a cusp or a tiny loop."""


def find_tab_candidates(
    cut: Cut, movable: np.ndarray, pieces: np.ndarray, kerf: float, flatness: float
) -> list[np.ndarray]:
    """For each loose group among the pieces, the movable seams that it shares with others, longest first."""
    groups = np.append(find_all_loose_groups(cut, kerf, flatness), -1)
    seams = cut.seams_of(np.flatnonzero(groups >= 0))
    seams = seams[movable[seams]]
    seams = seams[np.argsort(-cut.chains.take(seams).lengths, kind="stable")]
    left, right = groups[cut.sides[seams]].T
    return [seams[(left == group) != (right == group)] for group in np.unique(groups[pieces]) if group >= 0]


def add_locking_tabs(cut: Cut, ties: list[np.ndarray], material: Material, rules: Rules) -> tuple[Cut, list[int]]:
    """Put a sound tab on one seam of each tie. Also returns the best seam of each tie that had room for none."""
    strength = replace(rules, locks=False, sliver_share=0, hasty=True)
    offers = {int(tie[0]): islice(_offers(cut, tie, material, rules), _MOST_TRIES) for tie in ties if len(tie)}
    bids = {key: next(others, None) for key, others in offers.items()}
    done: set[int] = set()
    while open_bids := {key: bid for key, bid in bids.items() if bid and bid[0] not in done}:
        # Tabs are tried together, but no two on one piece, so that a fault points to the tab that caused it.
        busy: set[int] = set()
        trial = {}
        for key, (seam, chain) in open_bids.items():
            if busy.isdisjoint(cut.sides[seam]):
                busy.update(cut.sides[seam])
                trial[key] = seam, chain
        faults = find_faults(cut.redrawn(dict(trial.values())), material, strength, list(busy))
        spoilt = cut.piece_index([fault.piece for fault in faults])
        for key in [key for key, (seam, _) in trial.items() if np.isin(cut.sides[seam], spoilt).any()]:
            del trial[key]
            bids[key] = next(offers[key], None)
        cut = cut.redrawn(dict(trial.values()), tab_shape=b"")
        done.update(seam for seam, _ in trial.values())
    return cut, [key for key, bid in bids.items() if bid is None]


def _offers(cut: Cut, seams: np.ndarray, material: Material, rules: Rules) -> Iterator[tuple[int, Curves]]:
    smallest = max(0.85 * material.min_neck, 5 * material.kerf)
    usual = max(smallest, 0.14 * math.sqrt(cut.usual_area))
    for radius in dict.fromkeys((usual, max(smallest, usual * 0.6), smallest)):
        for position in (0.5, 0.33, 0.67):
            for seam in seams[:3].tolist():
                left, right = cut.areas[cut.sides[seam]]
                for side in (1, -1) if left > right else (-1, 1):
                    chain = _with_knob(cut.chains[seam], position, side, radius, int(cut.seams.records["id"][seam]))
                    if chain is not None and not _enters(chain, rules.keep_out):
                        yield seam, chain


def _enters(chain: Curves, area: shapely.Geometry | None) -> bool:
    return area is not None and area.intersects(shapely.linestrings(bezier.flatten(chain, 0.05)))


def _with_knob(chain: Curves, position: float, side: int, radius: float, seed: int) -> Curves | None:
    """The chain with a tab towards its left (`side` 1) or right, or None if it has no room for one."""
    larger, taller, lean, slide = rng.signed(seed, "knob", np.arange(4))  # or all of them would be lookalikes
    radius *= 1.08 + 0.08 * larger
    marks = space_parameters(chain, _FOOT * radius / 8)
    middle = round((position + 0.06 * slide) * (len(marks) - 1))
    if not 8 < middle < len(marks) - 9:
        return None
    before, after = bezier.between(chain, 0, marks[middle - 8]), bezier.between(chain, marks[middle + 8], len(chain))
    a, b = before[-1, 3], after[0, 0]
    along = bezier.units(b - a)
    out = side * bezier.to_left(along)
    centre = (a + b) / 2 + (out * (1.45 + 0.15 * taller) + along * 0.2 * lean) * radius
    start = math.atan2(-along[1], -along[0]) + side * _CHIN
    head = bezier.arc(centre, radius, start, -side * (math.pi + 2 * _CHIN))
    rise, fall = bezier.units(head[0, 1] - head[0, 0]), bezier.units(head[-1, 3] - head[-1, 2])
    enter, leave = bezier.units(a - before[-1, 2]), bezier.units(after[0, 1] - b)
    first = [a, a + enter * 0.9 * radius, head[0, 0] - rise * 0.55 * radius, head[0, 0]]
    last = [head[-1, 3], head[-1, 3] + fall * 0.55 * radius, b - leave * 0.9 * radius, b]
    speeds = bezier.norms(bezier.derivative(np.array([first, last])[:, None], np.linspace(0, 1, 17)))
    if speeds.min() < _LEAST_SPEED * radius:
        return None
    return np.concatenate([before, [first], head, [last], after])

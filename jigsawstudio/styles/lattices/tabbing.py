"""Putting tabs on plain seams, and drawing them again until they are sound and no two are alike."""

from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.analysis.rules import REPAIR_MARGINS, Rules, Severity
from jigsawstudio.geometry import bezier, halfedge, ragged, rng
from jigsawstudio.geometry.arrays import Indices, Mask, Points, Records
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.model.progress import offer_draft
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.tab_placement import (
    STRAIGHT,
    TabHabit,
    place_first_tabs,
    place_tabs_again,
)
from jigsawstudio.styles.tabs.context import TabContext
from jigsawstudio.styles.tabs.drawing import redraw_tabs
from jigsawstudio.styles.tabs.variety import Variety, spread_out, wants_variety

_LEVERED_PITCH = 20
"""In necks. In smaller pieces a tab that leaves no thin neck very seldom leaves a weak arm, so that check is left to
the one of the whole cut."""
_MOST_ROUNDS = 40
_MOST_VARIETY_PASSES = 3
_ALONG_TAB = np.linspace(0.1, 0.9, 25)
"""Where a seam is sampled to see whether its tab is near a fault."""
_BLAME_NECKS, _BLAME_SPREAD = 2.0, 0.1
"""A tab is blamed if it is within so many necks of a fault, and the nearest but for this share of its size."""
_END_ROOM = 0.26
"""In tab sizes: how near to a junction a tab may slide."""
_OBSTACLE_FLATNESS = 0.02


class _Remedy(NamedTuple):
    flip: bool
    slide: float
    """Away from the fault, in tab sizes."""
    scale: float


_REMEDIES = (
    _Remedy(False, 0.05, 0.97),
    _Remedy(True, 0, 1),
    _Remedy(True, 0.08, 0.9),
    _Remedy(False, 0.06, 0.88),
    _Remedy(True, 0.04, 0.88),
    _Remedy(True, 0.04, 0.85),
    _Remedy(True, 0, 0.85),
)
"""What is tried on a faulty tab, in turn, each time with a new draw. After the last the seam is left plain."""


def add_tabs(cut: Cut, seams: Indices, job: Job, habit: TabHabit = STRAIGHT) -> Cut:
    """The cut with sound tabs on those of the seams that have room, and no other seam changed.

    A seam that has been here before gets a new tab between its junctions as they now stand. If it was left plain,
    as a false edge is, it gets one only when it is given by itself. A new seam gets a tab only if it is one cubic.
    """
    job.progress("Drawing tabs", 0.5)
    seams = np.unique(seams).astype(np.int64)
    seams = seams[cut.ends[seams, 0] != cut.ends[seams, 1]]
    first = seams[~cut.seams.has_base[seams] & (np.diff(cut.chains.starts)[seams] == 1)]
    again = seams[cut.seams.has_base[seams] & (cut.seams.has_tab[seams] | (len(seams) == 1))]
    if len(first):
        cut = redraw_tabs(cut, first, spread_out(place_first_tabs(cut, first, job, habit), job), TabContext.of_job(job))
    if len(again):
        cut = redraw_tabs(cut, again, place_tabs_again(cut, again, job), TabContext.of_job(job))
    if not len(first) + len(again):
        return cut
    offer_draft(job.progress, cut)
    return _resolve_clashes(cut, np.union1d(first, again), job)


def _resolve_clashes(cut: Cut, seams: Indices, job: Job) -> Cut:
    """Draw the tabs on `seams` again until no two are alike and no piece is weak for them. Strength comes first."""
    free, tries = np.isin(np.arange(len(cut.seams)), seams), np.zeros(len(cut.seams), np.int64)
    if wants_variety(job):
        variety = Variety(cut, free, job)
        cut = variety.redraw_lookalikes(cut, seams)[0]
        for _ in range(_MOST_VARIETY_PASSES):
            tries_before = tries.copy()
            cut = _remedy_weak_tabs(cut, seams, free, tries, job)
            seams = np.flatnonzero(tries != tries_before)
            if not len(seams):
                return cut
            variety.update(seams, cut.seams.records[seams])
            cut, seams = variety.redraw_lookalikes(cut, seams)
    return _remedy_weak_tabs(cut, seams, free, tries, job)


def _remedy_weak_tabs(cut: Cut, seams: Indices, free: Mask, tries: Indices, job: Job) -> Cut:
    """Check the pieces beside `seams`, and try remedies on the free tabs that weaken them, counting in `tries`."""
    strength = Severity.FAULT if job.pitch > _LEVERED_PITCH * job.material.min_neck else Severity.IGNORE
    rules = Rules(locks=False, strength=strength, slivers=False, margins=REPAIR_MARGINS)
    for done in range(_MOST_ROUNDS):
        job.progress("Checking tabs", done / _MOST_ROUNDS)
        faults = find_faults(cut, job.material, rules, cut.pieces_of(seams), worst_only=True)
        blamed = _blame_tabs(cut, faults, free & cut.seams.has_tab, tries, job.material.min_neck)
        blamed |= _find_intruding_tabs(cut, seams, job.obstacles)
        if not blamed:
            break
        seams, places = np.array(list(blamed), np.int64), np.array(list(blamed.values()))
        cut = redraw_tabs(
            cut, seams, _apply_remedies(cut.seams.records[seams], places, tries[seams]), TabContext.of_job(job)
        )
        tries[seams] += 1
    return cut


def _blame_tabs(cut: Cut, faults: tuple[Fault, ...], tabbed: Mask, tries: Indices, neck: float) -> dict[int, Points]:
    """For each fault a seam whose tab is near it, with the fault's place. Of two that clash, each gives way in turn."""
    places = np.array([(fault.x, fault.y) for fault in faults]).reshape(-1, 2)
    edges, starts = ragged.gather(cut.rings.starts[cut.rings.of_piece], cut.piece_index([f.piece for f in faults]))
    seams = halfedge.seam_of(cut.rings.edges[edges])
    seams, fault = seams[tabbed[seams]], ragged.owners(starts)[tabbed[seams]]
    sizes = cut.seams.tab_sizes[seams]
    gaps = bezier.norms(_sample_tabs(cut.chains, seams) - places[fault, None]).min(axis=1)
    is_crossing = np.array([each.kind == FaultKind.CROSSING for each in faults], bool)[fault]
    gaps[is_crossing & (cut.chains.ends[seams] == places[fault, None]).all(axis=2).any(axis=1)] = 0  # by a shoulder
    least_gap = np.full(len(faults), _BLAME_NECKS * neck)
    np.minimum.at(least_gap, fault, gaps)
    is_near = gaps < least_gap[fault] + _BLAME_SPREAD * sizes
    order = np.lexsort((gaps / sizes + tries[seams], fault))
    order = order[is_near[order]]

    blamed: dict[int, Points] = {}
    for index, group in groupby(zip(fault[order].tolist(), seams[order].tolist(), strict=True), itemgetter(0)):
        suspects = [seam for _, seam in group]
        if blamed.keys().isdisjoint(suspects):
            blamed[suspects[0]] = places[index]
    return blamed


def _find_intruding_tabs(cut: Cut, seams: Indices, obstacles: shapely.Geometry) -> dict[int, Points]:
    """The seams among `seams` whose tab enters an obstacle, each with a place where it does."""
    if obstacles.is_empty:
        return {}
    seams = seams[cut.seams.has_tab[seams]]
    lines = cut.chains.take(seams).flatten(_OBSTACLE_FLATNESS).linestrings()
    intruding = shapely.dwithin(obstacles, lines, 2 * _OBSTACLE_FLATNESS)
    places = shapely.get_coordinates(shapely.shortest_line(obstacles, lines[intruding]))[::2]
    return dict(zip(seams[intruding].tolist(), places, strict=True))


def _sample_tabs(chains: Chains, seams: Indices) -> Points:
    first, last = chains.starts[seams, None], chains.starts[seams + 1, None]
    return bezier.point_at(chains.curves, first + _ALONG_TAB * (last - first))


def _apply_remedies(records: Records, places: Points, tries: Indices) -> Records:
    """The records, changed in place by each one's next remedy for a fault at its place."""
    flip, slide, scale = np.array(_REMEDIES)[np.minimum(tries, len(_REMEDIES) - 1)].T
    base, position = records["base"], records["tab_position"]
    chord = base[:, 3] - base[:, 0]
    away = np.sign(((bezier.evaluate(base, position) - places) * chord).sum(axis=1))
    size_on_base = records["tab_size"] / bezier.norms(chord)
    end_room = np.minimum(_END_ROOM * size_on_base, 0.5)
    records["tab_position"] = np.clip(position + away * slide * size_on_base, end_room, 1 - end_room)
    records["tab_side"] *= np.where(flip, -1, 1).astype(np.int8)
    records["tab_size"] *= scale
    records["tab_seed"] = rng.hash_integers(records["tab_seed"], "again")
    records["tab_shape"][tries >= len(_REMEDIES)] = b""
    return records

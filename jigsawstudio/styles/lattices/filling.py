"""Filling a region with a tabbed lattice, and drawing tabs again until they are sound."""

from itertools import groupby
from operator import itemgetter

import numpy as np

from jigsawstudio.analysis.faults import Rules, find_faults
from jigsawstudio.geometry import bezier, ragged, rng
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.fault import Fault
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.cells import plain_cut
from jigsawstudio.styles.lattices.lattice import Builder
from jigsawstudio.styles.lattices.voronoi import voronoi
from jigsawstudio.styles.tabs.drawing import redraw_tabs
from jigsawstudio.styles.tabs.placement import place_new_tabs, place_tabs
from jigsawstudio.styles.tabs.variety import Variety, spread_out, wants_variety

_STRENGTH = Rules(locks=False, sliver_share=0, spare_neck=0.015, crumbs=True, hasty=True)
_ROUNDS = 40
_PASSES = 3
_ALONG = np.linspace(0.1, 0.9, 25)

_REMEDIES = (
    # flip, slide away from the fault (in piece sizes), size
    (False, 0.05, 0.97),
    (True, 0, 1),
    (True, 0.08, 0.9),
    (False, 0.06, 0.88),
    (True, 0.04, 0.88),
    (True, 0.04, 0.85),
    (True, 0, 0.85),
)
"""What is tried on a faulty tab, in turn, each time with a new draw. After the last the seam is left plain."""


def fill(job: Job, build: Builder) -> Cut:
    cut, lattice = plain_cut(job, build if job.sites is None else voronoi)
    job.progress("Drawing tabs", 0.5)
    seams = np.flatnonzero(cut.seams.inner)
    return _settled(redraw_tabs(cut, seams, spread_out(place_tabs(cut, lattice, job)[seams], job), job), seams, job)


def reroll(cut: Cut, seams: np.ndarray, job: Job) -> Cut:
    """Draw new tabs on the seams, between their junctions as they now stand.

    A plain seam, which may be a false edge, gets one only when it is rolled by itself.
    """
    seams = np.unique(seams).astype(np.int64)
    wanted = (cut.seams.records["tab_shape"][seams] != b"") | (len(seams) == 1)
    seams = seams[wanted & (cut.ends[seams, 0] != cut.ends[seams, 1])]
    if not len(seams):
        return cut
    return _settled(redraw_tabs(cut, seams, place_new_tabs(cut, seams, job), job), seams, job)


def _settled(cut: Cut, seams: np.ndarray, job: Job) -> Cut:
    """Draw the tabs on `seams` again until no two are alike and no piece is weak for them. Strength comes first."""
    free, tries = np.isin(np.arange(len(cut.seams)), seams), np.zeros(len(cut.seams), np.int64)
    if wants_variety(job):
        variety = Variety(cut, free, job)
        cut = variety.restored(cut, seams)[0]
        for _ in range(_PASSES):
            before = tries.copy()
            cut = _mended(cut, seams, free, tries, job)
            if not len(seams := np.flatnonzero(tries != before)):
                return cut
            variety.update(seams, cut.seams.records[seams])
            cut, seams = variety.restored(cut, seams)
    return _mended(cut, seams, free, tries, job)


def _mended(cut: Cut, seams: np.ndarray, free: np.ndarray, tries: np.ndarray, job: Job) -> Cut:
    """Check the pieces beside `seams`, and try remedies on the free tabs that weaken them, counting in `tries`."""
    for turn in range(_ROUNDS):
        job.progress("Checking tabs", turn / _ROUNDS)
        faults = find_faults(cut, job.material, _STRENGTH, cut.pieces_of(seams))
        tabbed = free & (cut.seams.records["tab_shape"] != b"")
        seams, places = _blamed(cut, faults, tabbed, tries, job.material.min_neck)
        if not len(seams):
            break
        cut = redraw_tabs(cut, seams, _remedied(cut.seams.records[seams], places, tries[seams]), job)
        tries[seams] += 1
    return cut


def _blamed(
    cut: Cut, faults: tuple[Fault, ...], tabbed: np.ndarray, tries: np.ndarray, neck: float
) -> tuple[np.ndarray, np.ndarray]:
    """For each fault a tab near it, with the fault's place. Of two that clash, each gives way in turn."""
    places = np.array([(fault.x, fault.y) for fault in faults]).reshape(-1, 2)
    edges, starts = ragged.gather(cut.rings.starts[cut.rings.of_piece], cut.piece_index([f.piece for f in faults]))
    seams = cut.rings.edges[edges] >> 1
    seams, fault = seams[tabbed[seams]], ragged.owners(starts)[tabbed[seams]]
    sizes = cut.seams.records["tab_size"][seams]
    gaps = bezier.norms(_inner_points(cut.chains, seams) - places[fault, None]).min(axis=1)
    least = np.full(len(faults), 2.0 * neck)
    np.minimum.at(least, fault, gaps)
    order = np.lexsort((gaps / sizes + tries[seams], fault))
    order = order[(gaps < least[fault] + 0.1 * sizes)[order]]
    blamed: dict[int, int] = {}
    for index, group in groupby(zip(fault[order].tolist(), seams[order].tolist(), strict=True), itemgetter(0)):
        near = [seam for _, seam in group]
        if blamed.keys().isdisjoint(near):
            blamed[near[0]] = index
    return np.array(list(blamed), np.int64), places[list(blamed.values())]


def _inner_points(chains: Chains, seams: np.ndarray) -> np.ndarray:
    first, last = chains.starts[seams, None], chains.starts[seams + 1, None]
    return bezier.point_at(chains.curves, first + _ALONG * (last - first))


def _remedied(records: np.ndarray, faults: np.ndarray, tries: np.ndarray) -> np.ndarray:
    flip, slide, size = np.array(_REMEDIES)[np.minimum(tries, len(_REMEDIES) - 1)].T
    base, place = records["base"], records["tab_position"]
    chord = base[:, 3] - base[:, 0]
    away = np.sign(((bezier.evaluate(base, place) - faults) * chord).sum(axis=1))
    size_on_edge = records["tab_size"] / bezier.norms(chord)
    end = np.minimum(0.26 * size_on_edge, 0.5)
    records["tab_position"] = np.clip(place + away * slide * size_on_edge, end, 1 - end)
    records["tab_side"] *= np.where(flip, -1, 1).astype(np.int8)
    records["tab_size"] *= size
    records["tab_seed"] = rng.hash_integers(records["tab_seed"], "again")
    records["tab_shape"][tries >= len(_REMEDIES)] = b""
    return records

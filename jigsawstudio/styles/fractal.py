"""The fractal style: branching clusters of discs on a square lattice, bounded by quarter circles.

Discs join across the corners, each link taking the gap between four discs. The discs on the white squares of a chess
board therefore never join those on the black, and the two kinds of piece wind through each other.
"""

import heapq
import math
from typing import Annotated

import numpy as np
import shapely

from jigsawstudio.geometry import chance, planar, ragged
from jigsawstudio.geometry import curves as bezier
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.seams import Seams
from jigsawstudio.model.settings import Settings, about
from jigsawstudio.styles.style import Job, Style
from jigsawstudio.styles.tabbed.clipping import Shore
from jigsawstudio.styles.tabbed.merging import Merger
from jigsawstudio.styles.tabbed.shapes import QUARTER, as_complex, as_pairs, hermite

MOST_DISCS = 2_000_000
_RADII = (1.35, 2.8)
"""In minimum necks. Smaller discs are linked by too thin a neck, and between larger ones the gaps end in spikes."""
_FEWEST_DISCS = 3
_CRUMB = 0.27  # of the usual piece; anything smaller is merged with a neighbour
_CORNERS = np.array([0, 1, 1 + 1j, 1j])  # of a gap, in turn, so that corner k is across from corner k + 2


class FractalSettings(Settings, frozen=True):
    smallest: Annotated[
        int, about("Smallest piece", "Roughly the fewest discs in a piece. More make finer, longer branches.", 3, 60)
    ] = 6
    largest: Annotated[
        int, about("Largest piece", "Roughly the most discs in a piece. The material limits a disc's size.", 3, 60)
    ] = 12


class _Discs:
    """A lattice of touching discs that fills the region's bounds, with one more all round."""

    def __init__(self, job: Job, radius: float) -> None:
        left, top, right, bottom = job.region.bounds
        columns, rows = (max(round(side / radius / 2), 1) for side in (right - left, bottom - top))
        if columns * rows > MOST_DISCS:
            raise InputError(
                "the fractal style cannot fill so large a puzzle: make it smaller, or raise the minimum neck"
            )
        least, most = (2 * job.material.min_neck * limit for limit in (_RADII[0] - 0.07, _RADII[1] + 0.1))
        self.step = np.clip([(right - left) / columns, (bottom - top) / rows], least, most)
        self.origin = np.array([left + right, top + bottom]) / 2 - self.step * (columns + 1, rows + 1) / 2
        self.width = columns + 2
        index = np.arange((rows + 2) * self.width)
        self.places = index % self.width + 1j * (index // self.width)
        centres = self.in_mm(self.places)
        self.inside = shapely.contains_xy(job.region.area, centres.real, centres.imag)
        first = index[(self.places.real <= columns) & (self.places.imag <= rows)]
        gaps = first[:, None] + np.array([0, 1, self.width + 1, self.width])
        self.gaps = gaps[self.inside[gaps].any(axis=1)]  # the four discs around each
        self.ashore = np.isin(index, self.gaps[~self.inside[self.gaps].all(axis=1)])

    def in_mm(self, places: np.ndarray) -> np.ndarray:
        return self.origin[0] + self.step[0] * places.real + 1j * (self.origin[1] + self.step[1] * places.imag)

    def arcs(self, piece: np.ndarray, owner: np.ndarray) -> np.ndarray:
        """The quarter circle wherever a gap and a disc belong to different pieces."""
        gap, corner = np.nonzero(piece[self.gaps] != piece[owner][:, None])
        centre = self.places[self.gaps[gap, corner]]
        first, second = ((_CORNERS[(corner + turn) % 4] - _CORNERS[corner]) / 2 for turn in (1, -1))
        arcs = self.in_mm(hermite(centre + first, QUARTER * second, -QUARTER * first, centre + second))
        # Near a wall the arcs are halved, so that leading an end to the wall bends less of the pattern.
        near = self.ashore[self.gaps[gap]].any(axis=1)
        halves = [as_complex(bezier.portions(as_pairs(arcs[near]), start, start + 0.5)) for start in (0, 0.5)]
        return np.concatenate([arcs[~near], *halves])


def _clustered(discs: _Discs, job: Job, spread: float) -> tuple[np.ndarray, np.ndarray]:
    """Link the hungriest cluster to its hungriest neighbour until the count is met.

    Returns each disc's piece, and for each gap a disc that it belongs to, or -1.
    """
    count = len(discs.places)
    appetite = (1 + spread * chance.signed(job.seed, "appetite", np.arange(count))).tolist()
    whim = (1 + 0.3 * chance.uniform(job.seed, "link", np.arange(len(discs.gaps)))).tolist()
    links: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    for corner in (0, 1):
        pairs = discs.gaps[:, corner::2]
        usable = np.flatnonzero(discs.inside[pairs].all(axis=1))
        for gap, (one, other) in zip(usable.tolist(), pairs[usable].tolist(), strict=True):
            links[one].append((gap, other))
            links[other].append((gap, one))

    piece, owner, members = list(range(count)), [-1] * len(discs.gaps), [[disc] for disc in range(count)]
    at_wall, crumb = discs.ashore.tolist(), _CRUMB * discs.inside.sum() / job.count

    def fullness(cluster: int) -> float:
        return len(members[cluster]) / appetite[cluster] / (1.5 if at_wall[cluster] else 1)

    def cost(link: tuple[int, int]) -> float:
        """Two clusters that both reach a wall would shut in the discs between them."""
        other = piece[link[1]]
        return whim[link[0]] * fullness(other) * (8 if at_wall[cluster] and at_wall[other] else 1)

    queue = [(fullness(disc), 1, disc) for disc in np.flatnonzero(discs.inside).tolist()]
    heapq.heapify(queue)
    clusters = len(queue)
    while queue and clusters > job.count:
        _, size, cluster = heapq.heappop(queue)
        if size != len(members[cluster]):
            continue
        free = links[cluster] = [
            (gap, disc) for gap, disc in links[cluster] if owner[gap] < 0 and piece[disc] != cluster
        ]
        if not free:
            clusters -= size < crumb
            continue
        gap, disc = min(free, key=cost)
        owner[gap], into = disc, piece[disc]
        for member in members[cluster]:
            piece[member] = into
        members[into] += members[cluster]
        links[into] += free
        at_wall[into] |= at_wall[cluster]
        members[cluster] = []
        clusters -= 1
        heapq.heappush(queue, (fullness(into), len(members[into]), into))
    return np.array(piece), np.array(owner)


def _with_spare_gaps(discs: _Discs, piece: np.ndarray, owner: np.ndarray, seed: int) -> np.ndarray:
    """Give each gap that is no link to one of its discs, such that no piece touches itself at a point of the gap."""
    spare = np.flatnonzero(owner < 0)
    around = discs.gaps[spare]
    faults = 4 * ~discs.inside[around] + 2 * (piece[around] == piece[np.roll(around, 2, axis=1)])
    faults = faults + chance.uniform(seed, "spare gap", spare[:, None], np.arange(4))
    owner, pieces = owner.copy(), piece.tolist()
    given: dict[int, int] = {}  # by the gap's first disc
    for gap, four, costs in zip(spare.tolist(), around.tolist(), faults.tolist(), strict=True):
        beside = (given.get(four[0] - discs.width), given.get(four[0] - 1))
        for corner in range(4):
            above, before = corner >= 2, corner in (1, 2)  # the points of the gap that do not touch this disc
            costs[corner] += 2 * any(
                far and other == pieces[four[corner]] for far, other in zip((above, before), beside, strict=True)
            )
        owner[gap] = disc = four[costs.index(min(costs))]
        given[four[0]] = pieces[disc]
    return owner


def _long_seams(cut: Cut) -> tuple[Seams, np.ndarray]:
    """The inner seams joined wherever only two meet, and which of their ends lie on a wall."""
    rings, ring = cut.rings, ragged.owners(cut.rings.starts)
    junction = cut.ends.ravel()
    begins = (np.bincount(junction) > 2)[junction[rings.edges]]
    rank, lengths = ragged.ranks(rings.starts), np.diff(rings.starts)
    first = np.minimum.reduceat(np.where(begins, rank, lengths[ring]), rings.starts[:-1])
    order = np.lexsort(((rank - first[ring]) % lengths[ring], ring))
    edges, begins = rings.edges[order], begins[order] | (rank == 0)
    sides = cut.sides.ravel()
    once = cut.seams.inner[edges >> 1] & (sides[edges] < sides[edges ^ 1])
    edges, starts = edges[once], np.append(np.flatnonzero(begins[once]), once.sum())
    ends = junction[np.stack([edges[starts[:-1]], edges[starts[1:] - 1] ^ 1], axis=1)]
    return Seams.of(planar.ring_chains(cut.chains, edges, starts)), np.isin(ends, cut.ends[~cut.seams.inner])


def _fill(job: Job) -> Cut:
    settings, neck = job.settings, job.material.min_neck
    usual = (settings.smallest + settings.largest) / 2
    radius = float(np.clip(job.pitch / math.sqrt(usual) / 2, _RADII[0] * neck, _RADII[1] * neck))
    discs = _Discs(job, radius)
    job.progress("Linking discs", 0.1)
    piece, owner = _clustered(discs, job, abs(settings.largest - settings.smallest) / usual / 2)
    job.progress("Linking discs", 0.6)
    arcs = discs.arcs(piece, _with_spare_gaps(discs, piece, owner, job.seed))
    edges = Shore(job.region, max(1.2 * neck, 0.75 * radius)).clip(arcs, flowing=True)
    cut = edges.divide(job.region)
    merger = Merger(cut, cut.areas / job.pitch**2, np.ones(len(edges.curves), bool))
    merger.absorb(_CRUMB)
    merger.absorb(math.inf, int(job.count * 1.05))
    return job.region.divided_by(*_long_seams(edges.take(merger.kept()).divide(job.region)))


def _least_pitch(settings: FractalSettings, material: Material) -> float:
    return 2 * _RADII[0] * material.min_neck * math.sqrt(_FEWEST_DISCS)


STYLE = Style(
    "fractal",
    "Fractal",
    "Branching chains of discs that wind through each other. A tray puzzle.",
    FractalSettings(),
    _least_pitch,
    fill=_fill,
    locks=False,
)

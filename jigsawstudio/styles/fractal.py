"""The fractal style: branching clusters of discs on a square lattice, bounded by quarter circles.

Discs join across the corners, each link taking the gap between four discs. The discs on the white squares of a chess
board therefore never join those on the black, and the two kinds of piece wind through each other.
"""

import gc
import heapq
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated

import numpy as np
import shapely

from jigsawstudio.geometry import chance, planar, ragged
from jigsawstudio.geometry import curves as bezier
from jigsawstudio.geometry.curves import as_complex, as_pairs
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.model.settings import Settings, about
from jigsawstudio.styles.style import Job, Style
from jigsawstudio.styles.tabbed.clipping import Edges, Shore
from jigsawstudio.styles.tabbed.lattice import junctions
from jigsawstudio.styles.tabbed.merging import Merger
from jigsawstudio.styles.tabbed.shapes import QUARTER, hermite

MOST_DISCS = 2_000_000
_RADII = (1.35, 2.8)
"""In minimum necks. Smaller discs are linked by too thin a neck, and between larger ones the gaps end in spikes."""
_SPAN = 2 * MOST_DISCS
_TURNS = 8  # for each disc in a cluster. Those that share a turn go row by row, which spares the memory cache
_FEWEST_DISCS = 3
_OVERHANG = 0.85  # of a disc, beyond the two ends of a row together
_EVENINGS = 4  # how often the largest clusters are halved, and the smallest grown in their place
_OWN_SPREAD = 0.25  # sizes vary by about this much even when all clusters are equally hungry
_CRUMB = 0.24  # of the usual piece; anything smaller is merged with a neighbour
_ON_WALL = 0.05  # mm
_CORNERS = np.array([0, 1, 1 + 1j, 1j])  # of a gap, in turn, so that corner k is across from corner k + 2

Link = tuple[int, int]
"""A gap, and the disc across it."""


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
        whole = job.whole or job
        left, top, right, bottom = whole.region.bounds
        columns, rows = (round(side / radius / 2 + _OVERHANG) for side in (right - left, bottom - top))
        if columns * rows > MOST_DISCS:
            raise InputError(
                "the fractal style cannot fill so large a puzzle: make it smaller, or raise the minimum neck"
            )
        least, most = (2 * job.material.min_neck * limit for limit in (_RADII[0] - 0.07, _RADII[1] + 0.1))
        self.step = np.clip([(right - left) / (columns - _OVERHANG), (bottom - top) / (rows - _OVERHANG)], least, most)
        self.origin = np.array([left + right, top + bottom]) / 2 - self.step * (columns + 1, rows + 1) / 2
        self.width = columns + 2
        index = np.arange((rows + 2) * self.width)
        self.places = index % self.width + 1j * (index // self.width)
        centres = self.in_mm(self.places)
        # Black discs keep back from the walls. If both kinds lined them, they would shut each other in.
        black = (self.places.real + self.places.imag) % 2 == 1
        inland = Shore(whole.region, 0.55 * self.step.max()).inland
        self.inside = shapely.contains_xy(np.where(black, inland, whole.region.area), centres.real, centres.imag)
        self.kept_back = ~self.inside
        self.inside &= shapely.contains_xy(job.region.area, centres.real, centres.imag)
        first = index[(self.places.real <= columns) & (self.places.imag <= rows)]
        gaps = first[:, None] + np.array([0, 1, self.width + 1, self.width])
        middles = self.in_mm(self.places[first] + (0.5 + 0.5j))
        in_whole, in_job = (shapely.contains_xy(j.region.area, middles.real, middles.imag) for j in (whole, job))
        self.gaps = gaps[self.inside[gaps].any(axis=1) & (in_job | ~in_whole)]  # the four discs around each
        self.ashore = np.isin(index, self.gaps[self.kept_back[self.gaps].any(axis=1)])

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


class _Clusters:
    """Grows pieces by linking the hungriest cluster of discs to its hungriest neighbour.

    `piece` is each disc's cluster, and `owner` is for each gap a disc that it belongs to, or -1.
    """

    def __init__(self, discs: _Discs, job: Job, spread: float) -> None:
        count = len(discs.places)
        self.discs, self.gaps = discs, discs.gaps.tolist()
        self.appetite = (
            1 + max(spread - _OWN_SPREAD, 0) * chance.signed(job.seed, "appetite", np.arange(count))
        ).tolist()
        self.whim = (1 + 0.3 * chance.uniform(job.seed, "link", np.arange(len(discs.gaps)))).tolist()
        self.piece, self.owner = list(range(count)), [-1] * len(discs.gaps)
        self.members = [[disc] for disc in range(count)]
        self.usual = discs.inside.sum() / job.count
        self.viable = 1.7 * _CRUMB * self.usual
        self.ways: list[list[Link]] = [[] for _ in range(count)]  # of each disc
        for corner in (0, 1):
            pairs = discs.gaps[:, corner::2]
            usable = np.flatnonzero(discs.inside[pairs].all(axis=1))
            for gap, (one, other) in zip(usable.tolist(), pairs[usable].tolist(), strict=True):
                self.ways[one].append((gap, other))
                self.ways[other].append((gap, one))
        self.links = [ways.copy() for ways in self.ways]  # of each cluster, those that may still be free
        self.places = discs.places.tolist()
        self.moments = self.places.copy()  # the sum of the places of each cluster's discs

    def grow(self, job: Job) -> None:
        queue = [self._turn(disc) for disc in np.flatnonzero(self.discs.inside).tolist() if self.members[disc]]
        heapq.heapify(queue)
        clusters = total = len(queue)
        while queue and (clusters > job.count or queue[0] < 0):
            size, cluster = divmod(heapq.heappop(queue) % _SPAN**2, _SPAN)
            if size != len(self.members[cluster]):
                continue
            if clusters % 4096 == 0:
                job.progress("Linking discs", 1 - clusters / total)
            if free := self._free_links(cluster):
                gap, disc = min(free, key=partial(self._cost, cluster))
                self._link(cluster, gap, disc)
                heapq.heappush(queue, self._turn(self.piece[disc]))
            clusters -= bool(free) or size < 1.2 * _CRUMB * self.usual  # one that is shut in so small is merged later

    def _turn(self, cluster: int) -> int:
        """Its turn, size and number as one integer, which a large queue sorts much faster than a tuple.

        A cluster that is too small to be a piece has a negative turn: it must grow whatever the count.
        """
        size = len(self.members[cluster])
        fullness = size / self.appetite[cluster]
        turn = math.floor(_TURNS * (-self.viable / fullness if size < self.viable else fullness))
        return (turn * _SPAN + size) * _SPAN + cluster

    def halve(self, largest: float) -> None:
        """Cut each cluster that has grown too large at its middle link."""
        for cluster in [cluster for cluster, members in enumerate(self.members) if len(members) > largest]:
            tree = self._tree(cluster)
            beyond = dict.fromkeys(tree, 1)
            for disc, (_, parent) in list(tree.items())[:0:-1]:
                beyond[parent] += beyond[disc]
            self._unlink(tree[min(list(tree)[1:], key=lambda disc: abs(2 * beyond[disc] - len(tree)))][0])

    def _tree(self, root: int) -> dict[int, Link]:
        """The discs linked to `root`, nearest first, each with its link back towards it."""
        tree, order = {root: (-1, root)}, [root]
        for disc in order:
            for gap, other in self.ways[disc]:
                if self.owner[gap] in (disc, other) and other not in tree:
                    tree[other] = gap, disc
                    order.append(other)
        return tree

    def _unlink(self, gap: int) -> None:
        halves = self.gaps[gap][self.gaps[gap].index(self.owner[gap]) % 2 :: 2]
        self.members[self.piece[halves[0]]], self.owner[gap] = [], -1
        for half in halves:
            self.members[half] = list(self._tree(half))
            self.links[half] = [way for member in self.members[half] for way in self.ways[member]]
            for member in self.members[half]:
                self.piece[member] = half
            self.moments[half] = sum(self.places[member] for member in self.members[half])

    def _free_links(self, cluster: int) -> list[Link]:
        links = [
            (gap, disc) for gap, disc in self.links[cluster] if self.owner[gap] < 0 and self.piece[disc] != cluster
        ]
        self.links[cluster] = links
        return links

    def _cost(self, cluster: int, link: Link) -> float:
        """Lowest for a neighbour that is hungry, and close enough to make a compact piece."""
        other = self.piece[link[1]]
        own, size = len(self.members[cluster]), len(self.members[other])
        apart = abs(self.moments[cluster] / own - self.moments[other] / size)
        return self.whim[link[0]] * apart * size / self.appetite[other]

    def _link(self, cluster: int, gap: int, disc: int) -> None:
        self.owner[gap], into = disc, self.piece[disc]
        for member in self.members[cluster]:
            self.piece[member] = into
        self.members[into] += self.members[cluster]
        self.links[into] += self.links[cluster]
        self.moments[into] += self.moments[cluster]
        self.members[cluster] = []


def _with_spare_gaps(discs: _Discs, piece: np.ndarray, owner: np.ndarray, seed: int) -> np.ndarray:
    """Give each gap that is no link to one of its discs, such that no piece touches itself at a point of the gap."""
    spare = np.flatnonzero(owner < 0)
    around = discs.gaps[spare]
    faults = 8 * ~discs.inside[around] + 2 * (piece[around] == piece[np.roll(around, 2, axis=1)])
    faults += 2 * discs.kept_back[np.roll(around, 2, axis=1)]  # its points would jut into the band along a wall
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


def _with_spare_discs(discs: _Discs, piece: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """Give each disc that was kept back to the piece of a gap beside it: best one that would end in a point there."""
    pieces, owned = piece.copy(), piece[discs.gaps] == piece[owner][:, None]
    beside = np.roll(owned, 1, axis=1).astype(int) + np.roll(owned, -1, axis=1)
    for touching in (2, 1):
        gap, corner = np.nonzero((beside == touching) & discs.kept_back[discs.gaps])
        pieces[discs.gaps[gap, corner]] = piece[owner[gap]]
    return pieces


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


def _pitch_without_whimsies(job: Job) -> float:
    """The lattice goes by this, so that it stays put when a whimsy comes or goes."""
    walls = job.region.walls
    area = walls.chains.swept_areas[walls.records["kind"] != SeamKind.WHIMSY].sum()
    return math.sqrt(area / (job.count + job.region.whimsy_count))


def _within_patch(edges: Edges, patch: Region) -> Edges:
    """Less the arcs that are the patch's own walls or lie beyond them. Those left land where they touch a wall."""
    walls = patch.area.boundary
    shapely.prepare(walls)
    along = bezier.evaluate(as_pairs(edges.curves)[:, None], np.linspace(0.25, 0.75, 3))
    clear = shapely.contains_xy(patch.area, along[..., 0], along[..., 1]).all(axis=1)
    curves = edges.curves[clear & ~shapely.dwithin(walls, shapely.points(along[:, 1]), _ON_WALL)]
    ends = junctions(curves)[1]
    touching = shapely.dwithin(walls, shapely.points(as_pairs(curves[:, ::3])), _ON_WALL)
    return Edges(curves, touching | (np.bincount(ends.ravel(), minlength=1)[ends] == 1))


@contextmanager
def _uncollected() -> Iterator[None]:
    """Linking makes a list for every disc and no garbage, which the collector would search again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_uncollected()
def _fill(job: Job) -> Cut:
    settings, neck = job.settings, job.material.min_neck
    usual = (settings.smallest + settings.largest) / 2
    whole = job.whole or job
    radius = float(np.clip(_pitch_without_whimsies(whole) / math.sqrt(usual) / 2, _RADII[0] * neck, _RADII[1] * neck))
    spread = abs(settings.largest - settings.smallest) / usual / 2
    discs = _Discs(job, radius)
    clusters = _Clusters(discs, job, spread)
    clusters.grow(job)
    for _ in range(_EVENINGS):
        clusters.halve(clusters.usual * (1 + max(spread, _OWN_SPREAD)))
        clusters.grow(job)
    piece, owner = np.array(clusters.piece), np.array(clusters.owner)
    owner = _with_spare_gaps(discs, piece, owner, job.seed)
    arcs = discs.arcs(_with_spare_discs(discs, piece, owner), owner)
    edges = Shore(whole.region, max(1.15 * neck, 0.6 * radius), run_on=0.25).clip(arcs, flowing=True)
    edges, cut = (_within_patch(edges, job.region) if job.whole else edges).divide_safely(job.region)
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

"""Linking discs into pieces."""

import gc
import heapq
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.fractal.discs import MOST_DISCS, Discs

CRUMB = 0.24  # of the usual piece; anything smaller is merged with a neighbour
_SPAN = 2 * MOST_DISCS
_TURNS = 8  # for each disc in a cluster. Those that share a turn go row by row, which spares the memory cache
_EVENINGS = 4  # how often the largest clusters are halved, and the smallest grown in their place
_OWN_SPREAD = 0.25  # sizes vary by about this much even when all clusters are equally hungry

Link = tuple[int, int]
"""A gap, and the disc across it."""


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
def link_discs(discs: Discs, job: Job, spread: float) -> tuple[np.ndarray, np.ndarray]:
    """Each disc's piece, and for each gap a disc that it belongs to, or -1. Sizes vary by the share `spread`."""
    clusters = _Clusters(discs, job, spread)
    clusters.grow(job)
    for _ in range(_EVENINGS):
        clusters.halve(clusters.usual * (1 + max(spread, _OWN_SPREAD)))
        clusters.grow(job)
    piece, owner = np.array(clusters.piece), np.array(clusters.owner)
    while vars(clusters):
        vars(clusters).popitem()  # freeing all its lists in one go would hold up the window
    return piece, owner


class _Clusters:
    """Grows pieces by linking the hungriest cluster of discs to its hungriest neighbour.

    `piece` is each disc's cluster, and `owner` is for each gap a disc that it belongs to, or -1.
    """

    def __init__(self, discs: Discs, job: Job, spread: float) -> None:
        count = len(discs.places)
        self.discs, self.gaps = discs, discs.gaps.tolist()
        self.appetite = (1 + max(spread - _OWN_SPREAD, 0) * rng.signed(job.seed, "appetite", np.arange(count))).tolist()
        self.whim = (1 + 0.3 * rng.uniform(job.seed, "link", np.arange(len(discs.gaps)))).tolist()
        self.piece, self.owner = list(range(count)), [-1] * len(discs.gaps)
        self.members = [[disc] for disc in range(count)]
        self.usual = discs.inside.sum() / job.count
        self.viable = 1.7 * CRUMB * self.usual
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
            clusters -= bool(free) or size < 1.2 * CRUMB * self.usual  # one that is shut in so small is merged later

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

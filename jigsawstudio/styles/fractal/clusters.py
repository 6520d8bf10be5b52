"""Linking discs into pieces, by agglomerative clustering: the smallest cluster joins its best neighbour."""

import gc
import heapq
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import Floats, Indices, Labels
from jigsawstudio.model.limits import SLIVER_SHARE
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.fractal.discs import MOST_DISCS, NO_OWNER, Discs

LEAST_SHARE = 1.2 * SLIVER_SHARE
"""Of the usual piece. Anything smaller is merged with a neighbour."""
_VIABLE_SHARE = 1.7 * LEAST_SHARE
"""A cluster with a smaller share of the usual discs must grow, since the walls may clip it to a sliver."""
_DOOMED_SHARE = 1.2 * LEAST_SHARE
"""A cluster that is shut in at a smaller share will be merged, and so does not count as a piece."""
_OWN_SPREAD = 0.25
"""Sizes vary by about this share even when all clusters aim for the same."""
_LINK_NOISE = 0.3
"""The share by which chance raises the cost of a link, so that equal choices leave no regular pattern."""
_BEYOND_CENTRE = 1.1
"""In lattice steps: about how far a piece reaches past the centre of its last disc, with a spare gap on that."""
_REBALANCINGS = 4
"""How often the largest clusters are halved, and the smallest grown in their place."""
_RANKS_PER_DISC = 8
"""Clusters of nearly one size share a rank and go row by row, which spares the memory cache."""
_KEY_SPAN = 2 * MOST_DISCS
_REPORT_EVERY = 4096

Link = tuple[int, int]
"""A gap, and the disc across it."""


class Linking(NamedTuple):
    pieces: Labels
    """Of each disc."""
    owners: Indices
    """Of each gap that is a link; else NO_OWNER."""
    levers: Floats
    """For each gap that is a link, how far in mm the shorter of the two parts that it joins reaches; else 0."""


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """Linking makes a list for every disc and no garbage, which the collector would search again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_pause_garbage_collection()
def link_discs(discs: Discs, job: Job, wanted: int, spread: float, longest_lever: float) -> Linking:
    """About `wanted` pieces, whose sizes vary by the share `spread`.

    No link carries more than `longest_lever` mm, unless a piece would otherwise be too small.
    """
    clusters = _Clusters(discs, job, wanted, spread, longest_lever / (2 * discs.radius))
    clusters.grow(job)
    for _ in range(_REBALANCINGS):
        clusters.halve(clusters.usual_size * (1 + max(spread, _OWN_SPREAD)))
        clusters.grow(job)
    pieces, owners = np.array(clusters.cluster_of, np.int64), np.array(clusters.owners, np.int64)
    levers = 2 * discs.radius * clusters.measure_all_levers()
    while vars(clusters):
        vars(clusters).popitem()  # freeing all its lists in one go would hold up the window
    return Linking(pieces, owners, levers)


class _Clusters:
    """Trees of discs that are linked across gaps. A cluster has the number of one of its discs."""

    def __init__(self, discs: Discs, job: Job, wanted: int, spread: float, longest_lever: float) -> None:
        """Lengths are in lattice steps."""
        count, gap_count = len(discs.positions), len(discs.gaps)
        self.discs, self.gaps, self.positions = discs, discs.gaps.tolist(), discs.positions.tolist()
        self.wanted, self.usual_size = wanted, discs.inside.sum() / wanted
        self.viable_size, self.longest_lever = _VIABLE_SHARE * self.usual_size, longest_lever

        # For each gap
        self.owners = [NO_OWNER] * gap_count
        self.cost_factors = (1 + _LINK_NOISE * rng.uniform(job.seed, "link", np.arange(gap_count))).tolist()

        # For each disc
        self.cluster_of = list(range(count))
        self.disc_links: list[list[Link]] = [[] for _ in range(count)]
        for corner in (0, 1):
            diagonals = discs.gaps[:, corner::2]
            usable = np.flatnonzero(discs.inside[diagonals].all(axis=1))
            for gap, (one, other) in zip(usable.tolist(), diagonals[usable].tolist(), strict=True):
                self.disc_links[one].append((gap, other))
                self.disc_links[other].append((gap, one))

        # For each cluster
        variation = max(spread - _OWN_SPREAD, 0) * rng.signed(job.seed, "appetite", np.arange(count))
        self.relative_targets = (1 + variation).tolist()
        self.members = [[disc] for disc in range(count)]
        self.links = [links.copy() for links in self.disc_links]  # those that may still be free
        self.position_sums = self.positions.copy()

    def grow(self, job: Job) -> None:
        """Link clusters, smallest first, until they are as few as are wanted and none is too small."""
        queue = [self._queue_key(disc) for disc in np.flatnonzero(self.discs.inside).tolist() if self.members[disc]]
        heapq.heapify(queue)
        remaining = total = len(queue)
        while queue and (remaining > self.wanted or queue[0] < 0):
            size, cluster = divmod(heapq.heappop(queue) % _KEY_SPAN**2, _KEY_SPAN)
            if size != len(self.members[cluster]):
                continue  # it has changed since it was queued
            if remaining % _REPORT_EVERY == 0:
                job.progress("Linking discs", 1 - remaining / total)
            if link := self._choose_link(cluster):
                gap, disc = link
                self._link(cluster, gap, disc)
                heapq.heappush(queue, self._queue_key(self.cluster_of[disc]))
            if link or size < _DOOMED_SHARE * self.usual_size:
                remaining -= 1

    def halve(self, largest: float) -> None:
        """Cut each cluster of more than `largest` discs at its middle link."""
        for cluster in [cluster for cluster, members in enumerate(self.members) if len(members) > max(largest, 1)]:
            tree = self._walk_tree(cluster)
            branches = list(tree)[1:]
            subtree_sizes = dict.fromkeys(tree, 1)
            for disc in reversed(branches):
                _, parent = tree[disc]
                subtree_sizes[parent] += subtree_sizes[disc]
            gap, _ = tree[min(branches, key=lambda disc: abs(2 * subtree_sizes[disc] - len(tree)))]
            self._unlink(gap)

    def measure_all_levers(self) -> Floats:
        levers = np.zeros(len(self.gaps))
        for cluster, members in enumerate(self.members):
            if len(members) > 1:
                for gap, lever in self._measure_levers(cluster):
                    levers[gap] = lever
        return levers

    def _measure_levers(self, root: int) -> Iterator[tuple[int, float]]:
        """Each link of the tree that holds the disc `root`, with the reach of the shorter part that hangs on it."""
        tree = self._walk_tree(root)
        branches = {disc: [self.positions[disc]] for disc in tree}
        whole = {self.positions[disc] for disc in tree}
        for disc in reversed(list(tree)[1:]):
            gap, parent = tree[disc]
            middle, branch = (self.positions[disc] + self.positions[parent]) / 2, branches[disc]
            reach = max([abs(place - middle) for place in branch])
            if abs(self.positions[root] - middle) < reach:  # else the rest, which holds the root, reaches farther
                reach = min(reach, max([abs(place - middle) for place in whole.difference(branch)]))
            yield gap, reach + _BEYOND_CENTRE
            branches[parent] += branch

    def _choose_link(self, cluster: int) -> Link | None:
        """The cheapest free link that leaves no lever too long. A cluster that must grow takes the least harmful."""
        size, too_long = len(self.members[cluster]), []
        for link in sorted(self._find_free_links(cluster), key=partial(self._cost, cluster)):
            gap, disc = link
            # The shorter part has at most half the discs, which reach farthest in a straight row.
            most_in_row = (size + len(self.members[self.cluster_of[disc]])) // 2
            if (most_in_row - 0.5) * math.sqrt(2) + _BEYOND_CENTRE <= self.longest_lever:
                return link
            self.owners[gap] = disc
            longest = max(lever for _, lever in self._measure_levers(disc))
            self.owners[gap] = NO_OWNER
            if longest <= self.longest_lever:
                return link
            too_long.append((longest, link))
        return min(too_long)[1] if too_long and size < _DOOMED_SHARE * self.usual_size else None

    def _queue_key(self, cluster: int) -> int:
        """Its rank, size and number as one integer, which a large queue sorts much faster than a tuple.

        A cluster that is too small to be a piece has a negative rank: it must grow whatever the count.
        """
        size = len(self.members[cluster])
        fullness = size / self.relative_targets[cluster]
        rank = math.floor(_RANKS_PER_DISC * (-self.viable_size / fullness if size < self.viable_size else fullness))
        return (rank * _KEY_SPAN + size) * _KEY_SPAN + cluster

    def _walk_tree(self, root: int) -> dict[int, Link]:
        """The discs linked to `root`, breadth first, each with its link back towards it."""
        tree, order = {root: (-1, root)}, [root]
        for disc in order:
            for gap, other in self.disc_links[disc]:
                if self.owners[gap] in (disc, other) and other not in tree:
                    tree[other] = gap, disc
                    order.append(other)
        return tree

    def _find_free_links(self, cluster: int) -> list[Link]:
        self.links[cluster] = [
            (gap, disc)
            for gap, disc in self.links[cluster]
            if self.owners[gap] == NO_OWNER and self.cluster_of[disc] != cluster
        ]
        return self.links[cluster]

    def _cost(self, cluster: int, link: Link) -> float:
        """Lowest for a neighbour that is far short of its target size, and close enough to make a compact piece."""
        gap, disc = link
        other = self.cluster_of[disc]
        own_size, other_size = len(self.members[cluster]), len(self.members[other])
        apart = abs(self.position_sums[cluster] / own_size - self.position_sums[other] / other_size)
        return self.cost_factors[gap] * apart * other_size / self.relative_targets[other]

    def _link(self, cluster: int, gap: int, disc: int) -> None:
        self.owners[gap], into = disc, self.cluster_of[disc]
        for member in self.members[cluster]:
            self.cluster_of[member] = into
        self.members[into] += self.members[cluster]
        self.links[into] += self.links[cluster]
        self.position_sums[into] += self.position_sums[cluster]
        self.members[cluster] = []

    def _unlink(self, gap: int) -> None:
        """Each of the two discs that the gap linked gives its number to its half of the cluster."""
        diagonal = self.gaps[gap].index(self.owners[gap]) % 2
        roots = self.gaps[gap][diagonal::2]
        self.members[self.cluster_of[roots[0]]], self.owners[gap] = [], NO_OWNER
        for root in roots:
            members = self.members[root] = list(self._walk_tree(root))
            self.links[root] = [link for member in members for link in self.disc_links[member]]
            self.position_sums[root] = sum(self.positions[member] for member in members)
            for member in members:
                self.cluster_of[member] = root

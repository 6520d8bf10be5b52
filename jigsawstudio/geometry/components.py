"""Connected components by union-find: all pairs at once, or one pair at a time."""

import numpy as np

from jigsawstudio.geometry.arrays import IndexPairs, Indices, Labels
from jigsawstudio.geometry.inline import inline


def label_components(count: int, pairs: IndexPairs) -> Labels:
    """For each of `count` nodes, the lowest node that `pairs` connect it to."""
    parents = np.arange(count)
    while True:
        a, b = parents[pairs[:, 0]], parents[pairs[:, 1]]
        if (a == b).all():
            return parents
        np.minimum.at(parents, np.maximum(a, b), np.minimum(a, b))
        while (parents[parents] != parents).any():
            parents = parents[parents]


@inline
def find_root(parents: Indices, node: int) -> int:
    """The node that stands for the set that `node` is in. Start with `parents = np.arange(count)`."""
    while parents[node] != node:
        parents[node] = parents[parents[node]]  # path halving
        node = parents[node]
    return node


def unite(parents: Indices, a: int, b: int) -> bool:
    """Join the set of `a` to that of `b`, whose root stays. Returns whether they were apart.

    A kernel writes `parents[find_root(parents, a)] = find_root(parents, b)`.
    """
    root_a, root_b = find_root(parents, a), find_root(parents, b)
    parents[root_a] = root_b
    return bool(root_a != root_b)

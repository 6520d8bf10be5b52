"""Connected components by union-find, all pairs at once or one at a time; and strongly connected components."""

import numpy as np

from jigsawstudio.geometry.arrays import IndexPairs, Indices, Labels, Mask, Starts
from jigsawstudio.geometry.inline import inline
from jigsawstudio.geometry.kernel import kernel

_UNSET = -1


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


def label_strong_components(count: int, tails: Indices, heads: Indices, is_present: Mask) -> Labels:
    """For each graph and each of `count` nodes, a node that stands for all that it can reach and be reached from.

    The graphs share their arcs, and `is_present` has a row for each graph that tells which of them it has.
    `scipy.sparse.csgraph` takes longer to import than a puzzle takes to check.
    """
    order = np.argsort(tails)
    starts, heads = np.searchsorted(tails[order], np.arange(count + 1)), heads[order]
    labels, visits = np.full((2, len(is_present), count), _UNSET)
    next_arcs, stacks = np.tile(starts, (len(is_present), 1)), np.empty((3, count), np.int64)
    _search_graphs(starts, heads, is_present.take(order, axis=1), next_arcs, labels, visits, stacks)
    return labels


@kernel
def _search_graphs(
    starts: Starts,
    heads: Indices,
    is_present: Mask,
    next_arcs: Indices,
    labels: Labels,
    visits: Indices,
    stacks: Indices,
) -> None:
    for graph in range(len(labels)):
        _search_depth_first(
            starts,
            heads,
            is_present[graph],
            next_arcs[graph],
            labels[graph],
            visits[graph],
            stacks[0],
            stacks[1],
            stacks[2],
        )


@kernel
def _search_depth_first(
    starts: Starts,
    heads: Indices,
    is_present: Mask,
    next_arcs: Indices,
    labels: Labels,
    visits: Indices,
    earliest: Indices,
    path: Indices,
    unlabelled: Indices,
) -> None:
    """Tarjan's algorithm. `earliest` is the first visit that each node leads back to. The last two are stacks."""
    visit_count = unlabelled_count = 0
    for root in range(len(labels)):
        if visits[root] != _UNSET:
            continue
        path[0], depth = root, 0
        while depth >= 0:
            node = path[depth]
            if visits[node] == _UNSET:
                visits[node] = earliest[node] = visit_count
                unlabelled[unlabelled_count] = node
                visit_count, unlabelled_count = visit_count + 1, unlabelled_count + 1
            if next_arcs[node] == starts[node + 1]:
                while earliest[node] == visits[node] and labels[node] == _UNSET:
                    unlabelled_count -= 1
                    labels[unlabelled[unlabelled_count]] = node
                depth -= 1
                continue
            head = heads[next_arcs[node]]
            if not is_present[next_arcs[node]]:
                next_arcs[node] += 1
            elif visits[head] == _UNSET:
                depth += 1
                path[depth] = head  # the same arc is taken up again once the search returns
            else:
                if labels[head] == _UNSET and earliest[head] < earliest[node]:
                    earliest[node] = earliest[head]
                next_arcs[node] += 1

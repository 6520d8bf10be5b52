"""The topology of chains that meet only at their ends.

Half-edge `2 * i` runs along chain `i`, and `2 * i + 1` runs back. A ring keeps its face on the left.
"""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.chains import Chains

# Chains are told apart this far from a junction, so that two that leave it side by side still sort correctly.
_PROBE = 0.01


def junctions_of(chains: Chains) -> tuple[np.ndarray, np.ndarray]:
    """The distinct end points, and for each chain the indices of its two. Ends meet only if exactly equal."""
    places, index = np.unique(chains.ends.reshape(-1, 2).view(complex), return_inverse=True)
    return np.stack([places.real, places.imag], axis=1), index.reshape(-1, 2)


def headings(chains: Chains) -> np.ndarray:
    """The angle at which each half-edge leaves its junction."""
    first, last = chains.curves[chains.starts[:-1]], chains.curves[chains.starts[1:] - 1, ::-1]
    leaving = np.stack([first, last], axis=1).reshape(-1, 4, 2)
    leaving = leaving - leaving[:, :1]
    size = bezier.norms(np.diff(leaving, axis=1)).sum(axis=1)
    probe = bezier.evaluate(leaving, _PROBE / np.maximum(size, 2 * _PROBE))
    return np.arctan2(probe[:, 1], probe[:, 0])


def trace_rings(chains: Chains, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every ring, as a flat list of half-edges and its starts."""
    origin = ends.ravel()
    fan = np.lexsort((headings(chains), origin))
    starts = ragged.starts_of(np.bincount(origin))
    before = np.arange(len(fan)) - 1
    before[starts[:-1]] = starts[1:] - 1
    successor = np.empty(len(fan), np.int64)
    successor[fan ^ 1] = fan[before]

    following, order, ring_starts = successor.tolist(), [], [0]
    for edge in range(len(following)):
        if following[edge] < 0:
            continue
        while following[edge] >= 0:
            order.append(edge)
            following[edge], edge = -1, following[edge]
        ring_starts.append(len(order))
    return np.array(order, np.int64), np.array(ring_starts)


def rings_of_edges(edges: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The ring that each half-edge is in."""
    rings = np.empty(len(edges), np.int64)
    rings[edges] = ragged.owners(starts)
    return rings


def ring_chains(chains: Chains, edges: np.ndarray, starts: np.ndarray) -> Chains:
    """Join half-edges end to end: one chain for each run of them."""
    parts = chains.take(edges >> 1, backward=(edges & 1) == 1)
    return Chains(parts.curves, parts.starts[starts])


def ring_areas(chains: Chains, edges: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return ragged.sums(chains.swept_areas[edges >> 1] * (1 - 2 * (edges & 1)), starts)


def enclosing_rings(chains: Chains, edges: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """For each ring, the ring that is the outside of its face: itself, the one around an island, or -1."""
    areas = ring_areas(chains, edges, starts)
    shell = np.where(areas > 1e-9, np.arange(len(areas)), -1)
    islands = np.flatnonzero(shell < 0)
    if len(islands) < 2:
        return shell
    boxes = chains.boxes[edges >> 1]
    low, high = np.minimum.reduceat(boxes[:, :2], starts[:-1]), np.maximum.reduceat(boxes[:, 2:], starts[:-1])
    spots = chains.ends[edges[starts[islands]] >> 1, 0]
    asker, ring = shapely.STRtree(shapely.box(*low.T, *high.T)).query(shapely.points(spots))
    larger = areas[ring] > 1e-6 - areas[islands[asker]] * (1 + 1e-9)
    asker, ring = asker[larger], ring[larger]
    if len(ring):
        candidates, which = np.unique(ring, return_inverse=True)
        index, chosen = ragged.gather(starts, candidates)
        outlines = ring_chains(chains, edges[index], chosen).flatten(0.002)
        polygons = shapely.polygons(outlines.rings())
        inside = np.flatnonzero(shapely.contains_xy(polygons[which], *spots[asker].T))
        inside = inside[np.argsort(-areas[ring[inside]], kind="stable")]  # the smallest is written last
        shell[islands[asker[inside]]] = ring[inside]
    return shell


def components(count: int, pairs: np.ndarray) -> np.ndarray:
    """For each of `count` nodes, the lowest node that `pairs` connect it to."""
    label = np.arange(count)
    while True:
        a, b = label[pairs[:, 0]], label[pairs[:, 1]]
        if (a == b).all():
            return label
        np.minimum.at(label, np.maximum(a, b), np.minimum(a, b))
        while (label[label] != label).any():
            label = label[label]

"""Removing the tiny crossings that noding is too coarse to see, or that snapping itself makes.

Faces are traced from the order in which lines leave each junction. A hook or a backward stub of a hundredth of a
millimetre changes that order, and two pieces become one. So every tangle is replaced by a chord, a longer one each
round, until no line touches another or itself.
"""

from collections import defaultdict

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import Curves, Floats, Geometries, Indices, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.repair.importing.lines import Lines, join_lines
from jigsawstudio.repair.importing.segments import SHORTEST_DOUBLE, find_close_pairs

_ROUNDS = ((0.05, False), (0.15, False), (0.15, True), (0.4, False), (0.4, True), (1.0, False), (1.0, True))
"""The radius (mm) that is cleared round a tangle, and whether the higher-ranking line of two gives way as well."""
_LONGEST_TANGLE = 4.0
"""In mm along the line. Noding has already dealt with anything longer."""
_FLATNESS = 0.002
_PROBE = 0.01
"""How far from its junction (mm) a line's heading is taken when faces are traced."""
_CONTACT = 1e-7
_SAMPLE_SPACING = 0.01


def untangle(lines: Lines, snap: float) -> Lines:
    """The lines, changed only within a millimetre of a tangle, and without short ones that repeat another."""
    for radius, both in _ROUNDS:
        lines = join_lines(_remove_short_twins(_remove_flat_loops(lines), snap))
        tangles = find_tangles(lines.chains, both) if len(lines) else {}
        if not tangles:
            break
        if repeats := _find_repeats(lines.chains, list(find_tangles(lines.chains, both=True)), snap):
            lines = join_lines(lines.without(repeats))
            tangles = find_tangles(lines.chains, both)
        chains = {line: _bypass_tangles(lines.chains[line], points, radius) for line, points in tangles.items()}
        vanished = [line for line, chain in chains.items() if not len(chain)]
        redrawn = lines.chains.replace_chains({line: chain for line, chain in chains.items() if len(chain)})
        lines = Lines(redrawn, lines.hints).without(vanished)
    return lines


def find_tangles(chains: Chains, both: bool = False) -> dict[int, list[Points]]:
    """For each chain that touches itself or an earlier chain (with `both`, any chain) between its ends: where."""
    strings, junctions, reaches = _flatten_between_probes(chains)
    tree = shapely.STRtree(strings)
    tangles: defaultdict[int, list[Points]] = defaultdict(list)
    for chain in np.flatnonzero(~shapely.is_simple(strings)).tolist():
        parts = shapely.get_parts(shapely.node(strings[chain]))
        nodes = shapely.get_coordinates(shapely.get_point(parts, 0))
        tangles[chain] += list(nodes[1:] if len(nodes) > 1 else nodes)
    earlier, later = tree.query(strings)
    earlier, later = earlier[earlier < later], later[earlier < later]
    shapely.prepare(strings)
    touching = shapely.dwithin(strings[earlier], strings[later], _CONTACT)
    earlier, later = earlier[touching], later[touching]
    contacts = shapely.get_coordinates(shapely.shortest_line(strings[earlier], strings[later]))[::2]
    for first, second, point in zip(earlier.tolist(), later.tolist(), contacts, strict=True):
        for chain in (first, second) if both else (second,):
            tangles[chain].append(point)
    # A chain that passes between a junction and the probes around it touches none of the other strings.
    junction, passing = tree.query(shapely.points(junctions), "dwithin", 0.999 * reaches)
    for chain, point in zip(passing.tolist(), junctions[junction], strict=True):
        tangles[chain].append(point)
    return dict(tangles)


def _flatten_between_probes(chains: Chains) -> tuple[Geometries, Points, Floats]:
    """Each chain as a line string that stops just short of its junctions, at the headings that tracing goes by.

    Also returns the junctions, and how far short of each its strings stop.
    """
    polylines = chains.flatten(_FLATNESS)
    points, first, last = polylines.points, polylines.starts[:-1], polylines.starts[1:] - 1
    tips = np.stack([first, last], axis=1).ravel()
    inward = np.stack([first + 1, last - 1], axis=1).ravel()
    # All stop at one distance from a junction, or one could slip between it and the end of another.
    junctions, ends = halfedge.junctions_of(chains)
    reaches = np.full(len(junctions), _PROBE)
    np.minimum.at(reaches, ends.ravel(), bezier.norms(points[inward] - points[tips]) / 3)
    points[tips] += bezier.as_pairs(reaches[ends.ravel()] * np.exp(1j * halfedge.headings(chains)))
    return polylines.linestrings(), junctions, reaches


def _bypass_tangles(chain: Curves, tangles: list[Points], radius: float) -> Curves:
    for tangle in tangles:
        if len(chain):
            chain = _bypass_tangle(chain, tangle, radius)
    return chain


def _bypass_tangle(chain: Curves, tangle: Points, radius: float) -> Curves:
    """The chain with a chord from where it enters the disc round the tangle to where it leaves it.

    A tangle near an end is bypassed from that end. A tiny closed chain comes to nothing.
    """
    counts = np.ceil(bezier.lengths(chain) / _SAMPLE_SPACING).astype(np.int64) + 1
    parameters = np.interp(np.arange(counts.sum() + 1), np.append(0, np.cumsum(counts)), np.arange(len(chain) + 1))
    points = bezier.point_at(chain, parameters)
    along = np.append(0, np.cumsum(bezier.norms(np.diff(points, axis=0))))
    distances = bezier.norms(points - tangle)
    inside = np.flatnonzero((distances <= radius) & (np.abs(along - along[distances.argmin()]) < _LONGEST_TANGLE))
    if not len(inside):
        return chain
    start = 0 if along[inside[0]] < SHORTEST_DOUBLE else inside[0]
    stop = len(points) - 1 if along[-1] - along[inside[-1]] < SHORTEST_DOUBLE else inside[-1]
    before, after = bezier.between(chain, 0, parameters[start]), bezier.between(chain, parameters[stop], len(chain))
    entry, leaving = before[-1, 3] if len(before) else chain[0, 0], after[0, 0] if len(after) else chain[-1, 3]
    chord = bezier.lines(entry, leaving) if (entry != leaving).any() else chain[:0]
    return np.concatenate([before, chord, after])


def _find_repeats(chains: Chains, suspects: list[int], snap: float) -> list[int]:
    """The short chains among the suspects whose ends other chains already join by a way that is no longer."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    junctions, ends = halfedge.junctions_of(chains)
    is_short = (chains.lengths < 2 * SHORTEST_DOUBLE) & (ends[:, 0] != ends[:, 1])
    repeats = []
    for chain in sorted((chain for chain in suspects if is_short[chain]), reverse=True):
        is_short[chain] = False
        others = np.flatnonzero(is_short)
        others = others[np.unique(ends[others], axis=0, return_index=True)[1]]  # a sparse array would add them up
        network = csr_array(
            (chains.lengths[others], tuple(ends[others].T.astype(np.int32))), shape=(len(junctions),) * 2
        )
        start, end = ends[chain]
        if np.isfinite(dijkstra(network, directed=False, indices=start, limit=chains.lengths[chain] + snap)[end]):
            repeats.append(chain)
        else:
            is_short[chain] = True
    return repeats


def _remove_flat_loops(lines: Lines) -> Lines:
    """A short line that runs out and straight back has no inside, and so no order at its junction."""
    if not len(lines):
        return lines
    chains = lines.chains
    is_flat = chains.closed & (chains.lengths < _LONGEST_TANGLE) & (np.abs(chains.swept_areas) < _PROBE)
    return lines.take(~is_flat) if is_flat.any() else lines


def _remove_short_twins(lines: Lines, snap: float) -> Lines:
    """Of two short lines that lie together between the same junctions, the later goes."""
    if not len(lines):
        return lines
    ends = np.sort(halfedge.junctions_of(lines.chains)[1], axis=1)
    centres = lines.chains.boxes.reshape(-1, 2, 2).mean(axis=1)
    earlier, later = find_close_pairs(centres, snap).T
    are_short = np.maximum(lines.chains.lengths[earlier], lines.chains.lengths[later]) < 2 * SHORTEST_DOUBLE
    twins: Indices = later[are_short & (ends[earlier] == ends[later]).all(axis=1)]
    return lines.without(twins)

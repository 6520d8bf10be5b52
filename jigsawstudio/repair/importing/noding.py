"""From any drawing's lines to a planar graph, in which each line exists once and lines meet only at exact ends."""

from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.bezier import Points
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.repair.importing.segments import SHORTEST_DOUBLE, Steps, build_point_tree, find_close_pairs

_ROUNDING = 0.002
_NEAR = (0.03, 0.1)
"""Lines are one if they lie within half the kerf, but within these bounds (mm) whatever the kerf."""
_LONGEST_TANGENCY = 4.0
_SAME_LINE = 0.015
"""Arcs that only touch stay near each other for a few mm, so over such a stretch only the very same line counts."""
_DUST = 0.02
"""Smaller crumbs (mm²) burn away."""


@dataclass(frozen=True, eq=False)
class Lines:
    """Chains, each with the SeamKind that the name of its layer hints at."""

    chains: Chains
    hints: np.ndarray

    def __len__(self) -> int:
        return len(self.hints)

    def take(self, which: np.ndarray) -> "Lines":
        return Lines(self.chains.take(which), self.hints[which])


def node_strokes(strokes: Lines, kerf: float) -> tuple[Lines, tuple[Fault, ...]]:
    """The graph of what `strokes_of` gives, and a fault for each stretch that was drawn more than once."""
    near = float(np.clip(kerf / 2, *_NEAR))
    graph, tips, doubles = _noded(strokes, kerf, near)
    return _swept(graph, near, tips), _double_cuts(doubles, near)


def _noded(strokes: Lines, kerf: float, near: float) -> tuple[Lines, Points, Chains]:
    """The strokes divided where they meet, their ends as they were drawn, and the stretches that were drawn twice."""
    steps = Steps.of(strokes.chains, near)
    reach = np.full((len(strokes), 2), max(kerf / 2, near))
    tips = strokes.chains.ends[~strokes.chains.closed].reshape(-1, 2)
    overlaps = _long_overlaps(steps)
    doubles = steps.between(*overlaps.T)[0] if len(overlaps) else NO_CHAINS
    if len(overlaps):
        strokes, trimmed = _without(strokes, steps, overlaps)
        steps = Steps.of(strokes.chains, near)
        # A line that was trimmed stops where it comes near the one that stays, which may itself stand in for a third.
        reach = np.maximum(kerf / 2, np.where(trimmed, 2.5 * near, near))
    return _divided(strokes, steps, np.concatenate([steps.meetings(), steps.landings(reach)])), tips, doubles


def join_lines(lines: Lines, across_hints: bool = True) -> Lines:
    """Join lines wherever exactly two ends meet. Each has the rank of its first part, and the hint of its widest."""
    if not len(lines):
        return lines
    junction = halfedge.junctions_of(lines.chains)[1].ravel()
    order = np.argsort(junction, kind="stable")
    a, b = order[np.bincount(junction)[junction[order]] == 2].reshape(-1, 2).T
    if not across_hints:
        same = lines.hints[a >> 1] == lines.hints[b >> 1]
        a, b = a[same], b[same]
    partner = np.full(len(junction), -1)
    partner[a], partner[b] = b, a
    onward, used = partner.tolist(), [False] * len(lines)
    edges, starts = [], [0]
    for edge in [*np.flatnonzero(partner < 0).tolist(), *range(0, len(junction), 2)]:
        while edge >= 0 and not used[edge >> 1]:
            used[edge >> 1] = True
            edges.append(edge)
            edge = onward[edge ^ 1]
        if len(edges) > starts[-1]:
            starts.append(len(edges))
    first = np.minimum.reduceat(np.array(edges) >> 1, starts[:-1])
    index, in_order = ragged.gather(np.array(starts), np.argsort(first))
    halves = np.array(edges)[index]
    boxes = lines.chains.boxes[halves >> 1]
    widest = np.lexsort((bezier.norms(boxes[:, 2:] - boxes[:, :2]), ragged.owners(in_order)))[in_order[1:] - 1]
    return Lines(halfedge.ring_chains(lines.chains, halves, in_order), lines.hints[halves[widest] >> 1])


def join_fragments(lines: Lines) -> Lines:
    """Whole strokes from fragments. The widest come first and so have their way: an outline never moves."""
    drawn = (np.abs(lines.chains.curves[:, 1:] - lines.chains.curves[:, :1]) > 1e-6).any(axis=(1, 2))
    counts = ragged.sums(drawn, lines.chains.starts).astype(np.int64)
    lines = Lines(Chains(lines.chains.curves[drawn], ragged.starts_of(counts[counts > 0])), lines.hints[counts > 0])
    if not len(lines):
        raise InputError("it has no lines to cut")
    places, ends = halfedge.junctions_of(lines.chains)
    places = places[halfedge.components(len(places), find_close_pairs(places, _ROUNDING))]
    lines = join_lines(Lines(lines.chains.with_ends(places[ends], copy=False), lines.hints), across_hints=False)
    boxes = lines.chains.boxes
    return lines.take(np.argsort(-bezier.norms(boxes[:, 2:] - boxes[:, :2]), kind="stable"))


def _long_overlaps(steps: Steps) -> np.ndarray:
    """A short overlap is two lines that meet at a junction, unless it is all there is of its stroke."""
    overlaps = steps.overlaps(steps.near)
    lengths = overlaps[:, 1] - overlaps[:, 0]
    doubtful = (lengths >= SHORTEST_DOUBLE) & (lengths < _LONGEST_TANGENCY)
    if doubtful.any():
        exact = steps.overlaps(_SAME_LINE)
        inside = np.searchsorted(overlaps[:, 0], exact[:, 0], side="right") - 1
        lengths[doubtful] = np.bincount(inside, exact[:, 1] - exact[:, 0], len(overlaps))[doubtful]
    whole = np.abs(overlaps - steps.ends[steps.stroke_at(overlaps[:, 0])]).max(axis=1) <= _ROUNDING
    return overlaps[whole | (lengths >= SHORTEST_DOUBLE)]


def _without(strokes: Lines, steps: Steps, overlaps: np.ndarray) -> tuple[Lines, np.ndarray]:
    """What is left of the strokes, and which of its ends are new."""
    starts = np.sort(np.concatenate([steps.ends[:, 0], overlaps[:, 1]]))
    stops = np.sort(np.concatenate([overlaps[:, 0], steps.ends[:, 1]]))
    chains, some = steps.between(starts, stops)
    kept = np.stack([starts, stops], axis=1)[some]
    source = steps.stroke_at(kept[:, 0])
    return Lines(chains, strokes.hints[source]), kept != steps.ends[source]


def _divided(strokes: Lines, steps: Steps, meetings: np.ndarray) -> Lines:
    """Divide the strokes at every meeting. Meetings close together become one junction."""
    positions, index = np.unique(np.concatenate([steps.ends, meetings]), return_inverse=True)
    ends, links = np.split(index.reshape(-1, 2), [len(strokes)])
    closed = strokes.chains.closed
    beside = np.flatnonzero(np.diff(positions) <= steps.near)
    junction = halfedge.components(len(positions), np.concatenate([links, ends[closed], beside[:, None] + (0, 1)]))

    # A junction lies on a line that runs through it rather than on one that ends there, and on a joint if it can.
    stroke, (curve, t) = steps.stroke_at(positions), steps.places(positions)
    ending = np.zeros(len(positions), bool)
    ending[ends[~closed]] = True
    passing = np.cumsum(np.diff(positions, prepend=-np.inf) > steps.near)
    best = np.lexsort((t % 1 != 0, stroke, np.isin(passing, passing[ending]), junction))
    best = best[np.searchsorted(junction[best], junction)]
    places = bezier.evaluate(strokes.chains.curves[curve[best]], t[best])

    first = np.flatnonzero(np.diff(stroke) == 0)
    first = first[(junction[first] != junction[first + 1]) | (np.diff(positions)[first] > 4 * steps.near)]
    chains, some = steps.between(positions[first], positions[first + 1])
    first = first[some]
    return Lines(chains.with_ends(places[first[:, None] + (0, 1)], copy=False), strokes.hints[stroke[first]])


def _swept(graph: Lines, near: float, tips: Points) -> Lines:
    """Remove what welding leaves behind: short twin lines, crumbs and stubs. `tips` are the ends as they were drawn."""
    if not len(graph):
        return graph
    ends = np.sort(halfedge.junctions_of(graph.chains)[1], axis=1)
    twins = find_close_pairs(graph.chains.boxes.reshape(-1, 2, 2).mean(axis=1), near)
    twins = twins[(ends[twins[:, 0]] == ends[twins[:, 1]]).all(axis=1)]
    doomed = twins[graph.chains.lengths[twins].max(axis=1) < 2 * SHORTEST_DOUBLE, 1]
    while len(graph := join_lines(graph.take(np.delete(np.arange(len(graph)), doomed)))):
        places, ends = halfedge.junctions_of(graph.chains)
        line, end = np.nonzero(np.bincount(ends.ravel())[ends] == 1)
        # An end that was never drawn is where a line turned back on itself, and only its double cut is a fault.
        undrawn = build_point_tree(tips).query(places[ends[line, end]])[0] > 3 * near
        doomed = np.union1d(
            _beside_dust(graph.chains, ends, near), line[undrawn | (graph.chains.lengths[line] <= near)]
        )
        if not len(doomed):
            break
    return graph


def _beside_dust(chains: Chains, ends: np.ndarray, near: float) -> np.ndarray:
    """The last line around each crumb that would burn away."""
    edges, starts = halfedge.trace_rings(chains, ends)
    ring = halfedge.rings_of_edges(edges, starts)
    areas, perimeters = halfedge.ring_areas(chains, edges, starts), ragged.sums(chains.lengths[edges >> 1], starts)
    dust = (areas > -1e-9) & (areas < np.maximum(_DUST, perimeters * near / 8))
    last = np.maximum.reduceat(np.where(ring[edges] != ring[edges ^ 1], edges >> 1, -1), starts[:-1])
    return last[dust & (last >= 0)]


def _double_cuts(doubles: Chains, near: float) -> tuple[Fault, ...]:
    """One fault for each run of doubled stretches, in the middle of its longest."""
    if not len(doubles):
        return ()
    joints, ends = halfedge.junctions_of(Chains.singly(doubles.curves))
    run = halfedge.components(len(joints), np.concatenate([ends, find_close_pairs(joints, near)]))
    run = run[ends[doubles.starts[:-1], 0]]
    totals = np.bincount(run, doubles.lengths)
    order = np.lexsort((-doubles.lengths, run))
    longest = order[np.searchsorted(run[order], np.flatnonzero(totals >= SHORTEST_DOUBLE))]
    middles = doubles.take(longest).flatten(near).resampled(np.inf, 2).points[1::3]
    return tuple(
        Fault(FaultKind.DOUBLE_CUT, x, y, detail=f"{total:,.0f} mm")
        for (x, y), total in zip(middles.tolist(), totals[run[longest]], strict=True)
    )

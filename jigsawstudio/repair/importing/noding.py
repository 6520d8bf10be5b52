"""Noding and snapping: from any strokes to lines that each exist once and meet only at exact ends."""

import numpy as np

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import Indices, Mask, Points
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.components import label_components
from jigsawstudio.geometry.halfedge import LEAST_AREA
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.repair.importing.graph import Graph
from jigsawstudio.repair.importing.lines import ROUNDING, Lines, join_lines
from jigsawstudio.repair.importing.segments import (
    SHORTEST_DOUBLE,
    Meetings,
    Segments,
    Spans,
    build_point_tree,
    find_close_pairs,
)
from jigsawstudio.repair.importing.untangling import untangle

_SNAP_LIMITS = (0.03, 0.1)
"""Lines are one if they lie within half the kerf, but within these bounds (mm) whatever the kerf."""
_TRIMMED_REACH = 2.5
"""In snaps. A trimmed line stops where it comes near the one that stays, which may itself stand in for a third."""
_LONGEST_SNAPPED_LOOP = 4
"""In snaps. A shorter stretch from a junction back to itself is part of that junction."""
_LONGEST_TANGENCY = 4.0
_SAME_LINE = 0.015
"""Arcs that only touch stay near each other for a few mm, so over such a stretch only the very same line counts."""
_SPECK_AREA = 0.02
"""A smaller face (mm²) burns away."""
_SPECK_WIDTH = 0.25
"""In snaps. So does a face of any length that is narrower than this on average."""
_SHORT_PERIMETER, _SHORT_SPECK_WIDTH = 2.0, 2.0
"""And a face that is less than this far round (mm), if it is narrower than so many snaps: about one kerf."""


def node_strokes(strokes: Lines, kerf: float) -> tuple[Lines, tuple[Fault, ...]]:
    """Divide strokes where they meet, and keep one of each stretch that was drawn twice, with a fault for it.

    `strokes` are what `join_fragments` gives. Lines move only near junctions, and faces that would burn away go.
    """
    snap = float(np.clip(kerf / 2, *_SNAP_LIMITS))
    drawn_ends = strokes.chains.ends[~strokes.chains.closed].reshape(-1, 2)
    segments = Segments.of(strokes.chains, snap)
    overlaps = _find_doubled_spans(segments)
    doubles, trimmed = NO_CHAINS, np.zeros((len(strokes), 2), bool)
    if len(overlaps):
        doubles = segments.extract(*overlaps.T)[0]
        strokes, trimmed = _remove_spans(strokes, segments, overlaps)
        segments = Segments.of(strokes.chains, snap)
    reaches = np.maximum(kerf / 2, np.where(trimmed, _TRIMMED_REACH * snap, snap))
    meetings = np.concatenate([segments.find_intersections(), segments.find_end_snaps(reaches)])
    lines = untangle(_divide_strokes(strokes, segments, meetings), snap)
    return _remove_specks_and_stubs(lines, snap, drawn_ends, doubles), _report_double_cuts(doubles, snap)


def _find_doubled_spans(segments: Segments) -> Spans:
    """A short overlap is two lines that meet at a junction, unless it is all there is of its stroke."""
    overlaps = segments.find_overlaps(segments.snap)
    starts, stops = overlaps.T
    lengths = stops - starts
    may_be_tangent = (lengths >= SHORTEST_DOUBLE) & (lengths < _LONGEST_TANGENCY)
    if may_be_tangent.any():
        exact_starts, exact_stops = segments.find_overlaps(_SAME_LINE).T
        overlap = np.searchsorted(starts, exact_starts, side="right") - 1
        lengths[may_be_tangent] = np.bincount(overlap, exact_stops - exact_starts, len(overlaps))[may_be_tangent]
    is_whole = np.abs(overlaps - segments.stroke_spans[segments.stroke_at(starts)]).max(axis=1) <= ROUNDING
    return overlaps[is_whole | (lengths >= SHORTEST_DOUBLE)]


def _remove_spans(strokes: Lines, segments: Segments, spans: Spans) -> tuple[Lines, Mask]:
    """What is left of the strokes, and which of its ends are new."""
    starts = np.sort(np.concatenate([segments.stroke_spans[:, 0], spans[:, 1]]))
    stops = np.sort(np.concatenate([spans[:, 0], segments.stroke_spans[:, 1]]))
    chains, has_length = segments.extract(starts, stops)
    kept = np.stack([starts, stops], axis=1)[has_length]
    stroke = segments.stroke_at(kept[:, 0])
    return Lines(chains, strokes.hints[stroke]), kept != segments.stroke_spans[stroke]


def _divide_strokes(strokes: Lines, segments: Segments, meetings: Meetings) -> Lines:
    """Divide the strokes at every meeting. Meetings close together become one junction."""
    positions, index = np.unique(np.concatenate([segments.stroke_spans, meetings]), return_inverse=True)
    stroke_ends, links = np.split(index.reshape(-1, 2), [len(strokes)])
    closed, steps = strokes.chains.closed, np.diff(positions)
    neighbours = np.flatnonzero(steps <= segments.snap)[:, None] + (0, 1)
    junction = label_components(len(positions), np.concatenate([links, stroke_ends[closed], neighbours]))

    # A junction lies on a line that runs through it rather than on one that ends there, and on a joint if it can.
    stroke, (curve, t) = segments.stroke_at(positions), segments.locate(positions)
    cluster = np.cumsum(np.append(True, steps > segments.snap))
    is_ending = np.isin(cluster, cluster[stroke_ends[~closed]])
    preferred = np.lexsort((t % 1 != 0, stroke, is_ending, junction))
    chosen = preferred[np.searchsorted(junction[preferred], junction)]
    points = bezier.evaluate(strokes.chains.curves[curve[chosen]], t[chosen])

    within_junction = (junction[:-1] == junction[1:]) & (steps <= _LONGEST_SNAPPED_LOOP * segments.snap)
    first = np.flatnonzero((np.diff(stroke) == 0) & ~within_junction)
    chains, has_length = segments.extract(positions[first], positions[first + 1])
    first = first[has_length]
    return Lines(chains.with_ends(points[first[:, None] + (0, 1)], copy=False), strokes.hints[stroke[first]])


def _remove_specks_and_stubs(lines: Lines, snap: float, drawn_ends: Points, doubles: Chains) -> Lines:
    while len(lines := join_lines(lines)):
        graph = Graph.of(lines)
        unwanted = np.union1d(_find_speck_sides(graph, snap), _find_stubs(graph, snap, drawn_ends, doubles))
        if not len(unwanted):
            break
        lines = lines.without(unwanted)
    return lines


def _find_speck_sides(graph: Graph, snap: float) -> Indices:
    """The lowest-ranking line around each face that would burn away, but only one from any face at a time."""
    areas, perimeters = graph.ring_areas, graph.ring_lengths
    widths = snap * np.where(perimeters < _SHORT_PERIMETER, _SHORT_SPECK_WIDTH, _SPECK_WIDTH)
    least = np.maximum(_SPECK_AREA, widths * perimeters / 2)
    sides, opened = [], set()
    for ring in np.flatnonzero((areas > -LEAST_AREA) & (areas < least)).tolist():
        edges = graph.edges_of(ring)
        edges = edges[graph.rings[halfedge.twin(edges)] != ring]
        if len(edges) and ring not in opened:
            sides.append(halfedge.seam_of(edges.max()))
            opened.add(int(graph.rings[halfedge.twin(edges.max())]))
    return np.array(sides, np.int64)


def _find_stubs(graph: Graph, snap: float, drawn_ends: Points, doubles: Chains) -> Indices:
    """The dangling lines that snapping leaves, or that a stroke left where it turned back on itself."""
    tips = np.flatnonzero(graph.degrees == 1)
    dangling = halfedge.seam_of(tips)
    if not len(tips):
        return dangling
    chains = graph.lines.chains.take(dangling)
    was_drawn = build_point_tree(drawn_ends).query(graph.junctions[graph.ends.ravel()[tips]])[0] <= 3 * snap
    is_spur = chains.lengths < 2 * SHORTEST_DOUBLE
    if len(doubles):
        is_spur |= doubles.nearest(_find_middles(chains, snap))[2] <= 2 * snap
    return dangling[(chains.lengths <= snap) | (is_spur & ~was_drawn)]


def _find_middles(chains: Chains, flatness: float) -> Points:
    return chains.flatten(flatness).resample(np.inf, 2).points[1::3]


def _report_double_cuts(doubles: Chains, snap: float) -> tuple[Fault, ...]:
    """One fault for each connected run of doubled stretches, in the middle of its longest."""
    if not len(doubles):
        return ()
    joints, ends = halfedge.junctions_of(Chains.of_single_curves(doubles.curves))
    run_of_joint = label_components(len(joints), np.concatenate([ends, find_close_pairs(joints, snap)]))
    run = run_of_joint[ends[doubles.starts[:-1], 0]]
    totals = np.bincount(run, doubles.lengths)
    by_length = np.lexsort((-doubles.lengths, run))
    longest = by_length[np.searchsorted(run[by_length], np.flatnonzero(totals >= SHORTEST_DOUBLE))]
    middles = _find_middles(doubles.take(longest), snap)
    return tuple(
        Fault(FaultKind.DOUBLE_CUT, x, y, detail=f"{total:,.0f} mm", measure=float(total))
        for (x, y), total in zip(middles.tolist(), totals[run[longest]], strict=True)
    )

"""Merging and splitting pieces."""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.editing.junctions import join_chains
from jigsawstudio.editing.patch import Crossing, check_inner, extract_patch, lines_cross
from jigsawstudio.editing.pins import pin_pieces
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves, Indices, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import assemble, attach, remove_seams
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import NOTHING, Seams

_GRAZING_SHARE = 0.2
"""A line that takes less than this share off a piece only grazed it on the way to another."""

_FLATNESS = 0.002
"""In mm: how closely curves are followed to find where the drawn line meets them."""
_SNAP_TO_JUNCTION = 0.3
"""A new seam that ends this near (mm) to a junction ends on it."""
_SHORTEST_SPAN = 3 * _SNAP_TO_JUNCTION
"""Both ends of a shorter span might snap to one junction."""


def merge_pieces(cut: Cut, seams: ArrayLike) -> Cut:
    """Delete seams, given by index, so that the pieces on their two sides become one, which is pinned."""
    chosen = np.asarray(seams, np.int64)
    check_inner(cut, chosen)
    merged = remove_seams(cut, chosen)
    survivors = merged.piece_index(cut.piece_ids[cut.pieces_of(chosen)])
    merged = pin_pieces(merged, survivors[survivors != NOTHING])
    gone = merged.seam_index(cut.seams.ids) == NOTHING
    walls = merged.seams
    for place in cut.junctions[np.intersect1d(cut.ends[gone], cut.ends[~cut.seams.inner])]:
        walls = _rejoin_wall(walls, place)
    return merged if walls is merged.seams else assemble(walls, merged)


def seams_between(cut: Cut, pieces: ArrayLike) -> Indices:
    """The inner seams with one of the pieces on each side."""
    return np.flatnonzero(cut.seams.inner & np.isin(cut.sides, pieces).all(axis=1))


def _rejoin_wall(seams: Seams, place: Points) -> Seams:
    """Make a wall whole where no other seam meets it any more, so that junctions can slide past."""
    departing, arriving = (np.flatnonzero(here) for here in (seams.chains.ends == place).all(axis=2).T)
    if len(departing) != 1 or len(arriving) != 1 or departing[0] == arriving[0]:
        return seams
    first, second = int(arriving[0]), int(departing[0])
    return seams.redraw({first: join_chains(seams.chains[first], seams.chains[second])}).without([second])


def stroke_curves(points: ArrayLike, tremor: float) -> Curves:
    """A smooth line along a hand's stroke, without the wobbles that are smaller than `tremor` (mm).

    The stroke is simplified (Douglas–Peucker), and a cubic joins each two corners with the mean of their headings.
    """
    stroke = shapely.remove_repeated_points(shapely.linestrings(np.asarray(points, float)))
    corners = shapely.get_coordinates(shapely.simplify(stroke, tremor))
    steps = np.diff(corners, axis=0)
    heading = bezier.units(steps)
    tangents = bezier.units(np.concatenate([heading[:1], heading[:-1] + heading[1:], heading[-1:]]))
    arms = bezier.norms(steps)[:, None] / 3
    first, last = corners[:-1], corners[1:]
    return np.stack([first, first + arms * tangents[:-1], last - arms * tangents[1:], last], axis=1)


def split_pieces(cut: Cut, line: Curves, reach: float = 0.0) -> Cut:
    """Divide the pieces that a line runs right across, and pin their halves. It may stop `reach` mm short."""
    spans = _find_spans(cut, _extend_line(line, reach))
    if not spans:
        raise InputError("draw the line right across a piece, from one edge to another")
    new = Seams.of([span for _, span in spans], pinned=True)
    pieces = np.unique([piece for piece, _ in spans])
    ends = new.chains.ends
    for end in ends.reshape(-1, 2):
        gaps = bezier.norms(cut.junctions - end)
        if gaps.min() < _SNAP_TO_JUNCTION:
            end[:] = cut.junctions[gaps.argmin()]
    new = Seams(new.chains.with_ends(ends), new.records)
    around = cut.seams_of(pieces)
    joined = attach(cut.seams, new, np.ones((len(new), 2), bool), around)
    is_far = np.isin(joined.ids, np.delete(cut.seams.ids, around))
    if lines_cross(joined.chains.take(~is_far)) and not lines_cross(cut.chains.take(around)):
        raise Crossing
    result = assemble(joined, cut)
    is_slit = (result.sides[:, 0] == result.sides[:, 1]) & ~np.isin(result.seams.ids, cut.seams.ids)
    if (is_slit & result.seams.inner).any():
        raise InputError("that would only slit a piece that runs round a hole: draw the line across both its sides")
    halves = np.isin(result.piece_ids, np.delete(cut.piece_ids, pieces), invert=True)
    return pin_pieces(result, np.flatnonzero(halves))


def _extend_line(line: Curves, reach: float) -> Curves:
    if not reach:
        return line
    ends = np.stack([line[0, 0], line[-1, 3]])
    before, after = ends + reach * bezier.units(ends - [line[0, 1], line[-1, 2]])
    return join_chains(join_chains(bezier.lines(before, ends[0]), line), bezier.lines(ends[1], after))


def _find_spans(cut: Cut, line: Curves) -> list[tuple[int, Curves]]:
    """Each stretch of the line from one edge of a piece to another, with that piece."""
    drawn = shapely.linestrings(bezier.flatten(line, _FLATNESS))
    near = cut.seams_near(*bezier.bounds(line))
    if not len(near) or not drawn.length:
        return []
    if not drawn.is_simple:
        raise InputError("the line crosses itself: draw it again")
    hits = shapely.get_coordinates(shapely.intersection(cut.chains.take(near).flatten(_FLATNESS).linestrings(), drawn))
    if len(hits) < 2:
        return []
    patch = extract_patch(cut, cut.pieces_of(near))
    spans, shares = [], []
    _, hit_parameters, _ = Chains.of([line]).nearest(hits)
    for start, stop in pairwise(np.unique(hit_parameters)):
        span = bezier.between(line, start, stop)
        piece = patch.piece_at(*bezier.point_at(line, (start + stop) / 2))
        if piece != NOTHING and patch.is_plain[piece] and bezier.lengths(span).sum() > _SHORTEST_SPAN:
            spans.append((int(cut.piece_index(patch.piece_ids[piece])), span))
            shares.append(_measure_smaller_share(patch.polygons([piece])[0], span))
    # A line that only grazes pieces still splits the one that it takes the most from.
    least_share = min(_GRAZING_SHARE, max(shares, default=0))
    return [span for span, share in zip(spans, shares, strict=True) if share >= least_share]


def _measure_smaller_share(piece: shapely.Polygon, span: Curves) -> float:
    """How much of the piece the span cuts off. A span that only reaches a hole counts as a fair half."""
    # The strip is wider than the two flattenings can differ, so it always reaches the piece's edge.
    strip = shapely.linestrings(bezier.flatten(span, 0.02)).buffer(0.05, quad_segs=2)
    remainder = shapely.make_valid(piece, method="structure").difference(strip)
    parts = shapely.area(shapely.get_parts(remainder))
    return 0.5 if len(parts) < 2 else float(1 - parts.max() / parts.sum())

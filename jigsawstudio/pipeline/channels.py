"""Seams across the channels between whimsies.

A style has no room to work in a narrow channel, so a piece may wind on through several, or right round a figure.
Such a piece is divided where a channel is short.
"""

from collections.abc import Callable

import numpy as np
import shapely

from jigsawstudio.analysis.boundaries import FlatSeams
from jigsawstudio.analysis.faults import find_faults
from jigsawstudio.analysis.rules import REPAIR_MARGINS, Rules
from jigsawstudio.analysis.throats import list_weak_throats, measure_throats
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Floats, Indices, Mask, Points
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.lloyd import find_nearest
from jigsawstudio.model.assembly import assemble, attach
from jigsawstudio.model.cut import Cut, look_up
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.styles.contract import Job

_MOST_ROUNDS, _MOST_HOLES = 8, 4
_CHANNEL_FORCES = 8.0
"""In least breaking forces. A throat that bears more is too wide, or too near its piece's end, to be a channel."""
_OVERSIZED, _LARGE = 2.0, 0.95
"""In pieces of the job's size. Beyond the first a piece is always divided, and beyond the second for the count."""
_LEAST_PART = 0.3
"""In the puzzle's usual pieces: the least that a new seam cuts off, well clear of a sliver."""
_CLEARANCE = 1.3
"""In necks: how far a new seam keeps from other seams, and from a place where one was tried in vain."""
_SWAY = 0.17
"""Of its length: how far a new seam's handles lie to either side, which makes it a shallow S."""
_NO_PLACES = np.empty((0, 2))


def divide_winding_pieces(cut: Cut, job: Job) -> Cut:
    """A cut that has no tabs yet, with the job's oversized pieces beside whimsies divided at their channels."""
    pieces = list_beside_whimsies(cut, job, larger_than=_OVERSIZED)
    most_holes = np.diff(cut.rings.of_piece)[pieces].max(initial=1) - 1
    for _ in range(_MOST_ROUNDS + most_holes):  # a round frees a piece of one hole
        pieces = pieces[_measure_sizes(cut, pieces, job) > _OVERSIZED]
        chords = {piece: ends for piece in pieces.tolist() if len(ends := _choose_chords(cut, piece, job, _NO_PLACES))}
        if not chords:
            break
        divided = _lay_seams(cut, np.concatenate(list(chords.values())), job)
        if divided.misplaced_seams.sum() > cut.misplaced_seams.sum():  # one has landed on the far side of a thin tip
            break
        cut, pieces = divided, _follow_pieces(cut, np.array(list(chords)), divided)
    return cut


def cross_channels(cut: Cut, job: Job, rules: Rules, count: int | None) -> Cut:
    """A finished cut with the job's weak pieces beside whimsies divided, and the largest of them until it has `count`.

    Both parts of a divided piece are sound and held by their neighbours. A piece with no such division stays.
    """
    pieces, refused = list_beside_whimsies(cut, job), _NO_PLACES
    for _ in range(_MOST_ROUNDS):
        is_weak, missing = has_weak_channel(cut, pieces, Limits.of(job.material)), (count or 0) - cut.piece_count
        sizes = _measure_sizes(cut, pieces, job)
        is_wanted = is_weak | ((sizes > _LARGE) & (missing > 0))
        chords: list[Points] = []
        for row in np.lexsort((-sizes, ~is_weak))[: is_wanted.sum()].tolist():
            if is_weak[row] or len(chords) < missing:
                ends = _choose_chords(cut, pieces[row], job, refused)
                chords += [ends] if len(ends) else []
                is_wanted[row] &= len(ends) > 0  # a later round would find no more room in it
        if not chords:
            break
        divided = _lay_seams(cut, np.concatenate(chords), job)
        is_sound = _are_sound(divided, np.array([ends[0] for ends in chords]), job, rules)
        kept = [ends for ends, is_kept in zip(chords, is_sound, strict=True) if is_kept]
        refused = np.concatenate([refused, np.concatenate(chords).mean(axis=1)])
        if not is_sound.all():
            divided = _lay_seams(cut, np.concatenate(kept), job) if kept else cut
        cut, pieces = divided, _follow_pieces(cut, pieces[is_wanted], divided)
    return cut


def list_beside_whimsies(cut: Cut, job: Job, larger_than: float = -np.inf) -> Indices:
    """The plain pieces of the job's region that touch a whimsy. `larger_than` is in pieces of the job's size."""
    pieces = np.unique(cut.sides[cut.seams.kinds == SeamKind.WHIMSY, 0])
    pieces = pieces[look_up(cut.is_plain, pieces, False)]
    pieces = pieces[_measure_sizes(cut, pieces, job) > larger_than]
    return pieces[shapely.contains_xy(job.region.area, *cut.inner_points(pieces).T)] if len(pieces) else pieces


def has_weak_channel(cut: Cut, pieces: Indices, limits: Limits, margin: float = REPAIR_MARGINS.force) -> Mask:
    """Which of the pieces would snap between two walls. `margin` is a share on top of the least breaking force."""
    if not len(pieces):
        return np.zeros(0, bool)
    force, flat = limits.breaking_force * (1 + margin), FlatSeams.of(cut, limits.coarse_flatness, pieces)
    return measure_throats(flat, pieces, limits, below=force).drawn.forces < force


def _measure_sizes(cut: Cut, pieces: Indices, job: Job) -> Floats:
    """Each piece's area, in pieces of the size that the job asks for there."""
    sizes = cut.areas[pieces] / job.pitch**2
    if job.size_field is None or not len(pieces):
        return sizes
    widths = job.size_field(cut.centroids)
    return sizes * np.mean(widths**2) / widths[pieces] ** 2


def _follow_pieces(cut: Cut, pieces: Indices, divided: Cut) -> Indices:
    """What has become of some pieces, among which are all that were divided."""
    ids = divided.piece_ids
    return np.flatnonzero(np.isin(ids, cut.piece_ids[pieces]) | (ids > cut.piece_ids.max()))


def _choose_chords(cut: Cut, piece: int, job: Job, refused: Points) -> Points:
    """The ends, in shape (n, 2, 2), of what best divides a piece in two: one chord, two round a hole, or none."""
    limits, pieces = Limits.of(job.material), np.array([piece])
    flat = FlatSeams.of(cut, limits.coarse_flatness, pieces)
    polygon = cut.polygons(pieces, limits.coarse_flatness)[0]
    # A wrapped puzzle's outline is a seam between two copies, and has its junctions in pairs.
    is_barred = cut.seams.kinds[flat.seams] != SeamKind.WHIMSY if cut.repeat else cut.seams.inner[flat.seams]
    barred = shapely.geometrycollections([*flat.lines.linestrings()[is_barred], *shapely.points(refused)])
    shapely.prepare(barred)

    def are_clear(ends: Points) -> Mask:
        lines = shapely.linestrings(ends)
        is_barred = shapely.dwithin(barred, lines, _CLEARANCE * limits.neck)
        return ~is_barred & ~shapely.dwithin(job.obstacles, lines, limits.neck)

    if polygon.interiors:
        return _choose_chords_round_hole(polygon, limits.neck, are_clear)
    ends = list_weak_throats(flat, pieces, limits, _CHANNEL_FORCES * limits.breaking_force).ends
    if not len(ends):
        return ends
    parts = _measure_smaller_parts(shapely.get_coordinates(polygon.segmentize(limits.neck)), ends)
    best_first = np.argsort(bezier.norms(ends[:, 1] - ends[:, 0]) / parts.clip(min=1e-9), kind="stable")
    ends = ends[best_first[parts[best_first] > _LEAST_PART * cut.usual_area]]
    return ends[are_clear(ends)][:1]


def _choose_chords_round_hole(piece: shapely.Polygon, neck: float, are_clear: Callable[[Points], Mask]) -> Points:
    """Two chords from one of the piece's holes to its outside, trying the holes nearest to that first."""
    holes = shapely.get_rings(piece)[1:]
    for hole in holes[np.argsort(shapely.distance(holes, piece.exterior), kind="stable")[:_MOST_HOLES]]:
        if len(ends := _choose_chords_from_hole(piece, hole, neck, are_clear)):
            break
    return ends


def _choose_chords_from_hole(
    piece: shapely.Polygon, hole: shapely.LinearRing, neck: float, are_clear: Callable[[Points], Mask]
) -> Points:
    """The shortest chord from a hole to the piece's outside, and another that is short and far from it."""
    ring = Polylines.of([shapely.get_coordinates(hole)]).resample(neck, least=8).points[:-1]
    lines = shapely.shortest_line(shapely.points(ring), piece.exterior)
    ends = shapely.get_coordinates(lines).reshape(-1, 2, 2)
    middle_parts = shapely.linestrings(ends + 0.05 * (ends[:, ::-1] - ends))
    ends = ends[shapely.contains(piece, middle_parts) & are_clear(ends)]
    if not len(ends):
        return ends
    lengths, middles = bezier.norms(ends[:, 1] - ends[:, 0]), ends.mean(axis=1)
    first = lengths.argmin()
    spans = bezier.norms(middles - middles[first])
    second = (spans / lengths).argmax()
    return ends[[first, second]] if spans[second] > lengths[first] + lengths[second] else ends[:0]


def _measure_smaller_parts(ring: Points, ends: Points) -> Floats:
    """The area that each chord cuts off a closed ring, by the shoelace sum between the corners nearest to its ends."""
    corners = bezier.as_complex(ring)
    swept = np.concatenate([[0], (corners[:-1].conj() * corners[1:]).imag.cumsum()])
    start, stop = find_nearest(ring, ends.reshape(-1, 2)).reshape(-1, 2).T
    areas = np.abs(swept[stop] - swept[start] + (corners[stop].conj() * corners[start]).imag) / 2
    return np.minimum(areas, abs(swept[-1]) / 2 - areas)


def _lay_seams(cut: Cut, ends: Points, job: Job) -> Cut:
    start, stop = bezier.as_complex(ends.copy()).T
    along = np.array([0, 1 / 3 + _SWAY * 1j, 2 / 3 - _SWAY * 1j, 1])
    curves = bezier.as_pairs(start[:, None] + (stop - start)[:, None] * along)
    new = Seams.of(list(curves[:, None]), tab_size=job.pitch)
    return assemble(attach(cut.seams, new, targets=np.flatnonzero(~cut.seams.inner)), cut)


def _are_sound(divided: Cut, ends: Points, job: Job, rules: Rules) -> Mask:
    """For each chord, whether the two pieces beside its new seam have no fault."""
    inner = np.flatnonzero(divided.seams.inner)
    sides = divided.sides[inner[divided.chains.take(inner).nearest(ends.mean(axis=1))[0]]]
    faults = find_faults(divided, job.material, rules.with_margins(), sides, worst_only=True)
    is_faulty = np.isin(divided.piece_ids[sides], [fault.piece for fault in faults])
    return ~(is_faulty[:, 0] | is_faulty[:, 1])

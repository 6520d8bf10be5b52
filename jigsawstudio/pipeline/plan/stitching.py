"""Stitching the cuts of a Plan's zones into one, along its fixed seams."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import ComplexPoints, Curves, Floats, Geometries, Indices, Mask, Points
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.cut import Cut, look_up
from jigsawstudio.model.seams import NOTHING, Seams
from jigsawstudio.pipeline.plan.noding import TOUCHING, flatten_to_lines, node_ends
from jigsawstudio.pipeline.plan.zones import Plan

_SNAP_PITCHES = 0.2
"""How far the end of a seam may slide along a fixed seam to share a junction."""
_LEAD_TURNS = np.radians([0, -15, 15, -30, 30, -50, 50, -75, 75, -100, 100])
"""The directions in which a loose end may be carried on, from straight ahead."""
_TO_JUNCTION, _TO_EXACT_SEAM = 0.6, 10
"""Factors on a lead's cost. Ending in a junction leaves no short seam, and ending on a pin may cut off a sliver."""
_THROUGH_OBSTACLE = 1000
"""A factor on the cost of a lead that enters a face or a kept area, which makes that the last resort."""
_APPROACH = 3 * TOUCHING
"""In mm. A lead that touches a seam this far before its junction may arrive on the wrong side of that seam."""
_SMALLEST_OFFCUT = 0.45
"""In square pitches. A smaller face that a lead has cut off is merged."""
_LARGEST_SPECK = 1.0
"""In mm². An exact line that a lead would close round less than this loses its last stretch."""
_MOST_ROUNDS = 4


def stitch(plan: Plan, cuts: Sequence[Cut], pitch: float) -> Cut:
    """One cut of the skeleton and the inner seams of the zones' cuts, in which no fixed seam ends loose."""
    skeleton = plan.skeleton
    seams = skeleton.seams
    if cuts:
        inner = Seams.concatenate(*(cut.seams.take(cut.seams.inner) for cut in cuts))
        inner = inner.set_fields(slice(None), id=NOTHING, left=NOTHING, right=NOTHING)
        landing = np.concatenate([np.isin(cut.ends[cut.seams.inner], cut.ends[~cut.seams.inner]) for cut in cuts])
        near = np.unique(np.concatenate([_find_seams_near(skeleton, cut) for cut in cuts]))
        seams = node_ends(seams, inner, landing, _SNAP_PITCHES * pitch, near)
    cut = _copy_addresses(assemble(seams, skeleton), cuts)
    obstacles = [zone.job.obstacles for zone in plan.zones if zone.job]
    for _ in range(_MOST_ROUNDS):
        if not _find_loose_ends(cut).size:
            break
        cut = _lead_loose_ends_on(cut, pitch, obstacles)
    return _remove_flaws(cut)


def _find_seams_near(skeleton: Cut, zone_cut: Cut) -> Indices:
    boxes = zone_cut.chains.boxes
    return skeleton.seams_near(*boxes[:, :2].min(axis=0) - 1, *boxes[:, 2:].max(axis=0) + 1)


def merge_across(cut: Cut, seams: Iterable[int]) -> Cut:
    """Merge the pieces beside the seams, but no piece twice, and no two that share an exact seam."""
    exact = set(map(frozenset, cut.sides[cut.seams.inner & cut.seams.pinned].tolist()))
    merged: set[int] = set()
    chosen = []
    for seam in seams:
        sides = frozenset(cut.sides[seam].tolist())
        if merged.isdisjoint(sides) and sides not in exact:
            chosen.append(seam)
            merged |= sides
    if not chosen:
        return cut
    pairs, piece_count = np.sort(cut.sides, axis=1), len(cut.pieces)
    keys = pairs[:, 0] * piece_count + pairs[:, 1]
    return assemble(cut.seams.take(~(cut.seams.free & np.isin(keys, keys[chosen]))), cut)


def _copy_addresses(cut: Cut, cuts: Sequence[Cut]) -> Cut:
    """The cut with the rows and columns that the main zone's style gave to its pieces."""
    source = cuts[0] if cuts else None
    if source is None or (source.pieces["row"] == NOTHING).all():
        return cut
    pieces = cut.pieces_of(np.flatnonzero(cut.seams.free))
    centroids = shapely.points(source.centroids[source.is_plain])
    nearest = source.pieces[source.is_plain][shapely.STRtree(centroids).nearest(shapely.points(cut.centroids[pieces]))]
    return cut.with_piece_fields(pieces, row=nearest["row"], column=nearest["column"])


def _find_loose_ends(cut: Cut) -> Indices:
    """The half-edges that start at a junction of no other."""
    return np.flatnonzero(np.bincount(cut.origins)[cut.origins] == 1)


def _lead_loose_ends_on(cut: Cut, pitch: float, obstacles: Sequence[shapely.Geometry]) -> Cut:
    """Carry each loose end on by a straight free seam, and merge the small faces that those cut off."""
    headings = halfedge.headings(cut.chains) + np.pi
    leads: list[Curves] = []
    for edge in _find_loose_ends(cut):
        seams = cut.seams_of([cut.faces[edge]])
        lead = _find_lead(cut, seams, cut.junctions[cut.origins[edge]], headings[edge], leads, obstacles)
        leads += [] if lead is None else [lead]
    if not leads:
        return cut
    new = Seams.of(leads)
    cut = assemble(node_ends(cut.seams, new, np.tile([False, True], (len(new), 1)), _SNAP_PITCHES * pitch), cut)
    return _merge_offcuts(cut, new.chains.ends[:, 0], pitch)


def _merge_offcuts(cut: Cut, tips: Points, pitch: float) -> Cut:
    """Merge the small faces beside the leads that start at `tips`."""
    offcuts = cut.pieces_of(_find_seams_at(cut, tips))
    for _ in range(_MOST_ROUNDS):
        offcuts = offcuts[(offcuts != NOTHING) & (cut.areas[offcuts] < _SMALLEST_OFFCUT * pitch**2)]
        seams, ids = cut.seams_of(offcuts), cut.piece_ids[offcuts]
        seams = seams[cut.seams.free[seams]]
        compactness = cut.chains.lengths[seams] / cut.areas[cut.sides[seams]].sum(axis=1)
        cut = merge_across(cut, seams[np.argsort(-compactness)].tolist())
        offcuts = cut.piece_index(ids)
    specks = offcuts[(offcuts != NOTHING) & (cut.areas[offcuts] < _LARGEST_SPECK)]
    round_specks = np.intersect1d(cut.seams_of(specks), _find_seams_at(cut, tips))
    return assemble(cut.seams.without(round_specks), cut) if len(round_specks) else cut


def _find_seams_at(cut: Cut, junctions: Points) -> Indices:
    return np.flatnonzero(np.isin(as_complex(cut.chains.ends), as_complex(junctions)).any(axis=1))


def _find_lead(
    cut: Cut,
    seams: Indices,
    tip: Points,
    heading: float,
    leads: Sequence[Curves],
    obstacles: Sequence[shapely.Geometry],
) -> Curves | None:
    """The best straight line from a loose end to the `seams` round its face, that crosses none of the other leads."""
    start, forward = complex(*tip), np.exp(1j * heading)
    junctions = as_complex(cut.junctions[np.unique(cut.ends[seams])])
    junctions = junctions[junctions != start]
    junctions = junctions[np.abs(np.angle((junctions - start) / forward)) < _LEAD_TURNS.max()]
    ways = np.concatenate([forward * np.exp(1j * _LEAD_TURNS), (junctions - start) / np.abs(junctions - start)])
    lines = np.concatenate([flatten_to_lines(cut.chains.take(seams)), flatten_to_lines(Chains.of(leads))])
    lengths, hit = _cast_rays(start, ways, lines, reach=float(np.hypot(*cut.size)))

    to_junction = np.arange(len(ways)) >= len(_LEAD_TURNS)
    spans = np.abs(junctions - start)
    blocked = lengths[to_junction] < spans - 2 * TOUCHING
    approaches = shapely.points(as_pairs(junctions - _APPROACH * ways[to_junction]))
    blocked |= shapely.dwithin(approaches, shapely.multilinestrings(lines), TOUCHING)
    lengths[to_junction] = np.where(blocked, np.inf, spans)
    costs_of_line = np.concatenate([np.where(cut.seams.free[seams], 1, _TO_EXACT_SEAM), np.full(len(leads), np.inf)])
    costs = lengths * (1 + np.angle(ways / forward) ** 2) * np.where(to_junction, _TO_JUNCTION, costs_of_line[hit])
    for ray in np.flatnonzero(costs < np.inf):
        line = shapely.linestrings(as_pairs(start + np.array([0, lengths[ray] * ways[ray]])))
        costs[ray] *= _THROUGH_OBSTACLE if shapely.intersects(obstacles, line).any() else 1
    best = costs.argmin()
    return bezier.lines(tip, as_pairs(np.array(start + lengths[best] * ways[best]))) if costs[best] < np.inf else None


def _cast_rays(start: complex, ways: ComplexPoints, lines: Geometries, reach: float) -> tuple[Floats, Indices]:
    """For each direction from a point: how far the first of the lines is that way, or infinity, and which it is."""
    rays = shapely.linestrings(as_pairs(start + ways[:, None] * np.array([TOUCHING, reach])))
    ray, line = shapely.STRtree(lines).query(rays, "intersects")
    distances = shapely.distance(shapely.Point(start.real, start.imag), shapely.intersection(rays[ray], lines[line]))
    lengths, hit = np.full(len(ways), np.inf), np.zeros(len(ways), np.int64)
    farthest_first = np.argsort(-distances)
    lengths[ray[farthest_first]], hit[ray[farthest_first]] = distances[farthest_first], line[farthest_first]
    return lengths, hit


def _remove_flaws(cut: Cut) -> Cut:
    """Merge across free seams until no piece touches itself, and none lies wholly inside another."""
    while True:
        flawed = np.flatnonzero(cut.seams.free & (_are_at_pinches(cut) | _are_round_islands(cut)))
        merged = merge_across(cut, flawed.tolist())
        if merged is cut:
            return cut
        cut = merged


def _are_at_pinches(cut: Cut) -> Mask:
    """Which seams end at a junction that one of their pieces passes twice."""
    at_start, at_end = cut.find_pinches().reshape(-1, 2).T
    return at_start | at_end


def _are_round_islands(cut: Cut) -> Mask:
    """Which seams bound a piece that has the same one neighbour all round. A divided figure may have such a piece."""
    inside = cut.faces != NOTHING
    across = cut.sides[:, ::-1].ravel()[inside]
    lowest, highest = np.full(len(cut.pieces), len(cut.pieces)), np.full(len(cut.pieces), NOTHING)
    np.minimum.at(lowest, cut.faces[inside], across)
    np.maximum.at(highest, cut.faces[inside], across)
    left, right = cut.on_sides((lowest == highest) & look_up(~cut.is_whimsy, highest, False), False).T
    return left | right

"""From seams to a Cut: joining ends to the lines they meet, and finding the faces of the planar graph."""

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arrays import ComplexPoints, HalfEdges, Indices, Mask, Parameters, Points, Records, Starts
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.cut import PIECE, Cut, PieceKind, look_up
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams

SNAP = 0.02
"""An end that lands this near (mm) to a joint between curves takes the joint, so that no tiny curve is left."""
_ROW_HEIGHT = 1.5
"""For numbering: pieces are in one row if their middles differ in height by less than this many half pieces."""


def assemble(seams: Seams, before: Cut | None = None, engravings: Chains | None = None) -> Cut:
    """Find the pieces between seams whose ends meet exactly.

    Seams without an id get one. A piece keeps the record it had in `before`, going by its seams' left and right, and
    the engravings are those of `before` unless others are given.
    """
    seams = _number_seams(seams, before)
    ends = halfedge.junctions_of(seams.chains)[1]
    edges, starts = halfedge.trace_rings(seams.chains, ends)
    faces, count = _find_faces(seams, edges, starts)
    pieces = _make_piece_records(faces, count, seams, before)
    pieces["kind"] = PieceKind.PIECE
    right_faces = faces.reshape(-1, 2)[:, 1]
    for wall, kind in ((SeamKind.WHIMSY, PieceKind.WHIMSY), (SeamKind.FRAME, PieceKind.FRAME)):
        pieces["kind"][right_faces[(seams.kinds == wall) & (right_faces != NOTHING)]] = kind

    left_ids, right_ids = look_up(pieces["id"], faces, NOTHING).reshape(-1, 2).T
    seams = seams.set_fields(slice(None), left=left_ids, right=right_ids)
    if engravings is None:
        engravings = before.engravings if before else NO_CHAINS
    cut = Cut(seams, pieces[np.argsort(pieces["id"])], engravings, before.repeat if before else None)
    return cut.remember(ends=ends, all_rings=(edges, starts))


def _number_seams(seams: Seams, before: Cut | None) -> Seams:
    """The seams sorted by id. New ones get ids that no seam of `before` had."""
    ids = seams.ids.copy()
    first = max(ids.max(), before.seams.ids.max() if before else NOTHING) + 1
    ids[ids == NOTHING] = first + np.arange((ids == NOTHING).sum())
    seams = seams.set_fields(slice(None), id=ids)
    return seams if (np.diff(ids) > 0).all() else seams.take(np.argsort(ids))


def _find_faces(seams: Seams, edges: HalfEdges, starts: Starts) -> tuple[Indices, int]:
    """The face on the left of each half-edge, or NOTHING outside and in holes; and the number of faces."""
    shells = halfedge.enclosing_rings(seams.chains, edges, starts)[halfedge.rings_of_edges(edges, starts)]
    empty_shells = shells[halfedge.backward(np.flatnonzero(seams.on_boundary))]
    is_material = (shells != halfedge.NO_RING) & ~np.isin(shells, empty_shells)
    distinct = np.unique(shells[is_material])
    return np.where(is_material, np.searchsorted(distinct, shells), NOTHING), len(distinct)


def _make_piece_records(faces: Indices, count: int, seams: Seams, before: Cut | None) -> Records:
    """A record for each face: that of the old piece with which it shares the most half-edges, or a fresh one."""
    pieces = np.zeros(count, PIECE)
    pieces["id"] = pieces["row"] = pieces["column"] = NOTHING
    if before:
        old, new = _match_faces(before.piece_index(seams.side_ids).ravel(), faces, count)
        pieces[new] = before.pieces[old]
    fresh = np.flatnonzero(pieces["id"] == NOTHING)
    fresh = fresh[_sort_in_reading_order(faces, count, seams, fresh)]
    pieces["id"][fresh] = (before.piece_ids.max() + 1 if before else 0) + np.arange(len(fresh))
    return pieces


def _match_faces(old_faces: Indices, new_faces: Indices, count: int) -> tuple[Indices, Indices]:
    """Pairs of an old and a new face, in which neither is used twice. Each half-edge votes for its own pair."""
    known = (old_faces != NOTHING) & (new_faces != NOTHING)
    pairs, votes = np.unique(old_faces[known] * count + new_faces[known], return_counts=True)
    old, new = np.divmod(pairs[np.argsort(-votes, kind="stable")], max(count, 1))
    best_for_new = np.sort(np.unique(new, return_index=True)[1])
    old, new = old[best_for_new], new[best_for_new]
    best_for_old = np.unique(old, return_index=True)[1]
    return old[best_for_old], new[best_for_old]


def _sort_in_reading_order(faces: Indices, count: int, seams: Seams, chosen: Indices) -> Indices:
    """The order of the chosen faces row by row, as people look for a number."""
    if len(chosen) < 2:
        return np.arange(len(chosen))
    corners, face = seams.chains.ends.reshape(-1, 2)[faces != NOTHING], faces[faces != NOTHING]
    x, y = (np.bincount(face, axis, count) / np.bincount(face, None, count) for axis in corners.T)
    row_height = _ROW_HEIGHT * np.median(np.abs(corners[:, 1] - y[face]))
    downward = np.argsort(y[chosen], kind="stable")
    depths, rows, start = y[chosen][downward], np.empty(len(chosen), np.int64), 0
    while start < len(chosen):
        stop = int(np.searchsorted(depths, depths[start] + row_height, side="right"))
        rows[downward[start:stop]], start = start, stop
    return np.lexsort((x[chosen], rows))


def split(seams: Seams, which: Indices, parameters: Parameters) -> tuple[Seams, Points]:
    """Divide seam `which[i]` at `parameters[i]`, without moving any line. Returns the seams and the exact junctions.

    The first part of a seam keeps its id. A divided seam carries no tab record. A lone loop is opened at its first
    new junction, so that it keeps none at its old start.
    """
    chains = seams.chains
    first, last = chains.starts[which], chains.starts[which + 1]
    curve = np.minimum(first + parameters.astype(np.int64), last - 1)
    t = parameters - (curve - first)
    exact, joint = (bezier.evaluate(chains.curves[curve], at) for at in (t, np.rint(t)))
    snapped = bezier.norms(exact - joint) < SNAP
    junctions, t = np.where(snapped[:, None], joint, exact), np.where(snapped, np.rint(t), t)

    # A mark is curve + it, since complex numbers sort by their curve and then by their t, with no rounding of either.
    marks = np.where(t == 1, curve + 1, curve + 1j * t)
    inside = (marks != first) & (marks != last)
    if not inside.any():
        return seams, junctions
    ends = halfedge.junctions_of(chains)[1]
    lone_loops = (ends[:, 0] == ends[:, 1]) & (np.bincount(ends.ravel())[ends[:, 0]] == 2)
    lone_loops[which[~inside]] = False  # one that is met at its start needs the junction there

    divided = np.unique(which[inside])
    parts, sources = _divide_chains(chains, divided, marks[inside], lone_loops)
    added = Seams(parts, seams.records[sources]).set_fields(slice(None), tab_shape=b"", base=0)
    later_parts = np.flatnonzero(np.diff(sources) == 0) + 1
    return Seams.concatenate(seams.without(divided), added.set_fields(later_parts, id=NOTHING)), junctions


def _divide_chains(chains: Chains, divided: Indices, marks: ComplexPoints, lone_loops: Mask) -> tuple[Chains, Indices]:
    """The `divided` chains in parts, and the chain of each part. A lone loop's last part runs on into its first."""
    joints, marks = ragged.gather(chains.starts, divided)[0], np.unique(marks)
    within = marks[marks.imag > 0]
    breaks = np.insert(joints.astype(complex), np.searchsorted(joints, within.real, side="right"), within)
    curve, from_t = breaks.real.astype(np.int64), breaks.imag
    next_in_same_curve = np.diff(curve, append=-1) == 0
    to_t = np.where(next_in_same_curve, np.roll(from_t, -1), 1)
    curves, partial = chains.curves[curve], (from_t > 0) | (to_t < 1)
    curves[partial] = bezier.portions(curves[partial], from_t[partial], to_t[partial])

    source = np.searchsorted(chains.starts, curve, side="right") - 1
    in_loop = lone_loops[source]
    begins_part = (breaks == chains.starts[source]) & ~in_loop
    begins_part[np.searchsorted(breaks, marks)] = True
    # In a lone loop, the curves from its last mark on are moved to the front.
    last_beginning = np.zeros(len(chains), np.int64)
    np.maximum.at(last_beginning, source[begins_part], np.flatnonzero(begins_part))
    moved_up = in_loop & (np.arange(len(breaks)) >= last_beginning[source])
    order = np.lexsort((~moved_up, source))
    heads = np.flatnonzero(begins_part[order])
    return Chains(curves[order], np.append(heads, len(order))), source[heads]


def attach(walls: Seams, new: Seams, landing: Mask | None = None, targets: Indices | None = None) -> Seams:
    """Join `new` to `walls`: each landing end moves to the nearest point of a wall, which is divided there.

    `landing` marks ends, in shape (len(new), 2). By default it is those that meet no other new seam. `targets` narrows
    down the walls that they may land on. Give all the others too, so that a loop keeps the junction that they need.
    """
    if not len(new):
        return walls
    junctions, ends = halfedge.junctions_of(new.chains)
    moving = np.flatnonzero(np.bincount(ends.ravel()) == 1) if landing is None else np.unique(ends[landing])
    if len(moving):
        candidates = walls.chains if targets is None else walls.chains.take(targets)  # `take` drops the search index
        wall, parameters, _ = candidates.nearest(junctions[moving])
        walls, junctions[moving] = split(walls, wall if targets is None else targets[wall], parameters)
    return Seams.concatenate(walls, Seams(new.chains.with_ends(junctions[ends]), new.records))


def remove_seams(cut: Cut, seams: ArrayLike) -> Cut:
    """Merge the pieces on the two sides of each seam. Every other inner seam between them goes too."""
    chosen = np.asarray(seams, np.int64)
    left, right = cut.on_sides(label_components(len(cut.pieces), cut.sides[chosen]), NOTHING).T
    within_merged = cut.seams.inner & (left == right) & np.isin(left, left[chosen])
    return assemble(cut.seams.take(~within_merged), cut)


def remove_dangling_seams(cut: Cut) -> Cut:
    """The cut of one region, without the inner seams that part no two plain pieces."""
    while (dangling := cut.misplaced_seams | (cut.seams.inner & (cut.sides[:, 0] == cut.sides[:, 1]))).any():
        cut = assemble(cut.seams.take(~dangling), cut)
    return cut


def remove_slits(cut: Cut) -> Cut:
    """The cut without the inner seams that have the same piece on both sides."""
    is_slit = cut.seams.inner & (cut.sides[:, 0] == cut.sides[:, 1])
    return assemble(cut.seams.take(~is_slit), cut) if is_slit.any() else cut


def remove_pinches(cut: Cut) -> Cut:
    """Where a piece reaches round a hole and touches itself at a junction, merge it with a piece that ends there."""
    while True:
        pinched = np.flatnonzero(cut.find_pinches() & np.repeat(cut.seams.inner, 2))
        if not len(pinched):
            return cut
        cut = remove_seams(cut, halfedge.seam_of(pinched[:1]))

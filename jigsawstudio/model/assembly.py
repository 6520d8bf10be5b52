"""From seams to a Cut: joining ends to the lines they meet, and finding the pieces."""

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.cut import PIECE, Cut, PieceKind
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams

SNAP = 0.02
"""An end that lands this near (mm) to a joint between curves takes the joint, so that no speck of a curve is left."""


def assemble(seams: Seams, before: Cut | None = None, engravings: Chains | None = None) -> Cut:
    """Find the pieces between seams whose ends meet exactly.

    Seams without an id get one. A piece keeps the record it had in `before`, going by its seams' left and right.
    """
    seams = _numbered(seams, before)
    edges, starts = halfedge.trace_rings(seams.chains, halfedge.junctions_of(seams.chains)[1])
    face = halfedge.enclosing_rings(seams.chains, edges, starts)[halfedge.rings_of_edges(edges, starts)]
    face[np.isin(face, face[1::2][seams.on_rim])] = NOTHING
    faces = np.unique(face[face != NOTHING])
    piece = np.where(face == NOTHING, NOTHING, np.searchsorted(faces, face))

    pieces = _inherited(piece, len(faces), seams, before)
    pieces["kind"] = PieceKind.PIECE
    for wall, kind in ((SeamKind.WHIMSY, PieceKind.WHIMSY), (SeamKind.FRAME, PieceKind.FRAME)):
        behind = piece[1::2][seams.records["kind"] == wall]
        pieces["kind"][behind[behind != NOTHING]] = kind
    ids = np.append(pieces["id"], NOTHING)[piece]
    if engravings is None:
        engravings = before.engravings if before else NO_CHAINS
    return Cut(
        seams.set_fields(slice(None), left=ids[::2], right=ids[1::2]), pieces[np.argsort(pieces["id"])], engravings
    )


def _numbered(seams: Seams, before: Cut | None) -> Seams:
    ids = seams.records["id"].copy()
    first = max(ids.max(), before.seams.records["id"].max() if before else NOTHING) + 1
    ids[ids == NOTHING] = first + np.arange((ids == NOTHING).sum())
    seams = seams.set_fields(slice(None), id=ids)
    return seams if (np.diff(ids) > 0).all() else seams.take(np.argsort(ids))


def _inherited(piece: np.ndarray, count: int, seams: Seams, before: Cut | None) -> np.ndarray:
    """A record for each new piece: that of the old piece with which it shares the most half-edges, or a fresh one."""
    pieces = np.zeros(count, PIECE)
    pieces["id"] = pieces["row"] = pieces["column"] = NOTHING
    if before:
        old = before.piece_index(np.stack([seams.records["left"], seams.records["right"]], axis=1)).ravel()
        known = (old != NOTHING) & (piece != NOTHING)
        pairs, votes = np.unique(old[known] * count + piece[known], return_counts=True)
        pairs = pairs[np.argsort(-votes, kind="stable")]
        pairs = pairs[np.sort(np.unique(pairs % count, return_index=True)[1])]
        pairs = pairs[np.unique(pairs // count, return_index=True)[1]]
        pieces[pairs % count] = before.pieces[pairs // count]
    fresh = np.flatnonzero(pieces["id"] == NOTHING)
    fresh = fresh[_reading_order(piece, count, seams, fresh)]
    pieces["id"][fresh] = (before.pieces["id"].max() + 1 if before else 0) + np.arange(len(fresh))
    return pieces


def _reading_order(piece: np.ndarray, count: int, seams: Seams, chosen: np.ndarray) -> np.ndarray:
    """The chosen pieces row by row, as people look for a number."""
    corners = seams.chains.ends.reshape(-1, 2)[piece != NOTHING]
    owner = piece[piece != NOTHING]
    x, y = (np.bincount(owner, axis, count) / np.bincount(owner, None, count) for axis in corners.T)
    row_height = 1.5 * np.median(np.abs(corners[:, 1] - y[owner]))
    downward = np.argsort(y[chosen], kind="stable")
    depths, row, start = y[chosen][downward], np.empty(len(chosen), np.int64), 0
    while start < len(chosen):
        stop = int(np.searchsorted(depths, depths[start] + row_height, side="right"))
        row[downward[start:stop]], start = start, stop
    return np.lexsort((x[chosen], row))


def split(seams: Seams, which: np.ndarray, places: np.ndarray) -> tuple[Seams, np.ndarray]:
    """Divide seam `which[i]` at `places[i]`, without moving any line. Returns the seams and the exact junctions.

    The first part of a seam keeps its id. A divided seam carries no tab record. A lone loop is opened at its first
    new junction, so that it keeps none at its old start.
    """
    chains = seams.chains
    first, last = chains.starts[which], chains.starts[which + 1]
    curve = np.minimum(first + places.astype(np.int64), last - 1)
    t = places - (curve - first)
    exact, joint = (bezier.evaluate(chains.curves[curve], at) for at in (t, np.rint(t)))
    near = bezier.norms(exact - joint) < SNAP
    junctions, t = np.where(near[:, None], joint, exact), np.where(near, np.rint(t), t)
    # As complex numbers, marks sort by their curve and then by their t.
    marks = np.where(t == 1, curve + 1, curve + 1j * t)
    inside = (marks != first) & (marks != last)
    if not inside.any():
        return seams, junctions
    divided = np.unique(which[inside])
    ends = halfedge.junctions_of(chains)[1]
    lone = (ends[:, 0] == ends[:, 1]) & (np.bincount(ends.ravel())[ends[:, 0]] == 2)
    lone[which[~inside]] = False
    parts, sources = _parts(chains, divided, marks[inside], lone)
    added = Seams(parts, seams.records[sources]).set_fields(slice(None), tab_shape=b"", base=0)
    added = added.set_fields(np.flatnonzero(np.diff(sources) == 0) + 1, id=NOTHING)
    return Seams.joined(seams.without(divided), added), junctions


def _parts(chains: Chains, divided: np.ndarray, marks: np.ndarray, lone: np.ndarray) -> tuple[Chains, np.ndarray]:
    """The `divided` chains in parts, and the chain of each part. A `lone` chain's last part runs on into its first."""
    stops = np.union1d(marks, ragged.gather(chains.starts, divided)[0])
    index, start = stops.real.astype(np.int64), stops.imag
    stop = np.where(np.diff(index, append=-1) == 0, np.roll(start, -1), 1)
    curves, partial = chains.curves[index], (start > 0) | (stop < 1)
    curves[partial] = bezier.portions(curves[partial], start[partial], stop[partial])

    source = np.searchsorted(chains.starts, index, side="right") - 1
    begins = np.isin(stops, marks) | ((stops == chains.starts[source]) & ~lone[source])
    last_mark = np.zeros(len(chains), np.int64)
    np.maximum.at(last_mark, source[begins], np.flatnonzero(begins))
    order = np.lexsort((~lone[source] | (np.arange(len(stops)) < last_mark[source]), source))
    heads = np.flatnonzero(begins[order])
    return Chains(curves[order], np.append(heads, len(order))), source[heads]


def attach(walls: Seams, new: Seams, landing: np.ndarray | None = None) -> Seams:
    """Join `new` to `walls`: each landing end moves to the nearest point of a wall, which is divided there.

    `landing` marks ends, in shape (len(new), 2). By default it is those that meet no other new seam.
    """
    if not len(new):
        return walls
    places, ends = halfedge.junctions_of(new.chains)
    moving = np.flatnonzero(np.bincount(ends.ravel()) == 1) if landing is None else np.unique(ends[landing])
    if len(moving):
        seam, place, _ = walls.chains.nearest(places[moving])
        walls, places[moving] = split(walls, seam, place)
    return Seams.joined(walls, Seams(new.chains.with_ends(places[ends]), new.records))


def remove_seams(cut: Cut, seams: ArrayLike) -> Cut:
    """Merge the pieces on the two sides of each seam. Every other inner seam between them goes too."""
    merged = np.append(halfedge.components(len(cut.pieces), cut.sides[np.asarray(seams, np.int64)]), NOTHING)
    left, right = merged[cut.sides].T
    inside = cut.seams.inner & (left == right) & np.isin(left, left[np.asarray(seams, np.int64)])
    return assemble(cut.seams.take(~inside), cut)


def remove_dangling_seams(cut: Cut) -> Cut:
    """Without the inner seams that part no two pieces."""
    while (idle := cut.misplaced_seams | (cut.seams.inner & (cut.sides[:, 0] == cut.sides[:, 1]))).any():
        cut = assemble(cut.seams.take(~idle), cut)
    return cut


def remove_pinches(cut: Cut) -> Cut:
    """Where a piece reaches round a hole and touches itself at a junction, merge it with a piece that ends there."""
    corners = np.stack([cut.ends.ravel(), cut.sides.ravel()], axis=1) @ (len(cut.pieces) + 1, 1)
    _, corner, visits = np.unique(corners, return_inverse=True, return_counts=True)
    pinched = np.flatnonzero((visits[corner] > 1) & np.repeat(cut.seams.inner, 2))
    return remove_pinches(remove_seams(cut, pinched[:1] >> 1)) if len(pinched) else cut

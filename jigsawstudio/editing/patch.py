"""Keeping the work of an edit local, and its result a valid partition."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.geometry import halfedge, ragged
from jigsawstudio.geometry.arrays import Curves, IndexPairs, Indices
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.seams import Seams

_FLATNESS = 0.005
"""In mm: far under any kerf, so lines that clear each other as polylines do so as curves."""


class Crossing(InputError):
    """The edit would make lines cross."""

    def __init__(self) -> None:
        super().__init__("that would cross another seam: make room for it first")


def seams_at(cut: Cut, junctions: ArrayLike) -> Indices:
    """The seams that end at any of the junctions."""
    return np.flatnonzero(np.isin(cut.ends, junctions).any(axis=1))


def extract_patch(cut: Cut, pieces: ArrayLike) -> Cut:
    """Some pieces as a cut of their own, with the same ids.

    Reshape its seams, and `graft_patch` puts them back.
    """
    return Cut(cut.seams.take(cut.seams_of(pieces)), cut.pieces[np.unique(pieces)])


def extract_patch_around(cut: Cut, seams: ArrayLike) -> Cut:
    """Enough of the cut to reshape the seams and those that they meet, and to check the pieces beside them."""
    chosen = np.asarray(seams, np.int64)
    touched = inner_pieces(cut, seams_at(cut, cut.ends[chosen]))
    return extract_patch(cut, inner_pieces(cut, seams_at(cut, cut.ends[cut.seams_of(touched)])))


def graft_patch(cut: Cut, patch: Cut, seams: Indices) -> Cut:
    """The cut with the curves and records that some seams of a patch have now."""
    places = cut.seam_index(patch.seams.ids[seams])
    records = cut.seams.records.copy()
    records[places] = patch.seams.records[seams]
    chains = cut.chains.replace_chains({place: patch.chains[seam] for place, seam in zip(places, seams, strict=True)})
    return cut.with_seams(Seams(chains, records))


def inner_pieces(cut: Cut, seams: ArrayLike) -> Indices:
    """The pieces beside the inner ones among the seams: those that change shape with them."""
    chosen = np.asarray(seams, np.int64)
    return cut.pieces_of(chosen[cut.seams.inner[chosen]])


def check_inner(cut: Cut, seams: ArrayLike) -> None:
    """Raise `InputError` if any of the seams is a wall, which edits leave alone."""
    if not cut.seams.inner[np.asarray(seams, np.int64)].all():
        raise InputError("the outline, holes and whimsies keep their shape: change them in the Outline section")


def reshape_seams(cut: Cut, changes: Mapping[int, Curves], **fields: Any) -> Cut:
    """Give seams new curves and record fields, and pin them. Raises `Crossing` unless the pieces stay whole."""
    changed = list(changes)
    result = cut.redraw(changes, pinned=cut.seams.inner[changed], **fields)
    nearby = cut.seams_of(inner_pieces(cut, changed))
    before, after = cut.chains.take(nearby), result.chains.take(nearby)
    ends = np.unique(cut.ends[nearby], return_inverse=True)[1].reshape(-1, 2)
    # Lines that crossed already must be free to move, or nobody could pull them apart.
    is_broken = lines_cross(after) or _describe_faces(before, ends) != _describe_faces(after, ends)
    if is_broken and not lines_cross(before):
        raise Crossing
    return result


def lines_cross(chains: Chains) -> bool:
    """Whether any chains meet away from their ends."""
    flat = chains.flatten(_FLATNESS)
    # A closed line has no ends for shapely, and so may touch nothing: give each its first step separately.
    closed = chains.closed
    breaks = flat.starts[:-1][closed] + 1
    points = np.insert(flat.points, breaks, flat.points[breaks], axis=0)
    counts = np.diff(flat.starts) - closed
    starts = ragged.starts_of(np.insert(counts, np.flatnonzero(closed), 2))
    lines = shapely.linestrings(points, indices=ragged.owners(starts))
    return not shapely.is_simple(shapely.multilinestrings(lines))


def _describe_faces(chains: Chains, ends: IndexPairs) -> tuple[bytes, ...]:
    """What lies around what. It tells when a seam has jumped clean over another, or over an island."""
    edges, starts = halfedge.trace_rings(chains, ends)
    return edges.tobytes(), starts.tobytes(), halfedge.enclosing_rings(chains, edges, starts).tobytes()

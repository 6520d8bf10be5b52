"""Staggering a join between courses of bricks or hexagons, which end in a long and a short piece by turns."""

import numpy as np

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import Ids, Points
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import Seams
from jigsawstudio.pipeline.edges.torus import Torus, fit_chain, glue, roll

_LEAST_SLIDE, _MOST_SLIDE = 0.12, 0.5
"""In pitches."""
_ROLLS = ((0.5, 0.5), (0.25, 0.2))
"""Every junction of the joins is inside one of these."""


def stagger_joins(torus: Torus, pitch: float) -> Torus:
    """The torus with each seam of a join that lies between two crossings slid aside until its pieces are equal.

    A crossing whose two seams slide opposite ways becomes two junctions, with a new seam between them.
    """
    flat, seams = torus.flat, torus.seams
    between_crossings = (np.bincount(torus.ends.ravel())[torus.ends] == 4).all(axis=1)
    chosen = np.flatnonzero(torus.is_join & seams.free & between_crossings)
    left, right = flat.areas[flat.piece_index(seams.side_ids[chosen])].T
    chords = np.diff(seams.chains.ends[chosen], axis=1)[:, 0]
    slides = (left - right) / (2 * bezier.norms(chords))
    counts = (np.abs(slides) > _LEAST_SLIDE * pitch) & (np.abs(slides) < _MOST_SLIDE * pitch)
    if counts.sum() < 2:
        return torus
    moves = bezier.to_left(bezier.units(chords)) * slides[:, None]
    cut = torus.lay_out(torus.find_offsets())
    for shares in _ROLLS:
        cut = _part_crossings(roll(cut, shares), seams.ids[chosen[counts]], moves[counts])
    return glue(roll(cut, (0, 0)))


def _part_crossings(cut: Cut, ids: Ids, moves: Points) -> Cut:
    move_of = dict(zip(cut.seam_index(ids).tolist(), moves, strict=True))
    headings = halfedge.headings(cut.chains)
    ends, links = cut.chains.ends.reshape(-1, 2).copy(), []
    for junction in np.setdiff1d(cut.ends[list(move_of)], cut.ends[~cut.seams.free]).tolist():
        edges = np.flatnonzero(cut.origins == junction).tolist()
        sliding = [edge for edge in edges if halfedge.seam_of(edge) in move_of]
        stems = np.setdiff1d(edges, sliding)
        if len(sliding) != 2 or len(stems) != 2:
            continue
        own_moves = np.array([move_of[halfedge.seam_of(edge)] for edge in sliding])
        ahead = (own_moves @ bezier.as_pairs(np.exp(1j * headings[stems])).T).argmax(axis=1)
        if ahead[0] != ahead[1]:
            ends[sliding] = ends[stems[ahead]] = cut.junctions[junction] + own_moves
            links.append(bezier.lines(*ends[sliding]))
    if not links:
        return cut
    seam_ends = ends.reshape(-1, 2, 2)
    moved = np.flatnonzero((seam_ends != cut.chains.ends).any(axis=(1, 2))).tolist()
    seams = cut.seams.redraw({seam: fit_chain(cut.chains[seam], seam_ends[seam]) for seam in moved})
    return assemble(Seams.concatenate(seams, Seams.of(links)), cut)

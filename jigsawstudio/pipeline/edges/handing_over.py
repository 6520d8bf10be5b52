"""Shortening the edge pieces' sides in a cut that need not lock, by handing a part of each to a piece behind."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.geometry.arrays import Curves, Mask
from jigsawstudio.model.assembly import assemble, remove_seams
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import Seams
from jigsawstudio.pipeline.edges.sharing import are_on_edge, measure_edge_lengths
from jigsawstudio.pipeline.plan.noding import node_ends
from jigsawstudio.styles.contract import Job

_ROUNDS = 2
_SHORTEST_SIDE = 0.8
"""In pitches. A shorter side stays whole."""
_FEET = np.linspace(0.3, 0.7, 17)
_MOST_SLANT = np.radians(25)
_CLEAR_NECKS = 1.25
"""A new seam ends this far from every junction."""
_LEAST_CONTACT_NECKS = 2.5
"""The length of seam across which a part may join another piece."""
_LEAST_KEPT = 0.4
"""In square pitches: what the edge piece must keep."""


def hand_over_edge(cut: Cut, job: Job) -> Cut:
    """The cut with more pieces on its edge and as many in all. Only pieces in the job's region change."""
    for _ in range(_ROUNDS):
        polygons = cut.polygons()
        is_own = shapely.intersects(job.region.area, shapely.point_on_surface(polygons))
        is_own &= cut.is_plain & ~shapely.intersects(job.obstacles, polygons)
        sides = np.flatnonzero(are_on_edge(cut) & (cut.chains.lengths > _SHORTEST_SIDE * job.pitch))
        sides = sides[is_own[cut.sides[sides, 0]]]
        sides = sides[np.unique(cut.sides[sides, 0], return_index=True)[1]]
        chords = [chord for side in sides if (chord := _find_chord(cut, side, job.material.min_neck)) is not None]
        if not chords:
            break
        # Every end of a chord lands, so the chords are the last seams of the new cut.
        divided = assemble(node_ends(cut.seams, Seams.of(chords), np.ones((len(chords), 2), bool)), cut)
        takers = divided.piece_mask(divided.piece_index(cut.piece_ids[is_own & (measure_edge_lengths(cut) == 0)]))
        cut = _give_parts_away(divided, len(chords), takers, job)
    return cut


def _find_chord(cut: Cut, side: int, neck: float) -> Curves | None:
    """The shortest straight seam across a piece from near the middle of its side, about square to it."""
    chain, seams = cut.chains[side], cut.seams_of(cut.sides[side, :1])
    seams = seams[~are_on_edge(cut)[seams]]
    if not len(seams):
        return None
    table, along = arclength_table(chain)
    parameters = np.interp(_FEET * along[-1], along, table)
    feet = bezier.point_at(chain, parameters)
    normals = bezier.to_left(bezier.units(bezier.point_at(chain, parameters + 1e-4) - feet))
    seam, at, lengths = cut.chains.take(seams).nearest(feet)
    seam = seams[seam]
    heads = np.array([bezier.point_at(cut.chains[index], place) for index, place in zip(seam, at, strict=True)])
    is_square = ((heads - feet) * normals).sum(axis=1) > lengths * np.cos(_MOST_SLANT)
    is_clear = bezier.norms(cut.chains.ends[seam] - heads[:, None]).min(axis=1) > _CLEAR_NECKS * neck
    good = np.flatnonzero(is_square & is_clear & cut.seams.free[seam])
    if not len(good):
        return None
    best = good[(lengths + np.abs(_FEET - 0.5) * 4 * neck)[good].argmin()]
    return bezier.lines(feet[best], heads[best])


def _give_parts_away(cut: Cut, chord_count: int, takers: Mask, job: Job) -> Cut:
    """Merge a part beside each chord into one of the `takers`, or else remove the chord again."""
    removed = []
    for chord in range(len(cut.seams) - chord_count, len(cut.seams)):
        removed.append(chord)
        parts = cut.sides[chord][np.argsort(cut.areas[cut.sides[chord]])]
        for given, kept in (parts, parts[::-1]):
            seams = np.flatnonzero((cut.sides == given).any(axis=1) & cut.seams.inner)
            across = cut.sides[seams].sum(axis=1) - given
            fits = takers[across] & ~np.isin(across, across[cut.seams.pinned[seams]])
            fits &= cut.chains.lengths[seams] > _LEAST_CONTACT_NECKS * job.material.min_neck
            if fits.any() and cut.areas[kept] > _LEAST_KEPT * job.pitch**2:
                best = np.flatnonzero(fits)[cut.areas[across[fits]].argmin()]
                removed[-1], takers[across[best]] = int(seams[best]), False
                break
    return remove_seams(cut, removed)

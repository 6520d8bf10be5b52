"""The cut of a puzzle that wraps, glued into a graph on a torus and laid out flat again.

Flat, such a cut has each seam of its two joins twice, as parts of the outline on opposite sides. On the torus it has
each once. Laid out with some pieces moved round, a join is made of inner seams, which any tool can check or change.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arrays import Box, Curves, Floats, IndexPairs, Indices, Labels, Mask, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.assembly import SNAP, assemble, split
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.pipeline.plan.skeleton import number_seams

Steps = NDArray[np.int64]
"""Moves by whole widths and heights of the repeat, with the two in the last axis."""

AROUND: Steps = np.array([step for step in product((-1, 0, 1), repeat=2) if any(step)])
"""From a copy of the puzzle to the eight that surround it."""

_SAME_LINE = 0.01
"""In mm: how far the two copies of a join may differ."""
_SAME_JUNCTION = 2 * SNAP
_FLATNESS = 0.002
_STRAY, _MOST_SWEEPS = 1.15, 3
"""A piece moves to the other side if it has this many times the contact there."""
_BOND = 20
"""How much more a whimsy's wall or a pinned seam counts as contact."""
_ROLL_LEEWAY = 0.12
"""How far, as a share of the repeat, a roll may miss its aim to part the pieces cleanly."""


class BrokenJoin(ValueError):
    """A part of the outline has no copy on the opposite side."""

    def __init__(self, place: Points) -> None:
        super().__init__("the two sides of a join differ")
        self.place = place


def period_of(repeat: Box) -> Floats:
    """The width and the height."""
    return np.subtract(repeat[2:], repeat[:2])


@dataclass(frozen=True, eq=False)
class Torus:
    """Each seam once, drawn beside its left piece as that lies in the `flat` cut."""

    flat: Cut
    repeat: Box
    seams: Seams
    steps: Steps
    """For each seam, the move that takes its right piece up against it. It is zero except along the joins."""
    junctions: Points
    ends: IndexPairs
    end_steps: Steps
    """For each end of each seam, the move that takes its junction there."""

    @property
    def is_join(self) -> Mask:
        return np.asarray(self.steps.any(axis=1))

    def find_offsets(self, shares: tuple[float, float] = (0, 0)) -> Steps:
        """For each piece, the move round that brings it into the repeat, or into that moved by these shares.

        A piece that would stick out goes where more of its neighbours are, and a whimsy keeps its own round it.
        """
        places = (self.flat.centroids - self.repeat[:2]) / period_of(self.repeat)
        starts = [_find_widest_gap(at % 1, share) if share else 0 for at, share in zip(places.T, shares, strict=True)]
        offsets = -np.floor(places - starts).astype(np.int64)
        walls = self.seams.kinds == SeamKind.WHIMSY
        neighbours, whimsies = self.flat.piece_index(self.seams.side_ids[walls]).T
        offsets[neighbours] = offsets[whimsies] - self.steps[walls]
        # Back in the repeat, a whimsy must lie where its design and its engraving have it.
        return self._gather_strays(offsets, may_move=~self.flat.is_whimsy | any(shares))

    def _gather_strays(self, offsets: Steps, may_move: Mask) -> Steps:
        """Iterated conditional modes: each piece on the outside takes the offset that joins most of its boundary."""
        sides = self.flat.piece_index(self.seams.side_ids)
        shared = (sides != NOTHING).all(axis=1) & (sides[:, 0] != sides[:, 1])
        weights = self.seams.chains.lengths * np.where(self.seams.free, 1, _BOND)
        own, other = sides[shared].ravel(), sides[shared, ::-1].ravel()
        steps = np.stack([-self.steps[shared], self.steps[shared]], axis=1).reshape(-1, 2)
        weights, order = np.repeat(weights[shared], 2), np.argsort(own, kind="stable")
        starts = ragged.starts_of(np.bincount(own, minlength=len(offsets)))
        for _ in range(_MOST_SWEEPS):
            is_parted = (offsets[other] + steps != offsets[own]).any(axis=1)
            parted, joined = (np.bincount(own, weights * which, len(offsets)) for which in (is_parted, ~is_parted))
            for piece in np.flatnonzero(may_move & (parted > _STRAY * joined)).tolist():
                edges = order[starts[piece] : starts[piece + 1]]
                options = np.concatenate([offsets[piece, None], offsets[other[edges]] + steps[edges]])
                contacts = (options[:, None] == options[1:]).all(axis=2) @ weights[edges]
                contacts[0] *= _STRAY
                offsets[piece] = options[contacts.argmax()]
        return offsets

    def lay_out(self, offsets: Steps) -> Cut:
        """The flat cut with each piece moved by its offset. Seams and pieces keep their ids."""
        left, right = self.flat.piece_index(self.seams.side_ids).T
        parted = (right != NOTHING) & (offsets[right] != offsets[left] + self.steps).any(axis=1)
        own = self._place(np.arange(len(left)), offsets[left]).set_fields(parted, kind=SeamKind.OUTLINE, right=NOTHING)
        twins = self._place(np.flatnonzero(parted), (offsets[right] - self.steps)[parted]).chains
        twins = twins.take(np.arange(len(twins)), np.ones(len(twins), bool))
        copies = Seams.of(twins, kind=SeamKind.OUTLINE, left=self.seams.side_ids[parted, 1])
        return replace(assemble(Seams.concatenate(own, copies), self.flat), repeat=self.repeat)

    def _place(self, which: Indices, offsets: Steps) -> Seams:
        seams, period = self.seams.take(which), period_of(self.repeat)
        moves = offsets * period
        curves = seams.chains.curves + np.repeat(moves, np.diff(seams.chains.starts), axis=0)[:, None]
        # Every end is worked out from its junction by the one formula, so that those which meet are equal to the bit.
        ends = self.junctions[self.ends[which]] + (self.end_steps[which] + offsets[:, None]) * period
        placed = Seams(Chains(curves, seams.chains.starts).with_ends(ends), seams.records)
        return placed.set_fields(seams.has_base, base=(seams.bases + moves[:, None])[seams.has_base])


def fit_chain(chain: Curves, ends: Points) -> Curves:
    """An open chain turned and scaled so that it runs exactly between two points."""
    points, (start, end) = bezier.as_complex(chain), bezier.as_complex(ends)
    fitted = bezier.as_pairs(start + (points - points[0, 0]) * (end - start) / (points[-1, 3] - points[0, 0]))
    fitted[0, 0], fitted[-1, 3] = ends
    return fitted


def roll(cut: Cut, shares: tuple[float, float]) -> Cut:
    """The cut with about these shares of it moved from the left to the right, and from the top to the bottom.

    With shares of zero, every piece comes back into the repeat.
    """
    torus = glue(cut)
    return torus.lay_out(torus.find_offsets(shares))


def forget_join_tabs(cut: Cut) -> Cut:
    """The cut with no tab on record along its outline, since editing one copy of a join would break it."""
    return cut.with_seams(cut.seams.set_fields(cut.seams.on_boundary, tab_shape=b"", base=0))


def change_rolled(cut: Cut, change: Callable[[Cut], Cut]) -> Cut:
    """`change(cut)`. Tools expect no tab on the outline, so the records of those are put aside meanwhile."""
    aside = cut.seams.take(cut.seams.on_boundary & cut.seams.has_base)
    changed = change(forget_join_tabs(cut))
    seams = changed.seam_index(aside.ids)
    fields = {name: aside.records[name][seams != NOTHING] for name in ("tab_shape", "base")}
    return changed.with_seams(changed.seams.set_fields(seams[seams != NOTHING], **fields))


def glue(cut: Cut) -> Torus:
    """The torus of a cut that has a `repeat`. Raises `BrokenJoin` if its opposite sides do not fit."""
    assert cut.repeat
    period = period_of(cut.repeat)
    seams = number_seams(_node_opposite_sides(cut.seams, period), cut)
    points, ends = halfedge.junctions_of(seams.chains)
    on_outline = seams.kinds == SeamKind.OUTLINE
    labels = _label_same_junctions(points, np.unique(ends[on_outline]), period)
    end_steps = np.rint((points - points[labels]) / period).astype(np.int64)[ends]
    ends = labels[ends]

    is_speck = on_outline & (ends[:, 0] == ends[:, 1]) & (seams.chains.lengths < 2 * _SAME_JUNCTION)
    outline = np.flatnonzero(on_outline & ~is_speck)
    twins = outline[_find_twins(seams.chains.take(outline), ends[outline], period)]
    is_whimsy = cut.is_whimsy[cut.piece_index(seams.side_ids[:, 0])]
    rank = np.arange(len(seams)) + len(seams) * is_whimsy  # a whimsy lies on the right of its wall
    joins, copies = (side[rank[outline] < rank[twins]] for side in (outline, twins))

    steps = np.zeros((len(seams), 2), np.int64)
    steps[joins] = end_steps[joins, 0] - end_steps[copies, 1]
    kinds = np.where(is_whimsy[copies], SeamKind.WHIMSY, SeamKind.INNER)
    seams = seams.set_fields(joins, kind=kinds, right=seams.side_ids[copies, 0])
    kept = ~is_speck & ~np.isin(np.arange(len(seams)), copies)
    return Torus(cut, cut.repeat, seams.take(kept), steps[kept], points, ends[kept], end_steps[kept])


def _node_opposite_sides(seams: Seams, period: Floats) -> Seams:
    """The seams with the outline divided wherever its copy has a junction, and where three or four copies meet."""
    from scipy.spatial import KDTree

    outline = np.flatnonzero(seams.kinds == SeamKind.OUTLINE)
    chains = seams.chains.take(outline)
    junctions = chains.ends[:, 0]
    copies = (junctions + AROUND[:, None] * period).reshape(-1, 2)
    low, high = chains.boxes[:, :2].min(axis=0) - _SAME_LINE, chains.boxes[:, 2:].max(axis=0) + _SAME_LINE
    copies = copies[((copies >= low) & (copies <= high)).all(axis=1)]
    copies = np.concatenate([copies, _find_meeting_points(chains.curves[:, 0], period)])
    copies = copies[KDTree(junctions).query(copies)[0] > _SAME_JUNCTION]
    if not len(copies):
        return seams
    copies = copies[np.unique(_label_same_junctions(copies, np.arange(len(copies)), 4 * period))]
    seam, parameters, distances = chains.nearest(copies)
    lands = distances < _SAME_JUNCTION
    return split(seams, outline[seam[lands]], parameters[lands])[0] if lands.any() else seams


def _find_meeting_points(joints: Points, period: Floats) -> Points:
    """Those joints of an outline that lie on more than one copy of it, as a rectangle's corners do."""
    labels = _label_same_junctions(joints, np.arange(len(joints)), period)
    steps = np.rint((joints - joints[labels]) / period).astype(np.int64)
    distinct = np.unique(np.column_stack([labels, steps]), axis=0)[:, 0]
    return joints[np.bincount(distinct)[labels] > 2]


def _wrap_into(points: Points, period: Floats) -> Points:
    return points % period % period  # twice, since a tiny negative number rounds up to the period itself


def _label_same_junctions(points: Points, candidates: Indices, period: Floats) -> Labels:
    """For each point, one of those that are the same on the torus. Only the candidates are compared."""
    from scipy.spatial import KDTree

    tree = KDTree(_wrap_into(points[candidates], period), boxsize=period)
    return label_components(len(points), candidates[tree.query_pairs(_SAME_JUNCTION, output_type="ndarray")])


def _find_twins(outline: Chains, ends: IndexPairs, period: Floats) -> Indices:
    """For each seam of the outline, its copy: the one with the same middle on the torus."""
    from scipy.spatial import KDTree

    middles = outline.flatten(_FLATNESS).resample(np.inf, least=2).points[1::3]
    wrapped = _wrap_into(middles, period)
    first, second = KDTree(wrapped, boxsize=period).query(wrapped, k=2)[1].T.clip(max=len(outline) - 1)
    twins = np.where(first == np.arange(len(outline)), second, first)
    moves = np.rint((middles[twins] - middles) / period) * period
    fits = (ends == ends[twins, ::-1]).all(axis=1) & (twins[twins] == np.arange(len(twins))) & moves.any(axis=1)
    fits &= bezier.norms(middles + moves - middles[twins]) < _SAME_JUNCTION
    if not fits.all():
        raise BrokenJoin(middles[~fits][0])
    return twins


def _find_widest_gap(places: Floats, aim: float) -> float:
    """The middle of the widest gap between the places that lies near `aim`, so that a roll parts no row."""
    places = np.concatenate([[0], np.sort(places), [1]])
    middles, widths = (places[1:] + places[:-1]) / 2, np.diff(places)
    misses = np.abs(middles - aim)
    return float(middles[np.where(misses <= _ROLL_LEEWAY, widths, -misses).argmax()])

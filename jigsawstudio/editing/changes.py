"""The difference between two cuts: what an undo step stores."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import Box, Indices, Mask, Records
from jigsawstudio.geometry.bezier import BATCH
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING, Seams


@dataclass(frozen=True, eq=False)
class _Unshared:
    """What one cut has and the other has not. `engravings` is None when both have the same."""

    seams: Seams
    pieces: Records
    engravings: Chains | None
    repeat: Box | None


@dataclass(frozen=True, eq=False)
class CutChange:
    """Holds only the seams and pieces that differ, and gives back either cut bit for bit."""

    old: _Unshared
    new: _Unshared

    @staticmethod
    def between(old: Cut, new: Cut) -> "CutChange":
        """The change that turns `old` into `new`. Seams and pieces are matched by id."""
        old_seams, new_seams = _match_seams(old, new)
        old_pieces, new_pieces = _match_records(old.pieces, new.pieces, new.piece_index(old.piece_ids))
        same_engravings = _bytes_of(old.engravings) == _bytes_of(new.engravings)

        def leave_out(cut: Cut, seams: Indices, pieces: Indices) -> _Unshared:
            engravings = None if same_engravings else cut.engravings
            return _Unshared(cut.seams.without(seams), np.delete(cut.pieces, pieces), engravings, cut.repeat)

        return CutChange(leave_out(old, old_seams, old_pieces), leave_out(new, new_seams, new_pieces))

    def apply(self, cut: Cut) -> Cut:
        """The new cut, given the old one."""
        return _exchange(cut, self.old, self.new)

    def revert(self, cut: Cut) -> Cut:
        """The old cut, given the new one."""
        return _exchange(cut, self.new, self.old)

    @property
    def is_empty(self) -> bool:
        counts = (len(part) for side in (self.old, self.new) for part in (side.seams, side.pieces))
        return self.old.engravings is None and not any(counts)


def _bytes_of(chains: Chains) -> tuple[bytes, bytes]:
    return chains.curves.tobytes(), chains.starts.tobytes()


def _find_unequal_rows(first: np.ndarray, second: np.ndarray) -> Mask:
    """Which rows differ in any bit: `==` would take -0.0 for 0.0, and a file spells them differently."""
    differ = np.zeros(len(first), bool)
    if len(first):
        word = f"u{math.gcd(first.strides[0], 8)}"  # the widest unsigned integer that divides a row
        unequal_words = first.ravel().view(word) != second.ravel().view(word)
        words_per_row = len(unequal_words) // len(first)
        differ[np.flatnonzero(unequal_words) // words_per_row] = True
    return differ


def _match_records(old: Records, new: Records, index_in_new: Indices) -> tuple[Indices, Indices]:
    """The records that both have unchanged, as their indices in `old` and in `new`."""
    in_old = np.flatnonzero(index_in_new != NOTHING)
    in_new = index_in_new[in_old]
    equal = ~_find_unequal_rows(old.take(in_old), new.take(in_new))
    return in_old[equal], in_new[equal]


def _match_seams(old: Cut, new: Cut) -> tuple[Indices, Indices]:
    """The seams with the same record and the same curves in both, as their indices in `old` and in `new`."""
    in_old, in_new = _match_records(old.seams.records, new.seams.records, new.seam_index(old.seams.ids))
    same_count = np.diff(old.chains.starts)[in_old] == np.diff(new.chains.starts)[in_new]
    in_old, in_new = in_old[same_count], in_new[same_count]

    old_curves, starts = ragged.gather(old.chains.starts, in_old)
    new_curves, _ = ragged.gather(new.chains.starts, in_new)
    moved = np.zeros(len(old_curves), bool)
    for start in range(0, len(old_curves), BATCH):
        batch = slice(start, start + BATCH)
        before = old.chains.curves.take(old_curves[batch], axis=0)
        after = new.chains.curves.take(new_curves[batch], axis=0)
        moved[batch] = _find_unequal_rows(before, after)
    reshaped = np.searchsorted(starts, np.flatnonzero(moved), side="right") - 1
    return np.delete(in_old, reshaped), np.delete(in_new, reshaped)


def _exchange(cut: Cut, leaving: _Unshared, coming: _Unshared) -> Cut:
    seams = Seams.concatenate(cut.seams, coming.seams)
    staying = np.delete(np.arange(len(seams)), cut.seam_index(leaving.seams.ids))
    seams = seams.take(staying[np.argsort(seams.ids[staying], kind="stable")])

    staying_pieces = np.delete(cut.pieces, cut.piece_index(leaving.pieces["id"]))
    pieces = np.concatenate([staying_pieces, coming.pieces])
    engravings = cut.engravings if coming.engravings is None else coming.engravings
    return Cut(seams, pieces[np.argsort(pieces["id"])], engravings, coming.repeat)

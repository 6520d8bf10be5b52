"""The difference between two cuts: what an undo step stores."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.bezier import BATCH
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING, Seams


@dataclass(frozen=True, eq=False)
class _Own:
    """What one cut has and the other has not. `engravings` is None when both have the same."""

    seams: Seams
    pieces: np.ndarray
    engravings: Chains | None


@dataclass(frozen=True, eq=False)
class CutChange:
    """Holds only the seams and pieces that differ, and gives back either cut bit for bit."""

    old: _Own
    new: _Own

    @staticmethod
    def between(old: Cut, new: Cut) -> "CutChange":
        seams, pieces = _same_seams(old, new), _same_pieces(old, new)
        alike = _bytes_of(old.engravings) == _bytes_of(new.engravings)
        sides = [
            _Own(cut.seams.without(same_seams), np.delete(cut.pieces, same_pieces), None if alike else cut.engravings)
            for cut, same_seams, same_pieces in zip((old, new), seams, pieces, strict=True)
        ]
        return CutChange(*sides)

    def apply(self, cut: Cut) -> Cut:
        return _exchanged(cut, self.old, self.new)

    def revert(self, cut: Cut) -> Cut:
        return _exchanged(cut, self.new, self.old)

    @property
    def is_empty(self) -> bool:
        counts = (len(part) for own in (self.old, self.new) for part in (own.seams, own.pieces))
        return self.old.engravings is None and not any(counts)


def _bytes_of(chains: Chains) -> tuple[bytes, bytes]:
    return chains.curves.tobytes(), chains.starts.tobytes()


def _differ(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Which rows differ in any bit: `==` would take -0.0 for 0.0, and a file spells them differently."""
    differ = np.zeros(len(a), bool)
    if len(a):
        word = f"u{math.gcd(a.strides[0], 8)}"
        unequal = a.ravel().view(word) != b.ravel().view(word)
        differ[np.flatnonzero(unequal) // (len(unequal) // len(a))] = True
    return differ


def _same_records(old: np.ndarray, new: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """The indices of equal records, as a row for `old` and a row for `new`."""
    pairs = np.stack([np.flatnonzero(partners != NOTHING), partners[partners != NOTHING]])
    return pairs[:, ~_differ(old.take(pairs[0]), new.take(pairs[1]))]


def _same_pieces(old: Cut, new: Cut) -> np.ndarray:
    return _same_records(old.pieces, new.pieces, new.piece_index(old.pieces["id"]))


def _same_seams(old: Cut, new: Cut) -> np.ndarray:
    pairs = _same_records(old.seams.records, new.seams.records, new.seam_index(old.seams.records["id"]))
    pairs = pairs[:, np.diff(old.chains.starts)[pairs[0]] == np.diff(new.chains.starts)[pairs[1]]]
    (before, starts), (after, _) = (
        ragged.gather(old.chains.starts, pairs[0]),
        ragged.gather(new.chains.starts, pairs[1]),
    )
    differ = np.zeros(len(before), bool)
    for start in range(0, len(before), BATCH):
        batch = slice(start, start + BATCH)
        differ[batch] = _differ(
            old.chains.curves.take(before[batch], axis=0), new.chains.curves.take(after[batch], axis=0)
        )
    return np.delete(pairs, np.searchsorted(starts, np.flatnonzero(differ), side="right") - 1, axis=1)


def _exchanged(cut: Cut, leaving: _Own, coming: _Own) -> Cut:
    engravings = cut.engravings if coming.engravings is None else coming.engravings
    seams = Seams.joined(cut.seams, coming.seams)
    staying = np.delete(np.arange(len(seams)), cut.seam_index(leaving.seams.records["id"]))
    pieces = np.concatenate([np.delete(cut.pieces, cut.piece_index(leaving.pieces["id"])), coming.pieces])
    return Cut(
        seams.take(staying[np.argsort(seams.records["id"][staying], kind="stable")]),
        pieces[np.argsort(pieces["id"])],
        engravings,
    )

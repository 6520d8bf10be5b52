"""The difference between two cuts: what an undo step stores."""

from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry import ragged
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
    if not len(a):
        return np.zeros(0, bool)
    return (a.reshape(len(a), -1).view(np.uint8) != b.reshape(len(b), -1).view(np.uint8)).any(axis=1)


def _same_records(old: np.ndarray, new: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """The indices of equal records, as a row for `old` and a row for `new`."""
    pairs = np.stack([np.flatnonzero(partners != NOTHING), partners[partners != NOTHING]])
    return pairs[:, ~_differ(old.take(pairs[0]), new.take(pairs[1]))]


def _same_pieces(old: Cut, new: Cut) -> np.ndarray:
    return _same_records(old.pieces, new.pieces, new.piece_index(old.pieces["id"]))


def _same_seams(old: Cut, new: Cut) -> np.ndarray:
    pairs = _same_records(old.seams.records, new.seams.records, new.seam_index(old.seams.records["id"]))
    pairs = pairs[:, np.diff(old.chains.starts)[pairs[0]] == np.diff(new.chains.starts)[pairs[1]]]
    before, after = old.chains.take(pairs[0]), new.chains.take(pairs[1])
    return pairs[:, ragged.sums(_differ(before.curves, after.curves), before.starts) == 0]


def _exchanged(cut: Cut, leaving: _Own, coming: _Own) -> Cut:
    engravings = cut.engravings if coming.engravings is None else coming.engravings
    seams = Seams.joined(cut.seams.without(cut.seam_index(leaving.seams.records["id"])), coming.seams)
    pieces = np.concatenate([np.delete(cut.pieces, cut.piece_index(leaving.pieces["id"])), coming.pieces])
    return Cut(seams.take(np.argsort(seams.records["id"])), pieces[np.argsort(pieces["id"])], engravings)

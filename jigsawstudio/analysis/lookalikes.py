"""Seams so alike that a piece would fit in a wrong place.

A seam's *form* is a fixed number of evenly spaced points along it, with its chord laid level. Forms are compared by
spatial hashing on the few coordinates that tell them apart best, and then point by point.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.arrays import ComplexPoints, Floats, IndexPairs, Indices, Mask, Starts
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import in_parallel, kernel
from jigsawstudio.model.cut import Cut

Forms: TypeAlias = ComplexPoints
"""Shape (n, _STEPS + 1). A row of nan stands for a seam that is not compared."""

FLATNESS = 0.04
"""In mm: well under any kerf that is worth comparing by."""
_STEPS = 24
_KEY_LENGTH = 8
"""So many coordinates rule out nearly every pair before their points are compared."""
_KEY_SAMPLE = 500
"""So many forms are enough to choose those coordinates by."""
_SIDE = 32
"""The first three of them index a cube of cells, one kerf wide, that wraps round after this many."""
_NO_MATCH = -1
_THREAD_SHARE = 1000


class _Keyed(NamedTuple):
    """Forms with their seams, their keys in kerfs, and their cells of the cube."""

    seams: Indices
    keys: Floats
    cells: NDArray[np.int16]


def find_lookalike_seams(cut: Cut, kerf: float, lines: Polylines | None = None) -> IndexPairs:
    """Pairs of inner seams that stay within the kerf of each other when laid end on end. `lines` saves flattening."""
    return Likeness(sample_forms(lines or cut.chains.flatten(FLATNESS), cut.seams.inner), kerf).pairs()


def sample_forms(lines: Polylines, inner: Mask | np.bool_ = np.True_) -> Forms:
    """The form of each `inner` line.

    A line that never turns back on itself holds nothing, so nobody would take it for a fit: its form is nan.
    """
    points = lines.resample(np.inf, _STEPS).points.view(complex).reshape(len(lines), -1)
    chords, middles = points[:, -1] - points[:, 0], (points[:, :1] + points[:, -1:]) / 2
    forms = (points - middles) * np.exp(-1j * np.angle(chords))[:, None]
    steps = np.diff(points, axis=1)
    headings = np.cumsum(np.angle(steps * np.roll(steps, 1, axis=1).conj()), axis=1)
    turns_back = np.ptp(headings, axis=1) > np.pi
    forms[~inner | ~turns_back | (chords == 0)] = np.nan
    return forms


class Likeness:
    """Forms, kept ready for finding those within `kerf` of each other while some of them change."""

    def __init__(self, forms: Forms, kerf: float) -> None:
        self._kerf = float(kerf)
        self._forms = _turn_upright(forms)
        self._key_columns = _choose_key_columns(self._forms[np.isfinite(forms[:, 0])][:_KEY_SAMPLE].view(float))
        self._keys, self._cells = self._make_keys(self._forms)

    def change(self, which: Indices, forms: Forms) -> None:
        """Replace some of the forms."""
        self._forms[which] = _turn_upright(forms)
        self._keys[which], self._cells[which] = self._make_keys(self._forms[which])

    def pairs(self, among: Indices | None = None) -> IndexPairs:
        """Pairs of forms that are alike, either way round: one for each form (of `among`) that has a match.

        A form is paired with an earlier one if it can be, so changing the later of each pair leaves no two alike.
        """
        forms, compared = self._forms, np.isfinite(self._forms[:, 0])
        members = np.flatnonzero(compared)
        asked = members if among is None else among[compared[among]]
        if not len(asked) or not self._kerf:
            return np.empty((0, 2), np.int64)
        # Only a form that hardly bulges either way can match another's reverse.
        level = asked[forms[asked].imag.mean(axis=1) < self._kerf]
        sought_forms = np.concatenate([forms[asked], -forms[level, ::-1]])
        sought = _Keyed(np.concatenate([asked, level]), *self._make_keys(sought_forms))

        members = members[np.argsort(self._cells[members], kind="stable")]
        listed = _Keyed(members, self._keys.take(members, axis=0), self._cells[members])
        cell_starts = ragged.starts_of(np.bincount(listed.cells, minlength=_SIDE**3))
        matches = np.full(len(sought_forms), _NO_MATCH)

        def work(first: int, last: int) -> None:
            _match(sought, sought_forms, listed, cell_starts, forms, self._kerf, first, last, matches)

        in_parallel(work, len(matches), _THREAD_SHARE)
        pairs = np.stack([sought.seams, matches], axis=1)[matches != _NO_MATCH]
        return np.unique(np.sort(pairs, axis=1), axis=0)

    def _make_keys(self, forms: Forms) -> tuple[Floats, NDArray[np.int16]]:
        keys = np.nan_to_num(forms.view(float).take(self._key_columns, axis=1)) / (self._kerf or 1)
        cells = (np.floor(keys[:, :3]).astype(np.int64) % _SIDE) @ (_SIDE**2, _SIDE, 1)
        return keys, cells.astype(np.int16)


def _turn_upright(forms: Forms) -> Forms:
    """Each form turned, by half a turn if need be, to bulge upward."""
    return np.where(forms.imag.mean(axis=1)[:, None] < 0, -forms[:, ::-1], forms)


def _choose_key_columns(coordinates: Floats) -> list[int]:
    """The columns that vary most beyond what the earlier ones explain: the pivots of a Cholesky factorisation."""
    centred = coordinates - coordinates.sum(axis=0) / max(len(coordinates), 1)
    scatter, chosen = np.einsum("ij,ik->jk", centred, centred), []
    for _ in range(_KEY_LENGTH):
        chosen.append(best := int(scatter.diagonal().argmax()))
        scatter = scatter - np.outer(scatter[best], scatter[best]) / max(scatter[best, best], 1e-9)
    return chosen


@kernel
def _match(
    sought: _Keyed,
    sought_forms: Forms,
    listed: _Keyed,
    cell_starts: Starts,
    forms: Forms,
    kerf: float,
    first: int,
    last: int,
    matches: Indices,
) -> None:
    """For each sought form, the earliest other seam that is like it, from its own cell and the 26 around."""
    for row in range(first, last):
        home = sought.cells[row]
        for step in range(27):
            x, y, z = home // _SIDE**2 + step // 9 - 1, home // _SIDE + step // 3 % 3 - 1, home + step % 3 - 1
            cell = (x % _SIDE * _SIDE + y % _SIDE) * _SIDE + z % _SIDE
            for slot in range(cell_starts[cell], cell_starts[cell + 1]):
                other, apart = listed.seams[slot], 0.0
                for k in range(_KEY_LENGTH):
                    apart = max(apart, abs(sought.keys[row, k] - listed.keys[slot, k]))
                if apart >= 1 or other == sought.seams[row]:
                    continue
                for k in range(_STEPS + 1):
                    miss = sought_forms[row, k] - forms[other, k]
                    if miss.real * miss.real + miss.imag * miss.imag >= kerf * kerf:
                        break
                else:
                    if matches[row] == _NO_MATCH or other < matches[row]:
                        matches[row] = other
                    break

"""Seams so alike that a piece would fit in a wrong place."""

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import in_parallel, kernel
from jigsawstudio.model.cut import Cut

_SAMPLES = 24
_MARKS = 8
_SIDE = 32
"""Forms are sorted into a cube of cells that wraps round after this many."""
FLATNESS = 0.04


def find_lookalike_seams(cut: Cut, kerf: float, lines: Polylines | None = None) -> np.ndarray:
    """Pairs of inner seams that stay within the kerf of each other when laid end on end. `lines` saves flattening."""
    return Likeness(sample_forms(lines or cut.chains.flatten(FLATNESS), cut.seams.inner), kerf).pairs()


def sample_forms(lines: Polylines, inner: np.ndarray | np.bool_ = np.True_) -> np.ndarray:
    """Even points along each line as complex numbers, with its chord laid level.

    A line that never turns back on itself holds nothing, so nobody would take it for a fit: its form is nan.
    """
    points = lines.resampled(np.inf, _SAMPLES).points.view(complex).reshape(len(lines), -1)
    chords = points[:, -1] - points[:, 0]
    steps = np.diff(points, axis=1)
    headings = np.cumsum(np.angle(steps * np.roll(steps, 1, axis=1).conj()), axis=1)
    forms = (points - (points[:, :1] + points[:, -1:]) / 2) * np.exp(-1j * np.angle(chords))[:, None]
    forms[~inner | (np.ptp(headings, axis=1) <= np.pi) | (chords == 0)] = np.nan
    return forms


class Likeness:
    """Forms, kept ready for finding those within `kerf` of each other while some of them change."""

    def __init__(self, forms: np.ndarray, kerf: float) -> None:
        self._kerf = kerf
        self._upright = _upright(forms)
        self._telling = _telling(self._upright[np.isfinite(forms[:, 0])][:500].view(float))
        self._marks, self._cells = self._marked(self._upright)

    def change(self, which: np.ndarray, forms: np.ndarray) -> None:
        self._upright[which] = _upright(forms)
        self._marks[which], self._cells[which] = self._marked(self._upright[which])

    def _marked(self, forms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The telling coordinates in kerfs, and the cell of the cube that the first three fall in."""
        marks = np.nan_to_num(forms.view(float).take(self._telling, axis=1)) / (self._kerf or 1)
        return marks, (np.floor(marks[:, :3]).astype(np.int64) % _SIDE @ (_SIDE**2, _SIDE, 1)).astype(np.int16)

    def pairs(self, among: np.ndarray | None = None) -> np.ndarray:
        """Pairs of forms that are alike, either way round: one for each form (of `among`) that has a match.

        A form is paired with an earlier one if it can be, so changing the later of each pair leaves no two alike.
        """
        upright, known = self._upright, np.isfinite(self._upright[:, 0])
        members = np.flatnonzero(known)
        asked = members if among is None else among[known[among]]
        if not len(asked) or not self._kerf:
            return np.empty((0, 2), np.int64)
        # Only a form that hardly bulges either way can match another's reverse.
        level = asked[upright[asked].imag.mean(axis=1) < self._kerf]
        wanted, askers = np.concatenate([upright[asked], -upright[level, ::-1]]), np.concatenate([asked, level])
        members = members[np.argsort(self._cells[members], kind="stable")]
        starts = ragged.starts_of(np.bincount(self._cells[members], minlength=_SIDE**3))
        sought, marks, matches = self._marked(wanted), self._marks.take(members, axis=0), np.full(len(wanted), -1)

        def work(first: int, last: int) -> None:
            _match(wanted, askers, *sought, upright, members, marks, starts, float(self._kerf), first, last, matches)

        in_parallel(work, len(wanted), 1000)
        return np.unique(np.sort(np.stack([askers, matches], axis=1)[matches >= 0], axis=1), axis=0)


def _upright(forms: np.ndarray) -> np.ndarray:
    """Each form turned to bulge upward."""
    return np.where(forms.imag.mean(axis=1)[:, None] < 0, -forms[:, ::-1], forms)


def _telling(coordinates: np.ndarray) -> list[int]:
    """The few coordinates that best tell the rows apart: each varies most beyond what the earlier ones explain."""
    centred = coordinates - coordinates.sum(axis=0) / max(len(coordinates), 1)
    spread, chosen = np.einsum("ij,ik->jk", centred, centred), []
    for _ in range(_MARKS):
        chosen.append(best := int(spread.diagonal().argmax()))
        spread = spread - np.outer(spread[best], spread[best]) / max(spread[best, best], 1e-9)
    return chosen


@kernel
def _match(
    wanted: np.ndarray,
    askers: np.ndarray,
    sought: np.ndarray,
    cells: np.ndarray,
    forms: np.ndarray,
    members: np.ndarray,
    marks: np.ndarray,
    starts: np.ndarray,
    kerf: float,
    first: int,
    last: int,
    matches: np.ndarray,
) -> None:
    """`sought` and `marks` are the telling coordinates, in kerfs, of the wanted forms and of the members."""
    for row in range(first, last):
        home = cells[row]
        for step in range(27):
            x, y, z = home // _SIDE**2 + step // 9 - 1, home // _SIDE + step // 3 % 3 - 1, home + step % 3 - 1
            cell = (x % _SIDE * _SIDE + y % _SIDE) * _SIDE + z % _SIDE
            for slot in range(starts[cell], starts[cell + 1]):
                other, apart = members[slot], 0.0
                for k in range(_MARKS):
                    apart = max(apart, abs(sought[row, k] - marks[slot, k]))
                if apart >= 1 or other == askers[row]:
                    continue
                for k in range(_SAMPLES + 1):
                    miss = wanted[row, k] - forms[other, k]
                    if miss.real * miss.real + miss.imag * miss.imag >= kerf * kerf:
                        break
                else:
                    if matches[row] < 0 or other < matches[row]:
                        matches[row] = other
                    break

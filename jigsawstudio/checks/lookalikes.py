"""Seams so alike that a piece would fit in a wrong place."""

import numpy as np

from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.model.cut import Cut

_SAMPLES = 24
_MARKS = 8
_SIDE = 32
"""Forms are sorted into a cube of cells that wraps round after this many."""
FLATNESS = 0.04


def lookalike_seams(cut: Cut, kerf: float, lines: Polylines | None = None) -> np.ndarray:
    """Pairs of inner seams that stay within the kerf of each other when laid end on end. `lines` saves flattening."""
    return alike_forms(forms_of(lines or cut.chains.flatten(FLATNESS), cut.seams.inner), kerf)


def forms_of(lines: Polylines, inner: np.ndarray) -> np.ndarray:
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


def alike_forms(forms: np.ndarray, kerf: float, among: np.ndarray | None = None) -> np.ndarray:
    """Pairs of forms that are alike, either way round: one for each form (of `among`) that has a match.

    A form is paired with an earlier one if it can be, so changing the later of each pair leaves no two alike.
    """
    known = np.isfinite(forms[:, 0])
    asked = np.flatnonzero(known) if among is None else among[known[among]]
    if not len(asked) or not kerf:
        return np.empty((0, 2), np.int64)
    # Each form is turned to bulge upward. Only one that hardly bulges either way can match another's reverse.
    members = np.flatnonzero(known)
    bulge = forms.imag.mean(axis=1)
    upright = np.where(bulge[:, None] < 0, -forms[:, ::-1], forms)
    level = asked[np.abs(bulge[asked]) < kerf]
    wanted, askers = np.concatenate([upright[asked], -upright[level, ::-1]]), np.concatenate([asked, level])

    telling = _telling(upright[members[:500]].view(float))
    marks, sought = (rows.view(float)[:, telling] / kerf for rows in (upright[members], wanted))
    cells, places = (np.floor(rows[:, :3]).astype(np.int64) % _SIDE for rows in (marks, sought))
    keys = (cells @ (_SIDE**2, _SIDE, 1)).astype(np.int16)
    order, starts = np.argsort(keys, kind="stable"), ragged.starts_of(np.bincount(keys, minlength=_SIDE**3))
    matches = np.full(len(wanted), -1)
    sought, marks = np.ascontiguousarray(sought), np.ascontiguousarray(marks[order])
    _match(wanted, askers, sought, places, upright, members[order], marks, starts, float(kerf), matches)
    return np.unique(np.sort(np.stack([askers, matches], axis=1)[matches >= 0], axis=1), axis=0)


def _telling(coordinates: np.ndarray) -> list[int]:
    """The few coordinates that best tell the rows apart: each varies most beyond what the earlier ones explain."""
    centred = coordinates - coordinates.mean(axis=0)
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
    places: np.ndarray,
    forms: np.ndarray,
    members: np.ndarray,
    marks: np.ndarray,
    starts: np.ndarray,
    kerf: float,
    matches: np.ndarray,
) -> None:
    """`sought` and `marks` are the telling coordinates, in kerfs, of the wanted forms and of the members."""
    for row in range(len(wanted)):
        for step in range(27):
            x, y, z = places[row, 0] + step // 9 - 1, places[row, 1] + step // 3 % 3 - 1, places[row, 2] + step % 3 - 1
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

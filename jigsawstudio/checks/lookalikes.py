"""Seams so alike that a piece would fit in a wrong place."""

import numpy as np

from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.model.cut import Cut

_SAMPLES = 24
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
    """Pairs of forms that are alike, either way round. With `among`, only pairs that include one of those."""
    from scipy.spatial import KDTree

    known = np.flatnonzero(np.isfinite(forms[:, 0]))
    asked = known if among is None else np.intersect1d(among, known)
    if not len(asked):
        return np.empty((0, 2), np.int64)
    tree = KDTree(np.ascontiguousarray(forms[known, 2::4]).view(float), balanced_tree=False)
    both = np.concatenate([forms[asked], -forms[asked, ::-1]])
    sketches = np.ascontiguousarray(both[:, 2::4]).view(float)
    distances, others = tree.query(sketches, 4, p=np.inf, distance_upper_bound=kerf)
    row, rank = np.nonzero(np.isfinite(distances))
    pairs = np.stack([asked[row % len(asked)], known[others[row, rank]]], axis=1)
    row, pairs = row[pairs[:, 0] != pairs[:, 1]], pairs[pairs[:, 0] != pairs[:, 1]]
    return np.unique(np.sort(pairs[np.abs(both[row] - forms[pairs[:, 1]]).max(axis=1) < kerf], axis=1), axis=0)

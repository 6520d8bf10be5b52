"""Seams so alike that a piece would fit in a wrong place."""

import numpy as np

from jigsawstudio.geometry import curves as bezier
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.model.cut import Cut

_SAMPLES = 24
_LEAST_WINDING = 1.25
"""A seam that is hardly longer than its chord holds nothing, so nobody would take it for a fit."""


def lookalike_seams(cut: Cut, kerf: float, lines: Polylines | None = None) -> np.ndarray:
    """Pairs of inner seams that stay within the kerf of each other when laid end on end. `lines` saves flattening."""
    from scipy.spatial import KDTree

    lines = lines or cut.chains.flatten(0.04)
    chords = bezier.norms(np.diff(cut.chains.ends, axis=1)[:, 0])
    lengths = np.diff(lines.distances()[lines.starts[1:] - 1], prepend=0)
    seams = np.flatnonzero(cut.seams.inner & (lengths > _LEAST_WINDING * chords) & (chords > 0))
    if len(seams) < 2:
        return np.empty((0, 2), np.int64)
    points = lines.resampled(np.inf, _SAMPLES).points.view(complex).reshape(len(lines), -1)[seams]
    shapes = (points - (points[:, :1] + points[:, -1:]) / 2) * (chords[seams, None] / (points[:, -1:] - points[:, :1]))
    shapes = np.concatenate([shapes, -shapes[:, ::-1]])

    sketches = np.ascontiguousarray(shapes[:, 2::4]).view(float)
    tree = KDTree(sketches, balanced_tree=False)
    distances, others = tree.query(sketches[: len(seams)], 4, p=np.inf, distance_upper_bound=kerf)
    first, rank = np.nonzero(np.isfinite(distances))
    second = others[first, rank]
    alike = (np.abs(shapes[first] - shapes[second]).max(axis=1) < kerf) & (first != second % len(seams))
    return np.unique(np.sort(seams[np.stack([first, second % len(seams)], axis=1)[alike]], axis=1), axis=0)

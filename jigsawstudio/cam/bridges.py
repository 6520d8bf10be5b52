"""Holding bridges: short stretches left uncut, so that the pieces stay in the sheet."""

import numpy as np

from jigsawstudio.cam.toolpath.ordering import SHEET, ToolPath
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.chains import Chains

_SHOULDER = 0.15
"""How far along a seam its bridge sits: clear of the junction, and not on the tab, where a stub would spoil the fit."""
_LONGEST_SHARE = 0.2
"""A bridge takes at most this share of its seam or loop."""
_RIM_PITCH = 100.0
"""mm; a longer seam gets more than one."""


def count_bridges(path: ToolPath) -> np.ndarray:
    """How many bridges each seam gets, so that every face hangs on the sheet, and on at least two."""
    sides, lengths = path.faces.reshape(-1, 2), path.chains.lengths
    faces = sides.ravel()
    beyond = sides[:, ::-1].ravel()
    longest_first = np.argsort(-np.repeat(lengths, 2), kind="stable")
    longest_first = longest_first[(faces != beyond)[longest_first]]
    ties = np.zeros(len(sides), np.int64)

    def tie(edges: np.ndarray) -> np.ndarray:
        found, first = np.unique(faces[edges], return_index=True)
        ties[edges[first] >> 1] += 1
        return found

    held = np.arange(faces.max() + 1) == SHEET
    while len(reached := longest_first[~held[faces[longest_first]] & held[beyond[longest_first]]]):
        held[tie(reached)] = True
    for untied_only in (True, False):
        hinged = np.bincount(faces, np.repeat(ties, 2)) == 1
        edges = longest_first[hinged[faces[longest_first]]]
        tie(edges[ties[edges >> 1] == 0] if untied_only else edges)
    return np.maximum(ties, (ties > 0) * (sides == SHEET).any(axis=1) * (lengths // _RIM_PITCH).astype(np.int64))


def open_bridges(strokes: Chains, lengths: np.ndarray, counts: np.ndarray, width: float) -> Chains:
    """Open `counts[i]` bridges in stretch `i` of the strokes. The stretches have the given `lengths` and cover them."""
    starts = ragged.starts_of(counts)
    seam = ragged.owners(starts)
    pitch = lengths[seam] / counts[seam]
    centres = (np.cumsum(lengths) - lengths)[seam] + pitch * (ragged.ranks(starts) + _SHOULDER)
    reach = np.minimum(width, _LONGEST_SHARE * pitch) / 2
    return _opened(strokes, np.stack([centres - reach, centres + reach], axis=1).ravel())


def _opened(strokes: Chains, distances: np.ndarray) -> Chains:
    """Leave out what lies between each pair of `distances`, which rise along all the strokes in turn."""
    if not len(distances):
        return strokes
    lengths = bezier.lengths(strokes.curves)
    before = np.cumsum(lengths) - lengths
    index = np.searchsorted(before, distances, side="right") - 1
    t, step = np.full(len(index), 0.5), 0.25
    for _ in range(16):
        short = bezier.lengths(bezier.portions(strokes.curves[index], 0 * t, t)) < distances - before[index]
        t, step = t + np.where(short, step, -step), step / 2
    gaps = index + t

    stops = np.union1d(gaps, np.arange(len(lengths) + 1))
    first, last = stops[:-1], stops[1:]
    kept = np.searchsorted(gaps, first, side="right") % 2 == 0
    first, last = first[kept], last[kept]
    index = first.astype(np.int64)
    lifts = np.flatnonzero(np.isin(first, gaps) | np.isin(first, strokes.starts))
    return Chains(bezier.portions(strokes.curves[index], first - index, last - index), np.append(lifts, len(index)))

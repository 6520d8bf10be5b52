"""Laying loose pieces out around the board."""

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import Mask, Points

TABLE_ASPECT = 2.0
"""Width over height: about that of a window."""

_GAP = 0.12  # between pieces, as a share of the usual piece
_SIZE_CLASS = 1.4  # pieces within this factor of each other share a strip
_LEAST_GAP = 0.3  # of the random weights by which a strip's spare length is shared out, so that no two pieces touch
_X, _Y = 0, 1


def scatter(sizes: Points, board: Points, deal: int, first: Mask) -> Points:
    """A centre for each box of `sizes` (n, 2), so that none overlaps another or `board` (its two corners).

    Strips of pieces are added to the sides of the table in turn. Those marked `first` lie nearest to the board.
    """
    usual = float(np.median(sizes))
    slots = sizes + _GAP * usual
    size_class = np.floor(np.log(sizes.max(axis=1) / usual) / np.log(_SIZE_CLASS)).clip(min=0)
    waiting = np.lexsort((rng.uniform(deal, "order", np.arange(len(sizes))), -size_class, ~first))
    centres = np.empty((len(sizes), 2))
    table = board + np.array([[-1], [1]]) * 2 * _GAP * usual
    strip_counts = [0, 0]
    while len(waiting):
        extent = table[1] - table[0]
        outward_axis = _choose_axis(extent + 2 * usual, strip_counts)
        strip_axis, side = 1 - outward_axis, strip_counts[outward_axis] % 2
        strip_counts[outward_axis] += 1
        fitting = max(1, int(np.searchsorted(np.cumsum(slots[waiting, strip_axis]), extent[strip_axis])))
        strip, waiting = waiting[:fitting], waiting[fitting:]

        lengths = slots[strip, strip_axis]
        gaps = _LEAST_GAP + rng.uniform(deal, "gap", np.append(strip, -strip[0] - 1))
        gaps *= (extent[strip_axis] - lengths.sum()) / gaps.sum()
        along = table[0, strip_axis] + np.cumsum(lengths + gaps[:-1]) - lengths / 2
        centres[strip, strip_axis] = along

        depths = slots[strip, outward_axis]
        strip_depth, outward = depths.max() + _GAP * usual, 1 if side else -1
        inset = depths / 2 + (strip_depth - depths) * rng.uniform(deal, "depth", strip)
        centres[strip, outward_axis] = table[side, outward_axis] + outward * inset

        table[side, outward_axis] += outward * strip_depth
        table[0, strip_axis] = min(table[0, strip_axis], (along - lengths / 2).min())
        table[1, strip_axis] = max(table[1, strip_axis], (along + lengths / 2).max())
    return centres


def _choose_axis(extent: Points, strip_counts: list[int]) -> int:
    """The axis along which the table grows next. A strip is answered opposite, which keeps the board in the middle."""
    for axis in (_X, _Y):
        if strip_counts[axis] % 2:
            return axis
    return _Y if extent[_X] > TABLE_ASPECT * extent[_Y] else _X

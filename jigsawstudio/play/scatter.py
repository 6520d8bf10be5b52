"""Laying loose pieces out around the board."""

import numpy as np

from jigsawstudio.geometry import rng

TABLE_ASPECT = 2.0
"""Width over height: about that of a window."""

_GAP = 0.12  # between pieces, as a share of the usual piece
_SIZE_CLASS = 1.4  # pieces within this factor of each other share a strip


def scatter(sizes: np.ndarray, board: np.ndarray, deal: int, first: np.ndarray) -> np.ndarray:
    """A centre for each box of `sizes` (n, 2), so that none overlaps another or `board` (its two corners).

    Strips of pieces are added to the sides of the table in turn. Those marked `first` lie nearest to the board.
    """
    index = np.arange(len(sizes))
    usual = float(np.median(sizes))
    slots = sizes + _GAP * usual
    size_class = np.floor(np.log(sizes.max(axis=1) / usual) / np.log(_SIZE_CLASS)).clip(min=0)
    waiting = np.lexsort((rng.uniform(deal, "order", index), -size_class, ~first))
    centres = np.empty((len(sizes), 2))
    table = board + np.array([[-1], [1]]) * 2 * _GAP * usual
    strips = [0, 0]
    while len(waiting):
        extent = table[1] - table[0]
        wide_enough = extent[0] + 2 * usual > TABLE_ASPECT * (extent[1] + 2 * usual)
        # An open side is answered by the opposite one, which keeps the board in the middle.
        out = 0 if strips[0] % 2 else 1 if strips[1] % 2 else int(wide_enough)
        along, side = 1 - out, strips[out] % 2
        strips[out] += 1
        fitting = max(1, int(np.searchsorted(np.cumsum(slots[waiting, along]), extent[along])))
        strip, waiting = waiting[:fitting], waiting[fitting:]
        lengths, depths = slots[strip, along], slots[strip, out]
        gaps = 0.3 + rng.uniform(deal, "gap", np.append(strip, -strip[0] - 1))
        gaps *= (extent[along] - lengths.sum()) / gaps.sum()
        centres[strip, along] = table[0, along] + np.cumsum(lengths + gaps[:-1]) - lengths / 2
        depth, outward = depths.max() + _GAP * usual, 2 * side - 1
        inset = depths / 2 + (depth - depths) * rng.uniform(deal, "depth", strip)
        centres[strip, out] = table[side, out] + outward * inset
        table[side, out] += outward * depth
        table[0, along] = min(table[0, along], (centres[strip, along] - lengths / 2).min())
        table[1, along] = max(table[1, along], (centres[strip, along] + lengths / 2).max())
    return centres

"""A colour for each piece, such that neighbours differ: greedy graph colouring."""

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.model.cut import Cut

PALETTE = ("#f0806c", "#f6b05a", "#f5dc72", "#a5d178", "#55bfa6", "#72bde6", "#8c96e0", "#cf97d8", "#f5a9bd", "#ded3bf")
_PLAIN = len(PALETTE) - 1
"""For the frame, and for a piece whose neighbours have every other colour."""
_STRIDE = 4
"""The step to the next colour to try. It reaches all nine, and each is far in hue from the last."""


def piece_colours(cut: Cut) -> Indices:
    """Indices into PALETTE. A piece starts from the colour of its id, so an edit leaves distant ones as they were."""
    colours = (rng.hash_integers(0, "colour", cut.piece_ids) % _PLAIN).tolist()
    earlier: list[list[int]] = [[] for _ in colours]
    for first, second in np.sort(cut.sides[cut.between_pieces], axis=1).tolist():
        earlier[second].append(first)
    for piece, neighbours in enumerate(earlier):
        taken = {colours[neighbour] for neighbour in neighbours}
        choices = ((colours[piece] + _STRIDE * step) % _PLAIN for step in range(_PLAIN))
        colours[piece] = next((colour for colour in choices if colour not in taken), _PLAIN)
    return np.where(cut.is_frame, _PLAIN, colours)

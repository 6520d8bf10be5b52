"""A colour for each piece, such that neighbours differ."""

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.model.cut import Cut, PieceKind

PALETTE = ("#f0806c", "#f6b05a", "#f5dc72", "#a5d178", "#55bfa6", "#72bde6", "#8c96e0", "#cf97d8", "#f5a9bd", "#ded3bf")
_PLAIN = len(PALETTE) - 1


def piece_colours(cut: Cut) -> np.ndarray:
    """Indices into PALETTE. A piece starts from the colour of its id, so an edit leaves distant ones as they were."""
    colours = (rng.hash_integers(0, "colour", cut.pieces["id"]) % _PLAIN).tolist()
    earlier: list[list[int]] = [[] for _ in colours]
    for first, second in np.sort(cut.sides[cut.between_pieces], axis=1).tolist():
        earlier[second].append(first)
    for piece, neighbours in enumerate(earlier):
        taken = {colours[neighbour] for neighbour in neighbours}
        choices = ((colours[piece] + 4 * step) % _PLAIN for step in range(_PLAIN))
        colours[piece] = next((colour for colour in choices if colour not in taken), _PLAIN)
    return np.where(cut.pieces["kind"] == PieceKind.FRAME, _PLAIN, colours)

"""Pins: what a new variation keeps. A piece is pinned when all its inner seams are."""

import numpy as np
from numpy.typing import ArrayLike

from jigsawstudio.geometry.arrays import Indices
from jigsawstudio.model.cut import Cut


def pin_seams(cut: Cut, seams: ArrayLike, pinned: bool = True) -> Cut:
    """Pin or unpin the inner ones among the seams; walls never change anyway."""
    chosen = np.asarray(seams, np.int64)
    return cut.with_seams(cut.seams.set_fields(chosen[cut.seams.inner[chosen]], pinned=pinned))


def pin_pieces(cut: Cut, pieces: ArrayLike, pinned: bool = True) -> Cut:
    """Pin or unpin every inner seam of the pieces."""
    return pin_seams(cut, cut.seams_of(pieces), pinned)


def pinned_pieces(cut: Cut) -> Indices:
    """The pieces that have inner seams, all of them pinned."""
    with_inner_seam = cut.piece_mask(cut.sides[cut.seams.inner].ravel())
    with_free_seam = cut.piece_mask(cut.sides[cut.seams.free].ravel())
    return np.flatnonzero(with_inner_seam & ~with_free_seam)

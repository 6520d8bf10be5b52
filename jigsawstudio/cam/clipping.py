"""Dividing paths among the pieces that they lie on, without losing their curves."""

from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.geometry.arrays import Indices, Mask
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.splitting import OUTSIDE, divide_among
from jigsawstudio.model.cut import Cut

_FLATNESS = 0.005


@dataclass(frozen=True, eq=False)
class Engravings:
    """Path `i` lies wholly on piece `pieces[i]`, an index into the Cut. Coordinates are the assembled puzzle's."""

    paths: Chains
    pieces: Indices

    def take(self, which: Mask) -> "Engravings":
        return Engravings(self.paths.take(which), self.pieces[which])

    @staticmethod
    def concatenate(*groups: "Engravings") -> "Engravings":
        paths = Chains.concatenate([group.paths for group in groups])
        return Engravings(paths, np.concatenate([group.pieces for group in groups]))


NO_ENGRAVINGS = Engravings(NO_CHAINS, np.empty(0, np.int64))


def clip_to_pieces(paths: Chains, cut: Cut) -> Engravings:
    """Break the paths where they cross a seam, and drop what lies on no piece. Order and direction are kept."""
    if not len(paths):
        return NO_ENGRAVINGS
    piece_boxes = shapely.box(*cut.piece_boxes.reshape(-1, 4).T)
    near = np.unique(shapely.STRtree(piece_boxes).query(shapely.box(*paths.boxes.T))[1])
    if not len(near):
        return NO_ENGRAVINGS
    parts, polygons = divide_among(paths, cut.polygons(near, _FLATNESS), _FLATNESS)
    return Engravings(parts, near[polygons]).take(polygons != OUTSIDE)


def join_touching(paths: Chains) -> Chains:
    """Make one path of each that starts exactly where the one before it ends, unless that one is closed."""
    if not len(paths):
        return paths
    ends = paths.ends
    continues = (ends[1:, 0] == ends[:-1, 1]).all(axis=1) & ~paths.closed[:-1]
    return Chains(paths.curves, np.delete(paths.starts, np.flatnonzero(continues) + 1))

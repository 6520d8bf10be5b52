"""Dividing paths among the pieces that they lie on, without losing their curves."""

from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Curves, Geometries, Indices, Mask, Parameters
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.nearest import find_closest_t
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.seams import NOTHING

_FLATNESS = 0.005
_ON_PIECE = 4 * _FLATNESS
"""mm; a line drawn along the outline still lies on its piece, though both are flattened."""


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
    polygons = cut.polygons(near, _FLATNESS)
    curves, starts = split_curves(paths.curves, _find_crossings(paths.curves, shapely.boundary(polygons)))

    middles = shapely.points(bezier.evaluate(curves, 0.5))
    curve, polygon = shapely.STRtree(polygons).query_nearest(middles, _ON_PIECE, all_matches=False)
    piece_of_curve = np.full(len(curves), NOTHING)
    piece_of_curve[curve] = near[polygon]

    begins_path = np.isin(starts, paths.starts)
    enters_piece = np.append(True, piece_of_curve[1:] != piece_of_curve[:-1])
    firsts = np.flatnonzero(begins_path | enters_piece)
    clipped = Engravings(Chains(curves, np.append(firsts, len(curves))), piece_of_curve[firsts])
    return clipped.take(clipped.pieces != NOTHING)


def _find_crossings(curves: Curves, boundaries: Geometries) -> Parameters:
    """Where the curves meet any of the shapely lines `boundaries`."""
    steps = bezier.steps_for(curves, _FLATNESS)
    starts = ragged.starts_of(steps)
    curve, step = ragged.owners(starts), ragged.ranks(starts)
    tails = bezier.evaluate(curves[curve], step / steps[curve])
    heads = bezier.evaluate(curves[curve], (step + 1) / steps[curve])
    chords = shapely.linestrings(np.stack([tails, heads], axis=1))

    boundary, crossing = shapely.STRtree(chords).query(boundaries, "intersects")
    points, pair = shapely.get_coordinates(
        shapely.intersection(chords[crossing], boundaries[boundary]), return_index=True
    )
    crossed = curve[crossing[pair]]
    # Both pieces of a seam give its crossing, and rounding makes the two one.
    return np.unique(np.round(crossed + find_closest_t(curves[crossed], points), 6)) if len(points) else np.empty(0)


def split_curves(curves: Curves, places: Parameters) -> tuple[Curves, Parameters]:
    """The curves split at `places`, and the place at which each portion starts. Whole curves are kept bit for bit."""
    stops = np.union1d(places, np.arange(len(curves) + 1))
    starts, ends = stops[:-1], stops[1:]
    index = starts.astype(np.int64)
    portions = curves[index]
    partial = ends - starts < 1
    portions[partial] = bezier.portions(portions[partial], (starts - index)[partial], (ends - index)[partial])
    return portions, starts


def join_touching(paths: Chains) -> Chains:
    """Make one path of each that starts exactly where the one before it ends, unless that one is closed."""
    if not len(paths):
        return paths
    ends = paths.ends
    continues = (ends[1:, 0] == ends[:-1, 1]).all(axis=1) & ~paths.closed[:-1]
    return Chains(paths.curves, np.delete(paths.starts, np.flatnonzero(continues) + 1))

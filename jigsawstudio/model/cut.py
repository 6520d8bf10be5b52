"""The Cut: the planar graph that every style makes and everything later reads."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.bezier import Box, Curves
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.seams import NOTHING, Seams


class PieceKind(IntEnum):
    PIECE = 0
    WHIMSY = 1
    FRAME = 2


PIECE = np.dtype([("id", np.int64), ("kind", np.uint8), ("row", np.int32), ("column", np.int32)])

_TOPOLOGY = ("sides", "ends", "rings", "parts")


@dataclass(frozen=True, eq=False)
class Rings:
    """The boundary of every piece as half-edges (see `geometry.halfedge`), with the piece on their left.

    Ring `r` is `edges[starts[r]:starts[r + 1]]`. Piece `p` has rings `of_piece[p]` to `of_piece[p + 1]`: first its
    outside, then its holes.
    """

    edges: np.ndarray
    starts: np.ndarray
    of_piece: np.ndarray


@dataclass(frozen=True, eq=False)
class Cut:
    """In mm, with y down. Seams and pieces are sorted by id; methods take and give indices, not ids.

    Make one with `assembly.assemble`. Nothing changes a Cut in place.
    """

    seams: Seams
    pieces: np.ndarray
    engravings: Chains = NO_CHAINS

    def __post_init__(self) -> None:
        for array in (self.seams.chains.curves, self.seams.records, self.pieces):
            array.flags.writeable = False

    @property
    def chains(self) -> Chains:
        return self.seams.chains

    def piece_index(self, ids: ArrayLike) -> np.ndarray:
        """The index of each piece id; NOTHING where there is no such piece."""
        return _index_of(self.pieces["id"], np.asarray(ids))

    def seam_index(self, ids: ArrayLike) -> np.ndarray:
        return _index_of(self.seams.records["id"], np.asarray(ids))

    @cached_property
    def sides(self) -> np.ndarray:
        """The piece on the left and on the right of each seam. Raveled, it is the piece of each half-edge."""
        return self.piece_index(np.stack([self.seams.records["left"], self.seams.records["right"]], axis=1))

    @cached_property
    def ends(self) -> np.ndarray:
        """The junction at the start and at the end of each seam."""
        return halfedge.junctions_of(self.chains)[1]

    @cached_property
    def junctions(self) -> np.ndarray:
        places = np.empty((self.ends.max() + 1, 2))
        places[self.ends] = self.chains.ends
        return places

    @cached_property
    def rings(self) -> Rings:
        edges, starts = halfedge.trace_rings(self.chains, self.ends)
        piece = self.sides.ravel()[edges[starts[:-1]]]
        order = np.lexsort((-halfedge.ring_areas(self.chains, edges, starts), piece))
        order = order[piece[order] != NOTHING]
        index, starts = ragged.gather(starts, order)
        return Rings(edges[index], starts, ragged.starts_of(np.bincount(piece[order], minlength=len(self.pieces))))

    @cached_property
    def areas(self) -> np.ndarray:
        swept = np.outer(self.chains.swept_areas, (1, -1)).ravel()
        return np.bincount(self.sides.ravel() + 1, swept, len(self.pieces) + 1)[1:]

    @cached_property
    def parts(self) -> np.ndarray:
        """A label for each piece; those that touch, directly or through others but not the frame, share one."""
        return halfedge.components(len(self.pieces), self.sides[self.between_pieces])

    @property
    def between_pieces(self) -> np.ndarray:
        """Which seams have a piece, not the frame, on both sides."""
        playable = np.append(self.pieces["kind"] != PieceKind.FRAME, False)
        return playable[self.sides[:, 0]] & playable[self.sides[:, 1]]

    @property
    def misplaced_seams(self) -> np.ndarray:
        """Which inner seams lack a plain piece on a side, as happens when one meets a wall from behind."""
        plain = np.append(self.pieces["kind"] == PieceKind.PIECE, False)
        return self.seams.inner & ~(plain[self.sides[:, 0]] & plain[self.sides[:, 1]])

    @cached_property
    def counted(self) -> np.ndarray:
        """Which pieces count: not the frame, nor a separate part under a fifth of the usual piece."""
        playable = self.pieces["kind"] != PieceKind.FRAME
        alone = np.bincount(self.parts)[self.parts] == 1
        usual = self.areas[playable & ~alone] if (playable & ~alone).any() else self.areas[playable]
        return playable & ~(alone & (self.areas < np.median(usual) / 5))

    @cached_property
    def usual_area(self) -> float:
        return float(np.median(self.areas[self.counted]))

    @cached_property
    def piece_boxes(self) -> np.ndarray:
        """The top left and bottom right corner around each piece's control points, in shape (n, 2, 2)."""
        seams = np.repeat(self.chains.boxes, 2, axis=0)
        boxes = np.tile([[np.inf], [-np.inf]], (len(self.pieces) + 1, 1, 2))
        np.minimum.at(boxes[:, 0], self.sides.ravel(), seams[:, :2])
        np.maximum.at(boxes[:, 1], self.sides.ravel(), seams[:, 2:])
        return boxes[:-1]

    @property
    def piece_count(self) -> int:
        return int(self.counted.sum())

    @cached_property
    def bounds(self) -> Box:
        """Left, top, right and bottom of the outline."""
        return bezier.bounds(self.chains.take(self.seams.on_rim).curves)

    @property
    def size(self) -> tuple[float, float]:
        left, top, right, bottom = self.bounds
        return right - left, bottom - top

    @property
    def length(self) -> float:
        return float(self.chains.lengths.sum())

    def seams_of(self, pieces: ArrayLike) -> np.ndarray:
        """The seams that bound any of the pieces."""
        chosen = np.zeros(len(self.pieces) + 1, bool)
        chosen[np.asarray(pieces, np.int64)] = True
        return np.flatnonzero(chosen[self.sides[:, 0]] | chosen[self.sides[:, 1]])

    def pieces_of(self, seams: ArrayLike) -> np.ndarray:
        """The pieces on either side of any of the seams."""
        pieces = np.unique(self.sides[np.asarray(seams, np.int64)])
        return pieces[pieces != NOTHING]

    def outlines(self, pieces: ArrayLike | None = None) -> tuple[Chains, np.ndarray]:
        """The closed chains around the pieces (default: all), and where each piece's chains start among them."""
        chosen = np.arange(len(self.pieces)) if pieces is None else np.asarray(pieces, np.int64)
        rings, of_piece = ragged.gather(self.rings.of_piece, chosen)
        index, starts = ragged.gather(self.rings.starts, rings)
        return halfedge.ring_chains(self.chains, self.rings.edges[index], starts), of_piece

    def polygons(self, pieces: ArrayLike | None = None, tolerance: float = 0.02) -> np.ndarray:
        """The pieces (default: all) as shapely polygons, within `tolerance` of the curves."""
        chains, of_piece = self.outlines(pieces)
        return shapely.polygons(chains.flatten(tolerance).rings(), indices=ragged.owners(of_piece))

    def painted(self, grid: Raster) -> np.ndarray:
        """The plain piece under the middle of each cell, or NOTHING."""
        number = np.append(np.where(self.pieces["kind"] == PieceKind.PIECE, np.arange(len(self.pieces)) + 1, 0), 0)
        left, right = number[self.sides].T
        pieces = grid.paint(self.chains.flatten(grid.cell_width / 4), left - right) - 1
        # Where two flattened seams overlap, the sum is no piece's number.
        return np.where((pieces < 0) | (pieces >= len(self.pieces)), NOTHING, pieces)

    def seams_near(self, left: float, top: float, right: float, bottom: float) -> np.ndarray:
        """The seams that may enter a box."""
        box = self.chains.boxes
        return np.flatnonzero((box[:, 0] <= right) & (box[:, 2] >= left) & (box[:, 1] <= bottom) & (box[:, 3] >= top))

    def piece_at(self, x: float, y: float) -> int:
        """The piece under a point, or NOTHING."""
        before = self.pieces_of(self.seams_near(-np.inf, y, x, y))
        pieces = np.intersect1d(before, self.pieces_of(self.seams_near(x, y, np.inf, y)))
        hits = pieces[shapely.contains_xy(self.polygons(pieces), x, y)] if len(pieces) else pieces
        return int(hits[0]) if len(hits) else NOTHING

    def redrawn(self, changes: Mapping[int, Curves], **fields: Any) -> "Cut":
        """Give some seams new curves and set fields of their records. The same ends must still meet."""
        return self.with_seams(self.seams.redrawn(changes).set_fields(list(changes), **fields))

    def with_seams(self, seams: Seams) -> "Cut":
        """The same graph with other curves or records, which saves tracing it again."""
        cut = replace(self, seams=seams)
        cut.__dict__.update({name: self.__dict__[name] for name in _TOPOLOGY if name in self.__dict__})
        return cut


def _index_of(ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    index = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
    return np.where(ids[index] == wanted, index, NOTHING)

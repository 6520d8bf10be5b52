"""The Cut: the planar graph that every style makes and everything later reads."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arrays import (
    Box,
    Curves,
    Floats,
    Geometries,
    HalfEdges,
    Ids,
    IndexPairs,
    Indices,
    Labels,
    Mask,
    Points,
    Records,
    Starts,
)
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.components import label_components
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.limits import SLIVER_SHARE
from jigsawstudio.model.seams import NOTHING, Seams


class PieceKind(IntEnum):
    PIECE = 0
    WHIMSY = 1
    FRAME = 2


PIECE = np.dtype([("id", np.int64), ("kind", np.uint8), ("row", np.int32), ("column", np.int32), ("zone", np.int32)])

_INNER_FLATNESS, _INNER_CLEARANCE = 0.05, 0.2
"""In mm. An inner point stays inside however the piece's curves are flattened."""
_TOPOLOGY = ("sides", "ends", "all_rings", "rings", "parts")
"""The cached properties that do not depend on the curves."""
_GEOMETRY = ("junctions", "areas", "perimeters", "centroids", "piece_boxes")
"""Those that depend on the curves too, and on nothing else."""


@dataclass(frozen=True, eq=False)
class Rings:
    """The boundary of some pieces as half-edges (see `geometry.halfedge`), with the piece on their left.

    Ring `r` is `edges[starts[r]:starts[r + 1]]`. Piece `p` has rings `of_piece[p]` to `of_piece[p + 1]`: first its
    outside, then its holes.
    """

    edges: HalfEdges
    starts: Starts
    of_piece: Starts

    def take(self, pieces: Indices) -> "Rings":
        """The rings of some pieces, in the order given."""
        rings, of_piece = ragged.gather(self.of_piece, pieces)
        index, starts = ragged.gather(self.starts, rings)
        return Rings(self.edges[index], starts, of_piece)


@dataclass(frozen=True, eq=False)
class Cut:
    """In mm, with y down. Seams and pieces are sorted by id; methods take and give indices, not ids.

    Make one with `assembly.assemble`. Nothing changes a Cut in place. The columns of `pieces` are those of `PIECE`.
    """

    seams: Seams
    pieces: Records
    engravings: Chains = NO_CHAINS
    repeat: Box | None = None
    """For a cut that wraps, the rectangle that it fills once: moved by its width or height, the cut fits itself."""
    _old_lines_digest: bytes = field(default=b"", repr=False)

    def __post_init__(self) -> None:
        for array in (self.seams.chains.curves, self.seams.records, self.pieces):
            array.flags.writeable = False

    # Records

    @property
    def chains(self) -> Chains:
        return self.seams.chains

    @property
    def piece_ids(self) -> Ids:
        return self.pieces["id"]

    @property
    def piece_kinds(self) -> NDArray[np.uint8]:
        """The `PieceKind` of each piece."""
        return self.pieces["kind"]

    @property
    def piece_zones(self) -> NDArray[np.int32]:
        """The id of the zone that each piece was made in; 0 where there is only one, or none is known."""
        return self.pieces["zone"]

    @property
    def is_plain(self) -> Mask:
        """Which pieces are neither a whimsy nor the frame."""
        return self.piece_kinds == PieceKind.PIECE

    @property
    def is_whimsy(self) -> Mask:
        return self.piece_kinds == PieceKind.WHIMSY

    @property
    def is_frame(self) -> Mask:
        return self.piece_kinds == PieceKind.FRAME

    def piece_index(self, ids: ArrayLike) -> Indices:
        """The index of each piece id; NOTHING where there is no such piece."""
        return _index_of(self.piece_ids, np.asarray(ids))

    def seam_index(self, ids: ArrayLike) -> Indices:
        """The index of each seam id; NOTHING where there is no such seam."""
        return _index_of(self.seams.ids, np.asarray(ids))

    def piece_mask(self, pieces: ArrayLike) -> Mask:
        """A mask over all pieces in which the given ones are set. NOTHING among them is passed over."""
        chosen = np.asarray(pieces, np.int64)
        mask = np.zeros(len(self.pieces), bool)
        mask[chosen[chosen != NOTHING]] = True
        return mask

    @cached_property
    def predates_handling_checks(self) -> bool:
        """Whether these very lines were saved by a release that checked neither turning nor strength.

        Such a puzzle may have been cut already, and a lost piece of it must come out the same.
        """
        return bool(self._old_lines_digest) and self._old_lines_digest == self._digest_lines()

    def mark_as_predating_handling_checks(self) -> "Cut":
        """The same cut, for which `predates_handling_checks` holds until any of its lines changes."""
        return self._share_topology(replace(self, _old_lines_digest=self._digest_lines()))

    def _digest_lines(self) -> bytes:
        return hashlib.sha256(self.chains.curves.tobytes()).digest()

    # Topology

    @cached_property
    def sides(self) -> IndexPairs:
        """The piece on the left and on the right of each seam, or NOTHING."""
        return self.piece_index(self.seams.side_ids)

    @cached_property
    def ends(self) -> IndexPairs:
        """The junction at the start and at the end of each seam."""
        return halfedge.junctions_of(self.chains)[1]

    @property
    def faces(self) -> Indices:
        """The piece on the left of each half-edge, or NOTHING."""
        return self.sides.ravel()

    @property
    def origins(self) -> Indices:
        """The junction at which each half-edge starts."""
        return self.ends.ravel()

    @cached_property
    def junctions(self) -> Points:
        points = np.empty((self.ends.max() + 1, 2))
        points[self.ends] = self.chains.ends
        return points

    @cached_property
    def all_rings(self) -> tuple[HalfEdges, Starts]:
        """As `halfedge.trace_rings` gives them, with those round the outside and the holes."""
        return halfedge.trace_rings(self.chains, self.ends)

    @cached_property
    def rings(self) -> Rings:
        edges, starts = self.all_rings
        piece = self.faces[edges[starts[:-1]]]
        order = np.lexsort((-halfedge.ring_areas(self.chains, edges, starts), piece))
        order = order[piece[order] != NOTHING]
        index, starts = ragged.gather(starts, order)
        return Rings(edges[index], starts, ragged.starts_of(np.bincount(piece[order], minlength=len(self.pieces))))

    @cached_property
    def parts(self) -> Labels:
        """A label for each piece; those that touch, directly or through others but not the frame, share one."""
        return label_components(len(self.pieces), self.sides[self.between_pieces])

    def on_sides(self, values: np.ndarray, outside: Any) -> np.ndarray:
        """Given a value for each piece: that on the left and on the right of each seam, `outside` where is no piece."""
        return look_up(values, self.sides, outside)

    def sum_by_piece(self, values: ArrayLike) -> Floats:
        """Given a value for each half-edge, flat or as a row for each seam: the sum round each piece."""
        inside = self.faces != NOTHING
        return ragged.sum_by_label(self.faces[inside], np.ravel(values)[inside], len(self.pieces))

    @property
    def between_pieces(self) -> Mask:
        """Which seams have a piece, not the frame, on both sides."""
        left, right = self.on_sides(~self.is_frame, False).T
        return left & right

    @property
    def misplaced_seams(self) -> Mask:
        """Which inner seams lack a plain piece on a side, as happens when one meets a wall from behind."""
        left, right = self.on_sides(self.is_plain, False).T
        return self.seams.inner & ~(left & right)

    def find_pinches(self) -> Mask:
        """Which half-edges start at a junction that their piece passes twice."""
        corners = self.origins * (len(self.pieces) + 1) + self.faces  # one number for each junction and face
        _, corner, visits = np.unique(corners, return_inverse=True, return_counts=True)
        return visits[corner] > 1

    def seams_of(self, pieces: ArrayLike) -> Indices:
        """The seams that bound any of the pieces, in order. NOTHING among them stands for the outside."""
        left, right = self.on_sides(self.piece_mask(pieces), NOTHING in np.asarray(pieces)).T
        return np.flatnonzero(left | right)

    def pieces_of(self, seams: ArrayLike) -> Indices:
        """The pieces on either side of any of the seams, in order."""
        pieces = np.unique(self.sides[np.asarray(seams, np.int64)])
        return pieces[pieces != NOTHING]

    # Sizes

    @cached_property
    def areas(self) -> Floats:
        """The exact area of each piece, in mm²."""
        return self.sum_by_piece(np.outer(self.chains.swept_areas, (1, -1)))

    @cached_property
    def perimeters(self) -> Floats:
        """The length of each piece's boundary, holes included."""
        return self.sum_by_piece(np.repeat(self.chains.lengths, 2))

    @cached_property
    def centroids(self) -> Points:
        """The exact centre of area of each piece. That of a bent piece may lie outside it; see `inner_points`."""
        moments = bezier.swept_moments(self.chains.curves)
        x, y = (self.sum_by_piece(np.outer(ragged.sums(axis, self.chains.starts), (1, -1))) for axis in moments.T)
        return np.stack([x, y], axis=1) / self.areas[:, None]

    def inner_points(self, pieces: ArrayLike) -> Points:
        """A point inside each of the pieces, and clear of its boundary if there is room."""
        if not np.size(pieces):
            return np.empty((0, 2))
        polygons = self.polygons(pieces, _INNER_FLATNESS)
        points = shapely.point_on_surface(polygons)
        # That is the middle of a level chord, which may just graze the floor of a hollow.
        grazing = np.flatnonzero(shapely.dwithin(shapely.boundary(polygons), points, _INNER_CLEARANCE))
        insets = shapely.buffer(polygons[grazing], -_INNER_CLEARANCE)
        has_room = ~shapely.is_empty(insets)
        points[grazing[has_room]] = shapely.point_on_surface(insets[has_room])
        return shapely.get_coordinates(points)

    @cached_property
    def counted(self) -> Mask:
        """Which pieces count: not the frame, nor a separate part that is only a sliver of the usual piece."""
        playable = ~self.is_frame
        alone = np.bincount(self.parts)[self.parts] == 1
        usual = playable & ~alone if (playable & ~alone).any() else playable
        return playable & ~(alone & (self.areas < SLIVER_SHARE * np.median(self.areas[usual])))

    @property
    def piece_count(self) -> int:
        return int(self.counted.sum())

    @cached_property
    def usual_area(self) -> float:
        """The median area of the pieces that count."""
        return float(np.median(self.areas[self.counted]))

    @cached_property
    def piece_boxes(self) -> Points:
        """The top left and bottom right corner around each piece's control points, in shape (n, 2, 2)."""
        edges = np.flatnonzero(self.faces != NOTHING)
        seam_boxes = self.chains.boxes[halfedge.seam_of(edges)]
        boxes = np.tile([[np.inf], [-np.inf]], (len(self.pieces), 1, 2))
        np.minimum.at(boxes[:, 0], self.faces[edges], seam_boxes[:, :2])
        np.maximum.at(boxes[:, 1], self.faces[edges], seam_boxes[:, 2:])
        return boxes

    @cached_property
    def bounds(self) -> Box:
        """Left, top, right and bottom of the outline."""
        return bezier.bounds(self.chains.take(self.seams.on_boundary).curves)

    @property
    def size(self) -> tuple[float, float]:
        left, top, right, bottom = self.bounds
        return right - left, bottom - top

    @property
    def length(self) -> float:
        """The length of all seams together."""
        return float(self.chains.lengths.sum())

    # Shapes and look-ups by position

    def outlines(self, pieces: ArrayLike | None = None) -> tuple[Chains, Starts]:
        """The closed chains around the pieces (default: all), and where each piece's chains start among them."""
        rings = self.rings if pieces is None else self.rings.take(np.asarray(pieces, np.int64))
        return halfedge.ring_chains(self.chains, rings.edges, rings.starts), rings.of_piece.copy()

    def polygons(self, pieces: ArrayLike | None = None, tolerance: float = 0.02) -> Geometries:
        """The pieces (default: all) as shapely polygons, within `tolerance` of the curves."""
        chains, of_piece = self.outlines(pieces)
        return shapely.polygons(chains.flatten(tolerance).rings(), indices=ragged.owners(of_piece))

    def rasterize(self, grid: Raster) -> Indices:
        """The plain piece under the middle of each cell, or NOTHING; shape (rows, columns)."""
        numbers = np.where(self.is_plain, np.arange(len(self.pieces)) + 1, 0)
        left, right = self.on_sides(numbers, 0).T
        pieces = grid.paint(self.chains.flatten(grid.cell_width / 4), left - right) - 1
        # Where two flattened seams overlap, the sum is no piece's number.
        return np.where((pieces < 0) | (pieces >= len(self.pieces)), NOTHING, pieces)

    def seams_near(self, left: float, top: float, right: float, bottom: float) -> Indices:
        """The seams that may enter a box."""
        lefts, tops, rights, bottoms = self.chains.boxes.T
        return np.flatnonzero((lefts <= right) & (rights >= left) & (tops <= bottom) & (bottoms >= top))

    def piece_at(self, x: float, y: float) -> int:
        """The piece under a point, or NOTHING."""
        to_the_left = self.pieces_of(self.seams_near(-np.inf, y, x, y))
        to_the_right = self.pieces_of(self.seams_near(x, y, np.inf, y))
        pieces = np.intersect1d(to_the_left, to_the_right)
        hits = pieces[shapely.contains_xy(self.polygons(pieces), x, y)] if len(pieces) else pieces
        return int(hits[0]) if len(hits) else NOTHING

    # Copies with a change

    def redraw(self, changes: Mapping[int, Curves], **fields: Any) -> "Cut":
        """Give some seams new curves and set fields of their records. The same ends must still meet."""
        return self.with_seams(self.seams.redraw(changes).set_fields(list(changes), **fields))

    def with_seams(self, seams: Seams) -> "Cut":
        """The same graph with other curves or records, which saves tracing it again."""
        return self._share_topology(replace(self, seams=seams))

    def with_piece_fields(self, which: Any, **fields: Any) -> "Cut":
        """The same cut with the row, column or zone of the chosen pieces set."""
        pieces = self.pieces.copy()
        for name, value in fields.items():
            pieces[name][which] = value
        return self._share_topology(replace(self, pieces=pieces))

    def remember(self, **properties: Any) -> "Cut":
        """This new cut, told the values of some cached properties that its maker knows already."""
        self.__dict__.update(properties)
        return self

    def _share_topology(self, other: "Cut") -> "Cut":
        names = _TOPOLOGY + (_GEOMETRY if other.chains is self.chains else ())
        return other.remember(**{name: self.__dict__[name] for name in names if name in self.__dict__})


def look_up(values: np.ndarray, indices: Indices, missing: Any) -> np.ndarray:
    """`values[indices]` for one-dimensional `values`, with `missing` wherever an index is NOTHING."""
    return np.where(indices == NOTHING, missing, values[indices]) if len(values) else np.full(indices.shape, missing)


def _index_of(ids: Ids, wanted: Ids) -> Indices:
    if not len(ids):
        return np.full(wanted.shape, NOTHING)
    index = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
    return np.where(ids[index] == wanted, index, NOTHING)

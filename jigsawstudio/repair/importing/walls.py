"""Telling which faces are whimsies, holes or a frame, and so which lines are walls."""

import numpy as np

from jigsawstudio.geometry import halfedge
from jigsawstudio.geometry.arrays import Indices, Mask
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.repair.importing.graph import WASTE, Graph

_PRECEDENCE = (SeamKind.INNER, SeamKind.WHIMSY, SeamKind.FRAME, SeamKind.HOLE, SeamKind.OUTLINE)
"""A line between two kinds of face is named for the later."""
_MOST_GRAZED, _MOST_GRAZED_SHARE = 1.0, 0.05
"""In mm, and as a share of a loop: how much of it may be in another layer."""
_LEAST_LOOSE_PIECES = 4
"""So many closed shapes inside a border are pieces in a tray. Fewer may be the holes of one piece."""


def classify_seams(graph: Graph) -> Seams:
    """The graph's lines as seams. Each wall is turned to have what it is named for on its right."""
    left, right = _classify_faces(graph)[graph.faces].reshape(-1, 2).T
    precedence = np.zeros(len(SeamKind), int)
    precedence[list(_PRECEDENCE)] = np.arange(len(_PRECEDENCE))
    backward = precedence[left] > precedence[right]
    parts_nothing = graph.faces[::2] == graph.faces[1::2]
    kinds = np.where(parts_nothing, SeamKind.INNER, np.where(backward, left, right))
    in_material = (left != SeamKind.HOLE) | (right != SeamKind.HOLE)
    return Seams.of(graph.lines.chains.take(in_material, backward[in_material]), kind=kinds[in_material])


def _classify_faces(graph: Graph) -> Indices:
    """For each face, and last for the WASTE: the kind of wall around it, or INNER if it is an ordinary piece."""
    across = graph.faces[halfedge.twin(np.arange(len(graph.faces)))]
    kinds = np.full(len(graph.ring_areas) + 1, SeamKind.INNER, np.int64)
    kinds[_find_faces_drawn_as(SeamKind.WHIMSY, graph, across)] = SeamKind.WHIMSY
    kinds[_find_faces_drawn_as(SeamKind.HOLE, graph, across)] = SeamKind.HOLE
    kinds[np.intersect1d(_find_faces_where(across == WASTE, graph), _find_trays(graph, across))] = SeamKind.FRAME
    # An outline within a piece is a hole. Within a hole or a tray it is a part of one piece.
    outlined = _find_faces_drawn_as(SeamKind.OUTLINE, graph, across)
    for face in outlined[np.argsort(-graph.ring_areas[outlined], kind="stable")]:
        if kinds[across[graph.edges_of(face)[0]]] == SeamKind.INNER:
            kinds[face] = SeamKind.HOLE
    kinds[WASTE] = SeamKind.OUTLINE
    return kinds


def _find_faces_where(holds: Mask, graph: Graph) -> Indices:
    """The faces for which something holds on every half-edge of the outer ring."""
    return np.setdiff1d(graph.faces[graph.faces != WASTE], graph.rings[~holds])


def _find_faces_drawn_as(kind: SeamKind, graph: Graph, across: Indices) -> Indices:
    hinted = graph.lines.hints == kind
    # Walls never branch, so lines that do are in a layer that was not named for what it holds.
    group = label_components(len(graph.junctions), graph.ends[hinted])
    branching = group[np.flatnonzero(np.bincount(graph.ends[hinted].ravel()) > 2)]
    in_plain_loop = hinted & ~np.isin(group[graph.ends[:, 0]], branching)
    # Where a seam grazes a wall as it lands, snapping may have kept the seam's line for that stretch.
    lengths, is_named = np.repeat(graph.lines.chains.lengths, 2), np.repeat(in_plain_loop, 2)
    unnamed_lengths = np.bincount(graph.rings, lengths * ~is_named)
    is_grazed = unnamed_lengths < np.minimum(_MOST_GRAZED, _MOST_GRAZED_SHARE * graph.ring_lengths)
    return _find_faces_where((is_named | is_grazed[graph.rings]) & (across != WASTE), graph)


def _find_trays(graph: Graph, across: Indices) -> Indices:
    """The faces that lie around a group of pieces, or around many separate ones."""
    around_island = (graph.rings != graph.faces) & (graph.faces != WASTE) & (graph.faces != across)
    is_divided = np.bincount(graph.rings)[graph.rings] > 1
    is_unnamed = np.repeat(graph.lines.hints == SeamKind.INNER, 2)
    loose_pieces = np.bincount(graph.faces[around_island & is_unnamed])
    return np.union1d(graph.faces[around_island & is_divided], np.flatnonzero(loose_pieces >= _LEAST_LOOSE_PIECES))

"""From another program's lines to a Cut: which faces are pieces, which lines are walls, and what was wrong."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.design import MOST_PIECES
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.model.material import Material
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams
from jigsawstudio.repair.importing.noding import Lines, join_fragments, join_lines, node_strokes
from jigsawstudio.repair.importing.segments import find_close_pairs

_NO_PIECE = "its lines enclose no piece: it needs a closed outline"
_WIDEST_GAP = 2.0
"""In necks: the widest gap in an outline that is closed."""


def build_cut_from_strokes(
    strokes: Lines, material: Material, engravings: Chains = NO_CHAINS
) -> tuple[Cut, tuple[Fault, ...]]:
    """The Cut, and the faults that it cannot hold and so no longer has: double cuts, and loose ends in the waste."""
    graph, faults = node_strokes(strokes, material.kerf)
    faces = _faces(graph)
    stray = _stray_ends(graph, faces)
    faults += tuple(Fault(FaultKind.LOOSE_END, x, y, detail="at the outline") for x, y in stray.tolist())
    bridges = _bridges(graph, stray, _WIDEST_GAP * material.min_neck)
    if len(bridges):
        hints = np.append(graph.hints, np.full(len(bridges), SeamKind.INNER))
        graph = node_strokes(join_fragments(Lines(Chains.joined([graph.chains, bridges]), hints)), material.kerf)[0]
        faces = _faces(graph)
    in_waste = (faces == NOTHING).all(axis=1)
    if in_waste.all():
        raise InputError(_NO_PIECE)
    if in_waste.any():
        graph = join_lines(graph.take(~in_waste))
        faces = _faces(graph)
    if len(np.unique(faces)) > 1.1 * MOST_PIECES:
        raise InputError(f"it has more than {MOST_PIECES:,} pieces")
    return assemble(_seams(graph, faces), engravings=engravings), faults


def find_crossings(cut: Cut) -> tuple[Fault, ...]:
    """Lines that cross look like any junction, but for the crumb they free: a loop, or a lens between two lines."""
    degree = np.bincount(cut.ends.ravel())
    few_sides = np.bincount(cut.sides.ravel() + 1)[1:] <= 2
    crumb = np.append(few_sides & (cut.areas < np.median(cut.areas) / 5), False)
    pieces = np.unique(cut.sides[crumb[cut.sides] & (degree[cut.ends] > 3) & cut.seams.inner[:, None]])
    if not len(pieces):
        return ()
    places = shapely.get_coordinates(shapely.point_on_surface(cut.polygons(pieces, 0.002))).tolist()
    return tuple(
        Fault(FaultKind.CROSSING, x, y, int(cut.pieces["id"][piece]), f"frees {cut.areas[piece]:.2g} mm²")
        for piece, (x, y) in zip(pieces, places, strict=True)
    )


def _faces(graph: Lines) -> np.ndarray:
    """The face on the left and on the right of each line; NOTHING is the waste around everything."""
    if not len(graph):
        raise InputError(_NO_PIECE)
    edges, starts = halfedge.trace_rings(graph.chains, halfedge.junctions_of(graph.chains)[1])
    return halfedge.enclosing_rings(graph.chains, edges, starts)[halfedge.rings_of_edges(edges, starts)].reshape(-1, 2)


def _stray_ends(graph: Lines, faces: np.ndarray) -> np.ndarray:
    places, ends = halfedge.junctions_of(graph.chains)
    return places[ends[(np.bincount(ends.ravel())[ends] == 1) & (faces == NOTHING)]]


def _bridges(graph: Lines, stray: np.ndarray, reach: float) -> Chains:
    """A line from each stray end to the nearest line ahead of it, or else, as at a corner, to another stray end."""
    if not len(stray):
        return NO_CHAINS
    edges = np.flatnonzero(np.isin(graph.chains.ends.view(complex).ravel(), stray.view(complex)))
    tips, angles = graph.chains.ends.reshape(-1, 2)[edges], halfedge.headings(graph.chains)[edges]
    onward = -np.stack([np.cos(angles), np.sin(angles)], axis=1)
    ahead, aside = tips + reach * onward, reach / 2 * bezier.to_left(onward)
    views = shapely.polygons(np.stack([tips + 0.01 * onward, ahead - aside, ahead + aside], axis=1))
    lines = graph.chains.flatten(0.005).linestrings()
    view, line = shapely.STRtree(lines).query(views, "intersects")
    hits = shapely.shortest_line(shapely.points(tips[view]), shapely.intersection(views[view], lines[line]))
    order = np.lexsort((shapely.length(hits), view))
    landed = shapely.get_coordinates(hits[order[np.unique(view[order], return_index=True)[1]]])

    others = np.delete(tips, view, axis=0)
    pairs = others[find_close_pairs(others, reach)]
    curves = np.concatenate([bezier.lines(landed[::2], landed[1::2]), bezier.lines(pairs[:, 0], pairs[:, 1])])
    return Chains.singly(curves)


def _seams(graph: Lines, faces: np.ndarray) -> Seams:
    """Each wall is turned to have what it is named for on its right."""
    ends = halfedge.junctions_of(graph.chains)[1]
    edges, starts = halfedge.trace_rings(graph.chains, ends)
    ring, count = halfedge.rings_of_edges(edges, starts).reshape(-1, 2), len(starts) - 1
    across = faces[:, ::-1]

    def all_round(holds: np.ndarray) -> np.ndarray:
        """For each face, and last for the waste: whether something holds for every half-edge of its outer ring."""
        failures = np.bincount(ring[~np.broadcast_to(holds, ring.shape)], minlength=count)
        return np.append((failures == 0) & np.isin(np.arange(count), faces), False)

    def drawn_as(kind: SeamKind) -> np.ndarray:
        hinted = graph.hints == kind
        # Walls never branch, so a layer in which lines do was not named for what it holds.
        plain_loops = np.bincount(ends[hinted].ravel(), minlength=1).max() <= 2
        return all_round((hinted & plain_loops)[:, None] & (across != NOTHING))

    # What lies beyond each face's wall, or INNER if it is an ordinary piece.
    beyond = np.full(count + 1, SeamKind.INNER, np.uint8)
    beyond[drawn_as(SeamKind.WHIMSY)] = SeamKind.WHIMSY
    beyond[drawn_as(SeamKind.HOLE)] = SeamKind.HOLE
    divides = (ring != faces) & (faces != NOTHING) & (faces != across) & (np.bincount(ring.ravel())[ring] > 1)
    holds_pieces = np.isin(np.arange(count + 1), faces[divides])
    beyond[all_round(across == NOTHING) & holds_pieces] = SeamKind.FRAME
    # An outline within a piece is a hole. Within a hole or a tray it is a part of one piece.
    areas = halfedge.ring_areas(graph.chains, edges, starts)
    for face in sorted(np.flatnonzero(drawn_as(SeamKind.OUTLINE)), key=lambda face: -areas[face]):
        if beyond[across.ravel()[edges[starts[face]]]] == SeamKind.INNER:
            beyond[face] = SeamKind.HOLE
    beyond[NOTHING] = SeamKind.OUTLINE

    rank = np.zeros(len(SeamKind), int)
    rank[[SeamKind.WHIMSY, SeamKind.FRAME, SeamKind.HOLE, SeamKind.OUTLINE]] = 1, 2, 3, 4
    left, right = beyond[faces].T
    backward = rank[left] > rank[right]
    kinds = np.where(faces[:, 0] == faces[:, 1], SeamKind.INNER, np.where(backward, left, right))
    in_material = (left != SeamKind.HOLE) | (right != SeamKind.HOLE)
    return Seams.of(graph.chains.take(in_material, backward[in_material]), kind=kinds[in_material])

"""The order in which to cut shared seams: holes and whimsies as whole loops, then a tour, then the outline."""

from dataclasses import dataclass

import numpy as np

from jigsawstudio.cam.operations import Role
from jigsawstudio.cam.toolpath.tour import SHEET, plan_tour
from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import HalfEdges, Indices, Mask, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.halfedge import seam_of, side_of, twin
from jigsawstudio.model.seams import SeamKind, Seams


@dataclass(frozen=True, eq=False)
class ToolPath:
    """The half-edges of each stage, in cutting order. `origins` and `faces` are those of each half-edge."""

    chains: Chains
    origins: Indices
    faces: Indices
    stages: dict[Role, HalfEdges]

    def join_edges(self, edges: HalfEdges) -> Chains:
        """The half-edges as paths, joined wherever one starts at the end of the last."""
        previous_ends = np.append(-1, self.origins[twin(edges[:-1])])
        pierces = np.flatnonzero(self.origins[edges] != previous_ends)
        return halfedge.ring_chains(self.chains, edges, np.append(pierces, len(edges)))


def plan_toolpath(seams: Seams) -> ToolPath:
    """Every seam once, with little travel, and none in material that has already come loose."""
    chains = seams.chains
    junctions, ends = halfedge.junctions_of(chains)
    origins = ends.ravel()
    ring_edges, ring_starts = halfedge.trace_rings(chains, ends)
    ring_of_edge = halfedge.rings_of_edges(ring_edges, ring_starts)
    # A face is numbered after the ring around it, plus one to leave room for SHEET.
    faces = halfedge.enclosing_rings(chains, ring_edges, ring_starts)[ring_of_edge] + 1

    loops = _find_loops(seams, origins, faces, on_outer_ring=faces == ring_of_edge + 1)
    is_first = _seams_with(loops[Role.HOLES] | loops[Role.WHIMSIES])
    is_last = _seams_with(loops[Role.TRAY] | loops[Role.OUTLINE])
    tour = plan_tour(chains, junctions, ends, faces.reshape(-1, 2), is_first, is_last)

    def order_loops(role: Role, after: HalfEdges) -> HalfEdges:
        head = junctions[origins[twin(after[-1])]] if len(after) else np.zeros(2)
        return _order_nearest_first(head, ring_edges[loops[role][ring_edges]], ring_of_edge, junctions[origins])

    tray = order_loops(Role.TRAY, tour)
    outline = order_loops(Role.OUTLINE, np.append(tour, tray))
    # What goes before the tour is ordered backwards from the tour's start, and then reversed.
    whimsies = order_loops(Role.WHIMSIES, twin(tour[:1]))
    holes = order_loops(Role.HOLES, np.append(twin(tour[:1]), whimsies))
    stages = {
        Role.HOLES: twin(holes[::-1]),
        Role.WHIMSIES: twin(whimsies[::-1]),
        Role.SEAMS: tour,
        Role.TRAY: tray,
        Role.OUTLINE: outline,
    }
    return ToolPath(chains, origins, faces, stages)


def _seams_with(edges: Mask) -> Mask:
    """Which seams have either half-edge among the chosen."""
    return edges[::2] | edges[1::2]


def _find_loops(seams: Seams, origins: Indices, faces: Indices, on_outer_ring: Mask) -> dict[Role, Mask]:
    """Which half-edges are cut as whole loops in each stage, and not in the tour."""
    edges = np.arange(len(faces))
    beyond = faces[twin(edges)]
    bounds_material = (faces != beyond) & (beyond != SHEET)

    def find_far_sides(kind: SeamKind) -> Mask:
        """A wall has the pieces on its left, so its backward half-edge faces the hole, whimsy or frame."""
        return (seams.kinds[seam_of(edges)] == kind) & (side_of(edges) == 1) & bounds_material

    outline = (faces == SHEET) & bounds_material
    tray = find_far_sides(SeamKind.FRAME) & np.isin(faces, beyond[outline])
    whimsies = find_far_sides(SeamKind.WHIMSY)
    holes = np.isin(faces, faces[find_far_sides(SeamKind.HOLE) & (faces != SHEET)]) & bounds_material

    def keep_free_standing(chosen: Mask, others: Mask) -> Mask:
        """A loop can go first only if it frees nothing else: it is empty, and touches neither its like nor `others`."""
        touches_none = np.bincount(origins, chosen | others)[origins] == 1
        objections_by_face = np.bincount(faces, ~(chosen & touches_none & on_outer_ring))
        return objections_by_face[faces] == 0

    first_holes = keep_free_standing(holes, outline)
    return {
        Role.HOLES: first_holes,
        Role.WHIMSIES: keep_free_standing(whimsies, holes | outline),
        Role.TRAY: tray & ~first_holes[twin(edges)],  # a finger notch touches the tray's loop
        Role.OUTLINE: outline,
    }


def _order_nearest_first(head: Points, edges: HalfEdges, ring_of_edge: Indices, tails: Points) -> HalfEdges:
    """The half-edges ring by ring, always going on to the nearest junction of a ring that is still to cut."""
    order = [edges[:0]]
    while len(edges):
        nearest = int(bezier.norms(tails[edges] - head).argmin())
        in_ring = ring_of_edge[edges] == ring_of_edge[edges[nearest]]
        order.append(np.roll(edges[in_ring], int(in_ring.argmax()) - nearest))
        head, edges = tails[edges[nearest]], edges[~in_ring]
    return np.concatenate(order)

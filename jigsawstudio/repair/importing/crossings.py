"""Faces that are not pieces: what a line frees by crossing itself or another, or by running on under a tab.

After noding, such a crossing looks like any junction. It is known by the small face beside it, which has only one
side (a loop) or two (a lens). Undoing it gives back the pieces and the tabs that the maker drew.
"""

from dataclasses import dataclass, field

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import Curves, Floats, HalfEdges, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.components import label_components
from jigsawstudio.geometry.discs import holds_disc
from jigsawstudio.geometry.halfedge import LEAST_AREA
from jigsawstudio.model.change import Change, ChangeKind
from jigsawstudio.model.fault import Fault, FaultKind
from jigsawstudio.model.limits import LARGEST_FOREIGN_SLIVER, SLIVER_SHARE
from jigsawstudio.model.material import Material
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.repair.importing.graph import WASTE, Graph
from jigsawstudio.repair.importing.lines import Lines, join_lines

_PARTING = 0.06
"""How far (mm) each line is moved from a crossing: enough to make a neck, which repair then widens."""
_DRAWING_BACK = 0.2
"""How far (mm) each line at a crossed neck is shortened, to the same end."""
_LEAST_HEAD = 1.25
"""In necks. A loop with no room for a disc this wide is a slip of the pen, and not the head of a tab."""
_LARGEST_FRAGMENT = 0.6
"""Of the usual piece. Two larger faces at the ends of a lens are two pieces, and not two parts of one."""
_LARGEST_HEAD, _LARGEST_USUAL_HEAD = 0.25, 0.15
"""Of the piece whose tab it would be, and of the usual piece."""
_STRAIGHT_ON = np.cos(np.radians(8))
_MOST_BASE_BEND = 1.05
"""The length of a line under a tab, over its chord."""
_WIDEST_HEAD = 3.5
"""Over the line under it. The widest tabs are three times their throat, so a wider face is a piece beside a seam."""
_FLATNESS = 0.02


def undo_crossings(graph: Graph, material: Material) -> tuple[Lines, list[Fault], list[Change]]:
    """The graph's lines without the faces that are not pieces, with a fault and a change for each."""
    mender = _CrossingMender(graph, material)
    mender.part_crossed_necks()
    areas, side_counts = graph.ring_areas, np.diff(graph.ring_starts)
    small = (areas > LEAST_AREA) & (areas < SLIVER_SHARE * mender.usual_area)
    for sides, mend in ((2, mender.mend_lens), (1, mender.mend_loop)):
        for ring in np.flatnonzero(small & (side_counts == sides)).tolist():
            if mender.may_change(graph.edges_of(ring)):
                mend(ring)
    if not mender.faults:
        return graph.lines, [], []
    ends = graph.lines.chains.ends + mender.shifts.reshape(-1, 2, 2)
    kept = Lines(graph.lines.chains.with_ends(ends), graph.lines.hints).without(mender.removed)
    chains = Chains.concatenate([kept.chains, Chains.of(mender.added)])
    hints = np.append(kept.hints, np.full(len(mender.added), SeamKind.INNER))
    return join_lines(Lines(chains, hints)), mender.faults, mender.changes


def _find_usual_area(graph: Graph) -> float:
    """The median by area, which no number of small faces can drag down."""
    inside = graph.faces != WASTE
    rings = np.unique(graph.rings[inside], return_index=True)
    areas = np.bincount(graph.faces[inside][rings[1]], graph.ring_areas[rings[0]])
    areas = np.sort(areas[areas > 0])
    if len(areas) > 2:
        areas[-1] = areas[-2]  # the largest may be a frame
    return float(areas[np.searchsorted(np.cumsum(areas), areas.sum() / 2)])


@dataclass
class _CrossingMender:
    graph: Graph
    material: Material
    removed: list[int] = field(default_factory=list)
    added: list[Curves] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    changed_junctions: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        chains = self.graph.lines.chains
        self.usual_area = _find_usual_area(self.graph)
        self.origins = self.graph.ends.ravel()
        self.headings: Floats = halfedge.headings(chains)
        self.following: HalfEdges = halfedge.next_in_ring(chains, self.graph.ends)
        self.shifts: Points = np.zeros((len(self.origins), 2))

    def may_change(self, edges: HalfEdges) -> bool:
        """Whether a ring is of plain seams, well inside the outline, at junctions that are still as they were."""
        fans = np.concatenate([self._fan(edge) for edge in edges])
        return bool(
            (self.graph.lines.hints[halfedge.seam_of(edges)] == SeamKind.INNER).all()
            and (self.graph.faces[fans] != WASTE).all()
            and self.changed_junctions.isdisjoint(self.origins[edges].tolist())
        )

    def part_crossed_necks(self) -> None:
        """Where the two sides of a tab's neck cross any number of times, join each shoulder to its side of the head.

        The tiny faces between them form a cluster that four lines leave: two shoulders, and both ends of the head.
        """
        graph = self.graph
        areas = graph.ring_areas
        limit = min(LARGEST_FOREIGN_SLIVER, SLIVER_SHARE * self.usual_area)
        small = np.flatnonzero((areas > LEAST_AREA) & (areas < limit)).tolist()
        tiny = [ring for ring in small if not self._is_head(ring)]
        in_cluster = np.isin(graph.rings, tiny).reshape(-1, 2).any(axis=1)
        cluster_of = label_components(len(graph.junctions), graph.ends[in_cluster])[self.origins]
        is_inside = np.repeat(in_cluster, 2)
        for cluster in np.unique(cluster_of[is_inside]):
            edges = np.flatnonzero(cluster_of == cluster)
            leaving = edges[~is_inside[edges]]
            heads = leaving[np.isin(halfedge.twin(leaving), leaving)]
            if len(leaving) != 4 or len(heads) != 2 or not self.may_change(edges):
                continue
            inner, outer = heads[np.argsort(np.abs(areas[graph.rings[heads]]))]
            if not 0 < areas[graph.rings[inner]] < _LARGEST_FRAGMENT * self.usual_area:
                continue
            shoulder = self.following[outer]
            while is_inside[shoulder]:
                shoulder = self.following[shoulder]
            if shoulder in heads:
                continue
            (other_shoulder,) = np.setdiff1d(leaving, [inner, outer, shoulder])
            self._join_ends(inner, shoulder)
            self._join_ends(outer, other_shoulder)
            self.removed += np.unique(halfedge.seam_of(edges[is_inside[edges]])).tolist()
            self._record(graph.rings[inner], ChangeKind.LINES_PARTED)
            self.changed_junctions.update(self.origins[edges].tolist())

    def _join_ends(self, first: int, second: int) -> None:
        """Draw two half-edges back from their origins, and join them there with a straight line."""
        edges = np.array([first, second])
        self.shifts[edges] = bezier.as_pairs(_DRAWING_BACK * np.exp(1j * self.headings[edges]))
        start, end = self.graph.junctions[self.origins[edges]] + self.shifts[edges]
        self.added.append(bezier.lines(start, end))

    def _is_head(self, ring: int) -> bool:
        return bool(holds_disc(np.array([self._polygon(ring)]), _LEAST_HEAD * self.material.min_neck)[0])

    def mend_lens(self, ring: int) -> None:
        edges = self.graph.edges_of(ring)
        if (self.graph.degrees[edges] == 3).all():
            self._remove_line_under_tab(ring)
        elif (self.graph.degrees[edges] == 4).all() and self._divides_a_piece(ring):
            for edge in edges:
                self._part_lines(edge)
            self._record(ring, ChangeKind.LINES_PARTED)

    def mend_loop(self, ring: int) -> None:
        edge = self.graph.edges_of(ring)[0]
        if self.graph.degrees[edge] != 4:
            return
        if self._is_head(ring):
            self._part_lines(edge)
            self._record(ring, ChangeKind.LINES_PARTED)
        elif self.graph.ring_areas[ring] < LARGEST_FOREIGN_SLIVER:
            self.removed.append(halfedge.seam_of(edge))
            self._record(ring, ChangeKind.LOOP_REMOVED)

    def _fan(self, edge: int) -> HalfEdges:
        """The half-edges that leave the origin of `edge`, clockwise from it."""
        fan = [edge]
        while (edge := self.following[halfedge.twin(edge)]) != fan[0]:
            fan.append(edge)
        return np.array(fan)

    def _divides_a_piece(self, lens: int) -> bool:
        """Whether the faces beyond the two tips of a lens are parts of one piece, such as a body and a tab's head."""
        beyond = self.graph.faces[[self._fan(edge)[2] for edge in self.graph.edges_of(lens)]]
        areas = self.graph.ring_areas
        has_head = (np.diff(self.graph.ring_starts)[beyond] == 1).any()
        is_small = has_head or areas[lens] < LARGEST_FOREIGN_SLIVER
        return bool(is_small and beyond[0] != beyond[1] and areas[beyond].min() < _LARGEST_FRAGMENT * self.usual_area)

    def _part_lines(self, edge: int) -> None:
        """Pull a junction of four lines into two corners, so that the face of `edge` joins the one opposite."""
        for pair in self._fan(edge).reshape(2, 2):
            left, right = self.headings[pair]
            bisector = right + (left - right) % (2 * np.pi) / 2
            self.shifts[pair] = _PARTING * np.array([np.cos(bisector), np.sin(bisector)])

    def _remove_line_under_tab(self, ring: int) -> None:
        """Remove the side of a lens that runs straight on at both ends, if the other overhangs it like a head."""
        edges, chains = self.graph.edges_of(ring), self.graph.lines.chains
        for base, head in (edges, edges[::-1]):
            if not (self._runs_straight_on(base) and self._runs_straight_on(halfedge.twin(base))):
                continue
            # The area of a ring round an island, such as a frame's inner edge, is negative.
            body_area = self.graph.ring_areas[self.graph.rings[halfedge.twin(base)]]
            if self.graph.ring_areas[ring] > min(_LARGEST_HEAD * body_area, _LARGEST_USUAL_HEAD * self.usual_area):
                continue
            start, end = chains.ends[halfedge.seam_of(base)]
            along = bezier.flatten(chains[halfedge.seam_of(head)], _FLATNESS) @ bezier.units(end - start)
            chord = bezier.norms(end - start)
            is_straight = chains.lengths[halfedge.seam_of(base)] < _MOST_BASE_BEND * chord
            if is_straight and chord + 2 * self.material.kerf < np.ptp(along) < _WIDEST_HEAD * chord:
                self.removed.append(halfedge.seam_of(base))
                self._record(ring, ChangeKind.LINE_UNDER_TAB_REMOVED, (start + end) / 2)
                return

    def _runs_straight_on(self, edge: int) -> bool:
        turns = self.headings[self._fan(edge)] - self.headings[edge]
        return bool(np.cos(turns).min() < -_STRAIGHT_ON)

    def _polygon(self, ring: int) -> shapely.Polygon:
        edges = self.graph.edges_of(ring)
        boundary = halfedge.ring_chains(self.graph.lines.chains, edges, np.array([0, len(edges)]))
        points = boundary.flatten(_FLATNESS).points
        return shapely.Polygon(points if len(points) > 3 else None)

    def _record(self, ring: int, kind: ChangeKind, place: Points | None = None) -> None:
        junctions = self.origins[self.graph.edges_of(ring)]
        x, y = (self.graph.junctions[junctions].mean(axis=0) if place is None else place).tolist()
        area = self.graph.ring_areas[ring]
        freed = np.format_float_positional(area, 2, fractional=False, trim="-")
        cause = "a line under a tab " if kind == ChangeKind.LINE_UNDER_TAB_REMOVED else ""
        self.faults.append(Fault(FaultKind.CROSSING, x, y, detail=f"{cause}frees {freed} mm²"))
        self.changes.append(Change(kind, x, y))
        self.changed_junctions.update(junctions.tolist())

"""The junctions, rings and faces of lines that meet only at their ends."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jigsawstudio.geometry import halfedge, ragged
from jigsawstudio.geometry.arrays import Floats, HalfEdges, IndexPairs, Indices, Mask, Points, Starts
from jigsawstudio.geometry.components import label_components
from jigsawstudio.repair.importing.lines import Lines

WASTE = halfedge.NO_RING
"""In place of a face: what lies around everything."""
_ROUNDING_AREA = 1e-4
"""In mm². The area of a hair may come out this far below zero."""


@dataclass(frozen=True, eq=False)
class Graph:
    """A half-edge structure over some lines, at least one. A face has the number of its outer ring."""

    lines: Lines
    junctions: Points
    ends: IndexPairs
    ring_edges: HalfEdges
    ring_starts: Starts

    @staticmethod
    def of(lines: Lines) -> "Graph":
        junctions, ends = halfedge.junctions_of(lines.chains)
        return Graph(lines, junctions, ends, *halfedge.trace_rings(lines.chains, ends))

    @cached_property
    def degrees(self) -> Indices:
        """For each half-edge, how many lines meet at its origin."""
        return np.bincount(self.ends.ravel())[self.ends.ravel()]

    @cached_property
    def rings(self) -> Indices:
        """The ring of each half-edge."""
        return halfedge.rings_of_edges(self.ring_edges, self.ring_starts)

    @cached_property
    def faces(self) -> Indices:
        """The face of each half-edge, or WASTE."""
        return halfedge.enclosing_rings(self.lines.chains, self.ring_edges, self.ring_starts)[self.rings]

    @cached_property
    def ring_areas(self) -> Floats:
        """Positive for the outer ring of a face, and negative for a ring around a group of faces."""
        return halfedge.ring_areas(self.lines.chains, self.ring_edges, self.ring_starts)

    @property
    def ring_lengths(self) -> Floats:
        return ragged.sums(self.lines.chains.lengths[halfedge.seam_of(self.ring_edges)], self.ring_starts)

    @property
    def in_waste(self) -> Mask:
        """Which lines have the waste on both sides."""
        return (self.faces.reshape(-1, 2) == WASTE).all(axis=1)

    @property
    def is_planar(self) -> bool:
        """Whether the order of the lines round the junctions is that of a drawing with no crossing.

        Then Euler's formula holds for each connected part, and each has one ring around it.
        """
        parts = len(np.unique(label_components(len(self.junctions), self.ends)))
        characteristic = len(self.junctions) - len(self.lines) + len(self.ring_areas)
        return characteristic == 2 * parts and int((self.ring_areas < -_ROUNDING_AREA).sum()) <= parts

    def edges_of(self, ring: int) -> HalfEdges:
        return self.ring_edges[self.ring_starts[ring] : self.ring_starts[ring + 1]]

"""Junctions that are sound as drawn, but that rounding or snapping in another program would turn into a crossing."""

import math

import numpy as np

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arrays import HalfEdges, Indices
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.cut import Cut

_GRAZING = math.radians(4)
_FROM_BEHIND = math.radians(25)
"""A corner that lacks less of a full turn is that of a seam which has passed through a line just before its end."""
_ALONG_CURVE = 0.3
_SNAPPED = 0.12
"""In mm. Programs that join lines take nearer junctions for one."""


def find_grazing_corners(cut: Cut, pieces: Indices) -> HalfEdges:
    """The half-edges of the pieces that start at a corner where an inner seam grazes a wall, or runs along another.

    Inner seams that touch and at once curve apart, as arcs do, are sound.
    """
    rings = cut.rings.take(pieces)
    before = np.arange(len(rings.edges)) - 1
    before[rings.starts[:-1]] = rings.starts[1:] - 1
    leaving = halfedge.first_curves(cut.chains, rings.edges)
    returning = halfedge.first_curves(cut.chains, halfedge.twin(rings.edges[before]))
    angles = (halfedge.headings_of(returning) - halfedge.headings_of(leaving)) % math.tau
    if not ((angles < _GRAZING) | (angles > math.tau - _FROM_BEHIND)).any():
        return rings.edges[:0]
    one, other = (bezier.as_complex(bezier.evaluate(each, _ALONG_CURVE) - each[:, 0]) for each in (leaving, returning))
    stay_together = np.abs(np.angle(one * other.conj())) < _GRAZING

    seams = halfedge.seam_of(rings.edges)
    is_inner = cut.seams.inner[seams]
    at_wall = (is_inner != is_inner[before]) & ((angles < _GRAZING) | (angles > math.tau - _FROM_BEHIND))
    along_seam = is_inner & is_inner[before] & (angles < _GRAZING) & stay_together & (seams != seams[before])
    is_fork = np.bincount(cut.origins)[cut.origins[rings.edges]] > 2
    across_seam = is_inner & is_inner[before] & is_fork & (angles > math.tau - _FROM_BEHIND)
    return rings.edges[at_wall | along_seam | across_seam]


def find_near_pinches(cut: Cut, pieces: Indices) -> HalfEdges:
    """The inner half-edges of the pieces that start at or so near another corner of their piece that it is pinched."""
    ends = cut.junctions[cut.ends]
    close = np.flatnonzero(bezier.norms(ends[:, 1] - ends[:, 0]) < _SNAPPED)
    short = close[cut.chains.take(close).lengths < 2 * _SNAPPED] if len(close) else close
    snapped = label_components(len(cut.junctions), cut.ends[short])
    rings = cut.rings.take(pieces)
    seams = halfedge.seam_of(rings.edges)
    is_side = ~np.isin(seams, short) & (cut.sides[seams, 0] != cut.sides[seams, 1])
    edges, ring = rings.edges[is_side], ragged.owners(rings.starts)[is_side]
    _, corner, visits = np.unique(
        snapped[cut.origins[edges]] * len(rings.starts) + ring, return_inverse=True, return_counts=True
    )
    return edges[(visits[corner] > 1) & cut.seams.inner[halfedge.seam_of(edges)]]

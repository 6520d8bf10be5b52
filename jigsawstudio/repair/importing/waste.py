"""Lines that lie in the waste: the two sides of a gap in the outline, overshoots, and stray marks."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import Curves, Floats, HalfEdges, Mask, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError
from jigsawstudio.repair.importing.graph import WASTE, Graph
from jigsawstudio.repair.importing.segments import find_close_pairs

GAP_WIDTHS = (1.0, 4.0, 50.0)
"""In mm. Narrow gaps are closed first, since ends that then lie inside the outline need no longer line."""
_SURE_GAP = 4.0
_GAP_SHARE = 0.25
"""A wider gap than that (mm) is closed only if it is within this share of the length of the line that stops short."""
_LONGEST_OVERSHOOT = 10.0
_STRAIGHT = 1.05
"""A line in the waste that is longer than that (mm), and this many times its chord, was meant to bound a piece."""


def find_waste_tips(graph: Graph) -> HalfEdges:
    """The half-edges that start at a loose end in the waste."""
    return np.flatnonzero((graph.degrees == 1) & (graph.faces == WASTE))


def draw_gap_closers(graph: Graph, tips: HalfEdges, widest: float) -> tuple[Chains, Mask]:
    """Straight lines that close the gaps in the outline, up to `widest` (mm), and which of the `tips` they meet.

    A tip is carried on to the nearest line ahead of it, or else, as at a corner, joined to another tip. No gap is
    as long as the line that leads to it, so overshoots are never joined up into a new face.
    """
    chains = graph.lines.chains
    points, lengths = chains.ends.reshape(-1, 2)[tips], chains.lengths[halfedge.seam_of(tips)]
    reaches = np.minimum(np.clip(_SURE_GAP, _GAP_SHARE * lengths, lengths), widest)
    onward = -bezier.as_pairs(np.exp(1j * halfedge.headings(chains)[tips]))
    extensions, extended = _extend_to_lines_ahead(chains, points, onward, reaches)

    others = np.flatnonzero(~extended)
    pairs = others[find_close_pairs(points[others], min(_SURE_GAP, widest))]
    gaps = bezier.norms(points[pairs[:, 0]] - points[pairs[:, 1]])
    pairs = pairs[gaps < lengths[pairs].max(axis=1) / 2]
    closers = np.concatenate([extensions, bezier.lines(points[pairs[:, 0]], points[pairs[:, 1]])])
    return Chains.of_single_curves(closers), extended | np.isin(np.arange(len(tips)), pairs)


def _extend_to_lines_ahead(chains: Chains, tips: Points, onward: Points, reaches: Floats) -> tuple[Curves, Mask]:
    """A line from each tip to the nearest point in the wedge ahead of it, and which tips have any there."""
    ahead = tips + reaches[:, None] * onward
    aside = reaches[:, None] / 2 * bezier.to_left(onward)
    wedges = shapely.polygons(np.stack([tips + 0.01 * onward, ahead - aside, ahead + aside], axis=1))
    strings = chains.flatten(0.005).linestrings()
    tip, string = shapely.STRtree(strings).query(wedges, "intersects")
    links = shapely.shortest_line(shapely.points(tips[tip]), shapely.intersection(wedges[tip], strings[string]))
    by_length = np.lexsort((shapely.length(links), tip))
    shortest = by_length[np.unique(tip[by_length], return_index=True)[1]]
    ends = shapely.get_coordinates(links[shortest])
    return bezier.lines(ends[::2], ends[1::2]), np.isin(np.arange(len(tips)), tip)


def refuse_open_outline(graph: Graph) -> None:
    """Raise an InputError if dropping the lines in the waste would drop a piece whose outline is not closed."""
    tips = find_waste_tips(graph)
    lines = halfedge.seam_of(tips)
    chains = graph.lines.chains.take(lines)
    chords = bezier.norms(chains.ends[:, 1] - chains.ends[:, 0])
    is_attached = graph.degrees[halfedge.twin(tips)] > 1
    is_side = is_attached & (chains.lengths > np.maximum(_LONGEST_OVERSHOOT, _STRAIGHT * chords))
    if is_side.any():
        x, y = graph.junctions[graph.ends.ravel()[tips[is_side][0]]]
        raise InputError(f"its outline is open at {x:.1f}, {y:.1f} mm, so a piece there would be lost: close it")

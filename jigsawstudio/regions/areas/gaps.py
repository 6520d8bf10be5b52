"""Gaps in a drawing: hairlines are closed (snapping, morphological closing), and a real break is found and named."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arrays import Geometries, Indices, Labels, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.components import label_components
from jigsawstudio.geometry.polygons import polylines_of, steps_of
from jigsawstudio.model.errors import InputError

# These are in hairlines, the width of the widest gap that is closed.
_SAME_POINT = 1 / 1000
_FLATNESS = 1 / 100
_OVERLAP = 1 / 20
"""What closes a gap goes this far past it, so that rounding cannot open it again."""
_OWN_TIP = 3
"""An end is not snapped to this much of its own line."""
_LONG_CRACK, _SHORT_CRACK = 12, 3
"""Perimeters. A strip shorter than a long crack is the tip of a notch, unless it is as thin as _THIN_CRACK."""
_THIN_CRACK = 1 / 10

_NEARLY_CLOSED = 0.1
"""A line whose ends are nearer than this share of its length was meant as a loop."""
_NEARLY_JOINED = 0.02
"""The same, for the ends of different lines and the length of them all."""


def snap_ends(chains: Chains, hairline: float) -> Chains:
    """Move each end that falls short of another end, or of a line, by less than `hairline` on to it."""
    junctions, junction_of_end = halfedge.junctions_of(chains)
    junction_of_end = _cluster(junctions, _SAME_POINT * hairline)[junction_of_end.ravel()]

    lone_junctions = np.flatnonzero(np.bincount(junction_of_end, minlength=len(junctions)) == 1)
    merged_into = np.arange(len(junctions))
    merged_into[lone_junctions] = lone_junctions[_cluster(junctions[lone_junctions], hairline)]
    junction_of_end = merged_into[junction_of_end]

    ends = junctions[junction_of_end]
    loose_ends = np.flatnonzero(np.bincount(junction_of_end)[junction_of_end] == 1)
    if len(loose_ends):
        ends[loose_ends] += _find_moves_to_lines(chains, loose_ends, hairline)
    return chains.with_ends(ends.reshape(-1, 2, 2))


def _cluster(points: Points, reach: float) -> Labels:
    """For each point, the first of those that it is linked to by steps of at most `reach`."""
    spots = shapely.points(points)
    return label_components(len(spots), shapely.STRtree(spots).query(spots, "dwithin", reach).T)


def _find_moves_to_lines(chains: Chains, loose_ends: Indices, hairline: float) -> Points:
    """The move that takes each end just across a line within `hairline`, or none. Chain i has ends 2i and 2i + 1."""
    lines = chains.flatten(_FLATNESS * hairline)
    steps, tips = shapely.linestrings(steps_of(lines)), chains.ends.reshape(-1, 2)[loose_ends]
    tip, step = shapely.STRtree(steps).query(shapely.points(tips), "dwithin", hairline)

    chain, is_last = np.divmod(loose_ends[tip], 2)
    along, step_start = lines.distances(), lines.heads[step]
    tip_along = along[np.where(is_last, lines.starts[chain + 1] - 1, lines.starts[chain])]
    reach = _OWN_TIP * hairline
    is_near_along = (along[step_start] < tip_along + reach) & (along[step_start + 1] > tip_along - reach)
    is_own_tip = is_near_along & (ragged.owners(lines.starts)[step_start] == chain)
    tip, step = tip[~is_own_tip], step[~is_own_tip]

    nearest = shapely.get_coordinates(shapely.shortest_line(shapely.points(tips[tip]), steps[step]))[1::2]
    candidates = nearest - tips[tip]
    shortest_last = np.argsort(-bezier.norms(candidates), kind="stable")
    moves = np.zeros_like(tips)
    moves[tip[shortest_last]] = (candidates + bezier.units(candidates) * _OVERLAP * hairline)[shortest_last]
    return moves


def fill_cracks(polygons: Geometries, hairline: float) -> Geometries:
    """Strips that close the hairlines between adjoining polygons, such as the counties of a map."""
    tree = shapely.STRtree(polygons)
    first, second = tree.query(polygons, "dwithin", hairline)
    adjoining = shapely.union_all(polygons[np.unique(first[first != second])])
    closing = adjoining.buffer(hairline / 2, quad_segs=2).buffer(-(0.5 + _OVERLAP) * hairline, quad_segs=2)
    strips = shapely.get_parts(closing - adjoining)
    perimeters = shapely.length(strips)
    is_thin = shapely.area(strips) < perimeters * _THIN_CRACK * hairline
    is_crack = (perimeters > _LONG_CRACK * hairline) | (is_thin & (perimeters > _SHORT_CRACK * hairline))
    strips = shapely.buffer(strips[is_crack], _OVERLAP * hairline, quad_segs=1)
    polygons_touched = np.bincount(tree.query(strips, "intersects")[0], minlength=len(strips))
    return strips[polygons_touched > 1]


def find_break(open_lines: Geometries, area: shapely.Geometry) -> InputError | None:
    """The narrowest break in what was plainly meant as a contour. `area` is what the drawing gives without it."""
    if not len(open_lines):
        return None
    lines, lengths = polylines_of(open_lines), shapely.length(open_lines)
    tips = np.stack([lines.points[lines.starts[:-1]], lines.points[lines.starts[1:] - 1]], axis=1)
    openness = bezier.norms(tips[:, 0] - tips[:, 1]) / lengths
    if openness.min() < _NEARLY_CLOSED:
        return _describe_break(*tips[openness.argmin()])

    is_outside = ~shapely.covers(area, open_lines)
    length_outside = lengths[is_outside].sum()
    ends = shapely.points(np.unique(tips[is_outside].reshape(-1, 2), axis=0))
    if length_outside <= area.length / 2 or len(ends) < 2:
        return None
    pairs, distances = shapely.STRtree(ends).query_nearest(ends, exclusive=True, return_distance=True)
    if not area.is_empty and distances.min() > _NEARLY_JOINED * length_outside:
        return None
    return _describe_break(*shapely.get_coordinates(ends[pairs[:, distances.argmin()]]))


def _describe_break(start: Points, end: Points) -> InputError:
    x, y = ((start + end) / 2).tolist()
    where = f"{x:.1f}, {y:.1f} mm from its top left"
    return InputError(f"a line is open, with a gap of {bezier.norms(end - start):.2f} mm at {where}: close it", (x, y))

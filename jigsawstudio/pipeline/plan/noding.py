"""Laying new seams among fixed ones: clipping them to the room that there is, and noding their ends."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge
from jigsawstudio.geometry.arrays import Curves, Floats, Geometries, Indices, Mask, Parameters, Points
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.geometry.extending import project_to_boundary
from jigsawstudio.geometry.sides import Sides
from jigsawstudio.model.assembly import split
from jigsawstudio.model.region import FLATNESS
from jigsawstudio.model.seams import Seams

TOUCHING = 0.05
"""In mm: a point this near to a line lies on it. It allows for flattening, and for `assembly.SNAP`."""
_LONGEST_CROSSING = 1.7
"""In margins: a line that needs more to cross the margin meets the boundary at under 36°."""
_MOST_END_SHIFT = 0.35
"""Of the chord of a seam's last curve. Moving its end farther would put a kink in it."""
_PROBES = np.linspace(0.3, 0.97, 12)
_LEAST_SLOPE = 0.45
"""The sine of the flattest angle at which a moved end may meet a fixed seam."""


def flatten_to_lines(chains: Chains) -> Geometries:
    return chains.flatten(FLATNESS).linestrings() if len(chains) else np.empty(0, object)


def find_middles(chains: Chains) -> Points:
    """A point about half way along each chain."""
    if not len(chains):
        return np.empty((0, 2))
    return bezier.point_at(chains.curves, (chains.starts[:-1] + chains.starts[1:]) / 2)


def are_on_lines(points: Points, lines: Chains, tolerance: float = TOUCHING) -> Mask:
    """Which of the points, in an array of any shape, lie on one of the lines."""
    if not len(lines) or not points.size:
        return np.zeros(points.shape[:-1], bool)
    return Sides(lines.flatten(FLATNESS)).are_within(points, tolerance)


def clip_seams(seams: Seams, area: shapely.Geometry, margin: float) -> tuple[Seams, Mask]:
    """The parts of the seams within `area`, and which of their ends lie on its boundary. The seams must not cross.

    No part runs along within `margin` of the boundary. One that would is cut short, and joined to the nearest point of
    the boundary by a new straight seam. If that would cross another part, the end is left loose.
    """
    inset = area.simplify(margin / 20).buffer(-margin, quad_segs=4) if margin else area
    boundary = area.boundary
    shapely.prepare([area, inset, boundary])
    parts = _split_at(seams, [boundary, inset.boundary] if margin else [boundary])
    x, y = find_middles(parts.chains).T
    points, ends = halfedge.junctions_of(parts.chains)
    on_boundary = shapely.dwithin(boundary, shapely.points(points), TOUCHING)
    deep = shapely.contains_xy(inset, x, y)
    reaches_deep = np.isin(ends, ends[deep])
    crosses_margin = (
        shapely.contains_xy(area, x, y)
        & (on_boundary[ends] & reaches_deep[:, ::-1]).any(axis=1)
        & (parts.chains.lengths <= _LONGEST_CROSSING * margin)
    )
    kept = deep | crosses_margin
    if not kept.any():
        return Seams.of([]), np.zeros((0, 2), bool)

    degree = np.bincount(ends[kept].ravel(), minlength=len(points))
    cut_short = points[(degree == 1) & (np.bincount(ends.ravel()) > 1) & ~on_boundary]
    links = _link_to_boundary(cut_short, boundary, parts.chains.take(kept))
    landing = np.concatenate([on_boundary[ends[kept]], np.tile([False, True], (len(links), 1))])
    return Seams.concatenate(parts.take(kept), links), landing


def _link_to_boundary(tips: Points, boundary: shapely.Geometry, others: Chains) -> Seams:
    if not len(tips):
        return Seams.of([])
    links = Chains.of_single_curves(bezier.lines(tips, project_to_boundary(tips, boundary)))
    crossing, _ = shapely.STRtree(flatten_to_lines(others)).query(flatten_to_lines(links), "crosses")
    return Seams.of(links).without(crossing)


def _split_at(seams: Seams, lines: list[shapely.Geometry]) -> Seams:
    own = flatten_to_lines(seams.chains)
    crossings = [shapely.intersection(own[shapely.intersects(line, own)], line) for line in lines]
    points = shapely.get_coordinates(np.concatenate(crossings))
    return split(seams, *seams.chains.nearest(points)[:2])[0] if len(points) else seams


def node_ends(fixed: Seams, new: Seams, landing: Mask, reach: float = 0.0, targets: Indices | None = None) -> Seams:
    """All the seams, with each landing end of `new` moved onto the nearest fixed seam, which is divided there.

    An end moves up to `reach` farther to share a junction: one of an inner fixed seam, or one with an end that lands
    on the same seam from its other side. `targets` narrows down the fixed seams that ends may land on.
    """
    if not landing.any():
        return Seams.concatenate(fixed, new) if len(new) else fixed
    points, ends = halfedge.junctions_of(new.chains)
    moving, first_use = np.unique(ends[landing], return_index=True)
    targets = np.arange(len(fixed)) if targets is None else targets
    seam, parameter, _ = fixed.chains.take(targets).nearest(points[moving])
    seam = targets[seam]
    if reach:
        chains = new.chains
        last_curves = np.stack([chains.curves[chains.starts[:-1], ::-1], chains.curves[chains.starts[1:] - 1]], axis=1)
        last_curves, end_of_curve = last_curves[landing], np.searchsorted(moving, ends[landing])
        arriving = (last_curves[:, 3] - last_curves[:, 0])[first_use]
        freedom = np.minimum(reach, _MOST_END_SHIFT * bezier.norms(arriving))
        shared = _share_junctions(fixed, seam, parameter, arriving, freedom)
        feet = _locate(fixed.chains, seam, shared)[0][end_of_curve]
        moved = (shared != parameter)[end_of_curve]
        grazing = _would_graze(last_curves[moved], feet[moved], fixed.chains.take(targets))
        parameter = np.where(np.isin(np.arange(len(moving)), end_of_curve[moved][grazing]), parameter, shared)
    fixed, points[moving] = split(fixed, seam, parameter)
    return Seams.concatenate(fixed, Seams(new.chains.with_ends(points[ends]), new.records))


def _locate(chains: Chains, chain: Indices, parameter: Parameters) -> tuple[Points, Points]:
    """The point and the tangent at a parameter of each of some chains."""
    curve = np.minimum(parameter.astype(np.int64), np.diff(chains.starts)[chain] - 1)
    curves, t = chains.curves[chains.starts[chain] + curve], parameter - curve
    return bezier.evaluate(curves, t), bezier.derivative(curves, t)


def _would_graze(curves: Curves, feet: Points, walls: Chains) -> Mask:
    """Which curves would cross a wall or run close to one, if their ends were moved to new feet on the walls."""
    if not len(curves):
        return np.zeros(0, bool)
    moved = curves.copy()
    moved[:, 2:] += (feet - curves[:, 3])[:, None]
    probes = bezier.evaluate(moved[:, None], _PROBES)
    from_ends = np.minimum(bezier.norms(probes - feet[:, None]), bezier.norms(probes - curves[:, None, 0]))
    return np.count_nonzero(Sides(walls.flatten(FLATNESS)).are_within(probes, _LEAST_SLOPE * from_ends), axis=1) > 0


def _share_junctions(fixed: Seams, seam: Indices, parameter: Parameters, arriving: Points, freedom: Floats) -> Floats:
    """New parameters for ends that land on fixed seams, each within its `freedom` of where it is."""
    chains, parameter = fixed.chains, parameter.copy()
    curve_counts = np.diff(chains.starts)[seam]
    feet, tangents = _locate(chains, seam, parameter)

    seam_ends = chains.ends
    is_junction = np.isin(bezier.as_complex(seam_ends[seam]), bezier.as_complex(seam_ends[fixed.inner]))
    gaps = np.where(is_junction, bezier.norms(seam_ends[seam] - feet[:, None]), np.inf)
    done = gaps.min(axis=1) < freedom
    parameter[done] = (gaps.argmin(axis=1) * curve_counts)[done]

    from_left = bezier.cross(tangents, arriving) < 0
    points = shapely.points(feet)
    one, other = shapely.STRtree(points).query(points, "dwithin", 2 * freedom.max())
    gaps = bezier.norms(feet[one] - feet[other])
    facing = (seam[one] == seam[other]) & from_left[one] & ~from_left[other]
    facing &= gaps < 2 * np.minimum(freedom[one], freedom[other])
    for pair in np.stack([one, other], axis=1)[facing][np.argsort(gaps[facing], kind="stable")]:
        if not done[pair].any():
            between = np.linspace(parameter[pair[0]], parameter[pair[1]], 17)
            misses = bezier.norms(bezier.point_at(chains[seam[pair[0]]], between) - feet[pair].mean(axis=0))
            if misses.min() < freedom[pair].min():  # not so for two ends on either side of a loop's start
                parameter[pair], done[pair] = between[misses.argmin()], True
    return parameter


def join_runs(seams: Seams, joinable: Mask) -> Seams:
    """The seams, with joinable ones made into one wherever just two of them meet. Those lose their records."""
    ends = halfedge.junctions_of(seams.chains)[1]
    origins = ends.ravel()
    passes = (np.bincount(origins) == 2) & (np.bincount(origins, np.repeat(joinable, 2)) == 2)
    halves = np.flatnonzero(passes[origins])
    pairs = halves[np.argsort(origins[halves], kind="stable")].reshape(-1, 2).tolist()
    onward = {halfedge.twin(a): b for pair in pairs for a, b in (pair, pair[::-1])}
    joined = np.unique(halfedge.seam_of(halves))
    # Open runs are walked from an end first, so that only loops are left to start anywhere.
    starts = sorted([*halfedge.forward(joined), *halfedge.backward(joined)], key=lambda edge: passes[origins[edge]])
    waiting, runs = set(joined.tolist()), []
    for edge in starts:
        run = []
        while edge is not None and halfedge.seam_of(edge) in waiting:
            waiting.remove(halfedge.seam_of(edge))
            chain = seams.chains[halfedge.seam_of(edge)]
            run.append(bezier.reverse(chain) if halfedge.side_of(edge) else chain)
            edge = onward.get(edge)
        runs += [np.concatenate(run)] if run else []
    return Seams.concatenate(seams.without(joined), Seams.of(runs)) if runs else seams

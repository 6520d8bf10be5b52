"""From linked discs to a Cut of the region."""

import math
from typing import Annotated

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arrays import Mask
from jigsawstudio.geometry.bezier import as_pairs
from jigsawstudio.model.assembly import assemble, remove_pinches
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.limits import Limits
from jigsawstudio.model.material import Material
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import Seams
from jigsawstudio.model.settings import Settings, about
from jigsawstudio.styles.common.clipping import BoundaryClipper
from jigsawstudio.styles.common.edges import ENDS, Edges, junctions
from jigsawstudio.styles.common.merging import Merger
from jigsawstudio.styles.contract import Job, Style
from jigsawstudio.styles.fractal.clusters import LEAST_SHARE, link_discs
from jigsawstudio.styles.fractal.discs import (
    LEAST_RADIUS,
    WIDEST_LINK,
    Discs,
    assign_spare_discs,
    assign_spare_gaps,
    cover_obstacles,
    find_covering_discs,
)

_FEWEST_DISCS = 3
_ON_WALL = 0.05
"""In mm. An end this near to a wall of a patch lands on it."""
_ALONG_WALL = 0.21
"""In radii. An arc that keeps this near to a wall of a patch is that wall, flattened more or less."""
_FORCE_MARGIN = 1.06
"""Times the least breaking force: what links are made for, since their levers are only estimated."""
_LEVER_PITCHES = 1.6
"""A link must be able to carry this lever, or too few clusters could join to make whole pieces."""
_RADIUS_GROWTH = 1.02
_MARGIN_NECKS, _MARGIN_RADII = 1.15, 0.6
"""Arcs stop this far from a wall, whichever is more, so that the strip along it is no thin neck."""
_RUN_ON = 0.25
"""In margins. An arc turns to the wall almost at once, since running on would close in on the next one."""
_MOST_COVERED = 0.9
"""Of the discs. Obstacles that cover more are taken to cover this share, so that the count stays finite."""
_MOST_SURPLUS = 1.05
"""Clipping parts some pieces in two. The smallest are merged until the count is at most this share of that asked."""


class FractalSettings(Settings, frozen=True):
    smallest: Annotated[
        int, about("Smallest piece", "Roughly the fewest discs in a piece. More make finer, longer branches.", 3, 60)
    ] = 6
    largest: Annotated[
        int, about("Largest piece", "Roughly the most discs in a piece. The material may allow fewer.", 3, 60)
    ] = 12


def _fill(job: Job) -> Cut:
    settings, neck = job.settings, job.material.min_neck
    usual_discs = (settings.smallest + settings.largest) / 2
    limits = Limits.of(job.material)
    radius = _choose_radius(job.frame.pitch, usual_discs, limits)
    discs = Discs(job, radius)
    covers = find_covering_discs(discs, job)
    # The pieces that are lost under obstacles are made on top of the count.
    covered = sum(discs.inside[cover].sum() for cover in covers) / max(discs.inside.sum(), 1)
    wanted = round(job.count / (1 - min(covered, _MOST_COVERED)))
    spread = abs(settings.largest - settings.smallest) / usual_discs / 2
    pieces, owners, levers = link_discs(discs, job, wanted, spread, _find_longest_lever(discs.radius, limits))
    owners = assign_spare_gaps(discs, pieces, owners, job.seed)
    pieces = cover_obstacles(assign_spare_discs(discs, pieces, owners), covers)

    link_widths = limits.find_least_width(levers, _FORCE_MARGIN * limits.breaking_force)
    clipper = BoundaryClipper(job.frame.region, max(_MARGIN_NECKS * neck, _MARGIN_RADII * radius), run_on=_RUN_ON)
    edges = clipper.clip(discs.draw_arcs(pieces, owners, link_widths, neck), flowing=True)
    if job.frame.region is not job.region:
        edges = _keep_within_patch(edges, job.region, discs.radius)
    edges, cut = edges.divide_safely(job.region)

    merger = Merger(cut, cut.areas / job.pitch**2, np.ones(len(edges.curves), bool))
    merger.absorb(LEAST_SHARE)
    merger.absorb(math.inf, int(job.count * _MOST_SURPLUS))
    arcs = assemble(cut.seams.without(np.flatnonzero(cut.seams.inner)[~merger.kept()]), cut)
    return remove_pinches(job.region.divided_by(*_join_arcs(arcs)))


def _choose_radius(pitch: float, usual_discs: float, limits: Limits) -> float:
    """That which gives a piece `usual_discs`, or a larger one if its links would be too thin for its branches."""
    radius = max(pitch / math.sqrt(usual_discs) / 2, LEAST_RADIUS * limits.neck)
    while _find_longest_lever(radius, limits) < _LEVER_PITCHES * pitch:
        radius *= _RADIUS_GROWTH
    return radius


def _find_longest_lever(radius: float, limits: Limits) -> float:
    """What the widest link between discs of this radius can carry."""
    return limits.find_longest_lever(WIDEST_LINK * radius, _FORCE_MARGIN * limits.breaking_force)


def _keep_within_patch(edges: Edges, patch: Region, radius: float) -> Edges:
    """Less the arcs that are the patch's own walls or lie beyond them. Those left land where they touch a wall."""
    probes = bezier.evaluate(as_pairs(edges.curves)[:, None], [0.25, 0.5, 0.75])
    within = shapely.contains_xy(patch.area, probes[..., 0], probes[..., 1]).all(axis=1)
    is_wall = patch.wall_sides.are_within(probes, _ALONG_WALL * radius).all(axis=1)
    curves = edges.curves[within & ~is_wall]
    ends = junctions(curves)[1]
    touching = patch.wall_sides.are_within(as_pairs(curves[:, ENDS]), _ON_WALL)
    loose = np.bincount(ends.ravel(), minlength=1)[ends] == 1
    return Edges(curves, touching | loose)


def _join_arcs(cut: Cut) -> tuple[Seams, Mask]:
    """The inner seams joined wherever only two meet, and which of their ends lie on a wall."""
    rings, ring = cut.rings, ragged.owners(cut.rings.starts)
    at_fork = (np.bincount(cut.origins) > 2)[cut.origins[rings.edges]]

    # Turn each ring to start at a fork, so that no run of arcs is parted by the ring's start.
    rank, sizes = ragged.ranks(rings.starts), np.diff(rings.starts)
    first_fork = np.minimum.reduceat(np.where(at_fork, rank, sizes[ring]), rings.starts[:-1])
    order = np.lexsort(((rank - first_fork[ring]) % sizes[ring], ring))
    edges, begins_run = rings.edges[order], at_fork[order] | (rank == 0)

    # Each run is in the rings of two pieces; take it from the lower.
    taken = cut.seams.inner[halfedge.seam_of(edges)] & (cut.faces[edges] < cut.faces[halfedge.twin(edges)])
    edges, starts = edges[taken], np.append(np.flatnonzero(begins_run[taken]), taken.sum())
    ends = cut.origins[np.stack([edges[starts[:-1]], halfedge.twin(edges[starts[1:] - 1])], axis=1)]
    return Seams.of(halfedge.ring_chains(cut.chains, edges, starts)), np.isin(ends, cut.ends[~cut.seams.inner])


def _least_pitch(settings: FractalSettings, material: Material) -> float:
    return 2 * LEAST_RADIUS * material.min_neck * math.sqrt(_FEWEST_DISCS)


STYLE = Style(
    "fractal",
    "Fractal",
    "Branching chains of discs that wind through each other. A tray puzzle.",
    FractalSettings(),
    _least_pitch,
    fill=_fill,
    locks=False,
)

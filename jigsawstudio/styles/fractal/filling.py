"""From linked discs to a Cut of the region."""

import math
from typing import Annotated

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.arrays import Mask
from jigsawstudio.geometry.bezier import as_pairs
from jigsawstudio.model.assembly import remove_pinches
from jigsawstudio.model.cut import Cut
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
    MOST_RADIUS,
    Discs,
    assign_spare_discs,
    assign_spare_gaps,
    cover_obstacles,
    find_covering_discs,
)

_FEWEST_DISCS = 3
_ON_WALL = 0.05
"""In mm. An arc this near to a wall of a patch is that wall."""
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
        int, about("Largest piece", "Roughly the most discs in a piece. The material limits a disc's size.", 3, 60)
    ] = 12


def _fill(job: Job) -> Cut:
    settings, neck = job.settings, job.material.min_neck
    usual_discs = (settings.smallest + settings.largest) / 2
    radius = float(np.clip(job.frame.pitch / math.sqrt(usual_discs) / 2, LEAST_RADIUS * neck, MOST_RADIUS * neck))
    discs = Discs(job, radius)
    covers = find_covering_discs(discs, job)
    # The pieces that are lost under obstacles are made on top of the count.
    covered = sum(discs.inside[cover].sum() for cover in covers) / max(discs.inside.sum(), 1)
    wanted = round(job.count / (1 - min(covered, _MOST_COVERED)))
    pieces, owners = link_discs(discs, job, wanted, spread=abs(settings.largest - settings.smallest) / usual_discs / 2)
    owners = assign_spare_gaps(discs, pieces, owners, job.seed)
    pieces = cover_obstacles(assign_spare_discs(discs, pieces, owners), covers)

    clipper = BoundaryClipper(job.frame.region, max(_MARGIN_NECKS * neck, _MARGIN_RADII * radius), run_on=_RUN_ON)
    edges = clipper.clip(discs.draw_arcs(pieces, owners), flowing=True)
    if job.frame.region is not job.region:
        edges = _keep_within_patch(edges, job.region)
    edges, cut = edges.divide_safely(job.region)

    merger = Merger(cut, cut.areas / job.pitch**2, np.ones(len(edges.curves), bool))
    merger.absorb(LEAST_SHARE)
    merger.absorb(math.inf, int(job.count * _MOST_SURPLUS))
    arcs = edges.take(merger.kept()).divide(job.region)
    return remove_pinches(job.region.divide(*_join_arcs(arcs)))


def _keep_within_patch(edges: Edges, patch: Region) -> Edges:
    """Less the arcs that are the patch's own walls or lie beyond them. Those left land where they touch a wall."""
    walls = patch.area.boundary
    shapely.prepare(walls)
    probes = bezier.evaluate(as_pairs(edges.curves)[:, None], [0.25, 0.5, 0.75])
    within = shapely.contains_xy(patch.area, probes[..., 0], probes[..., 1]).all(axis=1)
    curves = edges.curves[within & ~shapely.dwithin(walls, shapely.points(probes[:, 1]), _ON_WALL)]
    ends = junctions(curves)[1]
    touching = shapely.dwithin(walls, shapely.points(as_pairs(curves[:, ENDS])), _ON_WALL)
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

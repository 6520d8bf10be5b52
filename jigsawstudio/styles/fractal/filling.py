"""From linked discs to a Cut of the region."""

import math
from typing import Annotated

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, halfedge, ragged
from jigsawstudio.geometry.bezier import as_pairs
from jigsawstudio.model.assembly import remove_pinches
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.material import Material
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.model.settings import Settings, about
from jigsawstudio.styles.common.clipping import BoundaryClipper, Edges
from jigsawstudio.styles.common.merging import Merger
from jigsawstudio.styles.contract import Job, Style
from jigsawstudio.styles.fractal.clusters import CRUMB, link_discs
from jigsawstudio.styles.fractal.discs import RADII, Discs, assign_spare_discs, assign_spare_gaps
from jigsawstudio.styles.lattices.lattice import junctions

_FEWEST_DISCS = 3
_ON_WALL = 0.05  # mm


class FractalSettings(Settings, frozen=True):
    smallest: Annotated[
        int, about("Smallest piece", "Roughly the fewest discs in a piece. More make finer, longer branches.", 3, 60)
    ] = 6
    largest: Annotated[
        int, about("Largest piece", "Roughly the most discs in a piece. The material limits a disc's size.", 3, 60)
    ] = 12


def _long_seams(cut: Cut) -> tuple[Seams, np.ndarray]:
    """The inner seams joined wherever only two meet, and which of their ends lie on a wall."""
    rings, ring = cut.rings, ragged.owners(cut.rings.starts)
    junction = cut.ends.ravel()
    begins = (np.bincount(junction) > 2)[junction[rings.edges]]
    rank, lengths = ragged.ranks(rings.starts), np.diff(rings.starts)
    first = np.minimum.reduceat(np.where(begins, rank, lengths[ring]), rings.starts[:-1])
    order = np.lexsort(((rank - first[ring]) % lengths[ring], ring))
    edges, begins = rings.edges[order], begins[order] | (rank == 0)
    sides = cut.sides.ravel()
    once = cut.seams.inner[edges >> 1] & (sides[edges] < sides[edges ^ 1])
    edges, starts = edges[once], np.append(np.flatnonzero(begins[once]), once.sum())
    ends = junction[np.stack([edges[starts[:-1]], edges[starts[1:] - 1] ^ 1], axis=1)]
    return Seams.of(halfedge.ring_chains(cut.chains, edges, starts)), np.isin(ends, cut.ends[~cut.seams.inner])


def _pitch_without_whimsies(job: Job) -> float:
    """The lattice goes by this, so that it stays put when a whimsy comes or goes."""
    walls = job.region.walls
    area = walls.chains.swept_areas[walls.records["kind"] != SeamKind.WHIMSY].sum()
    return math.sqrt(area / (job.count + job.region.whimsy_count))


def _within_patch(edges: Edges, patch: Region) -> Edges:
    """Less the arcs that are the patch's own walls or lie beyond them. Those left land where they touch a wall."""
    walls = patch.area.boundary
    shapely.prepare(walls)
    along = bezier.evaluate(as_pairs(edges.curves)[:, None], np.linspace(0.25, 0.75, 3))
    clear = shapely.contains_xy(patch.area, along[..., 0], along[..., 1]).all(axis=1)
    curves = edges.curves[clear & ~shapely.dwithin(walls, shapely.points(along[:, 1]), _ON_WALL)]
    ends = junctions(curves)[1]
    touching = shapely.dwithin(walls, shapely.points(as_pairs(curves[:, ::3])), _ON_WALL)
    return Edges(curves, touching | (np.bincount(ends.ravel(), minlength=1)[ends] == 1))


def _fill(job: Job) -> Cut:
    settings, neck = job.settings, job.material.min_neck
    usual = (settings.smallest + settings.largest) / 2
    whole = job.whole or job
    radius = float(np.clip(_pitch_without_whimsies(whole) / math.sqrt(usual) / 2, RADII[0] * neck, RADII[1] * neck))
    spread = abs(settings.largest - settings.smallest) / usual / 2
    discs = Discs(job, radius)
    piece, owner = link_discs(discs, job, spread)
    owner = assign_spare_gaps(discs, piece, owner, job.seed)
    arcs = discs.arcs(assign_spare_discs(discs, piece, owner), owner)
    edges = BoundaryClipper(whole.region, max(1.15 * neck, 0.6 * radius), run_on=0.25).clip(arcs, flowing=True)
    edges, cut = (_within_patch(edges, job.region) if job.whole else edges).divide_safely(job.region)
    merger = Merger(cut, cut.areas / job.pitch**2, np.ones(len(edges.curves), bool))
    merger.absorb(CRUMB)
    merger.absorb(math.inf, int(job.count * 1.05))
    return remove_pinches(job.region.divide(*_long_seams(edges.take(merger.kept()).divide(job.region))))


def _least_pitch(settings: FractalSettings, material: Material) -> float:
    return 2 * RADII[0] * material.min_neck * math.sqrt(_FEWEST_DISCS)


STYLE = Style(
    "fractal",
    "Fractal",
    "Branching chains of discs that wind through each other. A tray puzzle.",
    FractalSettings(),
    _least_pitch,
    fill=_fill,
    locks=False,
)

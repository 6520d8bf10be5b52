"""The Voronoi diagram of evenly spread sites, as a lattice."""

import math
from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.components import label_components
from jigsawstudio.styles.common.edges import chords, junctions
from jigsawstudio.styles.common.sites import spread_sites
from jigsawstudio.styles.contract import Count, Job
from jigsawstudio.styles.lattices.lattice import Lattice, warp_lattice
from jigsawstudio.styles.tabs.shapes import straight

_SHORTEST_EDGE = 0.22
"""In cells. A shorter edge shrinks to a junction."""
_INTRICATE = 2.0
"""A region loses cells if its walls are this many times as long as its convex hull, as among many whimsies."""
_LOSS_AT_WALLS, _MOST_WALL = 0.022, 4.0
"""The measured share of cells that is lost for each pitch of wall per cell, and the most wall that it holds for."""
_OVERHANG = 2
"""In cells: how far the outermost edges reach beyond the bounds."""


def lay_voronoi(job: Job, pitch: float) -> Lattice:
    count = max(round(job.count * (job.pitch / pitch) ** 2 * (1 + _estimate_loss(job))), 1)
    sites = spread_sites(job if count == job.count else replace(job, amount=Count(count)))
    extent = shapely.box(*job.region.bounds).buffer(_OVERHANG * pitch, join_style="mitre")
    diagram = shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=extent, only_edges=True)
    edges = straight(*as_complex(shapely.get_coordinates(diagram)).reshape(-1, 2).round(7).T)
    lattice = Lattice(edges, job.pitch * math.sqrt(job.count / len(sites)))
    if field := job.size_field:
        usual = np.sqrt(np.mean(field(sites) ** 2))
        lattice = replace(lattice, scale=lambda points: field(as_pairs(points)) / usual)
    return warp_lattice(_collapse_short_edges(lattice), job)


def _estimate_loss(job: Job) -> float:
    """The share of the cells that will be merged away along the walls. Making up for it saves a second attempt."""
    area = job.region.area
    wall_per_cell = area.length * job.pitch / area.area
    is_intricate = isinstance(job.amount, Count) and area.length > _INTRICATE * shapely.convex_hull(area).length
    return _LOSS_AT_WALLS * min(wall_per_cell, _MOST_WALL) if is_intricate else 0.0


def _collapse_short_edges(lattice: Lattice) -> Lattice:
    points, ends = junctions(lattice.edges)
    short = np.abs(chords(lattice.edges)) < _SHORTEST_EDGE * lattice.pitch_at(lattice.edges[:, 0])
    group = label_components(len(points), ends[short])
    sums = np.zeros(len(points), complex)
    np.add.at(sums, group, points)
    middles = sums[group] / np.bincount(group)[group]
    pairs = np.unique(np.sort(group[ends], axis=1), axis=0)
    return replace(lattice, edges=straight(*middles[pairs[pairs[:, 0] != pairs[:, 1]]].T))

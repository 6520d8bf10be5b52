"""The lattice of the cells nearest to evenly spread sites."""

from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.geometry import halfedge
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.styles.common.sites import spread_sites
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.lattice import Lattice, chords, junctions, warp_lattice
from jigsawstudio.styles.tabs.settings import LatticeSettings
from jigsawstudio.styles.tabs.shapes import straight

_SHORTEST_EDGE = 0.22  # in cells; a shorter one shrinks to a junction
_BAND = 2.6  # the largest cell in a band, in half widths of it


def voronoi(job: Job, pitch: float) -> Lattice:
    area = job.region.area.area
    sites = spread_sites(replace(job, count=max(round(area / pitch**2), 1)) if job.sites is None else job)
    left, top, right, bottom = job.region.bounds
    margin = 2 * pitch
    diagram = shapely.voronoi_polygons(
        shapely.multipoints(sites),
        extend_to=shapely.box(left - margin, top - margin, right + margin, bottom + margin),
        only_edges=True,
    )
    edges = straight(*as_complex(shapely.get_coordinates(diagram)).reshape(-1, 2).round(7).T)
    pitch = float(np.sqrt(area / len(sites)))
    if job.sites is not None and job.whole is None:
        # The zones of a picture may be bands far narrower than a piece, and the edges across them must count.
        pitch = min(pitch, _BAND * area / job.region.area.length)
    lattice = Lattice(edges, pitch)
    if field := job.size_field:
        usual = np.sqrt(np.mean(field(sites) ** 2))
        lattice = replace(lattice, scale=lambda points: field(as_pairs(points)) / usual)
    lattice = _without_short_edges(lattice)
    return warp_lattice(lattice, job) if isinstance(job.settings, LatticeSettings) else lattice


def _without_short_edges(lattice: Lattice) -> Lattice:
    places, ends = junctions(lattice.edges)
    short = np.abs(chords(lattice.edges)) < _SHORTEST_EDGE * lattice.pitch_at(lattice.edges[:, 0])
    group = halfedge.components(len(places), ends[short])
    sums = np.zeros(len(places), complex)
    np.add.at(sums, group, places)
    middles = sums[group] / np.bincount(group)[group]
    kept = np.unique(np.sort(group[ends], axis=1), axis=0)
    return replace(lattice, edges=straight(*middles[kept[kept[:, 0] != kept[:, 1]]].T))

"""From the borders between colonies to a network of lines, and from that network to a Cut."""

import numpy as np
import shapely

from jigsawstudio.analysis.lookalikes import Likeness, sample_forms
from jigsawstudio.geometry import bezier, ragged, rng
from jigsawstudio.geometry.chains import NO_CHAINS, Chains, Polylines
from jigsawstudio.geometry.extending import extend_to_boundary
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.geometry.labels import trace_borders
from jigsawstudio.geometry.lloyd import find_nearest
from jigsawstudio.geometry.relaxation import FREE, WALL_SPACING, PolylineNetwork
from jigsawstudio.model.assembly import remove_dangling_seams, remove_pinches
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import Seams
from jigsawstudio.styles.common.edges import find_misplaced_landings
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.grown.world import World

_FIT = 0.03
"""How closely the cubics follow the points, in point spacings."""
_LIKENESS = 1.5
"""In kerfs. The fitted curves differ a little from the polylines that are compared, so this is more than one."""
_BOW, _DEEPEST_BOW = 2.5, 0.25
"""How far a lookalike is bowed, in kerfs; and at most, in point spacings, so that no neck suffers."""
_MOST_BOWINGS = 4


def trace_network(world: World, job: Job, spacing: float) -> PolylineNetwork:
    """The colonies' borders as staircases, each carried on to the nearest wall where it reaches the world's edge."""
    borders = trace_borders(world.labels, loops=False)
    points, starts, ends = world.grid.from_cells(borders.lines.points), borders.lines.starts, borders.ends
    junctions = world.grid.from_cells(borders.junctions)

    walls = job.region.derive(_sample_walls, spacing)
    anchors = np.full(len(junctions), FREE)
    at_edge = np.flatnonzero(borders.at_edge)
    anchors[at_edge] = find_nearest(walls.points, junctions[at_edge])

    # Lines that reach the edge at one corner go on to the wall as one stem, or they would be cut twice.
    forks = at_edge[np.bincount(ends.ravel())[at_edge] > 1]
    feet, anchors[forks] = anchors[forks], FREE
    stem_points = np.stack([junctions[forks], walls.points[feet]], axis=1).reshape(-1, 2)
    stems = Polylines(stem_points, 2 * np.arange(len(forks) + 1))
    stem_ends = np.stack([forks, len(anchors) + np.arange(len(forks))], axis=1)

    landing = anchors[ends] >= 0
    before_and_after = np.stack([starts[:-1], starts[1:]], axis=1)
    points = np.insert(points, before_and_after[landing], walls.points[anchors[ends[landing]]], axis=0)
    lines = Polylines(points, ragged.starts_of(np.diff(starts) + landing.sum(axis=1)))

    # Obstacles repel the lines as walls do.
    obstacles = Polylines.of([shapely.get_coordinates(ring) for ring in shapely.get_rings(job.obstacle_parts)])
    walls = Polylines.concatenate([walls, obstacles.resample(WALL_SPACING * spacing, least=4)])
    return PolylineNetwork(
        Polylines.concatenate([lines, stems]), np.concatenate([ends, stem_ends]), np.append(anchors, feet), walls
    )


def _sample_walls(region: Region, spacing: float) -> Polylines:
    return region.walls.chains.flatten(spacing / 100).resample(WALL_SPACING * spacing, least=4)


def cut_smoothly(network: PolylineNetwork, job: Job, spacing: float) -> Cut:
    """The Cut along smooth curves through the network's points, which lie about `spacing` apart."""
    if not len(network.lines):
        return cut_along(NO_CHAINS, network, job.region)
    return cut_along(fit_lines(_bow_lookalikes(network.lines, job, spacing), _FIT * spacing), network, job.region)


def cut_along(chains: Chains, network: PolylineNetwork, region: Region) -> Cut:
    """The Cut whose inner seams are `chains`, one for each line of the network."""
    landing = network.anchors[network.ends] >= 0
    cut = region.divided_by(Seams.of(chains), landing)
    if (misplaced := find_misplaced_landings(cut, landing)).any():
        # The network knows a ragged wall only roughly, so an end can reach it from behind.
        rows, boundary = np.flatnonzero(misplaced).tolist(), region.area.boundary
        chains = chains.replace_chains({i: extend_to_boundary(chains[i], landing[i], boundary, trim=0.5) for i in rows})
        cut = region.divided_by(Seams.of(chains), landing)
    while (misplaced := find_misplaced_landings(cut, landing)).any():
        chains, landing = chains.take(~misplaced), landing[~misplaced]
        cut = region.divided_by(Seams.of(chains), landing)
    # Two colonies that also meet through a channel too narrow for a cell are one piece.
    return remove_pinches(remove_dangling_seams(cut))


def _bow_lookalikes(lines: Polylines, job: Job, spacing: float) -> Polylines:
    """Bow one of each two lookalike lines a little, so that no piece fits in a wrong place."""
    kerf, bowed = job.material.kerf, None
    likeness, depth = Likeness(sample_forms(lines), _LIKENESS * kerf), min(_BOW * kerf, _DEEPEST_BOW * spacing)
    for attempt in range(_MOST_BOWINGS):
        bowed = np.unique(likeness.pairs(bowed)[:, 1])
        if not len(bowed):
            break
        index, starts = ragged.gather(lines.starts, bowed)
        row = ragged.owners(starts)
        directions = np.exp(2j * np.pi * rng.uniform(job.seed, "bow", attempt, bowed[row]))
        arch = np.sin(np.pi * ragged.ranks(starts) / (np.diff(starts) - 1)[row]) ** 2
        arch[starts[1:] - 1] = 0  # exactly, so that the ends still meet
        lines = Polylines(lines.points.copy(), lines.starts)
        lines.points[index] += bezier.as_pairs(directions * depth * arch)
        likeness.change(bowed, sample_forms(Polylines(lines.points[index], starts)))
    return lines

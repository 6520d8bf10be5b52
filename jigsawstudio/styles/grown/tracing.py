"""From the borders between colonies to a web of lines, and from that web to a Cut."""

import numpy as np
import shapely

from jigsawstudio.analysis.lookalikes import Likeness, sample_forms
from jigsawstudio.geometry import bezier, ragged, rng
from jigsawstudio.geometry.bezier import Curves
from jigsawstudio.geometry.chains import NO_CHAINS, Chains, Polylines
from jigsawstudio.geometry.fitting import fit_lines
from jigsawstudio.geometry.kernel import kernel
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.geometry.relaxation import FREE, WALL_SPACING, PolylineNetwork
from jigsawstudio.model.assembly import remove_dangling_seams, remove_pinches
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import Seams
from jigsawstudio.styles.contract import Job

_MOST_BOWINGS = 4
_FIT = 0.03
"""How closely the cubics follow the points, in point spacings."""


def trace(labels: np.ndarray, grid: Raster, region: Region, spacing: float) -> PolylineNetwork:
    """The borders as staircases, each carried on to the nearest wall where it reaches the edge of the world."""
    across = (labels[:-1] != labels[1:]) & (labels[:-1] >= 0) & (labels[1:] >= 0)
    down = (labels[:, :-1] != labels[:, 1:]) & (labels[:, :-1] >= 0) & (labels[:, 1:] >= 0)
    # One bit for each border that leaves a cell's top left corner: east, south, west, north.
    exits = np.zeros(labels.shape, np.uint8)
    exits[1:] |= across
    exits[:, 1:] |= down * np.uint8(2)
    exits[1:, 1:] |= across[:, :-1] * np.uint8(4) | down[:-1] * np.uint8(8)
    shore = np.zeros(labels.shape, bool)
    shore[1:, 1:] = (
        np.minimum(np.minimum(labels[1:, 1:], labels[:-1, :-1]), np.minimum(labels[1:, :-1], labels[:-1, 1:])) < 0
    )
    stops = (np.bitwise_count(exits) > 2) | (shore & (exits > 0))

    steps = int(across.sum() + down.sum())
    corners, starts = np.empty(2 * steps, np.int64), np.zeros(steps + 1, np.int64)
    count = _walk(exits.ravel(), stops.ravel(), np.flatnonzero(stops), grid.columns, corners, starts)
    starts = starts[: count + 1]
    corners = corners[: starts[-1]]
    points = grid.from_cells(np.stack([corners % grid.columns, corners // grid.columns], axis=1))
    tips = np.stack([starts[:-1], starts[1:] - 1], axis=1)
    junctions, ends = np.unique(corners[tips], return_inverse=True)
    ends = ends.reshape(-1, 2)

    walls = region.walls.chains.flatten(spacing / 100).resampled(WALL_SPACING * spacing, least=4)
    anchors = np.full(len(junctions), FREE)
    ashore = np.flatnonzero(shore.ravel()[junctions])
    places = grid.from_cells(np.stack([junctions % grid.columns, junctions // grid.columns], axis=1))
    anchors[ashore] = shapely.STRtree(shapely.points(walls.points)).nearest(shapely.points(places[ashore]))

    # Lines that reach the edge at one corner go on to the wall as one, or they would be cut twice.
    forks = ashore[np.bincount(ends.ravel())[ashore] > 1]
    feet, anchors[forks] = anchors[forks], FREE
    stems = np.stack([places[forks], walls.points[feet]], axis=1).reshape(-1, 2)
    landing = anchors[ends] >= 0
    points = np.insert(points, (tips + np.array([0, 1]))[landing], walls.points[anchors[ends[landing]]], axis=0)
    counts = np.append(np.diff(starts) + landing.sum(axis=1), np.full(len(forks), 2))
    ends = np.concatenate([ends, np.stack([forks, len(anchors) + np.arange(len(forks))], axis=1)])
    return PolylineNetwork(
        Polylines(np.concatenate([points, stems]), ragged.starts_of(counts)), ends, np.append(anchors, feet), walls
    )


@kernel
def _walk(
    exits: np.ndarray, stops: np.ndarray, origins: np.ndarray, width: int, corners: np.ndarray, starts: np.ndarray
) -> int:
    """Follow every border from a stop to the next, using up `exits`. Returns the number of lines."""
    lines, filled = 0, 0
    for origin in origins:
        while exits[origin]:
            corner = corners[filled] = origin
            filled += 1
            while True:
                way = 0
                while not exits[corner] >> way & 1:
                    way += 1
                exits[corner] ^= 1 << way
                corner += (width if way & 1 else 1) * (1 - (way & 2))
                exits[corner] ^= 1 << (way ^ 2)
                corners[filled] = corner
                filled += 1
                if stops[corner]:
                    break
            lines += 1
            starts[lines] = filled
    return lines


def smooth_cut(web: PolylineNetwork, job: Job, spacing: float) -> Cut:
    if not len(web.lines):
        return cut_along(NO_CHAINS, web, job.region)
    return cut_along(fit_lines(_told_apart(web.lines, job, spacing), _FIT * spacing), web, job.region)


def _told_apart(lines: Polylines, job: Job, spacing: float) -> Polylines:
    """Bow one of each two lookalike lines a little, so that no piece fits in a wrong place."""
    line, kerf, bowed = ragged.owners(lines.starts), job.material.kerf, None
    # The fitted curves differ a little from these polylines, hence the wider net.
    likeness = Likeness(sample_forms(lines), 1.5 * kerf)
    for attempt in range(_MOST_BOWINGS):
        bowed = np.unique(likeness.pairs(bowed)[:, 1])
        if not len(bowed):
            break
        index, starts = ragged.gather(lines.starts, bowed)
        push = np.exp(2j * np.pi * rng.uniform(job.seed, "bow", attempt, line[index])) * min(2.5 * kerf, spacing / 4)
        push *= (
            np.sin(np.pi * ragged.ranks(starts) / np.diff(lines.starts - np.arange(len(lines) + 1))[line[index]]) ** 2
        )
        push[starts[1:] - 1] = 0
        lines = Polylines(lines.points.copy(), lines.starts)
        lines.points[index] += bezier.as_pairs(push)
        likeness.change(bowed, sample_forms(Polylines(lines.points[index], starts)))
    return lines


def cut_along(chains: Chains, web: PolylineNetwork, region: Region) -> Cut:
    """The Cut whose inner seams are `chains`, one for each line of the web."""
    landing = web.anchors[web.ends] >= 0
    cut = region.divide(Seams.of(chains), landing)
    if (astray := cut.misplaced_seams[cut.seams.inner] & landing.any(axis=1)).any():
        # The web knows a rough shore only roughly, so an end can reach it from behind a headland.
        chains = chains.replaced(
            {i: _straight_ashore(chains[i], landing[i], region) for i in np.flatnonzero(astray).tolist()}
        )
        cut = region.divide(Seams.of(chains), landing)
    while (astray := cut.misplaced_seams[cut.seams.inner] & landing.any(axis=1)).any():
        chains, landing = chains.take(~astray), landing[~astray]
        cut = region.divide(Seams.of(chains), landing)
    # Two colonies that also meet through a channel too narrow for a cell are one piece.
    return remove_pinches(remove_dangling_seams(cut))


def _straight_ashore(chain: Curves, landing: np.ndarray, region: Region) -> Curves:
    """End in a straight line to the nearest wall, which nothing can be in the way of."""
    for lands in landing:
        chain = bezier.reverse(chain)
        if lands:
            inland = bezier.between(chain, 0, len(chain) - 0.5)
            shore = shapely.shortest_line(region.area.boundary, shapely.Point(inland[-1, 3])).coords[0]
            chain = np.concatenate([inland, bezier.lines(inland[-1, 3], shore)])
    return chain

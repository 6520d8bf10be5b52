"""Where the pieces go: one site for each, spread evenly over any region by stratified sampling and Lloyd's method."""

import numpy as np
import shapely

from jigsawstudio.geometry import hilbert, rng
from jigsawstudio.geometry.arrays import Floats, Indices, Labels, Points
from jigsawstudio.geometry.cells import centres_of, rasterize
from jigsawstudio.geometry.lloyd import find_nearest, relax_sites
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.model.limits import SLIVER_SHARE
from jigsawstudio.model.region import Region
from jigsawstudio.styles.contract import Job, Sites

_SAMPLES_PER_PITCH = 6
_LLOYD_ROUNDS = 5
_JITTER = 0.45
"""In pitches: enough that no rows are left after the relaxation."""
_PART_DISTANCE = 1e6
"""In mm along a third axis. Each part of the region lies at its own height, so that no site wanders off to another."""
_OBSTACLE_REACH = 0.2
"""In pitches: the material this near to an obstacle goes with it, and gets no site of its own."""


def spread_sites(job: Job) -> Points:
    """`job.count` points, each near the middle of the area that is closest to it.

    There is at least one in every part of the region. Each obstacle has exactly one, and those come first.
    """
    if isinstance(job.amount, Sites):
        return job.amount.points
    samples, part = job.region.derive(_sample_area, job.pitch / _SAMPLES_PER_PITCH)
    held, free = _reserve_obstacles(samples, job)
    dealt = free[_deal_evenly(samples[free], part[free], job.count - len(held), job, least_share=0)]
    jitter = rng.signed(job.seed, "sites", np.arange(len(dealt))[:, None], np.arange(2))
    lifted = np.column_stack([samples, part * _PART_DISTANCE])
    sites = lifted[np.concatenate([held, dealt])]
    sites[len(held) :, :2] += _JITTER * job.pitch * jitter * _find_widths(samples[dealt], job)[:, None]
    if len(dealt):
        # With a density of width^-2, Lloyd's method gives cells of that width when weighted by its square.
        sites = relax_sites(sites, lifted[free], _find_widths(samples[free], job) ** -4, _LLOYD_ROUNDS, len(held))
        x, y = sites[:, :2].T
        strays = ~shapely.contains_xy(job.region.area, x, y) | shapely.contains_xy(job.obstacles, x, y)
        strays[: len(held)] = False
        sites[strays] = lifted[free[find_nearest(lifted[free], sites[strays])]]
    return sites[:, :2].copy()


def _sample_area(region: Region, spacing: float) -> tuple[Points, Labels]:
    """Points that cover the region evenly, with at least one in each part; and the part that each lies in."""
    parts, grid = shapely.get_parts(region.area), Raster.over(region.bounds, spacing)
    samples = centres_of(grid)[rasterize(grid, region.area)]
    samples = np.concatenate([samples, shapely.get_coordinates(shapely.point_on_surface(parts))])
    part = np.zeros(len(samples), np.int64)
    if len(parts) > 1:
        owner, sample = shapely.STRtree(shapely.points(samples)).query(parts, "intersects")
        part[sample] = owner
    return samples, part


def deal(samples: Points, part: Labels, job: Job, least_share: float) -> Indices:
    """The indices of `job.count` samples: first one in each obstacle, then one from each equal share of the rest.

    Samples cover the area evenly and each lies in a numbered `part`. A part with under `least_share` of a piece's
    area gets none, and every other at least one.
    """
    held, free = _reserve_obstacles(samples, job)
    dealt = _deal_evenly(samples[free], part[free], job.count - len(held), job, least_share)
    return np.concatenate([held, free[dealt]])


def apportion(shares: Floats, count: int, least_share: float = 0.0) -> Indices:
    """Whole numbers near the shares that add up to `count`, by Webster's method; at least 1 above `least_share`.

    A share that is only a sliver of a piece is not counted as one, and so comes on top.
    """
    served = (shares > least_share) | (shares == shares.max())
    counts = np.where(served, np.maximum(np.floor(shares), 1), 0).astype(np.int64)
    spare = count - counts[shares >= SLIVER_SHARE].sum()
    for _ in range(abs(spare)):
        if spare > 0:
            counts[np.argmax(shares / (counts + 0.5) * served)] += 1
        elif (counts > 1).any():
            counts[np.argmin(np.where(counts > 1, shares / np.maximum(counts - 0.5, 0.5), np.inf))] -= 1
    return counts


def _reserve_obstacles(samples: Points, job: Job) -> tuple[Indices, Indices]:
    """The sample nearest to the middle of each obstacle, and the samples that are clear of them all."""
    obstacles = job.obstacle_parts
    if not len(obstacles):
        return np.empty(0, np.int64), np.arange(len(samples))
    held = np.unique(find_nearest(samples, shapely.get_coordinates(shapely.point_on_surface(obstacles))))
    reserved = shapely.contains_xy(job.obstacles.buffer(_OBSTACLE_REACH * job.pitch), *samples.T)
    reserved[held] = True
    return held, np.flatnonzero(~reserved)


def _deal_evenly(samples: Points, part: Labels, count: int, job: Job, least_share: float) -> Indices:
    """Walk through each part along a space-filling path, and take the middle sample of each equal stretch."""
    if count < 1 or not len(samples):
        return np.empty(0, np.int64)
    weights = _find_widths(samples, job) ** -2
    totals = np.bincount(part, weights)
    counts = apportion(totals / totals.sum() * count, count, least_share)
    along_path = _order_in_rows(samples, job.pitch) if job.size_field is None else hilbert.measure_along_curve(samples)
    order = np.lexsort((along_path, part))
    owner = np.repeat(np.arange(len(counts)), counts)
    rank = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    part_starts = np.cumsum(totals) - totals
    marks = part_starts[owner] + (rank + 0.5) / counts[owner] * totals[owner]
    return order[np.searchsorted(np.cumsum(weights[order]), marks).clip(max=len(order) - 1)]


def _find_widths(points: Points, job: Job) -> Floats:
    """The width of the pieces wanted at each point, in pitches."""
    if job.size_field is None or not len(points):
        return np.ones(len(points))
    widths = job.size_field(points)
    return widths * np.sqrt(np.mean(widths**-2.0))


def _order_in_rows(samples: Points, pitch: float) -> Floats:
    """A sort key along a path that runs to and fro in rows one piece high."""
    x, y = (samples - samples.min(axis=0)).T
    height = y.max() * (1 + 1e-9) + 1e-9
    row, depth = np.divmod(y / height * max(1, round(height / pitch)), 1)
    across = x / (x.max() + 1)
    along_row = np.where(row % 2, 1 - across, across)
    return (row + 0.999 * along_row) * 1e6 + depth * 1e-3

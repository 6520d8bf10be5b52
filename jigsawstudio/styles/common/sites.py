"""Where the pieces go: one point for each, spread evenly over any region."""

import numpy as np
import shapely

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.bezier import Points
from jigsawstudio.geometry.cells import centres_of, rasterize
from jigsawstudio.geometry.raster import Raster
from jigsawstudio.styles.contract import Job

_SAMPLES_PER_PITCH = 6
_LLOYD_ROUNDS = 5


def spread_sites(job: Job) -> Points:
    """`job.count` points, each near the middle of the area that is closest to it; at least one in every part."""
    if job.sites is not None:
        return job.sites
    parts = shapely.get_parts(job.region.area)
    grid = Raster.over(job.region.bounds, job.pitch / _SAMPLES_PER_PITCH)
    samples = centres_of(grid)[rasterize(grid, job.region.area)]
    samples = np.concatenate([samples, shapely.get_coordinates(shapely.point_on_surface(parts))])
    part = np.zeros(len(samples), np.int64)
    if len(parts) > 1:
        owner, sample = shapely.STRtree(shapely.points(samples)).query(parts, "intersects")
        part[sample] = owner

    chosen = deal(samples, part, job, least_share=0)
    shake = rng.signed(job.seed, "sites", np.arange(len(chosen))[:, None], np.arange(2))
    return _centred(
        samples[chosen] + 0.45 * job.pitch * shake * _widths(samples[chosen], job), part[chosen], samples, part, job
    )


def deal(samples: Points, part: np.ndarray, job: Job, least_share: float) -> np.ndarray:
    """The indices of `job.count` samples, one from the middle of each equal share of the area.

    Samples cover the area evenly and each lies in a numbered `part`. A part with under `least_share` of a piece's
    area gets none, and every other at least one.
    """
    weights = 1 / _widths(samples, job)[:, 0] ** 2
    totals = np.bincount(part, weights)
    counts = _apportion(totals / totals.sum() * job.count, least_share, job.count)
    order = np.lexsort((_winding_order(samples, job), part))
    running = np.cumsum(weights[order])
    owner = np.repeat(np.arange(len(counts)), counts)
    rank = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    marks = (np.cumsum(totals) - totals)[owner] + (rank + 0.5) / counts[owner] * totals[owner]
    return order[np.searchsorted(running, marks).clip(max=len(order) - 1)]


def _widths(points: Points, job: Job) -> np.ndarray:
    if job.size_field is None:
        return np.ones((len(points), 1))
    widths = job.size_field(points)
    return widths[:, None] * np.sqrt(np.mean(widths**-2.0))


def _apportion(shares: np.ndarray, least_share: float, count: int) -> np.ndarray:
    """Whole numbers near the shares. Parts under a fifth of a piece are not pieces, and come on top of the count."""
    served = (shares > least_share) | (shares == shares.max())
    counts = np.where(served, np.maximum(np.floor(shares), 1), 0).astype(np.int64)
    spare = count - counts[shares >= 0.2].sum()
    for _ in range(abs(spare)):
        if spare > 0:
            counts[np.argmax(shares / (counts + 0.5) * served)] += 1
        elif (counts > 1).any():
            counts[np.argmin(np.where(counts > 1, shares / np.maximum(counts - 0.5, 0.5), np.inf))] -= 1
    return counts


def _winding_order(samples: Points, job: Job) -> np.ndarray:
    """A key along a path that keeps neighbours together: to and fro in rows one piece high, or a Hilbert curve."""
    x, y = (samples - samples.min(axis=0)).T
    if job.size_field is None:
        height = y.max() * (1 + 1e-9) + 1e-9
        depth = y / height * max(1, round(height / job.pitch))
        row = np.floor(depth)
        return (row + np.where(row % 2, 1 - x / (x.max() + 1), x / (x.max() + 1)) * 0.999) * 1e6 + (depth - row) * 1e-3
    side = 1 << 12
    x, y = ((axis / (max(x.max(), y.max()) + 1e-9) * (side - 1)).astype(np.int64) for axis in (x, y))
    key = np.zeros(len(x), np.int64)
    while side := side // 2:
        right, up = (x & side) > 0, (y & side) > 0
        key += side * side * ((3 * right) ^ up)
        flip = right & ~up
        x, y = np.where(flip, ~x, x), np.where(flip, ~y, y)
        x, y = np.where(up, x, y), np.where(up, y, x)
    return key


def _centred(sites: Points, site_part: np.ndarray, samples: Points, part: np.ndarray, job: Job) -> Points:
    """Lloyd's relaxation. Each part lies at a height of its own, so that no site wanders off to another."""
    from scipy.spatial import KDTree

    apart = 1e6
    lifted, heights = np.column_stack([samples, part * apart]), site_part * apart
    weights = _widths(samples, job)[:, 0] ** -4
    for _ in range(_LLOYD_ROUNDS):
        owner = KDTree(np.column_stack([sites, heights])).query(lifted)[1]
        mass = np.bincount(owner, weights, len(sites))[:, None]
        moments = np.stack([np.bincount(owner, weights * axis, len(sites)) for axis in samples.T], axis=1)
        sites = np.divide(moments, mass, out=sites, where=mass > 0)
    astray = np.flatnonzero(~shapely.contains_xy(job.region.area, *sites.T))
    if len(astray):
        sites[astray] = samples[KDTree(lifted).query(np.column_stack([sites, heights])[astray])[1]]
    return sites

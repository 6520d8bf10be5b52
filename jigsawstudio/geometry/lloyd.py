"""Lloyd's algorithm on a sampled area: each site moves to the centre of mass of the samples nearest to it."""

import math

import numpy as np

from jigsawstudio.geometry.arrays import Floats, Indices
from jigsawstudio.geometry.kernel import in_parallel, kernel

_THREAD_SHARE = 4000


def relax_sites(sites: Floats, samples: Floats, weights: Floats, rounds: int, fixed: int = 0) -> Floats:
    """The sites after some rounds. Both they and the samples have shape (n, dimensions).

    The first `fixed` sites stay where they are, as does one that is nearest to no sample.
    """
    sites = sites.astype(float)
    for _ in range(rounds):
        owner = find_nearest(sites, samples)
        mass = np.bincount(owner, weights, len(sites))
        moments = np.stack([np.bincount(owner, weights * axis, len(sites)) for axis in samples.T], axis=1)
        moving = fixed + np.flatnonzero(mass[fixed:] > 0)
        sites[moving] = moments[moving] / mass[moving, None]
    return sites


def find_nearest(targets: Floats, points: Floats) -> Indices:
    """For each point, the index of the nearest target."""
    axis = int(np.ptp(targets[:, :2], axis=0).argmax())
    order = np.argsort(targets[:, axis], kind="stable")
    sorted_targets, points = np.array(targets[order], float, order="C"), np.array(points, float, order="C")
    nearest = np.empty(len(points), np.int64)

    def work(first: int, last: int) -> None:
        _sweep_outwards(sorted_targets, axis, points[first:last], nearest[first:last])

    in_parallel(work, len(points), _THREAD_SHARE)
    return order[nearest]


@kernel
def _sweep_outwards(targets: Floats, axis: int, points: Floats, nearest: Indices) -> None:
    """The targets are sorted along `axis`. Go both ways from each point, until none farther on can be nearer."""
    for row in range(len(points)):
        start, beyond = 0, len(targets)
        while start < beyond:
            middle = (start + beyond) // 2
            start, beyond = (middle + 1, beyond) if targets[middle, axis] < points[row, axis] else (start, middle)
        best, least = 0, math.inf
        for way in (1, -1):
            target = start if way > 0 else start - 1
            while 0 <= target < len(targets):
                at = np.uint64(target)
                if (targets[at, axis] - points[row, axis]) ** 2 > least:
                    break
                square = 0.0
                for each in range(points.shape[1]):
                    square += (targets[at, each] - points[row, each]) ** 2
                if square < least:
                    best, least = target, square
                target += way
        nearest[row] = best

"""Lloyd's algorithm on a sampled area: each site moves to the centre of mass of the samples nearest to it."""

import numpy as np

from jigsawstudio.geometry.arrays import Floats, Indices

_FEW_PAIRS = 200_000
"""Up to so many distances are quicker to work out than SciPy is to load."""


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
    if len(targets) * len(points) <= _FEW_PAIRS:
        squares = sum((mine[:, None] - theirs) ** 2 for mine, theirs in zip(points.T, targets.T, strict=True))
        return np.argmin(squares, axis=1)
    from scipy.spatial import KDTree

    return KDTree(targets).query(points, workers=-1)[1]

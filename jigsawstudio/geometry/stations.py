"""Evenly spaced places along a chain."""

import numpy as np

from jigsawstudio.geometry import curves as bezier
from jigsawstudio.geometry.curves import Curves

_SAMPLES_PER_CURVE = 16


def stations(chain: Curves, spacing: float) -> np.ndarray:
    """Places (curve index plus t) about `spacing` apart, from one end to the other in at least two steps."""
    places = np.linspace(0, len(chain), _SAMPLES_PER_CURVE * len(chain) + 1)
    along = np.concatenate([[0], np.cumsum(bezier.norms(np.diff(bezier.point_at(chain, places), axis=0)))])
    return np.interp(np.linspace(0, along[-1], max(2, round(along[-1] / spacing)) + 1), along, places)

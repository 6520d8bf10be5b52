"""Measuring along a chain. A place on it is a curve's index plus its t."""

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.bezier import Curves

MARKS_PER_CURVE = 16


def arclength_table(chain: Curves) -> tuple[np.ndarray, np.ndarray]:
    """Places on the chain and their distances from its start, to interpolate either from the other."""
    places = np.arange(MARKS_PER_CURVE * len(chain) + 1) / MARKS_PER_CURVE
    steps = bezier.norms(np.diff(bezier.point_at(chain, places), axis=0))
    return places, np.concatenate([[0], np.cumsum(steps)])


def space_parameters(chain: Curves, spacing: float) -> np.ndarray:
    """Places about `spacing` apart, from one end to the other in at least two steps."""
    places, along = arclength_table(chain)
    return np.interp(np.linspace(0, along[-1], max(2, round(along[-1] / spacing)) + 1), along, places)

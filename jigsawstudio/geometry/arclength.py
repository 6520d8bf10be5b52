"""Arc length along a chain, by a table of chords. A parameter is a curve's index plus its t."""

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import (
    Curves,
    Floats,
    Parameters,
)

MARKS_PER_CURVE = 16
"""So many chords are within 0.1% of a quarter circle's length."""


def arclength_table(chain: Curves) -> tuple[Parameters, Floats]:
    """Parameters on the chain and their distances from its start, to interpolate either from the other."""
    parameters = np.arange(MARKS_PER_CURVE * len(chain) + 1) / MARKS_PER_CURVE
    steps = bezier.norms(np.diff(bezier.point_at(chain, parameters), axis=0))
    return parameters, np.concatenate([[0], np.cumsum(steps)])


def space_parameters(chain: Curves, spacing: float) -> Parameters:
    """Parameters about `spacing` mm apart, from end to end in at least two steps."""
    parameters, along = arclength_table(chain)
    return np.interp(np.linspace(0, along[-1], max(2, round(along[-1] / spacing)) + 1), along, parameters)

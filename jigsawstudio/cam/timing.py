"""How long the machine takes. Acceleration is left out, as it differs from machine to machine."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from jigsawstudio.cam.operations import Kind, Operation
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Floats, Points

TRAVEL_SPEED = 200.0
"""mm/s, with the beam off."""
SCORE_SPEED = 80.0
"""mm/s, for scoring that has no speed of its own."""
PIERCE_SECONDS = 0.15


class Timing(NamedTuple):
    """The moves of one operation.

    The head comes to path `i` from `origins[i]`, `travels[i]` mm away, and is ready to follow it after
    `approach_seconds[i]`. Curve `j` of the paths takes `curve_seconds[j]`, all its passes included.
    """

    operation: Operation
    origins: Points
    travels: Floats
    approach_seconds: Floats
    curve_seconds: Floats

    @property
    def seconds(self) -> float:
        return float(self.approach_seconds.sum() + self.curve_seconds.sum())


def time_operations(operations: Iterable[Operation], cut_speed: float) -> Iterator[Timing]:
    """Time one sheet's operations, done in turn from the start of the first path. Guides take no time.

    `cut_speed` (mm/s) stands in for cuts that have no speed of their own.
    """
    head = None
    for operation in operations:
        starts, ends = operation.paths.ends.transpose(1, 0, 2)
        if operation.kind == Kind.GUIDE:
            nothing = np.zeros(len(starts))
            yield Timing(operation, starts, nothing, nothing, np.zeros(len(operation.paths.curves)))
            continue
        origins = np.vstack([starts[0] if head is None else head, ends[:-1]])
        head = ends[-1]
        travels = bezier.norms(starts - origins)
        cuts = operation.kind == Kind.CUT
        approach_seconds = travels / TRAVEL_SPEED + (PIERCE_SECONDS if cuts else 0)
        speed = operation.speed or (cut_speed if cuts else SCORE_SPEED)
        curve_seconds = operation.curve_lengths * (operation.passes or 1) / speed
        yield Timing(operation, origins, travels, approach_seconds, curve_seconds)

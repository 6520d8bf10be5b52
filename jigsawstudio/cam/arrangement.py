"""What either layout hands on to be put on a page."""

from dataclasses import dataclass

import numpy as np

from jigsawstudio.cam.operations import Operation
from jigsawstudio.cam.transforms import Transforms
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Indices, Points
from jigsawstudio.storage.beds import Size

_ROW_HEIGHT = 1.5
"""In pitches. Rows of one pitch would split a slightly uneven row in two."""


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Pieces under their transforms and the operations that cut them, face up, within `size` from (0, 0)."""

    size: Size
    pieces: Indices
    transforms: Transforms
    cuts: tuple[Operation, ...]


def snake_order(points: Points) -> Indices:
    """An order for evenly spread points: row by row from the top, back and forth."""
    if len(points) < 3:
        return np.arange(len(points))
    span = np.ptp(points, axis=0)
    pitch = max(np.sqrt(span.prod() / len(points)), bezier.norms(span) / len(points), 1e-9)
    x, y = points.T
    row = np.rint((y - y.min()) / (_ROW_HEIGHT * pitch))
    return np.lexsort((np.where(row % 2, -x, x), row))

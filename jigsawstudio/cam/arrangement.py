"""What either layout hands on to be put on a page."""

from dataclasses import dataclass

import numpy as np

from jigsawstudio.cam.job import Layer
from jigsawstudio.cam.profiles import Size
from jigsawstudio.geometry import bezier


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Pieces under their transforms and the layers that cut them, face up, within `size` from (0, 0)."""

    size: Size
    pieces: np.ndarray
    transforms: np.ndarray
    layers: tuple[Layer, ...]


def snake_order(points: np.ndarray) -> np.ndarray:
    """An order for evenly spread points: row by row from the top, back and forth."""
    if len(points) < 3:
        return np.arange(len(points))
    span = np.ptp(points, axis=0)
    pitch = max(np.sqrt(span.prod() / len(points)), bezier.norms(span) / len(points), 1e-9)
    row = np.rint((points[:, 1] - points[:, 1].min()) / (1.5 * pitch))
    return np.lexsort((points[:, 0] * (1 - row % 2 * 2), row))

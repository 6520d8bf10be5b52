"""A grid of pixels laid over the puzzle."""

from dataclasses import dataclass

import numpy as np

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@dataclass(frozen=True)
class Raster:
    """A grid of `size` pixels across and down, over `box` in mm."""

    box: Box
    size: tuple[int, int]

    @staticmethod
    def around(box: Box, pixels_per_mm: float, origin: tuple[float, float] = (0, 0)) -> "Raster":
        """The square pixels that cover `box`, from a grid that has a corner at `origin`."""
        corners = (np.reshape(box, (2, 2)) - origin) * pixels_per_mm
        first = np.floor(corners[0] + 1e-6)
        last = np.maximum(np.ceil(corners[1] - 1e-6), first + 1)
        left, top, right, bottom = (np.array([first, last]) / pixels_per_mm + origin).ravel().tolist()
        return Raster((left, top, right, bottom), (int(last[0] - first[0]), int(last[1] - first[1])))

    @property
    def scale(self) -> np.ndarray:
        """Pixels per mm, across and down."""
        return np.divide(self.size, np.subtract(self.box[2:], self.box[:2]))

    def pixels(self, points: np.ndarray) -> np.ndarray:
        return (points - self.box[:2]) * self.scale

    def window(self, box: Box) -> tuple[tuple[int, int, int, int], Box]:
        """The pixels that cover `box`, and their own box in mm."""
        low, high = self.pixels(np.reshape(box, (2, 2)))
        corners = np.array([np.floor(low), np.ceil(high)]).clip(0, self.size).astype(int)
        return tuple(corners.ravel().tolist()), tuple((corners / self.scale + self.box[:2]).ravel().tolist())

"""The largest box of given proportions inside an area.

Stretched so that the box is a square, the room around a centre is the Chebyshev distance to the area's boundary.
Centres are tried on a grid, and then on a finer one around the best.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import ComplexPoints, Floats, Points

_CENTRES = 120
_SAMPLES_ACROSS = 40
"""The boundary is sampled this many times along the side of a square of the same area."""
_FINE_GRID = (np.linspace(-1, 1, 5) + 1j * np.linspace(-1, 1, 5)[:, None]).ravel() * 0.6
"""In steps of the coarse grid."""
_PULL = 0.4
"""The share of its size that a box gives up to be nearer to the middle by the area's whole width."""
_SLIGHT_PULL = 0.1
"""The same towards a given point, where keeping the size matters more."""


@dataclass(frozen=True)
class Pose:
    """`height` is the scale of an Artwork. `angle` is in degrees, clockwise as seen from the front."""

    centre: complex
    height: float
    angle: float

    @property
    def point(self) -> Points:
        return np.array([self.centre.real, self.centre.imag])


class Room:
    """An area, not empty, made ready for many fits."""

    def __init__(self, area: shapely.Geometry) -> None:
        self._area, self._side = area, float(np.sqrt(area.area))
        self._spacing = self._side / _SAMPLES_ACROSS
        self._boundary = bezier.as_complex(shapely.get_coordinates(area.boundary.segmentize(self._spacing)))
        self._step = self._side / np.sqrt(_CENTRES)
        left, top, right, bottom = area.bounds
        grid = np.arange(left, right, self._step) + 1j * np.arange(top, bottom, self._step)[:, None]
        inner_point = complex(*area.point_on_surface().coords[0])
        self._centres = np.append(self._keep_inside(grid.ravel() + self._step * (0.5 + 0.5j)), inner_point)
        self.middle = complex(*area.centroid.coords[0])

    def fit(self, size: Floats, angle: float, tallest: float = np.inf, near: complex | None = None) -> Pose:
        """A pose up to `tallest` for a box of `size`: large, and close to `near` or else to the middle."""
        near, pull = (self.middle, _PULL) if near is None else (near, _SLIGHT_PULL)

        def choose(centres: ComplexPoints) -> Pose:
            heights = self._measure(centres, size, angle).clip(max=tallest)
            best = np.argmax(heights * np.exp(-pull * np.abs(centres - near) / self._side))
            return Pose(complex(centres[best]), float(heights[best]), angle)

        rough = choose(np.append(self._centres, self._keep_inside(np.array([near]))))
        return choose(np.append(rough.centre, self._keep_inside(rough.centre + self._step * _FINE_GRID)))

    def rate(self, pose: Pose) -> float:
        """Its height, less what it loses by lying away from the middle."""
        return float(pose.height * np.exp(-_PULL * abs(pose.centre - self.middle) / self._side))

    def fit_at(self, centre: complex, size: Floats, angle: float, tallest: float) -> Pose:
        """The same at one centre. Its height is 0 if that is outside."""
        heights = self._measure(self._keep_inside(np.array([centre])), size, angle)
        return Pose(centre, min(float(heights.sum()), tallest), angle)

    def _keep_inside(self, points: ComplexPoints) -> ComplexPoints:
        return points[shapely.contains_xy(self._area, points.real, points.imag)]

    def _measure(self, centres: ComplexPoints, size: Floats, angle: float) -> Floats:
        """The greatest height at each centre."""
        turn = np.exp(-1j * np.radians(angle))
        boundary, centres = (
            ((points - self.middle) * turn).astype(np.complex64) for points in (self._boundary, centres)
        )
        along = self._measure_room(boundary.real, centres.real, size[0])
        across = self._measure_room(boundary.imag, centres.imag, size[1])
        return 2 * np.maximum(along, across, out=along).min(axis=1).clip(min=0).astype(float)

    def _measure_room(self, samples: np.ndarray, centres: np.ndarray, side: float) -> np.ndarray:
        """Along one axis, from each centre to each sample, in the box's sides. Most of the time goes here."""
        room = samples / float(side) - centres[:, None] / float(side)
        np.abs(room, out=room)
        # Each sample stands for the boundary up to halfway to the next, or a thin box could slip between the two.
        room -= self._spacing / 2 / float(side)
        return room

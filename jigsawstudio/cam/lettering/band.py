"""Text along a frame: it follows the middle of the band inside the frame's outer edge, and keeps out of the corners."""

import numpy as np
import shapely

from jigsawstudio.cam.lettering.artwork import Artwork
from jigsawstudio.cam.lettering.fitting import Pose
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import ComplexPoints, Indices, Mask
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.errors import InputError

_SAMPLES = 1500
_USUAL_FILL, _MOST_FILL = 0.5, 0.76
"""Of the band's width: how tall the artwork is if no height is asked for, and at most."""
_TIGHTEST_BEND = 1.6
"""In band widths. A bend of a smaller radius is a corner."""
_UPRIGHT = 0.05
"""A direction with less than this share to the right or left counts as vertical."""


class Band:
    """`frame` is the frame's polygon, and `width` the least distance from its outer edge to the pieces."""

    def __init__(self, frame: shapely.Polygon, width: float) -> None:
        self._frame, self._width = frame, width
        inset = shapely.get_parts(shapely.Polygon(frame.exterior).buffer(-width / 2, join_style="mitre"))
        midline = shapely.orient_polygons(inset[shapely.area(inset).argmax()]).exterior  # clockwise on the screen
        self._step = midline.length / _SAMPLES
        self._places = shapely.line_interpolate_point(midline, np.arange(_SAMPLES) * self._step)
        self._points = bezier.as_complex(shapely.get_coordinates(self._places))
        reach = max(1, round(width / 4 / self._step))
        ahead, behind = np.roll(self._points, -reach) - self._points, self._points - np.roll(self._points, reach)
        self._tangents = (ahead + behind) / np.abs(ahead + behind)
        is_gentle = np.abs(np.angle(ahead / behind)) < reach * self._step / (_TIGHTEST_BEND * width)
        self._usable = is_gentle & ~shapely.dwithin(frame.boundary, self._places, _MOST_FILL * width / 2)

    def lay(
        self, art: Artwork, height: float, near: complex | None, taken: shapely.Geometry, from_behind: bool
    ) -> tuple[Chains, Pose]:
        """The artwork bent along the band near a point, clear of what is `taken`, and no taller than `height` if given.

        With no point it goes at the bottom, or else at the top.
        """
        usable = self._usable & ~shapely.dwithin(taken, self._places, self._width / 2)
        if not usable.any():
            raise InputError("the frame has no room for this engraving: make it wider, or engrave the pieces")
        height = min(height or _USUAL_FILL * self._width / art.size[1], _MOST_FILL * self._width / art.size[1])
        wanted = self._choose_place(usable) if near is None else near
        run = self._choose_run(usable, wanted, height * art.size[0], by_length=near is None)
        length = (len(run) - 1) * self._step
        height = min(height, length / art.size[0])
        half = height * art.size[0] / 2
        middle = np.clip(np.abs(self._points[run] - wanted).argmin() * self._step, half, length - half)

        along = np.arange(len(run)) * self._step
        # Text reads upright, and on a vertical side with its top outwards.
        tangent = np.interp(middle, along, self._tangents[run])
        upright = -1 if tangent.real < -_UPRIGHT else 1
        x, y = np.moveaxis(art.paths.curves * height * upright, -1, 0)
        distances = middle + (-x if from_behind else x)
        points = np.interp(distances, along, self._points[run]) + 1j * y * np.interp(
            distances, along, self._tangents[run]
        )
        pose = Pose(
            complex(np.interp(middle, along, self._points[run])),
            float(height),
            float(np.angle(upright * tangent, deg=True)),
        )
        return Chains(np.stack([points.real, points.imag], axis=-1), art.paths.starts), pose

    def _choose_place(self, usable: Mask) -> complex:
        left, top, right, bottom = self._frame.bounds
        below, above = complex((left + right) / 2, bottom), complex((left + right) / 2, top)
        nearest = np.abs(self._points - below).argmin()
        return above if self._usable[nearest] and not usable[nearest] else below

    def _choose_run(self, usable: Mask, wanted: complex, length: float, by_length: bool) -> Indices:
        """The unbroken stretch that is nearest, or `by_length` the nearest of those that are long enough."""
        points: ComplexPoints = self._points
        if usable.all():
            return np.roll(np.arange(_SAMPLES), -int(np.abs(points - wanted).argmax()))
        order = np.roll(np.arange(_SAMPLES), -int(usable.argmin()))
        runs = [run for run in np.split(order, np.flatnonzero(np.diff(usable[order])) + 1) if usable[run[0]]]
        longest = max(map(len, runs))
        least = min(length / self._step if by_length else self._width / self._step, longest)
        return min((run for run in runs if len(run) >= least), key=lambda run: np.abs(points[run] - wanted).min())

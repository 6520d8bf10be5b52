"""Chains from the move, line and curve commands that every vector format has. Points are complex numbers."""

import numpy as np

from jigsawstudio.geometry.chains import Chains

_ROUNDING = 1e-12
"""Relative coordinates add up to an error of about this share of their size."""


class Pen:
    """Collects one chain for each subpath. Lines and subpaths of no length are dropped."""

    def __init__(self) -> None:
        self.here = 0j
        self._subpath_start = 0j
        self._points: list[complex] = []  # four for each curve
        self._starts = [0]

    @property
    def curve_count(self) -> int:
        return len(self._points) // 4

    def move_to(self, point: complex) -> None:
        if self.curve_count > self._starts[-1]:
            self._starts.append(self.curve_count)
        self.here = self._subpath_start = point

    def line_to(self, end: complex) -> None:
        if end != self.here:
            third = (end - self.here) / 3
            self.cubic_to(self.here + third, end - third, end)

    def quadratic_to(self, handle: complex, end: complex) -> None:
        self.cubic_to((self.here + 2 * handle) / 3, (end + 2 * handle) / 3, end)

    def cubic_to(self, leaving: complex, arriving: complex, end: complex) -> None:
        self._points += (self.here, leaving, arriving, end)
        self.here = end

    def is_back_at_start(self) -> bool:
        """Whether the subpath ends where it began, but for rounding."""
        return abs(self.here - self._subpath_start) <= _ROUNDING * (1 + abs(self._subpath_start))

    def close(self) -> None:
        """End the subpath exactly at its start."""
        if not self.is_back_at_start():
            self.line_to(self._subpath_start)
        elif self.curve_count > self._starts[-1]:
            self._points[-1] = self._subpath_start
        self.move_to(self._subpath_start)

    def chains(self) -> Chains:
        curves = np.array(self._points, complex).view(float).reshape(-1, 4, 2)
        return Chains(curves, np.array(sorted({*self._starts, self.curve_count})))

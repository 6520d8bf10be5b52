"""Turning the best proposal that stays clear of everything into a polyline, with a wave if it is long."""

import math

import numpy as np

from jigsawstudio.geometry.arrays import ComplexPoints, Records
from jigsawstudio.geometry.kernel import kernel

STEP = 0.13
"""The distance between vertices, in pitches. Later lines can end only at vertices."""

_CLEARANCE = 0.42  # pitches between a line and the ring: the narrowest waist of a piece
_CONE = 0.62  # near its ends a line need only draw away from the ring at this rate, the sine of 38°
_OBSTACLE_CLEARANCE = 0.12  # pitches
_WAVELENGTH, _WAVE_HEIGHT = 2.7, 0.27  # pitches, at full flow
_SHORTEST_WAVY, _WAVE_FADE = 1.7, 1.1  # pitches: a shorter line has no wave, and a wave dies away towards each end
_MOST_TRIED = 24


@kernel
def trace_best_line(
    proposals: Records, stations: Records, obstacles: ComplexPoints, flow: float, strictness: float, phase: float
) -> tuple[int, ComplexPoints]:
    """The index and the vertices of the cheapest proposal that is clear, or -1.

    `obstacles` are the sides of polygons, shape (n, 2). A `strictness` under 1 lets the line pass nearer to the ring.
    """
    costs = np.empty(len(proposals))
    for row in range(len(proposals)):
        costs[row] = proposals[row]["cost"]
    for _ in range(_MOST_TRIED):
        best = int(np.argmin(costs))
        if costs[best] == np.inf:
            break
        costs[best], pitch = np.inf, proposals[best]["pitch"]
        line = _trace(proposals[best]["curve"], pitch, flow * strictness, phase + best)
        clear = _clears_ring(line, stations, _CLEARANCE * strictness * pitch)
        if clear and _clears_obstacles(line, obstacles, _OBSTACLE_CLEARANCE * strictness * pitch):
            return best, line
    return -1, np.empty(0, np.complex128)


@kernel
def _trace(curve: ComplexPoints, pitch: float, flow: float, phase: float) -> ComplexPoints:
    chord = abs(curve[3] - curve[0])
    pitches = (chord + abs(curve[1] - curve[0]) + abs(curve[2] - curve[1]) + abs(curve[3] - curve[2])) / 2 / pitch
    steps = max(4, round(pitches / STEP))
    height = _WAVE_HEIGHT * flow * pitch * min(max(pitches / _SHORTEST_WAVY - 1, 0.0), 1.0)
    line = np.empty(steps + 1, np.complex128)
    for at in range(steps + 1):
        t, s = at / steps, 1 - at / steps
        line[at] = s * s * (s * curve[0] + 3 * t * curve[1]) + t * t * (3 * s * curve[2] + t * curve[3])
        if height > 0:
            heading = s * s * (curve[1] - curve[0]) + 2 * s * t * (curve[2] - curve[1]) + t * t * (curve[3] - curve[2])
            fade = min(min(t, s) * pitches / _WAVE_FADE, 1.0)
            angle = 2 * math.pi * t * pitches / _WAVELENGTH + phase
            wave = math.sin(angle + 0.7 * math.sin(0.37 * angle + phase))  # the second sine keeps it from repeating
            line[at] += 1j * heading * (height * wave * fade * fade * (3 - 2 * fade) / abs(heading))
    return line


@kernel
def _squared_distance(point: complex, start: complex, step: complex) -> float:
    """From a point to a segment."""
    offset = point - start
    along = (offset.real * step.real + offset.imag * step.imag) / (step.real**2 + step.imag**2 + 1e-18)
    miss = offset - min(max(along, 0.0), 1.0) * step
    return miss.real**2 + miss.imag**2


@kernel
def _crosses(start: complex, step: complex, other_start: complex, other_step: complex) -> bool:
    """Whether two segments cross, other than at the first one's start."""
    offset, turn = other_start - start, (step.conjugate() * other_step).imag
    along, other_along = (offset.conjugate() * other_step).imag / turn, (offset.conjugate() * step).imag / turn
    return 1e-6 < along <= 1 and 0 <= other_along <= 1


@kernel
def _clears_ring(line: ComplexPoints, stations: Records, clearance: float) -> bool:
    last = len(line) - 1
    for at in range(1, last):
        needed = min(clearance, _CONE * abs(line[at] - line[0]), _CONE * abs(line[at] - line[last]))
        for index in range(len(stations)):
            station = stations[index]
            if _squared_distance(line[at], station["point"], station["step"]) < needed * needed:
                return False
    for index in range(len(stations)):  # the first and the last step can pass through a thin part of a whimsy
        start, step = stations[index]["point"], stations[index]["step"]
        if _crosses(line[0], line[1] - line[0], start, step):
            return False
        if _crosses(line[last], line[last - 1] - line[last], start, step):
            return False
    return True


@kernel
def _clears_obstacles(line: ComplexPoints, obstacles: ComplexPoints, clearance: float) -> bool:
    middle, inside = line[len(line) // 2], False
    reach = abs(line[-1] - line[0]) + clearance
    for side in range(len(obstacles)):
        start, step = obstacles[side, 0], obstacles[side, 1] - obstacles[side, 0]
        if (start.imag > middle.imag) != (obstacles[side, 1].imag > middle.imag):  # the even-odd rule
            inside ^= start.real + (middle.imag - start.imag) * step.real / step.imag > middle.real
        if _squared_distance(middle, start, step) > reach * reach:
            continue
        for at in range(len(line)):
            if _squared_distance(line[at], start, step) < clearance * clearance:
                return False
            if at and _crosses(line[at - 1], line[at] - line[at - 1], start, step):
                return False
    return not inside

"""The lattice of shattered glass: rays that fork as they spread from an impact, crossed by slanting cracks."""

import bisect
import cmath
import itertools
import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.arrays import ComplexPoints, Floats
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.lattice import Lattice, jitter_junctions
from jigsawstudio.styles.lattices.rings import measure_reach
from jigsawstudio.styles.tabs.shapes import straight

_FIRST_RAYS = 7
_SIZE_AT_IMPACT, _SIZE_GAIN = 0.838, 0.347
"""In pitches: a shard's size at the impact, and what it gains on the way out. On average they make one pitch."""
_HUB, _HUB_SPREAD = 0.56, 0.1
"""In pitches: where the first rays start."""
_FORK_WIDTH, _FORK_SPREAD = 1.22, 0.12
"""A wedge forks once it is so many times as wide as a shard should be."""
_NARROWEST_FORK, _SHORTEST_SIDE, _SNAP = 0.8, 0.5, 0.25
"""In shard sizes. They keep every edge long enough for a tab."""
_BATCH = np.arange(1024)


class _Ray:
    """A line out from the impact, and the distances along it at which cracks meet it."""

    def __init__(self, angle: float, start: float) -> None:
        self.angle, self.stops = angle, [start]

    def add_stop(self, radius: float, reach: float) -> float:
        """A stop that is within reach, so that no edge is very short, or else a new one."""
        index = bisect.bisect(self.stops, radius)
        nearest = min(self.stops[max(index - 1, 0) : index + 1], key=lambda stop: abs(stop - radius))
        if abs(nearest - radius) < reach:
            return nearest
        self.stops.insert(index, radius)
        return radius

    def point_at(self, radius: float) -> complex:
        return cmath.rect(radius, self.angle)


class _Wedge(NamedTuple):
    """The glass between two rays, beyond a stop on each."""

    first: _Ray
    first_stop: float
    second: _Ray
    second_stop: float

    @property
    def radius(self) -> float:
        return (self.first_stop + self.second_stop) / 2

    @property
    def angle(self) -> float:
        return (self.second.angle - self.first.angle) % math.tau


def lay_shards(job: Job, pitch: float) -> Lattice:
    """The shards grow with their distance from the impact."""
    left, top, right, bottom = job.frame.bounds
    settings = job.settings
    impact = complex(left + settings.impact_x * (right - left), top + settings.impact_y * (bottom - top))
    reach = measure_reach(job, impact)

    def scale(points: ComplexPoints) -> Floats:
        return _SIZE_AT_IMPACT + _SIZE_GAIN * np.minimum(np.abs(points - impact) / reach, 1)

    def distance_outside(from_impact: complex) -> float:
        point = impact + from_impact
        return max(left - point.real, point.real - right, top - point.imag, point.imag - bottom)

    draws = (draw for batch in itertools.count() for draw in rng.signed(job.seed, "shards", batch, _BATCH).tolist())
    roughness, first_angle = (1 + settings.jitter) / 2, next(draws)
    rays = [
        _Ray(first_angle + (ray + next(draws) / 4) * math.tau / _FIRST_RAYS, pitch * (_HUB + _HUB_SPREAD * next(draws)))
        for ray in range(_FIRST_RAYS)
    ]
    wedges = deque(_Wedge(a, a.stops[0], b, b.stops[0]) for a, b in itertools.pairwise([*rays, rays[0]]))
    cracks = []
    while wedges:
        wedge = wedges.popleft()
        size = pitch * (_SIZE_AT_IMPACT + _SIZE_GAIN * min(wedge.radius / reach, 1))
        widest = size / math.sqrt(settings.shard_length) * (_FORK_WIDTH + _FORK_SPREAD * next(draws))
        if wedge.angle * wedge.radius > max(widest, _NARROWEST_FORK * size):
            rays.append(fork := _fork(wedge, roughness, draws))
            wedges.append(wedge._replace(second=fork, second_stop=fork.stops[0]))
            wedges.append(wedge._replace(first=fork, first_stop=fork.stops[0]))
            continue
        cracks.append((wedge.first.point_at(wedge.first_stop), wedge.second.point_at(wedge.second_stop)))
        if any(distance_outside(end) < size for end in cracks[-1]):
            wedges.append(_break_off_shard(wedge, size, roughness, draws))
    for ray in rays:
        cracks += itertools.pairwise(map(ray.point_at, ray.stops))
    return jitter_junctions(Lattice(straight(*(impact + np.array(cracks).T)), pitch, scale=scale), job, reach=0.05)


def _fork(wedge: _Wedge, roughness: float, draws: Iterator[float]) -> _Ray:
    """A new ray from about the middle of the wedge's inner end."""
    angle = wedge.first.angle + wedge.angle * (0.5 + 0.1 * next(draws))
    return _Ray(angle, wedge.radius * (1 + 0.3 * roughness * wedge.angle * next(draws)))


def _break_off_shard(wedge: _Wedge, size: float, roughness: float, draws: Iterator[float]) -> _Wedge:
    """What is left beyond a shard of about `size` squared. Its outer crack slants against its inner one."""
    area = size**2 * (1 + 0.4 * roughness * next(draws))
    radius = math.sqrt(wedge.radius**2 + 2 * area / wedge.angle)
    steepness = math.copysign(0.35 + 0.65 * abs(next(draws)), wedge.second_stop - wedge.first_stop)
    slant = roughness * wedge.angle * radius / 2 * steepness
    shortest, snap = _SHORTEST_SIDE * size, _SNAP * size
    return wedge._replace(
        first_stop=wedge.first.add_stop(max(radius + slant, wedge.first_stop + shortest), snap),
        second_stop=wedge.second.add_stop(max(radius - slant, wedge.second_stop + shortest), snap),
    )

"""Lattices around a centre: rings, and shattered glass."""

import bisect
import cmath
import itertools
import math
from collections import deque

import numpy as np
import shapely

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.bezier import as_complex
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.lattice import Lattice, jitter_junctions, snap_values, warp_lattice
from jigsawstudio.styles.lattices.rows import grid
from jigsawstudio.styles.tabs.shapes import hermite, straight

_HUB = 0.6  # the radius of the centre piece, in rings
_FIRST_RAYS = 7
_NEAR, _GROWTH = 0.838, 0.347  # a shard's size at the impact, and what it gains on the way out
_BATCH = np.arange(1024)


def _reach(job: Job, centre: complex) -> float:
    return float(np.abs(as_complex(shapely.get_coordinates(job.region.area)) - centre).max())


def rings(job: Job, pitch: float) -> Lattice:
    """A round centre piece, and rings of cells of equal area. In a circle the last ring ends on the outline."""
    centre = complex(*shapely.get_coordinates(job.region.area.convex_hull.centroid)[0])
    reach = _reach(job, centre)
    cells = round(math.pi * (reach / pitch) ** 2)
    if cells < 5:
        return grid(job, pitch)
    count = max(round(reach / pitch - _HUB), 1)
    radii = np.linspace(_HUB * pitch, reach, count + 1)
    sectors = np.diff(np.rint((cells - 1) * (radii**2 - radii[0] ** 2) / (reach**2 - radii[0] ** 2))).astype(np.int64)

    def at(radius: float, turns: np.ndarray) -> np.ndarray:
        return centre + radius * np.exp(2j * np.pi * turns)

    edges, inside = [], np.empty(0)
    for ring, spokes in enumerate(sectors):
        turns = (np.arange(spokes) + rng.uniform(job.seed, "ring", ring)) / spokes
        around = np.concatenate([inside[-1:] - 1, inside, inside[:1] + 1])
        turns = np.unique(np.round(snap_values(turns, around, 0.24 / spokes) % 1, 9))
        stops = np.union1d(inside, turns)
        points = at(radii[ring], stops)
        handle = 4j / 3 * np.tan(np.pi / 2 * np.diff(stops, append=stops[0] + 1))
        following = np.roll(points, -1)
        edges.append(hermite(points, handle * (points - centre), handle * (following - centre), following))
        edges.append(straight(points[np.searchsorted(stops, turns)], at(radii[ring + 1], turns)))
        inside = turns
    return warp_lattice(jitter_junctions(Lattice(np.concatenate(edges).round(7), pitch, flowing=True), job, 0.025), job)


class _Ray:
    """A line out from the impact, and the distances along it at which cracks meet it."""

    def __init__(self, angle: float, start: float) -> None:
        self.angle, self.stops = angle, [start]

    def stop_near(self, radius: float, reach: float) -> float:
        """A stop that is within reach, so that no edge is very short, or else a new one."""
        at = bisect.bisect(self.stops, radius)
        nearest = min(self.stops[max(at - 1, 0) : at + 1], key=lambda stop: abs(stop - radius))
        if abs(nearest - radius) < reach:
            return nearest
        self.stops.insert(at, radius)
        return radius

    def at(self, radius: float) -> complex:
        return cmath.rect(radius, self.angle)


def shatter(job: Job, pitch: float) -> Lattice:
    """Rays that fork as they spread, crossed by slanting cracks. The shards grow with their distance."""
    left, top, right, bottom = job.region.bounds
    settings = job.settings
    centre = complex(left + settings.impact_x * (right - left), top + settings.impact_y * (bottom - top))
    reach = _reach(job, centre)

    def scale(points: np.ndarray) -> np.ndarray:
        return _NEAR + _GROWTH * np.minimum(np.abs(points - centre) / reach, 1)

    def beyond_bounds(from_impact: complex) -> float:
        point = centre + from_impact
        return max(left - point.real, point.real - right, top - point.imag, point.imag - bottom)

    draws = (draw for batch in itertools.count() for draw in rng.signed(job.seed, "shards", batch, _BATCH).tolist())
    rough, turn = 0.5 + 0.5 * settings.jitter, next(draws)
    rays = [
        _Ray(turn + (ray + 0.25 * next(draws)) * math.tau / _FIRST_RAYS, pitch * (0.56 + 0.1 * next(draws)))
        for ray in range(_FIRST_RAYS)
    ]
    wedges = deque((a, a.stops[0], b, b.stops[0]) for a, b in zip(rays, [*rays[1:], rays[0]], strict=True))
    cracks = []
    while wedges:
        a, on_a, b, on_b = wedges.popleft()
        radius, gap = (on_a + on_b) / 2, (b.angle - a.angle) % math.tau
        size = pitch * (_NEAR + _GROWTH * min(radius / reach, 1))
        narrowest = size / math.sqrt(settings.shard_length)
        if gap * radius > max(narrowest * (1.22 + 0.12 * next(draws)), size * 0.8):
            fork = _Ray(a.angle + gap * (0.5 + 0.1 * next(draws)), radius + 0.3 * rough * gap * radius * next(draws))
            rays.append(fork)
            wedges += [(a, on_a, fork, fork.stops[0]), (fork, fork.stops[0], b, on_b)]
            continue
        cracks.append((a.at(on_a), b.at(on_b)))
        if any(beyond_bounds(end) < size for end in cracks[-1]):
            outer = math.sqrt(radius**2 + 2 * size**2 * (1 + 0.4 * rough * next(draws)) / gap)
            slant = 0.5 * rough * gap * outer * math.copysign(0.35 + 0.65 * abs(next(draws)), on_b - on_a)
            ends = (
                ray.stop_near(max(outer + by, on + 0.5 * size), 0.25 * size)
                for ray, on, by in ((a, on_a, slant), (b, on_b, -slant))
            )
            wedges.append((a, next(ends), b, next(ends)))
    for ray in rays:
        cracks += itertools.pairwise(map(ray.at, ray.stops))
    return jitter_junctions(
        Lattice(straight(*(centre + np.array(cracks).T)), pitch, short=0.72, scale=scale), job, 0.05
    )

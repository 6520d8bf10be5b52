"""Lattices around a centre: rings, and shattered glass."""

import math

import numpy as np
import shapely

from jigsawstudio.geometry import chance
from jigsawstudio.styles.style import Job
from jigsawstudio.styles.tabbed.courses import grid
from jigsawstudio.styles.tabbed.lattice import Lattice, drawn_to, shaken, waved
from jigsawstudio.styles.tabbed.shapes import as_complex, hermite, straight

_HUB = 0.6  # the radius of the centre piece, in rings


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
        turns = (np.arange(spokes) + chance.uniform(job.seed, "ring", ring)) / spokes
        around = np.concatenate([inside[-1:] - 1, inside, inside[:1] + 1])
        turns = np.unique(np.round(drawn_to(turns, around, 0.24 / spokes) % 1, 9))
        stops = np.union1d(inside, turns)
        points = at(radii[ring], stops)
        handle = 4j / 3 * np.tan(np.pi / 2 * np.diff(stops, append=stops[0] + 1))
        following = np.roll(points, -1)
        edges.append(hermite(points, handle * (points - centre), handle * (following - centre), following))
        edges.append(straight(points[np.searchsorted(stops, turns)], at(radii[ring + 1], turns)))
        inside = turns
    return waved(shaken(Lattice(np.concatenate(edges).round(7), pitch, flowing=True), job, 0.025), job)


def shatter(job: Job, pitch: float) -> Lattice:
    """Rays that fork as they spread, crossed by slanting cracks. The shards grow a little with their distance."""
    left, top, right, bottom = job.region.bounds
    settings = job.settings
    centre = complex(left + settings.impact_x * (right - left), top + settings.impact_y * (bottom - top))
    reach = _reach(job, centre)
    rough = 0.4 + 0.6 * settings.jitter

    def scale(points: np.ndarray) -> np.ndarray:
        return 0.8 + 0.36 * np.minimum(np.abs(points - centre) / reach, 1)

    def luck(purpose: str, count: int) -> np.ndarray:
        return chance.signed(job.seed, purpose, ring, np.arange(count))

    ring, radius, starts, ends = 0, 0.62 * pitch, [], []
    angles = (np.arange(6) + 0.3 * luck("first rays", 6) + luck("first turn", 1)) * (math.tau / 6)
    points = centre + radius * (1 + 0.15 * luck("first cracks", 6)) * np.exp(1j * angles)
    while radius < reach + 2 * pitch:
        ring += 1
        size = pitch * scale(np.array([centre + radius]))[0]
        stretch = math.sqrt(1 + (settings.shard_length - 1) * min(ring / 3, 1))
        width, length = size / stretch, size * stretch

        following, gaps = np.roll(points, -1), np.diff(angles, append=angles[0] + math.tau)
        wide = gaps * (radius + length / 2) > width * (1.42 + 0.12 * luck("fork", len(gaps)))
        share = (0.5 + 0.1 * rough * luck("fork place", len(gaps)))[wide]
        forks = points[wide] + share * (following - points)[wide]
        forks += 0.2 * rough * width * luck("fork kink", len(forks)) * np.exp(1j * np.angle(forks - centre))
        order = np.argsort(np.concatenate([np.arange(len(gaps)), np.flatnonzero(wide) + 0.5]))
        angles = np.concatenate([angles, angles[wide] + share * gaps[wide]])[order]
        points = np.concatenate([points, forks])[order]

        radius += length
        gaps = np.diff(angles, append=angles[0] + math.tau)
        angles = angles + 0.15 * (gaps - np.roll(gaps, 1)) + 0.16 * rough * width / radius * luck("ray", len(gaps))
        outer = centre + (radius + 0.6 * rough * width * luck("crack", len(gaps))) * np.exp(1j * angles)
        starts += [points, points]
        ends += [np.roll(points, -1), outer]
        points = outer
    return Lattice(straight(np.concatenate(starts), np.concatenate(ends)), pitch, scale=scale)

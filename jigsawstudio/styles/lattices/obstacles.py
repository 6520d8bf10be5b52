"""Moving a lattice out of the way of the areas that are kept whole.

The lattice around an obstacle first shifts, so that the obstacle's core lies in as few cells as it can. The edges that
still cross the core are left for merging. The others are pushed off the obstacle, and take the junctions around them
along, so that the strain is shared among many cells.
"""

from dataclasses import replace

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import ComplexPoints, Geometries, IndexPairs, Mask
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.styles.common.edges import ENDS, Cubics, chords, directions, junctions
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.lattices.lattice import Lattice, keep_to_bounds

# All lengths are in cells.
CLEARANCE = 0.04
"""An edge nearer than this to an obstacle goes, since its tab's shoulders would enter."""
_WANTED_CLEARANCE = 0.12
_RIND = 0.3
"""The depth of an obstacle from which an edge is pushed out. What lies deeper is the core."""
_SHIFTS = (np.linspace(-0.45, 0.45, 7)[:, None] + 1j * np.linspace(-0.45, 0.45, 7)).ravel()
_SHIFT_REACH = 3.0
_PUSH_REACH = 2.0
_PUSHES = 5
_STRAIN_COST = 0.6
"""The price of a shift by a whole cell, against that of 1 for an edge through the core."""


def avoid_obstacles(lattice: Lattice, job: Job) -> Lattice:
    """The lattice with its junctions moved so that few edges enter the job's obstacles."""
    obstacles = job.obstacle_parts
    if not len(obstacles) or not len(lattice.edges):
        return lattice
    points, ends = junctions(lattice.edges)
    mover = _Mover(lattice, job, points, ends)
    pitches = lattice.pitch_at(as_complex(shapely.get_coordinates(shapely.centroid(obstacles))))
    obstacles = shapely.simplify(obstacles, pitches / 100)
    cores = [_find_core(obstacle, pitch) for obstacle, pitch in zip(obstacles, pitches, strict=True)]
    for (core, _), pitch in zip(cores, pitches, strict=True):
        mover.shift_around(core, pitch)
    for _ in range(_PUSHES):
        for (core, depth), pitch in zip(cores, pitches, strict=True):
            mover.push_off(core, depth + _WANTED_CLEARANCE * pitch, pitch)
    return replace(lattice, edges=_move_ends(lattice.edges, mover.points[ends]))


def are_obstructed(edges: Cubics, job: Job, pitch: float) -> Mask:
    """Which edges enter an obstacle or graze it."""
    if job.obstacles.is_empty:
        return np.zeros(len(edges), bool)
    lines = shapely.linestrings(bezier.evaluate(as_pairs(edges)[:, None], np.linspace(0, 1, 9)))
    return shapely.dwithin(job.obstacles, lines, CLEARANCE * pitch)


def _find_core(obstacle: shapely.Polygon, pitch: float) -> tuple[shapely.Geometry, float]:
    """The obstacle less its rind, and the depth of that rind, which is less where it would leave nothing."""
    inradius = shapely.maximum_inscribed_circle(obstacle, pitch / 100).length
    depth = min(_RIND * pitch, 0.8 * inradius)
    core = obstacle.buffer(-depth, quad_segs=2)
    shapely.prepare(core)
    return core, depth


class _Mover:
    """The junctions of a lattice as they move. Edges are taken as straight."""

    def __init__(self, lattice: Lattice, job: Job, points: ComplexPoints, ends: IndexPairs) -> None:
        self.lattice, self.bounds, self.points, self.ends = lattice, job.frame.bounds, points, ends

    def shift_around(self, core: shapely.Geometry, pitch: float) -> None:
        """Shift the junctions near a core by the offset that leaves it most clear of edges."""
        near = self._find_near(core, _SHIFT_REACH * pitch)
        distances = np.full(len(self.points), np.inf)
        distances[near] = shapely.distance(core, shapely.points(as_pairs(self.points[near])))
        falloff = _fade(distances / (_SHIFT_REACH * pitch))
        ends = self._find_ends_near(core, pitch)
        moves = self._limit(_SHIFTS[:, None, None] * pitch * falloff[ends], self.points[ends])
        gaps = shapely.distance(core, _draw_lines(self.points[ends] + moves)) / pitch
        crowding = (1 - gaps / (_RIND + _WANTED_CLEARANCE)).clip(min=0) ** 2
        cost = (crowding / 2 + (gaps == 0) / 2).sum(axis=1) + _STRAIN_COST * np.abs(_SHIFTS)
        self.points = self.points + self._limit(_SHIFTS[cost.argmin()] * pitch * falloff, self.points)

    def push_off(self, core: shapely.Geometry, wanted: float, pitch: float) -> None:
        """Push each edge that passes the core nearer than `wanted`, and less so the junctions beyond it."""
        ends = self._find_ends_near(core, wanted)
        links = shapely.shortest_line(core, _draw_lines(self.points[ends]))
        on_core, on_edge = as_complex(shapely.get_coordinates(links)).reshape(-1, 2).T
        gaps = np.abs(on_edge - on_core)
        passing = (gaps > 0) & (gaps < wanted)
        if not passing.any():
            return
        outward, shortfall = directions(on_edge - on_core)[passing], (wanted - gaps)[passing]

        near = self._find_near(core, wanted + _PUSH_REACH * pitch)
        from_edge = np.abs(self.points[near, None, None] - self.points[ends[passing]]).min(axis=2)
        # Only what lies on the far side of the core from an edge stays out of its push.
        ahead = ((self.points[near, None] - on_core[passing]) / outward).real / pitch
        weights = _fade(from_edge / (_PUSH_REACH * pitch)) * (1 + ahead / _RIND).clip(0, 1)
        moves = (weights * shortfall * outward).sum(axis=1) / np.maximum(weights.sum(axis=1), 1)
        self.points[near] += self._limit(moves, self.points[near])

    def _find_near(self, core: shapely.Geometry, reach: float) -> Mask:
        left, top, right, bottom = core.bounds
        x, y = self.points.real, self.points.imag
        return (x > left - reach) & (x < right + reach) & (y > top - reach) & (y < bottom + reach)

    def _find_ends_near(self, core: shapely.Geometry, reach: float) -> IndexPairs:
        ends = self.ends[self._find_near(core, reach + 2 * self.lattice.pitch)[self.ends].any(axis=1)]
        return ends[shapely.dwithin(core, _draw_lines(self.points[ends]), reach)]

    def _limit(self, moves: ComplexPoints, points: ComplexPoints) -> ComplexPoints:
        return keep_to_bounds(moves, points, self.lattice, self.bounds)


def _fade(shares: np.ndarray) -> np.ndarray:
    """From 1 at 0 smoothly down to 0 at 1 and beyond."""
    return (1 + np.cos(np.pi * shares.clip(0, 1))) / 2


def _draw_lines(ends: ComplexPoints) -> Geometries:
    return shapely.linestrings(as_pairs(ends))


def _move_ends(edges: Cubics, ends: ComplexPoints) -> Cubics:
    """Each edge turned and scaled to run between new ends."""
    moved = ends[:, :1] + (edges - edges[:, :1]) * (np.diff(ends) / chords(edges)[:, None])
    moved[:, ENDS] = ends
    return moved

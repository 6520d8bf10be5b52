"""The hand-cut lattice, by recursive bisection: one flowing line halves the board, then each half is halved.

Lines therefore meet in T-junctions, no grid shows, and the count is exact. A hole or a whimsy is first bridged to
the ring nearest to it, so that every face is one ring of vertices, which runs along both sides of each bridge.
"""

import math
from bisect import insort
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import shapely

from jigsawstudio.geometry import ragged, rng
from jigsawstudio.geometry.arrays import ComplexPoints, Indices, Mask, Records
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.assembly import remove_dangling_seams
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import SeamKind, Seams
from jigsawstudio.styles.common.sites import apportion
from jigsawstudio.styles.handcut.bases import LONGEST_SEAM, fit_arcs
from jigsawstudio.styles.handcut.density import Density
from jigsawstudio.styles.handcut.proposals import DRAWS, VERTEX, Lies, Taste, propose_lines, survey_ring
from jigsawstudio.styles.handcut.tracing import STEP, trace_best_line


class _Attempt(NamedTuple):
    """One try at a line. A `strictness` under 1 lets it come nearer to other lines and corners."""

    strictness: float
    proposals: int
    must_lock: bool


_LOCKING_ATTEMPTS = (_Attempt(1.0, 56, True), _Attempt(0.8, 160, True), _Attempt(0.6, 320, True))
_ALL_ATTEMPTS = (*_LOCKING_ATTEMPTS, _Attempt(0.9, 160, False), _Attempt(0.35, 640, False))
_RANDOM_ROWS = 4096
_FLATNESS = 0.005  # pitches
_BRIDGE_REACH = 2.0  # pitches round a hole within which its bridge is first looked for


@dataclass(frozen=True, eq=False)
class _Face:
    ring: Indices
    mass: float


class _Wall(NamedTuple):
    points: ComplexPoints
    lies: Lies


_mass_of = attrgetter("mass")


def saw_region(
    region: Region, count: int, density: Density, obstacles: list[shapely.Polygon], taste: Taste, seed: int
) -> Cut:
    """The plain cut, whose inner seams are single cubics that enter no obstacle.

    It has `count` pieces unless the region has more parts than that, or no room for another line.
    """
    board = _Board(density, obstacles, taste, seed)
    faces = [board.add_part(rings) for rings in region.derive(_sample_walls, float(density.pitch.min()))]
    masses = np.array([face.mass for face in faces])
    counts = apportion(masses / masses.sum() * count, count, least_share=0)
    pieces = [piece for face, held in zip(faces, counts.tolist(), strict=True) for piece in board.divide(face, held)]

    # Where a face had no room for all its pieces, the largest others make up for it.
    missing = int(counts.sum()) - len(pieces)
    for attempts in (_LOCKING_ATTEMPTS, _ALL_ATTEMPTS):
        waiting, pieces = sorted(pieces, key=_mass_of), []
        while missing and waiting:
            face = waiting.pop()
            if halves := board.halve(face, 2, attempts):
                missing -= 1
                for half in halves:
                    insort(waiting, half, key=_mass_of)
            else:
                pieces.append(face)
        pieces += waiting
    curves, landing = board.fit_seams()
    seams = Seams.of(Chains.of_single_curves(as_pairs(curves)), base=as_pairs(curves))
    return remove_dangling_seams(region.divided_by(seams, landing))


def _sample_walls(region: Region, finest: float) -> list[list[_Wall]]:
    """The rings of each part, the outer one first. `finest` is the least pitch."""
    whimsies = region.walls.chains.take(region.walls.kinds == SeamKind.WHIMSY)
    whimsy_points = shapely.multipoints(whimsies.curves[whimsies.starts[:-1], 0])

    def sample(ring: shapely.LinearRing) -> _Wall:
        is_whimsy = shapely.dwithin(ring, whimsy_points, 1e-6)
        return _Wall(_sample_ring(ring, finest), Lies.WHIMSY if is_whimsy else Lies.BOUNDARY)

    return [
        list(map(sample, shapely.get_rings(part))) for part in shapely.get_parts(shapely.orient_polygons(region.area))
    ]


def _sample_ring(ring: shapely.LinearRing, finest: float) -> ComplexPoints:
    simple = shapely.simplify(ring, _FLATNESS * finest)
    return as_complex(shapely.get_coordinates(shapely.segmentize(simple, STEP * finest)))[:-1]


class _Board:
    """The vertices of the walls and of the lines sawn so far."""

    def __init__(self, density: Density, obstacles: list[shapely.Polygon], taste: Taste, seed: int) -> None:
        self._density, self._taste = density, taste
        finest = float(density.pitch.min())
        rings = [_sample_ring(ring, finest) for ring in shapely.get_rings(obstacles)] if obstacles else []
        sides = [np.stack([points, np.roll(points, -1)], axis=1) for points in rings]
        self._obstacles = np.concatenate([np.empty((0, 2), complex), *sides])
        self._draws = rng.signed(seed, "saw", np.arange(_RANDOM_ROWS * DRAWS)).reshape(-1, DRAWS)
        self._drawn = 0
        self._vertices, self._used = np.zeros(1024, VERTEX), 0
        self._lines: list[Indices] = []
        self._curves: list[ComplexPoints] = []

    def add_part(self, walls: list[_Wall]) -> _Face:
        """The face of one part of the region, with its holes bridged."""
        ring = self._bridge_holes([self._add_vertices(*wall) for wall in walls])
        return _Face(ring, float(self._survey(ring)[-1]["mass"]))

    def divide(self, face: _Face, count: int) -> list[_Face]:
        """The face in `count` pieces, or in fewer where no line has room."""
        pieces, waiting = [], [(face, count)]
        while waiting:
            face, count = waiting.pop()
            attempts = _LOCKING_ATTEMPTS if count == 2 else _ALL_ATTEMPTS  # a double piece is better than a loose one
            if count == 1 or not (halves := self.halve(face, count, attempts)):
                pieces.append(face)
                continue
            held = min(max(round(count * halves[0].mass / (halves[0].mass + halves[1].mass)), 1), count - 1)
            waiting += [(halves[0], held), (halves[1], count - held)]
        return pieces

    def halve(self, face: _Face, count: int, attempts: tuple[_Attempt, ...]) -> tuple[_Face, _Face] | None:
        """Saw one line across a face that is to hold `count` pieces, if any of the attempts finds one."""
        ring = face.ring
        for attempt in attempts:
            stations = self._survey(ring, attempt.strictness)
            if found := self._find_line(stations, len(stations), count, attempt):
                start, end = int(found[0]["start"]), int(found[0]["end"])
                inner = self._add_line(ring[start], ring[end], *found)
                mass = float(found[0]["mass"])
                masses = mass, float(stations[-1]["mass"]) - mass
                if start > end:
                    start, end, inner, masses = end, start, inner[::-1], masses[::-1]
                between = np.concatenate([ring[start : end + 1], inner[::-1]])
                beyond = np.concatenate([ring[end:], ring[: start + 1], inner])
                return _Face(between, masses[0]), _Face(beyond, masses[1])
        return None

    def _bridge_holes(self, rings: list[Indices]) -> Indices:
        """The first ring, with the others joined to it. One that no line can reach is left to lie inside a piece."""
        surveys = [self._survey(ring) for ring in rings]
        while len(rings) > 1:
            smallest = 1 + int(np.argmin([len(ring) for ring in rings[1:]]))
            hole, own = rings.pop(smallest), surveys.pop(smallest)
            if not (bridge := self._find_bridge(own, surveys)):
                corners = np.stack([own["point"], own["point"] + own["step"]], axis=1)
                self._obstacles = np.concatenate([self._obstacles, corners])
                continue
            target, end, proposal, line = bridge
            ring, start = rings[target], int(proposal["start"])
            inner = self._add_line(hole[start], ring[end], proposal, line)
            round_hole = [inner[::-1], hole[start:], hole[: start + 1], inner]
            rings[target] = np.concatenate([ring[: end + 1], *round_hole, ring[end:]])
            surveys[target] = self._survey(rings[target])
        return rings[0]

    def _find_bridge(self, own: Records, others: list[Records]) -> tuple[int, int, np.void, ComplexPoints] | None:
        """A line from a hole to another ring: that ring, the station on it, the proposal and its vertices."""
        points = np.concatenate([stations["point"] for stations in others])
        starts = ragged.starts_of([len(stations) for stations in others])
        middle = own["point"].mean()
        distances = np.abs(points - middle)
        radius = np.abs(own["point"] - middle).max()
        for attempt in _ALL_ATTEMPTS:
            reach = max(radius, distances.min()) + _BRIDGE_REACH * own["pitch"].max() / attempt.strictness
            near = np.flatnonzero(distances < reach)
            ring_of = np.searchsorted(starts, near, side="right") - 1
            stations, filled = np.empty(len(own) + len(near), own.dtype), len(own)
            stations[:filled] = own
            for ring in np.unique(ring_of).tolist():
                chosen = others[ring].take(near[ring_of == ring] - starts[ring])
                stations[filled : filled + len(chosen)] = chosen
                filled += len(chosen)
            found = self._find_line(stations, len(own), 0, attempt)
            if found and np.abs(found[1] - middle).max() < reach:
                end = found[0]["end"] - len(own)
                return int(ring_of[end]), int(near[end] - starts[ring_of[end]]), *found
        return None

    def _find_line(
        self, stations: Records, own: int, count: int, attempt: _Attempt
    ) -> tuple[np.void, ComplexPoints] | None:
        self._drawn = (self._drawn + attempt.proposals + 1) % (_RANDOM_ROWS - _ALL_ATTEMPTS[-1].proposals)
        draws = self._draws[self._drawn : self._drawn + attempt.proposals]
        proposals = propose_lines(stations, own, count, self._density, self._taste, attempt.must_lock, draws)
        phase = math.pi * draws[0, 2]
        best, line = trace_best_line(proposals, stations, self._obstacles, self._taste.flow, attempt.strictness, phase)
        return (proposals[best], line) if best >= 0 else None

    def _survey(self, ring: Indices, strictness: float = 1.0) -> Records:
        return survey_ring(self._vertices, ring, self._density, self._taste, strictness)

    def _add_vertices(self, points: ComplexPoints, lies: Lies) -> Indices:
        first, self._used = self._used, self._used + len(points)
        if self._used > len(self._vertices):
            self._vertices = np.concatenate([self._vertices, np.zeros(self._used, VERTEX)]).astype(VERTEX)
        self._vertices["point"][first : self._used] = points
        self._vertices["lies"][first : self._used] = lies
        return np.arange(first, self._used)

    def _add_line(self, start: int, end: int, proposal: np.void, points: ComplexPoints) -> Indices:
        """Keep a line between two vertices. Returns its new vertices, which are all but those two."""
        inner = self._add_vertices(points[1:-1], Lies.LINE)
        junctions = self._vertices["junction"]
        junctions[start] = junctions[end] = True
        self._lines.append(np.concatenate([[start], inner, [end]]))
        self._curves.append(proposal["curve"])
        return inner

    def fit_seams(self) -> tuple[ComplexPoints, Mask]:
        """One cubic for each stretch of line between junctions, and which of their ends lie on a wall."""
        if not self._lines:
            return np.empty((0, 4), complex), np.empty((0, 2), bool)
        starts = ragged.starts_of([len(line) for line in self._lines])
        vertices = self._vertices.take(np.concatenate(self._lines))
        points, curves = vertices["point"], np.array(self._curves)
        headings = np.gradient(points)
        headings[starts[:-1]], headings[starts[1:] - 1] = curves[:, 1] - curves[:, 0], curves[:, 3] - curves[:, 2]

        stops = np.flatnonzero(vertices["junction"])
        within_line = ~np.isin(stops[1:], starts)
        first, steps = stops[:-1][within_line], np.diff(stops)[within_line]
        parts = np.ceil(steps * STEP / LONGEST_SEAM).astype(np.int64)
        part_starts = ragged.starts_of(parts)
        stretch, rank = ragged.owners(part_starts), ragged.ranks(part_starts)
        ends = first[stretch, None] + steps[stretch, None] * (rank[:, None] + (0, 1)) // parts[stretch, None]

        return fit_arcs(points[ends], headings[ends]), vertices["lies"][ends] != Lies.LINE

"""The lattice of discs, and the arcs between its pieces.

A *gap* is the four-pointed space among four discs. Every disc and every gap goes to one piece. A gap goes with its
*owner*, which is one of its four discs.
"""

import math

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import ComplexPoints, Floats, Indices, Labels, Mask, Points
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.geometry.components import label_components
from jigsawstudio.model.errors import InputError
from jigsawstudio.styles.common.clipping import BoundaryClipper
from jigsawstudio.styles.common.edges import Cubics
from jigsawstudio.styles.contract import Job, LatticeFrame
from jigsawstudio.styles.tabs.shapes import QUARTER

MOST_DISCS = 2_000_000
LEAST_RADIUS = 1.35
"""In minimum necks. Smaller discs are linked by too thin a neck."""
_SQUEEZE = 0.07
"""In necks: how far under that limit a radius may go along one axis, so that a row ends well at both walls."""
_MOST_STRETCH = 1.2
"""How many times the radius asked for a disc may have along one axis, for the same reason."""
_LONGEST_POINT = 1.6
"""In necks: how far from its tip the point of a gap may be narrower than a neck. A longer one is a spike."""
WIDEST_LINK = 1.2
"""In radii. Between quarter circles a link is 0.83 wide; beside a much wider one, the discs look like diamonds."""
_OVERHANG = 0.85
"""Of a disc, beyond the two ends of a row together."""
_KEEP_BACK = 0.55
"""In discs: how far from the walls the centres of the black discs stay."""
_CORNERS = np.array([0, 1, 1 + 1j, 1j])
"""The discs of a gap, in turn, so that corner k is across from corner k + 2."""
_OUTSIDE_COST, _PINCH_COST = 8, 2
"""For giving a spare gap to a disc. Chance adds up to 1, and so only breaks ties."""
_TAKEN_SHARE = 0.3
"""A piece that has this share of its discs round an obstacle becomes a branch of the piece that holds it."""

NO_OWNER = -1


def _fit_bounds(frame: LatticeFrame, wanted: float, least: float, most: float) -> tuple[Points, Floats, Indices]:
    """The first disc, the steps, and the columns and rows within, for rows that end well at the frame's bounds."""
    low, high = np.reshape(frame.bounds, (2, 2))
    counts = np.rint((high - low) / wanted + _OVERHANG).astype(np.int64)
    step = np.clip((high - low) / (counts - _OVERHANG), least, most)
    return (low + high) / 2 - step * (counts + 1) / 2, step, counts


def _fit_repeat(frame: LatticeFrame, wanted: float, least: float, most: float) -> tuple[Points, Floats, Indices]:
    """The same, with an even number of discs each way in the frame's repeat, so that they run on across the joins."""
    assert frame.repeat
    (corner, far_corner), (low, high) = np.reshape(frame.repeat, (2, 2)), np.reshape(frame.bounds, (2, 2))
    half = (far_corner - corner) / 2
    step = half / np.clip(np.rint(half / wanted), np.ceil(half / most), np.maximum(np.floor(half / least), 1))
    origin = corner + 2 * step * (np.floor((low - corner) / step / 2) - 1)
    return origin, step, np.ceil((high - origin) / step).astype(np.int64)


class Discs:
    """A lattice of touching discs that fills the job's lattice frame, with one more all round."""

    positions: ComplexPoints
    """The column and row of each disc."""
    kept_back: Mask
    """Which discs lie beyond the walls, or too near them to be linked."""
    inside: Mask
    """Which discs this job links."""
    radius: float
    """In mm: the mean of a disc's two half axes."""
    gaps: Indices
    """Shape (n, 4): the discs at the `_CORNERS` of each gap that this job gives out."""

    def __init__(self, job: Job, radius: float) -> None:
        least, most = 2 * job.material.min_neck * (LEAST_RADIUS - _SQUEEZE), 2 * _MOST_STRETCH * radius
        fit = _fit_repeat if job.frame.repeat else _fit_bounds
        self.origin, self.step, (columns, rows) = fit(job.frame, 2 * radius, least, most)
        if columns * rows > MOST_DISCS:
            raise InputError(f"a fractal puzzle has at most {MOST_DISCS:,} discs: use fewer pieces, or smaller ones")
        self.radius = float(np.sqrt(self.step.prod())) / 2
        self.width = columns + 2
        index = np.arange((rows + 2) * self.width)
        self.positions = index % self.width + 1j * (index // self.width)

        whole = job.frame.region
        # Black discs keep back from the walls. If both kinds lined them, they would shut each other in.
        black = (self.positions.real + self.positions.imag) % 2 == 1
        inset = BoundaryClipper(whole, _KEEP_BACK * self.step.max()).inset
        self.kept_back = ~self._lie_in(np.where(black, inset, whole.area), self.positions)
        self.inside = ~self.kept_back & self._lie_in(job.region.area, self.positions)

        first_corners = index[(self.positions.real <= columns) & (self.positions.imag <= rows)]
        gaps = first_corners[:, None] + np.array([0, 1, self.width + 1, self.width])
        middles = self.positions[first_corners] + (0.5 + 0.5j)
        of_another_job = self._lie_in(whole.area, middles) & ~self._lie_in(job.region.area, middles)
        self.gaps = gaps[self.inside[gaps].any(axis=1) & ~of_another_job]

    def to_mm(self, positions: ComplexPoints) -> ComplexPoints:
        return self.origin[0] + self.step[0] * positions.real + 1j * (self.origin[1] + self.step[1] * positions.imag)

    def _lie_in(self, area: shapely.Geometry, positions: ComplexPoints) -> Mask:
        points = self.to_mm(positions)
        return shapely.contains_xy(area, points.real, points.imag)

    def draw_arcs(self, pieces: Labels, owners: Indices, link_widths: Floats, neck: float) -> Cubics:
        """A quarter circle wherever a gap and a disc belong to different pieces.

        The arcs of a gap are flattened as far as its width in `link_widths` (mm) asks, and its points are blunted as
        far as `neck` asks.
        """
        parted = pieces[self.gaps] != pieces[owners][:, None]
        gap, corner = np.nonzero(parted)
        centre = self.positions[self.gaps[gap, corner]]
        to_start, to_end = ((_CORNERS[(corner + turn) % 4] - _CORNERS[corner]) / 2 for turn in (1, -1))
        start, end = centre + to_start, centre + to_end
        handle = _find_handles(np.minimum(link_widths[gap] / self.radius, WIDEST_LINK))
        # Where two arcs meet in a point of the gap, each leans towards its own disc.
        lean = math.tan(self._find_opening(neck) / 2)
        start_lean, end_lean = (lean * parted[gap, (corner + turn) % 4] for turn in (1, -1))
        leaving, arriving = to_end - start_lean * to_start, to_start - end_lean * to_end
        arcs = self.to_mm(np.stack([start, start + handle * leaving, end + handle * arriving, end], axis=1))

        # Near a wall the arcs are halved, so that extending an end to the wall bends less of the pattern.
        near_wall = np.zeros(len(self.positions), bool)
        near_wall[self.gaps[self.kept_back[self.gaps].any(axis=1)]] = True
        halved = near_wall[self.gaps[gap]].any(axis=1)
        halves = [as_complex(bezier.portions(as_pairs(arcs[halved]), t, t + 0.5)) for t in (0, 0.5)]
        return np.concatenate([arcs[~halved], *halves])

    def _find_opening(self, neck: float) -> float:
        """The angle in radians that keeps the points of the gaps from being spikes. Small discs need none.

        At x from its tip, a point is about `opening * x + x² / radius` wide.
        """
        length = _LONGEST_POINT * neck
        return max(neck / length - length / self.radius, 0.0)


def _find_handles(widths: Floats) -> Floats:
    """The handles of two facing arcs that leave at least each width between them. Both are in radii."""
    # The middle of an arc is (4 + 3 * handle) / 8 of the way from the disc's centre to the middle of the gap.
    return np.minimum((4 - 2 * math.sqrt(2) * widths) / 3, QUARTER)


def assign_spare_gaps(discs: Discs, pieces: Labels, owners: Indices, seed: int) -> Indices:
    """An owner for each gap that has none, chosen so that no piece touches itself at a point of the gap."""
    spare = np.flatnonzero(owners == NO_OWNER)
    around = discs.gaps[spare]
    across = np.roll(around, 2, axis=1)
    costs = _OUTSIDE_COST * ~discs.inside[around] + _PINCH_COST * (pieces[around] == pieces[across])
    costs += _PINCH_COST * discs.kept_back[across]  # its points would jut into the band along a wall
    costs = costs + rng.uniform(seed, "spare gap", spare[:, None], np.arange(4))

    owners, piece_of = owners.copy(), pieces.tolist()
    given: dict[int, int] = {}  # the piece of each spare gap so far, by its first disc
    for gap, four, cost in zip(spare.tolist(), around.tolist(), costs.tolist(), strict=True):
        above, before = given.get(four[0] - discs.width), given.get(four[0] - 1)
        for corner in range(4):
            # The gap's top point is clear of its two lower discs, and its left point of the two on the right.
            piece = piece_of[four[corner]]
            cost[corner] += _PINCH_COST * ((corner >= 2 and above == piece) or (corner in (1, 2) and before == piece))
        owners[gap] = disc = four[cost.index(min(cost))]
        given[four[0]] = piece_of[disc]
    return owners


def assign_spare_discs(discs: Discs, pieces: Labels, owners: Indices) -> Labels:
    """Give each disc that was kept back to the piece of a gap beside it: best one that would end in a point there."""
    assigned, with_gap = pieces.copy(), pieces[discs.gaps] == pieces[owners][:, None]
    neighbours_with_gap = np.roll(with_gap, 1, axis=1).astype(int) + np.roll(with_gap, -1, axis=1)
    for count in (2, 1):  # the best is written last
        gap, corner = np.nonzero((neighbours_with_gap == count) & discs.kept_back[discs.gaps])
        assigned[discs.gaps[gap, corner]] = pieces[owners[gap]]
    return assigned


def find_covering_discs(discs: Discs, job: Job) -> list[Indices]:
    """For each obstacle, the discs that cover it together with the gaps among them. Sets that meet are joined."""
    obstacles = job.obstacle_parts
    if not len(obstacles):
        return []
    low, high = discs.to_mm(discs.positions[discs.gaps[:, ::2]]).T
    obstacle, gap = shapely.STRtree(shapely.box(low.real, low.imag, high.real, high.imag)).query(
        obstacles, "intersects"
    )
    covering = discs.gaps[gap].ravel()
    pairs = np.stack([np.repeat(obstacle, 4), len(obstacles) + covering], axis=1)
    groups = label_components(len(obstacles) + len(discs.positions), pairs)[len(obstacles) :]
    return [np.flatnonzero(groups == group) for group in np.unique(groups[covering])]


def cover_obstacles(pieces: Labels, covers: list[Indices]) -> Labels:
    """Make one piece of each set of covering discs. The gaps among them follow their owners.

    It takes the rest of each piece that it covers much of, and so has branches like any other.
    """
    assigned, sizes, first_new = pieces.copy(), np.bincount(pieces), len(pieces)
    for piece, cover in enumerate(covers, first_new):
        taken = np.bincount(pieces[cover], minlength=len(sizes)) >= _TAKEN_SHARE * sizes
        assigned[taken[pieces]] = piece
    for piece, cover in enumerate(covers, first_new):
        assigned[cover] = piece
    return assigned

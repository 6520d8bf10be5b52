"""The lattice of discs, and the arcs between its pieces."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.bezier import as_complex, as_pairs
from jigsawstudio.model.errors import InputError
from jigsawstudio.styles.common.clipping import BoundaryClipper
from jigsawstudio.styles.contract import Job
from jigsawstudio.styles.tabs.shapes import QUARTER, hermite

MOST_DISCS = 2_000_000
RADII = (1.35, 2.8)
"""In minimum necks. Smaller discs are linked by too thin a neck, and between larger ones the gaps end in spikes."""
_OVERHANG = 0.85  # of a disc, beyond the two ends of a row together
_CORNERS = np.array([0, 1, 1 + 1j, 1j])  # of a gap, in turn, so that corner k is across from corner k + 2


class Discs:
    """A lattice of touching discs that fills the region's bounds, with one more all round."""

    def __init__(self, job: Job, radius: float) -> None:
        whole = job.whole or job
        left, top, right, bottom = whole.region.bounds
        columns, rows = (round(side / radius / 2 + _OVERHANG) for side in (right - left, bottom - top))
        if columns * rows > MOST_DISCS:
            raise InputError(
                "the fractal style cannot fill so large a puzzle: make it smaller, or raise the minimum neck"
            )
        least, most = (2 * job.material.min_neck * limit for limit in (RADII[0] - 0.07, RADII[1] + 0.1))
        self.step = np.clip([(right - left) / (columns - _OVERHANG), (bottom - top) / (rows - _OVERHANG)], least, most)
        self.origin = np.array([left + right, top + bottom]) / 2 - self.step * (columns + 1, rows + 1) / 2
        self.width = columns + 2
        index = np.arange((rows + 2) * self.width)
        self.places = index % self.width + 1j * (index // self.width)
        centres = self.in_mm(self.places)
        # Black discs keep back from the walls. If both kinds lined them, they would shut each other in.
        black = (self.places.real + self.places.imag) % 2 == 1
        inland = BoundaryClipper(whole.region, 0.55 * self.step.max()).inland
        self.inside = shapely.contains_xy(np.where(black, inland, whole.region.area), centres.real, centres.imag)
        self.kept_back = ~self.inside
        self.inside &= shapely.contains_xy(job.region.area, centres.real, centres.imag)
        first = index[(self.places.real <= columns) & (self.places.imag <= rows)]
        gaps = first[:, None] + np.array([0, 1, self.width + 1, self.width])
        middles = self.in_mm(self.places[first] + (0.5 + 0.5j))
        in_whole, in_job = (shapely.contains_xy(j.region.area, middles.real, middles.imag) for j in (whole, job))
        self.gaps = gaps[self.inside[gaps].any(axis=1) & (in_job | ~in_whole)]  # the four discs around each
        self.ashore = np.isin(index, self.gaps[self.kept_back[self.gaps].any(axis=1)])

    def in_mm(self, places: np.ndarray) -> np.ndarray:
        return self.origin[0] + self.step[0] * places.real + 1j * (self.origin[1] + self.step[1] * places.imag)

    def arcs(self, piece: np.ndarray, owner: np.ndarray) -> np.ndarray:
        """The quarter circle wherever a gap and a disc belong to different pieces."""
        gap, corner = np.nonzero(piece[self.gaps] != piece[owner][:, None])
        centre = self.places[self.gaps[gap, corner]]
        first, second = ((_CORNERS[(corner + turn) % 4] - _CORNERS[corner]) / 2 for turn in (1, -1))
        arcs = self.in_mm(hermite(centre + first, QUARTER * second, -QUARTER * first, centre + second))
        # Near a wall the arcs are halved, so that leading an end to the wall bends less of the pattern.
        near = self.ashore[self.gaps[gap]].any(axis=1)
        halves = [as_complex(bezier.portions(as_pairs(arcs[near]), start, start + 0.5)) for start in (0, 0.5)]
        return np.concatenate([arcs[~near], *halves])


def assign_spare_gaps(discs: Discs, piece: np.ndarray, owner: np.ndarray, seed: int) -> np.ndarray:
    """Give each gap that is no link to one of its discs, such that no piece touches itself at a point of the gap."""
    spare = np.flatnonzero(owner < 0)
    around = discs.gaps[spare]
    faults = 8 * ~discs.inside[around] + 2 * (piece[around] == piece[np.roll(around, 2, axis=1)])
    faults += 2 * discs.kept_back[np.roll(around, 2, axis=1)]  # its points would jut into the band along a wall
    faults = faults + rng.uniform(seed, "spare gap", spare[:, None], np.arange(4))
    owner, pieces = owner.copy(), piece.tolist()
    given: dict[int, int] = {}  # by the gap's first disc
    for gap, four, costs in zip(spare.tolist(), around.tolist(), faults.tolist(), strict=True):
        beside = (given.get(four[0] - discs.width), given.get(four[0] - 1))
        for corner in range(4):
            above, before = corner >= 2, corner in (1, 2)  # the points of the gap that do not touch this disc
            costs[corner] += 2 * any(
                far and other == pieces[four[corner]] for far, other in zip((above, before), beside, strict=True)
            )
        owner[gap] = disc = four[costs.index(min(costs))]
        given[four[0]] = pieces[disc]
    return owner


def assign_spare_discs(discs: Discs, piece: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """Give each disc that was kept back to the piece of a gap beside it: best one that would end in a point there."""
    pieces, owned = piece.copy(), piece[discs.gaps] == piece[owner][:, None]
    beside = np.roll(owned, 1, axis=1).astype(int) + np.roll(owned, -1, axis=1)
    for touching in (2, 1):
        gap, corner = np.nonzero((beside == touching) & discs.kept_back[discs.gaps])
        pieces[discs.gaps[gap, corner]] = piece[owner[gap]]
    return pieces

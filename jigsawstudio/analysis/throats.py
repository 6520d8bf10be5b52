"""How narrow and how strong each piece is, from its medial axis.

Each sample of the boundary gets the largest disc that touches it from inside. Where the disc touches the far side
nearly opposite, the chord between the two contacts is a *throat*. A throat divides the piece, and the part that
reaches less far from it is taken as a cantilever, loaded at its farthest point. The forces rank pieces; they are
not tested loads.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from jigsawstudio.analysis.boundaries import WALL, Boundaries, FlatSeams, batches
from jigsawstudio.geometry.arrays import Floats, Indices, Points, Records, Starts
from jigsawstudio.geometry.kernel import in_parallel, kernel
from jigsawstudio.model.limits import BENDING_STRENGTH, SPIKE_NECKS, Limits, section_modulus

_STEP, _CORNER_STEP = 0.6, 0.2
"""In necks: how often the boundary is sampled at least, and how often near a sharp corner."""
_USUAL_PITCH, _MOST_DOUBLINGS = 10, 3
"""In necks. The step doubles each time that the pieces are twice as wide as this, since their throats are so too."""
_OPPOSITE = 1.8
"""A throat is at least this many radii of its disc, so that the sides are within about 50° of parallel."""
_CHAMBER = 1.02
"""A throat is a neck if a disc this much wider than its own fits on both sides. Less may come of flattening."""
_TIP_WIDTH = 0.4
"""In necks. A shorter part than a spike that is cut narrower than this is a pointed tip, and carries no load."""
_BLOCK = 12
"""So many samples share a bounding circle, by which those that cannot be in a disc are passed over together."""
_THREAD_SHARE = 30

_FINDING = np.dtype(
    (np.record, [(name, np.float64) for name in ("neck", "force", "x", "y", "drawn_force", "drawn_x", "drawn_y")])
)
"""The forces are those for a bending strength of 1."""
_WEAK_THROAT = np.dtype((np.record, [(name, np.float64) for name in ("lever", "far_x", "far_y")]))
"""Of the throat from one sample. The lever is 0 if there is no throat, or it is not weak."""
_Record = Any


class Breaks(NamedTuple):
    """For each piece, the least force in newtons that breaks it (or inf), and the middle of the throat that gives."""

    forces: Floats
    points: Points


class WeakThroats(NamedTuple):
    """The two ends of each throat, in shape (n, 2, 2), and its lever in mm."""

    ends: Points
    levers: Floats


@dataclass(frozen=True, eq=False)
class Throats:
    """Each array has a row for each piece."""

    necks: Floats
    """The narrowest passage between two wider parts that each hold a disc of one minimum neck, or beside a hole.
    For a piece with none, it is the width of the largest disc that fits."""
    at_seams: Breaks
    """Among the throats with an end on an inner seam."""
    drawn: Breaks
    """Among the throats between two walls, which no change of the seams would widen."""

    @property
    def weakest(self) -> Breaks:
        """Among all throats."""
        is_drawn = self.drawn.forces < self.at_seams.forces
        points = np.where(is_drawn[:, None], self.drawn.points, self.at_seams.points)
        return Breaks(np.minimum(self.drawn.forces, self.at_seams.forces), points)


def measure_throats(flat: FlatSeams, pieces: Indices, limits: Limits, below: float = math.inf) -> Throats:
    """The least neck and the breaking force of `pieces`, whose seams must all be in `flat`.

    Asking only for forces `below` some newtons is quicker. Greater ones are then inf, and necks are nan.
    """
    boundaries = _sample_boundaries(flat, pieces, limits)
    found = _start_findings(len(pieces))

    def work(first: int, last: int) -> None:
        for start, stop in batches(first, last):
            _measure_batch(*boundaries.sample(start, stop), limits, below, found[start:stop])

    in_parallel(work, len(pieces), _THREAD_SHARE)
    at_seams = Breaks(BENDING_STRENGTH * found["force"], np.stack([found["x"], found["y"]], axis=1))
    drawn = Breaks(BENDING_STRENGTH * found["drawn_force"], np.stack([found["drawn_x"], found["drawn_y"]], axis=1))
    return Throats(found["neck"], at_seams, drawn)


def list_weak_throats(flat: FlatSeams, pieces: Indices, limits: Limits, below: float) -> WeakThroats:
    """Every throat of `pieces` that breaks with less than `below` newtons, one for each sample of the boundary."""
    samples, starts = _sample_boundaries(flat, pieces, limits).sample(0, len(pieces))
    weak = _measure_batch(samples, starts, limits, below, _start_findings(len(pieces)))
    samples, weak = samples[weak["lever"] > 0], weak[weak["lever"] > 0]
    ends = np.stack([samples["x"], samples["y"], weak["far_x"], weak["far_y"]], axis=1)
    return WeakThroats(ends.reshape(-1, 2, 2), weak["lever"])


def _sample_boundaries(flat: FlatSeams, pieces: Indices, limits: Limits) -> Boundaries:
    widening = max(math.sqrt(flat.cut.usual_area) / (_USUAL_PITCH * limits.neck), 1)
    step = _STEP * limits.neck * 2 ** min(int(math.log2(widening)), _MOST_DOUBLINGS)
    return Boundaries(flat, pieces, step, _CORNER_STEP * limits.neck)


def _start_findings(count: int) -> Records:
    found = np.full(count, np.nan, _FINDING)
    found["force"] = found["drawn_force"] = np.inf
    return found


def _measure_batch(samples: Records, starts: Starts, limits: Limits, below: float, found: Records) -> Records:
    """Fill in a `_FINDING` for each piece, and return a `_WEAK_THROAT` for each sample."""
    material = float(limits.neck), float(limits.kerf), float(limits.thickness)
    weak = np.zeros(len(samples), _WEAK_THROAT)
    _measure_pieces(samples, starts, *material, below / BENDING_STRENGTH, found, weak)
    return weak


@kernel
def _measure_pieces(
    samples: Records,
    starts: Starts,
    neck: float,
    kerf: float,
    thickness: float,
    below: float,
    found: Records,
    weak: Records,
) -> None:
    for piece in range(len(found)):
        path = samples[starts[piece] : starts[piece + 1]]
        radii, contacts = _fit_discs(path, _bound_radius(path, kerf, thickness, below))
        throats, far_ends = _find_throats(path, radii, contacts)
        if below == math.inf:
            found[piece].neck = _find_least_neck(path, radii, contacts, throats, neck)
        _find_least_forces(
            path, contacts, throats, far_ends, neck, kerf, thickness, below, found[piece], weak[starts[piece] :]
        )


@kernel
def _bound_radius(path: Records, kerf: float, thickness: float, below: float) -> float:
    """The radius of the largest disc whose throat could break with less than `below`, at a bending strength of 1."""
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for sample in path:
        left, top, right, bottom = min(left, sample.x), min(top, sample.y), max(right, sample.x), max(bottom, sample.y)
    diagonal = math.hypot(right - left, bottom - top)  # no lever is longer
    # This is the inverse of `section_modulus`.
    squared = 6 * below * diagonal / thickness
    width = max(math.sqrt(squared), squared / thickness)
    return min((width + kerf) / _OPPOSITE, diagonal)


@kernel
def _fit_discs(path: Records, largest: float) -> tuple[Floats, Indices]:
    """For each sample, the radius of the largest disc that touches it from inside, and the disc's other contact.

    This is the shrinking ball method: the disc shrinks to pass through each sample that is found inside it.
    A sample where a disc of the `largest` radius fits gets the radius 0, and itself as the contact.
    """
    block_x, block_y, block_radii = _bound_blocks(path)
    radii, contacts = np.empty(len(path)), np.empty(len(path), np.int64)
    near_blocks, near_count = np.empty(len(block_radii), np.int64), 0
    contact: Any = 0  # signed, though the inner loop counts without a sign for speed
    for i in range(len(path)):
        x, y = path[i].x, path[i].y
        normal_x, normal_y = _find_inward_normal(path, i)
        # The last disc's contact is nearly always near this one's, and so gives a tight start.
        dx, dy = path[contact].x - x, path[contact].y - y
        inward, squared = normal_x * dx + normal_y * dy, dx * dx + dy * dy
        radius = largest
        if squared < 2 * radius * inward:
            radius = squared / (2 * inward)
        else:
            contact = i
        if i % _BLOCK == 0:
            own, near_count = i // _BLOCK, 0
            for block in range(len(block_radii)):
                dx, dy = block_x[block] - block_x[own], block_y[block] - block_y[own]
                near_blocks[near_count] = block
                near_count += dx * dx + dy * dy < (2 * largest + block_radii[own] + block_radii[block]) ** 2
        for slot in range(near_count):
            block = near_blocks[slot]
            dx, dy = block_x[block] - x - radius * normal_x, block_y[block] - y - radius * normal_y
            if dx * dx + dy * dy >= (radius + block_radii[block]) ** 2:
                continue
            for other in range(np.uint64(block * _BLOCK), np.uint64(min((block + 1) * _BLOCK, len(path)))):
                dx, dy = path[other].x - x, path[other].y - y
                inward, squared = normal_x * dx + normal_y * dy, dx * dx + dy * dy
                if squared < 2 * radius * inward:
                    radius, contact = squared / (2 * inward), np.int64(other)
        radii[i], contacts[i] = radius if contact != i else 0.0, contact
    return radii, contacts


@kernel
def _bound_blocks(path: Records) -> tuple[Floats, Floats, Floats]:
    """The x, y and radius of a circle round each block of samples."""
    count = (len(path) + _BLOCK - 1) // _BLOCK
    x, y, radii = np.empty(count), np.empty(count), np.empty(count)
    for block in range(count):
        first, last = block * _BLOCK, min((block + 1) * _BLOCK, len(path)) - 1
        x[block], y[block] = (path[first].x + path[last].x) / 2, (path[first].y + path[last].y) / 2
        radii[block] = _measure_reach(path, first, last, x[block], y[block])
    return x, y, radii


@kernel
def _find_inward_normal(path: Records, i: int) -> tuple[float, float]:
    """The unit vector that halves the angle inside the piece at sample `i`. It is zero at a ring's two ends."""
    here = path[i]
    if i == here.ring or here.along == here.ring_length:
        return 0.0, 0.0
    before, after = path[i - 1], path[i + 1]
    arriving, leaving = here.along - before.along, after.along - here.along
    tangent_x = (here.x - before.x) * leaving + (after.x - here.x) * arriving
    tangent_y = (here.y - before.y) * leaving + (after.y - here.y) * arriving
    per_length = 1 / (math.sqrt(tangent_x * tangent_x + tangent_y * tangent_y) + 1e-30)
    return -tangent_y * per_length, tangent_x * per_length


@kernel
def _find_throats(path: Records, radii: Floats, contacts: Indices) -> tuple[Indices, Points]:
    """The samples from which the chord to the other contact is a throat, and for each sample that contact's place.

    A disc may bulge out between two samples, so it first shrinks, in `radii`, to touch the step between them.
    """
    throats, count, far_ends = np.empty(len(path), np.int64), 0, np.empty((len(path), 2))
    for i in range(len(path)):
        j = contacts[i]
        if j == i:
            continue
        x, y, far_x, far_y = path[i].x, path[i].y, path[j].x, path[j].y
        normal_x, normal_y = _find_inward_normal(path, i)
        for start in range(max(j - 1, 0), min(j + 1, len(path) - 1)):
            first, second = path[start], path[start + 1]
            length = second.along - first.along
            if first.ring != second.ring or length <= 0 or start <= i <= start + 1:
                continue
            along_x, along_y = (second.x - first.x) / length, (second.y - first.y) / length
            height = along_x * (y - first.y) - along_y * (x - first.x)
            radius = height / (1 + normal_x * along_y - normal_y * along_x + 1e-12)
            foot = along_x * (x + radius * normal_x - first.x) + along_y * (y + radius * normal_y - first.y)
            if 0 < radius < radii[i] and 0 <= foot <= length:
                radii[i], far_x, far_y = radius, first.x + foot * along_x, first.y + foot * along_y
        far_ends[i, 0], far_ends[i, 1] = far_x, far_y
        if (far_x - x) ** 2 + (far_y - y) ** 2 > (_OPPOSITE * radii[i]) ** 2:
            throats[count] = i
            count += 1
    return throats[:count], far_ends


@kernel
def _find_least_neck(path: Records, radii: Floats, contacts: Indices, throats: Indices, neck: float) -> float:
    least = 0.0
    for radius in radii:
        least = max(least, 2 * radius)
    for i in throats:
        width = _measure_clearance(path, i, contacts[i])
        if width >= least:
            continue
        low, high = min(i, contacts[i]), max(i, contacts[i])
        chamber_radius = max(neck / 2, _CHAMBER * radii[i])
        within = beyond = path[low].ring != path[high].ring  # beside a hole, the piece goes on both ways
        for j in range(len(path)):
            if radii[j] >= chamber_radius:
                within = within or (low < j < high and low < contacts[j] < high)
                beyond = beyond or not (low <= j <= high or low <= contacts[j] <= high)
        if within and beyond:
            least = width
    return least


@kernel
def _find_least_forces(
    path: Records,
    contacts: Indices,
    throats: Indices,
    far_ends: Points,
    neck: float,
    kerf: float,
    thickness: float,
    below: float,
    found: _Record,
    weak: Records,
) -> None:
    # The throat whose lever was last measured. That of a throat nearby can be only a little longer.
    known_low, known_high, known_lever = 0, 0, math.inf
    for i in throats:
        low, high = min(i, contacts[i]), max(i, contacts[i])
        one, other = path[low], path[high]
        if one.ring != other.ring:
            continue  # the piece goes round a hole, so nothing hangs on this throat alone
        across_x, across_y = far_ends[i, 0] - path[i].x, far_ends[i, 1] - path[i].y
        width = max(math.sqrt(across_x * across_x + across_y * across_y) - kerf, 0.0)
        modulus, drawn = section_modulus(width, thickness), one.seam == WALL and other.seam == WALL
        least = found.drawn_force if drawn else found.force
        wanted = least if below == math.inf else below
        moved = abs(one.along - path[known_low].along) + abs(other.along - path[known_high].along)
        if one.ring == path[known_low].ring and modulus > wanted * (known_lever + 1.5 * moved):
            continue

        x, y = path[i].x + across_x / 2, path[i].y + across_y / 2
        # The part with the shorter boundary is quicker to measure, and seldom reaches far enough to matter.
        inner_first = 2 * (high - low) < len(path)
        lever = _measure_part(path, low, high, inner_first, x, y)
        if modulus < wanted * lever:
            lever = min(lever, _measure_part(path, low, high, not inner_first, x, y))
        known_low, known_high, known_lever = low, high, lever
        is_tip = width < _TIP_WIDTH * neck and lever < (SPIKE_NECKS + 0.5) * neck
        if is_tip or modulus >= wanted * lever:
            continue
        weak[i].lever, weak[i].far_x, weak[i].far_y = lever, far_ends[i, 0], far_ends[i, 1]
        if modulus >= least * lever:
            continue
        if drawn:
            found.drawn_force, found.drawn_x, found.drawn_y = modulus / lever, x, y
        else:
            found.force, found.x, found.y = modulus / lever, x, y


@kernel
def _measure_part(path: Records, low: int, high: int, inner: bool, x: float, y: float) -> float:
    """How far from a point the samples between `low` and `high` reach if `inner`, or else the rest of their ring."""
    if inner:
        return _measure_reach(path, low, high, x, y)
    first: Any = np.int64(path[low].ring)
    last = high
    while last + 1 < len(path) and path[last + 1].ring == first:
        last += 1
    return max(_measure_reach(path, first, low, x, y), _measure_reach(path, high, last, x, y))


@kernel
def _measure_reach(path: Records, first: int, last: int, x: float, y: float) -> float:
    """The distance from a point to the farthest of the samples `first` to `last`."""
    farthest = 0.0
    for i in range(np.uint64(first), np.uint64(last + 1)):
        squared = (path[i].x - x) ** 2 + (path[i].y - y) ** 2
        if squared > farthest:
            farthest = squared
    return math.sqrt(farthest)


@kernel
def _measure_clearance(path: Records, i: int, j: int) -> float:
    """The distance from sample `i` to the two steps that meet at sample `j`."""
    least = math.inf
    for beside in (j - 1, j + 1):
        if 0 <= beside < len(path) and path[beside].ring == path[j].ring:
            px, py = path[i].x - path[j].x, path[i].y - path[j].y
            vx, vy = path[beside].x - path[j].x, path[beside].y - path[j].y
            foot = min(1.0, max(0.0, (px * vx + py * vy) / (vx * vx + vy * vy + 1e-18)))
            least = min(least, math.sqrt((px - foot * vx) ** 2 + (py - foot * vy) ** 2))
    return least

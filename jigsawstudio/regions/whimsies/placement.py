"""Finding a size and a place for each whimsy."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.model.design import LONGEST_SIDE
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.outline import Whimsy
from jigsawstudio.regions.whimsies.motifs import motif_of, polygon_of, title_of

LEAST_GAP = 2.0
"""In minimum necks: the material that must be left between a whimsy and any other wall."""

_PIECES_EACH = 2.4
_MOST_COVER = 0.16
_TILT = 14
_TURNS = (0, 30, -30, 60, -60, 90, -90, 15, -15, 45, -45, 75, -75, 135, -135, 180)


class Room:
    """The material that whimsies may lie in. `pitch` is the side of the average piece."""

    def __init__(self, area: shapely.Geometry, kept_whole: shapely.Geometry, pitch: float, neck: float) -> None:
        self.size, self.pitch, self.neck = math.sqrt(area.area), pitch, neck
        self.area = area.simplify(neck / 50).difference(kept_whole)
        self._shrunk: dict[float, shapely.Geometry] = {}

    def usual_size(self, whimsy: Whimsy, count: int) -> float:
        """That of two or three pieces together, less among a crowd of `count`, but never so small that it breaks."""
        area = min(_PIECES_EACH * self.pitch**2, _MOST_COVER * self.size**2 / count)
        wanted = math.sqrt(area / motif_of(whimsy).polygon.area)
        return round(max(min(wanted, 0.42 * self.size), self.least_size(whimsy)), 1)

    def least_size(self, whimsy: Whimsy) -> float:
        """A figure with a sharp spike is sound at no size, and gets one that suits most."""
        motif = motif_of(whimsy)
        not_a_sliver = self.pitch * math.sqrt(0.6 / motif.polygon.area)
        return math.ceil(10 * max((motif.least_necks or 20) * self.neck, not_a_sliver)) / 10

    def fits(self, whimsy: Whimsy, others: Sequence[shapely.Polygon]) -> bool:
        # A little under the gap that a search keeps, so that what it has placed always fits.
        polygon, gap = polygon_of(whimsy), 0.98 * LEAST_GAP * self.neck
        return bool(self._within(gap).covers(polygon)) and not shapely.dwithin(polygon, others, gap).any()

    def nearest(
        self, whimsy: Whimsy, others: Sequence[shapely.Polygon], gap: float, spots: np.ndarray
    ) -> Whimsy | None:
        """The whimsy at the first of the spots where it keeps `gap` from everything."""
        outline = shapely.get_coordinates(polygon_of(replace(whimsy, centre=None)))
        room, tree = self._within(gap), shapely.STRtree(others)
        for batch in np.split(spots, [64, 512]):
            for point in outline[:: max(len(outline) // 16, 1)]:
                batch = batch[shapely.contains_xy(room, *(batch + point).T)]
                batch = np.delete(batch, tree.query(shapely.points(batch + point), "dwithin", gap)[0], axis=0)
            for spot in batch:
                polygon = shapely.polygons(outline + spot)
                if room.covers(polygon) and not len(tree.query(polygon, "dwithin", gap)):
                    return replace(whimsy, centre=(float(spot[0]), float(spot[1])))
        return None

    def spots_by_distance(self, target: Sequence[float] | np.ndarray) -> np.ndarray:
        return self.spots[np.argsort(bezier.norms(self.spots - target), kind="stable")]

    @cached_property
    def spots(self) -> np.ndarray:
        """Some 6,000 points that cover the material evenly."""
        if self.area.is_empty:
            return np.empty((0, 2))
        left, top, right, bottom = self.area.bounds
        step = max(self.size / 77, math.sqrt((right - left) * (bottom - top)) / 500)
        x, y = np.meshgrid(np.arange(left + step / 2, right, step), np.arange(top + step / 2, bottom, step))
        return np.stack([x, y], axis=-1)[shapely.contains_xy(self.area, x, y)].round(2)

    def _within(self, gap: float) -> shapely.Geometry:
        if gap not in self._shrunk:
            self._shrunk[gap] = self.area.buffer(-gap, quad_segs=16)
            shapely.prepare(self._shrunk[gap])
        return self._shrunk[gap]


def place_whimsies(whimsies: Sequence[Whimsy], room: Room, seed: int) -> tuple[tuple[Whimsy, ...], list[Note]]:
    """Fill in every centre and size. A whimsy with a centre stays there, or as near as it fits."""
    placed: dict[int, Whimsy] = {}
    taken: list[shapely.Polygon] = []
    notes = []
    for whimsy in whimsies:
        _check(whimsy)
    sized = [replace(whimsy, size=whimsy.size or room.usual_size(whimsy, len(whimsies))) for whimsy in whimsies]
    for index, whimsy in enumerate(sized):
        if whimsy.centre and room.fits(whimsy, taken):
            placed[index] = whimsy
            taken.append(polygon_of(whimsy))
    waiting = [index for index in range(len(sized)) if index not in placed]
    free = [index for index in waiting if not sized[index].centre]
    fixed = np.reshape([whimsy.centre for whimsy in sized if whimsy.centre], (-1, 2))
    targets = dict(zip(free, _spread(room, fixed, len(free), seed), strict=False)) if free else {}
    for index in sorted(waiting, key=lambda index: (index in free, -polygon_of(sized[index]).area)):
        whimsy = sized[index]
        if whimsy.centre:
            tries = _nudges(whimsy, room)
        else:
            tilt = round(_TILT * float(rng.signed(seed, "whimsy tilt", index)))
            tries = _tries(whimsy, room, targets.get(index, (0, 0)), tilt, whimsies[index].size is None, len(sized))
        found = next(filter(None, (room.nearest(w, taken, gap, spots) for w, gap, spots in tries)), None)
        if not found:
            raise InputError(
                f"there is no room for whimsy {index + 1} ({title_of(whimsy)}, {whimsy.size:.0f} mm): "
                "make the puzzle larger, or use fewer or smaller whimsies",
                whimsy.centre,
            )
        if whimsy.centre and found.centre:
            notes.append(Note(f"The whimsy {title_of(whimsy)} is moved to the nearest place that fits,", *found.centre))
        placed[index] = found
        taken.append(polygon_of(found))
    return tuple(placed[index] for index in range(len(sized))), notes


def _check(whimsy: Whimsy) -> None:
    if whimsy.size is not None and not 1 <= whimsy.size <= LONGEST_SIDE:
        raise InputError(f"a whimsy's size must be from 1 to {LONGEST_SIDE:,.0f} mm, not {whimsy.size:g}")
    if not all(abs(number) < 1e9 for number in (whimsy.angle, *(whimsy.centre or ()))):
        raise InputError("a whimsy's place and angle must be ordinary numbers")


Try = tuple[Whimsy, float, np.ndarray]


def _nudges(whimsy: Whimsy, room: Room) -> Iterator[Try]:
    """Close by if there is a place, with room for a sound piece beside it; else anywhere, at last also smaller."""
    spots = room.spots_by_distance(whimsy.centre or (0, 0))
    least = LEAST_GAP * room.neck
    yield whimsy, max(0.5 * room.pitch, least), spots[bezier.norms(spots - whimsy.centre) < (whimsy.size or 0)]
    yield whimsy, least, spots
    yield from _tries(whimsy, room, whimsy.centre or (0, 0), 0, shrinks=True, count=1)


def _tries(
    whimsy: Whimsy, room: Room, target: Sequence[float], tilt: float, shrinks: bool, count: int
) -> Iterator[Try]:
    """From the ideal, upright with a whole piece around it, to the least that is still sound."""
    spots, usual = room.spots_by_distance(target), whimsy.size or 0
    small = min(room.least_size(whimsy), usual) if shrinks else usual
    middling, least = round((usual + small) / 2, 1), LEAST_GAP * room.neck
    own_share = spots[: len(spots) // count]
    retreat = ((0.9, usual), (0.7, usual), (0.7, middling), (0.55, middling), (0.55, small), (0.45, small))
    for nearby in (own_share, spots):
        for share, size in retreat:
            yield replace(whimsy, size=size, angle=whimsy.angle or tilt), max(share * room.pitch, least), nearby
    for gap in sorted({max(share * room.pitch, least) for share in (0.55, 0.4, 0.3, 0)}, reverse=True):
        for turn in _TURNS:
            yield replace(whimsy, size=small, angle=whimsy.angle + turn), gap, spots


def _spread(room: Room, fixed: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Seeded points, moved a few times to the middle of the material nearest to them: even, but not in rows."""
    spots = room.spots[:: max(len(room.spots) // max(8 * count, 800), 1)]
    if not len(spots):
        return spots
    points = np.concatenate([fixed, np.zeros((count, 2))])
    nearest = bezier.norms(spots[:, None] - fixed).min(axis=1, initial=room.size)
    for index in range(len(fixed), len(points)):
        points[index] = spots[(nearest * (1 + rng.uniform(seed, "whimsy", index, np.arange(len(spots))))).argmax()]
        nearest = np.minimum(nearest, bezier.norms(spots - points[index]))
    for _ in range(4):
        owner = bezier.norms(spots[:, None] - points).argmin(axis=1)
        sums = np.stack([np.bincount(owner, axis, len(points)) for axis in spots.T], axis=1)
        middles = (sums + points) / (np.bincount(owner, minlength=len(points)) + 1)[:, None]
        points[len(fixed) :] = middles[len(fixed) :]
    stray = rng.signed(seed, "whimsy stray", np.arange(count)[:, None], np.arange(2))
    return points[len(fixed) :] + stray * 0.12 * room.size / math.sqrt(len(points))

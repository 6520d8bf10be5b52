"""Finding a size and a place for each whimsy."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry import bezier, rng
from jigsawstudio.geometry.arrays import Points
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.lloyd import relax_sites
from jigsawstudio.model.design import LONGEST_SIDE
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.outline import Whimsy
from jigsawstudio.regions.whimsies.motifs import motif_of, polygon_of, title_of

LEAST_GAP = 2.0
"""In minimum necks: the material that must be left between a whimsy and any other wall."""

_PIECES_EACH = 2.4
"""The usual area of a whimsy: large enough to recognise, and small enough to handle as a piece."""
_MOST_COVER = 0.16
"""Of the material. Whimsies of the usual size shrink so as to cover no more, or this search would not place them."""
_MOST_SPAN = 0.42
"""Of the side of a square with the material's area."""
_LEAST_PIECES = 0.6
"""The least area of a whimsy, well clear of a sliver."""
_USUAL_NECKS = 20
"""The length at which most figures are sound."""
_SPOTS_ACROSS, _MOST_SPOTS_ACROSS = 77, 500
"""The places that are tried: so many across a square of the material's area, but no more than that across its box."""
_BATCHES = [64, 512]
"""Most searches succeed among the first few spots, so those are tested by themselves."""
_PROBES = 16
"""So many points of a contour rule out most spots before the whole of it is tested."""
_RETREAT = ((0.9, 0), (0.7, 0), (0.7, 0.5), (0.55, 0.5), (0.55, 1), (0.45, 1))
"""Ever humbler tries: the gap in pitches, and the share of the way from the usual size to the least."""
_LAST_GAPS = (0.55, 0.4, 0.3, 0)
_LLOYD_ROUNDS, _STRAY = 4, 0.12
"""How far evenly spread places are then moved at random, as a share of the distance between them."""
_TILT = 14
"""In degrees: how far a whimsy leans at random."""
_TURNS = (0, 30, -30, 60, -60, 90, -90, 15, -15, 45, -45, 75, -75, 135, -135, 180)


class Room:
    """The material that whimsies may lie in. `pitch` is the side of the average piece."""

    def __init__(self, area: shapely.Geometry, kept_whole: shapely.Geometry, pitch: float, neck: float) -> None:
        self.size, self.pitch, self.neck = math.sqrt(area.area), pitch, neck
        self.area = area.simplify(neck / 50).difference(kept_whole)
        self._insets: dict[float, shapely.Geometry] = {}

    def usual_size(self, whimsy: Whimsy, count: int) -> float:
        """That of two or three pieces together, less among a crowd of `count`, but never so small that it breaks."""
        area = min(_PIECES_EACH * self.pitch**2, _MOST_COVER * self.size**2 / count)
        wanted = math.sqrt(area / motif_of(whimsy).polygon.area)
        return round(max(min(wanted, _MOST_SPAN * self.size), self.least_size(whimsy)), 1)

    def least_size(self, whimsy: Whimsy) -> float:
        """A figure with a sharp spike is sound at no size, and gets one that suits most."""
        motif = motif_of(whimsy)
        not_a_sliver = self.pitch * math.sqrt(_LEAST_PIECES / motif.polygon.area)
        return math.ceil(10 * max((motif.least_necks or _USUAL_NECKS) * self.neck, not_a_sliver)) / 10

    def fits(self, whimsy: Whimsy, others: Sequence[shapely.Polygon]) -> bool:
        # A little under the gap that a search keeps, so that what it has placed always fits.
        polygon, gap = polygon_of(whimsy), 0.98 * LEAST_GAP * self.neck
        return bool(self._inset(gap).covers(polygon)) and not shapely.dwithin(polygon, others, gap).any()

    def nearest(self, whimsy: Whimsy, others: Sequence[shapely.Polygon], gap: float, spots: Points) -> Whimsy | None:
        """The whimsy at the first of the spots where it keeps `gap` from everything."""
        outline = shapely.get_coordinates(polygon_of(replace(whimsy, centre=None)))
        room, tree = self._inset(gap), shapely.STRtree(others)
        for batch in np.split(spots, _BATCHES):
            for point in outline[:: max(len(outline) // _PROBES, 1)]:
                batch = batch[shapely.contains_xy(room, *(batch + point).T)]
                batch = np.delete(batch, tree.query(shapely.points(batch + point), "dwithin", gap)[0], axis=0)
            for spot in batch:
                polygon = shapely.polygons(outline + spot)
                if room.covers(polygon) and not len(tree.query(polygon, "dwithin", gap)):
                    return replace(whimsy, centre=(float(spot[0]), float(spot[1])))
        return None

    def spots_by_distance(self, target: Sequence[float] | Points) -> Points:
        return self.spots[np.argsort(bezier.norms(self.spots - target), kind="stable")]

    @cached_property
    def spots(self) -> Points:
        """Some 6,000 points that cover the material evenly."""
        if self.area.is_empty:
            return np.empty((0, 2))
        left, top, right, bottom = self.area.bounds
        step = max(self.size / _SPOTS_ACROSS, math.sqrt((right - left) * (bottom - top)) / _MOST_SPOTS_ACROSS)
        x, y = np.meshgrid(np.arange(left + step / 2, right, step), np.arange(top + step / 2, bottom, step))
        return np.stack([x, y], axis=-1)[shapely.contains_xy(self.area, x, y)].round(2)

    def _inset(self, gap: float) -> shapely.Geometry:
        if gap not in self._insets:
            self._insets[gap] = self.area.buffer(-gap, quad_segs=16)
            shapely.prepare(self._insets[gap])
        return self._insets[gap]


def place_whimsies(
    whimsies: Sequence[Whimsy], room: Room, seed: int, pins: Chains = NO_CHAINS
) -> tuple[tuple[Whimsy, ...], list[Note]]:
    """Fill in every centre and size. Raises `InputError` if there is no room for one.

    A whimsy with a centre stays there, or as near as it fits. One without keeps off the `pins` if it can.
    """
    pin_lines = list(pins.flatten(room.neck / 10).linestrings()) if len(pins) else []
    placed: dict[int, Whimsy] = {}
    taken: list[shapely.Polygon] = []
    notes = []
    for whimsy in whimsies:
        _check_ranges(whimsy)
    sized = [replace(whimsy, size=whimsy.size or room.usual_size(whimsy, len(whimsies))) for whimsy in whimsies]
    for index, whimsy in enumerate(sized):
        if whimsy.centre and room.fits(whimsy, taken):
            placed[index] = whimsy
            taken.append(polygon_of(whimsy))
    waiting = [index for index in range(len(sized)) if index not in placed]
    free = [index for index in waiting if not sized[index].centre]
    fixed = np.reshape([whimsy.centre for whimsy in sized if whimsy.centre], (-1, 2))
    targets = dict(zip(free, _spread_places(room, fixed, len(free), seed), strict=False)) if free else {}
    for index in sorted(waiting, key=lambda index: (index in free, -polygon_of(sized[index]).area)):
        whimsy = sized[index]
        if whimsy.centre:
            tries = _list_nudges(whimsy, room)
        else:
            tilt = round(_TILT * float(rng.signed(seed, "whimsy tilt", index)))
            tries = _list_tries(
                whimsy, room, targets.get(index, (0, 0)), tilt, whimsies[index].size is None, len(sized)
            )
        tries, spare_tries = itertools.tee(tries)
        found = None
        if pin_lines and not whimsy.centre:
            found = _find_first_fit(itertools.islice(spare_tries, 2 * len(_RETREAT) + 1), room, taken + pin_lines)
        found = found or _find_first_fit(tries, room, taken)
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


def _find_first_fit(tries: Iterable["Try"], room: Room, others: Sequence[shapely.Geometry]) -> Whimsy | None:
    return next(filter(None, (room.nearest(whimsy, others, gap, spots) for whimsy, gap, spots in tries)), None)


def _check_ranges(whimsy: Whimsy) -> None:
    if whimsy.size is not None and not 1 <= whimsy.size <= LONGEST_SIDE:
        raise InputError(f"a whimsy's size must be from 1 to {LONGEST_SIDE:,.0f} mm, not {whimsy.size:g}")
    if not all(abs(number) < 1e9 for number in (whimsy.angle, *(whimsy.centre or ()))):
        raise InputError("a whimsy's place and angle must be ordinary numbers")


Try = tuple[Whimsy, float, Points]


def _list_nudges(whimsy: Whimsy, room: Room) -> Iterator[Try]:
    """Close by if there is a place, with room for a sound piece beside it; else anywhere, at last also smaller."""
    spots = room.spots_by_distance(whimsy.centre or (0, 0))
    least = LEAST_GAP * room.neck
    yield (
        whimsy,
        max(0.5 * room.pitch, least),
        spots[bezier.norms(spots - (whimsy.centre or (0, 0))) < (whimsy.size or 0)],
    )
    yield whimsy, least, spots
    yield from _list_tries(whimsy, room, whimsy.centre or (0, 0), 0, shrinks=True, count=1)


def _list_tries(
    whimsy: Whimsy, room: Room, target: Sequence[float], tilt: float, shrinks: bool, count: int
) -> Iterator[Try]:
    """From the ideal, upright with a whole piece around it, to the least that is still sound."""
    spots, usual = room.spots_by_distance(target), whimsy.size or 0
    small = min(room.least_size(whimsy), usual) if shrinks else usual
    least = LEAST_GAP * room.neck
    own_share = spots[: len(spots) // count]
    for nearby in (own_share, spots):
        for share, shrinkage in _RETREAT:
            size = round(usual + shrinkage * (small - usual), 1) if shrinkage else usual
            yield replace(whimsy, size=size, angle=whimsy.angle or tilt), max(share * room.pitch, least), nearby
    for gap in sorted({max(share * room.pitch, least) for share in _LAST_GAPS}, reverse=True):
        for turn in _TURNS:
            yield replace(whimsy, size=small, angle=whimsy.angle + turn), gap, spots


def _spread_places(room: Room, fixed: Points, count: int, seed: int) -> Points:
    """Farthest-point sampling with noise, then Lloyd's method: places that are even, but not in rows."""
    spots = room.spots[:: max(len(room.spots) // max(8 * count, 800), 1)]
    if not len(spots):
        return spots
    points = np.concatenate([fixed, np.zeros((count, 2))])
    nearest = bezier.norms(spots[:, None] - fixed).min(axis=1, initial=room.size)
    for index in range(len(fixed), len(points)):
        points[index] = spots[(nearest * (1 + rng.uniform(seed, "whimsy", index, np.arange(len(spots))))).argmax()]
        nearest = np.minimum(nearest, bezier.norms(spots - points[index]))
    points = relax_sites(points, spots, np.ones(len(spots)), _LLOYD_ROUNDS, len(fixed))
    stray = rng.signed(seed, "whimsy stray", np.arange(count)[:, None], np.arange(2))
    return points[len(fixed) :] + stray * _STRAY * room.size / math.sqrt(len(points))

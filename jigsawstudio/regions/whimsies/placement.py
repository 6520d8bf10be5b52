"""Giving every whimsy a size and a place: those that have one stay, and the rest are packed around them."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio.geometry import rng
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.geometry.kernel import map_in_parallel
from jigsawstudio.model.design import LONGEST_SIDE, MOST_PIECES, MOST_WHIMSIES
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.packing import Packing
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.dividing import choose_divided_size
from jigsawstudio.regions.whimsies.lettering import settle_text, split_letters
from jigsawstudio.regions.whimsies.motifs import drawn_motif_of, motif_of, polygon_of, settle_figure, title_of
from jigsawstudio.regions.whimsies.packing.whimsies import Watcher, draw_from_theme, pack_whimsies
from jigsawstudio.regions.whimsies.room import LEAST_GAP, Room
from jigsawstudio.regions.whimsies.touching import find_bay, flatten_bay, place_on_edge, place_touching

_SUITED_PIECES, _SUITED_NECKS = 1.7, 13.0
"""Where the count is left open, a figure has the area of so many pieces, or of a square of so many necks if larger."""
_SMALLER_PIECES = 1.35
"""The area in pieces that is tried where such figures fall short of the cover. Still smaller ones lose it to gaps."""
_MOST_SMALLER_SHARE = 0.3
"""Of the pieces. More of those figures would leave too few ordinary pieces to divide the channels between them."""
_MOST_MAKING_UP = 1.5
"""To make up the cover, new figures get at most this many times their even share of it."""
_SURE_SHARE = 0.9
"""Of the figures that found room in an overcrowded packing. So many fit with another seed too."""
_SHRINKING = (0.99, 0.97, 0.94, 0.9)
"""What is tried for a packed figure that the exact test finds a little too near."""
_SMALLER_TRIES, _LEAST_THICKENED = 4, 0.65
"""Of the least size at which a figure is cuttable as drawn. Smaller, thickening leaves it hard to recognise."""
_SQUEEZED_SHARES = (1.0, 0.85, 0.72, 0.6, 0.5)
"""Of the size that the studio chose for a name or a divided figure."""
_SQUEEZED_ANGLES = (0.0, 45.0, -45.0, 90.0)
_OTHER_SIZES, _OTHER_TURNS = (1.0, 1.25, 0.8), (0.0, 25.0, -25.0, 60.0, -60.0, 90.0)
_MOST_SQUEEZED = 3
"""So many figures of a theme that the packer has left out are searched for one by one. More are too many."""
_MOST_VERIFIED = 12
"""A count up to this is tried before a refusal names it. Among more figures, chance matters less, unless they
have a cover to make up."""
_COVER_TOLERANCE, _COVER_STEP = 0.02, 0.75
_PIN_WIDTH = 0.1
"""In necks."""


class TooManyWhimsies(InputError):
    """There is no room for all the figures of a `Packing`. `most` is a count that there is room for."""

    def __init__(self, message: str, most: int) -> None:
        super().__init__(message)
        self.most = most


def place_whimsies(
    whimsies: Sequence[Whimsy],
    packing: Packing,
    room: Room,
    seed: int,
    pins: Chains = NO_CHAINS,
    watch: Watcher = lambda whimsies, done: None,
) -> tuple[tuple[Whimsy, ...], list[Note]]:
    """The whimsies and those that `packing` adds, each with its figure, centre and size, and notes on what gave way.

    A whimsy with a centre stays there, or as near as it fits. The figures that `packing` adds keep off the `pins`, and
    others do if they can. Raises `InputError` if there is no room for one.
    """
    try:
        placed, notes = _place_all(whimsies, packing, room, seed, pins, watch)
    except TooManyWhimsies:
        # A few figures that make up a cover are large, and smaller ones may well fit.
        if packing.count and packing.count <= _MOST_VERIFIED and packing.cover:
            with suppress(TooManyWhimsies):
                smaller = _place_all(whimsies, replace(packing, cover=packing.cover / 2), room, seed, pins, watch)
                return _note_lowered_cover(*smaller, packing, room)
        raise

    # Smaller figures get into more of the corners of a broken-up room.
    usual, more = count_for_cover(packing.cover, room), count_for_cover(packing.cover, room, _SMALLER_PIECES)
    more = min(more, round(_MOST_SMALLER_SHARE * (room.size / room.pitch) ** 2))
    if packing.count is None and len(whimsies) <= usual <= len(placed) < more:
        reached = _measure_cover(placed, room)
        if reached < packing.cover - _COVER_TOLERANCE / 2:
            with suppress(TooManyWhimsies):
                smaller = _place_all(whimsies, replace(packing, count=more - len(whimsies)), room, seed, pins, watch)
                if _measure_cover(smaller[0], room) > reached:
                    return smaller
    return placed, notes


def _place_all(
    whimsies: Sequence[Whimsy], packing: Packing, room: Room, seed: int, pins: Chains, watch: Watcher
) -> tuple[tuple[Whimsy, ...], list[Note]]:
    wanted = [_settle(whimsy, room, rng.subseed(seed, "figure", index)) for index, whimsy in enumerate(whimsies)]
    added = _count_added(packing, room, len(wanted))
    wanted += draw_from_theme(packing.theme, added, wanted, room, seed) if added else []
    sized_by_user = {index for index, whimsy in enumerate(whimsies) if whimsy.size or whimsy.file}
    hopeless = len(whimsies) + added - len(wanted)
    layout = _Layout(wanted, packing, room, seed, watch)
    layout.stand_on_edge()
    notes = layout.keep_places() + _note_shrunk_files(whimsies, wanted)

    touching = [index for index, whimsy in enumerate(wanted) if whimsy.touches and not whimsy.on_edge]
    loose = [index for index in range(len(wanted)) if index not in layout.placed and index not in touching]
    pin_lines = list(pins.flatten(room.neck / 10).linestrings()) if len(pins) and loose else []
    pin_areas = list(shapely.buffer(pin_lines, _PIN_WIDTH * room.neck, quad_segs=1))
    layout.lay_touching([index for index in touching if wanted[index].centre])
    # Names and divided figures are far larger than the rest, and have the first choice; so has the partner of a figure
    # that is to touch the one before it.
    first = [i for i in loose if wanted[i].text or wanted[i].is_divided or i + 1 in touching]
    for batch, makes_cover in ((first, False), ([index for index in loose if index not in first], True)):
        missing = layout.pack(batch, pin_areas, makes_cover)
        if missing and pin_areas and not added:
            missing = layout.pack(missing, [], makes_cover)
        is_of_count = added and makes_cover
        if not is_of_count or len(missing) + hopeless <= _MOST_SQUEEZED:
            missing = [index for index in missing if not layout.squeeze_in(index, index not in sized_by_user)]
        if is_of_count and (missing or hopeless):
            most = max(int(_SURE_SHARE * (added - hopeless - len(missing))), 0)
            return _place_fewer(whimsies, packing, room, seed, pins, watch, most)
        if missing:
            raise _refuse(wanted, missing[0])
        layout.lay_touching([index for index in touching if index not in layout.placed])

    placed = [layout.placed[index] for index in range(len(wanted))]
    notes += _note_resized(whimsies, placed)
    if packing.cover and (added or 2 * len(loose) > len(wanted)):
        notes += _note_cover(layout.area / room.size**2, packing.cover, len(placed))
    return tuple(part for whimsy in placed for part in split_letters(whimsy)), notes


def _place_fewer(
    whimsies: Sequence[Whimsy], packing: Packing, room: Room, seed: int, pins: Chains, watch: Watcher, most: int
) -> tuple[tuple[Whimsy, ...], list[Note]]:
    """Refuse the packing's count, of which about `most` fit. A count that was left to the studio is lowered instead."""
    cover = packing.cover
    while most <= _MOST_VERIFIED or packing.count is None or packing.cover:
        try:
            fewer = _place_all(whimsies, replace(packing, count=most, cover=cover), room, seed, pins, watch)
        except TooManyWhimsies as refusal:
            # Fewer figures grow to make up the cover, until they are too large for a broken-up room.
            is_too_large = packing.count is None and refusal.most < most / 2 and cover > packing.cover / 2
            most, cover = (most, _COVER_STEP * cover) if is_too_large else (refusal.most, cover)
            continue
        if cover < packing.cover and fewer[0]:
            return _note_lowered_cover(*fewer, packing, room)
        if packing.count is None and fewer[0]:
            return fewer
        break
    raise _refuse_count(_count_added(packing, room, len(whimsies)), len(whimsies), most)


def _note_lowered_cover(
    placed: tuple[Whimsy, ...], notes: list[Note], asked: Packing, room: Room
) -> tuple[tuple[Whimsy, ...], list[Note]]:
    reached = _measure_cover(placed, room)
    return placed, [note for note in notes if note.code != "cover"] + _note_cover(reached, asked.cover, len(placed))


def _measure_cover(placed: Sequence[Whimsy], room: Room) -> float:
    return sum(polygon_of(whimsy).area for whimsy in placed) / room.size**2


def count_for_cover(cover: float, room: Room, pieces_each: float = _SUITED_PIECES) -> int:
    """How many figures give this cover, each with the area of so many pieces if that is large enough to cut."""
    each = max(pieces_each * room.pitch**2, (_SUITED_NECKS * room.neck) ** 2)
    return min(math.ceil(cover * room.size**2 / each), MOST_WHIMSIES)


class _Layout:
    """The whimsies that have their places so far, by their index in `wanted`."""

    def __init__(self, wanted: Sequence[Whimsy], packing: Packing, room: Room, seed: int, watch: Watcher) -> None:
        self.wanted, self.packing, self.room, self.seed, self.watch = wanted, packing, room, seed, watch
        self.placed: dict[int, Whimsy] = {}
        self.polygons: list[shapely.Polygon] = []

    @property
    def area(self) -> float:
        return sum(polygon_of(whimsy).area for whimsy in self.placed.values())

    def _place_first(self, index: int, tries: Iterator[Whimsy | None] | Sequence[Whimsy]) -> bool:
        found = next((whimsy for whimsy in tries if whimsy and self.room.fits(whimsy, self.polygons)), None)
        if found:
            self.placed[index] = found
            self.polygons += map(polygon_of, split_letters(found))  # each letter is made cuttable by itself
        return found is not None

    def _give_size(self, whimsy: Whimsy) -> Whimsy:
        size = whimsy.size or round(self.room.usual_size(drawn_motif_of(whimsy), len(self.wanted)), 1)
        return replace(whimsy, size=size)

    def stand_on_edge(self) -> None:
        """Place the edge figures, evenly round the puzzle where they have no centre."""
        on_edge = [index for index, whimsy in enumerate(self.wanted) if whimsy.on_edge]
        for rank, index in enumerate(on_edge):
            share = rank / len(on_edge)
            tries = (place_on_edge(each, share, self.polygons, self.room) for each in self._list_poses(index))
            if not self._place_first(index, tries):
                raise _refuse(self.wanted, index)
            bay = find_bay(self.placed[index], self.room)
            self.polygons += [flatten_bay(bay)] if bay is not None and len(bay) else []

    def lay_touching(self, batch: Sequence[int]) -> None:
        """Place whimsies that may touch. One that has no centre goes against the whimsy before it."""
        for index in batch:
            partner = [polygon_of(split_letters(self.placed[index - 1])[-1])] if index - 1 in self.placed else []
            poses = list(self._list_poses(index))
            poses += [replace(pose, centre=None) for pose in poses if pose.centre]  # elsewhere, as the last resort
            tries = (place_touching(pose, [*self.polygons, *partner], self.room) for pose in poses)
            if not self._place_first(index, tries):
                raise _refuse(self.wanted, index)

    def _list_poses(self, index: int) -> Iterator[Whimsy]:
        """A whimsy that meets a wall: as asked, and then turned, larger and smaller. A user's file keeps its size."""
        whimsy = self._give_size(self.wanted[index])
        for factor in (1.0,) if whimsy.file and self.wanted[index].size else _OTHER_SIZES:
            size = whimsy.size if factor == 1 else round(factor * (whimsy.size or 0), 1)
            for turn in (0.0,) if whimsy.text else _OTHER_TURNS:
                yield replace(whimsy, size=size, angle=whimsy.angle + turn)

    def keep_places(self) -> list[Note]:
        """Place the whimsies that have a centre. Returns a note for each that had to move."""
        sized = {
            index: self._give_size(whimsy)
            for index, whimsy in enumerate(self.wanted)
            if whimsy.centre and not whimsy.meets_walls
        }
        misfits = [index for index in sized if not self._place_first(index, [sized[index]])]
        notes = []
        for index in sorted(misfits, key=lambda index: -polygon_of(sized[index]).area):
            is_nudged = self._place_first(index, self._list_nudges(sized[index]))
            if not (is_nudged or (sized[index].is_packed and self.squeeze_in(index, may_shrink=True))):
                raise _refuse(self.wanted, index)
            text = f"The whimsy {title_of(sized[index])} is moved to the nearest place that fits,"
            x, y = self.placed[index].centre or (None, None)
            notes.append(Note(text, x, y, "moved"))
        return notes

    def _list_nudges(self, whimsy: Whimsy) -> Iterator[Whimsy | None]:
        """Close by if there is a place, with room for a sound piece beside it; else anywhere, at last also smaller."""
        room, gap = self.room, LEAST_GAP * self.room.neck
        yield room.nearest(whimsy, self.polygons, max(0.5 * room.pitch, gap), whimsy.size or 0)
        yield room.nearest(whimsy, self.polygons, gap, math.inf)
        least = room.least_size(drawn_motif_of(whimsy))
        if least < (whimsy.size or 0):
            yield room.nearest(replace(whimsy, size=least), self.polygons, gap, math.inf)

    def pack(self, batch: Sequence[int], obstacles: Sequence[shapely.Geometry], makes_cover: bool) -> list[int]:
        """Place some whimsies around those that have places. Returns the ones that there is no room for."""
        if not batch:
            return []
        wanted_area = None
        if makes_cover and self.packing.cover:
            whole = self.packing.cover * self.room.size**2
            wanted_area = min(whole - self.area, _MOST_MAKING_UP * whole * len(batch) / len(self.wanted))
        loose, fixed = [self.wanted[index] for index in batch], list(self.placed.values())

        def watch(whimsies: Sequence[Whimsy], done: float) -> None:
            self.watch([*fixed, *whimsies], done)

        obstacles = [*self.polygons, *obstacles]
        packed = pack_whimsies(loose, fixed, obstacles, self.room, self.packing, wanted_area, self.seed, watch)
        map_in_parallel(motif_of, list(filter(None, packed)))  # each is made cuttable for its size, and remembers that
        misfits = [
            (index, whimsy)
            for index, whimsy in zip(batch, packed, strict=True)
            if not (whimsy and self._place_first(index, [whimsy]))
        ]
        if all(packed):
            for index, whimsy in misfits:
                assert whimsy
                self._place_first(index, self._list_corrections(whimsy, may_shrink=not self.wanted[index].size))
        return [index for index in batch if index not in self.placed]

    def squeeze_in(self, index: int, may_shrink: bool) -> bool:
        """Search everywhere for a whimsy that has no place yet, if need be turned, smaller and thickened."""
        whimsy, room = replace(self.wanted[index], centre=self.room.middle), self.room
        motif = drawn_motif_of(whimsy)
        sizes = np.geomspace(room.least_size(motif), _LEAST_THICKENED * motif.least_necks * room.neck, _SMALLER_TRIES)
        if whimsy.size:
            sizes = whimsy.size * np.array(_SQUEEZED_SHARES if may_shrink else [1.0])
        is_upright = whimsy.angle or whimsy.text or self.packing.upright
        tries = (
            room.nearest(replace(whimsy, size=size, angle=angle), self.polygons, LEAST_GAP * room.neck, math.inf)
            for size in sizes.round(3).tolist()
            for angle in ([whimsy.angle] if is_upright else _SQUEEZED_ANGLES)
        )
        return self._place_first(index, tries)

    def _list_corrections(self, whimsy: Whimsy, may_shrink: bool) -> Iterator[Whimsy | None]:
        for share in _SHRINKING if may_shrink else ():
            yield replace(whimsy, size=round(share * (whimsy.size or 0), 2))
        yield self.room.nearest(whimsy, self.polygons, LEAST_GAP * self.room.neck, math.inf)


def _settle(whimsy: Whimsy, room: Room, seed: int) -> Whimsy:
    """The whimsy with its figure, and with its size if its kind decides that."""
    _check_ranges(whimsy)
    if whimsy.centred:
        whimsy = replace(whimsy, centre=whimsy.centre or room.middle, centred=False, locked=True)
    whimsy = settle_figure(settle_text(whimsy, room) if whimsy.text else whimsy, room.neck, seed)
    if whimsy.file and not whimsy.size and (true_size := drawn_motif_of(whimsy).true_size):
        as_drawn = replace(whimsy, size=round(true_size, 3))
        if room.nearest(replace(as_drawn, centre=room.middle), [], LEAST_GAP * room.neck, math.inf):
            whimsy = as_drawn
    if whimsy.is_divided and not whimsy.size:
        whimsy = replace(whimsy, size=choose_divided_size(whimsy, room))
    return whimsy


def _note_shrunk_files(asked: Sequence[Whimsy], settled: Sequence[Whimsy]) -> list[Note]:
    return [
        Note(
            f"The whimsy {title_of(after)} is {true_size:.0f} mm long in its file, and is made smaller to fit",
            code="resized",
        )
        for before, after in zip(asked, settled, strict=False)
        if after.file and not before.size and (true_size := drawn_motif_of(after).true_size)
        if after.size != round(true_size, 3)
    ]


def _note_resized(asked: Sequence[Whimsy], placed: Sequence[Whimsy]) -> list[Note]:
    return [
        Note(f"The whimsy {title_of(after)} is now {after.size:.0f} mm long, so that it fits there", code="resized")
        for before, after in zip(asked, placed, strict=False)
        if before.size and after.size != before.size and before.meets_walls
    ]


def _check_ranges(whimsy: Whimsy) -> None:
    if whimsy.size is not None and not 1 <= whimsy.size <= LONGEST_SIDE:
        raise InputError(f"a whimsy's size must be from 1 to {LONGEST_SIDE:,.0f} mm, not {whimsy.size:g}")
    if not all(abs(number) < 1e9 for number in (whimsy.angle, *(whimsy.centre or ()))):
        raise InputError("a whimsy's place and angle must be ordinary numbers")
    if not 0 <= whimsy.pieces <= MOST_PIECES:
        raise InputError(f"a whimsy is divided into from 1 to {MOST_PIECES:,} pieces, not {whimsy.pieces:,}")


def _count_added(packing: Packing, room: Room, present: int) -> int:
    if packing.count is not None:
        return packing.count
    return max(count_for_cover(packing.cover, room) - present, 0)


def _refuse_count(added: int, own: int, most: int) -> TooManyWhimsies:
    """`most` of the `added` whimsies fit, besides the design's `own`."""
    fit = "none fits" if not most else "1 fits" if most == 1 else f"{most} fit"
    asked = f"{added}{' more' if own else ''} {'whimsy' if added == 1 else 'whimsies'}"
    advice = "ask for fewer, or make the puzzle larger"
    return TooManyWhimsies(f"there is no room for {asked}: {fit} at this size, so {advice}", most)


def _refuse(wanted: Sequence[Whimsy], index: int) -> InputError:
    whimsy = wanted[index]
    size = f", {whimsy.size:.0f} mm" if whimsy.size else ""
    advice = "make the puzzle larger, or use fewer or smaller whimsies"
    if whimsy.meets_walls:
        advice = "it leaves a part too thin to cut wherever it was tried, so move or turn it"
    return InputError(f"there is no room for whimsy {index + 1} ({title_of(whimsy)}{size}): {advice}", whimsy.centre)


def _note_cover(reached: float, asked: float, count: int) -> list[Note]:
    if -_COVER_TOLERANCE / 4 <= reached - asked <= _COVER_TOLERANCE:
        return []
    why = "no more fits with sound pieces between them" if reached < asked else f"{count} smaller ones would break"
    return [Note(f"The whimsies cover {reached:.0%}, not {asked:.0%}: {why}", code="cover", measure=reached)]

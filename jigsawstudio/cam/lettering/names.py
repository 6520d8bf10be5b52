"""A list of names, one to a piece, in letters of one height as far as the pieces allow."""

import numpy as np

from jigsawstudio.cam.lettering.artwork import Artwork
from jigsawstudio.cam.lettering.fitting import Pose, Room
from jigsawstudio.geometry.arrays import Geometries
from jigsawstudio.model.progress import Progress

_EVEN_SHARE = 0.2
"""The common height is that which all but this share of the names reach on their first piece."""
_CRAMPED = 0.92
"""A name below this share of the common height looks smaller than the rest."""
_SWAPS_TRIED = 8
_TILTS = (-20, 20, -45, 45, -90)
_TILT_GAIN = 1.5
"""A name is tilted only if that makes it this much larger."""
_BREAK_GAIN = 1.04
"""Likewise, for each further line."""

Name = list[Artwork]
"""The ways to set one name, with the fewest lines first."""
Fit = tuple[Artwork, Pose]


def fit_names(
    names: list[Name], areas: Geometries, angle: float, tallest: float, is_asked: bool, progress: Progress
) -> list[Fit]:
    """One fit inside each area. The names go in order, but a cramped one changes places with a shorter one nearby.

    If `tallest` `is_asked` for, every name that has room for it gets that height.
    """
    rooms: list[Room] = []
    heights = []
    for area, name in zip(areas, names, strict=True):
        progress("Fitting names", len(rooms) / len(names) / 2)
        rooms.append(Room(area))
        heights.append(_fit_name(rooms[-1], name, [angle], tallest)[1].height)
    even = tallest if is_asked else float(np.quantile(heights, _EVEN_SHARE))

    fits: list[Fit] = []
    for room, name in zip(rooms, _swap_cramped(names, rooms, heights, angle, even), strict=True):
        progress("Fitting names", (1 + len(fits) / len(names)) / 2)
        fit = _fit_name(room, name, [angle], even)
        if fit[1].height * _TILT_GAIN < even:
            tilted = _fit_name(room, name, [angle + tilt for tilt in _TILTS], even)
            fit = tilted if tilted[1].height > _TILT_GAIN * fit[1].height else fit
        fits.append(fit)
    return fits


def _swap_cramped(names: list[Name], rooms: list[Room], first: list[float], angle: float, even: float) -> list[Name]:
    """The names in the order of their rooms. `first` are their heights before any swap."""
    names, heights = list(names), np.array(first)
    middles = np.array([room.middle for room in rooms])
    for here in np.argsort(heights, kind="stable"):
        roomy = np.flatnonzero(heights >= even)
        for there in roomy[np.argsort(np.abs(middles[roomy] - middles[here]), kind="stable")[:_SWAPS_TRIED]]:
            if heights[here] >= _CRAMPED * even:
                break
            pairs = (here, there), (there, here)
            swapped = [_fit_name(rooms[room], names[name], [angle], even)[1].height for room, name in pairs]
            if min(swapped) > heights[here]:
                names[here], names[there] = names[there], names[here]
                heights[[here, there]] = swapped
    return names


def _fit_name(room: Room, name: Name, angles: list[float], tallest: float) -> Fit:
    """The largest of the ways to set a name."""
    best: Fit | None = None
    for art in name:
        pose = max((room.fit(art.size, angle, tallest) for angle in angles), key=lambda pose: pose.height)
        if best is None or room.rate(pose) > _BREAK_GAIN * room.rate(best[1]):
            best = art, pose
        if room.rate(best[1]) * _BREAK_GAIN >= tallest:
            break
    assert best
    return best

"""Dividing a puzzle along its seams into groups that each fit the bed: first into rows, then each row into tiles."""

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Floats, Indices, Points
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.storage.beds import Size

_SLACK = 1e-6
"""mm; a puzzle of exactly the bed's size fits it."""
_FLATNESS = 0.01
_BISECTIONS = 8


def split_for_bed(cut: Cut, pieces: Indices, room: Size) -> tuple[list[Indices], bool]:
    """The pieces on each sheet, and whether the sheets lie a quarter turned, which they do only to be fewer."""
    left, top, right, bottom = bezier.bounds(cut.chains.take(cut.seams_of(pieces)).curves)
    whole = np.array([right - left, bottom - top])
    rooms = {False: np.array(room) + _SLACK, True: np.array(room[::-1]) + _SLACK}
    for turned, size in rooms.items():
        if (whole <= size).all():
            return [pieces], turned

    outlines, first_rings = cut.outlines(pieces)
    lines = outlines.flatten(_FLATNESS)
    first_points = lines.starts[first_rings[:-1]]
    low = np.maximum(np.minimum.reduceat(lines.points, first_points) - _FLATNESS, (left, top))
    high = np.minimum(np.maximum.reduceat(lines.points, first_points) + _FLATNESS, (right, bottom))
    tilings = {turned: _tile(low, high, size) for turned, size in rooms.items() if (high - low <= size).all()}
    if not tilings:
        largest = int((high - low).max(axis=1).argmax())
        raise InputError(describe_too_large(cut, int(pieces[largest]), (high - low)[largest], room))
    turned = min(tilings, key=lambda turned: len(tilings[turned]))
    return [pieces[tile] for tile in tilings[turned]], turned


def describe_too_large(cut: Cut, piece: int, size: Floats, room: Size) -> str:
    """The message for a piece that needs a width and height of `size`."""
    what = "the frame" if cut.is_frame[piece] else f"piece {piece + 1}"
    return (
        f"{what} is {size[0]:.1f} × {size[1]:.1f} mm, and the bed has room for {room[0]:.1f} × {room[1]:.1f} mm:"
        " choose a larger bed or a smaller puzzle"
    )


def _tile(low: Points, high: Points, room: Floats) -> list[Indices]:
    """Group the boxes with corners `low` and `high`, so that each group fits in `room`."""
    return [
        row[tile]
        for row in _split_evenly(low[:, 1], high[:, 1], room[1])
        for tile in _split_evenly(low[row, 0], high[row, 0], room[0])
    ]


def _split_evenly(low: Floats, high: Floats, width: float) -> list[Indices]:
    """As few bands as `width` allows, each as narrow as that number allows, so that the last is no thin strip."""
    bands = _split_greedily(low, high, width)
    too_narrow = float((high - low).max()) + _SLACK
    for _ in range(_BISECTIONS):
        middle = (too_narrow + width) / 2
        trial = _split_greedily(low, high, middle)
        if len(trial) <= len(bands):
            bands, width = trial, middle
        else:
            too_narrow = middle
    return bands


def _split_greedily(low: Floats, high: Floats, width: float) -> list[Indices]:
    """Each band takes all the remaining intervals that end within `width` of the first one's start."""
    bands, remaining = [], np.arange(len(low))
    while len(remaining):
        fits = high[remaining] - low[remaining].min() <= width
        bands.append(remaining[fits])
        remaining = remaining[~fits]
    return bands

"""Dividing a puzzle along its seams into groups that each fit the bed."""

import numpy as np

from jigsawstudio.cam.beds import Size
from jigsawstudio.geometry import bezier
from jigsawstudio.model.cut import Cut, PieceKind
from jigsawstudio.model.errors import InputError

_SLACK = 1e-6
_FLATNESS = 0.01


def split_for_bed(cut: Cut, pieces: np.ndarray, room: Size) -> tuple[list[np.ndarray], bool]:
    """The pieces on each sheet, and whether the sheets lie a quarter turned, which they do only to be fewer."""
    left, top, right, bottom = bezier.bounds(cut.chains.take(cut.seams_of(pieces)).curves)
    whole = np.array([right - left, bottom - top])
    ways = [np.array(room) + _SLACK, np.array(room[::-1]) + _SLACK]
    for turned, way in enumerate(ways):
        if (whole <= way).all():
            return [pieces], bool(turned)

    outlines, of_piece = cut.outlines(pieces)
    flat = outlines.flatten(_FLATNESS)
    first = flat.starts[of_piece[:-1]]
    low = np.maximum(np.minimum.reduceat(flat.points, first) - _FLATNESS, (left, top))
    high = np.minimum(np.maximum.reduceat(flat.points, first) + _FLATNESS, (right, bottom))
    options = [(_tiles(low, high, way), turned) for turned, way in enumerate(ways) if (high - low <= way).all()]
    if not options:
        largest = int((high - low).max(axis=1).argmax())
        raise too_large(cut, int(pieces[largest]), (high - low)[largest], room)
    tiles, turned = min(options, key=lambda option: len(option[0]))
    return [pieces[tile] for tile in tiles], bool(turned)


def too_large(cut: Cut, piece: int, size: np.ndarray, room: Size) -> InputError:
    what = "the frame" if cut.pieces["kind"][piece] == PieceKind.FRAME else f"piece {piece + 1}"
    return InputError(
        f"{what} is {size[0]:.1f} × {size[1]:.1f} mm, and the bed has room for {room[0]:.1f} × {room[1]:.1f} mm:"
        " choose a larger bed or a smaller puzzle"
    )


def _tiles(low: np.ndarray, high: np.ndarray, room: np.ndarray) -> list[np.ndarray]:
    return [
        row[tile]
        for row in _even_bands(low[:, 1], high[:, 1], room[1])
        for tile in _even_bands(low[row, 0], high[row, 0], room[0])
    ]


def _even_bands(low: np.ndarray, high: np.ndarray, reach: float) -> list[np.ndarray]:
    """As few bands as `reach` allows, each as narrow as that number allows, so that the last is no thin strip."""
    bands, short = _bands(low, high, reach), float((high - low).max()) + _SLACK
    for _ in range(8):
        middle = (short + reach) / 2
        tried = _bands(low, high, middle)
        if len(tried) <= len(bands):
            bands, reach = tried, middle
        else:
            short = middle
    return bands


def _bands(low: np.ndarray, high: np.ndarray, reach: float) -> list[np.ndarray]:
    bands, waiting = [], np.arange(len(low))
    while len(waiting):
        fits = high[waiting] - low[waiting].min() <= reach
        bands.append(waiting[fits])
        waiting = waiting[~fits]
    return bands

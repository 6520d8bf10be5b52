"""Heavier letters that stay readable: an outward offset, limited for each letter by its narrowest hole or gap."""

import numpy as np
import shapely

from jigsawstudio.geometry.polygons import holes_of, polygons_in

_GAP_USED = 0.3
"""The share of a letter's narrowest hole or gap that fattening may take."""
_LOST_DEPTH = 0.16
"""In ems. A notch or slot that is filled deeper than this, as between the arms of an E, has closed."""
_BISECTIONS = 7
_FLATNESS = 0.001
"""In ems, while the limit is sought."""


def fatten_letter(letter: shapely.Geometry, offset: float, em: float) -> shapely.Geometry:
    """The letter grown by `offset` on every side, with its holes and gaps still open.

    Where the full offset would close them, the letter is offset less and stretched to make up the rest. So all the
    letters of a word still share their baseline and height.
    """
    allowed = _GAP_USED * _find_closing_offset(letter.simplify(_FLATNESS * em), offset / _GAP_USED, em)
    low, high = np.reshape(letter.bounds, (2, 2))
    centre, stretch = (low + high) / 2, 1 + 2 * (offset - allowed) / (high - low)
    stretched = shapely.transform(letter, lambda points: centre + (points - centre) * stretch)
    return stretched.buffer(allowed, quad_segs=32)


def _find_closing_offset(letter: shapely.Geometry, most: float, em: float) -> float:
    """The offset at which the first hole or gap closes, or `most` if none does before it."""
    if _stays_open(letter, most, em):
        return most
    open_at, closed_at = 0.0, most
    for _ in range(_BISECTIONS):
        middle = (open_at + closed_at) / 2
        open_at, closed_at = (middle, closed_at) if _stays_open(letter, middle, em) else (open_at, middle)
    return open_at


def _stays_open(letter: shapely.Geometry, offset: float, em: float) -> bool:
    grown = letter.buffer(offset, quad_segs=4)
    if _count_parts_and_holes(grown) != _count_parts_and_holes(letter):
        return False
    ink = letter.buffer(_FLATNESS * em, quad_segs=2)
    fills = polygons_in(grown.buffer(-offset, quad_segs=4) - letter)
    return all(_measure_depth(fill, ink) <= _LOST_DEPTH * em for fill in fills)


def _measure_depth(fill: shapely.Polygon, ink: shapely.Geometry) -> float:
    """Of a filled gap, from its own mouth. The far side of a thin stem may well be nearer."""
    mouth = fill.boundary - ink
    return 0.0 if mouth.is_empty else float(shapely.distance(mouth, shapely.points(fill.exterior.coords)).max())


def _count_parts_and_holes(area: shapely.Geometry) -> tuple[int, int]:
    parts = polygons_in(area)
    return len(parts), len(holes_of(parts)[0])

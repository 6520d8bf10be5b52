"""Letters that are one part each, for a name puzzle. A loose dot or accent would be a small piece of its own."""

from itertools import compress
from operator import not_

import shapely

from jigsawstudio.geometry.polygons import polygons_in

_LOWEST_LETTER = 0.48
"""Of the tallest glyph. One that is lower is punctuation."""
# In ems.
_BRIDGE_WIDTH = 0.1
_FILLET = 0.012
"""Rounds the corners that a bridge makes, and closes any crack beside it."""
_ROUNDING = 0.015
"""The radius at the bottom of each crotch, where the board would otherwise end in a sharp point."""
_SUNK = 0.04
"""A bridge runs between points this deep in the two parts, so that it does not hang on to a tip."""


def make_letters_whole(glyphs: list[shapely.Geometry], em: float) -> list[shapely.Geometry]:
    """One part for each letter. A hyphen or an apostrophe is joined to the letter that is nearest."""
    heights = [glyph.bounds[3] - glyph.bounds[1] for glyph in glyphs]
    is_letter = [height >= _LOWEST_LETTER * max(heights) for height in heights]
    letters = list(compress(glyphs, is_letter))
    for mark in compress(glyphs, map(not_, is_letter)):
        letters[int(shapely.distance(letters, mark).argmin())] |= mark
    return [_make_whole(letter, em) for letter in letters]


def _make_whole(letter: shapely.Geometry, em: float) -> shapely.Geometry:
    """The letter with each dot and accent joined to it by a short bridge. Its counters stay open."""
    body, *marks = sorted(polygons_in(letter), key=lambda part: -part.area)
    joined = body
    for mark in marks:
        # From the mark's middle, so that the bridge to the dot of an i stands under it and not at a corner.
        spans = shapely.shortest_line(mark.centroid, [_find_core(body, em), _find_core(mark, em)])
        bridge = shapely.union_all(shapely.buffer(spans, _BRIDGE_WIDTH * em / 2, cap_style="flat"))
        joined = shapely.union_all([joined, mark, bridge, mark.centroid.buffer(_SUNK * em)])
        fillets = joined.buffer(_FILLET * em).buffer(-_FILLET * em) & bridge.buffer(3 * _FILLET * em)
        joined |= fillets.buffer(_FILLET * em / 100)
    return _round_crotches(joined, _ROUNDING * em)


def _round_crotches(letter: shapely.Geometry, radius: float) -> shapely.Geometry:
    """Unless that would close an opening or a counter."""
    rounded = letter.buffer(radius).buffer(-radius)
    is_same = shapely.get_num_interior_rings(rounded) == shapely.get_num_interior_rings(letter)
    return rounded if is_same else letter


def _find_core(part: shapely.Geometry, em: float) -> shapely.Geometry:
    core = part.buffer(-_SUNK * em)
    return part if core.is_empty else core

"""Single-stroke digits, for engraving."""

from functools import cache

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.arrays import Curves, Floats, Geometries, Indices, Points
from jigsawstudio.geometry.chains import NO_CHAINS, Chains

_GLYPHS = {
    # Runs of points on a 6 × 10 grid, y down: two points make a line and four a cubic.
    "0": "3,0 -1,0 -1,10 3,10 | 3,10 7,10 7,0 3,0",
    "1": "1,2 3.5,0 | 3.5,0 3.5,10",
    "2": "0.3,2.5 0.5,-0.9 6,-0.8 5.7,2.8 | 5.7,2.8 5.5,5 2,7.5 0,10 | 0,10 6,10",
    "3": "0.4,1.5 2,-1 5.6,-0.1 5.5,2.4 | 5.5,2.4 5.5,4 4,4.7 2.5,4.7 | 2.5,4.7 4.5,4.7 6,5.5 6,7.3"
    " | 6,7.3 6,10.2 1.5,11 0,8.3",
    "4": "4.5,10 4.5,0 | 4.5,0 0,7 | 0,7 6,7",
    "5": "5.5,0 1,0 | 1,0 0.5,4.5 | 0.5,4.5 3,2.8 6,3.9 6,6.8 | 6,6.8 6,10.2 1.5,11 0,8.4",
    "6": "4.8,0 2,0.5 0,3.5 0,7 | 0,7 0,11 6,11 6,7 | 6,7 6,3.4 1.4,3 0.2,5.6",
    "7": "0,0 6,0 | 6,0 2,10",
    "8": "3,4.6 -0.5,4.2 -0.3,0 3,0 | 3,0 6.3,0 6.5,4.2 3,4.6 | 3,4.6 -1,5 -1,10 3,10 | 3,10 7,10 7,5 3,4.6",
    "9": "1.2,10 4,9.5 6,6.5 6,3 | 6,3 6,-1 0,-1 0,3 | 0,3 0,6.6 4.6,7 5.8,4.4",
    ".": "0,9.4 0,10",
}
_WIDTH, _HEIGHT, _GAP = 6.0, 10.0, 2.2
_TALLEST = 5.0
"""mm; piece numbers are no taller."""
_DISC_FILL = 0.8
"""A number keeps this far inside its disc, to stay clear of the kerf."""
_DISC_PRECISION = 1 / 30
"""Of a polygon's width. A finer search takes longer and moves a number too little to see."""


@cache
def _draw_glyph(character: str) -> Curves:
    runs = [np.array([point.split(",") for point in run.split()], float) for run in _GLYPHS[character].split("|")]
    return np.concatenate([bezier.polyline(run) if len(run) == 2 else run[None] for run in runs])


def draw_digits(text: str) -> Chains:
    """Digits and points, 1 tall and centred on (0, 0)."""
    strokes, x = [], 0.0
    for character in text:
        strokes.append(_draw_glyph(character) + np.array([x, 0]))
        x += _GAP + (0 if character == "." else _WIDTH)
    line = Chains.of(strokes)
    return Chains((line.curves - ((x - _GAP) / 2, _HEIGHT / 2)) / _HEIGHT, line.starts)


def find_inscribed_discs(polygons: Geometries) -> tuple[Points, Floats]:
    """The centre and radius of a disc, about the largest, inside each polygon."""
    spokes = shapely.maximum_inscribed_circle(polygons, np.sqrt(shapely.area(polygons)) * _DISC_PRECISION + 1e-3)
    return shapely.get_coordinates(spokes)[::2], shapely.length(spokes)


def draw_numbers(numbers: Indices, centres: Points, radii: Floats) -> Chains:
    """Each number, within its disc. A point follows one that would read as another upside down."""
    labels = [NO_CHAINS]
    for number, centre, radius in zip(numbers.tolist(), centres, radii.tolist(), strict=True):
        text = str(number)
        upside_down = text[::-1].translate(str.maketrans("69", "96"))
        is_ambiguous = set(text) <= set("0689") and upside_down != text
        label = draw_digits(f"{text}." if is_ambiguous else text)
        height = min(_TALLEST, _DISC_FILL * radius / bezier.norms(label.curves).max())
        labels.append(scale_chains(label, height, centre))
    return Chains.joined(labels)

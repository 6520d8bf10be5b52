"""Numbers in single strokes, and the room for them on a piece."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import scale_chains, translate_chains
from jigsawstudio.geometry.arrays import Floats, Geometries, Indices, Points
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.regions.strokes.font import set_strokes

_TALLEST = 5.0
"""mm; piece numbers are no taller."""
_DISC_FILL = 0.8
"""A number keeps this far inside its disc, to stay clear of the kerf."""
_DISC_PRECISION = 1 / 30
"""Of a polygon's width. A finer search takes longer and moves a number too little to see."""


def draw_digits(text: str) -> Chains:
    """Digits and points, 1 tall and centred on (0, 0)."""
    line = set_strokes(text)
    left, _, right, _ = bezier.bounds(line.curves)
    return translate_chains(line, (-(left + right) / 2, 0.5))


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
    return Chains.concatenate(labels)

"""Snowflakes: one arm with side branches at 60°, mirrored, and repeated six times. An arm is 50 units long."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import ComplexPoints
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.regions.whimsies.library.families.variation import Variation
from jigsawstudio.regions.whimsies.sketching import unite_strokes

_TURNS: ComplexPoints = np.exp(1j * np.radians(30 + 60 * np.arange(6)))
_BRANCH = np.exp(1j * np.radians(60))
_GAP = 7.5
"""What is left between the branches of neighbouring arms, for the finger of a piece."""
_FILLET = 0.8


def draw_snowflake(variation: Variation) -> tuple[shapely.Polygon, Chains]:
    half_width = variation.between(3.3, 4.1)
    hub = variation.between(9, 19)
    tip = variation.one_of(("point", "diamond", "plate", "fork"))
    arm = [_draw_needle(0, 50, half_width), np.array([0, hub / _BRANCH**0.5, 1.4 * hub, hub * _BRANCH**0.5])]
    if tip == "diamond":
        arm.append(44 + np.array([9, 7.5j, -8, -7.5j]))
    elif tip == "plate":
        arm.append(44.5 + variation.between(6.8, 8) * _BRANCH ** np.arange(6))
    if tip == "point":
        roots = [variation.between(28, 35)]
    else:
        roots = [variation.between(23, 26), *([39.5] if tip == "fork" else [])]
    for root in roots:
        # A branch runs parallel to the next arm, and comes nearer to that arm's branch the longer it is.
        longest = min(root - _GAP - half_width, 11.5 if root > 36 else 19)
        branch = _draw_needle(root, root + _BRANCH * longest * variation.between(0.85, 1), 3.2)
        arm += [branch, branch.conj()]
    strokes = [shapely.Polygon(bezier.as_pairs(part * turn)) for part in arm for turn in _TURNS]
    hexagon = bezier.polyline(bezier.as_pairs(_TURNS[[*range(6), 0]] * complex(0.6 * hub)))
    spokes = [bezier.polyline(bezier.as_pairs(np.array([0.6 * hub, 43]) * turn)) for turn in _TURNS]
    return unite_strokes(strokes, _FILLET), Chains.of([hexagon, *spokes])


def _draw_needle(root: complex, tip: complex, half_width: float) -> np.ndarray:
    """The corners of a bar with a pointed end."""
    along = half_width * (tip - root) / abs(tip - root)
    shoulder, across = tip - 0.8 * along, 1j * along
    return np.array([root + across, shoulder + across, tip, shoulder - across, root - across])

"""Leaves and blossoms: blades set along a stalk or round a centre. Points are complex, and a figure is 100 long."""

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Curves
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.regions.whimsies.library.families.variation import Variation
from jigsawstudio.regions.whimsies.sketching import draw_limb, draw_patch, draw_spline, unite_strokes

_UP = -1j
_STALK_RADIUS, _FILLET = 3.3, 1.6
_Blade = tuple[complex, complex, float]
"""Its base, its tip and half its width."""
_Profile = tuple[tuple[tuple[float, float], ...], bool]
"""One side of a blade from base to tip, in shares of its length and half width, and whether its tip is a corner."""
_POINTED: _Profile = (((0.25, 0.7), (0.52, 1), (0.8, 0.58)), True)
_ROUND: _Profile = (((0.3, 0.6), (0.68, 1), (0.92, 0.66)), False)
_NOTCHED: _Profile = (((0.4, 0.62), (0.8, 1), (1.06, 0.72), (1.09, 0.3)), True)


def draw_leaf(variation: Variation) -> tuple[shapely.Polygon, Chains]:
    blades, profile = variation.one_of((_set_palmate_lobes, _set_pinnate_lobes, _set_leaflets))(variation)
    top = min(base.imag for base, _, _ in blades)
    strokes = [_draw_blade(blade, profile) for blade in blades]
    strokes.append(draw_limb([(0, y, _STALK_RADIUS) for y in np.linspace(top, 30, 4)]))
    veins = Chains.of([*(_draw_vein(blade, 0, 0.8) for blade in blades), draw_spline([(0, top), (0, 5), (0, 8)])])
    curvature = variation.between(0.002, 0.005) * variation.one_of((-1, 1))

    def bend(points: np.ndarray) -> np.ndarray:
        """Wrap the straight stalk round a circle."""
        return bezier.as_pairs(
            (bezier.as_complex(points).real + 1 / curvature) * np.exp(1j * curvature * points[..., 1])
        )

    return shapely.transform(unite_strokes(strokes, _FILLET), bend), Chains(bend(veins.curves), veins.starts)


def draw_blossom(variation: Variation) -> tuple[shapely.Polygon, Chains]:
    profile, count = variation.one_of(
        [(_NOTCHED, 5), (_NOTCHED, 6), *((shape, count) for shape in (_POINTED, _ROUND) for count in range(5, 10))]
    )
    # Petals this wide leave room between them for the fingers of the neighbours.
    half_width = variation.between(0.56, 0.7) * 34 * np.tan(np.pi / count)
    swirl = np.exp(1j * variation.between(-0.22, 0.22))
    turns = _UP * np.exp(2j * np.pi * np.arange(count) / count)
    petals = [(5 * turn / swirl**4, variation.between(48, 51) * turn, half_width) for turn in turns]
    heart = variation.between(9, 14)
    strokes = [draw_limb([(0, 0, heart + 5)]), *(_draw_blade(petal, profile) for petal in petals)]
    lines = [bezier.arc((0, 0), heart, 0, 2 * np.pi), *(_draw_vein(petal, 0.36, 0.7) for petal in petals)]
    return unite_strokes(strokes, _FILLET), Chains.of(lines)


def _set_palmate_lobes(variation: Variation) -> tuple[list[_Blade], _Profile]:
    """As a maple or a chestnut has them."""
    pairs = variation.one_of((2, 2, 3))
    step = np.radians(variation.between(88, 112) / pairs)
    shortening, plumpness = variation.between(0.32, 0.45), variation.between(0.4, 0.5) * np.tan(step / 2)
    lengths = {rank: 68 * (1 - shortening * (abs(rank) / pairs) ** 1.5) for rank in range(-pairs, pairs + 1)}
    return [
        (0j, length * _UP * np.exp(1j * rank * step), plumpness * length) for rank, length in lengths.items()
    ], _POINTED


def _set_pinnate_lobes(variation: Variation) -> tuple[list[_Blade], _Profile]:
    """As an oak has them."""
    reach, angle = variation.between(30, 38), np.radians(variation.between(46, 58))
    blades: list[_Blade] = [(12j, 76 * _UP, 11)]
    for side in (-1, 1):
        stagger = variation.between(-3, 3)
        for height, share in ((-4, 0.75), (14, 1), (37, 0.78)):
            base = (height + stagger) * _UP
            tip = base + share * reach * _UP * np.exp(1j * side * (angle + 0.25 - height / 110))
            blades.append((base, tip, variation.between(6.5, 7.8)))
    return blades, variation.one_of((_ROUND, _ROUND, _POINTED))


def _set_leaflets(variation: Variation) -> tuple[list[_Blade], _Profile]:
    """As an ash or a rose has them."""
    pairs = variation.one_of((2, 3))
    spacing, angle = 54 / pairs + 3, np.radians(variation.between(52, 66))
    top = spacing * (pairs - 1) - 6
    blades: list[_Blade] = [(top * _UP, 76 * _UP, 21 / pairs + 1)]
    for rank in range(pairs):
        base, length = (spacing * rank - 10) * _UP, variation.between(38, 42) - 3 * rank
        blades += [(base, base + length * _UP * np.exp(1j * side * angle), 19 / pairs) for side in (-1, 1)]
    return blades, _POINTED


def _draw_blade(blade: _Blade, profile: _Profile) -> shapely.Geometry:
    (base, tip, half_width), (shares, has_corner) = blade, profile
    length = abs(tip - base)
    side = np.array([along * length + 1j * across * half_width for along, across in shares])
    points = base + (tip - base) / length * np.array([0, *side, length, *side[::-1].conj()])
    return draw_patch(bezier.as_pairs(points), (0, len(side) + 1) if has_corner else (0,))


def _draw_vein(blade: _Blade, start: float, stop: float) -> Curves:
    base, tip, _ = blade
    return draw_spline(bezier.as_pairs(base + (tip - base) * np.linspace(start, stop, 3)))

"""Dancers: tapered limbs on a skeleton, posed by forward kinematics.

A dancer is about 100 units tall and faces right. Points are complex, with y down. A bone's angle is in degrees from
straight down towards the front, so 90 points forward and 180 up.
"""

import cmath
import math
from collections.abc import Sequence

import numpy as np
import shapely

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.regions.whimsies.library.families.variation import Variation
from jigsawstudio.regions.whimsies.sketching import draw_limb, draw_patch, draw_spline, unite_strokes

# Limbs are posed from the positions of ballet and jazz, which keep them apart, and then varied by _STRAY degrees.
_STRAY = 8
_STANCES = (
    # the trunk's lean, then thigh, shin and foot of the front leg and of the back leg
    (28, (4, 0, 15), (-88, -98, -105)),  # arabesque
    (14, (6, 0, 20), (-66, -135, -150)),  # attitude
    (4, (78, 84, 90), (-68, -80, -90)),  # grand jeté
    (6, (82, -8, 0), (-58, -72, -85)),  # stag leap
    (-16, (98, 104, 110), (-6, -4, 25)),  # high kick
    (-6, (84, 14, 25), (-10, -6, 20)),  # raised knee
    (10, (52, 0, 70), (-42, -52, -35)),  # lunge
    (-4, (22, 16, 50), (-30, -100, -85)),  # skip
)
_ARMS = ((128, 168), (118, 132), (92, 112), (80, 145), (100, 84))
"""The upper arm and the forearm, for the front arm. The back arm takes their mirror image."""
_ARM_BONES, _ARM_RADII = (17, 15, 5), (3.9, 3.4, 3.2, 2.6)
_LEG_BONES, _LEG_RADII = (25, 23, 8), (5.8, 4.1, 3.2, 2.6)
_HEAD_RADIUS, _FILLET = 7.0, 1.5


def draw_dancer(variation: Variation) -> tuple[shapely.Polygon, Chains]:
    lean, *legs = variation.one_of(_STANCES)
    up = 180 - lean - variation.between(-5, 5)
    arch = variation.between(0, 9)
    hip, waist, chest, neck, head = _chain_bones(0j, (10, 13, 8, 7), (up, up + arch, up + 2 * arch, up + arch))
    strokes = [
        _flesh_out((hip, waist, chest, neck), (6.4, 4.8, 6.2, 3.2)),
        _flesh_out((neck, head), (3.2, 3.2)),
        _flesh_out((head,), (_HEAD_RADIUS,)),
    ]
    for angles in legs:
        stray = variation.between(-_STRAY, _STRAY)
        strokes.append(_flesh_out(_chain_bones(hip, _LEG_BONES, np.add(angles, stray).tolist()), _LEG_RADII, (1, 2)))
    for side in (1, -1):
        upper, lower = (angle + variation.between(-_STRAY, _STRAY) for angle in variation.one_of(_ARMS))
        arm = [side * angle - lean / 2 + arch for angle in (upper, lower, lower + variation.between(-20, 15))]
        shoulder = chest + 3 * side * _point_along(up - 90) + 2 * _point_along(up)
        strokes.append(_flesh_out(_chain_bones(shoulder, _ARM_BONES, arm), _ARM_RADII))
    costume = variation.one_of(("tutu", "skirt", "skirt", "tights"))
    if costume != "tights":
        strokes.append(_flesh_out((head + _HEAD_RADIUS * _point_along(up + 50),), (4.0,)))  # a bun
        strokes.append(_draw_skirt(waist, up + 180, costume == "tutu", variation))
    belt = waist + _point_along(up - 90) * np.array([-3.4, 0, 3.4]) - _point_along(up) * np.array([0, 0.7, 0])
    return unite_strokes(strokes, _FILLET), Chains.of([draw_spline(bezier.as_pairs(belt))])


def _draw_skirt(waist: complex, down: float, is_tutu: bool, variation: Variation) -> shapely.Geometry:
    length, spread = (24, 66) if is_tutu else (variation.between(27, 33), variation.between(44, 54))
    front, back = (waist + length * _point_along(down + side * spread) for side in (1, -1))
    hem = waist + (0.68 if is_tutu else 0.92) * length * _point_along(down)
    across = 4 * _point_along(down + 90)
    return draw_patch(bezier.as_pairs(np.array([waist + across, front, hem, back, waist - across])), (0, 1, 3, 4))


def _point_along(degrees: float) -> complex:
    return cmath.rect(1, math.radians(90 - degrees))


def _chain_bones(root: complex, lengths: Sequence[float], angles: Sequence[float]) -> list[complex]:
    joints = [root]
    for length, angle in zip(lengths, angles, strict=True):
        joints.append(joints[-1] + length * _point_along(angle))
    return joints


def _flesh_out(joints: Sequence[complex], radii: Sequence[float], corners: Sequence[int] = ()) -> shapely.Geometry:
    return draw_limb([(joint.real, joint.imag, radius) for joint, radius in zip(joints, radii, strict=True)], corners)

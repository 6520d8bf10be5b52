"""The shapes of one wave and one scallop, and their sizes beside a piece. The numbers are set by eye."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry.arrays import Floats

_SCALLOP_HALF_ANGLE = np.radians(56)
"""Of a scallop's arc. The notch between two is then 68° wide, so the point of a frame that fills it is no spike."""
_SCALLOP_RADIUS = 0.5 / np.sin(_SCALLOP_HALF_ANGLE)


@dataclass(frozen=True)
class Profile:
    """`wavelength` is in pitches, and the other lengths are in wavelengths."""

    wavelength: float
    depth: float
    corner_radius: float
    """That of a crest, so that a corner is one more crest, bent round."""
    unevenness: float
    """The share by which wavelength and depth vary, as they do when sawn by hand."""
    recess: Callable[[Floats], Floats]
    """From 0 at a crest, where the phase is a whole number, to 1 in a trough."""


def _recess_wave(phases: Floats) -> Floats:
    return (1 - np.cos(2 * np.pi * phases)) / 2


def _recess_scallop(phases: Floats) -> Floats:
    sines = 2 * (phases - np.rint(phases)) * np.sin(_SCALLOP_HALF_ANGLE)
    return (1 - np.sqrt(1 - sines**2)) / (1 - np.cos(_SCALLOP_HALF_ANGLE))


PROFILES = {
    "wavy": Profile(1.4, 0.215, 0.25, 0.16, _recess_wave),
    "scalloped": Profile(0.9, _SCALLOP_RADIUS * (1 - np.cos(_SCALLOP_HALF_ANGLE)), _SCALLOP_RADIUS, 0, _recess_scallop),
}

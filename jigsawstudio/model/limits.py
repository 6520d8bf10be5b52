"""The limits that a cut is held to and the tolerances that it is measured with, as they follow from the material."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.geometry.arrays import Floats
from jigsawstudio.geometry.inline import inline
from jigsawstudio.model.material import Material

SLIVER_SHARE = 0.2
"""Less than this share of the usual piece is too small to keep as a piece, or to count as one."""
LARGEST_FOREIGN_SLIVER = 25.0
"""In mm². In another maker's file, a small piece that is large enough to handle is taken as meant."""
BENDING_STRENGTH = 40.0
"""In MPa: an estimate for thin birch plywood across the grain. It scales forces and their limit alike, so no verdict
depends on it."""
LEVER_NECKS = 6.4
"""The longest lever that a minimum neck may carry, in necks. It makes the least breaking force 5 N in 3 mm plywood."""
SPIKE_NECKS = 1.5
"""How far a part narrower than the minimum neck may stick out, in necks."""
COARSE_FLATNESS, FINE_FLATNESS = 0.02, 0.002
"""In necks; see the properties of `Limits`."""


@inline
def section_modulus(width: float, thickness: float) -> float:
    """Of a rectangular beam bent its weaker way, in mm³. Times the strength, it is the breaking moment."""
    return width * thickness * min(width, thickness) / 6


@dataclass(frozen=True)
class Limits:
    """Lengths are in mm and forces in newtons. Get one with `Limits.of(material)`."""

    neck: float
    """No part of a piece hangs on less, measured between the lines as drawn."""
    kerf: float
    thickness: float

    @staticmethod
    def of(material: Material) -> "Limits":
        return Limits(material.min_neck, material.kerf, material.thickness)

    @property
    def grip(self) -> float:
        """An undercut holds only if it is deeper than the gap that the beam leaves."""
        return self.kerf

    @property
    def touching(self) -> float:
        """Lines nearer than this are burnt into one, and have as good as crossed."""
        return self.kerf / 2

    @property
    def breaking_force(self) -> float:
        """The least force that any part of a piece must bear at its tip."""
        moment = BENDING_STRENGTH * section_modulus(max(self.neck - self.kerf, 0.0), self.thickness)
        return moment / (LEVER_NECKS * self.neck)

    def find_least_width(self, lever: Floats, force: float) -> Floats:
        """How wide a throat must be drawn to bear `force` on each lever. It is the inverse of `section_modulus`."""
        squared = 6 * force * lever / (BENDING_STRENGTH * self.thickness)
        return np.maximum(np.sqrt(squared), squared / self.thickness) + self.kerf

    def find_longest_lever(self, width: float, force: float) -> float:
        """The lever on which a throat that is drawn `width` wide breaks with `force`."""
        moment = BENDING_STRENGTH * section_modulus(max(width - self.kerf, 0.0), self.thickness)
        return moment / force if force else math.inf

    @property
    def coarse_flatness(self) -> float:
        """How closely polylines follow curves in a quick pass over every piece."""
        return COARSE_FLATNESS * self.neck

    @property
    def fine_flatness(self) -> float:
        """How closely polylines follow curves where a verdict hangs on them."""
        return FINE_FLATNESS * self.neck

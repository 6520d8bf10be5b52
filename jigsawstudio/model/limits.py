"""The limits that a cut is held to and the tolerances that it is measured with, as they follow from the material."""

from dataclasses import dataclass

from jigsawstudio.model.material import Material

SLIVER_SHARE = 0.2
"""Less than this share of the usual piece is too small to keep as a piece, or to count as one."""
BENDING_STRENGTH = 40.0
"""In MPa: an estimate for thin birch plywood across the grain. It scales forces and their limit alike, so no verdict
depends on it."""
LEVER_NECKS = 6.4
"""The longest lever that a minimum neck may carry, in necks. It makes the least breaking force 5 N in 3 mm plywood."""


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
    def spike_length(self) -> float:
        """How far a part narrower than the neck may stick out."""
        return 1.5 * self.neck

    @property
    def breaking_force(self) -> float:
        """The least force that any part of a piece must bear at its tip."""
        return self.breaking_moment(self.neck) / (LEVER_NECKS * self.neck)

    def breaking_moment(self, throat: float) -> float:
        """The bending moment (N mm) that breaks a throat of this drawn width, as a beam bent its weaker way."""
        width = max(throat - self.kerf, 0.0)
        return BENDING_STRENGTH * width * self.thickness * min(width, self.thickness) / 6

    @property
    def coarse_flatness(self) -> float:
        """How closely polylines follow curves in a quick pass over every piece."""
        return 0.02 * self.neck

    @property
    def fine_flatness(self) -> float:
        """How closely polylines follow curves where a verdict hangs on them."""
        return 0.002 * self.neck

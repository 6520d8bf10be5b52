"""The plain edges of a lattice, each one cubic. Their points are complex numbers, which makes turning them short."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from jigsawstudio.geometry.arrays import ComplexPoints, IndexPairs, Indices, Mask
from jigsawstudio.geometry.bezier import as_pairs
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.region import Region
from jigsawstudio.model.seams import Seams

Cubics: TypeAlias = ComplexPoints
"""Shape (n, 4): the control points of each edge. `[:, ENDS]` are its start and its end."""
ENDS = slice(None, None, 3)


@dataclass(frozen=True, eq=False)
class Edges:
    """Edges within a region. `landing`, of shape (n, 2), tells which of their ends lie on a wall."""

    curves: Cubics
    landing: Mask

    def take(self, which: Mask | Indices) -> "Edges":
        return Edges(self.curves[which], self.landing[which])

    def divide(self, region: Region) -> Cut:
        """The plain cut. Its inner seams are these edges, in order."""
        return region.divided_by(Seams.of(Chains.of_single_curves(as_pairs(self.curves))), self.landing)

    def divide_safely(self, region: Region) -> tuple["Edges", Cut]:
        """The edges less any that joined a hairline slit from the wrong side, and the cut that those make."""
        cut = self.divide(region)
        misplaced = find_misplaced_landings(cut, self.landing)
        if not misplaced.any():  # an edge can also stop inside a slit, without landing
            misplaced = cut.misplaced_seams[cut.seams.inner]
        return self.take(~misplaced).divide_safely(region) if misplaced.any() else (self, cut)


def find_misplaced_landings(cut: Cut, landing: Mask) -> Mask:
    """Which inner seams met a wall from behind."""
    return landing.any(axis=1) & cut.misplaced_seams[cut.seams.inner]


def junctions(edges: Cubics) -> tuple[ComplexPoints, IndexPairs]:
    """The distinct ends, and for each edge the indices of its two."""
    points, index = np.unique(edges[:, ENDS].ravel(), return_inverse=True)
    return points, index.reshape(-1, 2)


def chords(edges: Cubics) -> ComplexPoints:
    """The vector from the start of each edge to its end."""
    return edges[:, 3] - edges[:, 0]


def directions(vectors: ComplexPoints) -> ComplexPoints:
    """Unit vectors. That of a zero vector points along x."""
    return np.exp(1j * np.angle(vectors))

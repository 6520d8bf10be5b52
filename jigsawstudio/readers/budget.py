"""Limits on what a file may expand to, since a small one can refer to its own parts a billion times."""

from dataclasses import dataclass, replace

from jigsawstudio.model.errors import InputError

MOST_CURVES = 5_000_000
MOST_ELEMENTS = 500_000
DEEPEST = 150
"""Well inside Python's limit on recursion, and far beyond any drawing."""
_CURVES_PER_ELEMENT = 5
"""An element takes about as long to read as this many curves."""
_CLIP_CURVES_PER_CURVE = 10
"""Clipping a shape takes about as long, for this many curves in the clip, as drawing one curve."""


@dataclass
class Budget:
    """Counts elements and curves as they are read. Each method raises InputError once a limit is passed."""

    most_curves: int
    most_bytes: int
    curves: int = 0
    elements: int = 0

    def count_elements(self, count: int = 1, depth: int = 0) -> None:
        self.elements += count
        most_elements = min(MOST_ELEMENTS, self.most_curves // _CURVES_PER_ELEMENT)
        if depth > DEEPEST:
            raise InputError(f"it refers to itself, or nests groups more than {DEEPEST} deep: ungroup it")
        if self.elements > most_elements:
            raise InputError(f"it has more than {most_elements:,} elements: simplify it")

    def foresee_elements(self, count: int) -> None:
        """Refuse before the work is done, by a rough count, which is not kept."""
        replace(self).count_elements(count)

    def count_clipping(self, shapes: int, clip_curves: int) -> None:
        self.count_curves(shapes * (1 + clip_curves // _CLIP_CURVES_PER_CURVE))

    def count_curves(self, count: int) -> None:
        self.curves += count
        if self.curves > self.most_curves:
            raise InputError(f"it has more than {self.most_curves:,} points: simplify it")

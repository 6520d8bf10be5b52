"""What the readers find in a file, before anything is made of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.bezier import Box
from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.model.errors import InputError

NOT_CUTS = ("engrave", "mark", "picture", "guide")
MOST_CURVES = 5_000_000
MOST_ELEMENTS = 500_000
DEEPEST = 150
WHITE = "#ffffff"
BLEND = "blend"
"""The fill of a figure that is painted with a gradient or a pattern."""


@dataclass(frozen=True, eq=False)
class Figure:
    """One shape. `layers` are the names of the groups, blocks and layers around it, and `fill` is like `#rrggbb`.

    Only what lies in every one of `clips` is painted.
    """

    chains: Chains
    layers: tuple[str, ...] = ()
    fill: str | None = None
    stroked: bool = True
    even_odd: bool = False
    clips: tuple[tuple["Figure", ...], ...] = ()

    @cached_property
    def role(self) -> str:
        """The word of NOT_CUTS that a layer's name starts with, or "cut"."""
        return next((word for name in self.layers for word in NOT_CUTS if name.lower().startswith(word)), "cut")

    def moved(self, scale: float, shift: np.ndarray) -> "Figure":
        clips = tuple(tuple(figure.moved(scale, shift) for figure in clip) for clip in self.clips)
        return replace(self, chains=scale_chains(self.chains, scale, shift), clips=clips)


@dataclass(frozen=True, eq=False)
class Sketch:
    """A file's figures in its own units, with y down.

    `unit` is the mm in one unit and `reason` says how that is known. It is `stated` if the file itself says so, and
    otherwise the habit of the editor that wrote it. `skipped` names what the file holds that has no lines.
    """

    figures: list[Figure]
    unit: float | None = None
    reason: str = ""
    stated: bool = True
    page: Box | None = None
    skipped: frozenset[str] = frozenset()


@dataclass
class Budget:
    """Counts what a file expands to, since a small one can refer to its own parts a billion times."""

    most_curves: int
    curves: int = 0
    elements: int = 0

    def enter(self, depth: int, count: int = 1) -> None:
        self.elements += count
        if depth > DEEPEST:
            raise InputError(f"it refers to itself, or nests groups more than {DEEPEST} deep: ungroup it")
        if self.elements > min(MOST_ELEMENTS, self.most_curves // 5):
            raise InputError(f"it has more than {min(MOST_ELEMENTS, self.most_curves // 5):,} elements: simplify it")

    def foresee(self, elements: int) -> None:
        """Refuse before parsing, by a rough count."""
        replace(self).enter(0, elements)

    def draw(self, count: int) -> None:
        self.curves += count
        if self.curves > self.most_curves:
            raise InputError(f"it has more than {self.most_curves:,} points: simplify it")


def chains_of(figures: Iterable[Figure]) -> Chains:
    return Chains.joined([NO_CHAINS, *(figure.chains for figure in figures)])


def corner_and_size(chains: Chains) -> tuple[np.ndarray, np.ndarray]:
    """The top left of the exact box around the chains, and its width and height."""
    low, high = np.reshape(bezier.bounds(chains.curves), (2, 2))
    return low, high - low


def from_complex(points: list[complex], starts: list[int]) -> Chains:
    """Chains from four points for each curve. `starts` may repeat, where a chain came to nothing."""
    return Chains(np.array(points, complex).view(float).reshape(-1, 4, 2), np.array(sorted(set(starts))))


def straight(start: complex, end: complex) -> tuple[complex, ...]:
    third = (end - start) / 3
    return start, start + third, end - third, end


def quadratic(start: complex, handle: complex, end: complex) -> tuple[complex, ...]:
    return start, (start + 2 * handle) / 3, (end + 2 * handle) / 3, end

"""The choices that make one member of a family."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from jigsawstudio.geometry import rng

Option = TypeVar("Option")
_MOST_CHOICES = 256


class Variation:
    """A stream of choices that depends only on the seed and the family."""

    def __init__(self, seed: int, family: str) -> None:
        self._shares = iter(rng.uniform(seed, family, np.arange(_MOST_CHOICES)).tolist())

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * next(self._shares)

    def one_of(self, options: Sequence[Option]) -> Option:
        return options[int(self.between(0, len(options)))]

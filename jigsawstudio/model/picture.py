"""The recipe for the artwork."""

from typing import Literal

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.settings import Settings


class Picture(Settings, frozen=True):
    """`zoom` and `offset` (mm) apply on top of `fit`, about the centre of the puzzle."""

    file: Asset
    fit: Literal["fill", "fit"] = "fill"
    zoom: float = 1.0
    offset: tuple[float, float] = (0.0, 0.0)

"""The recipe for a figure piece."""

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.settings import Settings


class Whimsy(Settings, frozen=True):
    """A figure piece: `name` in the library, or the drawing in `file`. The studio picks what is left as None."""

    name: str = ""
    file: Asset | None = None
    centre: tuple[float, float] | None = None
    size: float | None = None
    angle: float = 0.0
    mirrored: bool = False
    figure: Asset | None = None
    """The figure that `name` stood for when the whimsy was placed, so that a design needs no library or font."""
    neck: float | None = None
    """The minimum neck that the figure is made cuttable for. The studio sets it from the material."""

"""A tab of the user's own, carried inside the design."""

from jigsawstudio.model.settings import Settings


class TabShape(Settings, frozen=True):
    """A chain of cubics from (0, 0) to (1, 0), with the tab towards positive y, as 3n + 1 points."""

    name: str
    points: tuple[tuple[float, float], ...]

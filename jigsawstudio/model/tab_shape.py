"""A tab of the user's own, carried inside the design."""

from jigsawstudio.model.settings import Settings


class TabShape(Settings, frozen=True):
    """A chain of cubics from (0, 0) to (1, 0), with the tab towards positive y, as 3n + 1 points.

    Under the name of a tab kind, such as `classic`, it holds that kind's control points as the user has moved them.
    """

    name: str
    points: tuple[tuple[float, float], ...]

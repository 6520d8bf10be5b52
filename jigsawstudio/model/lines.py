"""The recipe for the lines that the user draws."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import field

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.places import FARTHEST, Place
from jigsawstudio.model.settings import Settings, Value, about

if TYPE_CHECKING:
    from jigsawstudio.geometry.arrays import Curves

MOST_LINES = 500
MOST_POINTS = 60_000
"""In all the lines of a design together."""

LineRole = Literal["seam", "piece", "hole", "area"]


class Line(Settings, frozen=True):
    """A chain of cubic Béziers, in mm from the puzzle's top left.

    `points` holds the start, and then two handles and an end for each curve. A line that ends where it starts is a
    loop, and only a loop can be more than a seam. An area with no `style` has the design's own, and its settings.
    """

    points: tuple[tuple[Place, Place], ...]
    role: Annotated[
        LineRole, about("Makes", "A loop can be a seam, one piece, a hole, or an area with a style of its own.")
    ] = "seam"
    tabs: Annotated[
        bool, about("Tabs", "Locks the pieces across the line. Without tabs, the line is cut exactly as drawn.")
    ] = True
    style: str = ""
    settings: dict[str, Value] = field(default_factory=dict)
    piece_size: Annotated[
        float, about("Piece size", "How wide the pieces of an area are.", 0, 20_000, "mm", auto=True)
    ] = 0.0

    @property
    def is_loop(self) -> bool:
        return self.points[0] == self.points[-1]

    @property
    def chain(self) -> "Curves":
        """The control points of each curve, in shape (n, 4, 2)."""
        import numpy as np

        points = np.array(self.points, float)
        return points[3 * np.arange(len(points) // 3)[:, None] + np.arange(4)]


def points_of(chain: "Curves") -> tuple[tuple[float, float], ...]:
    """The `points` of the Line along a chain, to the nearest nanometre."""
    points = [chain[0, 0].round(6).tolist(), *chain[:, 1:].reshape(-1, 2).round(6).tolist()]
    return tuple((x, y) for x, y in points)


def check_lines(lines: tuple[Line, ...]) -> None:
    """Refuse lines that are malformed or past the limits."""
    if len(lines) > MOST_LINES:
        raise InputError(f"a puzzle takes at most {MOST_LINES} lines of your own, not {len(lines):,}")
    if sum(len(line.points) for line in lines) > MOST_POINTS:
        raise InputError(f"your lines have more than {MOST_POINTS:,} points: simplify them")
    for number, line in enumerate(lines, 1):
        if len(line.points) < 4 or len(line.points) % 3 != 1:
            raise InputError(f"line {number} needs a start, and then two handles and an end for each curve")
        if not all(len(point) == 2 and all(abs(value) <= FARTHEST for value in point) for point in line.points):
            raise InputError(f"line {number} has a point that is not an x and a y within {FARTHEST:,.0f} mm")
        if len(set(line.points)) == 1:
            raise InputError(f"line {number} has no length")
        if line.role != "seam" and not line.is_loop:
            raise InputError(f"line {number} is open, and only a closed loop can be a piece, a hole or an area")

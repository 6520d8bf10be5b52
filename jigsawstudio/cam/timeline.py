"""A MachineJob as every move of the head in turn, with the sheets side by side, for showing and replaying it."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.cam.job import MachineJob
from jigsawstudio.cam.profiles import pen_of
from jigsawstudio.cam.timing import Timing
from jigsawstudio.geometry import bezier, ragged
from jigsawstudio.geometry.arrays import Boxes, Curves, Floats, Indices, Points

ACTIVITIES = ("travel", "score", "guide", "cut", "outline")
"""What a move can be: travel, or one of a profile's pens."""
TRAVEL = ACTIVITIES.index("travel")

_PAGE_GAP = 0.06
"""Between pages, as a share of the longest side."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """Move `i` follows `curves[i]`, does `ACTIVITIES[activities[i]]`, and is over after `ends[i]` seconds.

    `pages` has the left, top, right and bottom of each sheet.
    """

    curves: Curves
    activities: Indices
    ends: Floats
    pages: Boxes

    @staticmethod
    def of(job: MachineJob) -> "Timeline":
        sheets = job.with_marks_merged().working_sheets
        sizes = np.array([(sheet.width, sheet.height) for sheet in sheets])
        row, column = np.divmod(np.arange(len(sizes)), math.ceil(math.sqrt(len(sizes))))
        corners = np.stack([column, row], axis=1) * (sizes.max(axis=0) + _PAGE_GAP * sizes.max())
        moves = [
            _list_moves(timing, corner)
            for sheet, corner in zip(sheets, corners, strict=True)
            for timing in job.time_sheet(sheet)
        ]
        curves, activities, seconds = (np.concatenate(column) for column in zip(*moves, strict=True))
        return Timeline(curves, activities, np.cumsum(seconds), np.hstack([corners, corners + sizes]))

    @property
    def seconds(self) -> float:
        return float(self.ends[-1])

    def moves_done(self, seconds: float) -> int:
        """None at the very start, though the first travel takes no time."""
        return int(np.searchsorted(self.ends, seconds, side="right")) if seconds > 0 else 0

    def move_at(self, seconds: float) -> Curves:
        """The finished part of the move that is under way. It ends at the head."""
        move = min(self.moves_done(seconds), len(self.ends) - 1)
        start = self.ends[move - 1] if move else 0
        share = min((seconds - start) / max(self.ends[move] - start, 1e-9), 1)
        return bezier.portions(self.curves[move], 0.0, share)


def _list_moves(timing: Timing, corner: Points) -> tuple[Curves, Indices, Floats]:
    """The curve, activity and duration of each move of one operation: for each pass, its travel and its curves."""
    paths, passes = timing.operation.paths, timing.operation.passes or 1
    path, repeat = np.divmod(np.arange(len(paths) * passes), passes)
    curve, pass_starts = ragged.gather(paths.starts, path)
    starts, ends = paths.ends[path].transpose(1, 0, 2)
    travels = bezier.lines(np.where(repeat[:, None], ends, timing.origins[path]), starts)
    travel_seconds = np.where(repeat, timing.return_seconds[path], timing.approach_seconds[path])
    activities = np.full(len(curve), ACTIVITIES.index(pen_of(timing.operation)))
    return (
        np.insert(paths.curves[curve], pass_starts[:-1], travels, axis=0) + corner,
        np.insert(activities, pass_starts[:-1], TRAVEL),
        np.insert(timing.curve_seconds[curve], pass_starts[:-1], travel_seconds),
    )

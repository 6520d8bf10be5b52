"""A Layout as every move of the head in turn, with the sheets side by side: for showing it, and for replaying it."""

import math
from dataclasses import dataclass

import numpy as np

from jigsawstudio.cam.job import ENGRAVE_SPEED, MARK, PIERCE_SECONDS, TRAVEL_SPEED, Layout, Sheet
from jigsawstudio.geometry import bezier

TRAVEL = "travel"
OPERATIONS = (TRAVEL, "engrave", "mark", "cut", "outline")


@dataclass(frozen=True, eq=False)
class Timeline:
    """Move `i` follows `curves[i]`, does `OPERATIONS[operations[i]]`, and is over after `ends[i]` seconds.

    `pages` has the left, top, right and bottom of each sheet.
    """

    curves: np.ndarray
    operations: np.ndarray
    ends: np.ndarray
    pages: np.ndarray

    @staticmethod
    def of(layout: Layout) -> "Timeline":
        sizes = np.array([(sheet.width, sheet.height) for sheet in layout.sheets])
        row, column = np.divmod(np.arange(len(sizes)), math.ceil(math.sqrt(len(sizes))))
        corners = np.stack([column, row], axis=1) * (sizes.max(axis=0) + 0.06 * sizes.max())
        moves = [_moves(sheet, corner, layout.speed) for sheet, corner in zip(layout.sheets, corners, strict=True)]
        curves, operations, seconds = (np.concatenate(part) for part in zip(*moves, strict=True))
        return Timeline(curves, operations, np.cumsum(seconds), np.hstack([corners, corners + sizes]))

    @property
    def seconds(self) -> float:
        return float(self.ends[-1])

    def moves_done(self, seconds: float) -> int:
        return int(np.searchsorted(self.ends, seconds, side="right"))

    def move_at(self, seconds: float) -> np.ndarray:
        """The finished part of the move that is under way. It ends at the head."""
        move = min(self.moves_done(seconds), len(self.ends) - 1)
        start = self.ends[move - 1] if move else 0
        share = min((seconds - start) / max(self.ends[move] - start, 1e-9), 1)
        return bezier.portions(self.curves[move], 0.0, share)


def _moves(sheet: Sheet, corner: np.ndarray, speed: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Marks are only looked at, so they come first and take no time."""
    curves, operations, seconds = [], [], []
    head = None
    for layer in sorted(sheet.layers, key=lambda layer: layer.name != MARK):
        strokes, worked = layer.strokes, layer.name != MARK
        ends, firsts = strokes.ends, strokes.starts[:-1]
        before = np.concatenate([[ends[0, 0] if head is None else head], ends[:-1, 1]]) if worked else ends[:, 0]
        travels = bezier.lines(before, ends[:, 0])
        waits = bezier.norms(ends[:, 0] - before) / TRAVEL_SPEED + PIERCE_SECONDS * layer.cuts
        working = bezier.lengths(strokes.curves) * worked / (speed if layer.cuts else ENGRAVE_SPEED)
        curves.append(np.insert(strokes.curves, firsts, travels, axis=0) + corner)
        operations.append(np.insert(np.full(len(working), OPERATIONS.index(layer.operation)), firsts, 0))
        seconds.append(np.insert(working, firsts, waits))
        head = ends[-1, 1] if worked else None
    return np.concatenate(curves), np.concatenate(operations), np.concatenate(seconds)

"""A laid-out job in a scene: its sheets, and the head's moves up to some moment."""

import math
import time
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QColor, QPainterPath
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from jigsawstudio.cam.job import MachineJob
from jigsawstudio.cam.timeline import ACTIVITIES, TRAVEL, Timeline
from jigsawstudio.geometry import ragged
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.gui.canvas.paths import path_of, pen, rect_of
from jigsawstudio.gui.canvas.tiles import Tile, TilesItem
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.model.puzzle import Puzzle

_MOVES_PER_TILE = 1500
_BATCH_SECONDS = 0.008


@dataclass(frozen=True, eq=False)
class CuttingJob:
    """All that is slow to work out. Each move lies in a tile, which holds nearby moves of one activity."""

    puzzle: Puzzle
    layout: MachineJob
    timeline: Timeline
    tile_of: np.ndarray
    tiles: list[np.ndarray]

    @staticmethod
    def of(puzzle: Puzzle, layout: MachineJob) -> "CuttingJob":
        timeline = Timeline.of(layout)
        side = timeline.pages.max() * math.sqrt(_MOVES_PER_TILE / len(timeline.curves))
        column, line = (timeline.curves[:, 0] // side).astype(np.int64).T
        tile_of = np.unique((line * 2**20 + column) * len(ACTIVITIES) + timeline.activities, return_inverse=True)[1]
        tiles = np.split(np.argsort(tile_of, kind="stable"), ragged.starts_of(np.bincount(tile_of))[1:-1])
        _ = layout.seconds, layout.travel  # cached here, off the window's thread
        return CuttingJob(puzzle, layout, timeline, tile_of, tiles)

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, *self.timeline.pages[:, 2:].max(axis=0).tolist())


def colour_of(activity: int) -> QColor:
    theme = colors()
    return (theme.fault, theme.pin, theme.good, theme.ink, theme.accent)[activity]


class JobItem(QObject):
    """Moves that are still to come are faint. Only tiles that changed are built again, a batch at a time."""

    def __init__(self, owner: QObject, parent: QGraphicsItem, travel: bool) -> None:
        super().__init__(owner)
        self._travel = travel
        self._pages = QGraphicsPathItem(parent)
        self._coming, self._done = TilesItem(parent), TilesItem(parent)
        self._coming.setOpacity(0.18)
        self._job: CuttingJob | None = None
        self._counts = self._drawn = np.zeros(0, np.int64)
        self._timer = timer(self, 0, self._build)

    @property
    def moves_shown(self) -> int:
        return int(self._drawn.clip(0).sum())

    def show(self, job: CuttingJob | None, seconds: float = math.inf) -> None:
        """Also after a change of theme."""
        for item in (self._coming, self._done):
            for key in list(item.tiles):
                item.put(key, None)
        self._job, pages = job, QPainterPath()
        for page in job.timeline.pages.tolist() if job else ():
            pages.addRect(rect_of(page))
        self._pages.setPath(pages)
        self._pages.setBrush(colors().board)
        self._pages.setPen(pen(colors().border))
        self._counts = self._drawn = np.full(len(job.tiles) if job else 0, -1)
        self.go_to(seconds)

    def go_to(self, seconds: float) -> None:
        if job := self._job:
            self._counts = np.bincount(job.tile_of[: job.timeline.moves_done(seconds)], minlength=len(job.tiles))
            self._build()

    def _build(self) -> None:
        deadline = time.monotonic() + _BATCH_SECONDS
        for tile in np.flatnonzero(self._counts != self._drawn).tolist():
            if time.monotonic() > deadline:
                self._timer.start()
                return
            assert self._job
            moves, count = self._job.tiles[tile], self._counts[tile]
            activity = self._job.timeline.activities[moves[0]]
            if activity != TRAVEL and count < len(moves) and tile not in self._coming.tiles:
                self._coming.put(tile, self._tile(moves, activity))
            if activity != TRAVEL or self._travel:
                self._done.put(tile, self._tile(moves[:count], activity) if count else None)
            self._drawn[tile] = count

    def _tile(self, moves: np.ndarray, activity: int) -> Tile:
        assert self._job
        starts = np.append(np.flatnonzero(np.diff(moves, prepend=-2) > 1), len(moves))
        return Tile(path_of(Chains(self._job.timeline.curves[moves], starts)), colour_of(activity))

"""The engravings on the canvas. Those on the back are blue, and turned so that they can be read."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from jigsawstudio.cam.sides import SIDES, Side
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arrays import Box, Points
from jigsawstudio.gui.canvas.paths import path_of, pen, rect_of
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import Cause, PuzzleChange
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle

_BACK = QColor("#2f7df6")
_VEIL = QColor(255, 255, 255, 215)
"""Under what is on the back of a picture, which could be of any colour."""
_INPUTS = {"engravings", "machine", "picture", "tray", "material"}
"""The fields that can move an engraving while the cut stays."""


@dataclass(frozen=True, eq=False)
class Shown:
    """Engraving number `source` of the design, or one name of it, where it has come to lie."""

    source: int
    side: Side
    path: QPainterPath
    bounds: Box
    centre: Points
    height: float


@dataclass(frozen=True)
class Placed:
    shown: list[Shown] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    trouble: str = ""
    """Why the engravings cannot be placed, if so. Export refuses for the same reason."""


class EngravingOverlay(QObject):
    changed = Signal()

    def __init__(self, document: Document, canvas: Canvas, tasks: Tasks) -> None:
        super().__init__(document)
        self._document, self._canvas, self._queue = document, canvas, tasks.new_queue(kernels=True)
        self.placed = Placed()
        self._veil = canvas.add(QGraphicsPathItem(), CanvasLayer.CUT)
        self._veil.setZValue(-1)
        self._veil.setPen(Qt.PenStyle.NoPen)
        self._veil.setBrush(_VEIL)
        self.items = {side: canvas.add(QGraphicsPathItem(), CanvasLayer.CUT) for side in SIDES}
        document.changed.connect(self._on_changed)
        canvas.lines.restyled.connect(self._restyle)
        self._restyle()
        self._look()

    def find_at(self, point: Points, reach: float) -> Shown | None:
        """The smallest at a point, so that one inside another can be reached."""
        boxes = {shown: np.reshape(shown.bounds, (2, 2)) for shown in self.placed.shown}
        hits = [
            shown
            for shown, (low, high) in boxes.items()
            if (low - reach <= point).all() and (point <= high + reach).all()
        ]
        return min(hits, key=lambda shown: np.ptp(boxes[shown], axis=0).prod(), default=None)

    def _on_changed(self, change: PuzzleChange) -> None:
        if change.cause is Cause.OPEN or not change.after.design.engravings:
            self._queue.cancel()
            self._take(Placed())
        if change.cut_changed or change.fields & _INPUTS or change.cause is Cause.OPEN:
            self._look()

    def _look(self) -> None:
        if self._document.puzzle.design.engravings:
            self._queue.submit(partial(_place, self._document.puzzle), self._take)

    def _take(self, placed: Placed) -> None:
        self.placed = placed
        for side, item in self.items.items():
            path = QPainterPath()
            for shown in placed.shown:
                if shown.side == side:
                    path.addPath(shown.path)
            item.setPath(path)
        self._veil.setPath(_draw_veil(placed.shown) if self._document.puzzle.design.picture else QPainterPath())
        self.changed.emit()

    def _restyle(self) -> None:
        self.items["front"].setPen(pen(self._canvas.lines.ink))
        self.items["back"].setPen(pen(_BACK))


def _draw_veil(engravings: list[Shown]) -> QPainterPath:
    veil = QPainterPath()
    veil.setFillRule(Qt.FillRule.WindingFill)
    for shown in engravings:
        if shown.side == "back":
            veil.addRoundedRect(rect_of(shown.bounds).adjusted(-1.5, -1.5, 1.5, 1.5), 1.5, 1.5)
    return veil


def _place(puzzle: Puzzle, progress: Progress) -> Placed:
    from jigsawstudio.cam.lettering.placing import place_engravings
    from jigsawstudio.cam.tray.notches import add_notches

    try:
        inscriptions, notes = place_engravings(puzzle.design, add_notches(puzzle)[0].cut, progress)
    except InputError as error:
        return Placed(trouble=str(error))
    shown = []
    for each in inscriptions:
        paths, pose = each.readable, each.pose
        shown.append(
            Shown(each.source, each.side, path_of(paths), bezier.bounds(paths.curves), pose.point, pose.height)
        )
    return Placed(shown, notes)

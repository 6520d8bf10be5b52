"""The finger notches on the canvas. They are no part of the cut, so they are drawn over it."""

from functools import partial

import shapely
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QGraphicsPathItem

from jigsawstudio.geometry.chains import NO_CHAINS, Chains
from jigsawstudio.gui.canvas.paths import area_path, path_of, pen
from jigsawstudio.gui.canvas.view import Canvas, CanvasLayer
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import PuzzleChange
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle

_FLATNESS = 0.02
Found = tuple[Chains, shapely.Geometry, list[Note]]
"""The arcs, the waste that they cut off, and what the user should know."""
_NONE: Found = NO_CHAINS, shapely.Polygon(), []


class NotchOverlay(QObject):
    changed = Signal()

    def __init__(self, document: Document, canvas: Canvas, tasks: Tasks) -> None:
        super().__init__(document)
        self._document, self._canvas, self._queue = document, canvas, tasks.new_queue(kernels=True)
        self.notes: list[Note] = []
        self._waste = canvas.add(QGraphicsPathItem(), CanvasLayer.CUT)
        self._waste.setPen(Qt.PenStyle.NoPen)
        self._waste.setZValue(-1)
        self.arcs = canvas.add(QGraphicsPathItem(), CanvasLayer.CUT)
        document.changed.connect(self._on_changed)
        canvas.lines.restyled.connect(self._restyle)
        self._restyle()
        self._look()

    def _on_changed(self, change: PuzzleChange) -> None:
        if change.cut_changed or change.fields & {"tray", "material"}:
            self._look()

    def _look(self) -> None:
        if self._document.puzzle.design.tray.notch:
            self._queue.submit(partial(_find, self._document.puzzle), self._take)
        else:
            self._queue.cancel()
            self._take(_NONE)

    def _take(self, found: Found) -> None:
        arcs, waste, self.notes = found
        self.arcs.setPath(path_of(arcs))
        self._waste.setPath(area_path(waste))
        self.changed.emit()

    def _restyle(self) -> None:
        self.arcs.setPen(pen(self._canvas.lines.ink))
        self._waste.setBrush(colors().canvas)


def _find(puzzle: Puzzle, progress: Progress) -> Found:
    from jigsawstudio.cam.tray.notches import find_notches

    cut, design = puzzle.cut, puzzle.design
    arcs, notes = find_notches(cut, design.tray.notch, design.material)
    if not len(arcs):
        return NO_CHAINS, shapely.Polygon(), notes
    (frame,) = cut.polygons(cut.is_frame.nonzero()[0][:1], _FLATNESS)
    beam = shapely.multilinestrings(arcs.flatten(_FLATNESS).linestrings()).buffer(3 * _FLATNESS)
    _, *bites = sorted(shapely.get_parts(frame - beam), key=lambda part: -part.area)
    return arcs, shapely.MultiPolygon(bites), notes

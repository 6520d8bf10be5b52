"""Size, pieces, and what cutting will take."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import PuzzleChange
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.controls import hint, label, wrapped_tip
from jigsawstudio.gui.widgets.wording import duration, sentence
from jigsawstudio.model.progress import Progress

_QUIET_MILLISECONDS = 250
_ROWS = {
    "size": ("Size", "The width and height of everything that is cut."),
    "pieces": ("Pieces", "Whimsies count; a frame does not."),
    "cut_length": ("Cut length", "How far the beam goes while it cuts."),
    "travel": ("Travel", "How far the head moves between cuts."),
    "pierces": ("Pierces", "How many times the beam starts a cut."),
    "time": ("Time", "An estimate of the laser's time, with its passes, its acceleration and the corners."),
}
"""The title and the tip of each figure."""
_OF_LAYOUT = ("cut_length", "travel", "pierces", "time")


class _Totals(NamedTuple):
    """A MachineJob works these out when first asked, which must not be in the GUI thread."""

    cut_length: float
    travel: float
    pierces: int
    seconds: float


class Summary(QWidget):
    """The tool path is laid out on a worker once the puzzle has stopped changing; until then its figures are dim."""

    def __init__(self, document: Document, tasks: Tasks, layouts: Layouts, units: Units) -> None:
        super().__init__()
        self._document, self._layouts, self._units = document, layouts, units
        self._queue, self._counter = tasks.new_queue(kernels=True), tasks.new_queue()
        self.current = False
        self._totals: _Totals | None = None
        self.values = {name: label("–", "figure") for name in _ROWS}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(7)
        for line, (name, value) in enumerate(self.values.items()):
            title, tip = _ROWS[name]
            for column, cell in enumerate((label(title, "hint"), value)):
                cell.setToolTip(wrapped_tip(tip))
                grid.addWidget(cell, line, column)
            value.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._trouble = hint()
        self._trouble.hide()
        grid.addWidget(self._trouble, len(_ROWS), 0, 1, 2)
        self._timer = timer(self, _QUIET_MILLISECONDS, self._lay_out)
        self._document.changed.connect(self._on_changed)
        self._layouts.machines_changed.connect(self._start_over)
        self._units.changed.connect(self._show)
        self._start_over()

    def _on_changed(self, change: PuzzleChange) -> None:
        if change.cut_changed or change.fields:
            self._start_over()

    def _start_over(self) -> None:
        cut = self._document.puzzle.cut
        self._queue.cancel()
        self._counter.submit(lambda _: cut.piece_count, self._take_count)
        self._timer.start()
        self._set_current(False)
        self._show()

    def _lay_out(self) -> None:
        puzzle = self._document.puzzle

        def work(progress: Progress) -> _Totals:
            layout = self._layouts.of(puzzle, None, progress)
            return _Totals(layout.cut_length, layout.travel, layout.pierces, layout.seconds)

        if self._document.busy:
            self._timer.start()
        elif puzzle.design.material.is_filament:  # nothing is cut
            self._take(None)
        else:
            self._queue.submit(work, self._take, lambda error: self._take(None, str(error)))

    def _take(self, totals: _Totals | None, trouble: str = "") -> None:
        self._totals = totals
        self._trouble.setText(sentence(trouble))
        self._trouble.setVisible(bool(trouble))
        self._set_current(True)
        self._show()

    def _set_current(self, current: bool) -> None:
        self.current = current
        for name in _OF_LAYOUT:
            self.values[name].setEnabled(current)

    def _take_count(self, count: int) -> None:
        self.values["pieces"].setText(f"{count:,}")

    def _show(self) -> None:
        totals, units = self._totals, self._units
        self.values["size"].setText(units.size(*self._document.puzzle.cut.size))
        texts = ["–"] * len(_OF_LAYOUT)
        if totals:
            lengths = map(units.distance, (totals.cut_length, totals.travel))
            texts = [*lengths, f"{totals.pierces:,}", duration(totals.seconds)]
        for name, text in zip(_OF_LAYOUT, texts, strict=True):
            self.values[name].setText(text)

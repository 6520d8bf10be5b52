"""Size, pieces, and what cutting will take."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.controls import hint, label, wrapped_tip
from jigsawstudio.gui.widgets.wording import duration, sentence
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle

_QUIET_MILLISECONDS = 250
_ROWS = {
    "Size": "The width and height of everything that is cut.",
    "Pieces": "Whimsies count; a frame does not.",
    "Cut length": "How far the beam goes while it cuts.",
    "Travel": "How far the head moves between cuts.",
    "Pierces": "How many times the beam starts a cut.",
    "Time": "An estimate from the material's cutting speed, the travel and the pierces.",
}
_OF_LAYOUT = tuple(_ROWS)[2:]


class _Totals(NamedTuple):
    """A MachineJob works these out when first asked, which must not be in the GUI thread."""

    cut_length: float
    travel: float
    pierces: int
    seconds: float


class Figures(QWidget):
    """The tool path is laid out on a worker once the puzzle has stopped changing; until then its figures are dim."""

    def __init__(self, document: Document, tasks: Tasks, layouts: Layouts, units: Units) -> None:
        super().__init__()
        self._document, self._layouts, self._units = document, layouts, units
        self._queue, self._counter = tasks.new_queue(kernels=True), tasks.new_queue()
        self._puzzle: Puzzle | None = None
        self._totals: _Totals | None = None
        self.values = {title: label("–", "figure") for title in _ROWS}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(7)
        for line, (title, value) in enumerate(self.values.items()):
            for column, cell in enumerate((label(title, "hint"), value)):
                cell.setToolTip(wrapped_tip(_ROWS[title]))
                grid.addWidget(cell, line, column)
            value.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._trouble = hint()
        self._trouble.hide()
        grid.addWidget(self._trouble, len(_ROWS), 0, 1, 2)
        self._timer = timer(self, _QUIET_MILLISECONDS, self._lay_out)
        self._document.changed.connect(self._on_changed)
        self._units.changed.connect(self._show)
        self._on_changed()

    @property
    def current(self) -> bool:
        return self.values["Time"].isEnabled()

    def _on_changed(self) -> None:
        old, new = self._puzzle, self._document.puzzle
        if old is None or old.cut is not new.cut or old.design != new.design:
            self._puzzle = new
            self._queue.cancel()
            self._counter.submit(lambda _: new.cut.piece_count, self._take_count)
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
        else:
            self._queue.submit(work, self._take, lambda error: self._take(None, str(error)))

    def _take(self, totals: _Totals | None, trouble: str = "") -> None:
        self._totals = totals
        self._trouble.setText(sentence(trouble))
        self._trouble.setVisible(bool(trouble))
        self._set_current(True)
        self._show()

    def _set_current(self, current: bool) -> None:
        for title in _OF_LAYOUT:
            self.values[title].setEnabled(current)

    def _take_count(self, count: int) -> None:
        self.values["Pieces"].setText(f"{count:,}")

    def _show(self) -> None:
        totals, units = self._totals, self._units
        self.values["Size"].setText(units.size(*self._document.puzzle.cut.size))
        texts = ["–"] * len(_OF_LAYOUT)
        if totals:
            lengths = map(units.distance, (totals.cut_length, totals.travel))
            texts = [*lengths, f"{totals.pierces:,}", duration(totals.seconds)]
        for title, text in zip(_OF_LAYOUT, texts, strict=True):
            self.values[title].setText(text)

"""Choose how to cut, see the sheets, and write the files."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFrame,
    QGraphicsPathItem,
    QGridLayout,
    QPushButton,
    QScrollArea,
)

from jigsawstudio.gui.canvas.navigation import NavigableView
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.features.machine.job_item import CuttingJob, JobItem
from jigsawstudio.gui.features.machine.machine_form import MachineForm
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.preferences import Preferences
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import column, hint, label, row, wrapped_tip
from jigsawstudio.gui.widgets.keys import ENTER
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.gui.widgets.wording import duration, sentence
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.units import number_of
from jigsawstudio.writers.exporting import CUT_WRITERS, Exported, cut_paths, export_files

_FORMATS = {
    ".svg": "The cut file, with true curves.",
    ".dxf": "The cut file, for CAD and CAM programs and RDWorks.",
    ".pdf": "The picture at true size, to print in register with the cut.",
    ".png": "A picture of the finished puzzle.",
}


class ExportDialog(QDialog):
    def __init__(
        self,
        document: Document,
        tasks: Tasks,
        layouts: Layouts,
        notifier: Notifier,
        dialogs: Dialogs,
        units: Units,
        preferences: Preferences,
        forms: Forms,
    ) -> None:
        super().__init__(dialogs.window)
        self._document, self._tasks, self._layouts = document, tasks, layouts
        self._notifier, self._dialogs, self._units = notifier, dialogs, units
        self._preferences = preferences
        self._queue = tasks.new_queue(kernels=True)
        self.piece: int | None = None
        self.job: CuttingJob | None = None
        self._had_picture = False

        self.form = MachineForm(document, notifier, units, forms)
        options = QScrollArea()
        options.setWidget(self.form)
        options.setWidgetResizable(True)
        options.setFrameShape(QFrame.Shape.NoFrame)
        options.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        options.setFixedWidth(316)

        self.view = NavigableView()
        self.view.setAccessibleName("The sheets")
        self.view.setDragMode(NavigableView.DragMode.ScrollHandDrag)
        self._root = QGraphicsPathItem()
        self.view.scene().addItem(self._root)
        self.lines = JobItem(self, self._root, travel=False)
        self.figures, self.notes, self.trouble = label(wrap=True), hint(), label(wrap=True)

        chosen = str(preferences.store.value("formats", ".svg"))
        self.formats = {suffix: QCheckBox(suffix[1:].upper()) for suffix in _FORMATS}
        for suffix, box in self.formats.items():
            box.setChecked(suffix in chosen)
            box.setToolTip(wrapped_tip(_FORMATS[suffix]))
            box.toggled.connect(self._enable)
        self.cancel, self.override, self.export = map(QPushButton, ("Close", "Export anyway…", "Export…"))
        self.override.setToolTip(wrapped_tip("Writes the files although the puzzle may not cut right."))
        self.export.setProperty("primary", True)
        self.export.setDefault(True)
        self.cancel.clicked.connect(self.reject)
        for button in (self.override, self.export):
            button.clicked.connect(self._write)

        grid = QGridLayout(self)
        grid.setContentsMargins(16, 16, 16, 14)
        grid.setSpacing(12)
        grid.addWidget(options, 0, 0, 2, 1)
        grid.addWidget(self.view, 0, 1)
        grid.addWidget(column(self.figures, self.notes, self.trouble), 1, 1)
        svg, dxf, pdf, png = self.formats.values()
        uses = [row(label(use, "hint"), *boxes) for use, *boxes in (("Cut", svg, dxf), ("Print", pdf), ("Show", png))]
        for use in uses:
            use.setContentsMargins(0, 0, 18, 0)
        grid.addWidget(row(*uses, None, self.cancel, self.override, self.export), 2, 0, 1, 2)
        grid.setRowStretch(0, 1)
        self.resize(1000, 660)
        self._document.changed.connect(self._lay_out)
        self._queue.progressed.connect(lambda stage, done: self.figures.setText(f"{stage}… {done:.0%}"))
        notifier.complained.connect(self._show_trouble)
        self.finished.connect(self._queue.cancel)

    def begin(self, piece: int | None) -> None:
        """`piece` is the number of the only piece to export."""
        self.piece = piece
        self.setWindowTitle("Export" if piece is None else f"Export piece {piece}")
        has_picture = self._document.design.picture is not None
        if has_picture != self._had_picture:
            self.formats[".pdf"].setChecked(has_picture)
        self._had_picture = has_picture
        self.view.setBackgroundBrush(colors().canvas)
        self.lines.show(None)
        self._wait()
        self.open()
        self._document.when_ready(self._lay_out)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the bed's box confirms the bed, and does not export."""
        if not (self.form.bed.hasFocus() and event.key() in ENTER):
            super().keyPressEvent(event)

    def _wait(self) -> None:
        self.job = None
        self.figures.setText("Laying out…")
        self.notes.hide()
        self.trouble.hide()
        self._enable()

    def _lay_out(self) -> None:
        if self.isVisible() and not self._document.busy:
            self._wait()
            work = partial(CuttingJob.of, self._layouts, self._document.puzzle, self.piece)
            self._queue.submit(work, self._take, self._fail)

    def _take(self, job: CuttingJob) -> None:
        self.job, layout, units = job, job.layout, self._units
        self.lines.show(job)
        self.view.set_subject(job.rect)
        self.view.fit()
        size = units.size(max(s.width for s in layout.sheets), max(s.height for s in layout.sheets))
        figures = (
            size if len(layout.sheets) == 1 else f"{len(layout.sheets)} sheets within {size}",
            f"cut {units.distance(layout.cut_length)}",
            f"travel {units.distance(layout.travel)}",
            number_of(layout.pierces, "pierce"),
            f"about {duration(layout.seconds)}",
        )
        self.figures.setText("  ·  ".join(figures))
        self.notes.setText(" ".join(f"{note}." for note in layout.notes))
        self.notes.setVisible(bool(layout.notes))
        if faults := job.puzzle.faults:
            count = f"{len(faults)} faults remain, the first" if len(faults) > 1 else "A fault remains"
            self._show_trouble(InputError(f"{count}: {faults[0]}. Close this and choose Fix, or export anyway"))
        self._enable()

    def _fail(self, error: Exception) -> None:
        self.lines.show(None)
        self.figures.clear()
        self._show_trouble(error)

    def _show_trouble(self, error: Exception) -> None:
        self.trouble.setText(f"{sentence(str(error))}.")
        self.trouble.setStyleSheet(f"color: {colors().fault.name()}")
        self.trouble.show()

    def _suffixes(self) -> list[str]:
        return [suffix for suffix, box in self.formats.items() if box.isChecked()]

    def _enable(self) -> None:
        ready, faulty = bool(self.job and self._suffixes()), bool(self._document.puzzle.faults)
        self.export.setEnabled(ready and not faulty)
        self.override.setEnabled(ready)
        self.override.setVisible(faulty)

    def _write(self) -> None:
        job, suffixes, saved = self.job, self._suffixes(), self._document.path
        assert job
        name = (saved.stem if saved else "puzzle") + ("" if self.piece is None else f"-piece-{self.piece}")
        chosen = self._dialogs.ask_save_path(self.windowTitle(), name + suffixes[0], suffixes)
        if chosen is None:
            return
        paths = [chosen if chosen.suffix.lower() == suffix else chosen.with_suffix(suffix) for suffix in suffixes]
        if self._may_write(job, paths, chosen):
            self._preferences.store.setValue("formats", " ".join(suffixes))
            work = partial(export_files, job.puzzle, paths, self.piece, force=True, layout=job.layout)
            self._tasks.files.submit(work, self._report)
            self.accept()

    def _may_write(self, job: CuttingJob, paths: list[Path], chosen: Path) -> bool:
        """The file dialog has asked about one name only."""
        names = (cut_paths(job.layout, path) if path.suffix.lower() in CUT_WRITERS else [path] for path in paths)
        taken = [path for group in names for path in group if path != chosen and path.exists()]
        return not taken or bool(
            self._dialogs.confirm(f"Replace {_listed(taken)}?", "The old files will be lost.", "Replace")
        )

    def _report(self, exported: Exported) -> None:
        self._notifier.say(f"Exported {_listed(list(exported.paths))}")


def _listed(paths: list[Path]) -> str:
    names = [path.name for path in paths]
    return ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3} more files"

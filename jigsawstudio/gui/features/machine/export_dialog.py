"""Choose how to cut, see the sheets, and write the files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFrame,
    QGraphicsPathItem,
    QGridLayout,
    QPushButton,
    QScrollArea,
    QWidget,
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
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.units import number_of
from jigsawstudio.pipeline.checking import ensure_checked
from jigsawstudio.writers.exporting import Exported, export_files, find_collisions, name_files
from jigsawstudio.writers.registry import FILE_WRITERS, Use, Writer

_WRITERS = [writer for writer in FILE_WRITERS if writer.use is not Use.KEEP]
_OPTIONS_WIDTH = 316
_SIZE = QSize(1000, 660)
_WINDOW_FRAME = QSize(24, 60)
"""Room on a small screen for the title bar and the borders."""
_MOST_NAMES = 4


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
        self._puzzle: Puzzle | None = None
        self._had_picture = self._writing = False

        self.form = MachineForm(document, notifier, units, forms)
        options = QScrollArea()
        options.setWidget(self.form)
        options.setWidgetResizable(True)
        options.setFrameShape(QFrame.Shape.NoFrame)
        options.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        options.setFixedWidth(_OPTIONS_WIDTH)

        self.view = NavigableView()
        self.view.setAccessibleName("The sheets")
        self.view.setDragMode(NavigableView.DragMode.ScrollHandDrag)
        self._root = QGraphicsPathItem()
        self.view.scene().addItem(self._root)
        self.lines = JobItem(self, self._root, travel=False)
        self.figures, self.notes, self.trouble = label(wrap=True), hint(), label(wrap=True)

        self.formats = {writer.suffix: self._make_format_box(writer) for writer in _WRITERS}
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
        uses = [self._make_format_row(use) for use in dict.fromkeys(writer.use for writer in _WRITERS)]
        grid.addWidget(row(*uses, None, self.cancel, self.override, self.export), 2, 0, 1, 2)
        grid.setRowStretch(0, 1)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - _WINDOW_FRAME))
        self._document.changed.connect(self._follow)
        self._document.activity_changed.connect(self._follow)
        self._queue.progressed.connect(lambda stage, done: self.figures.setText(f"{stage}… {done:.0%}"))
        notifier.complained.connect(self._show_trouble)
        self.finished.connect(self._queue.cancel)

    def _make_format_box(self, writer: Writer) -> QCheckBox:
        box = QCheckBox(writer.title)
        box.setChecked(writer.suffix in str(self._preferences.store.value("formats", _WRITERS[0].suffix)).split())
        box.setToolTip(wrapped_tip(writer.help))
        box.toggled.connect(self._refresh)
        return box

    def _make_format_row(self, use: Use) -> QWidget:
        boxes = (self.formats[writer.suffix] for writer in _WRITERS if writer.use is use)
        formats = row(label(use.value.capitalize(), "hint"), *boxes)
        formats.setContentsMargins(0, 0, 18, 0)
        return formats

    def begin(self, piece: int | None) -> None:
        """`piece` is the number of the only piece to export."""
        self.piece = piece
        self.setWindowTitle("Export" if piece is None else f"Export piece {piece}")
        has_picture = self._document.design.picture is not None
        if has_picture != self._had_picture:
            for writer in _WRITERS:
                if writer.use is Use.PRINT:
                    self.formats[writer.suffix].setChecked(has_picture)
        self._had_picture = has_picture
        self.view.setBackgroundBrush(colors().canvas)
        self.lines.show(None)
        self._wait()
        self.open()
        self._document.when_ready(self._follow)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the bed's box confirms the bed, and does not export."""
        if not (self.form.bed.hasFocus() and event.key() in ENTER):
            super().keyPressEvent(event)

    def _wait(self) -> None:
        self.job = self._puzzle = None
        self.figures.setText("Laying out…")
        self.trouble.hide()
        self._refresh()

    def _follow(self) -> None:
        """While the document works on a change, the job that is shown is out of date and cannot be written."""
        puzzle = None if self._document.busy else self._document.puzzle
        if not self.isVisible() or puzzle is self._puzzle:
            return
        self._queue.cancel()
        self._wait()
        self._puzzle = puzzle
        if puzzle:
            self._queue.submit(partial(self._prepare_job, puzzle, self.piece), self._take, self._fail)

    def _prepare_job(self, puzzle: Puzzle, piece: int | None, progress: Progress) -> CuttingJob:
        """Runs on a worker."""
        return CuttingJob.of(self._layouts, ensure_checked(puzzle), piece, progress)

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
        if faults := job.puzzle.faults:
            count = f"{len(faults)} faults remain, the first" if len(faults) > 1 else "A fault remains"
            self._show_trouble(InputError(f"{count}: {faults[0]}. Close this and choose Fix, or export anyway"))
        self._refresh()

    def _fail(self, error: Exception) -> None:
        self.lines.show(None)
        self.figures.clear()
        self._show_trouble(error)

    def _show_trouble(self, error: Exception) -> None:
        self.trouble.setText(f"{sentence(str(error))}.")
        self.trouble.setStyleSheet(f"color: {colors().fault.name()}")
        self.trouble.show()

    def _chosen_writers(self) -> list[Writer]:
        return [writer for writer in _WRITERS if self.formats[writer.suffix].isChecked()]

    def _refresh(self) -> None:
        """Only a job whose very cut was checked can be written, and one with faults only by the override."""
        job, writers = self.job, self._chosen_writers()
        can_write = bool(job and writers) and not self._writing
        faulty = bool(job and job.puzzle.faults)
        self.export.setEnabled(can_write and not faulty)
        self.override.setEnabled(can_write)
        self.override.setVisible(faulty)
        self.form.show_options_of(writers)
        notes = [*map(str, job.layout.notes), *_describe_extra_files(job, writers)] if job else []
        self.notes.setText(" ".join(f"{note}." for note in notes))
        self.notes.setVisible(bool(notes))

    def _write(self) -> None:
        job, saved = self.job, self._document.path
        assert job
        suffixes = [writer.suffix for writer in self._chosen_writers()]
        name = (saved.stem if saved else "puzzle") + ("" if self.piece is None else f"-piece-{self.piece}")
        chosen = self._dialogs.ask_save_path(self.windowTitle(), name + suffixes[0], suffixes)
        if chosen is None:
            return
        paths = [chosen if chosen.suffix.lower() == suffix else chosen.with_suffix(suffix) for suffix in suffixes]
        # The file dialog has asked about one name only.
        collisions = find_collisions(job.layout, job.puzzle.design.machine, paths)
        taken = [path for path in paths if path != chosen and path.exists()] + collisions
        if taken and not self._dialogs.confirm(
            f"Replace {_list_names(taken)}?", "The old files will be lost.", "Replace"
        ):
            return
        self._preferences.store.setValue("formats", " ".join(suffixes))
        work = partial(
            export_files,
            job.puzzle,
            paths,
            self.piece,
            force=True,
            layout=job.layout,
            inputs=self._document.inputs,
            replace=collisions,
        )
        self._set_writing(True)
        self._tasks.files.submit(work, self._report, self._report_refusal)

    def _set_writing(self, writing: bool) -> None:
        self._writing = writing
        self._refresh()

    def _report(self, exported: Exported) -> None:
        """A stale file could be cut by mistake, so that news stays until it is dismissed."""
        self._set_writing(False)
        news = ". ".join([f"Exported {_list_names(exported.paths)}", *map(str, exported.notes)])
        if exported.stale:
            self._notifier.complain(InputError(news))
        else:
            self._notifier.say(news)
        self.accept()

    def _report_refusal(self, error: Exception) -> None:
        """The dialog stays open, so that another name can be chosen."""
        self._set_writing(False)
        self._notifier.complain(error)


def _describe_extra_files(job: CuttingJob, writers: list[Writer]) -> list[str]:
    """A sentence on the files that a cut format brings besides the puzzle's own sheets, if there are any."""
    machine = job.puzzle.design.machine
    endings = (end for writer in writers for end in name_files(job.layout, machine, writer))
    parts = [part for part in dict.fromkeys(ending.strip("-0123456789") for ending in endings) if part]
    return [f"In files of their own: {', '.join(parts)}"] if parts else []


def _list_names(paths: Sequence[Path]) -> str:
    names = [path.name for path in paths]
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    shown = _MOST_NAMES - 1
    return f"{', '.join(names[:shown])} and {len(names) - shown} more files"

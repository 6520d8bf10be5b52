"""Choose how to cut, see the sheets, and write the files."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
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

from jigsawstudio.cam.beams import BeamsMissing
from jigsawstudio.cam.job import MachineJob
from jigsawstudio.cam.operations import Kind
from jigsawstudio.cam.plates import lay_out_plates
from jigsawstudio.gui.canvas.navigation import NavigableView
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.features.machine.grid_dialog import GridDialog
from jigsawstudio.gui.features.machine.job_item import CuttingJob, JobItem
from jigsawstudio.gui.features.machine.machine_form import MachineForm
from jigsawstudio.gui.features.machine.trouble import TroubleLabel
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.preferences import Preferences
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import column, hint, label, row, wrapped_tip
from jigsawstudio.gui.widgets.theme import colors
from jigsawstudio.gui.widgets.wording import duration
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.model.units import number_of
from jigsawstudio.pipeline.checking import ensure_checked
from jigsawstudio.writers.exporting import (
    Exported,
    check_job,
    export_files,
    find_collisions,
    name_files,
    needs_plates_only,
)
from jigsawstudio.writers.registry import FILE_WRITERS, LASER_WRITERS, Use, Writer

_WRITERS = [writer for writer in FILE_WRITERS if writer.use is not Use.KEEP]
_OPTIONS_WIDTH = 316
_SIZE = QSize(1000, 660)
_WINDOW_FRAME = QSize(24, 60)
"""Room on a small screen for the title bar and the borders."""
_MOST_NAMES = 4

LayOut = Callable[[Puzzle, int | None, Progress], MachineJob]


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
        self._preferences, self._forms = preferences, forms
        self._queue = tasks.new_queue(kernels=True)
        self.piece: int | None = None
        self.job: CuttingJob | None = None
        self._puzzle: Puzzle | None = None
        self._had_picture = self._had_filament = self._writing = self._shows_plates = False

        self.form = MachineForm(document, layouts, notifier, dialogs, units, forms)
        self.form.beams.grid_button.clicked.connect(self._offer_grid)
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
        self.figures, self.notes, self.trouble = label(wrap=True), hint(), TroubleLabel(notifier)
        self.lack = TroubleLabel()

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
        uses = [self._make_format_row(use) for use in dict.fromkeys(writer.use for writer in _WRITERS)]
        grid.addWidget(row(*uses, None), 0, 0, 1, 2)
        grid.addWidget(options, 1, 0, 3, 1)
        grid.addWidget(self.view, 1, 1)
        grid.addWidget(column(self.figures, self.notes, self.lack, self.trouble), 2, 1)
        grid.addWidget(row(None, self.cancel, self.override, self.export), 3, 1)
        grid.setRowStretch(1, 1)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - _WINDOW_FRAME))
        self._document.changed.connect(self._follow)
        self._document.activity_changed.connect(self._follow)
        self._queue.progressed.connect(lambda stage, done: self.figures.setText(f"{stage}… {done:.0%}"))
        layouts.machines_changed.connect(self._lay_out_again)
        tasks.files.busy_changed.connect(self._notice_end_of_writing)
        self.finished.connect(self._drop_job)

    def _make_format_box(self, writer: Writer) -> QCheckBox:
        box = QCheckBox(writer.title)
        box.setChecked(writer.suffix in str(self._preferences.store.value("formats", _WRITERS[0].suffix)).split())
        box.setToolTip(wrapped_tip(writer.help))
        box.toggled.connect(self._change_formats)
        return box

    def _make_format_row(self, use: Use) -> QWidget:
        boxes = (self.formats[writer.suffix] for writer in _WRITERS if writer.use is use)
        formats = row(label(use.value[0].upper() + use.value[1:], "hint"), *boxes)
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
        has_filament = self._document.design.material.is_filament
        if has_filament != self._had_filament:
            first = next(writer for writer in _WRITERS if writer.use is (Use.BUILD if has_filament else Use.CUT))
            for writer in _WRITERS:
                if writer.per_sheet:
                    self.formats[writer.suffix].setChecked(writer is first)
        self._had_picture, self._had_filament = has_picture, has_filament
        self.view.setBackgroundBrush(colors().canvas)
        self.open()
        self._wait()
        self._document.when_ready(self._follow)

    @cached_property
    def grid_dialog(self) -> GridDialog:
        return GridDialog(self, self._document, self._tasks, self._notifier, self._dialogs, self._forms)

    def _offer_grid(self) -> None:
        self.grid_dialog.begin([writer.suffix for writer in self._chosen_writers() if writer in LASER_WRITERS])

    def _change_formats(self) -> None:
        if needs_plates_only(self._chosen_writers()) != self._shows_plates:
            self._lay_out_again()
        self._refresh()

    def _lay_out_again(self) -> None:
        self._wait()
        self._follow()

    def _wait(self) -> None:
        self.job = self._puzzle = None
        self.figures.setText("Laying out…")
        self.trouble.hide()
        self._refresh()

    def _drop_job(self) -> None:
        self._queue.cancel()
        self._wait()
        self.lines.show(None)

    def _follow(self) -> None:
        """While the document works on a change, the job that is shown is out of date and cannot be written."""
        puzzle = None if self._document.busy else self._document.puzzle
        if not self.isVisible() or puzzle is self._puzzle:
            return
        self._queue.cancel()
        self._wait()
        self._puzzle, self._shows_plates = puzzle, needs_plates_only(self._chosen_writers())
        if puzzle:
            lay_out = lay_out_plates if self._shows_plates else self._layouts.of
            self._queue.submit(partial(_prepare_job, lay_out, puzzle, self.piece), self._take, self._fail)

    def _take(self, job: CuttingJob) -> None:
        self.job = job
        self.lines.show(job)
        self.view.set_subject(job.rect)
        self.view.fit()
        self.figures.setText("  ·  ".join(_list_figures(job.layout, self._units)))
        self.form.beams.show_scoring(any(operation.kind == Kind.SCORE for operation in job.layout.operations))
        if faults := job.puzzle.faults:
            count = f"{len(faults)} faults remain, the first" if len(faults) > 1 else "A fault remains"
            self.trouble.show_error(InputError(f"{count}: {faults[0]}. Close this and choose Fix, or export anyway"))
        self._refresh()

    def _fail(self, error: Exception) -> None:
        self.lines.show(None)
        self.figures.clear()
        self.trouble.show_error(error)

    def _chosen_writers(self) -> list[Writer]:
        return [writer for writer in _WRITERS if self.formats[writer.suffix].isChecked()]

    def _refresh(self) -> None:
        """Only a job whose very cut was checked can be written, and one with faults only by the override."""
        job, writers = self.job, self._chosen_writers()
        advice, lack = _check_laser(job, writers) if job else ((), None)
        self.lack.setVisible(bool(lack))
        if lack:
            self.lack.show_error(lack)
        can_write = bool(job and writers) and not (self._writing or lack)
        faulty = bool(job and job.puzzle.faults)
        self.export.setEnabled(can_write and not faulty)
        self.override.setEnabled(can_write)
        self.override.setVisible(faulty)
        self.form.show_options_of(writers)
        notes = [*map(str, job.layout.notes + advice), *_describe_extra_files(job, writers)] if job else []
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
        self._tasks.files.submit(work, self._report)  # after a refusal the dialog stays open, for another name

    def _set_writing(self, writing: bool) -> None:
        self._writing = writing
        self._refresh()

    def _notice_end_of_writing(self) -> None:
        """A task that is cancelled from the status bar calls nobody back."""
        if self._writing and not self._tasks.files.busy:
            self._set_writing(False)

    def _report(self, exported: Exported) -> None:
        """A stale file could be cut by mistake, so that news stays until it is dismissed."""
        news = ". ".join([f"Exported {_list_names(exported.paths)}", *map(str, exported.notes)])
        if exported.stale:
            self._notifier.complain(InputError(news))
        else:
            self._notifier.say(news)
        self.accept()


def _prepare_job(lay_out: LayOut, puzzle: Puzzle, piece: int | None, progress: Progress) -> CuttingJob:
    """Runs on a worker."""
    puzzle = ensure_checked(puzzle)
    return CuttingJob.of(puzzle, lay_out(puzzle, piece, progress))


def _check_laser(job: CuttingJob, writers: list[Writer]) -> tuple[tuple[Note, ...], InputError | None]:
    """What to tell of running the job from these formats, or else why it cannot be run."""
    try:
        return check_job(job.layout, job.puzzle.design.machine, writers), None
    except BeamsMissing as error:
        return (), InputError(f"{error.lack}. Enter them under Speed and power; a test grid finds them")
    except InputError as error:
        return (), error


def _list_figures(layout: MachineJob, units: Units) -> list[str]:
    sheets = layout.sheets
    size = units.size(max(sheet.width for sheet in sheets), max(sheet.height for sheet in sheets))
    extent = size if len(sheets) == 1 else f"{len(sheets)} {'plates' if layout.is_printed else 'sheets'} within {size}"
    if layout.is_printed:
        return [extent, number_of(sum(len(plate.solids) for plate in sheets), "solid")]
    lengths = f"cut {units.distance(layout.cut_length)}", f"travel {units.distance(layout.travel)}"
    return [extent, *lengths, number_of(layout.pierces, "pierce"), f"about {duration(layout.seconds)}"]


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

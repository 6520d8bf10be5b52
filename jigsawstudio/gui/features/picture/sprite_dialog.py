"""Exporting the pieces as images."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFileDialog, QVBoxLayout

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import hint
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.writers.registry import PieceImages
from jigsawstudio.writers.safeguards import Collision, list_paths


class SpriteDialog(QDialog):
    def __init__(self, document: Document, tasks: Tasks, notifier: Notifier, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self._document, self._tasks, self._notifier, self._dialogs = document, tasks, notifier, dialogs
        self.setWindowTitle("Export piece images")
        self.atlas = QCheckBox("Pack them into an &atlas")
        self.bevel = QCheckBox("Add a &bevel highlight")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export = buttons.addButton("Choose folder…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.export.setProperty("primary", True)
        buttons.accepted.connect(self._ask_for_folder)
        buttons.rejected.connect(self.reject)
        about = hint(
            "For games. Each piece becomes a PNG at the picture's full resolution, "
            "and pieces.json gives its place, neighbours, sides and outline."
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(10)
        for widget in (about, self.atlas, self.bevel, buttons):
            layout.addWidget(widget)
        self.setMinimumWidth(360)

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder for the piece images"):
            self.accept()
            target = PieceImages(Path(folder), self.atlas.isChecked(), self.bevel.isChecked())
            self._document.when_ready(lambda: self._export(self._document.puzzle, target))

    def _export(self, puzzle: Puzzle, target: PieceImages, replace: Sequence[Path] = ()) -> None:
        work = partial(_write_images, puzzle, target, self._document.inputs, replace)
        self._tasks.files.submit(work, partial(self._report, puzzle, target), partial(self._fail, puzzle, target))

    def _report(self, puzzle: Puzzle, target: PieceImages, notes: Sequence[Note]) -> None:
        done = f"Exported {len(puzzle.cut.pieces):,} piece images and pieces.json to {target.folder}"
        self._notifier.say(". ".join([done, *map(str, notes)]))

    def _fail(self, puzzle: Puzzle, target: PieceImages, error: Exception) -> None:
        """The files' names are known only once the images are made, so the question about them comes late."""
        if not isinstance(error, Collision):
            self._notifier.complain(error)
            return
        question = f"Replace {list_paths([Path(path.name) for path in error.paths])}?"
        if self._dialogs.confirm(question, "They may be your own work, and will be lost.", "Replace"):
            self._export(puzzle, target, error.paths)


def _write_images(
    puzzle: Puzzle, target: PieceImages, inputs: Sequence[Path], replace: Sequence[Path], progress: Progress
) -> tuple[Note, ...]:
    from jigsawstudio.pipeline.checking import ensure_checked
    from jigsawstudio.writers.exporting import export_files

    # Images are not cut, so faults do not stand in their way.
    puzzle = ensure_checked(puzzle)
    return export_files(puzzle, [target], progress=progress, force=True, inputs=inputs, replace=replace).notes

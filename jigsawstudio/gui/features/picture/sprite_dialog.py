"""Exporting the pieces as images."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFileDialog, QVBoxLayout

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import hint
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle


class SpriteDialog(QDialog):
    def __init__(self, document: Document, tasks: Tasks, notifier: Notifier, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self._document, self._tasks, self._notifier = document, tasks, notifier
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
            self._document.when_ready(
                partial(self._export, Path(folder), self.atlas.isChecked(), self.bevel.isChecked())
            )

    def _export(self, folder: Path, atlas: bool, bevel: bool) -> None:
        puzzle = self._document.puzzle
        message = f"Exported {len(puzzle.cut.pieces):,} piece images and pieces.json to {folder}"
        self._tasks.files.submit(partial(_write, puzzle, folder, atlas, bevel), lambda _: self._notifier.say(message))


def _write(puzzle: Puzzle, folder: Path, atlas: bool, bevel: bool, progress: Progress) -> None:
    from jigsawstudio.pipeline.checking import ensure_checked
    from jigsawstudio.writers.exporting import export_files
    from jigsawstudio.writers.registry import PieceImages

    export_files(ensure_checked(puzzle), [PieceImages(folder, atlas, bevel)], progress=progress, force=True)

"""Cutting around the subject and going back, and asking before the model is fetched."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.cut_out import CutOut
from jigsawstudio.model.design import Design
from jigsawstudio.model.progress import Progress
from jigsawstudio.pictures.network import weights
from jigsawstudio.pipeline.fitting import fit_to_outline
from jigsawstudio.pipeline.photos import drop_replaced_cut_out, study_photo

_FITTED = ("cut_out", "outline", "picture", "pieces", "grid", "piece_size", "whimsies")
"""The fields that a cut-out changes. The user may change the others meanwhile."""


class Cutter(QObject):
    busy_changed = Signal()

    def __init__(self, document: Document, tasks: Tasks, notifier: Notifier, dialogs: Dialogs) -> None:
        super().__init__(document)
        self._document, self._notifier, self._dialogs = document, notifier, dialogs
        self._queue = tasks.new_queue(kernels=True)
        self._queue.busy_changed.connect(self.busy_changed)
        document.replaced.connect(self._queue.cancel)
        tasks.show_progress(self._queue, self._queue.cancel)

    @property
    def busy(self) -> bool:
        return self._queue.busy

    def cut(self) -> None:
        if picture := self._document.design.picture:
            self._queue.submit(partial(_needs_download, picture.file), self._cut_or_ask)

    def uncut(self) -> None:
        """Back to the shape that the puzzle had before."""
        self._queue.cancel()
        design = self._document.design
        if design.cut_out:
            bare = drop_replaced_cut_out(design.but(outline=replace(design.outline, file=None)))
            self._fit("Stop cutting around the subject", bare.but(cut_out=None))

    def _cut_or_ask(self, needs_download: bool) -> None:
        if needs_download:
            self._ask_for_model()
        else:
            self._start()

    def _ask_for_model(self) -> None:
        question, cancel = "Fetch the model that finds a subject in a real scene?", QMessageBox.StandardButton.Cancel
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Jigsaw Studio", question, cancel, self._dialogs.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(
            f"This photo's background is not plain. The model {weights.REPOSITORY} ({weights.SIZE}) is fetched once "
            "from Hugging Face, and runs on this computer. Your photo is sent nowhere.\n\n"
            "Without it, the subject is guessed from its colours, and you correct it with a brush."
        )
        fetch = box.addButton(f"Fetch {weights.SIZE}", QMessageBox.ButtonRole.AcceptRole)
        choices: dict[object, Callable[[], object]] = {
            fetch: self._start,
            box.addButton("Choose its folder…", QMessageBox.ButtonRole.ActionRole): self._ask_for_folder,
            box.addButton("Do without", QMessageBox.ButtonRole.ActionRole): partial(self._start, use_model=False),
        }
        box.setDefaultButton(fetch)
        box.exec()
        box.deleteLater()
        if choice := choices.get(box.clickedButton()):
            choice()

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self._dialogs.window, f"The folder with {weights.FILE_NAME}"):
            self._queue.submit(lambda _: weights.choose_model_folder(folder), lambda _: self._start())

    def _start(self, use_model: bool = True) -> None:
        design = self._document.design
        outline = replace(design.outline, edge="plain", scale=1.0)  # any other edge would leave the subject's own
        self._fit("Cut around the subject", design.but(cut_out=CutOut(use_model=use_model), outline=outline))

    def _fit(self, step: str, design: Design) -> None:
        self._queue.submit(partial(_study_and_fit, design), partial(self._take, step))

    def _take(self, step: str, result: tuple[Design, list[str]]) -> None:
        (fitted, remarks), design = result, self._document.design
        if (design.picture and design.picture.file) != (fitted.picture and fitted.picture.file):
            return
        self._document.change_design(step, design.but(**{name: getattr(fitted, name) for name in _FITTED}))
        if remarks:
            self._notifier.say(". ".join(remarks) + ".")


def _needs_download(file: Asset, progress: Progress) -> bool:
    progress("Finding the subject", 0)
    from jigsawstudio.pictures.subjects.finding import needs_download

    return needs_download(file)


def _study_and_fit(design: Design, progress: Progress) -> tuple[Design, list[str]]:
    return fit_to_outline(study_photo(design, progress), progress)

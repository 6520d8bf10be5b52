"""Line art and lists of names from files, which are read on a worker."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.engraving.choice import EngravingChoice, divide_exactly
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.engraving import Engraving
from jigsawstudio.model.fault import Note
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.units import number_of
from jigsawstudio.readers import drawing


class EngravingFiles(QObject):
    def __init__(
        self, document: Document, tasks: Tasks, notifier: Notifier, dialogs: Dialogs, choice: EngravingChoice
    ) -> None:
        super().__init__(document)
        self._document, self._notifier, self._dialogs, self._choice = document, notifier, dialogs, choice
        self._queue = tasks.new_queue()
        document.replaced.connect(self._queue.cancel)

    def ask_for_line_art(self) -> None:
        if path := self._dialogs.ask_open_path("Engrave line art", drawing.SUFFIXES):
            self._queue.submit(partial(_read_line_art, path), self._take_line_art)

    def ask_for_names(self) -> None:
        from jigsawstudio.readers import names

        if path := self._dialogs.ask_open_path("Load names", names.SUFFIXES):
            self._queue.submit(lambda _: names.read_names(path), self._take_names)

    def _take_line_art(self, read: tuple[Asset, list[Note]]) -> None:
        file, notes = read
        self._choice.add(f"Engrave {file.name}", Engraving(file=file))
        if notes:
            self._notifier.say(" ".join(f"{note}." for note in notes))

    def _take_names(self, names: list[str]) -> None:
        """The list sets the count, unless the user has asked for an exact one that leaves pieces to spare."""
        document, chosen = self._document, self._choice.engraving
        if not chosen or chosen.on != "each":
            return
        design = self._choice.design_with(text="\n".join(names))
        has_enough = design.exact and document.puzzle.cut.piece_count >= len(names)
        recounts = document.style is not None and not (has_enough or design.outline.whole_parts)
        document.change_design("Load names", divide_exactly(design, len(names)) if recounts else design)
        if recounts and document.design.pieces == len(names):
            self._notifier.say(f"The puzzle now has exactly {number_of(len(names), 'piece')}, one for each name.")


def _read_line_art(path: Path, progress: Progress) -> tuple[Asset, list[Note]]:
    from jigsawstudio.cam.lettering.artwork import read_line_art

    file = Asset.read(path)
    return file, file.derive(read_line_art)[1]

"""Adding whimsies as fast as they are clicked."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.events import Cause, PuzzleChange
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.regions.whimsies.motifs import title_of


class _Batch:
    """Whimsies that were asked for before the first of them was in place."""

    def __init__(self, present: int) -> None:
        self.present_before, self.asked, self.tried = present, 0, 0


class WhimsyAdder(QObject):
    """Each waits its turn and is an undo step of its own, so one that finds no room costs none of the others theirs."""

    started = Signal(int)
    """The index of the whimsy that is being added."""

    def __init__(self, document: Document, notifier: Notifier) -> None:
        super().__init__(document)
        self._document, self._notifier = document, notifier
        self._batch: _Batch | None = None
        document.changed.connect(self._on_changed)

    def add(self, whimsy: Whimsy) -> None:
        batch = self._batch = self._batch or _Batch(len(self._document.design.whimsies))
        batch.asked += 1
        self._document.when_ready(partial(self._start, batch, whimsy))

    def _start(self, batch: _Batch, whimsy: Whimsy) -> None:
        if batch is not self._batch:
            return
        design = self._document.design
        batch.tried += 1
        self.started.emit(len(design.whimsies))
        self._document.change_design(f"Add {title_of(whimsy)}", design.but(whimsies=(*design.whimsies, whimsy)))
        self._document.when_ready(partial(self._report, batch))

    def _report(self, batch: _Batch) -> None:
        if batch is not self._batch or batch.tried < batch.asked:
            return
        self._batch = None
        added = max(len(self._document.design.whimsies) - batch.present_before, 0)
        if batch.asked > 1 and added < batch.asked:
            advice = "choose Pack again to make room, or make the puzzle larger"
            self._notifier.complain(InputError(f"there was room for {added} of the {batch.asked} whimsies: {advice}"))

    def _on_changed(self, change: PuzzleChange) -> None:
        if change.cause in (Cause.OPEN, Cause.CANCEL, Cause.HISTORY):
            self._batch = None

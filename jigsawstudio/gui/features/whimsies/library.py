"""The Whimsies section."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.whimsies.adding import WhimsyAdder
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import hint, push_button, row, stack
from jigsawstudio.gui.widgets.keys import ENTER
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Whimsy
from jigsawstudio.pipeline.fitting import unplace
from jigsawstudio.readers.drawing import SUFFIXES
from jigsawstudio.regions.silhouette import MOST_MEGABYTES
from jigsawstudio.regions.whimsies.library.drawn import library_path
from jigsawstudio.regions.whimsies.motifs import library_names, motif_of

WHIMSY_TYPE = "application/x-jigsaw-whimsy"
_CELL, _COLUMNS = 46, 6
_NAME = Qt.ItemDataRole.AccessibleTextRole
_FILE_TIP = "Your own vector drawing. Lines inside the figure are engraved."
_SPREAD_TIP = "Gives every whimsy a new place, and the size that suits the pieces."


class Shelf(QListWidget):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Whimsy library")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setDragDropMode(QListWidget.DragDropMode.DragOnly)
        self.setIconSize(QSize(_CELL - 6, _CELL - 6))
        self.setGridSize(QSize(_CELL, _CELL))
        self.setFixedHeight(6 * _CELL + 8)
        self.itemClicked.connect(lambda item: self.picked.emit(item.data(_NAME)))

    def showEvent(self, event: QShowEvent) -> None:
        self._stock()
        super().showEvent(event)

    def _stock(self) -> None:
        """A row at a time, so that drawing the figures never stalls the window."""
        for name in library_names()[self.count() :][:_COLUMNS]:
            item = QListWidgetItem(QIcon(QIcon(str(library_path(name))).pixmap(self.iconSize() * 2)), "", self)
            item.setData(_NAME, name)
            item.setToolTip(name.title())
            item.setSizeHint(self.gridSize())
        if self.count() < len(library_names()):
            QTimer.singleShot(0, self, self._stock)

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        data = QMimeData()
        data.setData(WHIMSY_TYPE, items[0].data(_NAME).encode())
        return data

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Space) and self.currentItem():
            self.picked.emit(self.currentItem().data(_NAME))
        else:
            super().keyPressEvent(event)


class WhimsyLibrary(QWidget):
    def __init__(
        self,
        document: Document,
        tasks: Tasks,
        notifier: Notifier,
        dialogs: Dialogs,
        workspace: Workspace,
        adder: WhimsyAdder,
    ) -> None:
        super().__init__()
        self._document, self._notifier, self._dialogs = document, notifier, dialogs
        self._adder = adder
        self._queue = tasks.new_queue()
        self.shelf = Shelf()
        self.shelf.picked.connect(lambda name: adder.add(Whimsy(name=name)))
        self.from_file = push_button("From a file…", _FILE_TIP, self.ask_for_file)
        self.spread = push_button("Spread evenly", _SPREAD_TIP, self._spread)
        advice = hint("Click a figure to add it, or drag it to its place.")
        stack(self, advice, self.shelf, row(self.from_file, self.spread))
        self._section = workspace.add_section("whimsies", "Whimsies", self)
        self._document.design_changed.connect(self._refresh)
        self._refresh()

    def ask_for_file(self) -> None:
        if path := self._dialogs.ask_open_path("Load whimsy", SUFFIXES):
            self._queue.submit(lambda _: _read(path), self._adder.add, self._refuse)

    def _refuse(self, error: Exception) -> None:
        self._notifier.complain(InputError(str(error)) if isinstance(error, InputError) else error)

    def _spread(self) -> None:
        design = self._document.design
        self._document.change_design("Spread the whimsies", design.but(whimsies=unplace(design.whimsies)))

    def _refresh(self) -> None:
        count = len(self._document.design.whimsies)
        self.setEnabled(self._document.style is not None)
        self.spread.setEnabled(count > 0)
        self._section.set_summary(str(count) if count else "None")


def _read(path: Path) -> Whimsy:
    whimsy = Whimsy(file=Asset.read(path, MOST_MEGABYTES))
    motif_of(whimsy)
    return whimsy

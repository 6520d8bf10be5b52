"""The Whimsies section."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.whimsies.adding import WhimsyAdder
from jigsawstudio.gui.features.whimsies.browser import FigureBrowser
from jigsawstudio.gui.features.whimsies.packing import Packer, PackingPanel
from jigsawstudio.gui.forms.entry import TextField
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import push_button, row, stack
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.readers.drawing import SUFFIXES
from jigsawstudio.regions.silhouette import MOST_MEGABYTES
from jigsawstudio.regions.whimsies.lettering import MOST_LETTERS
from jigsawstudio.regions.whimsies.motifs import motif_of

_FILE_TIP = "Your own vector drawing. Lines inside the figure are engraved."
_SPREAD_TIP = "Gives every whimsy that is not locked a new place and size."
_TEXT_TIP = "Type a name or a date and press Enter, to add it as a whimsy."


class WhimsyLibrary(QWidget):
    def __init__(
        self,
        document: Document,
        tasks: Tasks,
        notifier: Notifier,
        dialogs: Dialogs,
        workspace: Workspace,
        forms: Forms,
        adder: WhimsyAdder,
        packer: Packer,
    ) -> None:
        super().__init__()
        self._document, self._notifier, self._dialogs = document, notifier, dialogs
        self._adder = adder
        self._queue = tasks.new_queue()
        self.browser = FigureBrowser(tasks, notifier, dialogs)
        self.browser.shelf.picked.connect(lambda name: adder.add(Whimsy(name=name)))
        self.from_file = push_button("From a file…", _FILE_TIP, self.ask_for_file)
        self.spread = push_button("Pack again", _SPREAD_TIP, lambda: packer.pack_again("Pack the whimsies again"))
        self.packing = PackingPanel(document, forms, self.browser, packer)
        self.text = TextField()
        self.text.setPlaceholderText("Add a name or date")
        self.text.setMaxLength(MOST_LETTERS)
        self.text.setToolTip(_TEXT_TIP)
        self.text.setAccessibleName("Name or date")
        self.text.returnPressed.connect(self._add_text)
        self.letters = QCheckBox("Separate letters")
        self.letters.setToolTip("Cuts a piece for each letter.")
        stack(self, self.browser, self.packing, row(self.text, self.letters), row(self.from_file, self.spread))
        self._section = workspace.add_section("whimsies", "Whimsies", self)
        self._document.design_changed.connect(self._refresh)
        self._refresh()

    def ask_for_file(self) -> None:
        if path := self._dialogs.ask_open_path("Load whimsy", SUFFIXES):
            self._queue.submit(lambda _: _read(path), self._adder.add, self._refuse)

    def _refuse(self, error: Exception) -> None:
        """The error's place is in the file, not on the canvas, so it is left out."""
        self._notifier.complain(InputError(str(error)) if isinstance(error, InputError) else error)

    def _add_text(self) -> None:
        if text := self.text.text().strip():
            self._adder.add(Whimsy(text=text, letters=self.letters.isChecked()))
            self.text.clear()

    def _refresh(self) -> None:
        count = len(self._document.design.whimsies)
        self.setEnabled(self._document.style is not None)
        self.spread.setEnabled(count > 0)
        self._section.set_summary(str(count) if count else "None")


def _read(path: Path) -> Whimsy:
    whimsy = Whimsy(file=Asset.read(path, MOST_MEGABYTES))
    motif_of(whimsy)
    return whimsy

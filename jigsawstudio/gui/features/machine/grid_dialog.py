"""Choose the ranges of a test grid, and write it."""

from msgspec.structs import replace
from PySide6.QtWidgets import QDialog, QPushButton, QVBoxLayout, QWidget

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.features.machine.trouble import TroubleLabel
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import hint, row
from jigsawstudio.model.power_grid import PowerGrid
from jigsawstudio.model.settings import Value
from jigsawstudio.writers.exporting import Exported, export_grid, list_sources

_WIDTH = 400
_ADVICE = (
    "Writes a row of squares for each speed and a column for each power. Run it on scrap, and stay with the machine. "
    "Then enter the values of the best square."
)


class GridDialog(QDialog):
    def __init__(
        self, parent: QWidget, document: Document, tasks: Tasks, notifier: Notifier, dialogs: Dialogs, forms: Forms
    ) -> None:
        super().__init__(parent)
        self._document, self._tasks, self._notifier, self._dialogs = document, tasks, notifier, dialogs
        self._grid = PowerGrid()
        self._suffixes: list[str] = []
        self.setWindowTitle("Test grid")
        self.form = forms.make_form(PowerGrid)
        self.form.controls["speeds"].setPlaceholderText("mm/s, such as 2-10")
        self.form.controls["powers"].setPlaceholderText("percent, such as 60-100")
        self.form.controls["operation"].setItemText(1, "Engrave")
        self.form.edited.connect(self._change)
        self.form.show_values(self._grid)
        self.trouble = TroubleLabel(notifier)
        self.cancel, self.export = map(QPushButton, ("Cancel", "Export…"))
        self.export.setProperty("primary", True)
        self.export.setDefault(True)
        self.cancel.clicked.connect(self.reject)
        self.export.clicked.connect(lambda: notifier.attempt(self._write))

        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 14)
        layout.setSpacing(10)
        for part in (hint(_ADVICE), self.form, self.trouble, row(None, self.cancel, self.export)):
            layout.addWidget(part)
        self.setMinimumWidth(_WIDTH)

    def begin(self, suffixes: list[str]) -> None:
        """`suffixes` are the formats on offer."""
        self._suffixes = suffixes
        self.trouble.hide()
        self.open()

    def _change(self, name: str, value: Value, gesture: object) -> None:
        self._grid = replace(self._grid, **{name: value})
        self.form.show_values(self._grid)

    def _write(self) -> None:
        grid, design = self._grid, self._document.design
        grid.list_speeds()  # a bad range is refused before a name is asked for
        grid.list_powers()
        name = f"grid-{design.material.name}{self._suffixes[0]}"
        if path := self._dialogs.ask_save_path("Export a test grid", name, self._suffixes):
            inputs = [*list_sources(self._document.puzzle), *self._document.inputs]
            self._tasks.files.submit(
                lambda _: export_grid(grid, [path], design.material, design.machine, inputs), self._report
            )

    def _report(self, exported: Exported) -> None:
        self._notifier.say(f"Exported {exported.paths[0].name}")
        self.accept()

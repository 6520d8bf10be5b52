"""Making a puzzle for each order of a list, or each photo of a folder."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHeaderView,
    QProgressBar,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)
from shiboken6 import isValid

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.tasks.queue import TaskQueue
from jigsawstudio.gui.widgets.controls import hint, label, push_button, row, wrapped_tip
from jigsawstudio.gui.widgets.icons import icon
from jigsawstudio.model.design import Design
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.units import number_of
from jigsawstudio.orders import reading
from jigsawstudio.orders.presets import title_of
from jigsawstudio.orders.templates import Template, find_template, list_templates
from jigsawstudio.writers.registry import FILE_WRITERS

if TYPE_CHECKING:
    from jigsawstudio.orders.batch import Batch

_USUAL_SUFFIXES = (".svg", ".pdf", ".png", ".jigsaw")
_NAME, _RESULT = 0, 1


class BatchDialog(QDialog):
    def __init__(self, document: Document, queue: TaskQueue, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self._document, self._queue, self._dialogs = document, queue, dialogs
        self._orders: reading.OrderList | None = None
        self._contact_sheet = Path()
        self.setWindowTitle("Batch of orders")
        self.resize(720, 520)

        self.template = QComboBox()
        self.template.addItem("The open design", "")
        for name in list_templates():
            self.template.addItem(title_of(name), name)
        self.choose_list = push_button("Choose a &list…", "A CSV file from a spreadsheet", self._ask_for_list)
        self.choose_photos = push_button("Choose a folder of &photos…", "One order for each", self._ask_for_photos)
        self.formats = {writer.suffix: QCheckBox(writer.title) for writer in FILE_WRITERS}
        for suffix, box in self.formats.items():
            box.setChecked(suffix in _USUAL_SUFFIXES)
            box.toggled.connect(self._show_state)
        form = QFormLayout()
        form.addRow("&Template", self.template)
        form.addRow("Orders", row(self.choose_list, self.choose_photos, None))
        form.addRow("", hint("A list has a column “name”, and any of “picture”, “text”, “seed”, “pieces” and “size”."))
        form.addRow("Files", row(*self.formats.values(), None))

        self.table = QTreeWidget()
        self.table.setHeaderLabels(["Order", "Result"])
        self.table.setRootIsDecorated(False)
        self.table.header().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.ResizeToContents)
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        self.status = label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.proof = buttons.addButton("Open the &contact sheet", QDialogButtonBox.ButtonRole.ActionRole)
        self.proof.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._contact_sheet)))
        self.proof.hide()
        self.start = buttons.addButton("&Make them in…", QDialogButtonBox.ButtonRole.ActionRole)
        self.start.setProperty("primary", True)
        self.start.clicked.connect(self._ask_for_target)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(10)
        layout.addLayout(form)
        for widget in (self.table, self.progress, self.status, buttons):
            layout.addWidget(widget)
        queue.progressed.connect(self._show_progress)
        queue.busy_changed.connect(self._show_state)
        self.finished.connect(queue.cancel)
        self._show_state()

    def _ask_for_list(self) -> None:
        if path := self._dialogs.ask_open_path("Choose a list of orders", reading.SUFFIXES):
            self._read(path)

    def _ask_for_photos(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder of photos"):
            self._read(Path(folder))

    def _read(self, path: Path) -> None:
        self._orders = None
        self.table.clear()
        self._queue.submit(lambda _: reading.read_orders(path), self._show_orders, self._show_error)

    def _show_orders(self, orders: reading.OrderList) -> None:
        self._orders = orders
        self.table.addTopLevelItems([_make_row(order.name, order.problem, bool(order.problem)) for order in orders])
        unused = f" These columns are not used: {', '.join(orders.ignored)}." if orders.ignored else ""
        self.status.setText(f"{number_of(len(orders), 'order')} to make.{unused}")
        self._show_state()

    def _ask_for_target(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder for the orders' files"):
            self._document.when_ready(partial(self._run, Path(folder)))

    def _run(self, folder: Path) -> None:
        if not (isValid(self) and self.isVisible()) or self._orders is None:  # closed while it waited for the puzzle
            return
        puzzle, name = self._document.puzzle, self.template.currentData()
        suffixes = [suffix for suffix, box in self.formats.items() if box.isChecked()]
        work = partial(_make_orders, name or Template.of(puzzle), puzzle.design, self._orders, folder, suffixes)
        self.status.setText("Making the orders. Closing this window stops the batch.")
        self.proof.hide()
        self._queue.submit(work, self._show_batch, self._show_error)

    def _show_batch(self, batch: "Batch") -> None:
        self.table.clear()
        for outcome in batch.outcomes:
            result = ". ".join([outcome.describe(), *outcome.notes])
            self.table.addTopLevelItem(_make_row(outcome.order.name, result, bool(outcome.problem)))
        made = len(batch.outcomes) - len(batch.failed)
        self.status.setText(f"Made {made:,} of {number_of(len(batch.outcomes), 'order')}.")
        self._contact_sheet = batch.contact_sheet
        self.proof.show()

    def _show_error(self, error: Exception) -> None:
        self.status.setText(str(error))

    def _show_progress(self, _: str, done: float) -> None:
        self.progress.setValue(round(100 * done))

    def _show_state(self) -> None:
        busy = self._queue.busy
        self.progress.setVisible(busy)
        for control in (self.template, self.choose_list, self.choose_photos, *self.formats.values()):
            control.setEnabled(not busy)
        has_format = any(box.isChecked() for box in self.formats.values())
        self.start.setEnabled(not busy and has_format and self._orders is not None)


def _make_row(name: str, result: str, failed: bool) -> QTreeWidgetItem:
    item = QTreeWidgetItem([name, f"Not made: {result}" if failed else result])
    item.setToolTip(_RESULT, wrapped_tip(result))
    if failed:
        item.setIcon(_RESULT, icon("warning"))
    return item


def _make_orders(
    template: Template | str,
    open_design: Design,
    orders: reading.OrderList,
    folder: Path,
    suffixes: list[str],
    progress: Progress,
) -> "Batch":
    from jigsawstudio.orders.batch import run_batch

    if isinstance(template, str):
        template = find_template(template).for_workshop(open_design)
    return run_batch(template, orders, folder, suffixes, progress)

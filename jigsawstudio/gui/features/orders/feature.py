"""Adds templates and batches to the File menu."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QInputDialog

from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.services.actions import Action
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.openers import Openers
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.design import Design
from jigsawstudio.model.order import Order
from jigsawstudio.model.progress import Progress
from jigsawstudio.model.puzzle import Puzzle


class Orders(QObject):
    """The dialogs are imported when first opened, so that they do not slow the launch."""

    def __init__(
        self, document: Document, tasks: Tasks, notifier: Notifier, dialogs: Dialogs, openers: Openers
    ) -> None:
        super().__init__(document)
        self._document, self._tasks, self._notifier = document, tasks, notifier
        self._dialogs, self._openers = dialogs, openers
        self._batches = tasks.new_queue(kernels=True)

    def choose_template(self) -> None:
        from jigsawstudio.gui.features.orders.template_dialog import TemplateDialog

        dialog = TemplateDialog(self._dialogs)
        dialog.accepted.connect(lambda: self._start(dialog.name, dialog.order))
        _show_once(dialog)

    def open_batch(self) -> None:
        from jigsawstudio.gui.features.orders.batch_dialog import BatchDialog

        _show_once(BatchDialog(self._document, self._batches, self._dialogs))

    def save_template(self) -> None:
        from jigsawstudio.orders.templates import find_own_path

        name, accepted = QInputDialog.getText(self._dialogs.window, "Save as template", "Name")
        if not accepted:
            return
        path = find_own_path(name)
        question = f"Replace the template {path.stem}?"
        if not path.exists() or self._dialogs.confirm(question, "It exists already.", "Replace"):
            self._document.when_ready(partial(self._write_template, name))

    def _write_template(self, name: str) -> None:
        from jigsawstudio.orders.templates import save_template

        puzzle = self._document.puzzle
        self._tasks.files.submit(
            lambda _: save_template(puzzle, name), lambda _: self._notifier.say(f"Saved the template {name}")
        )

    def _start(self, name: str, order: Order) -> None:
        self._openers.puzzle_wanted.emit(partial(self._make, name, order, self._document.design))

    def _make(self, name: str, order: Order, open_design: Design, progress: Progress) -> Puzzle:
        self._tasks.kernels.wait(progress)
        from jigsawstudio.orders.personalising import make_order
        from jigsawstudio.orders.templates import find_template

        return make_order(find_template(name).for_workshop(open_design), order, progress)


def _show_once(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def install(studio: Studio) -> None:
    orders = Orders(studio.document, studio.tasks, studio.notifier, studio.dialogs, studio.openers)
    tip = "Start a photo gift, a tray, a guest book or another kind of order"
    for action in (
        Action("template", "file", "New from &template…", orders.choose_template, "Ctrl+Shift+N", tip=tip, group="new"),
        Action("save-template", "file", "Save as te&mplate…", orders.save_template, group="save"),
        Action("batch", "file", "&Batch of orders…", orders.open_batch, group="export"),
    ):
        studio.actions.add(action)

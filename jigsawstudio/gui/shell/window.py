"""The empty window, which makes the collaborators and connects them. `assembly` fills it with features."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.forms.form import Forms
from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.services.dialogs import Dialogs
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.openers import Openers
from jigsawstudio.gui.services.preferences import Preferences
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.shell.banner import Banner
from jigsawstudio.gui.shell.status import StatusBar
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.gui.shell.workspace import Workspace
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.model.puzzle import Puzzle

_USUAL_SIZE = QSize(1366, 740)
_PINS_DETAIL = "This change makes the whole cut again, so pinned seams cannot stay. Undo brings them back."


class MainWindow(QMainWindow):
    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__()
        preferences, tasks, notifier = Preferences(self), Tasks(self), Notifier(self)
        units, dialogs = Units(self, preferences.store), Dialogs(self, preferences.store)
        may_drop_pins = partial(dialogs.confirm, "Drop your hand edits?", _PINS_DETAIL, "Drop edits")
        self.document = Document(self, puzzle, tasks.updates, may_drop_pins)
        self.canvas = Canvas(self.document, tasks.kernels)
        actions = Actions(self, notifier)
        workspace = Workspace(self, self.canvas, units, actions)
        self.studio = Studio(
            document=self.document,
            canvas=self.canvas,
            tasks=tasks,
            layouts=Layouts(),
            notifier=notifier,
            dialogs=dialogs,
            units=units,
            preferences=preferences,
            forms=Forms(self.document, notifier, units),
            actions=actions,
            openers=Openers(notifier),
            workspace=workspace,
        )
        self.banner = Banner(workspace.pages, notifier)
        self.setStatusBar(StatusBar(self.canvas, tasks, units))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(True)
        self.resize(_USUAL_SIZE)
        preferences.theme_changed.connect(self.canvas.restyle)
        self.document.refused.connect(notifier.complain)
        self.document.design_changed.connect(self.banner.dismiss_trouble)
        tasks.failed.connect(notifier.complain)
        tasks.show_progress(tasks.updates, self.document.cancel)
        tasks.show_progress(tasks.files, tasks.files.cancel)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.studio.workspace.in_studio and self.studio.openers.accepts(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        viewport = self.canvas.viewport()
        position = viewport.mapFrom(self, event.position())
        place = self.canvas.place_at(position) if viewport.rect().contains(position.toPoint()) else None
        event.acceptProposedAction()
        self.studio.openers.drop(event.mimeData(), place)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.studio.workspace.close_requested.emit(event)
        if event.isAccepted():
            self.shut_down()

    def shut_down(self) -> None:
        """Close without asking."""
        self.studio.workspace.closing.emit()
        self.document.history.blockSignals(True)  # it would report its own end to views that are gone
        self.hide()
        self.studio.tasks.close()
        self.studio.workspace.closed.emit()

"""The panel on the right: the summary, and the verdict of the checks."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.features.report.faults import FaultsPanel
from jigsawstudio.gui.features.report.summary import Summary
from jigsawstudio.gui.services.actions import Actions
from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.shell.studio import Studio
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.widgets.controls import label

_WIDTH = 248


class ReportPanel(QWidget):
    def __init__(
        self,
        document: Document,
        canvas: Canvas,
        tasks: Tasks,
        layouts: Layouts,
        notifier: Notifier,
        units: Units,
        actions: Actions,
    ) -> None:
        super().__init__()
        self.setMinimumWidth(_WIDTH)
        rule = QFrame()
        rule.setObjectName("rule")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 11, 14, 10)
        layout.setSpacing(12)
        for widget in (label("Summary", "title"), Summary(document, tasks, layouts, units), rule):
            layout.addWidget(widget)
        layout.addWidget(FaultsPanel(document, canvas, notifier, units, actions), 1)

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 400)


def install(studio: Studio) -> None:
    studio.workspace.add_panel(
        "report",
        "Summary and faults",
        ReportPanel(
            studio.document, studio.canvas, studio.tasks, studio.layouts, studio.notifier, studio.units, studio.actions
        ),
        Qt.DockWidgetArea.RightDockWidgetArea,
    )

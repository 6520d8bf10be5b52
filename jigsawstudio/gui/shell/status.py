"""The status bar: the tool's hint, the pointer's place, and the progress of long work."""

from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QSizePolicy, QStatusBar, QWidget

from jigsawstudio.gui.canvas.tool import Pointer
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.tasks.queue import TaskQueue
from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.widgets.controls import label
from jigsawstudio.gui.widgets.wording import sentence

_PATIENCE_MILLISECONDS = 200
_NOTCHES = 100


class WorkProgress(QWidget):
    """Appears only for work that takes long enough to be noticed."""

    def __init__(self, queue: TaskQueue, cancel: Callable[[], None]) -> None:
        super().__init__()
        self._queue = queue
        self._stage, self._bar = label(), QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(130)
        self.cancel = QPushButton("Cancel")
        self.cancel.setObjectName("small")
        self.cancel.clicked.connect(lambda: cancel())
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 0, 8, 0)
        for widget in (self._stage, self._bar, self.cancel):
            layout.addWidget(widget)
        self._timer = timer(self, _PATIENCE_MILLISECONDS, self.show)
        queue.progressed.connect(self._show_progress)
        queue.busy_changed.connect(self._on_busy_changed)
        self._on_busy_changed()

    def _show_progress(self, stage: str, done: float) -> None:
        self._stage.setText(f"{sentence(stage)}…")
        self._bar.setMaximum(_NOTCHES if done else 0)
        self._bar.setValue(round(done * _NOTCHES))

    def _on_busy_changed(self) -> None:
        if not self._queue.busy:
            self._timer.stop()
            self.hide()
            self._show_progress("Working", 0)
        elif not self._timer.isActive():
            self._timer.start()


class StatusBar(QStatusBar):
    def __init__(self, canvas: Canvas, tasks: Tasks, units: Units) -> None:
        super().__init__()
        self._canvas, self._units = canvas, units
        self._hint, self._place = label(canvas.tool.hint, "hint"), label(role="hint")
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 6, 0)
        self.setFixedHeight(30)
        self.addWidget(self._hint, 1)
        self.addPermanentWidget(self._place)
        canvas.tool_changed.connect(self._show_hint)
        canvas.pointer_moved.connect(self._show_place)
        tasks.progress_wanted.connect(self._add_progress)

    def _show_hint(self) -> None:
        self._hint.setText(self._canvas.tool.hint)

    def _show_place(self, pointer: Pointer | None) -> None:
        self._place.setText(self._units.place(pointer.x, pointer.y) if pointer else "")

    def _add_progress(self, queue: TaskQueue, cancel: Callable[[], None]) -> None:
        progress = WorkProgress(queue, cancel)
        self.insertPermanentWidget(2, progress)  # after the hint and the place
        progress.hide()

"""The status bar: the tool's hint, the pointer's place, and the progress of long work."""

from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QSizePolicy, QWidget

from jigsawstudio.gui.canvas.tool import Pointer
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.tasks.worker import Worker
from jigsawstudio.gui.widgets.controls import label
from jigsawstudio.gui.widgets.wording import sentence

_PATIENCE_MILLISECONDS = 200
_NOTCHES = 100


class WorkProgress(QWidget):
    """Appears only for work that takes long enough to be noticed."""

    def __init__(self, worker: Worker, cancel: Callable[[], None]) -> None:
        super().__init__()
        self._worker = worker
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
        worker.progressed.connect(self._show_progress)
        worker.busy_changed.connect(self._on_busy_changed)
        self._on_busy_changed()

    def _show_progress(self, stage: str, done: float) -> None:
        self._stage.setText(f"{sentence(stage)}…")
        self._bar.setMaximum(_NOTCHES if done else 0)
        self._bar.setValue(round(done * _NOTCHES))

    def _on_busy_changed(self) -> None:
        if not self._worker.busy:
            self._timer.stop()
            self.hide()
            self._show_progress("Working", 0)
        elif not self._timer.isActive():
            self._timer.start()


def show_progress_of(window: MainWindow, worker: Worker, cancel: Callable[[], None]) -> None:
    window.statusBar().addPermanentWidget(progress := WorkProgress(worker, cancel))
    progress.hide()


def install(window: MainWindow) -> None:
    bar, canvas, units = window.statusBar(), window.canvas, window.preferences
    hint, place = label(canvas.tool.hint, "hint"), label(role="hint")
    hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    bar.setSizeGripEnabled(False)
    bar.setContentsMargins(8, 0, 10, 0)
    bar.setFixedHeight(26)
    bar.addWidget(hint, 1)
    bar.addPermanentWidget(place)
    show_progress_of(window, window.document.worker, window.document.cancel)
    show_progress_of(window, window.files, window.files.cancel)

    def show_place(pointer: Pointer | None) -> None:
        place.setText(units.place(pointer.x, pointer.y) if pointer else "")

    canvas.tool_changed.connect(lambda: hint.setText(canvas.tool.hint))
    canvas.pointer_moved.connect(show_place)

"""Starting the studio."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from jigsawstudio.gui.assembly import build_window
from jigsawstudio.gui.features.filing.feature import welcome_puzzle
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.storage.files import resource

_COLLECT_MILLISECONDS = 100


class Application(QApplication):
    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        """macOS names a double-clicked file in an event, and not as an argument."""
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def run(path: Path | None = None) -> int:
    """Open the window, on `path` if given: a design, an outline or a picture. Returns the exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = start_application()
    _window = launch(application, path)
    return application.exec()


def start_application() -> Application:
    # A worker in a Python loop hands the GIL over only this often, and the window needs it many times a frame.
    sys.setswitchinterval(0.0005)
    gc.disable()
    application = Application(sys.argv[:1])
    application.setApplicationName("jigsawstudio")
    application.setDesktopFileName("jigsawstudio")
    application.setWindowIcon(QIcon(str(resource("icons/jigsawstudio.svg"))))
    collector = timer(application, _COLLECT_MILLISECONDS, _collect_young, repeat=True)
    collector.start()
    application.applicationStateChanged.connect(_collect_all_unseen)
    return application


def launch(application: Application, path: Path | None) -> MainWindow:
    window = build_window(welcome_puzzle())
    studio = window.studio
    studio.tasks.kernels.prepare()
    application.file_opened.connect(studio.openers.open_path)
    if not studio.preferences.store.contains("geometry"):
        room = application.primaryScreen().availableSize()
        window.resize(window.size().expandedTo(room * 0.8).boundedTo(room))
    window.show()
    window.canvas.setFocus()
    application.processEvents()
    studio.tasks.warm_up(lambda: None)
    studio.workspace.launched.emit()
    if path and window.document.history.isClean():
        studio.openers.open_path(path)
    return window


def _collect_young() -> None:
    """Left to itself the collector could delete a Qt object in a worker's thread, and a full pass stalls the window."""
    if gc.get_count()[0] > gc.get_threshold()[0]:
        gc.collect(1)


def _collect_all_unseen(state: Qt.ApplicationState) -> None:
    if state != Qt.ApplicationState.ApplicationActive:
        gc.collect()

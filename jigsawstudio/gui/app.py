"""Starting the studio."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from jigsawstudio.gui.assembly import build_window
from jigsawstudio.gui.features.filing.feature import welcome_puzzle
from jigsawstudio.gui.shell.window import MainWindow
from jigsawstudio.gui.tasks.memory import GarbageCollector
from jigsawstudio.storage.files import resource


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
    gc.disable()  # until the window's own collector takes over
    application = Application(sys.argv[:1])
    application.setApplicationName("jigsawstudio")
    application.setDesktopFileName("jigsawstudio")
    application.setWindowIcon(QIcon(str(resource("icons/jigsawstudio.svg"))))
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
    studio.tasks.warm_up(GarbageCollector(studio.tasks).skip_living_objects)
    studio.workspace.launched.emit()
    if path and window.document.history.isClean():
        studio.openers.open_path(path)
    return window

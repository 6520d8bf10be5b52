"""Starting the studio."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from jigsawstudio.gui.features import build_window
from jigsawstudio.gui.filing import Filing, welcome_puzzle
from jigsawstudio.gui.timers import timer
from jigsawstudio.gui.window import MainWindow
from jigsawstudio.model.files import resource

_COLLECT_MILLISECONDS = 500


def run(path: Path | None = None) -> int:
    """Open the window, on `path` if given: a design, an outline or a picture. Returns the exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = start_application()
    window = launch(path)
    status = application.exec()
    del window
    return status


def start_application() -> QApplication:
    # A worker in a Python loop hands the GIL over only this often, and the window needs it many times a frame.
    sys.setswitchinterval(0.0005)
    gc.disable()
    application = QApplication(sys.argv[:1])
    application.setApplicationName("jigsawstudio")
    application.setDesktopFileName("jigsawstudio")
    application.setWindowIcon(QIcon(str(resource("icons/jigsawstudio.svg"))))
    collector = timer(application, _COLLECT_MILLISECONDS, _collect_garbage, repeat=True)
    collector.start()
    return application


def launch(path: Path | None) -> MainWindow:
    window = build_window(welcome_puzzle())
    window.show()
    window.canvas.setFocus()
    QApplication.processEvents()
    window.kernels.prepare()
    filing = window.findChild(Filing)
    assert isinstance(filing, Filing)
    window.attempt(filing.offer_recovery)
    if path and window.document.history.isClean():
        window.open_path(path)
    return window


def _collect_garbage() -> None:
    """Only in the GUI thread, where Qt objects may die, and only the young: a full pass would stall the window."""
    gc.collect(0 if gc.get_count()[1] < 20 else 1)

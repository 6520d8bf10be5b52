"""Collecting garbage in the GUI thread, and giving freed memory back to the system."""

import ctypes
import gc
import sys
import time

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication

from jigsawstudio.gui.tasks.tasks import Tasks
from jigsawstudio.gui.tasks.timers import timer

_TICK_MILLISECONDS = 100
_SECONDS_BETWEEN_FULL_PASSES = 2.0


class GarbageCollector(QObject):
    """Takes the place of Python's automatic collection, which could delete a Qt object in a worker's thread.

    Young objects are collected often. Full passes free what lived longer in a reference cycle, such as a finished
    game with its images. They skip all that was loaded at launch, which keeps them short, and wait for a drag to end.
    """

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks)
        self._trimming = tasks.new_queue()
        self._last_full_pass = time.monotonic()
        gc.disable()
        timer(self, _TICK_MILLISECONDS, self._collect, repeat=True).start()

    def skip_living_objects(self) -> None:
        """For when the libraries and kernels are loaded, which live as long as the program."""
        gc.freeze()

    def _collect(self) -> None:
        new_objects, _, young_passes = gc.get_count()
        due = young_passes > 0 and time.monotonic() - self._last_full_pass > _SECONDS_BETWEEN_FULL_PASSES
        if due and gc.get_freeze_count() and QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            gc.collect()
            self._last_full_pass = time.monotonic()
            self._trimming.submit(lambda _: _trim_heap(), lambda _: None)
        elif new_objects > gc.get_threshold()[0]:
            gc.collect(1)


def _trim_heap() -> None:
    """glibc keeps the pages of freed images and arrays, in a heap for each thread, until it is told to let go."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

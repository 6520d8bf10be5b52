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
_SECONDS_BETWEEN_FULL_PASSES, _SECONDS_WHILE_DRAGGING = 2.0, 10.0
_ALLOCATOR_OPTIONS = {-3: 2 * 2**20, -1: 16 * 2**20}
"""glibc's M_MMAP_THRESHOLD and M_TRIM_THRESHOLD, in bytes. Left to itself it raises both after the first large image,
and from then on each thread's heap keeps the pages of every image that it has freed."""


class GarbageCollector(QObject):
    """Takes the place of Python's automatic collection, which could delete a Qt object in a worker's thread.

    Young objects are collected often. Full passes free what lived longer in a reference cycle, such as a finished
    game with its images. They skip all that was loaded at launch, which keeps them short, and are rare during a drag.
    """

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks)
        self._trimming = tasks.new_queue()
        self._last_full_pass, self._has_survivors = time.monotonic(), True
        self._skips_living = False  # gc.get_freeze_count would tell, but it takes milliseconds to count them
        gc.disable()
        for option, value in _ALLOCATOR_OPTIONS.items():
            _call_allocator("mallopt", option, value)
        timer(self, _TICK_MILLISECONDS, self._collect, repeat=True).start()

    def skip_living_objects(self) -> None:
        """For when the libraries and kernels are loaded, which live as long as the program."""
        gc.freeze()
        self._skips_living = True

    def _collect(self) -> None:
        dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        interval = _SECONDS_WHILE_DRAGGING if dragging else _SECONDS_BETWEEN_FULL_PASSES
        if self._has_survivors and self._skips_living and time.monotonic() - self._last_full_pass > interval:
            gc.collect()
            self._last_full_pass, self._has_survivors = time.monotonic(), False
            self._trimming.submit(lambda _: _call_allocator("malloc_trim", 0), lambda _: None)
        elif gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(1)
            self._has_survivors = True


def _call_allocator(name: str, *arguments: int) -> None:
    """Only glibc has these functions, and only it needs them."""
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)

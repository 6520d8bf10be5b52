"""The window's worker threads, and the queues that share them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from jigsawstudio.gui.tasks.kernels import Kernels, load_kernels
from jigsawstudio.gui.tasks.queue import TaskQueue
from jigsawstudio.gui.tasks.timers import timer

_IDLE_MILLISECONDS = 150


class Tasks(QObject):
    """The document and the files have a thread each, so that nothing else can hold up a change or a save.

    All other work shares two small pools. Work that needs the compiled kernels has its own, because on the first
    launch it waits for them.
    """

    failed = Signal(object)
    """An error that the task's owner did not handle."""
    progress_wanted = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.kernels = Kernels()
        self._document_thread = ThreadPoolExecutor(1, "document")
        self._file_thread = ThreadPoolExecutor(1, "files")
        self._kernel_pool = ThreadPoolExecutor(2, "kernels")
        self._general_pool = ThreadPoolExecutor(2, "general")
        self._queues: list[TaskQueue] = []
        self.updates = self._add(TaskQueue(self, self._document_thread, around=self.kernels.report_waits))
        """The document's own queue."""
        self.files = self._add(TaskQueue(self, self._file_thread, newest_wins=False))
        """For reading and writing the user's files, in the order asked."""
        self._chores: list[Callable[[], object]] = []
        self._idle = timer(self, _IDLE_MILLISECONDS, self._do_chore)

    @property
    def busy(self) -> bool:
        return any(queue.busy for queue in self._queues)

    def new_queue(self, kernels: bool = False, newest_wins: bool = True) -> TaskQueue:
        """A queue for one purpose. Work that needs `kernels` may wait while they are first compiled."""
        if kernels:
            return self._add(TaskQueue(self, self._kernel_pool, newest_wins, self.kernels.report_waits))
        return self._add(TaskQueue(self, self._general_pool, newest_wins))

    def show_progress(self, queue: TaskQueue, cancel: Callable[[], None]) -> None:
        """Have the status bar show the queue's long work, with a button that calls `cancel`."""
        self.progress_wanted.emit(queue, cancel)

    def warm_up(self, then: Callable[[], object]) -> None:
        """Load the kernels ahead of the first change, once they are compiled."""
        loader = self._add(TaskQueue(self, self._document_thread))
        self.new_queue(kernels=True).submit(self.kernels.wait, lambda _: loader.submit(load_kernels, lambda _: then()))

    def when_idle(self, chore: Callable[[], object]) -> None:
        """For building ahead, in the GUI thread, what would stall the window at its first use."""
        self._chores.append(chore)
        self._idle.start()

    def close(self) -> None:
        """Return when every thread has ended. Files that are being written are finished first."""
        self._idle.stop()
        self.kernels.close()
        for queue in self._queues:
            queue.close()
        for workers in (self._document_thread, self._file_thread, self._kernel_pool, self._general_pool):
            workers.shutdown()

    def _add(self, queue: TaskQueue) -> TaskQueue:
        queue.failed.connect(self.failed)
        self._queues.append(queue)
        return queue

    def _do_chore(self) -> None:
        if not self.busy and QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._chores.pop(0)()
        if self._chores:
            self._idle.start()

"""Work off the GUI thread."""

import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Cancelled, Progress
from jigsawstudio.model.puzzle import FaultsRemain

_REPORT_EVERY = 0.05


@dataclass(eq=False)
class _Task:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    cancelled: bool = False
    reported: float = 0.0


class Worker(QObject):
    """One thread. Callbacks and signals arrive in the GUI thread, and never for a cancelled task.

    With `newest_wins` a new task cancels those before it; without, tasks queue.
    """

    progressed = Signal(str, float)
    busy_changed = Signal()
    failed = Signal(object)
    _posted = Signal(object)

    def __init__(self, parent: QObject, newest_wins: bool = True) -> None:
        super().__init__(parent)
        self._newest_wins = newest_wins
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="worker")
        self._tasks: list[_Task] = []
        self._closed = False
        self.prepare: Callable[[Progress], None] | None = None
        """Runs on the thread before each task."""
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def submit(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        if self._closed:
            return
        if self._newest_wins:
            self._drop_tasks()
        task = _Task(work, done, failed or self.failed.emit)
        self._tasks.append(task)
        self._thread.submit(self._run, task)
        self.busy_changed.emit()

    def cancel(self) -> None:
        if self._tasks:
            self._drop_tasks()
            self.busy_changed.emit()

    def close(self) -> None:
        """Wait for the thread. Queued tasks are finished; newest-wins tasks are cancelled."""
        self._closed = True
        if self._newest_wins:
            self._drop_tasks()
        self._thread.shutdown()

    def _drop_tasks(self) -> None:
        for task in self._tasks:
            task.cancelled = True
        self._tasks.clear()

    def _run(self, task: _Task) -> None:
        def progress(stage: str, done: float) -> None:
            if task.cancelled:
                raise Cancelled
            if time.monotonic() - task.reported > _REPORT_EVERY:
                task.reported = time.monotonic()
                self._posted.emit(partial(self._report, task, stage, float(done)))

        if task.cancelled:
            return
        try:
            if self.prepare:
                self.prepare(progress)
            outcome = partial(task.done, task.work(progress))
        except Cancelled:
            return
        except Exception as error:
            if not isinstance(error, InputError | FaultsRemain):
                traceback.print_exc()
            outcome = partial(task.failed, error)
        self._posted.emit(partial(self._finish, task, outcome))

    def _call(self, function: Callable[[], None]) -> None:
        if not self._closed:
            function()

    def _report(self, task: _Task, stage: str, done: float) -> None:
        if not task.cancelled:
            self.progressed.emit(stage, done)

    def _finish(self, task: _Task, outcome: Callable[[], object]) -> None:
        if not task.cancelled:
            self._tasks.remove(task)
            try:
                outcome()
            finally:
                self.busy_changed.emit()

"""Work off the GUI thread, one task after another."""

import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Cancelled, Progress, ProgressWithDrafts
from jigsawstudio.model.puzzle import FaultsRemain

_SECONDS_BETWEEN_REPORTS = 0.05
_SECONDS_BEFORE_DRAFT, _SECONDS_BEFORE_LATER_DRAFT = 0.05, 0.1
"""Work that has its first draft sooner is soon done, and drawing a draft would only delay it."""


@dataclass(eq=False)
class _Task:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    drafted: Callable[[Cut], object] | None
    cancelled: bool = False
    reported_at: float = 0.0


class TaskQueue(QObject):
    """A serial queue on shared worker threads: no two of its tasks ever run at once, not even a cancelled one.

    Callbacks and signals arrive in the GUI thread, and never for a cancelled task. With `newest_wins` a new task
    cancels those before it. Each task runs inside `around(progress)`.
    """

    progressed = Signal(str, float)
    busy_changed = Signal()
    failed = Signal(object)
    _posted = Signal(object)

    def __init__(
        self,
        parent: QObject,
        workers: Executor,
        newest_wins: bool = True,
        around: Callable[[Progress], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        super().__init__(parent)
        self._workers, self._newest_wins, self._around = workers, newest_wins, around
        self._unfinished: list[_Task] = []
        self._closed = False
        # These three are shared with the worker.
        self._lock = threading.Lock()
        self._unstarted: deque[_Task] = deque()
        self._drained = threading.Event()
        self._drained.set()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._unfinished)

    def submit(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
        drafted: Callable[[Cut], object] | None = None,
    ) -> None:
        """Run `work(progress)` on a worker, then give its result to `done` or its error to `failed`.

        If the work is slow, `drafted` first gets one of the drafts that it offers.
        """
        if self._closed:
            return
        if self._newest_wins:
            self._cancel_tasks()
        task = _Task(work, done, failed or self.failed.emit, drafted)
        self._unfinished.append(task)
        with self._lock:
            self._unstarted.append(task)
            if self._drained.is_set():
                self._drained.clear()
                self._workers.submit(self._drain)
        self.busy_changed.emit()

    def cancel(self) -> None:
        if self._unfinished:
            self._cancel_tasks()
            self.busy_changed.emit()

    def close(self) -> None:
        """Take no more tasks, and call nobody back. Newest-wins tasks are cancelled; queued ones still run."""
        self._closed = True
        if self._newest_wins:
            self._cancel_tasks()

    def _cancel_tasks(self) -> None:
        for task in self._unfinished:
            task.cancelled = True
        self._unfinished.clear()
        with self._lock:
            self._unstarted.clear()

    def _drain(self) -> None:
        while task := self._take_next():
            self._run(task)

    def _take_next(self) -> _Task | None:
        with self._lock:
            if self._unstarted:
                return self._unstarted.popleft()
            self._drained.set()
            return None

    def _run(self, task: _Task) -> None:
        def progress(stage: str, done: float) -> None:
            if task.cancelled:
                raise Cancelled
            if time.monotonic() - task.reported_at > _SECONDS_BETWEEN_REPORTS:
                task.reported_at = time.monotonic()
                self._posted.emit(partial(self._report, task, stage, float(done)))

        started, patience = time.monotonic(), _SECONDS_BEFORE_DRAFT

        def take_draft(cut: Cut) -> None:
            nonlocal patience
            if task.drafted and time.monotonic() - started > patience:
                self._posted.emit(partial(self._pass_draft, task, task.drafted, cut))
                task.drafted = None
            patience = _SECONDS_BEFORE_LATER_DRAFT

        try:
            with self._around(progress):
                result = task.work(ProgressWithDrafts(progress, take_draft))
                self._posted.emit(partial(self._finish, task, task.done, result))
        except Cancelled:
            pass
        except Exception as error:
            if not isinstance(error, InputError | FaultsRemain):
                traceback.print_exc()
            self._posted.emit(partial(self._finish, task, task.failed, error))

    def _call(self, function: Callable[[], None]) -> None:
        if not self._closed:
            function()

    def _report(self, task: _Task, stage: str, done: float) -> None:
        if not task.cancelled:
            self.progressed.emit(stage, done)

    def _pass_draft(self, task: _Task, callback: Callable[[Cut], object], cut: Cut) -> None:
        if not task.cancelled:
            callback(cut)

    def _finish(self, task: _Task, callback: Callable[[Any], object], outcome: object) -> None:
        if not task.cancelled:
            self._unfinished.remove(task)
            try:
                callback(outcome)
            finally:
                self.busy_changed.emit()

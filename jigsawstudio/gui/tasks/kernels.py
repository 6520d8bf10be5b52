"""Getting the compiled kernels ready without stalling the window."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jigsawstudio.geometry.kernel import CORES, before_compiling
from jigsawstudio.model.progress import Cancelled, Progress, silent

_USUAL_SECONDS = 15
_POLL_SECONDS = 0.05


def load_kernels(progress: Progress = silent) -> None:
    from jigsawstudio.pipeline.warmup import warm_up

    progress("Starting", 0)
    warm_up()


def _compile_first_screen_first() -> None:
    from jigsawstudio.pipeline.checking import ensure_checked
    from jigsawstudio.pipeline.generation import generate
    from jigsawstudio.pipeline.warmup import load_welcome_puzzle, warm_up

    generate(ensure_checked(load_welcome_puzzle()).design, force=True)
    warm_up()


class Kernels:
    """Compiling holds the GIL, so on the first launch child processes fill the cache.

    Work goes on meanwhile, and waits only when it meets a kernel that they have not reached.
    """

    def __init__(self) -> None:
        self._ready = threading.Event()
        self._ready.set()
        self._is_closed = False
        self._started = time.monotonic()
        self._this_thread = threading.local()

    @property
    def ready(self) -> bool:
        """Whether every kernel is compiled."""
        return self._ready.is_set()

    def prepare(self) -> None:
        self._ready.clear()
        before_compiling(self._wait_for)
        threading.Thread(target=self._prepare, name="kernels", daemon=True).start()

    @contextmanager
    def report_waits(self, progress: Progress) -> Iterator[None]:
        """When this thread waits for a kernel, it tells `progress`, which can also cancel the work."""
        self._this_thread.progress = progress
        try:
            yield
        finally:
            del self._this_thread.progress  # it holds its task, and so a whole puzzle

    def wait(self, progress: Progress) -> None:
        """Return when every kernel is compiled."""
        while not self.ready:
            self._pause(progress)

    def close(self) -> None:
        """Cancel the work that is waiting."""
        self._is_closed = True

    def _wait_for(self, file: Path) -> None:
        while not self.ready and not os.path.exists(file):  # noqa: PTH110 (Path.exists raises in a forbidden folder)
            self._pause(getattr(self._this_thread, "progress", silent))

    def _pause(self, progress: Progress) -> None:
        if self._is_closed:
            raise Cancelled
        if not self._ready.wait(_POLL_SECONDS):
            waited = time.monotonic() - self._started
            progress("Compiling, on the first launch only", waited / (waited + _USUAL_SECONDS / 3))

    def _prepare(self) -> None:
        from jigsawstudio.pipeline.warmup import is_warm, start_process, warm_up_backwards

        try:
            if not is_warm():
                for child in [start_process(work) for work in (_compile_first_screen_first, warm_up_backwards)[:CORES]]:
                    child.join()
        finally:
            self._ready.set()

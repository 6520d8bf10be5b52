"""Getting the compiled kernels ready without stalling the window."""

import threading

from jigsawstudio.model.progress import Progress, silent

_USUAL_SECONDS = 20
_POLL_SECONDS = 0.05


def load_kernels(progress: Progress = silent) -> None:
    from jigsawstudio.pipeline.warmup import warm_up

    progress("Starting", 0)
    warm_up()


class Kernels:
    """Compiling holds the GIL, so on the first launch a child process fills the cache while work waits."""

    def __init__(self) -> None:
        self._ready = threading.Event()
        self._ready.set()
        self._waited = 0.0
        self._stage = "Starting"

    @property
    def ready(self) -> bool:
        return self._ready.is_set()

    def prepare(self) -> None:
        self._ready.clear()
        threading.Thread(target=self._prepare, name="kernels", daemon=True).start()

    def wait(self, progress: Progress) -> None:
        while not self._ready.wait(_POLL_SECONDS):
            progress(self._stage, self._waited / (self._waited + _USUAL_SECONDS / 3))

    def _prepare(self) -> None:
        import multiprocessing

        from jigsawstudio.pipeline.warmup import is_warm

        try:
            if not is_warm():
                self._stage = "Compiling, on the first launch only"
                child = multiprocessing.get_context("spawn").Process(target=load_kernels, daemon=True)
                child.start()
                while child.is_alive():
                    child.join(_POLL_SECONDS)
                    self._waited += _POLL_SECONDS
        finally:
            self._ready.set()

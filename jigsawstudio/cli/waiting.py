"""What the user sees during long work."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from jigsawstudio.geometry.kernel import CORES, before_compiling
from jigsawstudio.model.progress import Progress, silent

_QUIET_SECONDS = 0.3
_ERASE_LAST_LINE, _ERASE_THIS_LINE = "\033[F\033[K", "\033[G\033[K"


def attend_to_compiling() -> None:
    """When the work first meets a kernel that is not compiled yet, say so, and have a second core compile ahead."""
    is_first = threading.Lock()

    def attend(_file: Path) -> None:
        from jigsawstudio.pipeline.warmup import start_process, warm_up_checks

        if is_first.acquire(blocking=False):
            message = "Compiling for this machine. This takes some seconds, once for each kind of work."
            click.echo(_ERASE_THIS_LINE + message, err=True)
            if CORES > 1:
                start_process(warm_up_checks)

    before_compiling(attend)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, once the work has taken a moment. It leaves nothing behind."""
    if not sys.stderr.isatty():
        yield silent
        return
    bar = click.progressbar(length=100, file=sys.stderr, show_eta=False, width=30)
    started = time.monotonic()
    with ExitStack() as shown:

        def report(stage: str, done: float) -> None:
            if time.monotonic() - started < _QUIET_SECONDS:
                return
            bar.label, bar.pos = f"{stage.capitalize():<16}", round(100 * done)
            if not bar.entered:
                shown.callback(click.echo, _ERASE_LAST_LINE, nl=False, err=True)
                shown.enter_context(bar)
            bar.render_progress()

        yield report

"""What the user sees during long work."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

from jigsawstudio.model.progress import Progress, silent

_QUIET_SECONDS = 0.3
_ERASE_LAST_LINE = "\033[F\033[K"


def compile_once() -> None:
    """Compile the kernels if this copy has not yet, and say so, since it takes a while."""
    from jigsawstudio.pipeline.warmup import is_warm, warm_up

    if not is_warm():
        click.echo("Compiling for this machine. This takes some seconds, and happens only once.", err=True)
        warm_up()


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

"""The command line. Commands import the machinery only when they run, so that help and refusals come at once.

This module imports next to nothing, since Ctrl+C before `main` has begun would end in a traceback.
"""

import atexit
import gc
import sys
from collections.abc import Sequence

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""More than the imports make, so that a short command never stops to collect garbage."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command line, by default the process's own, and exit with its status."""
    try:
        if arguments is None:
            _take_over_process()
        from jigsawstudio.cli.running import run_command

        status = run_command(arguments)
    except KeyboardInterrupt:
        status = _INTERRUPTED
    sys.exit(status)


def _take_over_process() -> None:
    """What would be out of place in another program that calls `main`."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # which spares Python's last collection
    from jigsawstudio.cli.waiting import attend_to_compiling

    attend_to_compiling()

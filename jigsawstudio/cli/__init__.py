"""The command line. Commands import the machinery only when they run, so that help and refusals come at once.

This module imports next to nothing, since Ctrl+C before `main` has begun would end in a traceback.
"""

import atexit
import gc
import sys
from collections.abc import Sequence

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command line, by default the process's own, and exit with its status."""
    try:
        from jigsawstudio.cli.running import run_command

        # Python's last garbage collection, through all that numba loads, would take a fifth of a command's time.
        atexit.register(gc.freeze)
        status = run_command(arguments)
    except KeyboardInterrupt:
        status = _INTERRUPTED
    sys.exit(status)

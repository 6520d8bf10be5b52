"""The command line. Commands import the machinery only when they run, so that help and refusals come at once."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from jigsawstudio.cli.program import program
from jigsawstudio.model.errors import InputError

_BAD_INPUT = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Python's last garbage collection, through all that numba loads, would take a fifth of a command's time.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = program.main(arguments, "jigsawstudio", standalone_mode=False)
    except click.ClickException as error:
        status = _refuse(error.format_message())
    except InputError as error:
        status = _refuse(str(error))
    except ImportError as error:
        if "PySide6" not in (error.path or ""):
            raise
        status = _refuse(f"Qt needs a system library ({error}): docs/installing.md lists the packages")
    except click.Abort:
        status = _INTERRUPTED
    sys.exit(status or 0)


def _refuse(message: str) -> int:
    click.echo(f"jigsawstudio: {' '.join(message.split())}", err=True)
    return _BAD_INPUT

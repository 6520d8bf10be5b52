"""Running a command, so that whatever the user can mend ends in one line and an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

import click

from jigsawstudio.cli.program import program
from jigsawstudio.model.errors import InputError

_BAD_INPUT = 2


def run_command(arguments: Sequence[str] | None) -> int:
    """The exit status. Raises `KeyboardInterrupt` if the user stops the command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        # On Windows click would take a name such as cat[1].jigsaw for a pattern, and open cat1.jigsaw.
        return program.main(arguments, "jigsawstudio", standalone_mode=False, windows_expand_args=False) or 0
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        return _refuse(error.format_message())
    except InputError as error:
        return _refuse(str(error))
    except ImportError as error:
        if "PySide6" not in (error.path or ""):
            raise
        return _refuse(f"Qt needs a system library ({error}): docs/installing.md lists the packages")
    except OSError as error:
        _drop_unwritable(sys.stdout)
        # Files report their own failures, so an error that names none is from printing.
        return _refuse(f"{error.filename or 'cannot print the result'}: {error.strerror or error}")


def _refuse(message: str) -> int:
    with suppress(OSError):
        click.echo(f"jigsawstudio: {' '.join(message.split())}", err=True)
    _drop_unwritable(sys.stderr)
    return _BAD_INPUT


def _drop_unwritable(stream: TextIO | None) -> None:
    """Python would try the stream's buffer again as it exits, and complain. A program with no console has None."""
    try:
        if stream:
            stream.flush()
    except OSError:
        assert stream
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

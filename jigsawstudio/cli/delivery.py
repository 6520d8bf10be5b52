"""Writing what was asked for, and refusing beforehand what could not be written."""

import os
import signal
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jigsawstudio.cli.options import Given
from jigsawstudio.cli.report import Report
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress
from jigsawstudio.writers.registry import FILE_WRITERS, PieceImages, Target, Writer, find_writer
from jigsawstudio.writers.safeguards import refuse_inputs
from jigsawstudio.writers.sprites.names import is_image_name

if TYPE_CHECKING:
    from jigsawstudio.model.puzzle import Puzzle


def check_outputs(given: Given, inputs: Iterable[Path] = (), writers: Iterable[Writer] = FILE_WRITERS) -> None:
    """Refuse a name that is sure to fail, before any long work. The command's own arguments count as inputs."""
    for path in given["output"]:
        find_writer(path, writers)
        _try_writing(path, is_folder=False)
    refuse_inputs(given["output"], (*inputs, *_list_file_arguments()))
    if given.get("sprites"):
        _try_writing(given["sprites"], is_folder=True)
    elif given.get("atlas") or given.get("bevel"):
        raise InputError("--atlas and --bevel are for piece images: add --sprites DIR")


def deliver(puzzle: "Puzzle", given: Given, progress: Progress, refusal: str = "") -> Report:
    """Check the puzzle if need be, and write its files unless faults remain and the user has not forced it."""
    from jigsawstudio.pipeline.checking import ensure_checked
    from jigsawstudio.writers.exporting import export_files, lay_out_for

    puzzle, piece = ensure_checked(puzzle), given.get("piece")
    if puzzle.faults and not given["force"]:
        refusal = refusal or "faults remain; --force writes the files all the same"
        return Report(puzzle, lay_out_for(puzzle, (), piece, progress), refusal=refusal)

    targets: list[Target] = list(given["output"])
    if folder := given.get("sprites"):
        targets.append(PieceImages(folder, given["atlas"], given["bevel"]))
    with _stop_cleanly():
        exported = export_files(puzzle, targets, piece, progress, force=True, inputs=_list_file_arguments())
    # pieces.json stands for its images, which may be thousands.
    listed = tuple(path for path in exported.paths if not (path.parent == folder and is_image_name(path.name)))
    return Report(replace(puzzle, notes=puzzle.notes + exported.notes), exported.layout, listed)


@contextmanager
def _stop_cleanly() -> Iterator[None]:
    """Take a request to terminate as Ctrl+C, so that a write which it interrupts is undone."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _list_file_arguments() -> list[Path]:
    """The files that the running command reads, such as the design to export or the cut file to repair."""
    context = click.get_current_context()
    arguments = {parameter.name for parameter in context.command.params if isinstance(parameter, click.Argument)}
    return [value for name, value in context.params.items() if name in arguments and isinstance(value, Path)]


def _try_writing(path: Path, is_folder: bool) -> None:
    target = Path(os.path.realpath(path))
    try:
        with suppress(FileNotFoundError):
            if stat.S_ISDIR(target.stat().st_mode) != is_folder:
                raise InputError(f"cannot write {path}: it is {'not a folder' if is_folder else 'a folder'}")
        folder = next(filter(Path.exists, (target, *target.parents))) if is_folder else target.parent
        if not folder.exists():
            raise InputError(f"cannot write {path}: the folder {path.parent} does not exist")
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None

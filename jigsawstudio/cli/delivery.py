"""Writing what was asked for, and refusing beforehand what could not be written."""

import os
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from jigsawstudio.cli.options import Given
from jigsawstudio.cli.report import Report
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress

if TYPE_CHECKING:
    from jigsawstudio.model.puzzle import Puzzle


def check_outputs(given: Given, inputs: Iterable[Path] = ()) -> None:
    from jigsawstudio.writers.exporting import check_paths

    sources = {os.path.realpath(path) for path in inputs}
    for path in check_paths(given["output"]):
        if os.path.realpath(path) in sources:
            raise InputError(f"{path} is also an input: write to another name")
        _try_writing(path, is_folder=False)
    if given.get("sprites"):
        _try_writing(given["sprites"], is_folder=True)
    elif given.get("atlas") or given.get("bevel"):
        raise InputError("--atlas and --bevel are for piece images: add --sprites DIR")


def _try_writing(path: Path, is_folder: bool) -> None:
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and target.is_dir() != is_folder:
            raise InputError(f"cannot write {path}: it is {'not ' * is_folder}a folder")
        folder = next(filter(Path.exists, (target, *target.parents))) if is_folder else target.parent
        if not folder.exists():
            raise InputError(f"cannot write {path}: the folder {path.parent} does not exist")
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def deliver(puzzle: "Puzzle", given: Given, progress: Progress, refusal: str = "") -> Report:
    """Write the files, unless faults remain and the user has not forced it."""
    from jigsawstudio.cam.planning import lay_out
    from jigsawstudio.pipeline.checking import ensure_checked
    from jigsawstudio.writers.exporting import export_files

    puzzle = ensure_checked(puzzle)
    if puzzle.faults and not given["force"]:
        refusal = refusal or "faults remain; --force writes the files all the same"
        return Report(puzzle, lay_out(puzzle, given.get("piece"), progress), refusal=refusal)
    write = partial(export_files, puzzle, given["output"], given.get("piece"), progress, force=True)
    if not given.get("sprites"):
        exported = write()
        return Report(puzzle, exported.layout, exported.paths)

    from jigsawstudio.writers.sprites.images import sprite_files, write_folder

    # The images may yet be refused, so they are made before anything is written.
    images = sprite_files(puzzle, given["atlas"], given["bevel"], progress)
    exported = write()
    return Report(puzzle, exported.layout, (*exported.paths, write_folder(given["sprites"], images)[-1]))

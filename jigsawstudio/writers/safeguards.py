"""Putting an export's files on disk without harm to any other.

An input is never replaced. A file that the user did not name is replaced, or deleted as a leftover, only if the
export's record shows it to be its own and unchanged. Any other file in the way is a collision, and one that only
looks like a leftover is reported as possibly stale.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from jigsawstudio.model.errors import InputError
from jigsawstudio.storage.export_record import ExportRecord
from jigsawstudio.storage.files import write_files

_MOST_DURABLE_FILES = 100
"""Waiting for the disk after each of more files than this would take longer than making them."""
_MOST_NAMES_LISTED = 4


class Collision(InputError):
    """Files of the user's stand where an export would write files that the user did not name."""

    def __init__(self, paths: Sequence[Path]) -> None:
        verb, them = ("is", "it") if len(paths) == 1 else ("are", "them")
        super().__init__(
            f"{list_paths(paths)} {verb} in the way, and {verb} not known to be an unchanged part of this export: "
            f"move or delete {them}, or write to another name"
        )
        self.paths = tuple(paths)


@dataclass(frozen=True, eq=False)
class FileSet:
    """The files that are written for one name that the user gave.

    `target` is that name, a file's or a folder's. `paths` all lie in `folder`. `pattern` is a regular expression for
    the name of every file that an export to this target could ever write.
    """

    target: Path
    folder: Path
    paths: tuple[Path, ...]
    pattern: str

    @cached_property
    def record(self) -> ExportRecord:
        return ExportRecord(self.target, self.folder)

    def find_collisions(self) -> list[Path]:
        unnamed = (path for path in self.paths if path != self.target)
        return [path for path in unnamed if os.path.lexists(path) and not self.record.owns(path)]

    def find_similar_files(self) -> Iterator[Path]:
        """The existing files whose names fit `pattern`."""
        with suppress(OSError):
            yield from sorted(path for path in self.folder.iterdir() if re.fullmatch(self.pattern, path.name))


class Leftovers(NamedTuple):
    removed: tuple[Path, ...]
    stale: tuple[Path, ...]


def check_names(file_sets: Sequence[FileSet], inputs: Iterable[Path], replace: Iterable[Path] = ()) -> None:
    """Refuse to write one file twice, over an input, or over a file of the user's that is not in `replace`."""
    paths = [path for file_set in file_sets for path in file_set.paths]
    refuse_inputs(paths, inputs)
    seen: set[object] = set()
    for path in paths:
        if (identity := _identify(path)) in seen:
            raise InputError(f"two of the outputs would both write {path}: give one of them another name")
        seen.add(identity)
    agreed = set(replace)
    if collisions := [path for file_set in file_sets for path in file_set.find_collisions() if path not in agreed]:
        raise Collision(collisions)


def refuse_inputs(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise `InputError` if one of `paths` is an input, under whatever name."""
    protected = {_identify(path) for path in inputs if os.path.lexists(path)}
    for path in paths:
        if _identify(path) in protected:
            raise InputError(f"{path} is also an input: write to another name")


def place_files(file_sets: Sequence[FileSet], contents: Mapping[Path, bytes], inputs: Iterable[Path]) -> Leftovers:
    """Write the files of sets that have passed `check_names`, and delete the sets' own leftovers: all or none."""
    in_use = {_identify(path) for path in (*contents, *inputs)}
    removed: list[Path] = []
    stale: list[Path] = []
    for file_set in file_sets:
        for path in file_set.find_similar_files():
            if _identify(path) not in in_use:
                (removed if file_set.record.owns(path) else stale).append(path)
    for file_set in file_sets:
        file_set.record.extend({path: contents[path] for path in file_set.paths})
    folders = [file_set.folder for file_set in file_sets if file_set.folder == file_set.target]
    write_files(contents, removed, folders, durable=len(contents) <= _MOST_DURABLE_FILES)
    for file_set in file_sets:
        file_set.record.forget_earlier()
    return Leftovers(tuple(removed), tuple(dict.fromkeys(path for path in stale if path not in removed)))


def list_paths(paths: Sequence[Path]) -> str:
    """The first few, for a message."""
    if len(paths) <= _MOST_NAMES_LISTED:
        return ", ".join(map(str, paths))
    shown = paths[: _MOST_NAMES_LISTED - 1]
    return f"{', '.join(map(str, shown))} and {len(paths) - len(shown):,} more files"


def _identify(path: Path) -> object:
    """Equal for all names of one file: through links, and in another case on a disk that ignores case."""
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:  # some network drives do not number their files
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))

"""What each export wrote, by name and hash, so that the next one can tell its own files from the user's.

The records are kept in the user's folder, and not among the files that go to a cutter or a customer. A record that
is lost or cannot be written does no harm: the files that it would have named count as the user's.
"""

import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from jigsawstudio.model.errors import InputError
from jigsawstudio.storage.files import user_folder, write_files


class Entry(NamedTuple):
    """`name` is spelt in ASCII, since a file's name need not be valid text."""

    name: str
    sha256: str


class ExportRecord:
    """The record of the export to `target`: the file or folder that the user named. Its files lie in `folder`."""

    def __init__(self, target: Path, folder: Path) -> None:
        key = os.fsencode(Path(os.path.realpath(folder)) / ("" if target == folder else target.name))
        self._file = user_folder() / "exports" / f"{hashlib.sha256(key).hexdigest()[:32]}.json"
        try:
            self._entries = msgspec.json.decode(self._file.read_bytes(), type=frozenset[Entry])
        except (OSError, ValueError, msgspec.DecodeError):
            self._entries = frozenset()
        self._names = {entry.name for entry in self._entries}
        self._new_entries: set[Entry] = set()

    def owns(self, path: Path) -> bool:
        """Whether this export wrote the file, and it is unchanged since."""
        try:
            if ascii(path.name) not in self._names or path.is_symlink() or not path.is_file():
                return False
            return _make_entry(path, path.read_bytes()) in self._entries
        except OSError:
            return False

    def extend(self, contents: Mapping[Path, bytes]) -> None:
        """Before writing: own the old files and the new, so that a kill half way leaves none of them unclaimed."""
        self._new_entries = {_make_entry(path, data) for path, data in contents.items()}
        self._store(self._entries | self._new_entries)

    def forget_earlier(self) -> None:
        """After writing: own only the files last given to `extend`."""
        if self._entries - self._new_entries:
            self._store(self._new_entries)

    def _store(self, entries: Iterable[Entry]) -> None:
        with suppress(InputError):
            write_files({self._file: msgspec.json.encode(sorted(entries))}, folders=[self._file.parent], durable=False)


def _make_entry(path: Path, data: bytes) -> Entry:
    return Entry(ascii(path.name), hashlib.sha256(data).hexdigest())

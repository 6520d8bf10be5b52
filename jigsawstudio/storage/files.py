"""Where the studio's files are, and writing so that no failure harms an existing one."""

import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from importlib import resources
from pathlib import Path

from platformdirs import user_data_path

from jigsawstudio.model.errors import InputError

_SCRATCH_NAME = re.compile(r"\.jigsawstudio-(?P<host>[0-9a-f]{8})-(?P<process>\d{1,9})-(?P<made>\d+)-[0-9a-f]+\.part")
_LONGEST_WRITE_SECONDS = 3600
"""A scratch file of this age is abandoned, even if its process cannot be looked for."""


@cache
def resource(name: str) -> Path:
    """A file or folder that is shipped in `jigsawstudio/resources`."""
    return Path(str(resources.files("jigsawstudio.resources") / name))


def user_folder() -> Path:
    """Where the user's materials, tab shapes, autosaves and games are kept."""
    return Path(os.environ.get("JIGSAWSTUDIO_HOME") or user_data_path("jigsawstudio", appauthor=False))


def make_folder(folder: Path) -> None:
    """Make it and its parents, unless they exist."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None


def write_files(
    contents: Mapping[Path, bytes], remove: Iterable[Path] = (), folders: Iterable[Path] = (), durable: bool = True
) -> None:
    """Make `folders`, write `contents` and delete the files in `remove`: all of it, or on any error none of it.

    Each file is written under a scratch name beside its target, and all are then renamed into place, with an undo
    for every step. Even a kill leaves each target whole, old or new; the next write to that folder clears the scratch
    files. A `durable` file also survives a power cut, which takes too long for thousands of them.
    """
    # The undo stack unwinds first, while the scratch files that it restores from are still there.
    with ExitStack() as made_folders, ExitStack() as scratch, ExitStack() as undo:
        try:
            for path in folders:
                _make_missing_folders(path, made_folders)
            targets = {path: Path(os.path.realpath(path)) for path in contents}
            drafts = {}
            cleared_folders = set()
            for path, target in targets.items():
                if target.parent not in cleared_folders:
                    _clear_abandoned_scratch(target.parent)
                    cleared_folders.add(target.parent)
                _refuse_unwritable(path)
                drafts[path] = _name_scratch_file(target, scratch)
                _write_draft(drafts[path], target, contents[path], durable)
            for path in remove:
                kept = _name_scratch_file(path, scratch)
                undo.callback(_restore, kept, path)
                path.replace(kept)
            for path, target in targets.items():
                _prepare_undo(target, scratch, undo)
                drafts[path].replace(target)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        undo.pop_all()
        made_folders.pop_all()


def _make_missing_folders(folder: Path, undo: ExitStack) -> None:
    for level in reversed((folder, *folder.parents)):
        if not level.is_dir():
            level.mkdir()
            undo.callback(_remove_if_empty, level)


def _refuse_unwritable(path: Path) -> None:
    """A rename would replace a read-only file or a device. Raises `OSError` for a name that cannot be a file's."""
    try:
        path.stat()
    except FileNotFoundError:
        return
    if not path.is_file():
        raise InputError(f"cannot write {path}: it is not a file")
    if not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")


def _write_draft(draft: Path, target: Path, data: bytes, durable: bool) -> None:
    with draft.open("xb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, draft)


def _prepare_undo(target: Path, scratch: ExitStack, undo: ExitStack) -> None:
    """Keep the old file under a second name, so that the target's own name is never without a file."""
    if not target.exists():
        undo.callback(_discard, target)
        return
    kept = _name_scratch_file(target, scratch)
    try:
        kept.hardlink_to(target)
    except OSError:  # memory sticks and some network drives have no links
        shutil.copy2(target, kept)
    undo.callback(_restore, kept, target)


def _restore(kept: Path, target: Path) -> None:
    with suppress(OSError):
        kept.replace(target)


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _name_scratch_file(beside: Path, scratch: ExitStack) -> Path:
    """A fresh name that tells who made the file and when. `scratch` deletes the file on leaving."""
    path = beside.with_name(f".jigsawstudio-{_host()}-{os.getpid()}-{int(time.time())}-{secrets.token_hex(6)}.part")
    scratch.callback(_discard, path)
    return path


def _clear_abandoned_scratch(folder: Path) -> None:
    for path in folder.glob(".jigsawstudio-*.part"):
        if match := _SCRATCH_NAME.fullmatch(path.name):
            is_old = time.time() - int(match["made"]) > _LONGEST_WRITE_SECONDS
            if is_old or (match["host"] == _host() and _has_ended(int(match["process"]))):
                _discard(path)


def _host() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


def _has_ended(process: int) -> bool:
    """False if it cannot be told. Signal 0 only asks, but Windows has no such signal."""
    if os.name != "posix":
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False

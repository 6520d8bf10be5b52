"""Where the studio's files are, and writing so that no failure harms an existing one."""

import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path

from platformdirs import user_data_path

from jigsawstudio.model.errors import InputError


@cache
def resource(name: str) -> Path:
    return Path(str(resources.files("jigsawstudio.resources") / name))


def user_folder() -> Path:
    """Where the user's materials, tab shapes, autosaves and games are kept."""
    return Path(os.environ.get("JIGSAWSTUDIO_HOME") or user_data_path("jigsawstudio", appauthor=False))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None


def write_files(contents: Mapping[Path, bytes], durable: bool = True) -> None:
    """Write each file beside its target, and rename them into place only when all are written.

    A `durable` file also survives a power cut, which takes too long for thousands of them.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            target = path.resolve()
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise InputError(f"cannot write {path}: it is {'read-only' if target.is_file() else 'not a file'}")
            draft = target.with_name(f".{secrets.token_hex(6)}.part")
            drafts[draft] = target
            with draft.open("xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for draft, path in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()

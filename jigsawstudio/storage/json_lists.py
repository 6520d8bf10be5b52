"""The user's lists of machines and materials, as JSON files that may have been edited by hand."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from jigsawstudio.model.asset import read_file
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import choose
from jigsawstudio.storage.files import make_folder, write_files

_MOST_MEGABYTES = 1

Entry = dict[str, Any]
"""One object of a file."""
Item = TypeVar("Item")


def read_list(path: Path, read_entries: Callable[[list[Entry]], tuple[Item, ...]]) -> tuple[Item, ...]:
    """The items of a file, which may be absent or empty. A lone object counts as a list of one."""
    data = read_file(path, _MOST_MEGABYTES) if path.exists() else b""
    if not data.strip():
        return ()
    try:
        # Unlike msgspec, this reads the byte order marks and UTF-16 that Windows programs write.
        document = json.loads(data, object_pairs_hook=refuse_repeats)
        return read_entries(msgspec.convert([document] if isinstance(document, dict) else document, list[Entry]))
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is damaged ({error}): mend or delete it") from None


def write_list(path: Path, entries: Iterable[object]) -> None:
    make_folder(path.parent)
    write_files({path: msgspec.json.format(msgspec.json.encode(list(entries)))})


def read_keys(entry: Entry, known: Iterable[str]) -> Entry:
    """A key is read however it is joined, as `top-power` or `Top power`."""
    return refuse_repeats((choose("key", key, known), value) for key, value in entry.items())


def refuse_repeats(pairs: Iterable[tuple[str, Any]]) -> Entry:
    found: Entry = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"it has {key!r} twice")
        found[key] = value
    return found

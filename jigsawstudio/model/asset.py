"""A user's file, carried inside the design."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from jigsawstudio.model.errors import InputError

MEGABYTE = 2**20
Derived = TypeVar("Derived")


def read_file(path: Path, limit: int) -> bytes:
    """The bytes of a file of at most `limit` megabytes."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot read {path}: it is not a file")
        if path.stat().st_size > limit * MEGABYTE:
            raise InputError(f"{path.name} is larger than the limit of {limit:,} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


class Asset:
    """The bytes of an outline, a whimsy or a picture, as loaded. Equal when name and bytes are.

    `source` is the file that it was read or made from, which no export may replace. A design file does not keep it.
    """

    def __init__(self, name: str, data: bytes, source: Path | None = None) -> None:
        self.name = name
        self.data = data
        self.source = source
        self._derived: dict[Callable[[Asset], Any], Any] = {}

    def derive(self, make: Callable[["Asset"], Derived]) -> Derived:
        """`make(self)`, worked out once and kept for as long as this asset is. `make` depends on nothing else."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]

    @staticmethod
    def read(path: Path | str, limit: int = 1024) -> "Asset":
        """Load a file of at most `limit` megabytes."""
        return Asset(Path(path).name, read_file(Path(path), limit), Path(path).absolute())

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Asset) and (self.name, self.data) == (other.name, other.data)

    def __hash__(self) -> int:
        return hash((self.name, self.data))

    def __repr__(self) -> str:
        return f"Asset({self.name!r}, {len(self.data):,} bytes)"

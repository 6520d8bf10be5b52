"""The built-in pictures."""

from functools import cache
from pathlib import Path

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.settings import choose
from jigsawstudio.storage.files import resource


@cache
def _files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(resource("pictures").glob("*.jpg"))}


def names() -> tuple[str, ...]:
    return tuple(_files())


@cache
def gallery_asset(name: str) -> Asset:
    """The picture of this name, however it is spelt. Raises `InputError` if there is none."""
    return Asset.read(_files()[choose("picture", name, names())])

"""The user's own figures. Each is converted once, and kept in the user's folder as whimsies/THEME/NAME.svg."""

import re
import shutil
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from jigsawstudio.model.asset import Asset, read_file
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.settings import choose
from jigsawstudio.readers.drawing import SUFFIXES
from jigsawstudio.regions.silhouette import MOST_MEGABYTES
from jigsawstudio.regions.whimsies.library.entry import Entry, Source, spell_title
from jigsawstudio.regions.whimsies.reading import read_figure_file
from jigsawstudio.storage.files import user_folder, write_files

MOST_FILES = 2000
_LONGEST_NAME = 60


class AddedFolder(NamedTuple):
    """The `names` that the library now has under `theme`, and the reason for each drawing that was `skipped`."""

    theme: str
    names: list[str]
    skipped: list[str]


def list_user_figures() -> tuple[Entry, ...]:
    return tuple(
        Entry(_name_of(path), spell_title(path.stem), (path.parent.name,), Source.USER, partial(_read, path))
        for path in sorted(_library_folder().glob("*/[!.]*.svg"))
    )


def add_figure_folder(folder: Path | str, theme: str | None = None, progress: Progress = silent) -> AddedFolder:
    """Copy the drawings in a folder into the library, under `theme` or else the folder's name.

    A figure of the same name in that theme is replaced. Raises InputError, and adds nothing, if no drawing can be read.
    """
    folder = Path(folder).expanduser().resolve()
    paths = _list_drawings(folder)
    target = _library_folder() / (_spell_name(theme or folder.name) or "figures")
    figures: dict[Path, bytes] = {}
    skipped = []
    for done, path in enumerate(paths):
        progress("Reading figures", done / len(paths))
        try:
            motif = read_figure_file(Asset.read(path, MOST_MEGABYTES))
        except InputError as error:
            skipped.append(str(error) if path.name in str(error) else f"{path.name}: {error}")
            continue
        stem = _spell_name(path.stem) or "figure"
        spellings = (target / (f"{stem}-{number}.svg" if number > 1 else f"{stem}.svg") for number in count(1))
        figures[next(free for free in spellings if free not in figures)] = motif.to_asset(stem).data
    if not figures:
        raise InputError(f"no drawing in {folder} can be read: {skipped[0]}")
    write_files(figures, folders=[target], durable=False)
    return AddedFolder(target.name, [_name_of(path) for path in figures], skipped)


def remove_figure_theme(theme: str) -> None:
    """Take the user's own figures of a theme out of the library. Their files, and designs that use them, stay."""
    themes = sorted({entry.themes[0] for entry in list_user_figures()})
    if not themes:
        raise InputError("you have added no figures of your own")
    folder = _library_folder() / choose("theme of your own", theme, themes)
    try:
        shutil.rmtree(folder)
    except OSError as error:
        raise InputError(f"cannot remove {folder}: {error.strerror}") from None


def _list_drawings(folder: Path) -> list[Path]:
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES and path.name[0] != ".")
    except OSError as error:
        raise InputError(f"cannot read the folder {folder}: {error.strerror}") from None
    if not paths:
        raise InputError(f"{folder} holds no drawing ({', '.join(SUFFIXES)})")
    if len(paths) > MOST_FILES:
        raise InputError(f"{folder} holds {len(paths):,} drawings: add at most {MOST_FILES:,} at a time")
    return paths


def _library_folder() -> Path:
    return user_folder() / "whimsies"


def _spell_name(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()[:_LONGEST_NAME]))


def _name_of(path: Path) -> str:
    """The prefix keeps it apart from every built-in name."""
    return f"my-{path.parent.name}-{path.stem}"


def _read(path: Path, _seed: int) -> bytes:
    return read_file(path, MOST_MEGABYTES)

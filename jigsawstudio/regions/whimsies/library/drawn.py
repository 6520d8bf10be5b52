"""The studio's own figures, which tools/make_figures.py makes from sketches."""

import json
from functools import cache, partial
from pathlib import Path

from jigsawstudio.regions.whimsies.library.entry import Entry, Source, spell_title
from jigsawstudio.storage.files import resource


@cache
def list_drawn() -> tuple[Entry, ...]:
    index = json.loads((resource("whimsies") / "index.json").read_bytes())
    return tuple(
        Entry(name, spell_title(name), tuple(about["themes"]), Source.DRAWN, partial(_read, name), about["words"])
        for name, about in index.items()
    )


def library_path(name: str) -> Path:
    return resource("whimsies") / f"{name}.svg"


def _read(name: str, _seed: int) -> bytes:
    return library_path(name).read_bytes()

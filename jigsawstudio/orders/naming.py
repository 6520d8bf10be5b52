"""A file name for each order that stays inside the folder and is no other order's, on any system."""

import re
import unicodedata
from collections.abc import Sequence

from jigsawstudio.cam.naming import ENDING

CONTACT_SHEET = "contact sheet"
_MOST_BYTES = 120
"""Half of what disks allow, which leaves room for a counter, an ending and a suffix."""
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|\Z)", re.IGNORECASE)


def choose_stems(names: Sequence[str]) -> list[str]:
    """The stem of each order's files. An order's further files, such as `anna-2.svg`, are no other order's either."""
    stems = [make_safe(name) for name in names]
    first_choices = {_fold(stem) for stem in (*stems, CONTACT_SHEET)}
    taken = {_fold(CONTACT_SHEET)}
    chosen = []
    for stem in stems:
        if _is_sheet_of_another(stem, first_choices):
            stem = stem.replace("-", "_")
        unique, count = stem, 1
        while _fold(unique) in taken or (unique != stem and _fold(unique) in first_choices):
            count += 1
            unique = f"{stem} ({count})"
        taken.add(_fold(unique))
        chosen.append(unique)
    return chosen


def make_safe(name: str) -> str:
    """A name that any disk takes as that of a file, and that leads to no other folder."""
    shortened = unicodedata.normalize("NFC", name).encode(errors="replace")[:_MOST_BYTES].decode(errors="ignore")
    stem = _FORBIDDEN.sub("_", shortened).strip(". ") or "order"
    return f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem


def _fold(stem: str) -> str:
    """Many disks ignore case."""
    return stem.casefold()


def _is_sheet_of_another(stem: str, others: set[str]) -> bool:
    """Whether the stem is another's with the ending of a sheet. One that ends in a counter may yet be another's."""
    folded = _fold(stem)
    splits = ((folded[: hyphen.start()], folded[hyphen.start() :]) for hyphen in re.finditer("-", folded))
    return any((head in others or head.endswith(")")) and re.fullmatch(ENDING, tail) for head, tail in splits)
